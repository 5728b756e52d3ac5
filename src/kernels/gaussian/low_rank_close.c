#include "kernels/gaussian/low_rank_close.h"

#include "kernels/common/givens.h"
#include "kernels/gaussian/routes.h"
#include "linalg/layout.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/gaussian/held_tables.acsl"
#include "proofs/theorems/span.h"
#endif

/*@ predicate holds_excess{L}(double *e, table ratio, integer m) =
      \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
        AT(e, m, i, j) == excess_cell(ratio, m, i, j); */

/* L⁻¹ times a (m×width). */
/*@ requires order(m) && shape(m, width) && \valid_read(SQUARE(l, m)) && is_triangle(factor, m);
    requires \valid(a + CELLS(m, width)) && \separated(SQUARE(l, m), a + CELLS(m, width));
    requires holds_table(l, factor, m, m) && holds_table(a, side, m, width);
    assigns a[CELLS(m, width)];
    ensures kept: holds_table(l, factor, m, m);
    ensures solved: \forall table x;
      holds_table(a, x, m, width) ==> is_product(side, factor, x, m, m, width); */
static void whiten(size_t m, size_t width, const double *l, double *a)
/*@ ghost (table factor, table side) */ {
  aniso_solve(m, width, l, a);
  //@ assert kept: holds_table(l, factor, m, m);
  /*@ assert solved: \forall integer i, j; 0 <= i < m && 0 <= j < width ==>
        cell_of(side, i, j) == mat_dot(l, m, a, width, i, j, m); */
}

/* X Yᵀ + mode·W Wᵀ, which is known to be symmetric. */
/*@ requires order(m) && shape(m, n) && (mode == 1 || mode == -1) && \valid(SQUARE(e, m));
    requires \valid_read(x + CELLS(m, n)) && \valid_read(y + CELLS(m, n));
    requires \valid_read(SQUARE(w, m));
    requires \separated(\union(x + CELLS(m, n), y + CELLS(m, n), SQUARE(w, m)), SQUARE(e, m));
    requires holds_table(x, a, m, n) && holds_table(y, b, m, n) && holds_table(w, c, m, m);
    assigns *SQUARE(e, m);
    ensures symmetric(e, m);
    ensures \forall integer i, j; 0 <= j <= i < m ==> AT(e, m, i, j) == cross_dots(a, b, i, j, n) +
      (mode > 0 ? cross_dots(c, c, i, j, m) : -cross_dots(c, c, i, j, m)); */
static void add_products(size_t n, size_t m, const double *x, const double *y, int mode,
                         const double *w, double *e) /*@ ghost (table a, table b, table c) */ {
  aniso_gemm_rows(m, m, n, x, y, ANISO_STORE, e);
  //@ assert kept: holds_table(w, c, m, m);
  aniso_syrk_rows(m, m, w, mode, e);
  aniso_mirror_lower(m, e);
}

/* E into e. Each factor is whitened before it is multiplied, which takes the root of the condition
   number. */
/*@ requires order(n) && order(m) && shape(m, n) && (mode == 1 || mode == -1);
    requires \valid_read(SQUARE(lq, m)) && \valid(basis + CELLS(m, n));
    requires \valid(counterparts + CELLS(m, n));
    requires \valid(SQUARE(floors, m)) && \valid(SQUARE(e, m));
    requires \separated(SQUARE(lq, m), basis + CELLS(m, n), counterparts + CELLS(m, n),
                        SQUARE(floors, m), SQUARE(e, m));
    requires holds_table(lq, q, m, m) && holds_table(basis, b, m, n);
    requires holds_table(counterparts, v, m, n) && differ_by(p, q, ratio, b, v, mode, gap, n, m);
    assigns basis[CELLS(m, n)], counterparts[CELLS(m, n)], *SQUARE(floors, m), *SQUARE(e, m);
    ensures excess: holds_excess(e, ratio, m); */
