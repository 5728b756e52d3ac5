/* Pairing the columns of inputs by name. */
#include <stdlib.h>
#include <string.h>

#include "cli/job.h"
#include "io/names.h"
#include "program/memory.h"

static void gather(size_t count, const size_t *order, size_t stride, double *cells, double *spare) {
  for (size_t j = 0; j < count; j++) spare[j] = cells[order[j] * stride];
  for (size_t j = 0; j < count; j++) cells[j * stride] = spare[j];
}

static bool reorder(cli_job *job, const cli_input *model, cli_input *input, bool *moved) {
  size_t d = input->columns, *order = io_allocate((double)d, sizeof *order, "names", job->error);
  double *spare = io_allocate((double)d, sizeof *spare, "names", job->error);
  bool done = order && spare &&
              io_names_match(d, (io_named){model->name, model->names},
                             (io_named){input->name, input->names}, order, job->error);
  bool moves = false;
  for (size_t j = 0; done && j < d; j++) moves |= order[j] != j;
  for (size_t i = 0; moves && i < input->rows; i++) {
    gather(d, order, 1, input->values + i * d, spare);
  }
  for (size_t j = 0; moves && input->is_square && j < d; j++) {
    gather(d, order, d, input->values + j, spare);
  }
  *moved |= moves;
  free(order);
  free(spare);
  return done;
}

static bool has_real_names(const cli_input *input) {
  return input->names && !io_names_only_count(input->columns, input->names);
}

bool job_align(cli_job *job, cli_input *const *inputs) {
  const cli_input *first = NULL, *model = NULL, *unnamed = NULL;
  bool moved = false;
  for (cli_input *const *each = inputs; *each; each++) {
    const cli_input *input = *each;
    if (!input->values) continue;
    if (!first) first = input;
    if (input->columns != first->columns) {
      return io_fail(job->error, "%s has dimension %zu, but %s has %zu", input->name,
                     input->columns, first->name, first->columns);
    }
    if (!input->names) unnamed = input;
    if (input->names && (!model || (!has_real_names(model) && has_real_names(input)))) {
      model = input;
    }
  }
  for (cli_input *const *each = inputs; model && *each; each++) {
    cli_input *input = *each;
    if (input->names && !reorder(job, model, input, &moved)) return false;
    if (input->values) input->names = model->names;
  }
  return !moved || !unnamed || job_refuse_unnamed(job, unnamed->name);
}

bool job_refuse_unnamed(cli_job *job, const char *name) {
  return io_fail(job->error, "%s has no names, and the other inputs differ in their order", name);
}

bool job_align_rows(cli_job *job, const char *const *labels, cli_input *input) {
  size_t d = input->columns, *order = io_allocate((double)d, sizeof *order, "names", job->error);
  double *spare = io_allocate((double)d, sizeof *spare, "names", job->error);
  io_error other_names;
  bool done = order && spare;
  if (done && io_names_match(d, (io_named){input->name, input->names},
                             (io_named){input->name, labels}, order, &other_names)) {
    for (size_t j = 0; j < d; j++) gather(d, order, d, input->values + j, spare);
  }
  free(order);
  free(spare);
  return done;
}
