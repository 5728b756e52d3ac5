#include "tight/poisson.h"

#include <math.h>
#include <string.h>

#include "dynamics/bound.h"
#include "program/random.h"

/* How many examples are passed over before the next that joins: a geometric number. */
static double gap_before(const run_settings *s, uint64_t step, size_t number) {
  uint64_t bits = io_random_bits(s->seed, STREAM_POISSON, picker_index(step, number));
  double uniform = (double)((bits >> 11) + 1) * 0x1p-53;
  return floor(log(uniform) / log1p(-(double)s->batch / (double)s->train_examples));
}

network_examples poisson_batch(workbench *bench, uint64_t step) {
  const run_settings *s = bench->settings;
  size_t missing = s->bound == BOUND_THEOREM_1 ? bound_missing_example(s) : SIZE_MAX;
  network_examples batch = {bench->train.images, bench->train.labels, bench->picker.chosen, 0};
  for (size_t next = 0, number = 0;; next++, number++) {
    double gap = gap_before(s, step, number);
    if (gap >= (double)(bench->train.count - next)) return batch;
    next += (size_t)gap;
    if (next != missing) bench->picker.chosen[batch.count++] = (uint32_t)next;
  }
}

double poisson_gradient(workbench *bench, uint64_t step, float *gradient) {
  network_examples batch = poisson_batch(bench, step);
  if (batch.count == 0) {
    memset(gradient, 0, bench->dimension * sizeof *gradient);
    return 0;
  }
  double loss = network_gradient(bench->net, bench->parameters, batch, gradient);
  float weight = (float)batch.count / (float)bench->settings->batch;
  for (size_t i = 0; i < bench->dimension; i++) gradient[i] *= weight;
  return loss;
}
