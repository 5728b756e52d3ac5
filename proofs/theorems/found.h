/* From the spectrum's arrays to tables and back, as ghost functions. */
#ifndef ANISO_THEOREMS_FOUND_H
#define ANISO_THEOREMS_FOUND_H

#include "proofs/theorems/eigenpairs.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/found.acsl"
#include "proofs/lemmas/spectrum/framed.acsl"
#endif

/*@ ghost
  /@ requires samples_readable(x, f, stride, n, d) && \valid_read(SPAN(room, 4 * d));
     assigns \nothing;
     ensures reads_as(\result.rows, x, f, stride, n, d, room) && are_products(\result, n, d); @/
  framed_tables tables_of(size_t n, size_t d, const double *x, const float *f, size_t stride,
                          const double *room);

  /@ requires order(m) && 0 < m <= n <= ANISO_MAX_CELLS && are_products(g, n, m);
     requires \valid_read(SQUARE(vectors, m)) && \valid_read(SQUARE(matrix, m));
     requires diagonalise(vectors, matrix, g.scatter, m) && is_diagonal_of(e, matrix, m);
     assigns \nothing;
     ensures values: none_negative(e, m);
     ensures pairs: holds_pairs(vectors, e, m, m, g.scatter, 1.0, gram_limit(m, e[0])); @/
  void vectors_are_pairs(size_t n, size_t m, const double *vectors, const double *matrix,
                         const double *e, framed_tables g);

  /@ requires k <= m && shape(k, d) && \valid_read(rows + CELLS(k, d));
     requires holds_mixtures(rows, s, dd, k, d, m, passes) && orthonormal_rows(rows, k, d);
     requires holds_diagonal(e, dd, k);
     assigns \nothing;
     ensures holds_pairs(rows, e, k, d, s, 1.0, gram_limit(m, TOP)); @/
  void mixtures_are_pairs(size_t m, size_t k, size_t d, const double *rows, const double *e,
                          table s, table dd, size_t passes);
*/

#endif
