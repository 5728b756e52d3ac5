/* The plain path: each layer as it is defined, one example at a time, for any processor. */
#include <string.h>

#include "model/convnet.h"
#include "model/softmax.h"

enum { POOLED_SIDE = 12, POOLED = CHANNELS * POOLED_SIDE * POOLED_SIDE };

/* A convolution with its pool and ReLU. */
typedef struct {
  size_t inputs, side; /* the input's channels and width */
  size_t weights, biases;
} conv_layer;

typedef struct {
  size_t inputs, outputs;
  size_t weights, biases;
} dense_layer;

static const conv_layer conv1 = {1, NETWORK_SIDE, CONV1_WEIGHTS, CONV1_BIASES};
static const conv_layer conv2 = {CHANNELS, POOLED_SIDE, CONV2_WEIGHTS, CONV2_BIASES};
static const dense_layer dense1 = {FEATURES, HIDDEN, DENSE1_WEIGHTS, DENSE1_BIASES};
static const dense_layer dense2 = {HIDDEN, CLASSES, DENSE2_WEIGHTS, DENSE2_BIASES};

typedef struct {
  const float *parameters;
} plain_weights;

/* A winner is the place, within an input channel, of the corner of the patch that won its pool. */
typedef struct {
  float image[NETWORK_PIXELS], pooled[POOLED], features[FEATURES], hidden[HIDDEN];
  size_t winners1[POOLED], winners2[FEATURES];
  float pooled_slopes[POOLED], feature_slopes[FEATURES], hidden_slopes[HIDDEN];
} activations;

static float relu(float x) { return x < 0 ? 0 : x; }

/* One output channel before its bias, laid out with the input's width so that a tap is one loop. */
static void convolve(const conv_layer *layer, const float *filters, const float *input,
                     float *restrict map) {
  size_t side = layer->side;
  size_t length = (side - KERNEL) * side + side - KERNEL + 1;
  memset(map, 0, length * sizeof *map);
  for (size_t c = 0; c < layer->inputs; c++) {
    for (size_t y = 0; y < KERNEL; y++) {
      const float *w = filters + c * TAPS + y * KERNEL;
      const float *in = input + (c * side + y) * side;
      for (size_t i = 0; i < length; i++) {
        map[i] += w[0] * in[i] + w[1] * in[i + 1] + w[2] * in[i + 2] + w[3] * in[i + 3] +
                  w[4] * in[i + 4];
      }
    }
  }
}

static size_t pool_winner(const float *map, size_t corner, size_t side) {
  size_t top = corner + (map[corner + 1] > map[corner]);
  size_t bottom = corner + side + (map[corner + side + 1] > map[corner + side]);
  return map[bottom] > map[top] ? bottom : top;
}

static void conv_forward(const conv_layer *layer, const float *parameters, const float *input,
                         float *output, size_t *winners) {
  size_t side = layer->side;
  float map[NETWORK_PIXELS];
  for (size_t o = 0; o < CHANNELS; o++) {
    convolve(layer, parameters + layer->weights + o * layer->inputs * TAPS, input, map);
    for (size_t y = 0; y + KERNEL < side; y += 2) {
      for (size_t x = 0; x + KERNEL < side; x += 2) {
        size_t winner = pool_winner(map, y * side + x, side);
        *winners++ = winner;
        *output++ = relu(map[winner] + parameters[layer->biases + o]);
      }
    }
  }
}

static void add_patch(float factor, const float *from, size_t from_width, float *restrict to,
                      size_t to_width) {
  for (size_t y = 0; y < KERNEL; y++) {
    for (size_t x = 0; x < KERNEL; x++) to[y * to_width + x] += factor * from[y * from_width + x];
  }
}

/* Adds to `gradient`, and to `input_slopes` unless that is NULL. */
static void conv_backward(const conv_layer *layer, const float *parameters, const float *input,
                          const size_t *winners, const float *slopes, float *gradient,
                          float *input_slopes) {
  size_t side = layer->side;
  size_t pooled_side = (side - KERNEL + 1) / 2;
  size_t cells = pooled_side * pooled_side;
  for (size_t o = 0; o < CHANNELS; o++) {
    for (size_t i = o * cells; i < (o + 1) * cells; i++) {
      if (slopes[i] == 0) continue;
      gradient[layer->biases + o] += slopes[i];
      for (size_t c = 0; c < layer->inputs; c++) {
        size_t filter = layer->weights + (o * layer->inputs + c) * TAPS;
        size_t patch = c * side * side + winners[i];
        add_patch(slopes[i], input + patch, side, gradient + filter, KERNEL);
        if (input_slopes) {
          add_patch(slopes[i], parameters + filter, KERNEL, input_slopes + patch, side);
        }
      }
    }
  }
}

