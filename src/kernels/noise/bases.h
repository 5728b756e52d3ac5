/* The Kronecker bases of layers, from gradients. */
#ifndef ANISO_KERNELS_NOISE_BASES_H
#define ANISO_KERNELS_NOISE_BASES_H

#include "kernels/noise/layers.h"

/* Fills `bases` from centred rows (n×d) of moderate scale. False if an eigenproblem does not
   converge. */
/*@ requires ACCEPTED(layout) && shape(n, layout.d) && \valid_read(rows + CELLS(n, layout.d));
    requires order(widest) && widest >= \min(layout.d, ANISO_MAX_FACTOR);
    requires \valid(SPAN(bases, basis_cells(layout))) && \valid(SPAN(room, basis_room(widest)));
    requires \separated(rows + CELLS(n, layout.d), SPAN(bases, basis_cells(layout)),
                        SPAN(room, basis_room(widest)));
    assigns *SPAN(bases, basis_cells(layout)), *SPAN(room, basis_room(widest)); */
bool aniso_fit_bases(aniso_layout layout, size_t n, const double *rows, size_t widest,
                     double *bases, double *room);

#endif
