/* The paper's empirical claims, and the rule that gives each a verdict. */
#ifndef LAB_CLAIMS_H
#define LAB_CLAIMS_H

#include "analysis/statistics.h"

enum { CLAIM_MOST_RUNS = 3 };

typedef struct {
  double low, high;
} range;

enum {
  CLAIM_ONE_SEED = 1,   /* the statistic is exact for a run, and is judged without an interval */
  CLAIM_FIRST_FAILS = 2 /* it says that the first run trains badly, so only the others must learn */
};

typedef struct {
  const char *statement, *paper, *statistic;
  const char *runs[CLAIM_MOST_RUNS + 1]; /* ends with null */
  /* The statistic of one seed, from its records in the order of `runs`, ending with null. */
  double (*measure)(const run_record *const *records);
  range strict, loose;
  unsigned traits;
} claim;

/* Ends with a null statement. */
extern const claim CLAIMS[];

/* The statistic, over the seeds that all the claim's runs have. */
tally claim_measure(const claim *subject, const results *found);

/* "reproduced" if the whole 95% interval is inside `strict`, else "partly" if the mean is inside
   `loose`, else "not reproduced"; "no data" with no seed, and "at chance" if a run has not learnt. */
const char *claim_verdict(const claim *subject, const results *found, const tally *values);

#endif
