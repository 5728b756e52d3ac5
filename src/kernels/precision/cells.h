/* The flaws that single cells show: asymmetry, negative variances and correlations beyond 1. */
#ifndef ANISO_KERNELS_PRECISION_CELLS_H
#define ANISO_KERNELS_PRECISION_CELLS_H

#include "aniso/precision.h"
#include "linalg/index.h"

/* Whether each coordinate has a positive variance, or a row and column of zeros. */
/*@ requires order(d) && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures sound_variances(a, d, d) ==> \result; */
bool aniso_has_sound_variances(size_t d, const double *a);

/* How many variances are positive. */
/*@ requires order(d) && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures \result <= d && (positive_diagonal(a, d) ==> \result == d); */
size_t aniso_count_varying(size_t d, const double *a);

/*@ requires order(d) && d > 0 && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures \result < d; */
size_t aniso_widest_coordinate(size_t d, const double *a);

/* Whether a variance lies in (0, faint]. */
/*@ requires order(d) && \valid_read(SQUARE(a, d));
    assigns \nothing; */
bool aniso_has_faint_variance(size_t d, const double *a, double faint);

/* Whether a row within `faint` is plainly the rounding that conditioning leaves. The signs of such
   rows' variances are then a matter of chance. */
/*@ requires order(d) && \valid_read(SQUARE(a, d));
    assigns \nothing; */
bool aniso_shows_conditioning(size_t d, const double *a, double faint);

/* Writes the symmetric part of a into `tidy`, with the constants' rows zeroed. Returns a flaw whose
   violation exceeds what is allowed, or else the largest asymmetry, or else a zeroed cell. A row
   within `faint` is a constant's if its variance is not positive or, with `all_faint`, always. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(tidy, d));
    requires \valid(SPAN(units, d)) && \separated(SQUARE(a, d), SQUARE(tidy, d), SPAN(units, d));
    assigns *SQUARE(tidy, d), *SPAN(units, d); */
aniso_finding aniso_tidy(size_t d, const double *a, aniso_precision precision, double faint,
                         bool all_faint, double *tidy, double *units);

/* Whether no cell in the lower triangle of m is further than `limit` from a's. */
/*@ requires order(d) && \valid_read(SQUARE(m, d)) && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures \result ==> cells_close(m, a, d, limit, d); */
bool aniso_cells_are_close(size_t d, const double *m, const double *a, double limit);

/* Whether m is as close to a as a repair of cells of that coarseness must be. */
/*@ requires order(d) && d > 0 && \valid_read(SQUARE(m, d)) && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures \result ==> is_repair(m, a, d, coarseness); */
bool aniso_is_repair(size_t d, const double *m, const double *a, double coarseness);

#endif
