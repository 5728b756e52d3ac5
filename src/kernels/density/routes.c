#include "kernels/density/routes.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/precision/cells.h"
#include "kernels/precision/correlations.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/density/pivots.acsl"
#include "proofs/lemmas/density/routes.acsl"
#endif

/* Powers of two, which change no digit, and the pivots in their own order. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(units, d));
    requires \valid(SPAN(pivots, d)) && \separated(SQUARE(a, d), SPAN(units, d), SPAN(pivots, d));
    assigns *SPAN(units, d), *SPAN(pivots, d);
    ensures positive_units(units, d) && in_order(pivots, d); */
static void exact_units(size_t d, const double *a, double *units, double *pivots) {
  /*@ loop invariant 0 <= i <= d && positive_units(units, i) && in_order(pivots, i);
      loop assigns i, *SPAN(units, d), *SPAN(pivots, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    units[i] = unit_root_scale(a[idx(d, d, i, i)]);
    pivots[i] = (double)i;
  }
}

/*@ assigns \nothing;
    ensures \result == correlation(cell, row_unit, column_unit); */
ANISO_INLINE double scaled(double cell, double row_unit, double column_unit) {
  return cell * row_unit * column_unit;
}

#define SCALED(p, q) (AT(b, d, p, q) == \at(correlation(AT(a, d, p, q), units[p], units[q]), Pre))

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid_read(SPAN(units, d));
    requires \valid(SQUARE(b, d)) && \separated(\union(SQUARE(a, d), SPAN(units, d)), SQUARE(b, d));
    assigns *SQUARE(b, d);
    ensures \forall integer p, q; 0 <= q <= p < d ==> SCALED(p, q); */
ANISO_VECTORIZED static void scale_lower(size_t d, const double *a, const double *units,
                                         double *b) {
  /*@ loop invariant 0 <= i <= d && \forall integer p, q; 0 <= q <= p < i ==> SCALED(p, q);
      loop assigns i, *SQUARE(b, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant \forall integer p, q; 0 <= q <= p <= i && (p < i || q < j) ==> SCALED(p, q);
        loop assigns j, *SQUARE(b, d);
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++)
      b[idx(d, d, i, j)] = scaled(a[idx(d, d, i, j)], units[i], units[j]);
}

bool aniso_factor_plainly(size_t d, const double *a, double *units, double *pivots, double *f,
                          double *spare) {
  exact_units(d, a, units, pivots);
  //@ ghost Chosen:;
  scale_lower(d, a, units, spare);
  bool factored = aniso_cholesky(d, spare, f);
  //@ assert kept: unchanged{Chosen, Here}(a, d, d) && unchanged{Chosen, Here}(units, d);
  //@ assert units: positive_units(units, d) && in_order(pivots, d);
  //@ assert product: factored ==> multiplies_to(f, units, a, d);
  return factored;
}

/* The correlations, with 0 on a constant's diagonal. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(units, d));
    requires \valid(SQUARE(r, d)) && \separated(SQUARE(a, d), SPAN(units, d), SQUARE(r, d));
    assigns *SPAN(units, d), *SQUARE(r, d);
    ensures symmetric(r, d); */
static void varying_correlations(size_t d, const double *a, double *units, double *r) {
  aniso_correlate(d, a, 0, units, r);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SQUARE(r, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) r[idx(d, d, i, i)] = units[i] > 0 ? 1 : 0;
  aniso_mirror_lower(d, r);
}

/*@ requires order(d) && rank <= d && \valid(SQUARE(f, d));
    assigns *SQUARE(f, d);
    ensures \forall integer p, q; 0 <= p < d && 0 <= q < d ==>
      (q < rank ? AT(f, d, p, q) == \old(AT(f, d, p, q)) : is_zero(AT(f, d, p, q))); */
static void keep_columns(size_t d, size_t rank, double *f) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant kept: \forall integer p, q; 0 <= p < d && 0 <= q < rank ==>
        AT(f, d, p, q) == \at(AT(f, d, p, q), Pre);
      loop invariant \forall integer p, q; 0 <= p < i && rank <= q < d ==> is_zero(AT(f, d, p, q));
      loop assigns i, *SQUARE(f, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant rank <= j <= d;
        loop invariant kept: \forall integer p, q; 0 <= p < d && 0 <= q < rank ==>
          AT(f, d, p, q) == \at(AT(f, d, p, q), Pre);
        loop invariant \forall integer p, q; 0 <= p <= i && rank <= q < (p < i ? d : j) ==>
          is_zero(AT(f, d, p, q));
        loop assigns j, *SQUARE(f, d);
        loop variant d - j; */
    for (size_t j = rank; j < d; j++) f[idx(d, d, i, j)] = 0;
}

bool aniso_factor_is_close(size_t d, const double *a, const double *f, double limit, double *units,
                           double *spare) {
  double *r = spare, *product = spare + cells(d, d);
  aniso_inverse_deviations(d, a, units);
  //@ ghost Chosen:;
  scale_lower(d, a, units, r);
  //@ ghost Scaled:;
  aniso_syrk_rows(d, d, f, ANISO_STORE, product);
  //@ assert factor: unchanged{Scaled, Here}(f, d, d) && unchanged{Scaled, Here}(r, d, d);
  //@ assert kept: unchanged{Chosen, Here}(a, d, d) && unchanged{Chosen, Here}(units, d);
  //@ assert units: are_deviations(units, a, d);
  /*@ assert cells: \forall integer i, j; 0 <= j <= i < d ==>
        AT(product, d, i, j) == row_dot(f, f, d, i, j, d) &&
        AT(r, d, i, j) == correlation(AT(a, d, i, j), units[i], units[j]); */
  bool close = aniso_cells_are_close(d, product, r, limit);
  //@ assert close: close ==> multiplies_near(f, units, a, d, limit);
  return close;
}

/*@ requires order(d) && least >= 0 && \valid_read(SQUARE(r, d)) && symmetric(r, d);
    requires \valid(SPAN(pivots, d)) && \valid(SQUARE(f, d)) && \valid(SPAN(work, 3 * d));
    requires \separated(SQUARE(r, d), SPAN(pivots, d), SQUARE(f, d), SPAN(work, 3 * d));
    assigns *SPAN(pivots, d), *SQUARE(f, d), *SPAN(work, 3 * d);
    ensures has_pivots(f, pivots, \result, d); */
static size_t first_pivots(size_t d, const double *r, size_t most, double least, double *pivots,
                           double *f, double *work) {
  size_t found = aniso_cholesky_pivoted(d, r, least, f, pivots, work);
  size_t rank = found < most ? found : most;
  //@ ghost Found:;
  keep_columns(d, rank, f);
  //@ assert unchanged{Found, Here}(pivots, d);
  return rank;
}

size_t aniso_factor_pivoted(size_t d, const double *a, size_t most, double least, double limit,
                            double *units, double *pivots, double *f, double *spare) {
  varying_correlations(d, a, units, spare);
  /* This also keeps infinities from the seam. */
  if (aniso_largest_magnitude(cells(d, d), spare) > 1 + limit) return d + 1;
  size_t rank = first_pivots(d, spare, most, least, pivots, f, spare + cells(d, d));
  //@ ghost Factored:;
  bool close = aniso_factor_is_close(d, a, f, limit, units, spare);
  //@ assert kept: unchanged{Factored, Here}(f, d, d) && unchanged{Factored, Here}(pivots, d);
  //@ assert same: same_pivots{Factored, Here}(f, pivots, f, pivots, rank, d);
  //@ assert pivots: has_pivots(f, pivots, rank, d);
  return close ? rank : d + 1;
}
