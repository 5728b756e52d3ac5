#include "runs/record.h"

#include <stdlib.h>
#include <string.h>

#include "io/output.h"
#include "io/reader.h"
#include "program/choice.h"
#include "runs/path.h"

enum { FORMAT = 1 };

static const char *const STATUSES[] = {"unfinished", "finished", "diverged", NULL};

typedef struct {
  const char *file;
  int digits;
  const char *names[METRIC_COLUMNS]; /* after the first column, `format` */
} table_layout;

static const table_layout METRICS = {
    "metrics.csv",
    9,
    {"step", "train_loss", "train_error", "test_loss", "test_error", "gradient_trace",
     "noise_trace", "realised_trace", "top_share", "kl", "kl_error"}};
static const table_layout SPECTRA = {"spectra.csv",
                                     9,
                                     {"step", "means", "group", "bits", "rank", "first", "indexed",
                                      "trace", "root_trace", "leading_share"}};
static const table_layout EIGENVALUES = {
    "eigenvalues.csv", 6, {"step", "means", "group", "bits", "rank", "index", "value"}};
/* A replay takes these numbers, so they keep every bit. */
static const table_layout SCHEDULE = {"schedule.csv", 17, {"noise_trace"}};

const char *record_status_name(run_status status) { return STATUSES[status]; }

static bool write_table(const char *folder, const table_layout *layout, const table *numbers,
                        io_error *error) {
  if (numbers->rows == 0) return true;
  io_output output;
  if (!io_output_open(&output, path_in(folder, layout->file).text, error)) return false;
  fputs("format", output.stream);
  for (size_t c = 0; c < numbers->columns; c++) fprintf(output.stream, ",%s", layout->names[c]);
  for (size_t r = 0; r < numbers->rows; r++) {
    fprintf(output.stream, "\n%d", FORMAT);
    for (size_t c = 0; c < numbers->columns; c++) {
      fprintf(output.stream, ",%.*g", layout->digits, table_row(numbers, r)[c]);
    }
  }
  fputc('\n', output.stream);
  return io_output_commit(&output, error);
}

static bool write_summary(const char *folder, const run_record *record, io_error *error) {
  const run_origin *origin = &record->origin;
  json_t *root = json_pack(
      "{si ss sI so sI ss* sf s{ss ss ss ss ss* si}}", "format", FORMAT, "status",
      STATUSES[record->status], "step", (json_int_t)record->step, "settings",
      settings_to_json(&record->settings), "data_checksum", (json_int_t)record->data.checksum,
      "data_folder", *record->data.folder ? record->data.folder : NULL, "chance_error",
      record->chance_error, "versions", "aniso", origin->version, "backend", origin->backend,
      "compiler", origin->compiler, "network", origin->network, "processor",
      *origin->processor ? origin->processor : NULL, "threads", origin->threads);
  if (!root) return io_fail(error, "out of memory for run.json");
  io_output output;
  bool written = io_output_open(&output, path_in(folder, "run.json").text, error);
  if (written) {
    json_dumpf(root, output.stream, JSON_INDENT(2));
    fputc('\n', output.stream);
    written = io_output_commit(&output, error);
  }
  json_decref(root);
  return written;
}

bool record_write_eigenvalues(const char *folder, const table *eigenvalues, io_error *error) {
  return write_table(folder, &EIGENVALUES, eigenvalues, error);
}

bool record_write(const char *folder, const run_record *record, io_error *error) {
  return write_table(folder, &METRICS, &record->metrics, error) &&
         write_table(folder, &SPECTRA, &record->spectra, error) &&
         record_write_eigenvalues(folder, &record->eigenvalues, error) &&
         (!settings_can_lead(&record->settings) ||
          write_table(folder, &SCHEDULE, &record->schedule, error)) &&
         write_summary(folder, record, error);
}

static bool unpack_summary(json_t *root, run_record *record, io_error *error) {
  json_int_t format = json_integer_value(json_object_get(root, "format")), step = 0, checksum = 0;
  if (format != FORMAT) {
    return io_fail(error, "format %lld, but this version reads format %d", format, FORMAT);
  }
  const char *status = "", *version = "", *backend = "", *compiler = "", *path = "", *data = "";
  const char *processor = "";
  run_origin *origin = &record->origin;
  json_t *settings = NULL;
  json_error_t fault;
  if (json_unpack_ex(root, &fault, 0, "{ss sI so sI s?s s?F s{ss ss ss ss s?s si}}", "status",
                     &status, "step", &step, "settings", &settings, "data_checksum", &checksum,
                     "data_folder", &data, "chance_error", &record->chance_error, "versions",
                     "aniso", &version, "backend", &backend, "compiler", &compiler, "network",
                     &path, "processor", &processor, "threads", &origin->threads) != 0) {
    return io_fail(error, "%s", fault.text);
  }
  snprintf(origin->version, sizeof origin->version, "%s", version);
  snprintf(origin->backend, sizeof origin->backend, "%s", backend);
  snprintf(origin->compiler, sizeof origin->compiler, "%s", compiler);
  snprintf(origin->network, sizeof origin->network, "%s", path);
  snprintf(origin->processor, sizeof origin->processor, "%s", processor);
  size_t index = 0;
  if (!io_choose("status", status, STATUSES, &index, error)) return false;
  record->status = (run_status)index;
  record->step = (uint64_t)step;
  record->data.checksum = (uint32_t)checksum;
  snprintf(record->data.folder, sizeof record->data.folder, "%s", data);
  return settings_from_json(settings, &record->settings, error);
}

