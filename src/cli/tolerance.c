#include "cli/tolerance.h"

#include <stdio.h>

#include "cli/precision.h"

typedef struct {
  char text[200];
} phrase;

bool tolerance_read(cli_job *job, double *tolerance) {
  *tolerance = ANISO_DEFAULT_TOLERANCE;
  return job_not_negative(job, "tolerance", tolerance) &&
         (*tolerance < 1 || io_fail(job->error, "--tolerance must be below 1"));
}

static phrase describe(const cli_input *matrix, aniso_finding finding) {
  size_t i = finding.row, j = finding.column, d = matrix->columns;
  double cell = matrix->values[i * d + j], mirror = matrix->values[j * d + i];
  phrase said;
  if (finding.flaw == ANISO_FLAW_ASYMMETRY) {
    snprintf(said.text, sizeof said.text,
             "row %zu, column %zu differs from its mirror image by %.2g in correlation", i + 1,
             j + 1, finding.violation);
  } else if (finding.flaw == ANISO_FLAW_CORRELATION) {
    snprintf(said.text, sizeof said.text,
             "row %zu, column %zu is a correlation of %.6g, which is beyond 1 by %.2g", i + 1,
             j + 1, (cell < 0 ? -1 : 1) * (1 + finding.violation), finding.violation);
  } else if (finding.flaw == ANISO_FLAW_EIGENVALUE) {
    snprintf(said.text, sizeof said.text,
             "the correlations have an eigenvalue of %.2g, mostly along columns %zu and %zu",
             -finding.violation, i + 1, j + 1);
  } else if (finding.violation <= finding.allowed) {
    snprintf(said.text, sizeof said.text, "column %zu, whose variance is %.2g, is a constant",
             i + 1, matrix->values[i * d + i]);
  } else if (i == j) {
    snprintf(said.text, sizeof said.text, "row %zu, column %zu is a variance of %.6g", i + 1, j + 1,
             cell);
  } else {
    snprintf(said.text, sizeof said.text,
             "column %zu has no variance, but a covariance of %.6g with column %zu", i + 1,
             cell != 0 ? cell : mirror, j + 1);
  }
  return said;
}

/* A caller's tolerance finds nothing, so the rule is asked where the matrix is at fault. */
static bool inspect(cli_job *job, const cli_input *matrix, aniso_finding *finding) {
  size_t work_size = aniso_inspect_workspace(matrix->rows);
  double *work;
  if (!JOB_TAKE(job, "the inspection", {&work, cells(1, work_size)})) return false;
  aniso_inspect(matrix->rows, matrix->values, input_precision(matrix), finding, work, work_size);
  return true;
}

bool tolerance_refuse(cli_job *job, const cli_input *matrix, aniso_status status, double tolerance,
                      aniso_finding finding) {
  const char *cause = aniso_strerror(status);
  if (tolerance < 0) {
    return io_fail(
        job->error,
        "%s: %s: %s; the limit for its precision is %.2g (--tolerance replaces the rule)",
        matrix->name, cause, describe(matrix, finding).text, finding.allowed);
  }
  if (!inspect(job, matrix, &finding)) return false;
  return io_fail(job->error, "%s: %s, %.2g: %s", matrix->name, cause, tolerance,
                 finding.violation > 0 ? describe(matrix, finding).text
                                       : "it is off by no more than the rounding of doubles");
}

void tolerance_note(const cli_input *matrix, double tolerance, aniso_finding finding) {
  if (tolerance >= 0) return;
  if (finding.violation > 0) {
    io_note("%s: allowed for rounded input: %s", matrix->name, describe(matrix, finding).text);
  }
  if (finding.rank < matrix->rows) {
    io_note("%s: the numerical rank is %zu of %zu", matrix->name, finding.rank, matrix->rows);
  }
}

bool tolerance_check(cli_job *job, const cli_input *matrix, aniso_status status, double tolerance,
                     const aniso_finding *finding) {
  if (is_beyond_tolerance(status))
    return tolerance_refuse(job, matrix, status, tolerance, *finding);
  if (!job_check(job, matrix->name, status)) return false;
  tolerance_note(matrix, tolerance, *finding);
  return true;
}
