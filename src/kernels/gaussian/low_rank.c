/* The KL of two Gaussians whose covariances are FᵀF + floor·I, by the first route that is accurate.
   1. Woodbury's identity on the Gram matrix of both factors' rows and the gap of the means.
   2. A QR of those vectors, and the dense KL within their span. R is the Gram matrix's Cholesky
      factor if they are far from dependent, and otherwise comes from Givens rotations.
   Golub and Van Loan, Matrix Computations, has both. */
#include "aniso/kl_low_rank.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/gaussian/low_rank_gram.h"
#include "kernels/gaussian/low_rank_reduce.h"
#include "kernels/gaussian/low_rank_span.h"
#include "kernels/gaussian/low_rank_triangle.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#include "proofs/lemmas/gaussian/same_vectors.acsl"
#endif

size_t aniso_kl_low_rank_workspace(size_t d, size_t k_p, size_t k_q) {
  if (!aniso_fits(k_p, d) || !aniso_fits(k_q, d) || !order_fits(k_p + k_q + 1)) return 0;
  size_t n = k_p + k_q + 1;
  return 7 * cells(n, n) + (2 * LOW_RANK_BLOCK + 1) * n;
}

/*@ requires shape(k, d) && NULL_OR_READABLE(mean, d) && NULL_OR_READABLE(factor, ix(d, k, 0));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> valid_low_rank(d, mean, k, factor, floor_level);
    ensures cause: \result != ANISO_OK ==>
      low_rank_fault(\result, d, mean, k, factor, floor_level); */
static aniso_status check_low_rank(size_t d, const double *mean, size_t k, const double *factor,
                                   double floor_level) {
  if (is_missing(factor, cells(k, d))) return ANISO_NULL_POINTER;
  aniso_status status = first_fault(aniso_check_mean(d, mean), aniso_check_scalar(floor_level));
  status = first_fault(status, aniso_check_finite(cells(k, d), factor));
  if (status != ANISO_OK) return status;
  if (floor_level < 0) return ANISO_INDEFINITE;
  return floor_level > 0 ? ANISO_OK : ANISO_BAD_ARGUMENT;
}

/*@ requires NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d);
    assigns \nothing;
    ensures least: \forall real bound;
      bound >= 0 && no_gap_above(mean_p, mean_q, d, bound) ==> \result <= bound; */
