/* What every kernel that takes a covariance does first: the checks of the call, then the rule. */
#ifndef ANISO_KERNELS_PRECISION_ADMIT_H
#define ANISO_KERNELS_PRECISION_ADMIT_H

#include "kernels/precision/mend.h"

/* `status`, or ANISO_BAD_ARGUMENT if it is ANISO_OK and a field is out of range or NaN. */
/*@ assigns \nothing;
    ensures status != ANISO_OK || is_precision(precision) ? \result == status
                                                          : \result == ANISO_BAD_ARGUMENT; */
aniso_status aniso_check_precision(aniso_status status, aniso_precision precision);

/* The checks of a call that takes a d×d matrix and `needed` doubles of workspace. */
/*@ requires order(d) ==> NULL_OR_READABLE(a, ix(d, d, 0)) && APART(a, ix(d, d, 0), work, work_size);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> order(d) && !missing(a, d) && work != \null &&
      work_size >= needed && all_finite(a, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==>
      square_refused(\result, d, a, work, work_size, needed); */
aniso_status aniso_check_square(size_t d, const double *a, const double *work, size_t work_size,
                                size_t needed);

/* Those and the checks of a tolerance and of a d×d result, which may overlap a. */
/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && APART(a, ix(d, d, 0), work, work_size);
    requires APART(result, ix(d, d, 0), work, work_size);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> order(d) && !missing(a, d) && work != \null &&
      work_size >= needed && all_finite(a, ix(d, d, 0)) && !missing(result, d);
    ensures cause: \result != ANISO_OK ==>
      matrix_refused(\result, d, a, tolerance, result, work, work_size, needed); */
aniso_status aniso_check_matrix(size_t d, const double *a, double tolerance, const double *result,
                                const double *work, size_t work_size, size_t needed);

/* aniso_mend, with its finding stored, if the tolerance is negative. Any other tolerance is applied
   here to the symmetry, and by the kernel to the rest. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(mended, d));
    requires \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SQUARE(mended, d), SPAN(work, mend_work(d)));
    requires FINDING_BESIDE(finding,
                            \union(SQUARE(a, d), SQUARE(mended, d), SPAN(work, mend_work(d))));
    assigns *SQUARE(mended, d), *SPAN(work, mend_work(d)), *finding;
    ensures rank: \result.status == ANISO_OK ==> \result.finding.rank <= d;
    ensures stored: tolerance < 0 && finding != \null ==> finding->rank == \result.finding.rank;
    ensures full_rank: tolerance < 0 && precision.rounding == 0 && plainly_definite{Pre}(a, d) ==>
      \result.status == ANISO_OK && \result.finding.rank == d && !\result.finding.repaired;
    ensures as_given: tolerance >= 0 || (depth != MEND_SUPPORT && plain_covariance{Pre}(a, d)) ==>
      !\result.finding.repaired;
    ensures unflawed: plain_covariance{Pre}(a, d) ==> \result.finding.flaw == ANISO_FLAW_NONE;
    ensures close: \result.status == ANISO_OK && \result.finding.repaired &&
      depth != MEND_SUPPORT ==> is_repair(mended, a, d, precision.rounding + precision.leeway);
    ensures accepted: \result.status == ANISO_OK && tolerance >= 0 ==>
      nearly_symmetric{Pre}(a, d, tolerance);
    ensures cause: \result.status != ANISO_OK ==>
      not_admitted{Pre}(\result.status, a, d, tolerance); */
aniso_mending aniso_admit(size_t d, const double *a, aniso_precision precision, double tolerance,
                          mend_depth depth, aniso_finding *finding, double *mended, double *work);

#endif
