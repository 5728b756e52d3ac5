#include "kernels/common/strided.h"

#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"

aniso_status aniso_check_layout(size_t n, size_t d, samples x) {
  if (x.stride < d) return ANISO_BAD_ARGUMENT;
  if (!aniso_fits(n, x.stride)) return ANISO_TOO_LARGE;
  //@ assert 0 <= ix(d, n, 0) <= ix(x.stride, n, 0);
  return n > 0 && d > 0 && !x.doubles && !x.floats ? ANISO_NULL_POINTER : ANISO_OK;
}

/* clang-format off */
#define FINITE_UP_TO(end) \
  (\forall integer p, q; first <= p < (end) && 0 <= q < d ==> in_range(sample_at(VIEW(x), p, q)))
/* clang-format on */

/*@ requires samples_readable(VIEW(x), n, d) && first <= end <= n;
    assigns \nothing;
    ensures \result <==> FINITE_UP_TO(end); */
ANISO_VECTORIZED static bool scan_rows(size_t n, size_t d, samples x, size_t first, size_t end) {
  /*@ loop invariant first <= k <= end && FINITE_UP_TO(k);
      loop assigns k;
      loop variant end - k; */
  for (size_t k = first; k < end; k++) {
    size_t finite = 0;
    /*@ loop invariant 0 <= finite <= j <= d;
        loop invariant finite == j <==> \forall integer q; 0 <= q < j ==>
          in_range(sample_at(VIEW(x), k, q));
        loop assigns j, finite;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++)
      finite += (size_t)(real_abs(sample_at(x, n, d, k, j)) <= ANISO_MAX_DOUBLE);
    if (finite < d) return false;
  }
  return true;
}

bool aniso_rows_are_finite(size_t n, size_t d, samples x, size_t first, size_t end) {
  return scan_rows(n, d, x, first, end);
}

aniso_status aniso_check_cells(size_t n, size_t d, samples x) {
  if (scan_rows(n, d, x, 0, n)) return ANISO_OK;
  /* A sum of magnitudes is a NaN only if one of them is. */
  double size = 0;
  /*@ loop invariant 0 <= k <= n && size >= 0;
      loop invariant in_range(size) ==> samples_finite(VIEW(x), k, d);
      loop assigns k, size;
      loop variant n - k; */
  for (size_t k = 0; k < n; k++)
    /*@ loop invariant 0 <= j <= d && size >= \at(size, LoopEntry);
        loop invariant \forall integer q; 0 <= q < j ==> \abs(sample_at(VIEW(x), k, q)) <= size;
        loop assigns j, size;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) size += real_abs(sample_at(x, n, d, k, j));
  return aniso_check_scalar(size);
}

aniso_status aniso_unless_among_samples(aniso_status status, const double *p, size_t count,
                                        size_t n, size_t d, samples x) {
  size_t reach = extent(n, d, x.stride);
  return x.floats ? unless_overlapping_floats(status, p, count, x.floats, reach)
                  : unless_overlapping(status, p, count, x.doubles, reach);
}
