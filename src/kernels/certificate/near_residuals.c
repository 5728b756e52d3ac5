/* P - Q is taken cell by cell before it is whitened, so every radius is relative to the difference.
   W (P - Q) is held one row at a time: n values, and then their radii. */
#include "kernels/certificate/near_residuals.h"

#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/changes.acsl"
#include "proofs/lemmas/certificate/residual_frames.acsl"
#endif

#define PAIR \
  (order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(p, n)) && \valid_read(SQUARE(q, n)))
#define HALF_CHANGE(state, j, k) \
  (half_sandwich{state}(w, p, n, i, j, k) - half_sandwich{state}(w, q, n, i, j, k))
#define HELD(state, c) encloses(row[c], row[n + (c)], HALF_CHANGE(state, c, i + 1))

/*@ requires PAIR && j <= i < n;
    assigns \nothing;
    ensures ENCLOSES(\result, HALF_CHANGE(Here, j, i + 1)); */
static enclosure half_change(size_t n, const double *w, const double *p, const double *q, size_t i,
                             size_t j) {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= t <= i + 1 && ENCLOSES(sum, HALF_CHANGE(Here, j, t));
      loop assigns t, sum;
      loop variant i + 1 - t; */
  for (size_t t = 0; t <= i; t++) {
    size_t e = j <= t ? idx(n, n, t, j) : idx(n, n, j, t);
    enclosure change = aniso_ball_difference(exactly(p[e]), exactly(q[e]));
    sum = aniso_ball_axpy(sum, change, w[idx(n, n, i, t)]);
    /*@ assert terms_subtract(half_sandwich(w, p, n, i, j, t), half_sandwich(w, q, n, i, j, t),
                              p[e], q[e], AT(w, n, i, t)); */
  }
  return sum;
}

/*@ requires PAIR && i < n && \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n), \union(SQUARE(w, n), SQUARE(p, n), SQUARE(q, n)));
    assigns *SPAN(row, 2 * n);
    ensures \forall integer c; 0 <= c <= i ==> HELD(Post, c); */
static void store_half_changes(size_t n, const double *w, const double *p, const double *q,
                               size_t i, double *row) {
  /*@ loop invariant 0 <= j <= i + 1;
      loop invariant held: \forall integer c; 0 <= c < j ==> HELD(Pre, c);
      loop assigns j, *SPAN(row, 2 * n);
      loop variant i + 1 - j; */
  for (size_t j = 0; j <= i; j++) {
    //@ assert p_kept: same_sandwich{Pre, Here}(w, p, n);
    //@ assert q_kept: same_sandwich{Pre, Here}(w, q, n);
    enclosure cell = half_change(n, w, p, q, i, j);
    row[j] = cell.value;
    row[n + j] = cell.radius;
  }
  //@ assert p_kept: same_sandwich{Pre, Here}(w, p, n);
  //@ assert q_kept: same_sandwich{Pre, Here}(w, q, n);
}

enclosure aniso_enclose_rows(size_t n, const double *g, size_t i, size_t j) {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= t <= j + 1 && ENCLOSES(sum, row_dot(g, g, n, i, j, t));
      loop assigns t, sum;
      loop variant j + 1 - t; */
  for (size_t t = 0; t <= j; t++) sum = enclosed_mac(sum, g[idx(n, n, i, t)], g[idx(n, n, j, t)]);
  return sum;
}

/*@ requires NEAR_MATRICES && \valid_read(SPAN(row, 2 * n)) && j <= i < n;
    requires \forall integer c; 0 <= c <= i ==> HELD(Here, c);
    assigns \nothing;
    ensures ENCLOSES(\result, near_residual(w, p, q, g, n, i, j)); */
static enclosure residual_cell(size_t n, const double *w, const double *g, const double *row,
                               size_t i, size_t j) /*@ ghost (const double *p, const double *q) */ {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= t <= j + 1;
      loop invariant ENCLOSES(sum, sandwich_sum(w, p, n, i, j, t) - sandwich_sum(w, q, n, i, j, t));
      loop assigns t, sum;
      loop variant j + 1 - t; */
  for (size_t t = 0; t <= j; t++) {
    sum = aniso_ball_axpy(sum, (enclosure){row[t], row[n + t]}, w[idx(n, n, j, t)]);
    /*@ assert terms_subtract(sandwich_sum(w, p, n, i, j, t), sandwich_sum(w, q, n, i, j, t),
          half_sandwich(w, p, n, i, t, i + 1), half_sandwich(w, q, n, i, t, i + 1),
          AT(w, n, j, t)); */
  }
  sum = aniso_ball_difference(sum, aniso_enclose_rows(n, g, i, j));
  if (i == j) sum = aniso_ball_quotient(sum, 2);
  return aniso_ball_difference(sum, exactly(g[idx(n, n, i, j)]));
}

enclosure aniso_enclose_residuals(size_t n, const double *w, const double *p, const double *q,
                                  const double *g, double *row) {
  enclosure total = exactly(0);
  /*@ loop invariant 0 <= i <= n && ENCLOSES(total, near_residuals{Pre}(w, p, q, g, n, i));
      loop assigns i, total, *SPAN(row, 2 * n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    store_half_changes(n, w, p, q, i, row);
    enclosure squares = exactly(0);
    /*@ loop invariant 0 <= j <= i + 1 && ENCLOSES(squares, row_residuals(w, p, q, g, n, i, j));
        loop assigns j, squares;
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      enclosure cell = residual_cell(n, w, g, row, i, j) /*@ ghost (p, q) */;
      squares = aniso_ball_mac(squares, cell, cell);
    }
    total = aniso_ball_sum(total, squares);
    //@ assert kept: same_residuals{Pre, Here}(w, p, q, g, n);
    /*@ assert more: near_residuals(w, p, q, g, n, i + 1) ==
          near_residuals(w, p, q, g, n, i) + row_residuals(w, p, q, g, n, i, i + 1); */
  }
  return total;
}
