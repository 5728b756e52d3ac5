/* The input is a run's five readable files, with a form feed between them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz/support.h"
#include "runs/path.h"
#include "runs/record.h"

static const char *const FILES[] = {"run.json",     "metrics.csv",     "spectra.csv",
                                    "schedule.csv", "eigenvalues.csv", NULL};
static char folder[] = "/tmp/aniso-fuzz-XXXXXX";

static void remove_folder(void) {
  for (const char *const *name = FILES; *name; name++) unlink(path_in(folder, *name).text);
  rmdir(folder);
}

static void store(const uint8_t *data, size_t size) {
  static bool made = false;
  made = made || (mkdtemp(folder) && atexit(remove_folder) == 0);
  for (const char *const *name = FILES; *name; name++) {
    const uint8_t *end = memchr(data, '\f', size);
    size_t length = end ? (size_t)(end - data) : size;
    unlink(path_in(folder, *name).text);
    FILE *file = fopen(path_in(folder, *name).text, "wb");
    fuzz_require(file && fwrite(data, 1, length, file) == length && fclose(file) == 0,
                 "the input is stored");
    data += length + (end != NULL);
    size -= length + (end != NULL);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  store(data, size);
  io_error error;
  run_settings settings = settings_defaults();
  settings.spectrum_every = 10000;
  fuzz_require(settings_resolve(&settings, &error), "the settings are valid");
  run_record record;
  bool found = false;
  if (record_inspect(folder, &settings, &record, &found, &error) &&
      record_read_tables(folder, &record, &error)) {
    fuzz_require(record.metrics.rows > 0 && record.spectra.rows > 0, "the tables have rows");
  } else {
    fuzz_require_message(&error, folder);
  }
  record_free(&record);
  return 0;
}
