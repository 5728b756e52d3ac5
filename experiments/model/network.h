/* A classifier of 28×28 images, with softmax cross-entropy: its gradients and its scores.

   Parameters and gradients are flat floats, in the order and layout of PyTorch's parameters().
   A result's bytes depend on the inputs and the path, never on the thread count. If any parameter
   is not finite, every loss, gradient and probability is NaN and every example is an error. */
#ifndef ANISO_MODEL_NETWORK_H
#define ANISO_MODEL_NETWORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "aniso/layered.h"

enum { NETWORK_SIDE = 28, NETWORK_PIXELS = 784, NETWORK_CLASSES = 10 };

/* A model, and its code for each kind of processor. All but `plain` may be null. */
typedef struct path_methods path_methods;
typedef struct {
  size_t parameter_count;
  const path_methods *plain, *avx2, *avx512;
  size_t layer_count; /* the tensors, in the order of the parameters */
  const aniso_layer *layers;
} network_model;

/* Conv 5x5x10, max-pool 2, ReLU, the same again, dense 160 to 50, ReLU, dense 50 to 10. */
extern const network_model CONVNET;

typedef enum {
  NETWORK_PATH_BEST, /* the fastest that this processor runs */
  NETWORK_PATH_PLAIN,
  NETWORK_PATH_AVX2,
  NETWORK_PATH_AVX512
} network_path;

/* Example i is image and label number indices[i], or number i if `indices` is NULL. */
typedef struct {
  const uint8_t *images; /* NETWORK_PIXELS bytes each; the network sees (x - 127.5) / 127.5 */
  const uint8_t *labels; /* each below NETWORK_CLASSES */
  const uint32_t *indices;
  size_t count; /* at least 1 */
} network_examples;

typedef struct {
  double loss;   /* the mean */
  size_t errors; /* examples whose likeliest class is not their label */
} network_score;

/* Scratch space and settings. One thread at a time may call with a given context. */
typedef struct network network;

/* Reads "best", "plain", "avx2" or "avx512". False for any other name. */
bool network_path_parse(const char *name, network_path *path);

/* `threads` of 0 takes OpenMP's default. NULL if memory is short or the path is not available. */
network *network_create(const network_model *model, network_path path, int threads);
void network_destroy(network *net);

/* "plain", "avx2" or "avx512", in static storage. */
const char *network_path_name(const network *net);
int network_threads(const network *net);

/* Writes the mean gradient, a float for each parameter, and returns the mean loss. */
double network_gradient(network *net, const float *parameters, network_examples examples,
                        float *gradient);

/* Row r of `rows` becomes the mean gradient of examples r * group to (r + 1) * group - 1, so a
   `group` of 1 gives per-example gradients. There are count / group rows, and examples left over
   are ignored. Returns the mean loss of those used. Needs 1 <= group <= count. */
double network_group_gradients(network *net, const float *parameters, network_examples examples,
                               size_t group, float *rows);

network_score network_evaluate(network *net, const float *parameters, network_examples examples);

/* Writes NETWORK_CLASSES probabilities for each example. `labels` may be NULL. */
void network_probabilities(network *net, const float *parameters, network_examples examples,
                           float *probabilities);

#endif
