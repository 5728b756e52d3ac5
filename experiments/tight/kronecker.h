/* Kronecker SREC: the library's layered noise, over the layers of the run's model. */
#ifndef LAB_KRONECKER_H
#define LAB_KRONECKER_H

#include "dynamics/workbench.h"

/* The doubles of `memory`, which holds C and the room to fit it or to serve `block` rows a call. */
size_t kronecker_size(const run_settings *settings, size_t block);

/* Shapes C by the means in the bench's rows. */
aniso_status kronecker_fit(const workbench *bench, double trace, double *memory);

/* The floor's normals (count × dimension) become the draws, in place. */
aniso_status kronecker_draw(const workbench *bench, size_t count, const double *normals,
                            double *draws, double *memory);

/* δᵀC⁻¹δ, for δ each of the bench's first rows less `centre`, which may be null. Spoils the rows. */
aniso_status kronecker_costs(workbench *bench, size_t count, const double *centre, double *costs,
                             double *memory);

#endif
