/* What each call in aniso/scaling.h needs, writes and may refuse. That header includes this. */

/*@ assigns \nothing;
    ensures order(d) ? \result == scale_work(d) : \result == 0; */
ANISO_API size_t aniso_scale_workspace(size_t d);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_WRITABLE(scaled, ix(d, d, 0));
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), SQUARE(scaled, d), SPAN(work, work_size));
    assigns scaled[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> trace >= 0 && all_finite{Pre}(a, ix(d, d, 0)) &&
      (tolerance >= 0 ==> nearly_symmetric{Pre}(a, d, tolerance));
    ensures cause: \result != ANISO_OK ==>
      matrix_refused{Pre}(\result, d, a, tolerance, scaled, work, work_size, scale_work(d)) ||
      not_admitted{Pre}(\result, a, d, tolerance) ||
      (\result == ANISO_INDEFINITE && tolerance >= 0 && !nearly_definite{Pre}(a, d, tolerance)) ||
      (\result == ANISO_NAN && \is_NaN(trace)) || (\result == ANISO_INFINITE && !finite(trace)) ||
      (\result == ANISO_BAD_ARGUMENT && trace < 0) || scaling_refused{Pre}(\result, a, d, trace);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(scaled, ix(d, d, 0)); */
ANISO_API aniso_status aniso_scale(size_t d, const double *a, double trace, double tolerance,
                                   double *scaled, double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_WRITABLE(scaled, ix(d, d, 0));
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), SQUARE(scaled, d), SPAN(work, work_size));
    requires FINDING_BESIDE(finding, \union(SQUARE(a, d), SQUARE(scaled, d), SPAN(work, work_size)));
    assigns scaled[CELLS(d, d)], work[0 .. work_size - 1], *finding;
    ensures accepted: \result == ANISO_OK ==> trace >= 0 && all_finite{Pre}(a, ix(d, d, 0)) &&
      (tolerance >= 0 ==> nearly_symmetric{Pre}(a, d, tolerance));
    ensures cause: \result != ANISO_OK ==>
      matrix_refused{Pre}(\result, d, a, tolerance, scaled, work, work_size, scale_work(d)) ||
      (\result == ANISO_BAD_ARGUMENT && !is_precision(precision)) ||
      not_admitted{Pre}(\result, a, d, tolerance) ||
      (\result == ANISO_INDEFINITE && tolerance >= 0 && !nearly_definite{Pre}(a, d, tolerance)) ||
      (\result == ANISO_NAN && \is_NaN(trace)) || (\result == ANISO_INFINITE && !finite(trace)) ||
      (\result == ANISO_BAD_ARGUMENT && trace < 0) || scaling_refused{Pre}(\result, a, d, trace);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(scaled, ix(d, d, 0)); */
ANISO_API aniso_status aniso_scale_rounded(size_t d, const double *a, aniso_precision precision,
                                           double trace, double tolerance, double *scaled,
                                           aniso_finding *finding, double *work, size_t work_size);
