/* Softmax cross-entropy of one example's logits. */
#ifndef ANISO_MODEL_SOFTMAX_H
#define ANISO_MODEL_SOFTMAX_H

#include <math.h>

#include "model/path.h"

/* The first of the largest logits. */
static inline size_t likeliest_class(const float logits[CLASSES]) {
  size_t best = 0;
  for (size_t k = 1; k < CLASSES; k++) best = logits[k] > logits[best] ? k : best;
  return best;
}

/* Writes the probabilities and returns the loss for `label`. */
static inline double softmax(const float logits[CLASSES], size_t label,
                             float probabilities[CLASSES]) {
  float top = logits[0];
  for (size_t k = 1; k < CLASSES; k++) top = logits[k] > top ? logits[k] : top;
  double total = 0;
  for (size_t k = 0; k < CLASSES; k++) {
    probabilities[k] = expf(logits[k] - top);
    total += probabilities[k];
  }
  float share = (float)(1 / total);
  for (size_t k = 0; k < CLASSES; k++) probabilities[k] *= share;
  return log(total) + ((double)top - logits[label]);
}

/* Writes `weight` times the loss's gradient in the logits, and returns the loss. */
static inline double softmax_slopes(const float logits[CLASSES], size_t label, float weight,
                                    float slopes[CLASSES]) {
  double loss = softmax(logits, label, slopes);
  /* The label's slope is minus the sum of the others, which keeps its digits when p is near 1. */
  float others = 0;
  slopes[label] = 0;
  for (size_t k = 0; k < CLASSES; k++) {
    slopes[k] *= weight;
    others += slopes[k];
  }
  slopes[label] = -others;
  return loss;
}

#endif
