/* Σ's eigenvalues as an ordinary float32 program finds them. Figure 4 exhibits their round-off, so
   this alone goes around the library, which works in float64. */
#ifndef LAB_SINGLE_H
#define LAB_SINGLE_H

#include "dynamics/workbench.h"

size_t single_workspace(size_t count, size_t dimension);

/* As workbench_spectrum, but values keep their sign. False if float32 overflows, and with the
   portable back end. */
bool single_spectrum(workbench *bench, size_t count, size_t group, size_t *rank);

#endif
