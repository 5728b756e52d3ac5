/* How finely an input's cells were rounded, from the way they were stored. */
#ifndef CLI_PRECISION_H
#define CLI_PRECISION_H

#include "cli/job.h"

/* The relative rounding of the type or of the digits. Integers and short text are exact. */
double input_rounding(const cli_input *input);

/* That, and what cutting the cells of a square matrix to their decimals may have done. */
aniso_precision input_precision(const cli_input *matrix);

#endif
