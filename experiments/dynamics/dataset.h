/* Fashion-MNIST, or any folder of IDX files with its layout. */
#ifndef LAB_DATASET_H
#define LAB_DATASET_H

#include <limits.h>

#include "config/settings.h"
#include "dynamics/picker.h"

typedef struct {
  uint8_t *images, *labels;
  size_t count;
} labelled_images;

#define FASHION_MNIST_CHECKSUM 3349764903U

typedef struct {
  uint32_t checksum;         /* CRC-32 of the images and labels, which ties a run to its data */
  char folder[NAME_MAX + 1]; /* the last part of its path; empty for Fashion-MNIST, or if unknown */
} data_identity;

typedef struct {
  labelled_images train, test;
  data_identity identity;
} dataset;

/* A null `folder` means $ANISO_DATA, or else the folder of Debian's package. */
bool dataset_load(const char *folder, dataset *data, io_error *error);
void dataset_free(dataset *data);

/* Refuses settings that need more examples than there are. */
bool dataset_suits(const dataset *data, const run_settings *settings, io_error *error);

/* The test error of always guessing the commonest label. */
double dataset_chance_error(const dataset *data, const run_settings *settings);

/* A copy of the training images in an order that the picker's seed draws. `images` holds the labels
   too, and is the one block to free. */
bool dataset_shuffle(const dataset *data, example_picker *picker, labelled_images *shuffled,
                     io_error *error);

network_examples dataset_slice(const labelled_images *set, size_t first, size_t count);

/* The training images that a run does not train on, in two halves: half 0 estimates the noise of a
   bound, and half 1 evaluates its KL. */
network_examples dataset_spare(const labelled_images *set, const run_settings *settings,
                               size_t half);

#endif
