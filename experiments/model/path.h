/* What network.c asks of a path, and the shapes that all paths share. */
#ifndef ANISO_MODEL_PATH_H
#define ANISO_MODEL_PATH_H

#include "model/network.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define NETWORK_HAS_X86_PATHS 1
#else
#define NETWORK_HAS_X86_PATHS 0
#endif

enum {
  CHANNELS = 10,
  KERNEL = 5,
  TAPS = KERNEL * KERNEL,
  FILTERS = CHANNELS * CHANNELS, /* of the second convolution */
  FEATURES = 160,
  HIDDEN = 50,
  CLASSES = NETWORK_CLASSES
};

/* Where each tensor starts among the parameters. */
enum {
  CONV1_WEIGHTS = 0,
  CONV1_BIASES = CONV1_WEIGHTS + CHANNELS * TAPS,
  CONV2_WEIGHTS = CONV1_BIASES + CHANNELS,
  CONV2_BIASES = CONV2_WEIGHTS + FILTERS * TAPS,
  DENSE1_WEIGHTS = CONV2_BIASES + CHANNELS,
  DENSE1_BIASES = DENSE1_WEIGHTS + HIDDEN * FEATURES,
  DENSE2_WEIGHTS = DENSE1_BIASES + HIDDEN,
  DENSE2_BIASES = DENSE2_WEIGHTS + CLASSES * HIDDEN
};
_Static_assert(DENSE2_BIASES + CLASSES == NETWORK_PARAMETERS, "the tensors fill the parameters");

#define PIXEL_MIDDLE 127.5F

/* Row r of `rows` becomes `weight` times the summed gradient of examples first + r * group to
   first + (r + 1) * group - 1. There are at most `slots` rows. */
typedef struct {
  network_examples examples;
  size_t first, group, row_count;
  float weight;
  float *rows;
} gradient_task;

typedef struct {
  const char *name;
  size_t slots; /* examples that it works on at once */
  size_t weights_size, scratch_size;
  /* Fills `weights`, which threads share and which may point into `parameters`. */
  void (*prepare)(const float *parameters, void *weights);
  /* Returns the summed loss. */
  double (*gradient)(const void *weights, void *scratch, const gradient_task *task);
  /* The logits of `count` examples from `first` on. It may write all LOGIT_ROWS rows. */
  void (*logits)(const void *weights, void *scratch, const network_examples *examples, size_t first,
                 size_t count, float (*logits)[CLASSES]);
} path_methods;

enum { LOGIT_ROWS = 64 };

extern const path_methods network_plain_methods;
#if NETWORK_HAS_X86_PATHS
extern const path_methods network_avx2_methods, network_avx512_methods;
#endif

static inline size_t example_number(const network_examples *examples, size_t i) {
  return examples->indices ? examples->indices[i] : i;
}

static inline const uint8_t *example_image(const network_examples *examples, size_t i) {
  return examples->images + example_number(examples, i) * NETWORK_PIXELS;
}

static inline size_t example_label(const network_examples *examples, size_t i) {
  return examples->labels[example_number(examples, i)];
}

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

#endif
