#include "kernels/common/givens.h"

#include "kernels/common/arrays.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/common/givens.acsl"
#endif

/*@ assigns \nothing;
    ensures \result <==> is_zero(cell); */
ANISO_INLINE bool is_gone(double cell) { return real_abs(cell) <= 0; }

typedef struct {
  double cosine, sine;
} plane_turn;

/* The rotation that takes (head, cell) to (its length, 0). */
/*@ assigns \nothing;
    ensures !is_zero(cell) ==> aims(\result.cosine, \result.sine, head, cell); */
ANISO_INLINE plane_turn turn_onto(double head, double cell) {
  double scale = unit_scale(real_abs(head) + real_abs(cell)), x = scale * head, y = scale * cell;
  double length = real_sqrt(real_abs(x * x + y * y));
  //@ assert !is_zero(cell) ==> is_hypotenuse(scale, head, cell, x, y, length);
  plane_turn turn = {x / length, y / length};
  return turn;
}

#define TWO_MATRICES \
  (order(m) && shape(count, m) && \valid(rows + CELLS(count, m)) && \valid(SQUARE(upper, m)))
#define ARE_APART \separated(rows + CELLS(count, m), SQUARE(upper, m))
#define TURN top, i, turn.cosine, turn.sine

/* Turns row `top` of upper (m×m) and row i of rows (count×m), from column `first` on. */
/*@ requires TWO_MATRICES && first <= m && top < m && i < count;
    assigns rows[CELLS(count, m)], *SQUARE(upper, m);
    ensures head: ARE_APART ==> head_turned{Pre, Post}(FOLD, TURN, first, m);
    ensures row: ARE_APART ==> row_turned{Pre, Post}(FOLD, TURN, first, m); */
ANISO_INLINE void turn_pair(size_t first, size_t m, plane_turn turn, size_t top, double *upper,
                            size_t count, size_t i, double *rows) {
  /*@ loop invariant first <= j <= m;
      loop invariant head: ARE_APART ==> head_turned{Pre, Here}(FOLD, TURN, first, j);
      loop invariant row: ARE_APART ==> row_turned{Pre, Here}(FOLD, TURN, first, j);
      loop assigns j, rows[CELLS(count, m)], *SQUARE(upper, m);
      loop variant m - j; */
  for (size_t j = first; j < m; j++) {
    size_t head = idx(m, m, top, j), cell = idx(count, m, i, j);
    double x = upper[head], y = rows[cell];
    /*@ assert read: \let q = j; ARE_APART ==>
          x == \at(AT(upper, m, top, q), Pre) && y == \at(AT(rows, m, i, q), Pre); */
    double lifted = turn.cosine * x + turn.sine * y, left = turn.cosine * y - turn.sine * x;
    /*@ assert turned: lifted == new_head(turn.cosine, turn.sine, x, y) &&
          left == new_row(turn.cosine, turn.sine, x, y); */
    upper[head] = lifted;
    rows[cell] = left;
  }
}

/*@ requires TWO_MATRICES && j < m && i < count;
    assigns rows[CELLS(count, m)], *SQUARE(upper, m);
    ensures is_folding{Pre}(FOLD, j, i) ==> folded_to{Pre, Post}(FOLD, j, i + 1); */
ANISO_INLINE void fold_cell(size_t count, size_t m, size_t i, size_t j, double *rows,
                            double *upper) {
  double cell = rows[idx(count, m, i, j)];
  if (is_gone(cell)) return;
  plane_turn turn = turn_onto(upper[idx(m, m, j, j)], cell);
  turn_pair(j, m, turn, j, upper, count, i, rows);
  /*@ assert is_folding{Pre}(FOLD, j, i) ==>
        one_rotation{Pre, Here}(FOLD, j, i, turn.cosine, turn.sine); */
}

/*@ requires TWO_MATRICES && j < m;
    assigns rows[CELLS(count, m)], *SQUARE(upper, m);
    ensures is_folding{Pre}(FOLD, j, 0) ==> folded_to{Pre, Post}(FOLD, j + 1, 0); */
ANISO_VECTORIZED static void fold_column(size_t count, size_t m, size_t j, double *rows,
                                         double *upper) {
  /*@ loop invariant 0 <= i <= count;
      loop invariant folded: is_folding{Pre}(FOLD, j, 0) ==> folded_to{Pre, Here}(FOLD, j, i);
      loop assigns i, rows[CELLS(count, m)], *SQUARE(upper, m);
      loop variant count - i; */
  for (size_t i = 0; i < count; i++) fold_cell(count, m, i, j, rows, upper);
}

