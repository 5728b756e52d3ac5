#include "kernels/gaussian/low_rank_capacitance.h"

#include "kernels/common/arrays.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/capacitance.acsl"
#include "proofs/lemmas/gaussian/unit_terms.acsl"
#endif

/* The rows×width block of `from` (n×n) whose first cell is (top, left). */
/*@ requires order(n) && shape(rows, width) && top + rows <= n && left + width <= n;
    requires \valid_read(SQUARE(from, n)) && \valid(to + CELLS(rows, width));
    requires \separated(SQUARE(from, n), to + CELLS(rows, width));
    assigns to[CELLS(rows, width)];
    ensures copied: \forall integer p, q; 0 <= p < rows && 0 <= q < width ==>
      AT(to, width, p, q) == \old(AT(from, n, top + p, left + q)); */
static void copy_block(size_t n, const double *from, size_t top, size_t left, size_t rows,
                       size_t width, double *to) {
  /*@ loop invariant 0 <= i <= rows;
      loop invariant \forall integer p, q; 0 <= p < i && 0 <= q < width ==>
        AT(to, width, p, q) == \at(AT(from, n, top + p, left + q), Pre);
      loop assigns i, to[CELLS(rows, width)];
      loop variant rows - i; */
  for (size_t i = 0; i < rows; i++)
    /*@ loop invariant 0 <= j <= width;
        loop invariant \forall integer p, q; 0 <= p <= i && 0 <= q < (p < i ? width : j) ==>
          AT(to, width, p, q) == \at(AT(from, n, top + p, left + q), Pre);
        loop assigns j, to[CELLS(rows, width)];
        loop variant width - j; */
    for (size_t j = 0; j < width; j++)
      to[idx(rows, width, i, j)] = from[idx(n, n, top + i, left + j)];
}

/*@ requires order(k) && \valid(SQUARE(a, k));
    assigns *SQUARE(a, k);
    ensures added: \forall integer p, q; 0 <= p < k && 0 <= q < k ==>
      AT(a, k, p, q) == \old(AT(a, k, p, q)) + (p == q ? level : 0.0); */
