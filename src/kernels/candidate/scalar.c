#include "kernels/candidate/scalar.h"

#include "kernels/common/guards.h"

/* The margins outweigh those of mul_down, with which the guess is checked. */
double aniso_guess_root(double x) { return real_sqrt(greater(x, 0) + 0x1p-1066) * (1 + 0x1p-50); }
