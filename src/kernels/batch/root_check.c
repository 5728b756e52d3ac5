#include "kernels/batch/root_check.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/grams.acsl"
#endif

/* 6·d·ε is inside what the single kernel promises of a semidefinite matrix, at any tolerance. */
/*@ requires d <= LANE_ORDER;
    assigns \nothing;
    ensures 0 <= \result <= root_residual(d, tolerance_for(tolerance, d), 1.0); */
ANISO_INLINE double residual_share(size_t d, double tolerance) {
  double n = (double)d;
  return lesser(resolve_tolerance(tolerance, d) + n * ANISO_EPSILON, 6 * ANISO_EPSILON) * n;
}

/* The inequality is strict, so that neither an overflow nor an underflow can meet it. */
/*@ requires order(d) && d <= LANE_ORDER && l < LANES;
    requires \valid_read(SQUARE(a, d)) && \valid_read(GROUP(t));
    assigns \nothing;
    ensures \result ==> close_rows(t, l, a, d, share, d); */
ANISO_INLINE bool is_close_square(size_t d, const double *a, double share, const double *t,
                                  size_t l) {
  /*@ loop invariant 0 <= i <= d && close_rows(t, l, a, d, share, i);
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double row = times(share, a[idx(d, d, i, i)]);
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant \forall integer q; 0 <= q < j ==>
          is_close(IN_LANE(t, i, q, l) - AT(a, d, i, q), AT(a, d, i, i), AT(a, d, q, q), share);
        loop assigns j;
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      double gap = t[spot_of(i, j, l)] - a[idx(d, d, i, j)];
      if (!(times(gap, gap) < times(row, times(share, a[idx(d, d, j, j)])))) return false;
    }
  }
  return true;
}

bool aniso_accept_root(size_t d, const double *a, double tolerance, const double *s,
                       const double *t, size_t l, double *root) /*@ ghost (const double *b) */ {
  //@ assert order(d);
  double share = residual_share(d, tolerance);
  if (!is_close_square(d, a, share, t, l) || aniso_check_finite(cells(d, d), a) != ANISO_OK)
    return false;
  copy_lane(d, s, l, root);
  //@ assert copied: copies_gram{Pre, Here}(root, s, b, l, d);
  //@ assert input: lower_cells_kept{Pre, Here}(a, d);
  /*@ assert checked: checked_root{Pre, Here}(root, a, b, s, t, l, d, share,
                                              tolerance_for(tolerance, d)); */
  return true;
}
