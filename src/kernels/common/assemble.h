/* A dense symmetric matrix from its directions and levels. */
#ifndef ANISO_KERNELS_COMMON_ASSEMBLE_H
#define ANISO_KERNELS_COMMON_ASSEMBLE_H

#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "spec/spectral.acsl"
#endif

/* out (n×n) = Uᵀ diag(levels - base) U + base·I, for u k×n. `work` holds (k + 1)·n doubles. */
/*@ requires shape(k, n) && shape(n, n) && all_at_least(levels, k, base);
    requires \valid_read(u + CELLS(k, n)) && \valid_read(levels + (0 .. k - 1));
    requires \valid(out + CELLS(n, n)) && \valid(work + (0 .. ix(n, k, 0) + n - 1));
    requires \separated(out + CELLS(n, n), work + (0 .. ix(n, k, 0) + n - 1), u + CELLS(k, n));
    requires \separated(out + CELLS(n, n), work + (0 .. ix(n, k, 0) + n - 1),
                        levels + (0 .. k - 1));
    assigns out[CELLS(n, n)], work[0 .. ix(n, k, 0) + n - 1];
    ensures symmetric: symmetric(out, n);
    ensures cells: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
      AT(out, n, i, j) == spectral_cell{Pre}(u, n, levels, base, i, j, k); */
void aniso_assemble(size_t k, size_t n, const double *u, const double *levels, double base,
                    double *out, double *work);

#endif
