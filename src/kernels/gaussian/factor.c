#include "kernels/gaussian/factor.h"

#include "linalg/layout.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/cholesky.acsl"
#include "proofs/lemmas/gaussian/frames.acsl"
#include "proofs/lemmas/gaussian/units.acsl"
#endif

/* The larger variance goes near the top of the range, to leave the most room for the smaller. */
/*@ requires order(n) && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n)) &&
      \valid(SPAN(units, n));
    assigns *SPAN(units, n);
    ensures are_units(units, n); */
static void choose_units(size_t n, const double *p, const double *q, double *units) {
  /*@ loop invariant 0 <= i <= n && are_units(units, i);
      loop assigns i, *SPAN(units, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    units[i] = unit_root_scale(p[cell] > q[cell] ? p[cell] : q[cell]) * 0x1p505;
  }
}

/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SPAN(units, n)) &&
      \valid(SQUARE(scaled, n)) &&
      \separated(\union(SQUARE(a, n), SPAN(units, n)), SQUARE(scaled, n));
    assigns *SQUARE(scaled, n);
    ensures rescaled: rescaled_rows{Pre, Post}(a, units, scaled, n, n); */
ANISO_VECTORIZED static void rescale(size_t n, const double *a, const double *units,
                                     double *scaled) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant rows: rescaled_rows{Pre, Here}(a, units, scaled, n, i);
      loop assigns i, *SQUARE(scaled, n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double unit = units[i];
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant rows: rescaled_rows{Pre, Here}(a, units, scaled, n, i);
        loop invariant cells: \forall integer t; 0 <= t < j ==>
          AT(scaled, n, i, t) == with_units(AT(a, n, i, t), unit, units[t]);
        loop assigns j, *SQUARE(scaled, n);
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      size_t cell = idx(n, n, i, j);
      scaled[cell] = apply_units(a[cell], unit, units[j]);
    }
  }
}

void aniso_rescale(size_t n, const double *a, const double *units, double *scaled) {
  rescale(n, a, units, scaled);
  aniso_mirror_lower(n, scaled);
}

/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SQUARE(l, n));
    assigns \nothing;
    ensures \result <==> \forall integer s; 0 <= s < n ==>
      exceeds(AT(l, n, s, s) * AT(l, n, s, s), margin, AT(a, n, s, s)); */
static bool pivots_exceed(size_t n, const double *a, const double *l, double margin) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer s; 0 <= s < i ==>
        exceeds(AT(l, n, s, s) * AT(l, n, s, s), margin, AT(a, n, s, s));
      loop assigns i;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t cell = idx(n, n, i, i);
    if (!(l[cell] * l[cell] > margin * a[cell])) return false;
  }
  return true;
}

/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid(SQUARE(l, n)) &&
      \separated(SQUARE(a, n), SQUARE(l, n));
    assigns *SQUARE(l, n);
    ensures factored: \result ==> is_factor{Pre, Post}(a, l, n);
    ensures succeeds: definite{Pre}(a, n, margin) ==> \result; */
static bool factor_with_margin(size_t n, const double *a, double margin, double *l) {
  if (!aniso_cholesky(n, a, l)) return false;
  //@ assert factored: is_factor{Pre, Here}(a, l, n) && unchanged{Pre, Here}(a, n, n);
  /*@ assert pivots: \forall integer s; 0 <= s < n ==>
        schur{Pre}(a, n, s, s, s) == AT(l, n, s, s) * AT(l, n, s, s); */
  return pivots_exceed(n, a, l, margin);
}

/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SPAN(units, n)) &&
      \valid(SQUARE(scratch, n)) && \valid(SQUARE(l, n)) &&
      \separated(\union(SQUARE(a, n), SPAN(units, n)), SQUARE(scratch, n), SQUARE(l, n));
    requires are_units(units, n);
    assigns *SQUARE(scratch, n), *SQUARE(l, n);
    ensures factored: \result ==> factors(l, a, units, n);
    ensures succeeds: definite{Pre}(a, n, margin) ==> \result;
    ensures kept: unchanged{Pre, Post}(a, n, n) && unchanged{Pre, Post}(units, n); */
static bool factor(size_t n, const double *a, const double *units, double margin, double *scratch,
                   double *l) {
  rescale(n, a, units, scratch);
  //@ assert definite: definite{Pre}(a, n, margin) ==> definite(scratch, n, margin);
  bool factored = factor_with_margin(n, scratch, margin, l);
  //@ assert kept: unchanged{Pre, Here}(a, n, n) && unchanged{Pre, Here}(units, n);
  return factored;
}

bool aniso_kl_factor(size_t n, const double *p, const double *q, double margin, double *units,
                     double *lp, double *lq, double *scratch) {
  choose_units(n, p, q, units);
  //@ assert q_kept: unchanged{Pre, Here}(q, n, n);
  //@ assert q_definite: definite{Pre}(q, n, margin) ==> definite(q, n, margin);
  if (!factor(n, q, units, margin, scratch, lq)) return false;
  //@ ghost First:;
  //@ assert p_kept: unchanged{Pre, Here}(p, n, n);
  //@ assert p_definite: definite{Pre}(p, n, margin) ==> definite(p, n, margin);
  bool factored = factor(n, p, units, margin, scratch, lp);
  //@ assert lq_kept: factor_kept{First, Here}(lq, q, units, n);
  //@ assert q_factored: factors(lq, q, units, n);
  return factored;
}
