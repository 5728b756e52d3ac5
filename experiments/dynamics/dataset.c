#include "dynamics/dataset.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "io/idx.h"
#include "io/output.h"
#include "io/text.h"
#include "program/memory.h"

#define DEBIAN_FOLDER "/usr/share/datasets/fashion-mnist"

static bool read_part(const char *folder, const char *set, const char *kind, size_t rank,
                      io_idx *idx, io_error *error) {
  /* Some archivers unpack train-images-idx3-ubyte.gz as train-images.idx3-ubyte. */
  static const struct {
    char separator;
    const char *suffix;
  } SPELLINGS[] = {{'-', ""}, {'-', ".gz"}, {'.', ""}, {'.', ".gz"}};
  for (size_t i = 0; i < sizeof SPELLINGS / sizeof *SPELLINGS; i++) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%s%cidx%zu-ubyte%s", folder, set, kind,
             SPELLINGS[i].separator, rank, SPELLINGS[i].suffix);
    if (access(path, F_OK) != 0) continue;
    io_output_protect(path);
    if (!io_idx_read(path, idx, error)) return false;
    bool square = idx->shape[1] == NETWORK_SIDE && idx->shape[2] == NETWORK_SIDE;
    if (idx->rank == rank && (rank == 1 || square)) return true;
    return io_fail(error, "%s does not hold %s", path, rank == 1 ? "labels" : "28×28 images");
  }
  return io_fail(error,
                 "%s has no %s-%s-idx%zu-ubyte[.gz]. Install Fashion-MNIST with 'make setup' or "
                 "'apt-get install dataset-fashion-mnist', or point --data or ANISO_DATA to a "
                 "folder with its four IDX files",
                 folder, set, kind, rank);
}

static bool read_set(const char *folder, const char *name, labelled_images *set, io_error *error) {
  io_idx images = {0}, labels = {0};
  bool read = read_part(folder, name, "images", 3, &images, error) &&
              read_part(folder, name, "labels", 1, &labels, error);
  *set = (labelled_images){images.bytes, labels.bytes, images.shape[0]};
  if (!read) return false;
  if (labels.shape[0] != set->count) {
    return io_fail(error, "%s: %s has %zu images but %zu labels", folder, name, set->count,
                   labels.shape[0]);
  }
  for (size_t i = 0; i < set->count; i++) {
    if (set->labels[i] >= NETWORK_CLASSES) {
      return io_fail(error, "%s: label %zu of %s is %d, but the network has %d classes", folder,
                     i + 1, name, set->labels[i], NETWORK_CLASSES);
    }
  }
  return true;
}

static uLong extend_checksum(uLong checksum, const labelled_images *set) {
  checksum = crc32_z(checksum, set->images, set->count * NETWORK_PIXELS);
  return crc32_z(checksum, set->labels, set->count);
}

static void identify(const char *folder, dataset *data) {
  data_identity *identity = &data->identity;
  identity->checksum = (uint32_t)extend_checksum(extend_checksum(0, &data->train), &data->test);
  char path[PATH_MAX];
  if (identity->checksum == FASHION_MNIST_CHECKSUM || !realpath(folder, path)) return;
  const char *name = strrchr(path, '/') + 1;
  if (io_is_utf8(name)) snprintf(identity->folder, sizeof identity->folder, "%.*s", NAME_MAX, name);
}

bool dataset_load(const char *folder, dataset *data, io_error *error) {
  if (!folder) folder = getenv("ANISO_DATA");
  if (!folder || !*folder) folder = DEBIAN_FOLDER;
  *data = (dataset){0};
  if (!read_set(folder, "train", &data->train, error) ||
      !read_set(folder, "t10k", &data->test, error)) {
    dataset_free(data);
    return false;
  }
  identify(folder, data);
  return true;
}

void dataset_free(dataset *data) {
  free(data->train.images);
  free(data->train.labels);
  free(data->test.images);
  free(data->test.labels);
  *data = (dataset){0};
}

bool dataset_suits(const dataset *data, const run_settings *settings, io_error *error) {
  uint64_t needed = settings->train_examples;
  if (settings->bound != BOUND_NONE) needed += 2 * settings->means * settings->group;
  if (needed > data->train.count) {
    return io_fail(error, "%s needs %" PRIu64 " training images, but the data has %zu",
                   settings->bound != BOUND_NONE ? "the bound" : "train_examples", needed,
                   data->train.count);
  }
  if (settings->test_examples > data->test.count) {
    return io_fail(error, "test_examples is %" PRIu64 ", but the data has %zu test images",
                   settings->test_examples, data->test.count);
  }
  return true;
}

double dataset_chance_error(const dataset *data, const run_settings *settings) {
  size_t counts[NETWORK_CLASSES] = {0}, most = 0;
  for (size_t i = 0; i < settings->test_examples; i++) {
    size_t count = ++counts[data->test.labels[i]];
    if (count > most) most = count;
  }
  return (double)(settings->test_examples - most) / (double)settings->test_examples;
}

bool dataset_shuffle(const dataset *data, example_picker *picker, labelled_images *shuffled,
                     io_error *error) {
  size_t count = data->train.count;
  uint8_t *block = io_allocate((double)count, NETWORK_PIXELS + 1, "the split", error);
  if (!block) return false;
  *shuffled = (labelled_images){block, block + count * NETWORK_PIXELS, count};
  network_examples all =
      picker_choose(picker, STREAM_SPLIT, 0, dataset_slice(&data->train, 0, count), count);
  for (size_t i = 0; i < count; i++) {
    size_t source = all.indices[i];
    memcpy(block + i * NETWORK_PIXELS, all.images + source * NETWORK_PIXELS, NETWORK_PIXELS);
    shuffled->labels[i] = all.labels[source];
  }
  return true;
}

network_examples dataset_slice(const labelled_images *set, size_t first, size_t count) {
  return (network_examples){set->images + first * NETWORK_PIXELS, set->labels + first, NULL, count};
}

network_examples dataset_spare(const labelled_images *set, const run_settings *settings,
                               size_t half) {
  size_t count = (set->count - settings->train_examples) / 2;
  return dataset_slice(set, settings->train_examples + half * count, count);
}
