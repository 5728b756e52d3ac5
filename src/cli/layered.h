/* Layered noise, for the commands on gradients. */
#ifndef CLI_LAYERED_H
#define CLI_LAYERED_H

#include "cli/gradients.h"

/* clang-format off */
#define LAYERS_FLAG \
  {"layers", "LIST", "for layered noise, the shapes in a row of G, as in 10x784,10", 0}
/* clang-format on */

typedef struct {
  aniso_layout layout;
  double *noise, *work;
  size_t work_size;
} cli_layered;

/* Reads --layers, before any input. */
bool layered_read(cli_job *job, cli_layered *layered);

/* Fits the noise to G, with room for `rows` draws or costs a call. */
bool layered_fit(cli_job *job, const cli_gradients *gradients, size_t rows, cli_layered *layered);

#endif
