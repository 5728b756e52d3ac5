#include "kernels/density/clip.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/raise.h"
#include "linalg/portable/portable.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/eigenbasis_frame.acsl"
#endif

/* Beyond this span of the diagonal, errors relative to the norm would show in the small cells. */
#define MIXED_SPAN 0x1p10

/*@ requires order(d) && \valid_read(SQUARE(s, d));
    assigns \nothing; */
static bool has_mixed_units(size_t d, const double *s) {
  double largest = aniso_largest_magnitude(cells(d, d), s);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double size = real_abs(s[idx(d, d, i, i)]);
    if (size > 0 && size * MIXED_SPAN < largest) return true;
  }
  return false;
}

/* OpenBLAS's method for mixed units needs a definite matrix, and Jacobi's does not. */
/*@ requires order(d) && factor > 0 && \valid_read(SQUARE(s, d)) && symmetric(s, d);
    requires \valid(SQUARE(dd, d)) && \valid(SQUARE(v, d)) && \valid(SPAN(work, eigen_work(d)));
    requires \separated(SQUARE(s, d), SQUARE(dd, d), SQUARE(v, d), SPAN(work, eigen_work(d)));
    assigns *SQUARE(dd, d), *SQUARE(v, d), *SPAN(work, eigen_work(d));
    ensures \result ==> eigenbasis(s, d, factor, dd, v); */
static bool diagonalise(size_t d, const double *s, double factor, double *dd, double *v,
                        double *work) {
  bool mixed = has_mixed_units(d, s);
  aniso_copy_scaled(cells(d, d), s, factor, dd);
  /*@ assert scaled: \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
        AT(dd, d, i, j) == in_scale(factor, \at(AT(s, d, i, j), Pre)); */
  bool converged =
      mixed ? aniso_portable_eigen(d, dd, true, v, work) : aniso_eigen(d, dd, false, v, work);
  //@ assert kept: unchanged{Pre, Here}(s, d, d);
  /*@ assert cells: \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
        lower_cell(s, d, i, j) == \at(AT(s, d, i, j), Pre); */
  //@ assert similar: converged ==> similar_to(s, d, factor, dd, v);
  return converged;
}

/*@ requires order(d) && \valid_read(SQUARE(dd, d)) && \valid(SPAN(levels, d));
    requires \separated(SQUARE(dd, d), SPAN(levels, d));
    assigns *SPAN(levels, d);
    ensures all_at_least(levels, d, 0.0);
    ensures \forall integer q; 0 <= q < d ==> levels[q] == positive_part(\old(AT(dd, d, q, q))); */
static void positive_parts(size_t d, const double *dd, double *levels) {
  /*@ loop invariant 0 <= p <= d && \forall integer q; 0 <= q < p ==>
        levels[q] == positive_part(\at(AT(dd, d, q, q), Pre));
      loop assigns p, *SPAN(levels, d);
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) levels[p] = greater(dd[idx(d, d, p, p)], 0);
}

/*@ requires order(d) && eigenbasis(s, d, factor, dd, v) && \valid(SQUARE(result, d));
    requires \valid_read(SQUARE(dd, d)) && \valid_read(SQUARE(v, d)) && \valid(SPAN(levels, d));
    requires \valid(SQUARE(trial, d)) && \valid(SPAN(work, eigen_work(d)));
    requires \separated(SQUARE(s, d), CLIP_OUTPUTS);
    assigns *SQUARE(result, d), *SPAN(levels, d), *SQUARE(trial, d), *SPAN(work, eigen_work(d));
    ensures value: \result == ANISO_OK ==>
      symmetric(result, d) && no_negative_form(result, d) && is_positive_part(result, s, d);
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_OVERFLOW && is_positive_part(work, s, d) && !all_finite(work, ix(d, d, 0));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
static aniso_status rebuild(size_t d, double factor, double *result, const double *dd,
                            const double *v, double *levels, double *trial, double *work)
/*@ ghost (const double *s) */ {
  positive_parts(d, dd, levels);
  //@ ghost Clipped:;
  //@ assert before: same_basis{Pre, Here}(s, d, dd, v);
  //@ assert basis: eigenbasis(s, d, factor, dd, v);
  bool fits = aniso_assemble_in_range(d, v, levels, 1 / factor, result, trial, work);
  //@ assert matrix: unchanged{Clipped, Here}(s, d, d);
  //@ assert values: unchanged{Clipped, Here}(dd, d, d);
  //@ assert vectors: unchanged{Clipped, Here}(v, d, d);
  //@ assert after: same_basis{Clipped, Here}(s, d, dd, v);
  //@ assert levels: unchanged{Clipped, Here}(levels, d);
  //@ assert parts: are_positive_parts(levels, dd, d);
  //@ assert stored: fits ==> clipped_through(result, s, d, factor, dd, v, levels);
  //@ assert left: !fits ==> clipped_through(work, s, d, factor, dd, v, levels);
  return fits ? ANISO_OK : ANISO_OVERFLOW;
}

aniso_status aniso_clip(size_t d, const double *s, double factor, double *result, double *dd,
                        double *v, double *levels, double *trial, double *work) {
  if (!diagonalise(d, s, factor, dd, v, work)) return ANISO_NOT_CONVERGED;
  return rebuild(d, factor, result, dd, v, levels, trial, work) /*@ ghost (s) */;
}
