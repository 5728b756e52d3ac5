#include "kernels/matrix/residual.h"

#include "linalg/scalar.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/small_residual.acsl"
#endif

#define MATCHES(p, q) \
  is_within(AT(square, d, p, q) - AT(a, d, p, q), noise, deviations[p], deviations[q])

/* A NaN is not. */
/*@ assigns \nothing;
    ensures \result <= 1 && (\result == 1 ==> is_within(gap, noise, row, column)); */
ANISO_INLINE size_t one_if_within(double gap, double noise, double row, double column) {
  return (size_t)(real_abs(gap) <= noise * row * column);
}

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid_read(SQUARE(square, d));
    requires \valid_read(SPAN(deviations, d));
    assigns \nothing;
    ensures \result ==> \forall integer p, q; 0 <= q <= p < d ==> MATCHES(p, q); */
ANISO_VECTORIZED static bool cells_match(size_t d, const double *a, const double *square,
                                         const double *deviations, double noise) {
  /*@ loop invariant 0 <= i <= d && \forall integer p, q; 0 <= q <= p < i ==> MATCHES(p, q);
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    size_t passed = 0;
    /*@ loop invariant 0 <= passed <= j <= i + 1;
        loop invariant passed == j ==> \forall integer q; 0 <= q < j ==> MATCHES(i, q);
        loop assigns j, passed;
        loop variant i + 1 - j; */
    for (size_t j = 0; j < i + 1; j++) {
      size_t e = idx(d, d, i, j);
      passed += one_if_within(square[e] - a[e], noise, deviations[i], deviations[j]);
    }
    if (passed <= i) return false;
  }
  return true;
}

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(deviations, d));
    requires \separated(SQUARE(a, d), SPAN(deviations, d));
    assigns *SPAN(deviations, d);
    ensures \forall integer p; 0 <= p < d ==> is_deviation(deviations[p], \old(AT(a, d, p, p))); */
static void take_deviations(size_t d, const double *a, double *deviations) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer p; 0 <= p < i ==>
        is_deviation(deviations[p], \at(AT(a, d, p, p), Pre));
      loop assigns i, *SPAN(deviations, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double variance = a[idx(d, d, i, i)], deviation = real_sqrt(real_abs(variance));
    //@ assert is_deviation(deviation, variance);
    deviations[i] = deviation;
  }
}

/*@ requires order(d);
    assigns \nothing;
    ensures is_slight(\result, d); */
static double residual_share(size_t d) { return (double)d * 0x1p-52 * (d < 16 ? (double)d : 16); }

bool aniso_squares_back(size_t d, const double *a, const double *s, double *work) {
  double *square = work, *deviations = work + cells(d, d), noise = residual_share(d);
  aniso_syrk_rows(d, d, s, ANISO_STORE, square);
  //@ ghost Squared:;
  //@ assert first: unchanged{Pre, Here}(a, d, d);
  take_deviations(d, a, deviations);
  //@ assert input: unchanged{Pre, Here}(a, d, d);
  //@ assert square: unchanged{Squared, Here}(square, d, d);
  bool close = cells_match(d, a, square, deviations, noise);
  /*@ assert cells: close ==> \forall integer p, q; 0 <= q <= p < d ==>
        is_close(row_dot{Pre}(s, s, d, p, q, d) - \at(AT(a, d, p, q), Pre), d, noise,
                 \at(AT(a, d, p, p), Pre), \at(AT(a, d, q, q), Pre), deviations[p],
                 deviations[q]); */
  //@ assert small: close ==> has_small_residual{Pre}(s, a, d);
  return close;
}
