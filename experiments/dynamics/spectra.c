#include "dynamics/spectra.h"

#include <math.h>
#include <string.h>

#include "aniso/spectrum.h"
#include "dynamics/single.h"

static void need_spectrum(const run_settings *s, workbench_needs *needs, size_t count) {
  workbench_need(needs, 0, aniso_spectrum_coarse_workspace(count, s->model->parameter_count, 0));
  workbench_need_floats(needs, count);
}

void spectra_needs(const run_settings *s, workbench_needs *needs) {
  if (s->exact_spectrum) need_spectrum(s, needs, s->train_examples);
  if (s->spectrum_every) need_spectrum(s, needs, s->spectrum_means);
  if (s->spectrum_every && s->spectrum_roundoff) {
    need_spectrum(s, needs, s->means);
    workbench_need(needs, 0, single_workspace(s->means, s->model->parameter_count));
  }
}

static void keep_eigenvalues(const double *summary, const double *values, size_t count,
                             spectra_rows *measured) {
  double row[EIGENVALUE_COLUMNS];
  memcpy(row, summary, EIGENVALUE_INDEX * sizeof *row);
  io_error ignored;
  for (size_t i = 0; i < count; i++) {
    row[EIGENVALUE_INDEX] = (double)(i + 1);
    row[EIGENVALUE_VALUE] = values[i];
    if (!table_append(measured->eigenvalues, 1, row, &ignored)) measured->failed = true;
  }
}

static void summarise(const workbench *bench, uint64_t step, size_t count, size_t group, int bits,
                      size_t rank, spectra_rows *measured) {
  double *row = measured->rows[measured->count++];
  size_t index = bench->settings->spectrum_index;
  /* Centring costs one dimension, whatever rounding leaves there. */
  if (rank >= count) rank = count - 1;
  row[SPECTRUM_STEP] = (double)step;
  row[SPECTRUM_MEANS] = (double)count;
  row[SPECTRUM_GROUP] = (double)group;
  row[SPECTRUM_BITS] = bits;
  row[SPECTRUM_RANK] = (double)rank;
  row[SPECTRUM_FIRST] = bench->values[0];
  row[SPECTRUM_INDEXED] = bench->values[index - 1];
  double trace = 0, root_trace = 0, leading = 0;
  for (size_t i = 0; i < rank; i++) {
    trace += bench->values[i];
    root_trace += sqrt(bench->values[i]);
    if (i < index) leading = trace;
  }
  row[SPECTRUM_TRACE] = trace;
  row[SPECTRUM_ROOT_TRACE] = root_trace;
  row[SPECTRUM_LEADING_SHARE] = rank ? leading / trace : 1;
  if (measured->eigenvalues) keep_eigenvalues(row, bench->values, count, measured);
}

static aniso_status measure(workbench *bench, uint64_t step, size_t count, size_t group,
                            size_t ddof, spectra_rows *measured) {
  workbench_float_means(
      bench, picker_choose(&bench->picker, STREAM_SPECTRUM, step, bench->train, count * group),
      group);
  size_t rank = 0;
  aniso_status status = workbench_spectrum(bench, count, group, ddof, &rank);
  if (status == ANISO_OK) summarise(bench, step, count, group, 64, rank, measured);
  return status;
}

/* The estimator that shapes the noise, in both precisions and from the same means. */
static aniso_status measure_roundoff(workbench *bench, uint64_t step, spectra_rows *measured) {
  const run_settings *s = bench->settings;
  aniso_status status = measure(bench, step, s->means, s->group, 1, measured);
  size_t rank = 0;
  if (status == ANISO_OK && single_spectrum(bench, s->means, s->group, &rank)) {
    summarise(bench, step, s->means, s->group, 32, rank, measured);
  }
  return status;
}

aniso_status spectra_measure(workbench *bench, uint64_t step, spectra_rows *measured) {
  const run_settings *s = bench->settings;
  aniso_status status = ANISO_OK;
  if (s->spectrum_every && (step % s->spectrum_every == 0 || step == s->steps)) {
    status = measure(bench, step, s->spectrum_means, s->spectrum_group, 1, measured);
    if (status == ANISO_OK && s->spectrum_roundoff)
      status = measure_roundoff(bench, step, measured);
  }
  if (status == ANISO_OK && s->exact_spectrum && step == s->steps) {
    status = measure(bench, step, s->train_examples, 1, 0, measured);
  }
  return status;
}
