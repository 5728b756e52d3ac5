/* The precision of samples that are floats. */
#ifndef ANISO_KERNELS_SPECTRUM_FLOATS_H
#define ANISO_KERNELS_SPECTRUM_FLOATS_H

#include "linalg/index.h"
#ifdef __FRAMAC__
#include "spec/spectrum.acsl"
#endif

/* The caller's, if that is coarser than their type's. One that is invalid stays so. */
/*@ assigns \nothing;
    ensures \result == float_precision(precision); */
static inline double float_precision(double precision) {
  return precision >= 0 && precision < 0x1p-24 ? 0x1p-24 : precision;
}

#endif