static double largest_half_gap(size_t d, const double *mean_p, const double *mean_q) {
  double largest = 0;
  /*@ loop invariant 0 <= j <= d;
      loop invariant \forall real bound;
        bound >= 0 && no_gap_above(mean_p, mean_q, d, bound) ==> largest <= bound;
      loop assigns j, largest;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) largest = greater(largest, real_abs(half_gap(mean_p, mean_q, j)));
  return largest;
}

#define GHOST_ROWS                                                                          \
  size_t d, const double *mean_p, size_t k_p, const double *factor_p, const double *mean_q, \
      size_t k_q, const double *factor_q

/* The vectors have a Gram matrix, which the proof carries as a value. */
/*@ ghost
  /@ requires READABLE_FACTORS && i <= k_p + k_q && t < d;
     assigns \nothing;
     ensures \result == vector_cell(LOW_RANK_ROWS, i, t); @/
  static double read_vector(GHOST_ROWS, size_t i, size_t t) {
    if (i == k_q + k_p) return (mean_p ? mean_p[t] : 0) - (mean_q ? mean_q[t] : 0);
    size_t row = i < k_q ? i : i - k_q;
    /@ assert 0 <= ix(d, row, t) < ix(d, i < k_q ? k_q : k_p, 0); @/
    return i < k_q ? factor_q[row * d + t] : factor_p[row * d + t];
  }

  /@ requires READABLE_FACTORS && i <= k_p + k_q && j <= k_p + k_q;
     assigns \nothing;
     ensures \result == vector_dot(LOW_RANK_ROWS, i, j, d); @/
  static double multiply_vectors(GHOST_ROWS, size_t i, size_t j) {
    double sum = 0;
    /@ loop invariant 0 <= t <= d && sum == vector_dot(LOW_RANK_ROWS, i, j, t);
       loop assigns t, sum;
       loop variant d - t; @/
    for (size_t t = 0; t < d; t++)
      sum += read_vector(LOW_RANK_ROWS, i, t) * read_vector(LOW_RANK_ROWS, j, t);
    return sum;
  }

  /@ requires READABLE_FACTORS && order(k_p + k_q + 1);
     assigns \nothing;
     ensures is_vector_gram(\result, LOW_RANK_ROWS); @/
  static gram_matrix vector_gram(GHOST_ROWS) {
    gram_matrix g;
    /@ loop invariant 0 <= i <= k_p + k_q + 1;
       loop invariant \forall integer p, q; 0 <= p < i && 0 <= q <= k_p + k_q ==>
         gram_cell(g, p, q) == vector_dot(LOW_RANK_ROWS, p, q, d);
       loop assigns i, g;
       loop variant k_p + k_q + 1 - i; @/
    for (size_t i = 0; i <= k_p + k_q; i++) {
      gram_row row;
      /@ loop invariant 0 <= j <= k_p + k_q + 1;
         loop invariant \forall integer q; 0 <= q < j ==>
           gram_row_cell(row, q) == vector_dot(LOW_RANK_ROWS, i, q, d);
         loop assigns j, row;
         loop variant k_p + k_q + 1 - j; @/
      for (size_t j = 0; j <= k_p + k_q; j++) row.at[j] = multiply_vectors(LOW_RANK_ROWS, i, j);
      g.row[i] = row;
    }
    return g;
  }
*/

#define WORK SPAN(work, low_rank_work(n))

/*@ requires level > 0 && scale > 0;
    assigns \nothing;
    ensures \result > 0 && scale * scale > 0 && \result == product_of(scale * scale, level); */
static double scaled_floor(double level, double scale) { return level * scale * scale; }

/* The KL if it is not negative, and otherwise whether the Gram matrix has become R. */
typedef struct {
  double kl;
  bool reduced;
} gram_outcome;

/*@ requires order(n) && k_q < n && floor_p > 0 && floor_q > 0 && scale > 0;
    requires \valid(SQUARE(gram, n)) && \valid_read(SPAN(signs, k_q)) && \valid(GRAM_WORK);
    requires \separated(SQUARE(gram, n), SPAN(signs, k_q), GRAM_WORK);
    requires holds_paired_gram(gram, n, k_q, signs, g, scale * scale) && symmetric(gram, n);
    assigns *SQUARE(gram, n), *GRAM_WORK;
    ensures value: is_woodbury_kl(\result.kl, g, d, n - k_q - 1, k_q, floor_p, floor_q);
    ensures root: \result.reduced ==>
      holds_paired_root(gram, n, n, k_q, signs, g, scale * scale); */
static gram_outcome use_gram(size_t d, size_t n, size_t k_q, double *gram, const double *signs,
                             double floor_p, double floor_q, double scale, double *work)
/*@ ghost (gram_matrix g) */ {
  double kl = aniso_woodbury_kl(d, n, k_q, gram, signs, scaled_floor(floor_p, scale),
                                scaled_floor(floor_q, scale), work)
      /*@ ghost (g, scale * scale, floor_p, floor_q) */;
  //@ assert kept: unchanged{Pre, Here}(gram, n, n);
  bool reduced = kl < 0 && aniso_triangle_from_gram(d, n, gram, work) /*@ ghost (g) */;
  //@ assert weights: same_weights{Pre, Here}(signs, n, k_q);
  /*@ assert root: reduced ==> \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        OUTER_SUM(gram, n, i, j, n) == \at(AT(gram, n, i, j), Pre); */
  gram_outcome outcome = {kl, reduced};
  return outcome;
}

/* `work` starts with the signs of the paired rows. With `gram_fits`, no square that matters beside
   a floor can underflow. */
/*@ requires READABLE_FACTORS && n == k_p + k_q + 1 && order(n) && \valid(WORK);
    requires floor_p > 0 && floor_q > 0 && scale > 0;
    requires \separated(WORK, \union(ALL_INPUTS)) && is_vector_gram(g, LOW_RANK_ROWS);
    assigns *WORK;
    ensures nonnegative: \result >= 0;
    ensures either: is_either_kl(\result, g, d, k_p, k_q, floor_p, floor_q);
    ensures value: gram_fits && woodbury_is_accurate(g, d, k_p, k_q, floor_p, floor_q) ==>
      \result == woodbury_twice(g, d, k_p, k_q, floor_p, floor_q) / 2; */
static double scaled_kl(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                        double floor_p, const double *mean_q, size_t k_q, const double *factor_q,
                        double floor_q, double scale, bool gram_fits, size_t n, double *work)
/*@ ghost (gram_matrix g) */ {
  double *signs = work, *square = signs + n, *rest = square + cells(n, n);
  bool reduced = false;
  if (gram_fits) {
    aniso_gram_of_vectors(d, mean_p, k_p, factor_p, mean_q, k_q, factor_q, signs, scale, n, square,
                          rest) /*@ ghost (g) */;
    gram_outcome outcome =
        use_gram(d, n, k_q, square, signs, floor_p, floor_q, scale, rest) /*@ ghost (g) */;
    if (outcome.kl >= 0) return outcome.kl;
    reduced = outcome.reduced;
  }
  //@ assert vectors: same_vectors{Pre, Here}(LOW_RANK_ROWS);
  if (!reduced)
    aniso_triangle_of_vectors(d, mean_p, k_p, factor_p, mean_q, k_q, factor_q, signs, scale, n,
                              square, rest) /*@ ghost (g) */;
  return aniso_span_kl(d, n, k_q, square, signs, floor_p, floor_q, scale, rest)
      /*@ ghost (g, scale * scale) */;
}

/* Pairs the rows, and returns the largest cell, half gap or root of a floor. */
/*@ requires READABLE_FACTORS && floor_p > 0 && floor_q > 0 && \valid(SPAN(signs, k_q));
    requires \separated(SPAN(signs, k_q), \union(ALL_INPUTS));
    assigns *SPAN(signs, k_q);
    ensures kept: same_vectors{Pre, Post}(LOW_RANK_ROWS);
    ensures least: \forall real bound;
      no_input_above{Pre}(LOW_RANK_ROWS, floor_p, floor_q, bound) ==> \result <= bound; */
static double survey_inputs(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                            double floor_p, const double *mean_q, size_t k_q,
                            const double *factor_q, double floor_q, double *signs) {
  double largest = real_sqrt(greater(floor_p, floor_q));
  largest = greater(largest, aniso_largest_magnitude(cells(k_p, d), factor_p));
  largest = greater(largest, largest_half_gap(d, mean_p, mean_q));
  return greater(largest, aniso_pair_rows(d, k_p, factor_p, k_q, factor_q, signs));
}

/*@ requires READABLE_FACTORS && n == k_p + k_q + 1 && order(n) && floor_p > 0 && floor_q > 0;
    requires \valid(kl) && \valid(WORK) && \separated(WORK, \union(kl, ALL_INPUTS));
    assigns *kl, *WORK;
    ensures nonnegative: \result == ANISO_OK ==> is_nonnegative(*kl);
    ensures value: \result == ANISO_OK ==>
      is_low_rank_kl{Pre}(*kl, LOW_RANK_ROWS, floor_p, floor_q);
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_OVERFLOW && low_rank_overflows{Pre}(LOW_RANK_ROWS, floor_p, floor_q);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
static aniso_status low_rank_kl(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                                double floor_p, const double *mean_q, size_t k_q,
                                const double *factor_q, double floor_q, double *kl, size_t n,
                                double *work) {
  //@ ghost gram_matrix g = vector_gram(LOW_RANK_ROWS);
  double largest =
      survey_inputs(d, mean_p, k_p, factor_p, floor_p, mean_q, k_q, factor_q, floor_q, work);
  double least = real_sqrt(lesser(floor_p, floor_q));
  //@ assert least: least == \sqrt(\min(floor_p, floor_q));
  /*@ assert reach: woodbury_pair{Pre}(g, LOW_RANK_ROWS, floor_p, floor_q) ==>
        largest <= 0x1p930 * least; */
  if (largest > 0x1p1002 * least) return ANISO_OVERFLOW;
  /* As high as sums of 2^48 products allow, which leaves the most room for a small floor. */
  double scale = unit_scale(largest) * 0x1p480;
  double value = scaled_kl(d, mean_p, k_p, factor_p, floor_p, mean_q, k_q, factor_q, floor_q, scale,
                           largest <= 0x1p930 * least, n, work) /*@ ghost (g) */;
  /*@ assert value: woodbury_pair{Pre}(g, LOW_RANK_ROWS, floor_p, floor_q) ==>
        value == woodbury_twice(g, d, k_p, k_q, floor_p, floor_q) / 2; */
  //@ assert is_kl: is_low_rank_kl{Pre}(value, LOW_RANK_ROWS, floor_p, floor_q);
  return aniso_store_finite(value, kl);
}

