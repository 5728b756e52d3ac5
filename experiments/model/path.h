/* What network.c asks of a path. */
#ifndef ANISO_MODEL_PATH_H
#define ANISO_MODEL_PATH_H

#include "model/network.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define NETWORK_HAS_X86_PATHS 1
#else
#define NETWORK_HAS_X86_PATHS 0
#endif

enum { CLASSES = NETWORK_CLASSES };

/* Row r of `rows` becomes `weight` times the summed gradient of examples first + r * group to
   first + (r + 1) * group - 1. There are at most `slots` rows. */
typedef struct {
  network_examples examples;
  size_t first, group, row_count;
  float weight;
  float *rows;
} gradient_task;

struct path_methods {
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
};

enum { LOGIT_ROWS = 64 };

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
