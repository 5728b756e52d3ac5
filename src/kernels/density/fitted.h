/* The layout of a fitted Gaussian, which spec/density.acsl describes. */
#ifndef ANISO_KERNELS_DENSITY_FITTED_H
#define ANISO_KERNELS_DENSITY_FITTED_H

#include "aniso/density.h"
#include "linalg/index.h"

#define DIMENSION(g) (g)[0]
/* A row may miss the support by SLACK + ANGLE · its distance. */
#define SLACK(g) (g)[3]
#define ANGLE(g) (g)[4]
#define MEAN(g) ((g) + 5)
#define UNITS(g, d) ((g) + (5 + (d)))
#define PIVOTS(g, d) ((g) + (5 + 2 * (d)))
#define FACTOR(g, d) ((g) + (5 + 3 * (d)))
#define INVERSE(g, d) ((g) + (5 + 3 * (d) + cells(d, d)))

#endif
