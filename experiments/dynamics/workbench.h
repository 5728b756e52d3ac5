/* The network, the examples and the scratch arrays that the parts of a run share. */
#ifndef LAB_WORKBENCH_H
#define LAB_WORKBENCH_H

#include "aniso/status.h"
#include "dynamics/dataset.h"
#include "dynamics/picker.h"

/* How many gradients the network writes in one call. */
enum { WORKBENCH_CHUNK = 64 };

/* The most that any part asks for: gradients as doubles, kernel workspace, gradients as floats. */
typedef struct {
  size_t rows, work, float_rows;
} workbench_needs;

typedef struct {
  const run_settings *settings;
  size_t dimension; /* the model's parameter count, which is the order of Σ */
  const float *parameters;
  network *net;
  example_picker picker;
  labelled_images shuffled;    /* the data's training images, if the split is redrawn */
  uint8_t *labels;             /* of the training set, some perhaps randomised */
  network_examples train;      /* what the run descends on */
  network_examples estimation; /* what Σ is estimated from: `train`, unless there is a bound */
  network_examples held_out;   /* disjoint from both; only with a bound */
  network_examples test;
  float *chunk;   /* needs.float_rows × dimension, and at least WORKBENCH_CHUNK rows */
  double *rows;   /* needs.rows × dimension */
  double *values; /* needs.float_rows */
  double *work;
  size_t work_size;
} workbench;

void workbench_need(workbench_needs *needs, size_t rows, size_t work);
void workbench_need_floats(workbench_needs *needs, size_t rows);
double workbench_bytes(workbench_needs needs, size_t dimension);

/* `bench` starts zeroed, and is freed even after a failure. */
bool workbench_create(workbench *bench, const run_settings *settings, const dataset *data,
                      const float *parameters, workbench_needs needs, int threads, io_error *error);
void workbench_free(workbench *bench);

/* Fills `rows` with the mean gradients of consecutive groups of `examples`, which has indices. */
void workbench_means(workbench *bench, network_examples examples, size_t group);

/* The same into `chunk`, as the network gives them. Passes over floats take half the time. */
void workbench_float_means(workbench *bench, network_examples examples, size_t group);

/* Σ is `group` times the covariance of `count` means in `rows`. This gives its trace. */
aniso_status workbench_trace(workbench *bench, size_t count, size_t group, double *trace);

/* The tolerance of a spectrum that the Gram matrix resolves. A finer one costs an SVD. */
double workbench_tolerance(const workbench *bench, size_t count);

/* Puts Σ's eigenvalues, from the means in `chunk`, in `values`, with zeros up to `count`. */
aniso_status workbench_spectrum(workbench *bench, size_t count, size_t group, size_t ddof,
                                size_t *rank);

#endif
