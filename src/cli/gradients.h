/* From a matrix of gradients to its spectrum and to the noise of each shape. */
#ifndef CLI_GRADIENTS_H
#define CLI_GRADIENTS_H

#include "cli/job.h"

typedef enum { SHAPE_ISO, SHAPE_DIAGONAL, SHAPE_EC, SHAPE_SREC, SHAPE_FIXED_PRIOR } cli_shape;
extern const char *const SHAPE_NAMES[];

/* clang-format off */
#define RANK_TOLERANCE_FLAG \
  {"tolerance", "T", "eigenvalues up to T times the largest count as zero", 0}
#define RANK_FLAGS \
  {"rank", "K", "use the K leading directions alone", 0}, \
  {"floor", NULL, "with --rank, keep one level of noise in all other directions", 0}, \
  RANK_TOLERANCE_FLAG
#define STEP_FLAGS(traits) \
  {"eta", "E", "the step size", traits}, \
  {"batch", "B", "the batch size", traits}, \
  {"samples", "N", "the size of the training set (default: the rows of G)", 0}
#define TRACE_FLAG {"trace", "C", "the trace of the noise covariance", IO_FLAG_REQUIRED}
#define SIGMA_FLAG {"sigma", "S", "the variance of the fixed prior's isotropic noise", 0}
/* clang-format on */

typedef struct {
  /* From the flags. */
  size_t ddof, wanted_rank, batch, samples;
  double tolerance, trace, eta, sigma;
  cli_input g;
  /* From gradients_normalise: a gradient is origin + 2^exponent times its row of g. */
  double *origin;
  int exponent;
  /* From gradients_balance: trace, sigma and the noise's levels are in units of 2^noise_exponent. */
  int noise_exponent;
  /* From gradients_decompose: `values` has min(n, d) entries, or wanted_rank if that is more. */
  size_t rank, k;
  double *values, *directions, rest;
  /* For the diagonal shape. */
  double *variances;
} cli_gradients;

/* As in aniso/noise.h. The diagonal shape has k = d, along the axes. */
typedef struct {
  size_t k;
  double *levels, floor_level;
} cli_noise;

/* Reads whichever of the flags above the command has, and then G. */
bool gradients_read(cli_job *job, cli_gradients *gradients);

/* Centres and scales G in place, so that its squares stay within the range of doubles. */
bool gradients_normalise(cli_job *job, cli_gradients *gradients);

/* Replaces x by (x - origin) / 2^exponent, with cells of order 1 at most, and returns the exponent,
   which is `least` or more. */
int gradients_rescale(cli_input *x, const double *origin, int least);

/* Folds G's scale into eta, and gives eta, trace and sigma a unit that suits all three. No KL
   depends on that unit. */
bool gradients_balance(cli_job *job, cli_gradients *gradients);

/* k is the smaller of --rank and the numerical rank, and `rest` the sum of the other eigenvalues. */
bool gradients_decompose(cli_job *job, bool with_directions, cli_gradients *gradients);
bool gradients_find_variances(cli_job *job, const cli_input *g, double **variances);
bool gradients_find_mean(cli_job *job, const cli_input *g, double **mean);

/* Says so if the tolerance may have hidden some directions of G. */
void gradients_note_rank(const cli_gradients *gradients);

bool gradients_kappa(cli_job *job, const cli_gradients *gradients, double *kappa);

/* Needs the variances for the diagonal shape, and the decomposition for the last three. */
bool gradients_shape_noise(cli_job *job, const cli_gradients *gradients, cli_shape shape,
                           cli_noise *noise);

#endif
