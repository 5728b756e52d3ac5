#include "analysis/claims.h"

#include <math.h>

#define POSITIVE {0, INFINITY}, {0, INFINITY}, 0
#define ALMOST_EQUAL {-INFINITY, 0.1}, {-INFINITY, 0.25}, CLAIM_SPREAD
#define AROUND_1E7 {6, 8}, {5, 9}, 0

/* clang-format off */
const claim CLAIMS[] = {
    [CLAIM_BETTER] =
    {"Figure 1: SREC generalises better than Iso", "a smaller gap",
     "loss gap, Iso − SREC", {"iso", "srec"}, loss_gap_excess, POSITIVE},
    [CLAIM_FOLLOWS] =
    {"Figure 1: SREC follows SGD more closely than Iso", "much closer",
     "distance from SGD's loss gap, Iso − SREC", {"sgd", "iso", "srec"}, loss_gap_distance,
     POSITIVE},
    [CLAIM_ALIKE] =
    {"Figure 1: SGD, Iso and SREC train alike", "almost the same",
     "excess spread of training loss", {"sgd", "iso", "srec"}, loss_spread, ALMOST_EQUAL},
    [CLAIM_SIZE] =
    {"Figure 1: the size of the gap", "about 0.11 to 0.16",
     "their mean loss gap, second half", {"sgd", "iso", "srec"}, mean_loss_gap,
     {0.1, 0.17}, {0.055, 0.32}, 0},
    [CLAIM_EC_ALIKE] =
    {"Figure 2: EC and Iso (C) train alike", "almost coincide",
     "excess spread of training error", {"ec", "iso"}, error_spread, ALMOST_EQUAL},
    [CLAIM_DIFFERS] =
    {"Figure 2: Iso (H) and EC train differently", "a significant gap",
     "training error, Iso (H) − EC", {"iso-h", "ec"}, error_excess,
     {0.02, INFINITY}, {0, INFINITY}, CLAIM_EITHER_SIGN},
    [CLAIM_BETTER_1X] =
    {"Figure 3, 1×: SREC generalises better than Iso", "a smaller gap",
     "loss gap, Iso − SREC", {"iso-1x", "srec-1x"}, loss_gap_excess, POSITIVE},
    [CLAIM_BETTER_5X] =
    {"Figure 3, 5×: SREC generalises better than Iso", "a smaller gap",
     "loss gap, Iso − SREC", {"iso-5x", "srec-5x"}, loss_gap_excess, POSITIVE},
    [CLAIM_ALIKE_1X] =
    {"Figure 3, 1×: Iso and SREC train alike", "almost the same",
     "excess spread of training loss", {"iso-1x", "srec-1x"}, loss_spread, ALMOST_EQUAL},
    [CLAIM_ALIKE_5X] =
    {"Figure 3, 5×: Iso and SREC train alike", "almost the same",
     "excess spread of training loss", {"iso-5x", "srec-5x"}, loss_spread, ALMOST_EQUAL},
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

tally claim_values(const claim *subject, const results *found) {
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

/* The statistic of each run's seeds among themselves, taken as many at a time as there are runs. */
double claim_own_spread(const claim *subject, const results *found) {
  size_t width = 0;
  while (subject->runs[width]) width++;
  double sum = 0;
  for (size_t r = 0; r < width; r++) {
    const ensemble *runs = results_named(found, subject->runs[r]);
    tally spreads = {0};
    for (size_t first = 0; runs->count >= width && first < runs->count; first++) {
      const run_record *records[CLAIM_MOST_RUNS + 1] = {NULL};
      bool finished = true;
      for (size_t i = 0; i < width; i++) {
        records[i] = &runs->records[(first + i) % runs->count];
        finished = finished && records[i]->status == RUN_FINISHED;
      }
      if (finished) tally_add(&spreads, subject->measure(records));
    }
    sum += spreads.mean;
  }
  return sum / (double)width;
}

tally claim_measure(const claim *subject, const results *found) {
  tally values = claim_values(subject, found);
  if (subject->traits & CLAIM_SPREAD) values.mean -= claim_own_spread(subject, found);
  return values;
}

static bool inside(range allowed, double low, double high) {
  return low > allowed.low && high < allowed.high;
}

const char *claim_verdict(const claim *subject, const results *found, const tally *values) {
  if (values->count == 0) return "no data";
  for (size_t r = 0; subject->runs[r]; r++) {
    const ensemble *runs = results_named(found, subject->runs[r]);
    if (ensemble_at_chance(runs) || ensemble_diverged(runs) == runs->count) return "at chance";
  }
  double margin =
      (subject->traits & CLAIM_ONE_SEED) && values->count == 1 ? 0 : tally_margin(values);
  double mean = subject->traits & CLAIM_EITHER_SIGN ? fabs(values->mean) : values->mean;
  if (inside(subject->strict, mean - margin, mean + margin)) return "reproduced";
  return inside(subject->loose, mean, mean) ? "partly" : "not reproduced";
}
