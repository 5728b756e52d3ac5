#include "kernels/common/givens.h"

#include "kernels/common/arrays.h"

/*@ assigns \nothing; */
ANISO_INLINE bool is_gone(double cell) { return real_abs(cell) <= 0; }

typedef struct {
  double cosine, sine;
} plane_turn;

/* The rotation that takes (head, cell) to (its length, 0). */
/*@ assigns \nothing; */
ANISO_INLINE plane_turn turn_onto(double head, double cell) {
  double scale = unit_scale(real_abs(head) + real_abs(cell)), x = scale * head, y = scale * cell;
  double length = real_sqrt(real_abs(x * x + y * y));
  plane_turn turn = {x / length, y / length};
  return turn;
}

/*@ requires first <= m && \valid(SPAN(head, m)) && \valid(SPAN(row, m));
    assigns *SPAN(head, m), *SPAN(row, m); */
ANISO_INLINE void turn_pair(size_t first, size_t m, plane_turn turn, double *head, double *row) {
  /*@ loop invariant first <= j <= m;
      loop assigns j, *SPAN(head, m), *SPAN(row, m);
      loop variant m - j; */
  for (size_t j = first; j < m; j++) {
    double x = head[j], y = row[j];
    head[j] = turn.cosine * x + turn.sine * y;
    row[j] = turn.cosine * y - turn.sine * x;
  }
}

/*@ requires order(m) && shape(count, m) && j < m;
    requires \valid(rows + CELLS(count, m)) && \valid(SPAN(head, m));
    assigns rows[CELLS(count, m)], *SPAN(head, m); */
ANISO_VECTORIZED static void fold_column(size_t count, size_t m, size_t j, double *rows,
                                         double *head) {
  /*@ loop invariant 0 <= i <= count;
      loop assigns i, rows[CELLS(count, m)], *SPAN(head, m);
      loop variant count - i; */
  for (size_t i = 0; i < count; i++) {
    double *row = rows + row_start(count, m, i);
    if (!is_gone(row[j])) turn_pair(j, m, turn_onto(head[j], row[j]), head, row);
  }
}

void aniso_fold_rows(size_t count, size_t m, double *rows, double *upper) {
  /*@ loop invariant 0 <= j <= m;
      loop assigns j, rows[CELLS(count, m)], *SQUARE(upper, m);
      loop variant m - j; */
  for (size_t j = 0; j < m; j++) fold_column(count, m, j, rows, upper + row_start(m, m, j));
}

/*@ requires column < m && \valid(SPAN(head, m)) && \valid(SPAN(row, m));
    requires \valid(SPAN(other_head, m)) && \valid(SPAN(other_row, m));
    assigns *SPAN(head, m), *SPAN(row, m), *SPAN(other_head, m), *SPAN(other_row, m); */
ANISO_VECTORIZED static void clear_cell(size_t m, size_t column, double *head, double *row,
                                        double *other_head, double *other_row) {
  if (is_gone(row[column])) return;
  plane_turn turn = turn_onto(head[column], row[column]);
  turn_pair(0, m, turn, head, row);
  turn_pair(0, m, turn, other_head, other_row);
  row[column] = 0;
}

void aniso_clear_column(size_t m, size_t top, size_t column, double *a, double *companion) {
  size_t head = row_start(m, m, top);
  /*@ loop invariant top < i <= m;
      loop assigns i, *SQUARE(a, m), *SQUARE(companion, m);
      loop variant m - i; */
  for (size_t i = top + 1; i < m; i++) {
    size_t row = row_start(m, m, i);
    clear_cell(m, column, a + head, a + row, companion + head, companion + row);
  }
}

void aniso_scaled_identity(size_t m, double level, double *a) {
  aniso_fill(cells(m, m), 0, a);
  /*@ loop invariant 0 <= i <= m;
      loop assigns i, *SQUARE(a, m);
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) a[idx(m, m, i, i)] = level;
}

void aniso_lower_factor(size_t m, const double *upper, double least, double *l) {
  /*@ loop invariant 0 <= i <= m;
      loop invariant \forall integer p, q; 0 <= p < i && p < q < m ==> is_zero(AT(l, m, p, q));
      loop invariant \forall integer p; 0 <= p < i ==> is_positive(AT(l, m, p, p));
      loop assigns i, *SQUARE(l, m);
      loop variant m - i; */
  for (size_t i = 0; i < m; i++)
    /*@ loop invariant 0 <= j <= m;
        loop invariant \forall integer p, q; 0 <= p <= i && p < q < (p < i ? m : j) ==>
          is_zero(AT(l, m, p, q));
        loop invariant \forall integer p; 0 <= p < i || p == i < j ==> is_positive(AT(l, m, p, p));
        loop assigns j, *SQUARE(l, m);
        loop variant m - j; */
    for (size_t j = 0; j < m; j++) {
      double cell = upper[idx(m, m, j, i)];
      l[idx(m, m, i, j)] = j > i ? 0 : j < i || cell > least ? cell : least;
    }
}