static void whitened_difference(size_t n, size_t m, const double *lq, double gap, int mode,
                                double *basis, double *counterparts, double *floors, double *e)
/*@ ghost (table p, table q, table ratio, table b, table v) */ {
  aniso_scaled_identity(m, gap, floors);
  //@ ghost table f = stored_table(m, m, floors);
  whiten(m, m, lq, floors) /*@ ghost (q, f) */;
  //@ ghost table white_f = stored_table(m, m, floors);
  whiten(m, n, lq, basis) /*@ ghost (q, b) */;
  //@ ghost table white_b = stored_table(m, n, basis);
  whiten(m, n, lq, counterparts) /*@ ghost (q, v) */;
  //@ ghost table white_v = stored_table(m, n, counterparts);
  //@ assert basis: holds_table(basis, white_b, m, n);
  //@ assert floors: holds_table(floors, white_f, m, m);
  add_products(n, m, basis, counterparts, mode, floors, e) /*@ ghost (white_b, white_v, white_f) */;
  /*@ ghost difference_is_whitened(n, m, p, q, ratio, b, v, mode, gap, f, white_b, white_v,
                                   white_f); */
  /*@ assert lower: \forall integer i, j; 0 <= j <= i < m ==>
        AT(e, m, i, j) == excess_cell(ratio, m, i, j); */
}

/* The KL from E, which is the difference of a pair whose factors are M and I. */
/*@ requires order(m) && estimate >= 0 && \valid_read(SPAN(z, m)) && \valid(SPAN(excess, m));
    requires \valid(SQUARE(e, m)) && \valid(SQUARE(identity, m)) && \valid(SQUARE(spare, m));
    requires \valid_read(SQUARE(quotient, m));
    requires \separated(\union(SPAN(z, m), SQUARE(quotient, m)), SQUARE(e, m), SQUARE(identity, m),
                        SQUARE(spare, m), SPAN(excess, m));
    requires holds_table(quotient, ratio, m, m) && is_triangle(ratio, m);
    requires holds_table(z, gap, m, 1) && holds_excess(e, ratio, m);
    assigns *SQUARE(e, m), *SQUARE(identity, m), *SQUARE(spare, m), *SPAN(excess, m);
    ensures nonnegative: \result >= 0;
    ensures value: \result == ratio_terms(ratio, gap, m, m) / 2; */
static double excess_kl(size_t m, const double *z, double estimate, double *e, double *identity,
                        double *spare, double *excess)
/*@ ghost (const double *quotient, table ratio, table gap) */ {
  aniso_scaled_identity(m, 1, identity);
  //@ ghost table one = stored_table(m, m, identity);
  //@ ghost one_is_neutral(m, one, ratio);
  //@ assert quotient: holds_table(quotient, ratio, m, m);
  //@ assert column: unchanged{Pre, Here}(z, ix(1, m, 0));
  //@ assert excess: holds_excess(e, ratio, m);
  //@ assert ratio: is_ratio(quotient, quotient, identity, m);
  //@ assert difference: is_difference(e, quotient, quotient, identity, m);
  return aniso_kl_whitened(m, identity, z, estimate, e, spare, excess);
}

double aniso_close_kl(size_t n, size_t m, const double *lq, const double *z, double estimate,
                      double gap, int mode, double *basis, double *counterparts, double *spare,
                      double *e)
/*@ ghost (const double *quotient, table p, table q, table ratio, table column, table b, table v) */
{
  whitened_difference(n, m, lq, gap, mode, basis, counterparts, spare, e)
      /*@ ghost (p, q, ratio, b, v) */;
  //@ assert quotient: unchanged{Pre, Here}(quotient, ix(m, m, 0));
  //@ assert column: unchanged{Pre, Here}(z, ix(1, m, 0));
  return excess_kl(m, z, estimate, e, spare, counterparts, basis)
      /*@ ghost (quotient, ratio, column) */;
}
