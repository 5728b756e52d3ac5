/* The spectrum's route for fewer samples than dimensions. These contracts cover safety alone. */
#ifndef ANISO_KERNELS_SPECTRUM_GRAM_H
#define ANISO_KERNELS_SPECTRUM_GRAM_H

#include "kernels/covariance/scatter.h"

/* The lower triangle of Y Yᵀ (n×n), where Y holds the centred samples, in quarters, times the scale
   that is returned. `shift` receives the mean's distance from the first row. */
/*@ requires order(n) && n > 0 && shape(n, d) && \valid_read(x + CELLS(n, d));
    requires \valid(shift + (0 .. d - 1)) && \valid(spread + (0 .. d - 1));
    requires \valid(gram + CELLS(n, n)) && \valid(block + (0 .. BLOCK * n - 1));
    requires \separated(x + CELLS(n, d), shift + (0 .. d - 1), spread + (0 .. d - 1));
    requires \separated(gram + CELLS(n, n), block + (0 .. BLOCK * n - 1));
    assigns shift[0 .. d - 1], spread[0 .. d - 1], gram[CELLS(n, n)], block[0 .. BLOCK * n - 1]; */
double aniso_centred_gram(size_t n, size_t d, const double *x, double *shift, double *spread,
                          double *gram, double *block);

/* rows (k×d) = mix (k×n) times that Y. */
/*@ requires order(n) && 0 < k <= n && shape(n, d) && shape(k, d) && shape(k, n);
    requires \valid_read(x + CELLS(n, d)) && \valid_read(shift + (0 .. d - 1));
    requires \valid_read(mix + CELLS(k, n)) && \valid(rows + CELLS(k, d));
    requires \valid(work + (0 .. 2 * BLOCK * n - 1));
    requires \separated(mix + CELLS(k, n), work + (0 .. 2 * BLOCK * n - 1));
    assigns rows[CELLS(k, d)], work[0 .. 2 * BLOCK * n - 1]; */
void aniso_combine_samples(size_t n, size_t d, const double *x, const double *shift, double scale,
                           size_t k, const double *mix, double *rows, double *work);

/* Cholesky QR of the rows (k×d). Returns false, and leaves them, if they are dependent. */
/*@ requires order(k) && shape(k, d) && \valid(rows + CELLS(k, d));
    requires \valid(gram + CELLS(k, k)) && \valid(factor + CELLS(k, k));
    requires \separated(rows + CELLS(k, d), gram + CELLS(k, k), factor + CELLS(k, k));
    assigns rows[CELLS(k, d)], gram[CELLS(k, k)], factor[CELLS(k, k)]; */
bool aniso_orthonormalise(size_t k, size_t d, double *rows, double *gram, double *factor);

#endif
