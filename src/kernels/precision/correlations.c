#include "kernels/precision/correlations.h"

#include "kernels/common/divergence.h"
#include "linalg/layout.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/cholesky.acsl"
#include "proofs/lemmas/precision/correlations.acsl"
#endif

/*@ assigns \nothing;
    ensures \result == inverse_deviation(variance); */
ANISO_INLINE double unit_of(double variance) { return variance > 0 ? 1 / real_sqrt(variance) : 0; }

/*@ assigns \nothing;
    ensures \result == correlation(cell, row_unit, column_unit); */
ANISO_INLINE double correlation_of(double cell, double row_unit, double column_unit) {
  return cell * row_unit * column_unit;
}

void aniso_inverse_deviations(size_t d, const double *a, double *units) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer s; 0 <= s < i ==>
        units[s] == inverse_deviation(\at(AT(a, d, s, s), Pre));
      loop assigns i, *SPAN(units, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) units[i] = unit_of(a[idx(d, d, i, i)]);
}

#define CORRELATED(p, q) \
  (AT(b, d, p, q) == ((p) == (q) ? one : \at(correlation(AT(a, d, p, q), units[p], units[q]), Pre)))

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid_read(SPAN(units, d));
    requires \valid(SQUARE(b, d)) && \separated(\union(SQUARE(a, d), SPAN(units, d)), SQUARE(b, d));
    assigns *SQUARE(b, d);
    ensures \forall integer p, q; 0 <= q <= p < d ==> CORRELATED(p, q); */
ANISO_VECTORIZED static void apply_deviations(size_t d, const double *a, const double *units,
                                              double one, double *b) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant rows: \forall integer p, q; 0 <= q <= p < i ==> CORRELATED(p, q);
      loop assigns i, *SQUARE(b, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double unit = units[i];
    /*@ loop invariant 0 <= j <= i;
        loop invariant cells: \forall integer p, q; 0 <= q <= p <= i && (p < i || q < j) ==>
          CORRELATED(p, q);
        loop assigns j, *SQUARE(b, d);
        loop variant i - j; */
    for (size_t j = 0; j < i; j++) {
      size_t cell = idx(d, d, i, j);
      b[cell] = correlation_of(a[cell], unit, units[j]);
    }
    b[idx(d, d, i, i)] = one;
  }
}

void aniso_correlate(size_t d, const double *a, double shift, double *units, double *b) {
  aniso_inverse_deviations(d, a, units);
  //@ assert kept: unchanged{Pre, Here}(a, d, d);
  apply_deviations(d, a, units, 1 + shift, b);
}

bool aniso_correlations_are_definite(size_t d, const double *a, double shift, double *work) {
  double *b = work + d;
  aniso_correlate(d, a, shift, work, b);
  //@ assert held: holds_correlations{Pre, Here}(b, a, d, shift, d);
  return aniso_cholesky(d, b, b + cells(d, d));
}

double aniso_longest_row(size_t d, const double *a, double *work) {
  double *b = work + d, longest = 0;
  aniso_correlate(d, a, 0, work, b);
  aniso_mirror_lower(d, b);
  /*@ loop invariant 0 <= i <= d && longest >= 0;
      loop assigns i, longest;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) longest = greater(longest, aniso_row_squares(d, d, b, i, d));
  return real_sqrt(longest);
}
