/* Every path against the network's definition, written out in double precision. */
#include "model/fixture.h"

enum { BATCH = 2, PROBES = 6 };

static double response(const double *filters, const double *in, size_t channels, size_t side,
                       size_t y, size_t x) {
  double sum = 0;
  for (size_t c = 0; c < channels; c++) {
    for (size_t i = 0; i < 5; i++) {
      for (size_t j = 0; j < 5; j++) sum += *filters++ * in[(c * side + y + i) * side + x + j];
    }
  }
  return sum;
}

static void conv_layer(const double *w, size_t tensor, const double *in, size_t channels,
                       size_t side, double *out) {
  size_t cells = (side - 4) / 2;
  for (size_t i = 0; i < 10 * cells * cells; i++) {
    size_t o = i / (cells * cells), y = i / cells % cells, x = i % cells;
    const double *filters = w + tensor_start[tensor] + o * channels * 25;
    out[i] = 0;
    for (size_t k = 0; k < 4; k++) {
      double value = response(filters, in, channels, side, 2 * y + k / 2, 2 * x + k % 2);
      out[i] = fmax(out[i], value + w[tensor_start[tensor + 1] + o]);
    }
  }
}

static void dense_layer(const double *w, size_t tensor, const double *in, size_t inputs,
                        size_t outputs, double least, double *out) {
  for (size_t j = 0; j < outputs; j++) {
    double sum = w[tensor_start[tensor + 1] + j];
    for (size_t i = 0; i < inputs; i++) sum += w[tensor_start[tensor] + j * inputs + i] * in[i];
    out[j] = fmax(sum, least);
  }
}

static void true_probabilities(const double *w, size_t example, double p[NETWORK_CLASSES]) {
  double image[NETWORK_PIXELS], pooled[1440], features[160], hidden[50], total = 0;
  for (size_t i = 0; i < NETWORK_PIXELS; i++) image[i] = (images[example][i] - 127.5) / 127.5;
  conv_layer(w, 0, image, 1, NETWORK_SIDE, pooled);
  conv_layer(w, 2, pooled, 10, 12, features);
  dense_layer(w, 4, features, 160, 50, 0, hidden);
  dense_layer(w, 6, hidden, 50, NETWORK_CLASSES, -INFINITY, p);
  for (size_t k = 0; k < NETWORK_CLASSES; k++) total += exp(p[k]);
  for (size_t k = 0; k < NETWORK_CLASSES; k++) p[k] = exp(p[k]) / total;
}

/* The batch's mean loss at parameters + step * direction. */
static double true_loss(const double *direction, double step) {
  static double w[PARAMETERS];
  double p[NETWORK_CLASSES], loss = 0;
  for (size_t i = 0; i < PARAMETERS; i++) w[i] = parameters[i] + step * direction[i];
  for (size_t example = 0; example < BATCH; example++) {
    true_probabilities(w, example, p);
    loss -= log(p[labels[example]]) / BATCH;
  }
  return loss;
}

/* A random direction within one tensor gives weight to all its entries. The step is too short to
   cross a kink. */
static void gradient_matches_finite_differences(void **state) {
  (void)state;
  static float gradients[PATHS][PARAMETERS];
  static double direction[PARAMETERS];
  const double step = 1e-8;
  size_t found = 0;
  for (size_t path = 0; path < PATHS; path++) {
    network *net = open_path(path, 1);
    if (!net) continue;
    double loss = network_gradient(net, parameters, examples_from(0, BATCH), gradients[found++]);
    assert_near(loss, true_loss(direction, 0), 1e-5);
    network_destroy(net);
  }
  for (size_t probe = 0; probe < (size_t)TENSORS * PROBES; probe++) {
    size_t start = tensor_start[probe / PROBES], end = tensor_start[probe / PROBES + 1];
    for (size_t i = 0; i < PARAMETERS; i++) {
      direction[i] = start <= i && i < end ? 2 * drand48() - 1 : 0;
    }
    double slope = (true_loss(direction, step) - true_loss(direction, -step)) / (2 * step);
    for (size_t path = 0; path < found; path++) {
      double product = 0, squares = 0;
      for (size_t i = start; i < end; i++) {
        product += gradients[path][i] * direction[i];
        squares += pow(gradients[path][i], 2);
      }
      assert_true(squares > 1e-4);
      assert_near(product, slope, 1e-5 * sqrt(squares));
    }
  }
}

static void probabilities_and_score_match(void **state) {
  (void)state;
  enum { COUNT = 37 };
  static double w[PARAMETERS];
  double expected[COUNT][NETWORK_CLASSES], loss = 0;
  size_t errors = 0;
  for (size_t i = 0; i < PARAMETERS; i++) w[i] = parameters[i];
  for (size_t i = 0; i < COUNT; i++) {
    true_probabilities(w, i, expected[i]);
    bool beaten = false;
    for (size_t k = 0; k < NETWORK_CLASSES; k++) beaten |= expected[i][k] > expected[i][labels[i]];
    errors += beaten;
    loss -= log(expected[i][labels[i]]) / COUNT;
  }
  assert_in_range(errors, 1, COUNT - 1);
  for (size_t path = 0; path < PATHS; path++) {
    network *net = open_path(path, 2);
    if (!net) continue;
    float found[COUNT][NETWORK_CLASSES];
    network_examples unlabelled = {images[0], NULL, NULL, COUNT};
    network_probabilities(net, parameters, unlabelled, (float *)found);
    for (size_t i = 0; i < COUNT; i++) {
      for (size_t k = 0; k < NETWORK_CLASSES; k++) assert_near(found[i][k], expected[i][k], 1e-5);
    }
    network_score score = network_evaluate(net, parameters, examples_from(0, COUNT));
    assert_near(score.loss, loss, 1e-5);
    assert_int_equal(score.errors, errors);
    network_destroy(net);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(gradient_matches_finite_differences),
                                     cmocka_unit_test(probabilities_and_score_match)};
  return cmocka_run_group_tests(tests, fill_fixture, NULL);
}
