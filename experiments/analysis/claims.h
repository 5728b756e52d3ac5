/* The paper's empirical claims, and the rule that gives each a verdict. */
#ifndef LAB_CLAIMS_H
#define LAB_CLAIMS_H

#include "analysis/measures.h"

enum { CLAIM_MOST_RUNS = 3 };

typedef struct {
  double low, high;
} range;

enum {
  CLAIM_ONE_SEED = 1,    /* the statistic is exact for a run, and is judged without an interval */
  CLAIM_EITHER_SIGN = 2, /* it says that two runs differ, and not which is ahead */
  CLAIM_SPREAD = 4       /* only what exceeds the runs' own spread over seeds counts against it */
};

/* The places in CLAIMS of those that another reading tests again. */
enum {
  CLAIM_BETTER,
  CLAIM_FOLLOWS,
  CLAIM_ALIKE,
  CLAIM_SIZE,
  CLAIM_EC_ALIKE,
  CLAIM_DIFFERS,
  CLAIM_BETTER_1X,
  CLAIM_BETTER_5X,
  CLAIM_ALIKE_1X,
  CLAIM_ALIKE_5X
};

typedef struct {
  const char *statement, *paper, *statistic;
  const char *runs[CLAIM_MOST_RUNS + 1]; /* ends with null */
  claim_statistic measure;               /* takes the records in the order of `runs` */
  range strict, loose;
  unsigned traits;
} claim;

/* Ends with a null statement. */
extern const claim CLAIMS[];

/* The statistic, over the seeds that all the claim's runs have. */
tally claim_values(const claim *subject, const results *found);

/* The mean, over a claim's runs, of the spread among one run's seeds: 0 for a run with too few. */
double claim_own_spread(const claim *subject, const results *found);

/* What the verdict rests on: claim_values, less the own spread if the statistic is a spread. */
tally claim_measure(const claim *subject, const results *found);

/* "reproduced" if the whole 95% interval is inside `strict`, else "partly" if the mean is inside
   `loose`, else "not reproduced"; "no data" with no seed, and "at chance" if a run has not learnt. */
const char *claim_verdict(const claim *subject, const results *found, const tally *values);

#endif
