/* The statistics that claims are judged by. Each takes one seed's records, ending with null. */
#ifndef LAB_MEASURES_H
#define LAB_MEASURES_H

#include "analysis/statistics.h"

typedef double (*claim_statistic)(const run_record *const *runs);

/* The first run's final value less the second's. error_excess is of the training error. */
double loss_gap_excess(const run_record *const *runs);
double error_gap_excess(const run_record *const *runs);
double error_excess(const run_record *const *runs);

/* How much further from the first run's final gap the second's is than the third's. */
double loss_gap_distance(const run_record *const *runs);
double error_gap_distance(const run_record *const *runs);

/* The mean of three runs over the second half of the steps, which the paper's Figure 1 shows. */
double mean_loss_gap(const run_record *const *runs);
double mean_error_gap(const run_record *const *runs);

/* The widest range among the runs' means, over their midpoint, in the last three quarters. */
double loss_spread(const run_record *const *runs);
double error_spread(const run_record *const *runs);

double log_ratio(const run_record *const *runs);
double least_leading_share(const run_record *const *runs);

#endif
