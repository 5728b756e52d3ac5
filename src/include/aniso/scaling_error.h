/* A bound on the error of a scaled matrix, proved with rounding, underflow and overflow. */
#ifndef ANISO_SCALING_ERROR_H
#define ANISO_SCALING_ERROR_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/errors.acsl"
#endif

/* About 2 d² doubles. */
ANISO_API size_t aniso_scale_error_workspace(size_t d);

/* No cell of `scaled` (d×d), wherever it came from, is further than that of `error` (d×d) from
   trace / tr(a) · a. For the result of aniso_scale, the bound is under (d + 6)·ε of the cell.
   It costs O(d²). ANISO_NO_BOUND if `trace` is positive and tr(a) cannot be shown to be. */
/*@ behavior promise:
    ensures bound: \result == ANISO_OK ==> bounds_scaling{Pre, Post}(scaled, error, a, d, trace); */
ANISO_API aniso_status aniso_scale_error(size_t d, const double *a, double trace,
                                         const double *scaled, double *error, double *work,
                                         size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/scaling_error.h"
#endif

#endif
