/* Scaling to a prescribed trace. */
#ifndef ANISO_SCALING_H
#define ANISO_SCALING_H

#include "aniso/precision.h"
#ifdef __FRAMAC__
#include "spec/scaling.acsl"
#endif

ANISO_API size_t aniso_scale_workspace(size_t d);

/* scaled = trace / tr(a) · a, for a matrix a (d×d) that aniso/precision.h accepts. Neither tr(a) nor
   the factor need fit in a double, and `scaled` may be `a`. A negative `trace` is ANISO_BAD_ARGUMENT.
   The zero matrix is ANISO_ZERO_TRACE unless `trace` is 0.

   With a `tolerance` of your own, a is ANISO_ASYMMETRIC if some |a_ij - a_ji| exceeds
   tolerance·√|a_ii a_jj|, and ANISO_INDEFINITE if an eigenvalue is below -(tolerance + d·ε) times
   the Frobenius norm. */
/*@ behavior promise:
    ensures multiple: \result == ANISO_OK ==>
      is_multiple{Pre, Post}(scaled, trace_factor(trace, diagonal_sum{Pre}(a, d, d)), a, d);
    ensures trace: \result == ANISO_OK ==> diagonal_sum(scaled, d, d) == trace; */
ANISO_API aniso_status aniso_scale(size_t d, const double *a, double trace, double tolerance,
                                   double *scaled, double *work, size_t work_size);

/*@ behavior promise:
    ensures multiple: \result == ANISO_OK ==>
      is_multiple{Pre, Post}(scaled, trace_factor(trace, diagonal_sum{Pre}(a, d, d)), a, d);
    ensures trace: \result == ANISO_OK ==> diagonal_sum(scaled, d, d) == trace; */
ANISO_API aniso_status aniso_scale_rounded(size_t d, const double *a, aniso_precision precision,
                                           double trace, double tolerance, double *scaled,
                                           aniso_finding *finding, double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/scaling.h"
#endif

#endif
