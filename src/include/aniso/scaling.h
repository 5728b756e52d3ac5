/* Scaling to a prescribed trace. */
#ifndef ANISO_SCALING_H
#define ANISO_SCALING_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/scaling.acsl"
#endif

ANISO_API size_t aniso_scale_workspace(size_t d);

/* scaled = trace / tr(a) · a, for a symmetric positive semidefinite a (d×d). Neither tr(a) nor the
   factor need fit in a double. The default tolerance is 16·d·ε. Refusals:
   - ANISO_NAN, ANISO_INFINITE: a cell, `trace` or `tolerance` is not finite.
   - ANISO_BAD_ARGUMENT: `trace` is negative.
   - ANISO_ASYMMETRIC: some |a_ij - a_ji| exceeds tolerance · √|a_ii a_jj|.
   - ANISO_INDEFINITE: an eigenvalue is below -(tolerance + d·ε) times the Frobenius norm, as a
     failed Cholesky pivot shows.
   - ANISO_ZERO_TRACE: tr(a) is not positive. The zero matrix is accepted for a `trace` of 0. */
/*@ behavior promise:
    ensures multiple: \result == ANISO_OK ==>
      is_multiple{Pre, Post}(scaled, trace_factor(trace, diagonal_sum{Pre}(a, d, d)), a, d);
    ensures trace: \result == ANISO_OK ==> diagonal_sum(scaled, d, d) == trace; */
ANISO_API aniso_status aniso_scale(size_t d, const double *a, double trace, double tolerance,
                                   double *scaled, double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/scaling.h"
#endif

#endif
