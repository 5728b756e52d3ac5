#include "cli/tolerance.h"

#include <float.h>
#include <math.h>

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
