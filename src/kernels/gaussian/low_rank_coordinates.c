#include "kernels/gaussian/low_rank_coordinates.h"

#include "kernels/common/givens.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/outer_sums.acsl"
#include "proofs/lemmas/common/sizes.acsl"
#include "proofs/lemmas/gaussian/held_rows.acsl"
#endif

#define READABLE_BASIS                                                 \
  (order(n) && shape(m, n) && k_q < n && t < m && \valid_read(SPAN(signs, k_q)) && \
   \valid_read(basis + CELLS(m, n)) && holds_table(basis, b, m, n) && \
   holds_weights(signs, w, n, k_q))

/*@ requires READABLE_BASIS && i < n;
    assigns \nothing;
    ensures \result == given_cell(PAIRED, t, i); */
ANISO_INLINE double read_given(size_t n, size_t m, size_t k_q, const double *signs,
                               const double *basis, size_t t, size_t i)
/*@ ghost (table b, table w) */ {
  double own = basis[idx(m, n, t, i)];
  //@ assert weight_in(w, n, k_q, i) == pair_weight(signs, n, k_q, i);
  if (i < k_q || i - k_q >= k_q || i + 1 == n) return own;
  return own + signs[i - k_q] * basis[idx(m, n, t, i - k_q)];
}

/* The counterpart of one of Q's rows. */
/*@ requires READABLE_BASIS && i < k_q;
    assigns \nothing;
    ensures \result == counterpart_cell(PAIRED, t, i); */
ANISO_INLINE double read_counterpart(size_t n, size_t m, size_t k_q, const double *signs,
                                     const double *basis, size_t t, size_t i)
/*@ ghost (table b, table w) */ {
  bool has_mate = k_q + i + 1 < n;
  double weight = has_mate ? signs[i] : 0;
  //@ assert weight == pair_weight(signs, n, k_q, k_q + i) == weight_in(w, n, k_q, k_q + i);
  double own = basis[idx(m, n, t, i)], mate = basis[idx(m, n, t, has_mate ? k_q + i : 0)];
  //@ assert own == cell_of(b, t, i) && mate == cell_of(b, t, mate_row(n, k_q, i));
  double cell = weight * mate + (weight * weight - 1) * own;
  //@ assert cell == for_mate(weight, own, mate);
  return cell;
}

void aniso_unpair(size_t n, size_t m, size_t k_q, const double *signs, const double *basis,
                  double *rows, double *counterparts) /*@ ghost (table b, table w) */ {
  /*@ loop invariant 0 <= t <= m;
      loop invariant rows: \forall integer p, q; 0 <= p < t && 0 <= q < n ==>
        AT(rows, m, q, p) == given_cell(PAIRED, p, q);
      loop invariant counterparts: \forall integer p, q; 0 <= p < t && 0 <= q < n ==>
        AT(counterparts, n, p, q) == counterpart_cell(PAIRED, p, q);
      loop assigns t, rows[CELLS(n, m)], counterparts[CELLS(m, n)];
      loop variant m - t; */
  for (size_t t = 0; t < m; t++)
    /*@ loop invariant 0 <= i <= n;
        loop invariant rows: \forall integer p, q; 0 <= p <= t && 0 <= q < (p < t ? n : i) ==>
          AT(rows, m, q, p) == given_cell(PAIRED, p, q);
        loop invariant counterparts: \forall integer p, q;
          0 <= p <= t && 0 <= q < (p < t ? n : i) ==>
          AT(counterparts, n, p, q) == counterpart_cell(PAIRED, p, q);
        loop assigns i, rows[CELLS(n, m)], counterparts[CELLS(m, n)];
        loop variant n - i; */
    for (size_t i = 0; i < n; i++) {
      //@ assert kept: holds_table(basis, b, m, n);
      //@ assert weights: same_weights{Pre, Here}(signs, n, k_q);
      double given = read_given(n, m, k_q, signs, basis, t, i) /*@ ghost (b, w) */;
      double counterpart = i + 1 < n ? given : 0;
      if (i < k_q)
        counterpart = read_counterpart(n, m, k_q, signs, basis, t, i) /*@ ghost (b, w) */;
      //@ assert counterpart == counterpart_cell(PAIRED, t, i);
      rows[idx(n, m, i, t)] = given;
      counterparts[idx(m, n, t, i)] = counterpart;
    }
}

/*@ requires shape(n, m) && shape(k, m) && first + k <= n && \valid_read(rows + CELLS(n, m));
    requires \valid(to + CELLS(k, m)) && \separated(rows + CELLS(n, m), to + CELLS(k, m));
    requires holds_table(rows, y, n, m);
    assigns to[CELLS(k, m)];
    ensures holds_rows_from(to, y, first, k, m); */
static void take_rows(size_t n, size_t m, const double *rows, size_t first, size_t k, double *to)
/*@ ghost (table y) */ {
  /*@ loop invariant 0 <= i <= k && holds_rows_from(to, y, first, i, m);
      loop assigns i, to[CELLS(k, m)];
      loop variant k - i; */
  for (size_t i = 0; i < k; i++)
    /*@ loop invariant 0 <= j <= m;
        loop invariant \forall integer p, q; 0 <= p <= i && 0 <= q < (p < i ? m : j) ==>
          AT(to, m, p, q) == cell_of(y, first + p, q);
        loop assigns j, to[CELLS(k, m)];
        loop variant m - j; */
    for (size_t j = 0; j < m; j++) to[idx(k, m, i, j)] = rows[idx(n, m, first + i, j)];
}

void aniso_factor_rows(size_t n, size_t m, const double *rows, size_t first, size_t k, double root,
                       double *l, double *upper, double *spare) /*@ ghost (table y) */ {
  //@ assert fewer_rows: 0 <= ix(m, k, 0) <= ix(m, n, 0);
  take_rows(n, m, rows, first, k, spare) /*@ ghost (y) */;
  aniso_scaled_identity(m, root, upper);
  //@ assert taken: holds_rows_from(spare, y, first, k, m);
  //@ assert ready: can_fold(spare, k, upper, m);
  aniso_fold_rows(k, m, spare, upper);
  //@ ghost Folded:;
  /*@ assert sums: \forall integer i, j; 0 <= i < m && 0 <= j < m ==>
        OUTER_SUM(upper, m, i, j, m) ==
        column_dots(y, first, i, j, k) + (i == j ? root * root : 0.0); */
  //@ assert pivots: rises_above(upper, l, m, root);
  aniso_lower_factor(m, upper, root, l);
  //@ assert flipped: is_flipped{Here, Folded}(l, upper, m, m);
}
