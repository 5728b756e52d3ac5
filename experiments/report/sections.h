/* The parts of the report that come from the stored metrics. */
#ifndef LAB_SECTIONS_H
#define LAB_SECTIONS_H

#include "analysis/results.h"

/* verdicts.c */
void section_status(const results *found, FILE *page);
void section_claims(const results *found, FILE *page);
void section_readings(const results *found, FILE *page);
void section_spreads(const results *found, FILE *page);
void section_rules(const results *found, FILE *page);

/* comparisons.c */
void section_final_values(const results *found, FILE *page);
void section_reading_values(const results *found, FILE *page);
void section_trace_control(const results *found, FILE *page);
void section_first_descent(const results *found, FILE *page);
void section_matched_loss(const results *found, FILE *page);
void section_shape_controls(const results *found, FILE *page);
void section_zhu_controls(const results *found, FILE *page);

/* estimates.c */
void section_estimators(const results *found, FILE *page);
void section_exact_spectra(const results *found, FILE *page);
void section_bounds(const results *found, FILE *page);

#endif
