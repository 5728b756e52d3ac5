/* What each call in aniso/spectrum.h needs, writes and may refuse. Include it through that
   header. */

/*@ assigns \nothing;
    ensures spectrum_fits(n, d, k) ? \result == spectrum_work(n, d, k) : \result == 0; */
ANISO_API size_t aniso_spectrum_workspace(size_t n, size_t d, size_t k);

/*@ assigns \nothing;
    ensures spectrum_fits(n, d, k) ? \result == coarse_spectrum_work(n, d, k) : \result == 0; */
ANISO_API size_t aniso_spectrum_coarse_workspace(size_t n, size_t d, size_t k);

/*@ assigns \nothing;
    ensures spectrum_fits(n, d, k) ? \result == spectrum_work_at(tolerance, n, d, k)
                                   : \result == 0; */
ANISO_API size_t aniso_spectrum_workspace_at(size_t n, size_t d, size_t k, double tolerance);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0)) && NULL_OR_WRITABLE(values, smaller_side(n, d));
    requires NULL_OR_WRITABLE(directions, ix(d, k, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires rank == \null || \valid(rank);
    requires \separated(x + CELLS(n, d), SPAN(values, smaller_side(n, d)), directions + CELLS(k, d),
                        SPAN(work, work_size));
    assigns *SPAN(values, smaller_side(n, d)), directions[CELLS(k, d)], *rank,
            *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      unweighted_refused{Pre}(\result, n, d, x, ddof, work, work_size,
                              spectrum_work_at(tolerance, n, d, k)) ||
      (\result == ANISO_TOO_LARGE && !spectrum_fits(n, d, k)) ||
      (\result == ANISO_NULL_POINTER &&
       (rank == \null || missing(values, smaller_side(n, d)) ||
        missing(directions, ix(d, k, 0)))) ||
      (\result == ANISO_NAN && \is_NaN(tolerance)) ||
      (\result == ANISO_INFINITE && !finite(tolerance)) ||
      (\result == ANISO_OVERFLOW &&
       trace_overflows(variance_sum{Pre}(x, n, d, ddof, d), spectrum_rounding(n, d))) ||
      \result == ANISO_NOT_CONVERGED;
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(values, smaller_side(n, d)) &&
      unchanged{Pre, Post}(directions, ix(d, k, 0)) && (rank != \null ==> *rank == \old(*rank)); */
ANISO_API aniso_status aniso_spectrum(size_t n, size_t d, const double *x, size_t ddof, size_t k,
                                      double tolerance, double *values, double *directions,
                                      size_t *rank, double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(x, ix(d, n, 0)) && NULL_OR_WRITABLE(values, smaller_side(n, d));
    requires NULL_OR_WRITABLE(directions, ix(d, k, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires rank == \null || \valid(rank);
    requires \separated(x + CELLS(n, d), SPAN(values, smaller_side(n, d)), directions + CELLS(k, d),
                        SPAN(work, work_size));
    assigns *SPAN(values, smaller_side(n, d)), directions[CELLS(k, d)], *rank,
            *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0)) &&
      0 <= precision < 1;
    ensures cause: \result != ANISO_OK ==>
      unweighted_refused{Pre}(\result, n, d, x, ddof, work, work_size,
                              spectrum_work_at(tolerance, n, d, k)) ||
      (\result == ANISO_TOO_LARGE && !spectrum_fits(n, d, k)) ||
      (\result == ANISO_NULL_POINTER &&
       (rank == \null || missing(values, smaller_side(n, d)) ||
        missing(directions, ix(d, k, 0)))) ||
      settings_refused(\result, precision, tolerance) ||
      (\result == ANISO_OVERFLOW &&
       trace_overflows(variance_sum{Pre}(x, n, d, ddof, d), spectrum_rounding(n, d))) ||
      \result == ANISO_NOT_CONVERGED;
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(values, smaller_side(n, d)) &&
      unchanged{Pre, Post}(directions, ix(d, k, 0)) && (rank != \null ==> *rank == \old(*rank)); */
ANISO_API aniso_status aniso_spectrum_leading(size_t n, size_t d, const double *x, double precision,
                                              size_t ddof, size_t k, size_t leading,
                                              double tolerance, double *values, double *directions,
                                              size_t *rank, double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(x, extent(n, d, stride));
    requires NULL_OR_WRITABLE(values, smaller_side(n, d));
    requires NULL_OR_WRITABLE(directions, ix(d, k, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires rank == \null || \valid(rank);
    requires \separated(SPAN(x, extent(n, d, stride)), SPAN(values, smaller_side(n, d)),
                        directions + CELLS(k, d), SPAN(work, work_size));
    assigns *SPAN(values, smaller_side(n, d)), directions[CELLS(k, d)], *rank,
            *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==>
      n > ddof && samples_finite{Pre}(FLOATS(x, stride), n, d) && 0 <= precision < 1;
    ensures cause: \result != ANISO_OK ==> layout_refused(\result, FLOATS(x, stride), n, d) ||
      samples_refused{Pre}(\result, FLOATS(x, stride), n, d) ||
      settings_refused(\result, precision, tolerance) ||
      spectrum_call_refused(\result, n, d, ddof, k, tolerance, values, directions, rank, work,
                            work_size, strided_trace{Pre}(FLOATS(x, stride), n, ddof, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(values, smaller_side(n, d)) &&
      unchanged{Pre, Post}(directions, ix(d, k, 0)) && (rank != \null ==> *rank == \old(*rank)); */
ANISO_API aniso_status aniso_spectrum_f32(size_t n, size_t d, const float *x, size_t stride,
                                          double precision, size_t ddof, size_t k, size_t leading,
                                          double tolerance, double *values, double *directions,
                                          size_t *rank, double *work, size_t work_size);
