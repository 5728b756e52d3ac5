#include "kernels/matrix/misfit.h"

#include "kernels/common/arrays.h"
#include "kernels/matrix/norms.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/misfit.acsl"
#endif

#define IN(i) (0 <= (i) < d)
#define OLD(a, i, j) \at(AT(a, d, i, j), Pre)
#define SCALED(s, t) (AT(v, d, s, t) == factor_cell(unit, \at(roots[s], Pre), OLD(v, s, t)))

void aniso_to_factor(size_t d, const double *roots, double unit, double *v)
/*@ ghost (const double *a, double tolerance) */ {
  /*@ loop invariant 0 <= p <= d;
      loop invariant done: \forall integer s, t; 0 <= s < p && IN(t) ==> SCALED(s, t);
      loop invariant kept: \forall integer s, t; p <= s < d && IN(t) ==>
        AT(v, d, s, t) == OLD(v, s, t);
      loop assigns p, *SQUARE(v, d);
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    double root = roots[p];
    //@ assert root: \let s = p; root == \at(roots[s], Pre);
    /*@ loop invariant 0 <= j <= d;
        loop invariant done: \forall integer s, t; IN(s) && IN(t) ==>
          s < p || (s == p && t < j) ==> SCALED(s, t);
        loop invariant kept: \forall integer s, t; IN(s) && IN(t) ==>
          s > p || (s == p && t >= j) ==> AT(v, d, s, t) == OLD(v, s, t);
        loop assigns j, *SQUARE(v, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) v[idx(d, d, p, j)] *= unit * root;
  }
  //@ assert made: made_factor{Pre, Here}(v, roots, unit, d);
  //@ assert input: unchanged{Pre, Here}(a, d, d);
}

/* Stores f + g, and replaces g by f - g. */
/*@ requires \valid_read(SPAN(f, count)) && \valid(SPAN(g, count)) && \valid(SPAN(sum, count));
    requires \separated(SPAN(f, count), SPAN(g, count), SPAN(sum, count));
    assigns *SPAN(g, count), *SPAN(sum, count);
    ensures \forall integer k; 0 <= k < count ==> g[k] == \old(f[k]) - \old(g[k]); */
static void sum_and_difference(size_t count, const double *f, double *g, double *sum) {
  /*@ loop invariant 0 <= e <= count;
      loop invariant \forall integer k; 0 <= k < e ==> g[k] == \at(f[k], Pre) - \at(g[k], Pre);
      loop invariant \forall integer k; e <= k < count ==> g[k] == \at(g[k], Pre);
      loop assigns e, *SPAN(g, count), *SPAN(sum, count);
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) {
    double x = f[e], y = g[e];
    sum[e] = x + y;
    g[e] = x - y;
  }
}

/* carried = W G, and rest = G - Wᵀ W G. */
/*@ requires order(d) && \valid_read(SQUARE(g, d)) && \valid_read(SQUARE(w, d));
    requires \valid(SQUARE(carried, d)) && \valid(SQUARE(rest, d));
    requires \separated(\union(SQUARE(g, d), SQUARE(w, d)), SQUARE(carried, d), SQUARE(rest, d));
    assigns *SQUARE(carried, d), *SQUARE(rest, d);
    ensures carried: \forall integer i, j; IN(i) && IN(j) ==>
      AT(carried, d, i, j) == mat_dot{Pre}(w, d, g, d, i, j, d);
    ensures rest: \forall integer i, j; IN(i) && IN(j) ==>
      AT(rest, d, i, j) == OLD(g, i, j) - carried_back{Pre}(g, w, d, i, j, d); */
static void carry_over(size_t d, const double *g, const double *w, double *carried, double *rest) {
  aniso_gemm(d, d, d, w, g, ANISO_STORE, carried);
  //@ ghost Carried:;
  aniso_copy(cells(d, d), g, rest);
  //@ ghost Copied:;
  //@ assert copy: \forall integer i, j; IN(i) && IN(j) ==> AT(rest, d, i, j) == OLD(g, i, j);
  //@ assert kept: unchanged{Pre, Here}(w, d, d) && unchanged{Carried, Here}(carried, d, d);
  //@ assert held: holds_carried{Pre, Here}(carried, g, w, d);
  aniso_gemm_columns(d, d, d, w, carried, ANISO_SUBTRACT, rest);
  //@ assert still: unchanged{Copied, Here}(carried, d, d);
}

double aniso_misfit(size_t d, const double *f, const double *g, const double *w, double *sum,
                    double *gap, double *rest) {
  carry_over(d, g, w, gap, rest);
  //@ ghost Carried:;
  //@ assert first: unchanged{Pre, Here}(f, d, d);
  sum_and_difference(cells(d, d), f, gap, sum);
  //@ assert kept: unchanged{Carried, Here}(rest, d, d);
  //@ assert missed: holds_misfit{Pre, Here}(gap, MISSED, f, g, w, d);
  //@ assert left_out: holds_misfit{Pre, Here}(rest, LEFT_OUT, f, g, w, d);
  return aniso_hypotenuse(aniso_norm_of(d, d, gap), aniso_norm_of(d, d, rest));
}
