#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "dynamics/dataset.h"
#include "io/reader.h"
#include "io/writer.h"
#include "lab/commands.h"
#include "program/memory.h"
#include "runs/progress.h"
#include "runs/threads.h"

enum { BLOCK_ROWS = 256 };

static bool narrow(const char *path, const io_matrix *matrix, float *parameters, io_error *error) {
  if (matrix->rows * matrix->columns != CONVNET.parameter_count ||
      (matrix->rows != 1 && matrix->columns != 1)) {
    return io_fail(error, "%s is %zu×%zu, but the network has a flat vector of %zu parameters",
                   path, matrix->rows, matrix->columns, CONVNET.parameter_count);
  }
  for (size_t i = 0; i < CONVNET.parameter_count; i++) {
    if (fabs(matrix->values[i]) > FLT_MAX) {
      return io_fail(error, "%s: parameter %zu is too large for float32", path, i + 1);
    }
    parameters[i] = (float)matrix->values[i];
  }
  return true;
}

static bool read_parameters(const char *path, float *parameters, io_error *error) {
  io_matrix matrix = {0};
  io_output_protect(path);
  bool read = io_matrix_read(path, IO_READ_FINITE | IO_READ_SHAPED, &matrix, error) &&
              narrow(io_input_name(path), &matrix, parameters, error);
  io_matrix_free(&matrix);
  return read;
}

static bool stream_rows(network *net, const float *parameters, const labelled_images *set,
                        size_t count, io_writer *writer, io_error *error) {
  float *block =
      io_allocate(BLOCK_ROWS * (double)CONVNET.parameter_count, sizeof *block, "gradients", error);
  progress meter = progress_start(0);
  bool written = block != NULL;
  for (size_t first = 0; written && first < count; first += BLOCK_ROWS) {
    size_t rows = count - first < BLOCK_ROWS ? count - first : BLOCK_ROWS;
    if (progress_due(&meter)) progress_show(&meter, "gradients", (double)first / (double)count);
    double loss =
        network_group_gradients(net, parameters, dataset_slice(set, first, rows), 1, block);
    written = isfinite(loss) ? io_writer_put(writer, rows, block, error)
                             : io_fail(error, "the network overflows float32 at these parameters");
  }
  if (written && meter.shown > meter.started) progress_finish(&meter, "gradients");
  free(block);
  return written;
}

static bool write_gradients(const float *parameters, const labelled_images *set, size_t count,
                            int threads, const char *path, io_error *error) {
  if (count > set->count) {
    return io_fail(error, "--count is %zu, but the data has %zu training images", count,
                   set->count);
  }
  network *net = network_create(&CONVNET, NETWORK_PATH_BEST, threads_use(threads));
  if (!net) return io_fail(error, "out of memory for the network");
  io_writer writer = {0};
  bool written = io_writer_open(&writer, path, IO_FLOAT32, count, CONVNET.parameter_count, error) &&
                 stream_rows(net, parameters, set, count, &writer, error) &&
                 io_writer_commit(&writer, error);
  io_writer_discard(&writer);
  network_destroy(net);
  return written;
}

static int gradients(const io_arguments *arguments, io_error *error) {
  uint64_t count = 0, threads = 0;
  if (!io_flag_count(arguments, "count", 1, UINT32_MAX, &count, error) ||
      !io_flag_count(arguments, "threads", 1, MOST_THREADS, &threads, error)) {
    return IO_EXIT_USAGE;
  }
  float *parameters =
      io_allocate((double)CONVNET.parameter_count, sizeof *parameters, "the parameters", error);
  dataset data = {0};
  bool written = parameters &&
                 read_parameters(io_flag_text(arguments, "parameters"), parameters, error) &&
                 dataset_load(io_flag_text(arguments, "data"), &data, error) &&
                 write_gradients(parameters, &data.train, count, (int)threads,
                                 io_flag_text(arguments, "out"), error);
  dataset_free(&data);
  free(parameters);
  return written ? IO_EXIT_DONE : IO_EXIT_REFUSED;
}

const io_command GRADIENTS_COMMAND = {
    .name = "gradients",
    .usage = "--parameters W.npy --count N --out G.npy",
    .summary = "write the gradients of the first N training examples, one a row",
    .details =
        "Parameters and gradients are flat float32, in the order and layout of PyTorch's\n"
        "parameters() for the same network.",
    .example =
        "aniso-lab gradients --parameters srec-run/parameters.npy --count 500 --out G.npy\n"
        "aniso spectrum G.npy --rank 10",
    .flags =
        (const io_flag[]){{"parameters", "FILE", "11,330 numbers, as NPY or CSV", IO_FLAG_REQUIRED},
                          {"count", "N", "examples, in file order", IO_FLAG_REQUIRED},
                          {"out", "FILE", ".npy, .csv or - for standard output", IO_FLAG_REQUIRED},
                          DATA_FLAG,
                          ALL_THREADS_FLAG,
                          {0}},
    .run = gradients};
