/* What each call in aniso/scaling.h needs, writes and may refuse. Include it through that header. */

/*@ assigns \nothing;
    ensures order(d) ? \result == 2 * ix(d, d, 0) + 1 : \result == 0; */
ANISO_API size_t aniso_scale_workspace(size_t d);

/*@ requires a == \null || \valid_read(a + CELLS(d, d));
    requires scaled == \null || \valid(scaled + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(a + CELLS(d, d), scaled + CELLS(d, d), work + (0 .. work_size - 1));
    assigns scaled[CELLS(d, d)], work[0 .. work_size - 1];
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
