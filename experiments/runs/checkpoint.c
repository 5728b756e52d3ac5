#include "runs/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "io/output.h"
#include "program/memory.h"

#define MAGIC "ANISOCKP"
enum { FORMAT = 1, TABLES = 3 };

/* No padding. Numbers are in the machine's byte order, which `format` gives away. */
typedef struct {
  char magic[8];
  uint32_t format, owner;
  uint64_t status, step, rows[TABLES];
  running_sums sums;
} header;

static size_t parameter_bytes(const run_state *state) {
  return state->parameter_count * sizeof *state->parameters;
}

static size_t average_bytes(const run_state *state) {
  return state->average ? parameter_bytes(state) : 0;
}

static void put(io_output *output, const void *bytes, size_t size, uLong *checksum) {
  if (size == 0) return;
  *checksum = crc32_z(*checksum, bytes, size);
  fwrite(bytes, 1, size, output->stream);
}

bool checkpoint_write(const char *path, uint32_t owner, const run_state *state, io_error *error) {
  const table *tables[TABLES] = {&state->metrics, &state->spectra, &state->schedule};
  header head = {MAGIC, FORMAT, owner, state->status, state->step, {0}, state->sums};
  for (size_t i = 0; i < TABLES; i++) head.rows[i] = tables[i]->rows;
  io_output output;
  if (!io_output_open(&output, path, error)) return false;
  uLong checksum = 0;
  put(&output, &head, sizeof head, &checksum);
  put(&output, state->parameters, parameter_bytes(state), &checksum);
  put(&output, state->average, average_bytes(state), &checksum);
  for (size_t i = 0; i < TABLES; i++) {
    put(&output, tables[i]->cells, tables[i]->rows * tables[i]->columns * sizeof(double),
        &checksum);
  }
  uint32_t seal = (uint32_t)checksum;
  fwrite(&seal, sizeof seal, 1, output.stream);
  return io_output_commit(&output, error);
}

static bool parse_tables(const header *head, const unsigned char *next, size_t left,
                         run_state *state, io_error *error) {
  table *tables[TABLES] = {&state->metrics, &state->spectra, &state->schedule};
  for (size_t i = 0; i < TABLES; i++) {
    size_t row_size = tables[i]->columns * sizeof(double);
    if (head->rows[i] > left / row_size) return io_fail(error, "the checkpoint is cut short");
    if (!table_append(tables[i], head->rows[i], next, error)) return false;
    next += head->rows[i] * row_size;
    left -= head->rows[i] * row_size;
  }
  return left == 0 || io_fail(error, "the checkpoint has %zu bytes too many", left);
}

bool checkpoint_parse(const void *bytes, size_t size, uint32_t *owner, run_state *state,
                      io_error *error) {
  const unsigned char *start = bytes;
  header head;
  uint32_t seal = 0;
  if (size < sizeof head || memcmp(start, MAGIC, sizeof head.magic) != 0) {
    return io_fail(error, "not a checkpoint");
  }
  memcpy(&head, start, sizeof head);
  if (head.format != FORMAT) {
    return io_fail(error, "checkpoint format %" PRIu32 ", but this version reads format %d",
                   head.format, FORMAT);
  }
  size_t fixed = sizeof head + parameter_bytes(state) + average_bytes(state);
  if (size < fixed + sizeof seal) return io_fail(error, "the checkpoint is cut short");
  size -= sizeof seal;
  if (!parse_tables(&head, start + fixed, size - fixed, state, error)) return false;
  memcpy(&seal, start + size, sizeof seal);
  if (seal != crc32_z(0, start, size) || head.status > RUN_DIVERGED || head.rows[0] == 0) {
    return io_fail(error, "the checkpoint is corrupt");
  }
  memcpy(state->parameters, start + sizeof head, parameter_bytes(state));
  if (state->average)
    memcpy(state->average, start + fixed - average_bytes(state), average_bytes(state));
  state->status = (run_status)head.status;
  state->step = head.step;
  state->sums = head.sums;
  *owner = head.owner;
  return true;
}

bool checkpoint_read(const char *path, uint32_t *owner, run_state *state, io_error *error) {
  FILE *file = fopen(path, "rb");
  if (!file) return io_fail(error, "%s: %s", path, strerror(errno));
  struct stat facts;
  size_t size = fstat(fileno(file), &facts) == 0 ? (size_t)facts.st_size : 0;
  void *bytes = io_allocate((double)size + 1, 1, "the checkpoint", error);
  bool read = bytes && checkpoint_parse(bytes, fread(bytes, 1, size, file), owner, state, error);
  free(bytes);
  fclose(file);
  return read || io_fail(error, "%s: %s", path, error->text);
}
