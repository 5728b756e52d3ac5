/* Other readings of the paper: its claims again, by their own rules, on other runs. */
#ifndef LAB_READINGS_H
#define LAB_READINGS_H

#include "analysis/claims.h"

typedef struct {
  const char *letter;
  size_t place; /* in CLAIMS */
  const char *runs[CLAIM_MOST_RUNS + 1];
  const char *statistic; /* with `measure`: null to keep the claim's own */
  claim_statistic measure;
} reading;

/* Ends with a null letter. */
extern const reading READINGS[];

claim reading_claim(const reading *other);

#endif