static bool read_summary(const char *path, run_record *record, io_error *error) {
  json_error_t fault;
  json_t *root = json_load_file(path, JSON_REJECT_DUPLICATES, &fault);
  bool read = root ? unpack_summary(root, record, error) : io_fail(error, "%s", fault.text);
  json_decref(root);
  return read || io_fail(error, "%s: %s", path, error->text);
}

static bool holds_no_stray_files(const char *folder, io_error *error) {
  const char *const files[] = {METRICS.file,  SPECTRA.file, EIGENVALUES.file,
                               SCHEDULE.file, "checkpoint", "parameters.npy"};
  for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
    /* A job that starts meanwhile writes run.json first. */
    if (path_exists(folder, files[i]) && !path_exists(folder, "run.json")) {
      return io_fail(error, "%s holds %s but no run.json; choose another folder", folder, files[i]);
    }
  }
  return true;
}

bool record_inspect(const char *folder, const run_settings *settings, run_record *record,
                    bool *found, io_error *error) {
  *record = (run_record){.settings = *settings,
                         .chance_error = 1 - 1.0 / NETWORK_CLASSES,
                         .metrics = {.columns = METRIC_COLUMNS},
                         .spectra = {.columns = SPECTRUM_COLUMNS},
                         .schedule = {.columns = 1},
                         .eigenvalues = {.columns = EIGENVALUE_COLUMNS}};
  *found = path_exists(folder, "run.json");
  if (!*found) return holds_no_stray_files(folder, error);
  if (!read_summary(path_in(folder, "run.json").text, record, error)) return false;
  return settings_match(&record->settings, settings, error) ||
         io_fail(error, "%s was made with other settings (%s); choose another folder", folder,
                 error->text);
}

static bool has_layout(const io_matrix *matrix, const table_layout *layout, size_t columns) {
  if (matrix->columns != columns + 1 || !matrix->names) return false;
  for (size_t c = 0; c < columns; c++) {
    if (strcmp(matrix->names[c + 1], layout->names[c]) != 0) return false;
  }
  for (size_t r = 0; r < matrix->rows; r++) {
    if (matrix->values[r * matrix->columns] != FORMAT) return false;
  }
  return matrix->rows > 0;
}

static bool read_table(const char *folder, const table_layout *layout, table *numbers,
                       io_error *error) {
  path_text path = path_in(folder, layout->file);
  io_matrix matrix = {0};
  if (!io_matrix_read(path.text, IO_READ_QUIET | IO_READ_HEADER | IO_READ_POINT, &matrix, error)) {
    return false;
  }
  bool read = has_layout(&matrix, layout, numbers->columns) ||
              io_fail(error, "%s does not have the columns of format %d", path.text, FORMAT);
  for (size_t r = 0; read && r < matrix.rows; r++) {
    read = table_append(numbers, 1, matrix.values + r * matrix.columns + 1, error);
  }
  io_matrix_free(&matrix);
  return read;
}

static bool read_any_table(const char *folder, const table_layout *layout, table *numbers,
                           io_error *error) {
  return !path_exists(folder, layout->file) || read_table(folder, layout, numbers, error);
}

bool record_has_exact_spectrum(const run_record *record) {
  return record->settings.exact_spectrum && record->status == RUN_FINISHED &&
         record->step == record->settings.steps;
}

bool record_read_tables(const char *folder, run_record *record, io_error *error) {
  bool has_spectra = record->settings.spectrum_every || record_has_exact_spectrum(record);
  if (!read_table(folder, &METRICS, &record->metrics, error)) return false;
  if (has_spectra && !read_table(folder, &SPECTRA, &record->spectra, error)) return false;
  if (!read_any_table(folder, &SCHEDULE, &record->schedule, error) ||
      !read_any_table(folder, &EIGENVALUES, &record->eigenvalues, error)) {
    return false;
  }
  return table_last(&record->metrics)[METRIC_STEP] == (double)record->step ||
         record->status != RUN_FINISHED ||
         io_fail(error, "%s/%s ends before the run's last step", folder, METRICS.file);
}

void record_free(run_record *record) {
  table_free(&record->metrics);
  table_free(&record->spectra);
  table_free(&record->schedule);
  table_free(&record->eigenvalues);
}
