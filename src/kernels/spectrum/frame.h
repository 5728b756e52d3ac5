/* How the spectrum reads the samples, and how much of a column is rounding. The frame starts the
   room. */
#ifndef ANISO_KERNELS_SPECTRUM_FRAME_H
#define ANISO_KERNELS_SPECTRUM_FRAME_H

#include "kernels/spectrum/room.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/framed.acsl"
#endif

#define FRAME SPAN(room, 4 * d)
#ifdef __FRAMAC__
/* The frame reads the samples as the ghost tables `g` have them, or as it did on entry. */
#define READS_TABLES reads_as(g.rows, VIEW(x), n, d, room)
#define READS_AS_ON_ENTRY reads_alike{Pre, Here}(VIEW(x), n, d, room)
#endif

/* Centres the frame and gives all columns one scale, which it returns. A constant column gets a
   spread of 0. */
/*@ requires n > 0 && samples_readable(VIEW(x), n, d) && \valid(FRAME);
    requires OFF_SAMPLES(room, 4 * d);
    assigns *FRAME;
    ensures centred: \result > 0 && is_centred{Pre, Post}(room, VIEW(x), n, d, \result); */
double aniso_survey_frame(size_t n, size_t d, samples x, double *room);

/* Gives each column a scale of its own. */
/*@ requires d <= ANISO_MAX_CELLS && \valid(FRAME);
    assigns *FRAME; */
void aniso_equilibrate_frame(size_t d, double *room);

/* The units (d) that take equilibrated columns back to one scale, which it returns. They lie on
   both sides of 1, so that their squares neither overflow nor underflow. */
/*@ requires d <= ANISO_MAX_CELLS && \valid_read(FRAME) && \valid(SPAN(units, d));
    assigns *SPAN(units, d);
    ensures \result > 0; */
double aniso_frame_units(size_t d, const double *room, double *units);

#define CLEAR_BLOCK \
  (OFF_SAMPLES(block, ix(count, rows, 0)) && \separated(block + CELLS(rows, count), FRAME))

/* The rows×count block whose first cell is (top, left), as the frame reads it. */
/*@ requires shape(rows, count) && top + rows <= n && left + count <= d;
    requires samples_readable(VIEW(x), n, d) && \valid_read(FRAME);
    requires \valid(block + CELLS(rows, count));
    assigns block[CELLS(rows, count)];
    ensures loaded: CLEAR_BLOCK ==>
      holds_framed{Pre, Post}(block, VIEW(x), d, room, top, rows, left, count); */
void aniso_load_block(size_t n, size_t d, samples x, const double *room, size_t top, size_t rows,
                      size_t left, size_t count, double *block);

/* How far rounding may have moved a column. `length` is its own once it is
   centred, and `offset` that of the mean that was taken away. */
/*@ assigns \nothing; */
double aniso_rounding_noise(size_t n, size_t m, double precision, double length, double offset);

/* That noise for each column (d). It also corrects the centre, whose error would be a direction. */
/*@ requires n > 0 && samples_readable(VIEW(x), n, d) && \valid(FRAME);
    requires \valid(SPAN(noise, d)) && \valid(SPAN(sums, d));
    assigns *FRAME, *SPAN(noise, d), *SPAN(sums, d); */
void aniso_measure_noise(size_t n, size_t d, size_t m, samples x, double precision, double *room,
                         double *noise, double *sums);

#endif
