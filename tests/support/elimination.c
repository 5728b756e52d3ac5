#include "support/elimination.h"

/* Subtracts `share` times row `from` from row `to`. */
static void subtract_row(size_t n, mpfr_ptr a, size_t from, size_t to, mpfr_srcptr share) {
  for (size_t j = 0; j < n; j++) {
    mpfr_fms(a + to * n + j, share, a + from * n + j, a + to * n + j, NEAREST);
    mpfr_neg(a + to * n + j, a + to * n + j, NEAREST);
  }
}

wide invert_exactly(size_t n, mpfr_ptr a, mpfr_ptr inverse) {
  wide sum = 0;
  mpfr_t share;
  mpfr_init2(share, ELIMINATION_BITS);
  for (size_t e = 0; e < n * n; e++) mpfr_set_ui(inverse + e, e % (n + 1) == 0, NEAREST);
  for (size_t k = 0; k < n && isfinite(sum); k++) {
    size_t best = k;
    for (size_t i = k; i < n; i++)
      if (mpfr_cmpabs(a + i * n + k, a + best * n + k) > 0) best = i;
    for (size_t j = 0; j < n; j++) {
      mpfr_swap(a + k * n + j, a + best * n + j);
      mpfr_swap(inverse + k * n + j, inverse + best * n + j);
    }
    mpfr_set(share, a + k * n + k, NEAREST);
    sum += logl(fabsl(mpfr_get_ld(share, NEAREST)));
    for (size_t j = 0; j < n; j++) {
      mpfr_div(a + k * n + j, a + k * n + j, share, NEAREST);
      mpfr_div(inverse + k * n + j, inverse + k * n + j, share, NEAREST);
    }
    for (size_t i = 0; i < n; i++) {
      if (i == k) continue;
      mpfr_set(share, a + i * n + k, NEAREST);
      subtract_row(n, a, k, i, share);
      subtract_row(n, inverse, k, i, share);
    }
  }
  mpfr_clear(share);
  return sum;
}
