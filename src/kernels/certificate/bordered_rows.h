/* The passes over rows and columns that surround the products of bordered_gram.c. */
#ifndef ANISO_KERNELS_CERTIFICATE_BORDERED_ROWS_H
#define ANISO_KERNELS_CERTIFICATE_BORDERED_ROWS_H

#include "linalg/index.h"
#ifdef __FRAMAC__
#include "spec/bordered.acsl"
#endif

/*@ requires \valid(SPAN(scale, d));
    assigns scale[0 .. d - 1];
    ensures \forall integer j; 0 <= j < d ==> usable_scale(scale[j]); */
void aniso_limit_scales(size_t d, double *scale);

/* Rounds `count` bordered rows, from `first` on, into the block. Returns false on overflow. */
/*@ requires shape(n, d) && first + count <= n && shape(count, d + 1);
    requires \valid_read(x + CELLS(n, d)) && \valid(block + CELLS(count, d + 1));
    requires \valid_read(SPAN(centre, d)) && \valid_read(SPAN(scale, d));
    requires \separated(block + CELLS(count, d + 1),
                        \union(x + CELLS(n, d), SPAN(centre, d), SPAN(scale, d)));
    requires \forall integer j; 0 <= j < d ==> usable_scale(scale[j]);
    assigns block[CELLS(count, d + 1)];
    ensures \result ==> \forall integer p, j; 0 <= p < count && 0 <= j <= d ==>
      follows(AT(block, d + 1, p, j), \old(bordered(x, d, first + p, j, centre[j], scale[j]))); */
bool aniso_border_rows(size_t n, size_t d, const double *x, const double *centre,
                       const double *scale, size_t first, size_t count, double *block);

/*@ requires n <= ANISO_MAX_CELLS && order(d + 1);
    requires \valid_read(SQUARE(gram, d + 1)) && \valid(reach + (0 .. d));
    requires \separated(SQUARE(gram, d + 1), reach + (0 .. d));
    assigns reach[0 .. d];
    ensures \forall integer j; 0 <= j <= d ==>
      is_reach(reach[j], \old(AT(gram, d + 1, j, j)), n + 2); */
void aniso_find_reaches(size_t n, size_t d, const double *gram, double *reach);

#endif
