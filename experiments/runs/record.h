/* The readable files of a run's folder: run.json, metrics.csv, spectra.csv, eigenvalues.csv and
   schedule.csv. */
#ifndef LAB_RECORD_H
#define LAB_RECORD_H

#include "dynamics/dataset.h"
#include "dynamics/state.h"

/* What computed the run. Equal settings, data and origin give equal bytes. */
typedef struct {
  char version[32], backend[32], compiler[64], network[32];
  char processor[128]; /* empty in a record that does not say */
  int threads;
} run_origin;

typedef struct {
  run_settings settings;
  data_identity data;
  double chance_error; /* as for balanced classes, in a record that does not say */
  run_origin origin;
  run_status status;
  uint64_t step;
  table metrics, spectra, schedule;
  table eigenvalues; /* no rows in a record that lacks the file */
} run_record;

const char *record_status_name(run_status status);

/* Writes run.json last, so that a record that says it is finished has all its rows. */
bool record_write(const char *folder, const run_record *record, io_error *error);

/* No checkpoint holds these, so a run writes them before the checkpoint that ends it. */
bool record_write_eigenvalues(const char *folder, const table *eigenvalues, io_error *error);

/* Reads run.json alone, and refuses a folder that was made with other settings, or that holds a
   run's other files without it. A folder with no run gives an unfinished record at step 0, and sets
   `found` to false. */
bool record_inspect(const char *folder, const run_settings *settings, run_record *record,
                    bool *found, io_error *error);

/* True if the last row of spectra is from all the training gradients. */
bool record_has_exact_spectrum(const run_record *record);

/* Adds the tables to an inspected record. Free it even after a failure. */
bool record_read_tables(const char *folder, run_record *record, io_error *error);
void record_free(run_record *record);

#endif