static void add_to_diagonal(size_t k, double level, double *a) {
  /*@ loop invariant 0 <= i <= k;
      loop invariant \forall integer p, q; 0 <= p < k && 0 <= q < k ==>
        AT(a, k, p, q) == \at(AT(a, k, p, q), Pre) + (p == q < i ? level : 0.0);
      loop assigns i, *SQUARE(a, k);
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) a[idx(k, k, i, i)] += level;
}

/*@ requires order(k) && \valid_read(SQUARE(a, k)) && \valid(SQUARE(roots, k));
    requires \separated(SQUARE(a, k), SQUARE(roots, k));
    assigns *SQUARE(roots, k);
    ensures roots: \forall integer p, q; 0 <= p < k && 0 <= q < k ==>
      is_same(AT(roots, k, p, q), p == q ? \sqrt(\abs(\old(AT(a, k, p, p)))) : 0.0); */
static void diagonal_roots(size_t k, const double *a, double *roots) {
  aniso_fill(cells(k, k), 0, roots);
  /*@ loop invariant 0 <= i <= k;
      loop invariant \forall integer p, q; 0 <= p < k && 0 <= q < k ==>
        is_same(AT(roots, k, p, q), p == q < i ? \sqrt(\abs(\at(AT(a, k, p, p), Pre))) : 0.0);
      loop assigns i, *SQUARE(roots, k);
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) roots[idx(k, k, i, i)] = real_sqrt(real_abs(a[idx(k, k, i, i)]));
}

double aniso_gram_loss(size_t k, const double *a, const double *l, double *scratch)
/*@ ghost (GHOST_CAPACITANCE) */ {
  diagonal_roots(k, a, scratch);
  //@ assert kept: unchanged{Pre, Here}(l, k, k);
  //@ assert factor: still_factor{Pre, Here}(l, k, CAPACITANCE, c);
  /*@ assert side: holds_capacitance{Pre}(a, k, CAPACITANCE, c) ==>
        holds_side(scratch, k, k, CAPACITANCE, ROOT_SIDE, side_unit(c, 1.0)); */
  double sum = aniso_whitened_squares(k, k, l, scratch) /*@ ghost (CAPACITANCE, c, ROOT_SIDE, 1) */;
  return sum - (double)k + 1;
}

/* ln det(L Lᵀ / floor), whose terms are not negative. */
/*@ requires order(k) && \valid_read(SQUARE(l, k)) && positive_diagonal(l, k);
    requires level > 0 && floor_level > 0 && floor_level == product_of(c, level);
    assigns \nothing;
    ensures value: holds_factor(l, k, CAPACITANCE, c) ==> \result == log_pivots(CAPACITANCE, k); */
static double log_determinant(size_t k, const double *l, double floor_level)
/*@ ghost (GHOST_CAPACITANCE) */ {
  double sum = 0, root = real_sqrt(floor_level);
  /*@ loop invariant 0 <= i <= k;
      loop invariant holds_factor(l, k, CAPACITANCE, c) ==> sum == log_pivots(CAPACITANCE, i);
      loop assigns i, sum;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++) {
    /*@ assert roots: holds_factor(l, k, CAPACITANCE, c) ==>
          are_roots(c, AT(l, k, i, i), capacitance_left(CAPACITANCE, i, i, i), root, level); */
    sum += 2 * log_ratio(l[idx(k, k, i, i)], root);
  }
  return sum;
}

/*@ requires order(k) && \valid_read(SQUARE(a, k)) && \valid(SQUARE(l, k));
    requires \separated(SQUARE(a, k), SQUARE(l, k)) && holds_capacitance(a, k, CAPACITANCE, c);
    assigns *SQUARE(l, k);
    ensures kept: holds_capacitance(a, k, CAPACITANCE, c);
    ensures triangle: \result ==> is_triangle(l, k);
    ensures pivots: \result ==> has_pivots(CAPACITANCE, k);
    ensures factor: has_pivots(CAPACITANCE, k) ==> \result && holds_factor(l, k, CAPACITANCE, c); */
static bool factor_in_unit(size_t k, const double *a, double *l) /*@ ghost (GHOST_CAPACITANCE) */ {
  //@ assert has_pivots(CAPACITANCE, k) ==> definite_capacitance(a, k, CAPACITANCE, c);
  bool definite = aniso_cholesky(k, a, l);
  //@ assert factor: definite ==> is_factor{Pre, Here}(a, l, k);
  return definite;
}

capacitance aniso_factor_capacitance(size_t n, const double *gram, size_t first, size_t k,
                                     double floor_level, double *a, double *l, double *scratch)
/*@ ghost (gram_matrix g, double level, double c) */ {
  copy_block(n, gram, first, first, k, k, a);
  add_to_diagonal(k, floor_level, a);
  /*@ assert cells: \forall integer i, j; 0 <= i < k && 0 <= j < k ==> AT(a, k, i, j) ==
        product_of(c, gram_cell(g, first + i, first + j)) + (i == j ? floor_level : 0.0); */
  //@ assert capacitance: holds_capacitance(a, k, CAPACITANCE, c);
  capacitance terms = {factor_in_unit(k, a, l) /*@ ghost (CAPACITANCE, c) */, 0, 0};
  //@ ghost Factored:;
  if (terms.definite) {
    terms.log_size = log_determinant(k, l, floor_level) /*@ ghost (CAPACITANCE, c) */;
    terms.loss = aniso_gram_loss(k, a, l, scratch) /*@ ghost (CAPACITANCE, c) */;
    //@ assert factor: still_factor{Factored, Here}(l, k, CAPACITANCE, c);
  }
  //@ assert kept: unchanged{Pre, Here}(gram, n, n);
  return terms;
}

double aniso_whitened_vectors(size_t n, const double *gram, size_t k, size_t m, const double *l,
                              double *scratch)
/*@ ghost (gram_matrix g, double level, double c) */ {
  copy_block(n, gram, 0, k, k, m, scratch);
  //@ assert kept: unchanged{Pre, Here}(l, k, k);
  //@ assert factor: still_factor{Pre, Here}(l, k, g, 0, level, c);
  //@ assert side: holds_side(scratch, k, m, g, 0, level, k, side_unit(c, c));
  double sum = aniso_whitened_squares(k, m, l, scratch) /*@ ghost (g, 0, level, c, (int)k, c) */;
  //@ assert still_kept: unchanged{Pre, Here}(l, k, k);
  return sum;
}

double aniso_whitened_floor(size_t k, const double *l, double other_floor, double *scratch)
/*@ ghost (GHOST_CAPACITANCE, double u) */ {
  aniso_fill(cells(k, k), 0, scratch);
  add_to_diagonal(k, real_sqrt(other_floor), scratch);
  //@ assert kept: unchanged{Pre, Here}(l, k, k);
  //@ assert factor: still_factor{Pre, Here}(l, k, CAPACITANCE, c);
  //@ assert side: holds_side(scratch, k, k, CAPACITANCE, UNIT_SIDE, side_unit(c, u));
  return aniso_whitened_squares(k, k, l, scratch) /*@ ghost (CAPACITANCE, c, UNIT_SIDE, u) */;
}
