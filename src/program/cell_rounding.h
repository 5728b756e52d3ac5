/* How binary cells were rounded, which sets the default tolerance. */
#ifndef PROGRAM_CELL_ROUNDING_H
#define PROGRAM_CELL_ROUNDING_H

#include <stdbool.h>
#include <stddef.h>

/* Whole numbers from `limit` on do not count, as they have lost their last digits. */
bool io_are_integers(size_t count, const double *values, double limit);

/* The relative rounding of cells whose type had a significand of `bits`. It is 0 for integers, and
   for doubles unless they are widened floats. */
double io_cell_rounding(size_t count, const double *values, int bits);

#endif
