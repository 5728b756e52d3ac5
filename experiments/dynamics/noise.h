/* The injected noise N(0, C): C is rebuilt at each refresh, and sampled in blocks. */
#ifndef LAB_NOISE_H
#define LAB_NOISE_H

#include "aniso/sampler.h"
#include "dynamics/workbench.h"

typedef struct {
  aniso_sampler sampler; /* holds C, unless the trace is 0 or `work` holds Kronecker noise */
  double trace;          /* of C */
  double gradient_trace; /* of Σ, if the refresh estimated it */
  double *work, *normals, *draws;
  uint64_t first_draw, end_draw; /* the numbers of the draws in the block */
} noise_source;

void noise_needs(const run_settings *settings, workbench_needs *needs);
double noise_bytes(const run_settings *settings);
bool noise_create(noise_source *noise, const run_settings *settings, io_error *error);
void noise_free(noise_source *noise);

/* False if the noise does not depend on Σ at all. */
bool noise_estimates_covariance(const run_settings *settings);

/* Rebuilds C at the present parameters. `replayed` is the trace to take under trace = replay. */
aniso_status noise_refresh(noise_source *noise, workbench *bench, uint64_t step, double replayed);

/* Points `draw` to the noise of a step, or to null if the step has none. */
aniso_status noise_draw(noise_source *noise, workbench *bench, uint64_t step, const double **draw);

/* δᵀC⁻¹δ, for δ each of the bench's first `count` rows less `centre`, which may be null. They are
   infinite if C is singular. `count` is at most 100, and the rows may be spoilt. */
aniso_status noise_costs(const noise_source *noise, workbench *bench, size_t count,
                         const double *centre, double *costs);

/* C's largest eigenvalue over its trace. NaN for Kronecker noise, which never finds it. */
double noise_top_share(const noise_source *noise);

#endif
