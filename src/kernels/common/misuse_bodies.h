/* The bodies of the functions in kernels/common/misuse.h, which includes this file. */
#ifndef ANISO_KERNELS_COMMON_MISUSE_BODIES_H
#define ANISO_KERNELS_COMMON_MISUSE_BODIES_H

#include "linalg/index.h"

/* Whether two arrays, whose cells may differ in size, share a byte. */
#define SHARE_BYTES(x, count, y, other_count)                       \
  ((x) && (y) && (count) > 0 && (other_count) > 0 &&                \
   ((uintptr_t)(x) < (uintptr_t)(y)                                 \
        ? ((uintptr_t)(y) - (uintptr_t)(x)) / sizeof *(x) < (count) \
        : ((uintptr_t)(x) - (uintptr_t)(y)) / sizeof *(y) < (other_count)))

ANISO_INLINE aniso_status unless_overlapping(aniso_status status, const double *x, size_t count,
                                             const double *y, size_t other_count) {
  return status == ANISO_OK && SHARE_BYTES(x, count, y, other_count) ? ANISO_OVERLAP : status;
}

ANISO_INLINE aniso_status unless_overlapping_floats(aniso_status status, const double *x,
                                                    size_t count, const float *y,
                                                    size_t other_count) {
  return status == ANISO_OK && SHARE_BYTES(x, count, y, other_count) ? ANISO_OVERLAP : status;
}

/* The arithmetic itself is asked: on x86-64, fegetround does not read the mode that doubles use. */
ANISO_INLINE aniso_status unless_directed_rounding(aniso_status status) {
  volatile double tiny = 0x1p-60;
  volatile double above = 1 + tiny, below = 1 - tiny;
  return status != ANISO_OK || above == below ? status : ANISO_ROUNDING_MODE;
}

/* The product is subnormal and inexact, so either kind of flushing loses it on the way back. */
ANISO_INLINE aniso_status unless_flushing(aniso_status status) {
  volatile double least = 0x1.0000000000001p-1022;
  volatile double half = least * 0.5;
  return status != ANISO_OK || half * 4 > least ? status : ANISO_FLUSH_TO_ZERO;
}

#endif
