/* What each call in aniso/spectrum.h needs, writes and may refuse. Include it through that header. */

/*@ assigns \nothing;
    ensures spectrum_fits(n, d, k) ? \result == spectrum_work(n, d, k) : \result == 0; */
ANISO_API size_t aniso_spectrum_workspace(size_t n, size_t d, size_t k);

/*@ requires x == \null || \valid_read(x + CELLS(n, d));
    requires values == \null || \valid(values + (0 .. smaller_side(n, d) - 1));
    requires directions == \null || \valid(directions + CELLS(k, d));
    requires rank == \null || \valid(rank);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(x + CELLS(n, d), values + (0 .. smaller_side(n, d) - 1),
                        directions + CELLS(k, d), work + (0 .. work_size - 1));
    assigns values[0 .. smaller_side(n, d) - 1], directions[CELLS(k, d)], *rank,
            work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> n > ddof && all_finite{Pre}(x, ix(d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      unweighted_refused{Pre}(\result, n, d, x, ddof, work, work_size, spectrum_work(n, d, k)) ||
      (\result == ANISO_TOO_LARGE && !spectrum_fits(n, d, k)) ||
      (\result == ANISO_NULL_POINTER &&
       (rank == \null || (values == \null && smaller_side(n, d) > 0) ||
        (directions == \null && ix(d, k, 0) > 0))) ||
      (\result == ANISO_NAN && \is_NaN(tolerance)) ||
      (\result == ANISO_INFINITE && !finite(tolerance)) ||
      \result == ANISO_OVERFLOW || \result == ANISO_NOT_CONVERGED;
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(values, smaller_side(n, d)) &&
      unchanged{Pre, Post}(directions, ix(d, k, 0)) && (rank != \null ==> *rank == \old(*rank)); */
ANISO_API aniso_status aniso_spectrum(size_t n, size_t d, const double *x, size_t ddof, size_t k,
                                      double tolerance, double *values, double *directions,
                                      size_t *rank, double *work, size_t work_size);