void aniso_fold_rows(size_t count, size_t m, double *rows, double *upper) {
  /*@ loop invariant 0 <= j <= m;
      loop invariant folded: can_fold{Pre}(rows, count, upper, m) ==>
        folded_to{Pre, Here}(FOLD, j, 0);
      loop assigns j, rows[CELLS(count, m)], *SQUARE(upper, m);
      loop variant m - j; */
  for (size_t j = 0; j < m; j++) fold_column(count, m, j, rows, upper);
  /*@ assert sums: can_fold{Pre}(rows, count, upper, m) ==>
        \forall integer a, b; 0 <= a < m && 0 <= b < m ==>
          OUTER_SUM(upper, m, a, b, m) == joint_sum{Here}(FOLD, a, b) ==
          joint_sum{Pre}(FOLD, a, b); */
}

/*@ requires order(m) && top < m && i < m && column < m;
    requires \valid(SQUARE(a, m)) && \valid(SQUARE(companion, m));
    assigns *SQUARE(a, m), *SQUARE(companion, m); */
ANISO_VECTORIZED static void clear_cell(size_t m, size_t top, size_t i, size_t column, double *a,
                                        double *companion) {
  size_t cell = idx(m, m, i, column);
  if (is_gone(a[cell])) return;
  plane_turn turn = turn_onto(a[idx(m, m, top, column)], a[cell]);
  turn_pair(0, m, turn, top, a, m, i, a);
  turn_pair(0, m, turn, top, companion, m, i, companion);
  a[cell] = 0;
}

void aniso_clear_column(size_t m, size_t top, size_t column, double *a, double *companion) {
  /*@ loop invariant top < i <= m;
      loop assigns i, *SQUARE(a, m), *SQUARE(companion, m);
      loop variant m - i; */
  for (size_t i = top + 1; i < m; i++) clear_cell(m, top, i, column, a, companion);
}

void aniso_scaled_identity(size_t m, double level, double *a) {
  aniso_fill(cells(m, m), 0, a);
  /*@ loop invariant 0 <= i <= m;
      loop invariant \forall integer p, q; 0 <= p < m && 0 <= q < m ==>
        is_same(AT(a, m, p, q), p == q < i ? level : 0.0);
      loop assigns i, *SQUARE(a, m);
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) a[idx(m, m, i, i)] = level;
}

void aniso_lower_factor(size_t m, const double *upper, double least, double *l) {
  /*@ loop invariant 0 <= i <= m;
      loop invariant \forall integer p, q; 0 <= p < i && p < q < m ==> is_zero(AT(l, m, p, q));
      loop invariant \forall integer p; 0 <= p < i ==> is_positive(AT(l, m, p, p));
      loop invariant flipped: rises_above{Pre}(upper, l, m, least) ==>
        \forall integer p, q; 0 <= p < i && 0 <= q < m ==>
          AT(l, m, p, q) == \at(AT(upper, m, q, p), Pre);
      loop assigns i, *SQUARE(l, m);
      loop variant m - i; */
  for (size_t i = 0; i < m; i++)
    /*@ loop invariant 0 <= j <= m;
        loop invariant \forall integer p, q; 0 <= p <= i && p < q < (p < i ? m : j) ==>
          is_zero(AT(l, m, p, q));
        loop invariant \forall integer p; 0 <= p < i || p == i < j ==> is_positive(AT(l, m, p, p));
        loop invariant flipped: rises_above{Pre}(upper, l, m, least) ==>
          \forall integer p, q; 0 <= p <= i && 0 <= q < (p < i ? m : j) ==>
            AT(l, m, p, q) == \at(AT(upper, m, q, p), Pre);
        loop assigns j, *SQUARE(l, m);
        loop variant m - j; */
    for (size_t j = 0; j < m; j++) {
      double cell = upper[idx(m, m, j, i)];
      /*@ assert read: \let p = i; \let q = j; rises_above{Pre}(upper, l, m, least) ==>
            cell == \at(AT(upper, m, q, p), Pre); */
      l[idx(m, m, i, j)] = j > i ? 0 : j < i || cell > least ? cell : least;
    }
}
