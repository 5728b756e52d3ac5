/* Monte Carlo estimates of the KL in Proposition 1 and Theorem 1, with the greedy prior.

   The prior lacks one training example. Where a batch of fixed size holds that example, the prior
   takes a stand-in for its gradient: the mean gradient of fresh examples from the estimation set.
   The KL is then that given the batches. Poisson batches stay hidden: see tight/poisson.h. */
#ifndef LAB_BOUND_H
#define LAB_BOUND_H

#include "aniso/bounds.h"
#include "dynamics/noise.h"
#include "dynamics/state.h"

void bound_needs(const run_settings *settings, workbench_needs *needs);

uint64_t bound_missing_example(const run_settings *settings);

/* The prior's mean gradient of the batch that the picker has just chosen. Returns the loss. */
double bound_prior_gradient(workbench *bench, uint64_t step, network_examples batch,
                            float *gradient);

/* At one random step of each BOUND_WINDOW, adds the estimated KL of the whole window. */
aniso_status bound_accumulate(workbench *bench, const noise_source *noise, uint64_t step,
                              running_sums *sums);

aniso_kl_direction bound_direction(const run_settings *settings);

/* The bound on the gap of the 0-1 loss, given the KL of the trajectory. */
double bound_from_kl(double kl);

#endif
