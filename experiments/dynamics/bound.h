/* Monte Carlo estimates of the KL in Proposition 1 and Theorem 1, with the greedy prior.

   The prior lacks one training example. Where a batch holds that example, the prior takes a
   stand-in for its gradient: the mean gradient of fresh examples from the estimation set. */
#ifndef LAB_BOUND_H
#define LAB_BOUND_H

#include "dynamics/noise.h"
#include "dynamics/state.h"

void bound_needs(const run_settings *settings, workbench_needs *needs);

/* The prior's mean gradient of the batch that the picker has just chosen. Returns the loss. */
double bound_prior_gradient(workbench *bench, uint64_t step, network_examples batch,
                            float *gradient);

/* At one random step of each BOUND_WINDOW, adds the estimated KL of the whole window. */
aniso_status bound_accumulate(workbench *bench, const noise_source *noise, uint64_t step,
                              running_sums *sums);

/* The bound on the gap of the 0-1 loss, given the KL of the trajectory. */
double bound_from_kl(double kl);

#endif
