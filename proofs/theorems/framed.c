/* The samples as a frame reads them, and their products, as tables. */
#include "proofs/theorems/found.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/inside.acsl"
#endif

/*@ ghost
  /@ requires samples_readable(x, f, stride, n, d) && \valid_read(SPAN(room, 4 * d));
     requires i < n && j < d;
     assigns \nothing;
     ensures \result == framed_at(x, f, stride, d, room, i, j); @/
  static double framed_cell(size_t n, size_t d, const double *x, const float *f, size_t stride,
                            const double *room, size_t i, size_t j) {
    size_t e = place_in(n, stride, i, j);
    double cell = f ? (double)f[e] : x[e];
    return (0.25 * cell - room[j] - room[d + j]) * room[3 * d + j];
  }

  /@ requires samples_readable(x, f, stride, n, d) && \valid_read(SPAN(room, 4 * d));
     assigns \nothing;
     ensures reads_as(\result, x, f, stride, n, d, room); @/
  static table framed_rows(size_t n, size_t d, const double *x, const float *f, size_t stride,
                           const double *room) {
    table y;
    /@ loop invariant 0 <= i <= n && reads_as(y, x, f, stride, i, d, room);
       loop assigns i, y;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++)
      /@ loop invariant 0 <= j <= d;
         loop invariant \forall integer p, q; BEFORE(i, j, d) ==>
           cell_of(y, p, q) == framed_at(x, f, stride, d, room, p, q);
         loop assigns j, y;
         loop variant d - j; @/
      for (size_t j = 0; j < d; j++) y.row[i].at[j] = framed_cell(n, d, x, f, stride, room, i, j);
    return y;
  }

  /@ requires m <= ANISO_MAX_CELLS && n <= ANISO_MAX_CELLS && is_transpose(at, a, m, n);
     assigns \nothing;
     ensures is_product(\result, a, at, m, n, m) && is_transpose(\result, \result, m, m); @/
  static table gram_table(size_t m, size_t n, table a, table at) {
    multiply_by_transpose(m, n, a, at);
    return multiplied(m, n, m, a, at);
  }

  framed_tables tables_of(size_t n, size_t d, const double *x, const float *f, size_t stride,
                          const double *room) {
    framed_tables g;
    g.rows = framed_rows(n, d, x, f, stride, room);
    g.columns = transposed(n, d, g.rows);
    g.scatter = gram_table(d, n, g.columns, g.rows);
    g.gram = gram_table(n, d, g.rows, g.columns);
    cycle_trace(n, d, g.rows, g.columns, g.gram, g.scatter);
    return g;
  }
*/
