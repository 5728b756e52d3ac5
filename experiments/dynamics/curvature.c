/* With labels drawn from the network's own probabilities, a gradient has mean 0 and covariance H.
   So for a mean p of such gradients, E pᵀΣp / E pᵀp = tr(HΣ) / tr H. */
#include "dynamics/curvature.h"

#include <string.h>

#include "aniso/covariance.h"
#include "program/random.h"

enum { PROBES = 32, PROBE_GROUP = 32 };

void curvature_needs(const run_settings *settings, workbench_needs *needs) {
  workbench_need(needs, 1, settings->means * PROBES + aniso_variances_workspace(PROBES));
  workbench_need_floats(needs, settings->means + PROBES);
}

static uint8_t draw_label(const float *probabilities, uint64_t bits) {
  double left = (double)(bits >> 11) * 0x1p-53;
  int label = 0;
  for (; label < NETWORK_CLASSES - 1; label++) {
    left -= probabilities[label];
    if (left < 0) break;
  }
  return (uint8_t)label;
}

static void draw_probe(workbench *bench, uint64_t number, float *probe) {
  network_examples picked =
      picker_choose(&bench->picker, STREAM_PROBES, number, bench->estimation, PROBE_GROUP);
  float probabilities[PROBE_GROUP][NETWORK_CLASSES];
  network_probabilities(bench->net, bench->parameters, picked, &probabilities[0][0]);
  uint8_t images[PROBE_GROUP][NETWORK_PIXELS], labels[PROBE_GROUP];
  for (size_t i = 0; i < picked.count; i++) {
    memcpy(images[i], picked.images + (size_t)picked.indices[i] * NETWORK_PIXELS, NETWORK_PIXELS);
    labels[i] = draw_label(
        probabilities[i],
        io_random_bits(bench->settings->seed, STREAM_PROBE_LABELS, picker_index(number, i)));
  }
  network_examples relabelled = {&images[0][0], labels, NULL, picked.count};
  network_gradient(bench->net, bench->parameters, relabelled, probe);
}

static double project(size_t dimension, const double *row, const float *probe) {
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
  for (size_t i = 0; i < dimension; i++) sum += row[i] * probe[i];
  return sum;
}

aniso_status curvature_variance(workbench *bench, uint64_t step, double *variance) {
  const run_settings *settings = bench->settings;
  size_t dimension = bench->dimension;
  float *probes = bench->chunk + settings->means * dimension;
  for (size_t p = 0; p < PROBES; p++) draw_probe(bench, step * PROBES + p, probes + p * dimension);
  double length = 0;
  for (size_t i = 0; i < PROBES * dimension; i++) length += (double)probes[i] * probes[i];

  double *row = bench->rows, *projections = bench->work, spread = 0;
  for (size_t r = 0; r < settings->means; r++) {
    for (size_t i = 0; i < dimension; i++) row[i] = bench->chunk[r * dimension + i];
    for (size_t p = 0; p < PROBES; p++)
      projections[r * PROBES + p] = project(dimension, row, probes + p * dimension);
  }
  size_t used = settings->means * PROBES;
  aniso_status status = aniso_total_variance(settings->means, PROBES, projections, 1, &spread,
                                             bench->work + used, bench->work_size - used);
  *variance = length > 0 ? (double)settings->group * spread / length : 0;
  return status;
}
