/* How large the samples' mean is beside their spread. Their rounding grows with both. */
#ifndef ANISO_KERNELS_SPECTRUM_OFFSET_H
#define ANISO_KERNELS_SPECTRUM_OFFSET_H

#include "kernels/spectrum/frame.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/centre.acsl"
#endif

/* The squared length of the frame's centre, in its scale. */
/*@ requires d <= ANISO_MAX_CELLS && \valid_read(FRAME);
    assigns \nothing;
    ensures \result == squared_centre(room, d, d); */
double aniso_squared_centre(size_t d, const double *room);

/* How many times the scatter n such `squares` are. Its trace is `gain` times that in the frame. */
/*@ assigns \nothing;
    ensures \result == offset_ratio(n, squares, 1 / gain, trace); */
double aniso_offset_ratio(size_t n, double squares, double gain, double trace);

#endif
