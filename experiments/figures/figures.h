/* The figures. Each finds its runs by name, and is left out if none of them has ended. */
#ifndef LAB_FIGURES_H
#define LAB_FIGURES_H

#include "analysis/results.h"
#include "figures/plot.h"

enum { FIGURE_COUNT = 7 };

/* The range that the paper's Figure 1 shows. */
#define PAPER_GAP_LOW 0.11
#define PAPER_GAP_HIGH 0.16

/* Figures and pages are UTF-8, so the names that they show must be. */
bool figures_check_names(const preset *plan, io_error *error);

/* Whether the figures could be written in `folder`, which is made if it is missing. */
bool figures_check_folder(const char *folder, io_error *error);

/* Writes figN.csv, figN.png and figN.svg in `folder`. `drawn` may be null; drawn[N - 1] tells
   whether there is a Figure N. */
bool figures_write(const results *found, const char *folder, bool drawn[FIGURE_COUNT],
                   io_error *error);

void figure_gaps(const results *found, plot *figure);
void figure_training_error(const results *found, plot *figure);
void figure_root_traces(const results *found, plot *figure);
void figure_spectra(const results *found, plot *figure);
void figure_bounds(const results *found, plot *figure);
void figure_matched_loss(const results *found, plot *figure);
void figure_final_values(const results *found, plot *figure);

#endif
