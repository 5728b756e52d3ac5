/* Row by row, wᵀA w - vᵀA v is taken as (w - v)ᵀ (A w + A v). */
#include "kernels/certificate/trace_change.h"

#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/trace_change.acsl"
#endif

#define SQUARES(x) sandwich_sum(x, a, n, i, i, t)
#define MIXED(x, y) mixed_sum(x, y, a, n, i, i + 1, t)
#define HALF(x) half_sandwich(x, a, n, i, t, i + 1)

/*@ requires order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(v, n));
    requires \valid_read(SQUARE(a, n)) && i < n;
    assigns \nothing;
    ensures ENCLOSES(\result, sandwich(w, a, n, i, i) - sandwich(v, a, n, i, i)); */
static enclosure row_change(size_t n, const double *w, const double *v, const double *a, size_t i) {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= t <= i + 1;
      loop invariant ENCLOSES(sum, SQUARES(w) - SQUARES(v) + MIXED(v, w) - MIXED(w, v));
      loop assigns t, sum;
      loop variant i + 1 - t; */
  for (size_t t = 0; t <= i; t++) {
    size_t e = idx(n, n, i, t);
    enclosure images = aniso_ball_sum(aniso_enclose_half_cell(n, w, a, i, t),
                                      aniso_enclose_half_cell(n, v, a, i, t));
    sum = aniso_ball_mac(sum, images, aniso_ball_difference(exactly(w[e]), exactly(v[e])));
    /*@ assert squares_subtract(SQUARES(w), SQUARES(v), MIXED(v, w), MIXED(w, v), HALF(w), HALF(v),
                                w[e], v[e]); */
  }
  return sum;
}

enclosure aniso_enclose_trace_change(size_t n, const double *w, const double *v, const double *a) {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= i <= n;
      loop invariant ENCLOSES(sum, sandwich_trace(w, a, n, i) - sandwich_trace(v, a, n, i));
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) sum = aniso_ball_sum(sum, row_change(n, w, v, a, i));
  return sum;
}