/* The result is written last, so it may lie in an input. */
/*@ requires shape(k, d);
    requires \separated(SPAN(work, needed), \union(SPAN(mean, d), factor + CELLS(k, d)));
    assigns \nothing;
    ensures \result == status; */
static aniso_status unless_in_work(aniso_status status, size_t d, const double *mean, size_t k,
                                   const double *factor, const double *work, size_t needed) {
  status = unless_overlapping(status, work, needed, mean, d);
  return unless_overlapping(status, work, needed, factor, cells(k, d));
}

aniso_status aniso_kl_low_rank(size_t d, const double *mean_p, size_t k_p, const double *factor_p,
                               double floor_p, const double *mean_q, size_t k_q,
                               const double *factor_q, double floor_q, double *kl, double *work,
                               size_t work_size) {
  size_t needed = aniso_kl_low_rank_workspace(d, k_p, k_q);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (kl == NULL || work == NULL) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = unless_directed_rounding(ANISO_OK);
  status = unless_in_work(status, d, mean_p, k_p, factor_p, work, needed);
  status = unless_in_work(status, d, mean_q, k_q, factor_q, work, needed);
  status = first_fault(status, check_low_rank(d, mean_p, k_p, factor_p, floor_p));
  status = first_fault(status, check_low_rank(d, mean_q, k_q, factor_q, floor_q));
  if (status != ANISO_OK) return status;
  return low_rank_kl(d, mean_p, k_p, factor_p, floor_p, mean_q, k_q, factor_q, floor_q, kl,
                     k_p + k_q + 1, work);
}
