/* Scaling to a prescribed trace. */
#ifndef ANISO_SCALING_H
#define ANISO_SCALING_H

#include "aniso/status.h"

ANISO_API size_t aniso_scale_workspace(size_t d);

/* scaled = trace / tr(a) · a, for a symmetric positive semidefinite a (d×d). */
ANISO_API aniso_status aniso_scale(size_t d, const double *a, double trace, double tolerance,
                                   double *scaled, double *work, size_t work_size);

#endif
