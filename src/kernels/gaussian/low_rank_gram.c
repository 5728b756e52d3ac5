#include "kernels/gaussian/low_rank_gram.h"

#include "kernels/common/arrays.h"
#include "kernels/gaussian/low_rank_capacitance.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/common/sizes.acsl"
#include "proofs/lemmas/gaussian/unit_terms.acsl"
#endif

/*@ requires order(n) && first <= n && \valid_read(SQUARE(a, n)) && holds_gram(a, n, g, c);
    assigns \nothing;
    ensures value: \result == product_of(c, gram_trace(g, first, n)); */
static double trailing_trace(size_t n, const double *a, size_t first)
/*@ ghost (gram_matrix g, double c) */ {
  double sum = 0;
  /*@ loop invariant first <= i <= n && sum == product_of(c, gram_trace(g, first, i));
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = first; i < n; i++) {
    //@ assert next: gram_trace(g, first, i + 1) == gram_trace(g, first, i) + gram_cell(g, i, i);
    //@ assert cell: AT(a, n, i, i) == product_of(c, gram_cell(g, i, i));
    sum += a[idx(n, n, i, i)];
  }
  return sum;
}

/* Adds up the terms, and returns -1 if they cancel too far. */
/*@ requires floor_p > 0 && floor_q > 0;
    assigns \nothing;
    ensures value: \let ratio = floor_p / floor_q;
      \let twice = woodbury_sum(d, k, forms, trace, ratio, p.log_size, q.log_size);
      cancels_little(d, twice, woodbury_gross(d, k, n, lengths, trace, ratio, p.log_size,
                                              q.log_size, p.loss, q.loss))
        ? \result == twice / 2 : \result < 0; */
static double checked_sum(size_t d, size_t k, size_t n, double forms, double lengths, double trace,
                          double floor_p, double floor_q, capacitance p, capacitance q) {
  double floors = ((double)d - (double)k) * aniso_variance_term(floor_p, floor_q);
  double shared = (double)k * (1 + log_ratio(floor_p, floor_q));
  double twice = forms + trace + floors + q.log_size - p.log_size - shared;
  double size = q.loss * (lengths + trace + 1) + real_abs(floors) + q.log_size + p.log_size +
                p.loss + real_abs(shared) + (double)n;
  //@ assert twice == woodbury_sum(d, k, forms, trace, floor_p / floor_q, p.log_size, q.log_size);
  /*@ assert size == woodbury_gross(d, k, n, lengths, trace, floor_p / floor_q, p.log_size,
                                    q.log_size, p.loss, q.loss); */
  return is_finite(size) && size <= twice * loss_allowed(d) ? twice / 2 : -1;
}

/* `gram` is that of the rows as they are. */
/*@ requires order(n) && k_q < n && floor_p > 0 && floor_q > 0 && \valid_read(SQUARE(gram, n));
    requires \valid(SQUARE(a, n)) && \valid(SQUARE(l, n)) && \valid(SQUARE(scratch, n));
    requires \separated(SQUARE(gram, n), SQUARE(a, n), SQUARE(l, n), SQUARE(scratch, n));
    requires holds_gram(gram, n, g, c) && FLOORS_IN_UNIT;
    assigns *SQUARE(a, n), *SQUARE(l, n), *SQUARE(scratch, n);
    ensures value: is_woodbury_kl(\result, g, d, n - k_q - 1, k_q, level_p, level_q); */
static double woodbury(size_t d, size_t n, size_t k_q, const double *gram, double floor_p,
                       double floor_q, double *a, double *l, double *scratch)
/*@ ghost (gram_matrix g, double c, double level_p, double level_q) */ {
  size_t others = n - k_q, k_p = others - 1;
  //@ assert room: 0 <= ix(k_p, k_p, 0) <= ix(n, n, 0) && 0 <= ix(k_q, k_q, 0) <= ix(n, n, 0);
  //@ assert sizes: order(k_p) && order(k_q) && 0 <= ix(others, k_q, 0) <= ix(n, n, 0);
  double lengths = trailing_trace(n, gram, k_q) /*@ ghost (g, c) */;
  capacitance p = aniso_factor_capacitance(n, gram, k_q, k_p, floor_p, a, l, scratch)
      /*@ ghost (g, level_p, c) */;
  capacitance q = aniso_factor_capacitance(n, gram, 0, k_q, floor_q, a, l, scratch)
      /*@ ghost (g, level_q, c) */;
  if (!p.definite || !q.definite) return -1;
  double inside = aniso_whitened_vectors(n, gram, k_q, others, l, a) /*@ ghost (g, level_q, c) */;
  double trace = aniso_whitened_floor(k_q, l, floor_p, a) /*@ ghost (g, 0, level_q, c, level_p) */;
  /*@ assert units: in_one_unit(c, floor_p, level_p, floor_q, level_q) &&
        in_one_unit(c, lengths, gram_trace(g, k_q, n), floor_q, level_q); */
  /*@ assert forms: has_pivots(g, 0, level_q, k_q) ==>
        in_one_unit(c, lengths - inside,
                    gram_trace(g, k_q, n) - inverse_forms(g, 0, level_q, k_q, k_q, others),
                    floor_q, level_q); */
  return checked_sum(d, k_q, n, (lengths - inside) / floor_q, lengths / floor_q, trace, floor_p,
                     floor_q, p, q);
}

/* The Gram matrix of the rows as they are, from that of the paired ones. */
/*@ requires order(n) && k_q < n && \valid_read(SQUARE(gram, n)) && \valid_read(SPAN(signs, k_q));
    requires \valid(SQUARE(whole, n)) && \valid(SQUARE(half, n));
    requires \separated(\union(SQUARE(gram, n), SPAN(signs, k_q)), SQUARE(whole, n),
                        SQUARE(half, n));
    requires holds_paired_gram(gram, n, k_q, signs, g, c);
    assigns *SQUARE(whole, n), *SQUARE(half, n);
    ensures whole: holds_gram(whole, n, g, c); */
static void undo_pairs(size_t n, size_t k_q, const double *gram, const double *signs, double *whole,
                       double *half) /*@ ghost (gram_matrix g, double c) */ {
  aniso_copy(cells(n, n), gram, half);
  //@ assert weights: same_weights{Pre, Here}(signs, n, k_q);
  aniso_add_pairs(n, n, k_q, signs, 1, half);
  aniso_transpose(n, n, half, whole);
  /*@ assert one_side: \forall integer i, j; 0 <= i < n && 0 <= j < n ==> AT(whole, n, j, i) ==
        \at(mac(AT(gram, n, i, j), pair_weight(signs, n, k_q, i),
                AT(gram, n, partner_row(n, k_q, i), j)), Pre); */
  //@ assert weights_again: same_weights{Pre, Here}(signs, n, k_q);
  aniso_add_pairs(n, n, k_q, signs, 1, whole);
}

double aniso_woodbury_kl(size_t d, size_t n, size_t k_q, const double *gram, const double *signs,
                         double floor_p, double floor_q, double *work)
/*@ ghost (gram_matrix g, double c, double level_p, double level_q) */ {
  size_t square = cells(n, n);
  double *whole = work, *a = whole + square, *l = a + square;
  undo_pairs(n, k_q, gram, signs, whole, a) /*@ ghost (g, c) */;
  return woodbury(d, n, k_q, whole, floor_p, floor_q, a, l, l + square)
      /*@ ghost (g, c, level_p, level_q) */;
}
