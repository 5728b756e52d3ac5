/* What the seeds of a run say about the bound, which is on an expectation over training sets. */
#ifndef LAB_ESTIMATE_H
#define LAB_ESTIMATE_H

#include "analysis/results.h"

typedef struct {
  double step, test_error, gap; /* means over the seeds */
  double bound, risk;           /* on the gap and on the true error, from the mean KL */
  /* The bound at the ends of the KL's 95% interval, or with one seed at ± 2 standard errors. */
  double low, high;
} tight_estimate;

/* A run that redraws its split and has a bound: its seeds sample that expectation. */
bool tight_applies(const run_settings *settings);

/* How many evaluations after step 0 the seeds share. None if one diverged: leaving it out would
   bias the mean. */
size_t tight_evaluations(const ensemble *runs);

/* At the last such evaluation but `before`. Without one, it is NaN but for infinite bounds. */
tight_estimate tight_estimate_at(const ensemble *runs, size_t before);

#endif
