/* The spectrum's route for samples that the Gram matrix does not resolve. These contracts cover
   safety and order alone. */
#ifndef ANISO_KERNELS_SPECTRUM_PIVOTED_H
#define ANISO_KERNELS_SPECTRUM_PIVOTED_H

#include "kernels/spectrum/staircase.h"

/* What the staircase is built on: wide samples, or the R of tall ones. */
/*@ requires ARE_SAMPLES && \valid(WHOLE_ROOM);
    assigns \nothing;
    ensures samples_readable(VIEW(\result), m, d); */
samples aniso_staircase_source(size_t n, size_t d, size_t m, samples x, const double *room);

/* The rank of the samples, at most `most`. It also prepares the source and the frame. */
/*@ requires ARE_SAMPLES && most <= m && \valid(WHOLE_ROOM);
    assigns *WHOLE_ROOM;
    ensures \result <= most; */
size_t aniso_reveal_rank(size_t n, size_t d, size_t m, samples x, double precision, size_t most,
                         double *room);

/* Builds the staircase for WEIGHTS that are the user's units, and returns its steps: at least
   `rank` if the noise can give way, and more if the pivots do not show a dependence. */
/*@ requires CAN_CLIMB && most <= m;
    assigns *WHOLE_ROOM;
    ensures \result <= most; */
size_t aniso_grade_steps(size_t m, size_t d, samples source, size_t rank, size_t most,
                         double *room);

/* The steps are L times orthonormal rows. This leaves L⁻¹ in UNDO_STEPS, and in MATRIX the lower
   triangle of LᵀL, which is graded and has the spectrum. */
/*@ requires CAN_CLIMB && steps <= m;
    assigns *WHOLE_ROOM; */
void aniso_factor_steps(size_t m, size_t d, samples source, size_t steps, double *room);

#endif
