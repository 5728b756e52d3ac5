/* The layers of CONVNET, for its paths alone: they are compiled for these sizes. */
#ifndef ANISO_MODEL_CONVNET_H
#define ANISO_MODEL_CONVNET_H

#include "model/path.h"

enum {
  CHANNELS = 10,
  KERNEL = 5,
  TAPS = KERNEL * KERNEL,
  FILTERS = CHANNELS * CHANNELS, /* of the second convolution */
  FEATURES = 160,
  HIDDEN = 50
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
  DENSE2_BIASES = DENSE2_WEIGHTS + CLASSES * HIDDEN,
  TENSORS_END = DENSE2_BIASES + CLASSES
};

#define PIXEL_MIDDLE 127.5F

extern const path_methods network_plain_methods;
#if NETWORK_HAS_X86_PATHS
extern const path_methods network_avx2_methods, network_avx512_methods;
#endif

#endif
