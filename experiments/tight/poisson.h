/* Poisson batches: each training example joins a step's batch on its own, with probability b / N.
   The prior is the same run without one example, so it needs no stand-in. */
#ifndef LAB_POISSON_H
#define LAB_POISSON_H

#include "dynamics/workbench.h"

/* May be empty. It lasts until the next pick. Theorem 1 runs along the prior, whose batches never
   hold the missing example. */
network_examples poisson_batch(workbench *bench, uint64_t step);

/* The sum of the batch's gradients over the constant b: dividing by the batch's own size would let
   one example change the weight of all the others. Returns the mean loss, or 0 for no example. */
double poisson_gradient(workbench *bench, uint64_t step, float *gradient);

#endif
