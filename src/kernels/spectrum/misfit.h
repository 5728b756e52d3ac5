/* The check of the vectors that a finer route proposes for tall samples. */
#ifndef ANISO_KERNELS_SPECTRUM_MISFIT_H
#define ANISO_KERNELS_SPECTRUM_MISFIT_H

#include "kernels/spectrum/room.h"
#ifdef __FRAMAC__
#include "proofs/theorems/found.h"
#endif

/* The largest cell of gain·S v - λ v, over the first k rows v of VECTORS, for the S in KEPT. */
/*@ requires sides(m, d) && m == d && k <= m && \valid_read(SPAN(eigenvalues, m));
    requires \valid(FINE_ROOM) && \separated(SPAN(eigenvalues, m), FINE_ROOM);
    requires holds_lower(KEPT_ROWS, s, m) && is_transpose(s, s, m, m);
    assigns *SQUARE(MATRIX, m), *SQUARE(KEPT_ROWS, m);
    ensures pairs: holds_pairs(VECTOR_ROWS, eigenvalues, k, m, s, gain, \result); */
double aniso_largest_misfit(size_t m, size_t d, size_t k, double gain, const double *eigenvalues,
                            double *room) /*@ ghost (table s) */;

#endif
