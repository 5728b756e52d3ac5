#include "dynamics/workbench.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "aniso/covariance.h"
#include "aniso/spectrum.h"
#include "program/memory.h"
#include "program/random.h"

void workbench_need(workbench_needs *needs, size_t rows, size_t work) {
  if (rows > needs->rows) needs->rows = rows;
  if (work > needs->work) needs->work = work;
}

void workbench_need_floats(workbench_needs *needs, size_t rows) {
  if (rows > needs->float_rows) needs->float_rows = rows;
}

static double floats_of(workbench_needs needs, size_t dimension) {
  workbench_need_floats(&needs, WORKBENCH_CHUNK);
  return (double)needs.float_rows * (double)dimension;
}

static double doubles_of(workbench_needs needs, size_t dimension) {
  return (double)needs.rows * (double)dimension + (double)needs.float_rows + (double)needs.work;
}

double workbench_bytes(workbench_needs needs, size_t dimension) {
  return doubles_of(needs, dimension) * sizeof(double) +
         floats_of(needs, dimension) * sizeof(float);
}

static void randomise_labels(workbench *bench) {
  network_examples chosen = picker_choose(&bench->picker, STREAM_RELABELLED, 0, bench->train,
                                          bench->settings->random_labels);
  for (size_t i = 0; i < chosen.count; i++) {
    bench->labels[chosen.indices[i]] =
        (uint8_t)io_random_below(bench->settings->seed, STREAM_NEW_LABELS, i, NETWORK_CLASSES);
  }
}

static bool choose_examples(workbench *bench, const dataset *data, io_error *error) {
  const run_settings *settings = bench->settings;
  if (!dataset_suits(data, settings, error) ||
      !picker_create(&bench->picker, settings->seed, data->train.count, error)) {
    return false;
  }
  const labelled_images *images = settings->redraw_split ? &bench->shuffled : &data->train;
  if (settings->redraw_split && !dataset_shuffle(data, &bench->picker, &bench->shuffled, error)) {
    return false;
  }
  bench->labels = io_allocate((double)settings->train_examples, 1, "the labels", error);
  if (!bench->labels) return false;
  memcpy(bench->labels, images->labels, settings->train_examples);
  bench->train = dataset_slice(images, 0, settings->train_examples);
  bench->train.labels = bench->labels;
  randomise_labels(bench);
  bench->test = dataset_slice(&data->test, 0, settings->test_examples);
  bench->estimation = bench->train;
  if (settings->bound != BOUND_NONE) {
    bench->estimation = dataset_spare(images, settings, 0);
    bench->held_out = dataset_spare(images, settings, 1);
  }
  return true;
}

bool workbench_create(workbench *bench, const run_settings *settings, const dataset *data,
                      const float *parameters, workbench_needs needs, int threads,
                      io_error *error) {
  bench->settings = settings;
  bench->dimension = settings->model->parameter_count;
  bench->parameters = parameters;
  if (!choose_examples(bench, data, error)) return false;
  bench->chunk =
      io_allocate(floats_of(needs, bench->dimension), sizeof(float), "the gradients", error);
  if (!bench->chunk) return false;
  bench->rows =
      io_allocate(doubles_of(needs, bench->dimension), sizeof(double), "the covariance", error);
  if (!bench->rows) return false;
  bench->values = bench->rows + needs.rows * bench->dimension;
  bench->work = bench->values + needs.float_rows;
  bench->work_size = needs.work;
  bench->net = network_create(settings->model, NETWORK_PATH_BEST, threads);
  return bench->net || io_fail(error, "out of memory for the network");
}

void workbench_free(workbench *bench) {
  if (bench->net) network_destroy(bench->net);
  picker_free(&bench->picker);
  free(bench->shuffled.images);
  free(bench->labels);
  free(bench->chunk);
  free(bench->rows);
}

/* Writes the means from number `first` on, a chunk at most, and returns how many. */
static size_t write_means(workbench *bench, network_examples examples, size_t group, size_t first,
                          float *means) {
  size_t left = examples.count / group - first;
  size_t rows = left < WORKBENCH_CHUNK ? left : WORKBENCH_CHUNK;
  examples.indices += first * group;
  examples.count = rows * group;
  network_group_gradients(bench->net, bench->parameters, examples, group, means);
  return rows;
}

void workbench_float_means(workbench *bench, network_examples examples, size_t group) {
  for (size_t first = 0; first < examples.count / group; first += WORKBENCH_CHUNK)
    write_means(bench, examples, group, first, bench->chunk + first * bench->dimension);
}

void workbench_means(workbench *bench, network_examples examples, size_t group) {
  for (size_t first = 0; first < examples.count / group; first += WORKBENCH_CHUNK) {
    size_t rows = write_means(bench, examples, group, first, bench->chunk);
    double *widened = bench->rows + first * bench->dimension;
#pragma omp parallel for simd num_threads(network_threads(bench->net))
    for (size_t i = 0; i < rows * bench->dimension; i++) widened[i] = bench->chunk[i];
  }
}

aniso_status workbench_trace(workbench *bench, size_t count, size_t group, double *trace) {
  aniso_status status = aniso_total_variance(count, bench->dimension, bench->rows, 1, trace,
                                             bench->work, bench->work_size);
  if (status == ANISO_OK) *trace *= (double)group;
  return status;
}

double workbench_tolerance(const workbench *bench, size_t count) {
  return (double)(count + bench->dimension + 16) * DBL_EPSILON;
}

aniso_status workbench_spectrum(workbench *bench, size_t count, size_t group, size_t ddof,
                                size_t *rank) {
  memset(bench->values, 0, count * sizeof *bench->values);
  aniso_status status = aniso_spectrum_f32(
      count, bench->dimension, bench->chunk, bench->dimension, 0, ddof, 0, 0,
      workbench_tolerance(bench, count), bench->values, NULL, rank, bench->work, bench->work_size);
  for (size_t i = 0; i < count; i++) bench->values[i] *= (double)group;
  return status;
}
