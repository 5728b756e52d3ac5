#include "model/convnet.h"

enum { CONV2_INPUTS = CHANNELS * TAPS };

static const aniso_layer LAYERS[] = {
    {CHANNELS, TAPS},   {1, CHANNELS}, {CHANNELS, CONV2_INPUTS}, {1, CHANNELS},
    {HIDDEN, FEATURES}, {1, HIDDEN},   {CLASSES, HIDDEN},        {1, CLASSES}};

const network_model CONVNET = {.parameter_count = TENSORS_END,
                               .layer_count = sizeof LAYERS / sizeof *LAYERS,
                               .layers = LAYERS,
                               .plain = &network_plain_methods,
#if NETWORK_HAS_X86_PATHS
                               .avx2 = &network_avx2_methods,
                               .avx512 = &network_avx512_methods
#endif
};
