/* aniso gap and aniso descent: what the noise costs in generalisation and in training. */
#include <float.h>
#include <math.h>

#include "cli/commands.h"
#include "cli/gradients.h"

static bool gap(cli_job *job) {
  cli_input kls;
  double loss_range = 1, *column, *bounds;
  job->read_options &= ~(unsigned)IO_READ_FINITE;
  if (!job_not_negative(job, "loss-range", &loss_range) ||
      !job_read(job, job->arguments->operands[0], &kls) ||
      !JOB_TAKE(job, "the bounds", {&column, cells(1, kls.rows)},
                {&bounds, cells(1, kls.columns)})) {
    return false;
  }
  for (size_t j = 0; j < kls.columns; j++) {
    for (size_t i = 0; i < kls.rows; i++) {
      column[i] = kls.values[i * kls.columns + j];
      if (column[i] >= 0) continue;
      return io_fail(job->error, "%s, row %zu, column %zu: a KL cannot be %s", kls.name, i + 1,
                     j + 1, isnan(column[i]) ? "NaN" : "negative");
    }
    if (!job_check(job, kls.name,
                   aniso_generalization_bound(kls.rows, column, loss_range, bounds + j))) {
      return false;
    }
  }
  return job_write(job, 1, kls.columns, bounds);
}

/* Past 2 to this power, the curvature βη/2 is the same double as βη/2 - 1. */
enum { STEEP_EXPONENT = 64 };

/* Returns ‖x‖² in units of 4^exponent. */
static double scaled_norm_squared(size_t d, const double *x, int *exponent) {
  double largest = DBL_MIN, sum = 0;
  for (size_t j = 0; j < d; j++) largest = fmax(largest, fabs(x[j]));
  *exponent = ilogb(largest);
  for (size_t j = 0; j < d; j++) sum += pow(ldexp(x[j], -*exponent), 2);
  return sum;
}

/* The bound has a term for the mean, the covariance and the noise. Their scales are unrelated, so
   each is found alone, with the powers of two set aside. */
static bool sum_descent_terms(cli_job *job, const cli_gradients *gradients, double smoothness,
                              double gradient_trace, double *sum) {
  int eta_exponent, beta_exponent, mean_exponent;
  double eta = frexp(gradients->eta, &eta_exponent), beta = frexp(smoothness, &beta_exponent);
  double norm_squared =
      scaled_norm_squared(gradients->g.columns, gradients->origin, &mean_exponent);
  int curvature = smoothness > 0 ? eta_exponent + beta_exponent : 0;
  int excess = curvature > STEEP_EXPONENT ? curvature - STEEP_EXPONENT : 0;
  const struct {
    double smoothness, norm_squared, gradient_trace, noise_trace;
    int exponent;
  } terms[] = {{ldexp(beta, curvature - excess), norm_squared, 0, 0,
                eta_exponent + excess + 2 * mean_exponent},
               {beta, 0, gradient_trace, 0, eta_exponent + curvature + 2 * gradients->exponent},
               {smoothness, 0, 0, gradients->trace, 0}};
  aniso_status status = ANISO_OK;
  *sum = 0;
  for (size_t i = 0; status == ANISO_OK && i < sizeof terms / sizeof *terms; i++) {
    double term = 0;
    status = aniso_descent_bound(eta, gradients->batch, gradients->samples, terms[i].smoothness,
                                 terms[i].norm_squared, terms[i].gradient_trace,
                                 terms[i].noise_trace, &term);
    *sum += ldexp(term, terms[i].exponent);
  }
  return job_check(job, gradients->g.name, isfinite(*sum) ? status : ANISO_OVERFLOW);
}

static bool descent(cli_job *job) {
  cli_gradients gradients;
  double smoothness = 0, gradient_trace = 0, result, *variances;
  if (!job_not_negative(job, "smoothness", &smoothness) || !gradients_read(job, &gradients) ||
      !gradients_normalise(job, &gradients) ||
      !gradients_find_variances(job, &gradients.g, &variances)) {
    return false;
  }
  for (size_t j = 0; j < gradients.g.columns; j++) gradient_trace += variances[j];
  return sum_descent_terms(job, &gradients, smoothness, gradient_trace, &result) &&
         job_write(job, 1, IO_VECTOR, &result);
}

JOB_ENTRY(gap)
JOB_ENTRY(descent)

const io_command gap_command = {
    .name = "gap",
    .usage = "KLS [--loss-range R]",
    .summary = "The bound on the generalisation gap, from the KL of every step.",
    .details =
        "KLS holds one step a row, as 'aniso bound' prints them; with its --sigma, give --kl too.\n"
        "Each column gets the bound R * sqrt(sum / 2).",
    .example = "aniso gap step-kls.csv",
    .flags =
        (const io_flag[]){{"loss-range", "R", "the largest loss less the smallest (default 1)", 0},
                          JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_gap};

const io_command descent_command = {
    .name = "descent",
    .usage = "G --trace C --eta E --batch B --smoothness BETA [--samples N]",
    .summary = "The bound on the expected change of the training risk in one step.",
    .details = "The mean of G's rows is the full gradient. A negative result guarantees descent.",
    .example = "aniso descent gradients.npy --trace 0.1 --eta 0.07 --batch 20 --smoothness 10",
    .flags = (const io_flag[]){TRACE_FLAG,
                               STEP_FLAGS(IO_FLAG_REQUIRED),
                               {"smoothness", "BETA",
                                "the Lipschitz constant of the risk's gradient", IO_FLAG_REQUIRED},
                               JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_descent};
