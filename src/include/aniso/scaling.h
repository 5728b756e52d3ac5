/* Scaling to a prescribed trace. */
#ifndef ANISO_SCALING_H
#define ANISO_SCALING_H

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "spec/scaling.acsl"
#endif

/*@ assigns \nothing;
    ensures order(d) ? \result == 2 * ix(d, d, 0) + 1 : \result == 0; */
ANISO_API size_t aniso_scale_workspace(size_t d);

/* scaled = trace / tr(a) · a, for a symmetric positive semidefinite a (d×d). Neither tr(a) nor the
   factor need fit in a double. The default tolerance is 16·d·ε. Refusals:
   - ANISO_NAN, ANISO_INFINITE: a cell, `trace` or `tolerance` is not finite.
   - ANISO_BAD_ARGUMENT: `trace` is negative.
   - ANISO_ASYMMETRIC: some |a_ij - a_ji| exceeds tolerance · √|a_ii a_jj|.
   - ANISO_INDEFINITE: an eigenvalue is below -(tolerance + d·ε) times the Frobenius norm, as a
     failed Cholesky pivot shows.
   - ANISO_ZERO_TRACE: tr(a) is not positive. The zero matrix is accepted for a `trace` of 0. */
/*@ requires a == \null || \valid_read(a + CELLS(d, d));
    requires scaled == \null || \valid(scaled + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(a + CELLS(d, d), scaled + CELLS(d, d), work + (0 .. work_size - 1));
    assigns scaled[CELLS(d, d)], work[0 .. work_size - 1];
    ensures multiple: \result == ANISO_OK ==>
      is_multiple{Pre, Post}(scaled, trace_factor(trace, diagonal_sum{Pre}(a, d, d)), a, d);
    ensures trace: \result == ANISO_OK ==> diagonal_sum(scaled, d, d) == trace;
    ensures accepted: \result == ANISO_OK ==> trace >= 0 && all_finite{Pre}(a, ix(d, d, 0)) &&
      nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d));
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || (d > 0 && (a == \null || scaled == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 2 * ix(d, d, 0) + 1) ||
      (\result == ANISO_BAD_ARGUMENT && trace < 0) ||
      (\result == ANISO_NAN &&
       (has_nan{Pre}(a, ix(d, d, 0)) || \is_NaN(trace) || \is_NaN(tolerance))) ||
      (\result == ANISO_INFINITE &&
       !(all_finite{Pre}(a, ix(d, d, 0)) && finite(trace) && finite(tolerance))) ||
      (\result == ANISO_ASYMMETRIC && !nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d))) ||
      (\result == ANISO_INDEFINITE && !nearly_definite{Pre}(a, d, tolerance_for(tolerance, d))) ||
      (\result == ANISO_ZERO_TRACE && diagonal_sum{Pre}(a, d, d) <= 0 &&
       (trace > 0 || \exists integer e; 0 <= e < ix(d, d, 0) && !is_zero(\old(a[e])))) ||
      (\result == ANISO_OVERFLOW && scaling_overflows{Pre}(a, d, trace));
    ensures untouched: \result != ANISO_OK && scaled != \null ==>
      \forall integer e; 0 <= e < ix(d, d, 0) ==> scaled[e] == \old(scaled[e]); */
ANISO_API aniso_status aniso_scale(size_t d, const double *a, double trace, double tolerance,
                                   double *scaled, double *work, size_t work_size);

#endif
