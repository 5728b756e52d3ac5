/* Seeded images, labels and parameters for the network's tests. */
#ifndef ANISO_TESTS_MODEL_FIXTURE_H
#define ANISO_TESTS_MODEL_FIXTURE_H

#include <math.h>
#include <stdlib.h>

#include "model/network.h"
#include "support/cmocka.h"

enum { PARAMETERS = 11330, EXAMPLES = 600, TENSORS = 8, PATHS = 3 };

static const network_path paths[PATHS] = {NETWORK_PATH_PLAIN, NETWORK_PATH_AVX2,
                                          NETWORK_PATH_AVX512};

/* Where PyTorch's parameters() puts each layer's weights and biases. */
static const size_t tensor_start[TENSORS + 1] = {0,     250,   260,   2760, 2770,
                                                 10770, 10820, 11320, 11330};

static uint8_t images[EXAMPLES][NETWORK_PIXELS], labels[EXAMPLES];
static float parameters[PARAMETERS];

/* Odd images keep a black border, as the real ones do, so that pools meet ties. */
static inline int fill_fixture(void **state) {
  (void)state;
  assert_int_equal(CONVNET.parameter_count, PARAMETERS);
  srand48(2021);
  for (size_t i = 0; i < EXAMPLES; i++) {
    labels[i] = (uint8_t)(lrand48() % NETWORK_CLASSES);
    for (size_t p = 0; p < NETWORK_PIXELS; p++) {
      bool border = i % 2 && (p % NETWORK_SIDE < 7 || p / NETWORK_SIDE > 20);
      images[i][p] = (uint8_t)(border ? 0 : lrand48() % 256);
    }
  }
  for (size_t i = 0; i < PARAMETERS; i++) parameters[i] = (float)(0.4 * (drand48() - 0.5));
  return 0;
}

static inline network_examples examples_from(size_t first, size_t count) {
  return (network_examples){images[first], labels + first, NULL, count};
}

/* NULL for a path that this processor lacks. */
static inline network *open_path(size_t index, int threads) {
  network *net = network_create(&CONVNET, paths[index], threads);
  assert_true(net || paths[index] != NETWORK_PATH_PLAIN);
  return net;
}

static inline void assert_near(double found, double expected, double tolerance) {
  if (!(fabs(found - expected) <= tolerance)) {
    fail_msg("%.9g is not within %.3g of %.9g", found, tolerance, expected);
  }
}

#endif
