#include "analysis/claims.h"

#include <math.h>

static double final_gap(const run_record *record) { return final_mean(record, loss_gap); }

static double gap_excess(const run_record *const *runs) {
  return final_gap(runs[0]) - final_gap(runs[1]);
}

/* How much further from the first run's gap the second's is than the third's. */
static double gap_distance_excess(const run_record *const *runs) {
  double reference = final_gap(runs[0]);
  return fabs(final_gap(runs[1]) - reference) - fabs(final_gap(runs[2]) - reference);
}

/* The paper's Figure 1 shows steps 10,000 to 20,000. */
static double mean_gap(const run_record *const *runs) {
  double sum = 0;
  for (size_t i = 0; i < 3; i++) sum += second_half_mean(runs[i], loss_gap);
  return sum / 3;
}

/* The widest range among the runs' means, over their midpoint, in the last three quarters. If only
   some diverged, they are as unlike as can be: leaving that seed out would favour the claim. */
static double spread(const run_record *const *runs, quantity measure) {
  for (size_t i = 1; runs[i]; i++) {
    if (runs[i]->status != runs[0]->status) return 2;
  }
  double widest = 0;
  for (int quarter = 2; quarter <= 4; quarter++) {
    tally means = {0};
    size_t count = 0;
    for (; runs[count]; count++) tally_add(&means, quarter_mean(runs[count], measure, quarter));
    if (means.count < count) return NAN;
    widest = fmax(widest, 2 * (means.most - means.least) / (means.most + means.least));
  }
  return widest;
}

static double loss_spread(const run_record *const *runs) { return spread(runs, train_loss); }
static double error_spread(const run_record *const *runs) { return spread(runs, train_error); }

/* A network that has diverged classifies nothing. */
static double final_error(const run_record *record) {
  return record->status == RUN_DIVERGED ? 1 : final_mean(record, train_error);
}

static double error_excess(const run_record *const *runs) {
  return final_error(runs[0]) - final_error(runs[1]);
}

/* A run's first spectrum comes from the estimator whose rank can exceed the index. */
static double log_ratio(const run_record *const *runs) {
  return runs[0]->spectra.rows ? mean_log_ratio(runs[0], table_row(&runs[0]->spectra, 0)) : NAN;
}

static double least_leading_share(const run_record *const *runs) {
  double least = 1;
  for (; *runs; runs++) {
    if ((*runs)->spectra.rows == 0) return NAN;
    least = fmin(least, table_last(&(*runs)->spectra)[SPECTRUM_LEADING_SHARE]);
  }
  return least;
}

#define POSITIVE {0, INFINITY}, {0, INFINITY}, 0
#define ALMOST_EQUAL {-INFINITY, 0.1}, {-INFINITY, 0.25}, 0
#define AROUND_1E7 {6, 8}, {5, 9}, 0

/* clang-format off */
const claim CLAIMS[] = {
    {"Figure 1: SREC generalises better than Iso", "a smaller gap",
     "loss gap, Iso − SREC", {"iso", "srec"}, gap_excess, POSITIVE},
    {"Figure 1: SREC follows SGD more closely than Iso", "much closer",
     "distance from SGD's loss gap, Iso − SREC", {"sgd", "iso", "srec"}, gap_distance_excess,
     POSITIVE},
    {"Figure 1: SGD, Iso and SREC train alike", "almost the same",
     "spread of training loss", {"sgd", "iso", "srec"}, loss_spread, ALMOST_EQUAL},
    {"Figure 1: the size of the gap", "about 0.11 to 0.16",
     "their mean loss gap, second half", {"sgd", "iso", "srec"}, mean_gap,
     {0.1, 0.17}, {0.055, 0.32}, 0},
    {"Figure 2: EC and Iso (C) train alike", "almost coincide",
     "spread of training error", {"ec", "iso"}, error_spread, ALMOST_EQUAL},
    {"Figure 2: Iso (H) trains worse than EC", "a significant gap",
     "training error, Iso (H) − EC", {"iso-h", "ec"}, error_excess,
     {0.02, INFINITY}, {0, INFINITY}, CLAIM_FIRST_FAILS},
    {"Figure 3, 1×: SREC generalises better than Iso", "a smaller gap",
     "loss gap, Iso − SREC", {"iso-1x", "srec-1x"}, gap_excess, POSITIVE},
    {"Figure 3, 5×: SREC generalises better than Iso", "a smaller gap",
     "loss gap, Iso − SREC", {"iso-5x", "srec-5x"}, gap_excess, POSITIVE},
    {"Figure 3, 1×: Iso and SREC train alike", "almost the same",
     "spread of training loss", {"iso-1x", "srec-1x"}, loss_spread, ALMOST_EQUAL},
    {"Figure 3, 5×: Iso and SREC train alike", "almost the same",
     "spread of training loss", {"iso-5x", "srec-5x"}, loss_spread, ALMOST_EQUAL},
    {"Figure 4: λ₁/λ₅₀₀ along SGD", "around 10⁷",
     "mean log₁₀ ratio", {"sgd"}, log_ratio, AROUND_1E7},
    {"Figure 4: λ₁/λ₅₀₀ along Iso", "around 10⁷",
     "mean log₁₀ ratio", {"iso"}, log_ratio, AROUND_1E7},
    {"Figure 4: Σ is highly anisotropic", "far above 1.1",
     "mean log₁₀ ratio along SGD", {"sgd"}, log_ratio, {2, INFINITY}, {1, INFINITY}, 0},
    {"Figure 4: Σ's energy lies in under 5% of the dimensions", "concentrated",
     "least share of the top 500, exact Σ", {"exact-2000", "exact-10000", "exact-20000"},
     least_leading_share, {0.9, INFINITY}, {0.5, INFINITY}, CLAIM_ONE_SEED},
    {0}};
/* clang-format on */

tally claim_measure(const claim *subject, const results *found) {
  tally values = {0};
  const ensemble *first = results_named(found, subject->runs[0]);
  for (size_t i = 0; i < first->count; i++) {
    const run_record *records[CLAIM_MOST_RUNS + 1] = {NULL};
    bool complete = true;
    for (size_t r = 0; subject->runs[r]; r++) {
      records[r] =
          ensemble_seed(results_named(found, subject->runs[r]), first->records[i].settings.seed);
      complete = complete && records[r];
    }
    if (complete) tally_add(&values, subject->measure(records));
  }
  return values;
}

static bool inside(range allowed, double low, double high) {
  return low > allowed.low && high < allowed.high;
}

const char *claim_verdict(const claim *subject, const results *found, const tally *values) {
  if (values->count == 0) return "no data";
  for (size_t r = subject->traits & CLAIM_FIRST_FAILS ? 1 : 0; subject->runs[r]; r++) {
    if (ensemble_at_chance(results_named(found, subject->runs[r]))) return "at chance";
  }
  double margin =
      (subject->traits & CLAIM_ONE_SEED) && values->count == 1 ? 0 : tally_margin(values);
  if (inside(subject->strict, values->mean - margin, values->mean + margin)) return "reproduced";
  return inside(subject->loose, values->mean, values->mean) ? "partly" : "not reproduced";
}
