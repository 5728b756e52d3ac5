#include "kernels/spectrum/misfit.h"

#include "kernels/common/guards.h"
#include "linalg/layout.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/held.acsl"
#endif

#define GAP(p, q) pair_gap(product_of(gain, inner(u, s, p, q, m)), values[p], cell_of(u, p, q))

/*@ requires shape(k, m) && \valid_read(images + CELLS(k, m)) && \valid_read(rows + CELLS(k, m));
    requires \valid_read(SPAN(values, k)) && holds_table(rows, u, k, m);
    requires \forall integer p, q; 0 <= p < k && 0 <= q < m ==>
      AT(images, m, p, q) == inner(u, s, p, q, m);
    assigns \nothing;
    ensures paired_with(u, values, k, m, s, gain, \result); */
static double largest_gap(size_t k, size_t m, double gain, const double *images,
                          const double *values,
                          const double *rows) /*@ ghost (table u, table s) */ {
  double largest = 0;
  /*@ loop invariant 0 <= i <= k;
      loop invariant paired_with(u, values, i, m, s, gain, largest);
      loop assigns i, largest;
      loop variant k - i; */
  for (size_t i = 0; i < k; i++)
    /*@ loop invariant 0 <= j <= m;
        loop invariant paired_with(u, values, i, m, s, gain, largest);
        loop invariant \forall integer q; 0 <= q < j ==> is_within(GAP(i, q), largest);
        loop assigns j, largest;
        loop variant m - j; */
    for (size_t j = 0; j < m; j++) {
      size_t e = idx(k, m, i, j);
      double gap = gain * images[e] - values[i] * rows[e];
      //@ assert gap == GAP(i, j);
      largest = greater(largest, real_abs(gap));
    }
  return largest;
}

double aniso_largest_misfit(size_t m, size_t d, size_t k, double gain, const double *eigenvalues,
                            double *room) /*@ ghost (table s) */ {
  //@ assert lies_within(k, m, m, m);
  double *scatter = KEPT, *rows = VECTORS, *images = MATRIX;
  aniso_mirror_lower(m, scatter);
  //@ assert mirrored: holds_table(scatter, s, m, m);
  //@ ghost table u = stored_table(k, m, rows);
  aniso_gemm(k, m, m, rows, scatter, ANISO_STORE, images);
  //@ assert kept: holds_table(rows, u, k, m);
  return largest_gap(k, m, gain, images, eigenvalues, rows) /*@ ghost (u, s) */;
}
