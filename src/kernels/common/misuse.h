/* Refusals of calls that the contracts rule out, so that an unproved caller gets no wrong number.
   These functions are trusted. They pass a status on: a branch on their verdict would be dead code
   to the proofs. */
#ifndef ANISO_KERNELS_COMMON_MISUSE_H
#define ANISO_KERNELS_COMMON_MISUSE_H

#include "linalg/scalar.h"

/* `status`, or ANISO_OVERLAP if it is ANISO_OK and the arrays share a cell. Null shares none. */
/*@ requires x == \null || y == \null || APART(x, count, y, other_count);
    assigns \nothing;
    ensures \result == status; */
ANISO_TRUSTED aniso_status unless_overlapping(aniso_status status, const double *x, size_t count,
                                              const double *y, size_t other_count);

/*@ requires x == \null || y == \null || APART(x, count, y, other_count);
    assigns \nothing;
    ensures \result == status; */
ANISO_TRUSTED aniso_status unless_overlapping_floats(aniso_status status, const double *x,
                                                     size_t count, const float *y,
                                                     size_t other_count);

/* `status`, or ANISO_ROUNDING_MODE if it is ANISO_OK and this thread does not round to nearest. */
/*@ assigns \nothing;
    ensures \result == status; */
ANISO_TRUSTED aniso_status unless_directed_rounding(aniso_status status);

/* `status`, or ANISO_FLUSH_TO_ZERO if it is ANISO_OK and this thread takes subnormal results or
   operands as zero. Only the error bounds mind. */
/*@ assigns \nothing;
    ensures \result == status; */
ANISO_TRUSTED aniso_status unless_flushing(aniso_status status);

#ifndef __FRAMAC__
#include "kernels/common/misuse_bodies.h"
#endif

#endif
