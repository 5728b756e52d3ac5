#include "proofs/theorems/values.h"

/*@ ghost
  gram_row row_value(size_t n, const double *x) {
    gram_row row;
    /@ loop invariant 0 <= i <= n && holds_row(row, x, i);
       loop assigns i, row;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) row.at[i] = x[i];
    return row;
  }

  gram_row mean_value(size_t n, const double *mean) {
    gram_row row;
    /@ loop invariant 0 <= i <= n && holds_mean(row, mean, i);
       loop assigns i, row;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) row.at[i] = mean ? mean[i] : 0;
    return row;
  }

  /@ requires order(n) && shape(n, m) && r < n && c < m && \valid_read(a + CELLS(n, m));
     assigns \nothing;
     ensures \result == AT(a, m, r, c); @/
  static double read_cell(size_t n, size_t m, const double *a, size_t r, size_t c) {
    /@ assert 0 <= ix(m, r, c) < ix(m, n, 0); @/
    return a[r * m + c];
  }

  gram_matrix matrix_value(int way, size_t n, size_t m, const double *a) {
    gram_matrix g;
    /@ loop invariant 0 <= i <= m;
       loop invariant \forall integer r, c; 0 <= r < i && 0 <= c < n ==>
         gram_cell(g, r, c) == cell_as(way, a, m, r, c);
       loop assigns i, g;
       loop variant m - i; @/
    for (size_t i = 0; i < m; i++) {
      gram_row row;
      /@ loop invariant 0 <= j <= n;
         loop invariant \forall integer c; 0 <= c < j ==>
           gram_row_cell(row, c) == cell_as(way, a, m, i, c);
         loop assigns j, row;
         loop variant n - j; @/
      for (size_t j = 0; j < n; j++)
        if (way == AS_COLUMNS || (way == FROM_LOWER && i < j))
          row.at[j] = read_cell(n, m, a, j, i);
        else
          row.at[j] = read_cell(n, m, a, i, j);
      g.row[i] = row;
    }
    return g;
  }

  pair_values pair_value(size_t n, const double *mean_p, const double *p, const double *mean_q,
                         const double *q) {
    pair_values g;
    g.p = matrix_value(FROM_LOWER, n, n, p);
    g.q = matrix_value(FROM_LOWER, n, n, q);
    g.mean_p = mean_value(n, mean_p);
    g.mean_q = mean_value(n, mean_q);
    return g;
  }
*/
