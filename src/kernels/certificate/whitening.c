/* Each sum carries a running radius, which is several times tighter than a bound in advance on
   the seam's products. W A is held one row at a time: n values, and then their radii. */
#include "kernels/certificate/whitening.h"

#include "kernels/common/divergence.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/sandwich_frames.acsl"
#endif

#define MATRICES (order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(a, n)))
#define HELD(state, c) encloses(row[c], row[n + (c)], half_sandwich{state}(w, a, n, i, c, i + 1))

/*@ requires MATRICES && i < n && \valid(SPAN(row, 2 * n));
    requires \separated(SPAN(row, 2 * n), \union(SQUARE(w, n), SQUARE(a, n)));
    assigns *SPAN(row, 2 * n);
    ensures \forall integer c; 0 <= c <= i ==> HELD(Post, c); */
static void store_half_row(size_t n, const double *w, const double *a, size_t i, double *row) {
  /*@ loop invariant 0 <= j <= i + 1;
      loop invariant held: \forall integer c; 0 <= c < j ==> HELD(Pre, c);
      loop assigns j, *SPAN(row, 2 * n);
      loop variant i + 1 - j; */
  for (size_t j = 0; j <= i; j++) {
    //@ assert kept: same_sandwich{Pre, Here}(w, a, n);
    enclosure cell = aniso_enclose_half_cell(n, w, a, i, j);
    row[j] = cell.value;
    row[n + j] = cell.radius;
  }
  //@ assert kept: same_sandwich{Pre, Here}(w, a, n);
}

/*@ requires order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SPAN(row, 2 * n)) && j <= i < n;
    requires \forall integer c; 0 <= c <= i ==> HELD(Here, c);
    assigns \nothing;
    ensures ENCLOSES(\result, sandwich(w, a, n, i, j)); */
static enclosure sandwich_cell(size_t n, const double *w, const double *row, size_t j)
/*@ ghost (const double *a, size_t i) */ {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= t <= j + 1 && ENCLOSES(sum, sandwich_sum(w, a, n, i, j, t));
      loop assigns t, sum;
      loop variant j + 1 - t; */
  for (size_t t = 0; t <= j; t++)
    sum = aniso_ball_axpy(sum, (enclosure){row[t], row[n + t]}, w[idx(n, n, j, t)]);
  return sum;
}

/*@ requires order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SPAN(row, 2 * n)) && i < n;
    requires \forall integer c; 0 <= c <= i ==> HELD(Here, c);
    requires ENCLOSES(above, misfit(w, a, n, i));
    assigns \nothing;
    ensures ENCLOSES(\result, misfit(w, a, n, i + 1)); */
static enclosure with_row(enclosure above, size_t n, const double *w, const double *row, size_t i)
/*@ ghost (const double *a) */ {
  enclosure squares = exactly(0);
  /*@ loop invariant 0 <= j <= i && ENCLOSES(squares, row_misfit(w, a, n, i, j));
      loop assigns j, squares;
      loop variant i - j; */
  for (size_t j = 0; j < i; j++) {
    enclosure cell = sandwich_cell(n, w, row, j) /*@ ghost (a, i) */;
    squares = aniso_ball_mac(squares, cell, cell);
  }
  enclosure diagonal = sandwich_cell(n, w, row, i) /*@ ghost (a, i) */;
  enclosure excess = aniso_ball_quotient(aniso_ball_difference(diagonal, exactly(1)), 2);
  return aniso_ball_sum(above, aniso_ball_mac(squares, excess, excess));
}

enclosure aniso_enclose_misfit(size_t n, const double *w, const double *a, double *row) {
  enclosure squares = exactly(0);
  /*@ loop invariant 0 <= i <= n && ENCLOSES(squares, misfit{Pre}(w, a, n, i));
      loop assigns i, squares, *SPAN(row, 2 * n);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    store_half_row(n, w, a, i, row);
    //@ assert kept: same_sandwich{Pre, Here}(w, a, n);
    squares = with_row(squares, n, w, row, i) /*@ ghost (a) */;
  }
  return squares;
}

double aniso_norm_above(enclosure squares) { return aniso_sqrt_up(aniso_ball_reach(squares)); }

bool aniso_has_positive_diagonal(size_t n, const double *w) {
  /*@ loop invariant 0 <= i <= n && \forall integer r; 0 <= r < i ==> is_positive(AT(w, n, r, r));
      loop assigns i;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double cell = w[idx(n, n, i, i)];
    if (!is_finite(cell) || !fl_less(0, cell)) return false;
  }
  return true;
}

enclosure aniso_enclose_gap(size_t n, const double *w, const double *mean_p, const double *mean_q) {
  enclosure squares = exactly(0);
  /*@ loop invariant 0 <= i <= n && ENCLOSES(squares, gap_squares(w, mean_p, mean_q, n, i));
      loop assigns i, squares;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    enclosure sum = exactly(0);
    /*@ loop invariant 0 <= t <= i + 1 && ENCLOSES(sum, whitened_gap(w, mean_p, mean_q, n, i, t));
        loop assigns t, sum;
        loop variant i + 1 - t; */
    for (size_t t = 0; t <= i; t++) {
      enclosure gap =
          aniso_ball_difference(exactly(read_mean(mean_p, t)), exactly(read_mean(mean_q, t)));
      sum = aniso_ball_mac(sum, exactly(w[idx(n, n, i, t)]), gap);
    }
    squares = aniso_ball_mac(squares, sum, sum);
  }
  return squares;
}
