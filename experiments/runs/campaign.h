/* A preset's runs in one folder, each in the subfolder NAME-SEED. */
#ifndef LAB_CAMPAIGN_H
#define LAB_CAMPAIGN_H

#include "config/preset.h"

typedef struct {
  const char *data_folder; /* may be null, as for dataset_load */
  int workers, threads;    /* runs at a time (0 fills the cores), and threads in each */
} campaign_resources;

/* Trains those of runs `first` to `end` - 1 that are not finished. */
bool campaign_train(const preset *plan, size_t first, size_t end, const char *folder,
                    campaign_resources resources, io_error *error);

/* Copies the records of the finished runs in `sources` to `folder`, without their checkpoints. */
bool campaign_merge(const preset *plan, const char *const *sources, size_t source_count,
                    const char *folder, io_error *error);

#endif
