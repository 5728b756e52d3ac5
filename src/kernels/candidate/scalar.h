/* Guesses that the certificates check. Their contracts promise nothing of the value. */
#ifndef ANISO_KERNELS_CANDIDATE_SCALAR_H
#define ANISO_KERNELS_CANDIDATE_SCALAR_H

#include <stddef.h>
#include <stdint.h>

/* A little more than the root of x, or of 0 for a negative x. */
/*@ assigns \nothing; */
double aniso_guess_root(double x);

/* A factor that brings the largest of `other` and the cells of x near 1. */
/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing; */
double aniso_guess_unit(size_t count, const double *x, double other);

/* About x / unit, if that is below 2^62. */
/*@ assigns \nothing; */
int64_t aniso_guess_multiple(double x, double unit);

#endif
