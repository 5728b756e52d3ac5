/* What each call in aniso/scaling_error.h needs, writes and may refuse. That header includes it. */

/*@ assigns \nothing;
    ensures order(d) ? \result == scale_error_work(d) : \result == 0; */
ANISO_API size_t aniso_scale_error_workspace(size_t d);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_READABLE(scaled, ix(d, d, 0));
    requires NULL_OR_WRITABLE(error, ix(d, d, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), SQUARE(error, d), SPAN(work, work_size));
    requires \separated(SQUARE(scaled, d), SQUARE(error, d), SPAN(work, work_size));
    assigns error[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      finite(trace) && trace >= 0 && all_finite{Pre}(a, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==>
      scaling_bound_refused{Pre}(\result, d, a, trace, scaled, error, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(error, ix(d, d, 0)); */
ANISO_API aniso_status aniso_scale_error(size_t d, const double *a, double trace,
                                         const double *scaled, double *error, double *work,
                                         size_t work_size);
