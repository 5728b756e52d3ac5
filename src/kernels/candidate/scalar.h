/* Guesses that the certificates check. Their contracts promise nothing of the value. */
#ifndef ANISO_KERNELS_CANDIDATE_SCALAR_H
#define ANISO_KERNELS_CANDIDATE_SCALAR_H

/* A little more than the root of x, or of 0 for a negative x. */
/*@ assigns \nothing; */
double aniso_guess_root(double x);

#endif
