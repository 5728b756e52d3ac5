/* The flags, the input and the sampler that the commands on gradients share. */
#ifndef CLI_GRADIENTS_H
#define CLI_GRADIENTS_H

#include "aniso/judge.h"
#include "cli/job.h"

/* In the order of the columns of `aniso bound`. The names end with layered, which is not a
   sampler's, and null. */
extern const char *const SHAPE_NAMES[];
extern const aniso_noise_shape SHAPES[ANISO_NOISE_SHAPES];

/* clang-format off */
#define RANK_TOLERANCE_FLAG \
  {"tolerance", "T", "eigenvalues up to T times the largest count as zero", 0}
#define RANK_FLAGS \
  {"rank", "K", "use the K leading directions alone", 0}, \
  {"floor", NULL, "with --rank, keep one level of noise in all other directions", 0}, \
  {"cross-validated", NULL, "fit a floor, and a rank unless given, on rows left out in turn", 0}, \
  {"population", NULL, "take G for all the gradients there are, and leave no rows out", 0}, \
  RANK_TOLERANCE_FLAG
#define STEP_FLAGS(traits) \
  {"eta", "E", "the step size", traits}, \
  {"batch", "B", "the batch size", traits}, \
  {"samples", "N", "the size of the training set (default: the gradients in G)", 0}, \
  {"group", "K", "each row is the mean of K gradients (default 1)", 0}
#define TRACE_FLAG {"trace", "C", "the trace of the noise covariance", IO_FLAG_REQUIRED}
#define SIGMA_FLAG {"sigma", "S", "the variance of the fixed prior's isotropic noise", 0}
/* clang-format on */

typedef struct {
  /* From the flags. */
  aniso_fit fit;
  aniso_step step;
  double tolerance, trace;
  cli_input g;
  /* From gradients_reserve and gradients_fit. */
  double *work;
  size_t work_size;
  aniso_sampler sampler;
} cli_gradients;

/* Reads whichever of the flags above the command has, and then G. */
bool gradients_read(cli_job *job, cli_gradients *gradients);

/* Takes a workspace of the size that a query gave for gradients->fit. */
bool gradients_reserve(cli_job *job, cli_gradients *gradients, size_t work_size);

/* A G of less than full rank says too little of what lies outside its rows. With `needs_floor`, and
   unless --population, the fit to such a G is validated. */
bool gradients_fit(cli_job *job, cli_gradients *gradients, bool needs_floor);

bool gradients_shape(cli_job *job, cli_gradients *gradients, aniso_noise_shape shape);

/* job_check, with what the fit can add to the message. */
bool gradients_check(cli_job *job, const cli_gradients *gradients, aniso_status status);

/* Says so if G lacks directions, and with `of_noise` if EC and SREC noise does. */
void gradients_note_rank(const cli_gradients *gradients, bool of_noise);

#endif
