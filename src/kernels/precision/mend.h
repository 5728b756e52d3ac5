/* The rule of aniso/precision.h, for the kernels that go on to work with the matrix. */
#ifndef ANISO_KERNELS_PRECISION_MEND_H
#define ANISO_KERNELS_PRECISION_MEND_H

#include "aniso/precision.h"
#include "linalg/index.h"

typedef enum {
  MEND_ONLY,   /* the rank is exact if it is full, and may otherwise be given as 0 */
  MEND_RANKED, /* the rank is wanted */
  MEND_SUPPORT /* and eigenvalues that count as zero are made zero */
} mend_depth;

typedef struct {
  aniso_status status;
  aniso_finding finding;
  double noise; /* up to this, an eigenvalue of the correlations counts as zero */
} aniso_mending;

/*@ requires order(d);
    assigns \nothing;
    ensures \result == mend_work(d); */
static inline size_t mend_work_size(size_t d) { return 3 * cells(d, d) + 515 * d; }

/*@ assigns \nothing;
    ensures is_zero(\result.rounding) && is_zero(\result.leeway) && is_zero(\result.absolute); */
static inline aniso_precision exact_doubles(void) {
  aniso_precision exact = {0, 0, 0};
  return exact;
}

/*@ assigns \nothing;
    ensures \result.rank == rank && !\result.repaired && \result.flaw == ANISO_FLAW_NONE; */
static inline aniso_finding unflawed(size_t rank) {
  aniso_finding finding = {rank, false, ANISO_FLAW_NONE, 0, 0, 0, 0};
  return finding;
}

/* Judges a, whose cells are finite. If the finding says so, `mended` holds the repaired matrix. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(mended, d));
    requires \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SQUARE(mended, d), SPAN(work, mend_work(d)));
    assigns *SQUARE(mended, d), *SPAN(work, mend_work(d));
    ensures rank: \result.status == ANISO_OK ==> \result.finding.rank <= d;
    ensures full_rank: precision.rounding == 0 && plainly_definite{Pre}(a, d) ==>
      \result.status == ANISO_OK && \result.finding.rank == d && !\result.finding.repaired;
    ensures as_given: depth != MEND_SUPPORT && plain_covariance{Pre}(a, d) ==>
      !\result.finding.repaired;
    ensures unflawed: plain_covariance{Pre}(a, d) ==> \result.finding.flaw == ANISO_FLAW_NONE;
    ensures close: \result.status == ANISO_OK && \result.finding.repaired &&
      depth != MEND_SUPPORT ==> is_repair(mended, a, d, precision.rounding + precision.leeway);
    ensures cause: \result.status != ANISO_OK ==>
      not_admitted{Pre}(\result.status, a, d, ANISO_DEFAULT_TOLERANCE); */
aniso_mending aniso_mend(size_t d, const double *a, aniso_precision precision, mend_depth depth,
                         double *mended, double *work);

#endif
