#include "model/convnet.h"

const network_model CONVNET = {.parameter_count = TENSORS_END,
                               .plain = &network_plain_methods,
#if NETWORK_HAS_X86_PATHS
                               .avx2 = &network_avx2_methods,
                               .avx512 = &network_avx512_methods
#endif
};
