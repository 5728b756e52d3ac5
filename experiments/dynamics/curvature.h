/* The trace rule of Iso (H). */
#ifndef LAB_CURVATURE_H
#define LAB_CURVATURE_H

#include "dynamics/workbench.h"

void curvature_needs(const run_settings *settings, workbench_needs *needs);

/* Estimates tr(HΣ) / tr H, H being the Gauss-Newton matrix of the loss. The workbench's `chunk`
   holds the means that give Σ. */
aniso_status curvature_variance(workbench *bench, uint64_t step, double *variance);

#endif
