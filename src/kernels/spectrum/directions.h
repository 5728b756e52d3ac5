/* From the eigenvectors in VECTORS to directions (k×d) among the samples' columns. These contracts
   cover safety alone. */
#ifndef ANISO_KERNELS_SPECTRUM_DIRECTIONS_H
#define ANISO_KERNELS_SPECTRUM_DIRECTIONS_H

#include "kernels/spectrum/staircase.h"

/* Each eigenvector of the Gram matrix mixes the m wide samples. */
/*@ requires sides(m, d) && k <= m && shape(k, d) && \valid_read(x + CELLS(m, d));
    requires \valid(VECTOR_ROOM) && \valid(directions + CELLS(k, d));
    assigns *VECTOR_ROOM, directions[CELLS(k, d)]; */
void aniso_mix_samples(size_t m, size_t d, const double *x, size_t k, double *directions,
                       double *room);

/* Each eigenvector of LᵀL mixes the orthonormal rows that L⁻¹ makes of the steps. */
/*@ requires can_climb(source, m, d, room) && k <= steps <= m && shape(k, d);
    requires \valid(directions + CELLS(k, d));
    assigns *WHOLE_ROOM, directions[CELLS(k, d)]; */
void aniso_mix_steps(size_t m, size_t d, const double *source, size_t steps, size_t k,
                     double *directions, double *room);

/* Cholesky QR of the leading directions that are independent. Returns their number. */
/*@ requires sides(m, d) && k <= m && shape(k, d) && \valid_read(SPAN(eigenvalues, m));
    requires \valid(VECTOR_ROOM) && \valid(directions + CELLS(k, d));
    requires \separated(VECTOR_ROOM, directions + CELLS(k, d));
    assigns *VECTOR_ROOM, directions[CELLS(k, d)];
    ensures \result <= k; */
size_t aniso_orthonormalise(size_t m, size_t d, size_t k, const double *eigenvalues,
                            double *directions, double *room);

#endif
