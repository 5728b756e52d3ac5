/* From the eigenvectors in VECTORS to rows (k×d) among the samples' columns. */
#ifndef ANISO_KERNELS_SPECTRUM_MIXING_H
#define ANISO_KERNELS_SPECTRUM_MIXING_H

#include "kernels/spectrum/staircase.h"

/* Each eigenvector of the Gram matrix mixes the m wide samples. */
/*@ requires sides(m, d) && k <= m && shape(k, d) && samples_readable(VIEW(x), m, d);
    requires \valid(VECTOR_ROOM) && \valid(rows + CELLS(k, d));
    requires \separated(VECTOR_ROOM, rows + CELLS(k, d));
    requires apart_from_samples(room, vector_room(m, d), VIEW(x), m, d);
    requires apart_from_samples(rows, ix(d, k, 0), VIEW(x), m, d);
    requires reads_as(y, VIEW(x), m, d, room) && holds_table(VECTOR_ROWS, v, m, m);
    requires is_product(mixed, v, y, m, m, d);
    assigns *SPAN(BLOCKS, 2 * m * BLOCK), rows[CELLS(k, d)];
    ensures mixed: holds_table(rows, mixed, k, d); */
void aniso_mix_samples(size_t m, size_t d, samples x, size_t k, double *rows, double *room)
    /*@ ghost (table y, table v, table mixed) */;

/* Each eigenvector of LᵀL mixes the orthonormal rows that L⁻¹ makes of the steps. `rows` may be
   UNDO_STEPS, which is read first. This contract covers safety alone. */
/*@ requires CAN_CLIMB && k <= steps <= m && shape(k, d) && \valid(rows + CELLS(k, d));
    requires \separated(VECTOR_ROOM, rows + CELLS(k, d));
    assigns *WHOLE_ROOM, rows[CELLS(k, d)]; */
void aniso_mix_steps(size_t m, size_t d, samples source, size_t steps, size_t k, double *rows,
                     double *room);

#endif
