/* Summaries of one run, and their mean over seeds. A summary that a run lacks is NaN, and a run
   that diverged lacks them all. */
#ifndef LAB_STATISTICS_H
#define LAB_STATISTICS_H

#include "analysis/results.h"

/* Start one zeroed. NaN is passed over. */
typedef struct {
  size_t count;
  double mean, squares, least, most;
} tally;

void tally_add(tally *values, double value);

/* Half the width of the mean's 95% interval, by Student's t. NaN for fewer than two values. */
double tally_margin(const tally *values);

/* The mean over the evaluations in a quarter (1 to 4) of the planned steps. */
double quarter_mean(const run_record *record, quantity measure, int quarter);
double second_half_mean(const run_record *record, quantity measure);
double final_mean(const run_record *record, quantity measure);
tally final_tally(const ensemble *runs, quantity measure);

/* Whether some seed finished with a test error within a fifth, or within three standard errors, of
   that of guessing. */
bool ensemble_at_chance(const ensemble *runs);

/* The final value of `runs` less that of `baseline`, seed by seed. */
tally final_difference(const ensemble *runs, const ensemble *baseline, quantity measure);

/* The value where the training loss first falls to `level`, between the two evaluations around. */
double first_at_loss(const run_record *record, quantity measure, double level);

/* The mean over the evaluations whose training loss is within 15% of `level`. */
double mean_at_loss(const run_record *record, quantity measure, double level);

/* The mean log₁₀ of spectrum_ratio after step 0, by the estimator of the row `like`. */
double mean_log_ratio(const run_record *record, const double *like);

/* The bound in a row of metrics, with its KL moved by so many standard errors. */
double bound_at(const double *row, double standard_errors);

#endif
