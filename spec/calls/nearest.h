/* What each call in aniso/nearest.h needs, writes and may refuse. That header includes this. */

/*@ assigns \nothing;
    ensures order(d) ? \result == nearest_work(d) : \result == 0; */
ANISO_API size_t aniso_nearest_workspace(size_t d);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_WRITABLE(nearest, ix(d, d, 0));
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), SQUARE(nearest, d), SPAN(work, work_size));
    assigns *SQUARE(nearest, d), *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> order(d) && all_finite{Pre}(a, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      square_refused{Pre}(\result, d, a, work, work_size, nearest_work(d)) ||
      (\result == ANISO_NULL_POINTER && missing(nearest, d)) ||
      (\result == ANISO_OVERFLOW && nearest_overflows(a, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(nearest, ix(d, d, 0)); */
ANISO_API aniso_status aniso_nearest_semidefinite(size_t d, const double *a, double *nearest,
                                                  double *work, size_t work_size);
