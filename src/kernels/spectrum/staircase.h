/* QR with column pivoting of a source (m×d) that is read a block at a time, through the frame.
   TURN receives Qᵀ, and each row of Qᵀ times the source is a step. A column is spent once what the
   steps leave of it is within its NOISE and that of the pivots which it is made of: STEP_NOISE,
   transposed, takes its cells in the steps to the latter. These contracts cover safety alone. */
#ifndef ANISO_KERNELS_SPECTRUM_STAIRCASE_H
#define ANISO_KERNELS_SPECTRUM_STAIRCASE_H

#include "kernels/spectrum/frame.h"

#ifdef __FRAMAC__
#define CAN_CLIMB (sides(m, d) && samples_readable(VIEW(source), m, d) && \valid(WHOLE_ROOM))
#endif

/* Pivots on the longest column, times its WEIGHT, until all are spent or there are `most` steps.
   The square of inherited noise counts `caution` times. Returns the number of steps. */
/*@ requires CAN_CLIMB && most <= m;
    assigns *WHOLE_ROOM;
    ensures \result <= most; */
size_t aniso_build_staircase(size_t m, size_t d, samples source, size_t most, double caution,
                             double *room);

/* The steps' cells in `count` columns from `left` on, times their WEIGHTS, into SECOND_BLOCK. */
/*@ requires CAN_CLIMB && steps <= m && count <= BLOCK && left + count <= d;
    assigns *WHOLE_ROOM; */
void aniso_load_steps(size_t m, size_t d, samples source, size_t steps, size_t left, size_t count,
                      double *room);

#endif
