#include "cli/tolerance.h"

#include <float.h>
#include <math.h>

enum { FEWEST_DIGITS = 6 };

static double rounding_of_digits(size_t digits) {
  return digits > DBL_DIG ? 0 : 5 * pow(10, -fmax(FEWEST_DIGITS, (double)digits));
}

static bool holds_only_floats(const cli_input *matrix) {
  for (size_t i = 0; i < matrix->rows * matrix->columns; i++) {
    double value = matrix->values[i];
    if (fabs(value) > FLT_MAX || (double)(float)value != value) return false;
  }
  return true;
}

/* With a fixed number of decimals, the smallest variance is the one with the fewest digits. */
static double rounding_of_decimals(size_t decimals, const cli_input *matrix) {
  if (decimals == 0 || matrix->rows != matrix->columns) return 0;
  double smallest = INFINITY;
  for (size_t i = 0; i < matrix->rows; i++) {
    double variance = matrix->values[i * matrix->columns + i];
    if (variance > 0) smallest = fmin(smallest, variance);
  }
  return fmin(pow(10, -(double)decimals) / 2 / smallest, rounding_of_digits(FEWEST_DIGITS));
}

/* A float32 stays one when it is widened, or printed with up to 9 digits, or with all of them. */
double tolerance_rounding(const cli_input *matrix) {
  const io_storage *s = &matrix->storage;
  if (!s->is_text && !s->float_size) return 0;
  if (!s->is_text && s->float_size < sizeof(float)) return rounding_of_digits(0);
  size_t digits = !s->is_text ? DBL_DECIMAL_DIG : s->digits;
  bool single = digits <= FLT_DECIMAL_DIG || holds_only_floats(matrix);
  double printed = fmax(rounding_of_digits(digits), rounding_of_decimals(s->decimals, matrix));
  return fmax(printed, single ? FLT_EPSILON : 0);
}

bool tolerance_read(cli_job *job, double *tolerance) {
  *tolerance = ANISO_DEFAULT_TOLERANCE;
  return job_not_negative(job, "tolerance", tolerance) &&
         (*tolerance < 1 || io_fail(job->error, "--tolerance must be below 1"));
}

static bool is_beyond_tolerance(aniso_status status) {
  return status == ANISO_ASYMMETRIC || status == ANISO_INDEFINITE;
}

bool tolerance_loosen(aniso_status status, size_t order, double rounding, double *tolerance) {
  /* Mirrored cells may round apart, and an eigenvalue moves by up to rounding·√d of the largest. */
  double allowed = 2 * rounding * sqrt((double)order);
  if (!is_beyond_tolerance(status) || *tolerance >= 0 || rounding < DBL_EPSILON) return false;
  *tolerance = allowed;
  return true;
}

bool tolerance_check(cli_job *job, const char *name, aniso_status status, double tolerance) {
  if (status == ANISO_OK && tolerance >= 0 && !job_has(job, "tolerance")) {
    io_note("%s: allowed for rounded input, with a tolerance of %.2g", name, tolerance);
  }
  if (job_check(job, name, status)) return true;
  if (is_beyond_tolerance(status)) {
    if (tolerance >= 0) io_describe(job->error, "%s, %.2g", job->error->text, tolerance);
    io_describe(job->error, "%s (--tolerance sets it)", job->error->text);
  }
  return false;
}
