/* The nearest semidefinite matrix drops the negative eigenvalues of the symmetric part (Higham,
   "Computing a nearest symmetric positive semidefinite matrix", 1988). One Cholesky factorisation
   first shows whether there are any. */
#include "aniso/nearest.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/density/clip.h"
#include "kernels/matrix/decompose.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/density/nearest.acsl"
#endif

size_t aniso_nearest_workspace(size_t d) {
  return order_fits(d) ? 4 * cells(d, d) + d + eigen_work_size(d) + 1 : 0;
}

/* Halving would cost a subnormal cell its last bit. */
/*@ assigns \nothing;
    ensures \result == midpoint(x, y); */
ANISO_INLINE double midpoint(double x, double y) { return x == y ? x : 0.5 * x + 0.5 * y; }

#define AVERAGED(p, q) (AT(s, d, p, q) == \at(midpoint(AT(a, d, p, q), AT(a, d, q, p)), Pre))

/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(s, d));
    requires \separated(SQUARE(a, d), SQUARE(s, d));
    assigns *SQUARE(s, d);
    ensures \forall integer p, q; 0 <= p < d && 0 <= q < d ==> AVERAGED(p, q); */
static void symmetric_part(size_t d, const double *a, double *s) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer p, q; 0 <= p < i && 0 <= q < d ==> AVERAGED(p, q);
      loop assigns i, *SQUARE(s, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant \forall integer p, q; 0 <= p <= i && 0 <= q < (p < i ? d : j) ==>
          AVERAGED(p, q);
        loop assigns j, *SQUARE(s, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++)
      s[idx(d, d, i, j)] = midpoint(a[idx(d, d, i, j)], a[idx(d, d, j, i)]);
}

/*@ assigns \nothing;
    ensures \result == (diagonal ? lifted(in_scale(factor, cell), d) : in_scale(factor, cell)); */
ANISO_INLINE double lift(double factor, double cell, double d, bool diagonal) {
  return diagonal ? factor * cell * (1 + d * 0x1p-49) + 0x1p-1074 : factor * cell;
}

#define LIFTED(p, q) (AT(b, d, p, q) == lifted_cell{Pre}(s, d, factor, p, q))

/*@ requires order(d) && \valid_read(SQUARE(s, d)) && \valid(SQUARE(b, d));
    requires \separated(SQUARE(s, d), SQUARE(b, d));
    assigns *SQUARE(b, d);
    ensures \forall integer p, q; 0 <= q <= p < d ==> LIFTED(p, q); */
static void lift_lower(size_t d, const double *s, double factor, double *b) {
  /*@ loop invariant 0 <= i <= d && \forall integer p, q; 0 <= q <= p < i ==> LIFTED(p, q);
      loop assigns i, *SQUARE(b, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant \forall integer p, q; 0 <= q <= p <= i && (p < i || q < j) ==> LIFTED(p, q);
        loop assigns j, *SQUARE(b, d);
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++)
      b[idx(d, d, i, j)] = lift(factor, s[idx(d, d, i, j)], (double)d, i == j);
}

/* Copies s to the result if it is semidefinite. */
/*@ requires order(d) && factor > 0 && \valid_read(SQUARE(s, d)) && \valid(SQUARE(result, d));
    requires \valid(SQUARE(b, d)) && \valid(SQUARE(l, d));
    requires \separated(SQUARE(s, d), SQUARE(result, d), SQUARE(b, d), SQUARE(l, d));
    assigns *SQUARE(result, d), *SQUARE(b, d), *SQUARE(l, d);
    ensures kept: \result ==> copied_square{Pre, Post}(s, result, d) && is_semidefinite(result, d);
    ensures untouched: !\result ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
static bool keep(size_t d, const double *s, double factor, double *result, double *b, double *l) {
  lift_lower(d, s, factor, b);
  /* Beside a variance of 0, a cell may overflow into a NaN, which no pivot's test sees. */
  if (!aniso_cholesky(d, b, l) || aniso_check_finite(cells(d, d), l) != ANISO_OK) return false;
  //@ ghost Factored:;
  //@ assert part: unchanged{Pre, Here}(s, d, d);
  //@ assert shown: semidefinite_through(s, d, factor, l);
  aniso_copy(cells(d, d), s, result);
  //@ assert copied: copied_square{Factored, Here}(s, result, d);
  //@ assert witness: unchanged{Factored, Here}(l, d, d);
  //@ assert through: semidefinite_through(result, d, factor, l);
  return true;
}

/*@ requires CLIP_ARRAYS && \valid_read(SQUARE(a, d)) && is_symmetric_part(s, a, d);
    requires \separated(SQUARE(a, d), \union(CLIP_OUTPUTS));
    assigns CLIP_WRITES;
    ensures value: \result == ANISO_OK ==> symmetric(result, d) && is_nearest(result, a, d);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_OVERFLOW && nearest_overflows(a, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
static aniso_status approach(size_t d, const double *s, double *result, double *dd, double *v,
                             double *levels, double *trial, double *work)
/*@ ghost (const double *a) */ {
  double scale = aniso_prescale(d, s), factor = scale * scale;
  bool kept = keep(d, s, factor, result, dd, v);
  //@ assert tried: unchanged{Pre, Here}(a, d, d) && copied_square{Pre, Here}(s, s, d);
  //@ assert same: kept ==> is_symmetric_part(result, a, d);
  if (kept) return ANISO_OK;
  //@ ghost Tried:;
  //@ assert part: is_symmetric_part(s, a, d);
  aniso_status status = aniso_clip(d, s, factor, result, dd, v, levels, trial, work);
  //@ assert cells: unchanged{Tried, Here}(a, ix(d, d, 0));
  //@ assert input: unchanged{Tried, Here}(a, d, d);
  //@ assert entries: unchanged{Tried, Here}(s, ix(d, d, 0));
  //@ assert square: unchanged{Tried, Here}(s, d, d);
  //@ assert clipped: copied_square{Tried, Here}(s, s, d);
  //@ assert still: is_symmetric_part(s, a, d);
  return status;
}

aniso_status aniso_nearest_semidefinite(size_t d, const double *a, double *nearest, double *work,
                                        size_t work_size) {
  size_t needed = aniso_nearest_workspace(d);
  aniso_status status = aniso_check_square(d, a, work, work_size, needed);
  if (status != ANISO_OK) return status;
  size_t square = cells(d, d);
  status = is_missing(nearest, d) ? ANISO_NULL_POINTER : ANISO_OK;
  status = unless_overlapping(status, nearest, square, work, needed);
  if (status != ANISO_OK) return status;
  double *s = work, *dd = s + square, *v = dd + square, *trial = v + square;
  double *levels = trial + square;
  symmetric_part(d, a, s);
  //@ assert input: unchanged{Pre, Here}(a, d, d);
  return approach(d, s, nearest, dd, v, levels, trial, levels + d) /*@ ghost (a) */;
}