static void dense_forward(const dense_layer *layer, const float *parameters, const float *input,
                          float *output) {
  for (size_t j = 0; j < layer->outputs; j++) {
    const float *row = parameters + layer->weights + j * layer->inputs;
    float sum = parameters[layer->biases + j];
    for (size_t i = 0; i < layer->inputs; i++) sum += row[i] * input[i];
    output[j] = sum;
  }
}

static void dense_backward(const dense_layer *layer, const float *parameters, const float *input,
                           const float *slopes, float *restrict gradient,
                           float *restrict input_slopes) {
  memset(input_slopes, 0, layer->inputs * sizeof *input_slopes);
  for (size_t j = 0; j < layer->outputs; j++) {
    size_t row = layer->weights + j * layer->inputs;
    gradient[layer->biases + j] += slopes[j];
    for (size_t i = 0; i < layer->inputs; i++) {
      gradient[row + i] += slopes[j] * input[i];
      input_slopes[i] += slopes[j] * parameters[row + i];
    }
  }
}

static void relu_backward(size_t count, const float *outputs, float *slopes) {
  for (size_t i = 0; i < count; i++) slopes[i] = outputs[i] > 0 ? slopes[i] : 0;
}

static void forward(const float *parameters, const uint8_t *image, activations *a, float *logits) {
  for (size_t i = 0; i < NETWORK_PIXELS; i++) {
    a->image[i] = ((float)image[i] - PIXEL_MIDDLE) / PIXEL_MIDDLE;
  }
  conv_forward(&conv1, parameters, a->image, a->pooled, a->winners1);
  conv_forward(&conv2, parameters, a->pooled, a->features, a->winners2);
  dense_forward(&dense1, parameters, a->features, a->hidden);
  for (size_t j = 0; j < HIDDEN; j++) a->hidden[j] = relu(a->hidden[j]);
  dense_forward(&dense2, parameters, a->hidden, logits);
}

static void backward(const float *parameters, const float *slopes, activations *a,
                     float *gradient) {
  dense_backward(&dense2, parameters, a->hidden, slopes, gradient, a->hidden_slopes);
  relu_backward(HIDDEN, a->hidden, a->hidden_slopes);
  dense_backward(&dense1, parameters, a->features, a->hidden_slopes, gradient, a->feature_slopes);
  relu_backward(FEATURES, a->features, a->feature_slopes);
  memset(a->pooled_slopes, 0, sizeof a->pooled_slopes);
  conv_backward(&conv2, parameters, a->pooled, a->winners2, a->feature_slopes, gradient,
                a->pooled_slopes);
  relu_backward(POOLED, a->pooled, a->pooled_slopes);
  conv_backward(&conv1, parameters, a->image, a->winners1, a->pooled_slopes, gradient, NULL);
}

static void plain_prepare(const float *parameters, void *weights) {
  ((plain_weights *)weights)->parameters = parameters;
}

static double plain_gradient(const void *weights, void *scratch, const gradient_task *task) {
  const float *parameters = ((const plain_weights *)weights)->parameters;
  double loss = 0;
  memset(task->rows, 0, TENSORS_END * sizeof *task->rows);
  for (size_t i = task->first; i < task->first + task->group; i++) {
    float logits[CLASSES], slopes[CLASSES];
    forward(parameters, example_image(&task->examples, i), scratch, logits);
    loss += softmax_slopes(logits, example_label(&task->examples, i), task->weight, slopes);
    backward(parameters, slopes, scratch, task->rows);
  }
  return loss;
}

static void plain_logits(const void *weights, void *scratch, const network_examples *examples,
                         size_t first, size_t count, float (*logits)[CLASSES]) {
  const float *parameters = ((const plain_weights *)weights)->parameters;
  for (size_t i = 0; i < count; i++) {
    forward(parameters, example_image(examples, first + i), scratch, logits[i]);
  }
}

const path_methods network_plain_methods = {.name = "plain",
                                            .slots = 1,
                                            .weights_size = sizeof(plain_weights),
                                            .scratch_size = sizeof(activations),
                                            .prepare = plain_prepare,
                                            .gradient = plain_gradient,
                                            .logits = plain_logits};
