#include "program/memory.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "program/blas_room.h"

#define KIB 1024.0
#define MIB (1024.0 * KIB)
#define GIB (1024.0 * MIB)

/* An allowance for the stack and small allocations. */
#define SLACK_BYTES (16 * MIB)

typedef struct {
  double bytes;
  const char *bound_by;
} room;

/* The number after `key` at the start of one of the file's lines, or NaN. */
static double read_field(const char *path, const char *key) {
  FILE *file = fopen(path, "r");
  if (!file) return NAN;
  double value = NAN;
  char line[256];
  while (isnan(value) && fgets(line, sizeof line, file)) {
    if (strncmp(line, key, strlen(key)) != 0) continue;
    char *end, *start = line + strlen(key);
    double parsed = strtod(start, &end);
    if (end != start) value = parsed;
  }
  fclose(file);
  return value;
}

static double own_bytes(const char *key) {
  return fmax(0, read_field("/proc/self/status", key) * KIB);
}

/* The tightest limit on a control group and its ancestors. fmin passes over a missing one. */
static double group_limit(const char *root, char *group, const char *setting) {
  double limit = INFINITY;
  for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
    char path[2 * PATH_MAX];
    *end = '\0';
    snprintf(path, sizeof path, "%s%s/%s", root, group, setting);
    limit = fmin(limit, read_field(path, ""));
  }
  return limit;
}

static double control_group_room(void) {
  FILE *file = fopen("/proc/self/cgroup", "r");
  if (!file) return INFINITY;
  double limit = INFINITY;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, file)) {
    char *version_1 = strstr(line, ":memory:");
    if (version_1) {
      limit = fmin(limit, group_limit("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                                      "memory.limit_in_bytes"));
    } else if (strncmp(line, "0::", 3) == 0) {
      limit = fmin(limit, group_limit("/sys/fs/cgroup", line + 3, "memory.max"));
    }
  }
  fclose(file);
  return limit - own_bytes("VmRSS:") - SLACK_BYTES;
}

static double machine_room(void) {
  double available = read_field("/proc/meminfo", "MemAvailable:");
  if (isnan(available)) return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  return (available + fmax(0, read_field("/proc/meminfo", "SwapFree:"))) * KIB;
}

/* OpenBLAS's workers take their buffers as they start, which may not have happened yet, and the
   calling thread takes its own at the first product. */
static double address_room(void) {
  double limit = io_address_limit(), threads = io_blas_threads();
  if (isinf(limit)) return limit;
  double used = own_bytes("VmSize:");
  if (threads > 0) {
    used =
        fmax(used, IO_LIBRARY_BYTES + (threads - 1) * IO_BLAS_THREAD_BYTES) + IO_BLAS_THREAD_BYTES;
  }
  return limit - used - SLACK_BYTES;
}

static const char *in_units(double bytes, char text[32]) {
  snprintf(text, 32, "%.4g %s", bytes / (bytes < GIB ? MIB : GIB), bytes < GIB ? "MiB" : "GiB");
  return text;
}

bool io_memory_check(double bytes, const char *what, io_error *error) {
  const room rooms[] = {{address_room(), "the process's limit (ulimit -v or -d)"},
                        {control_group_room(), "the control group's limit"},
                        {machine_room(), "this machine"},
                        {(double)(SIZE_MAX / 2), "the address space"}};
  const room *least = rooms;
  for (size_t i = 1; i < sizeof rooms / sizeof *rooms; i++) {
    if (rooms[i].bytes < least->bytes) least = &rooms[i];
  }
  if (bytes <= least->bytes) return true;
  char needed[32], left[32];
  return io_fail(error, "%s needs %s of memory, but %s leaves %s", what, in_units(bytes, needed),
                 least->bound_by, in_units(fmax(0, least->bytes), left));
}

/* Small requests skip the check, which reads several files. */
static bool may_take(double bytes, const char *what, io_error *error) {
  return bytes <= MIB || io_memory_check(bytes, what, error);
}

void *io_allocate(double count, double size, const char *what, io_error *error) {
  if (!may_take(count * size, what, error)) return NULL;
  void *cells = calloc((size_t)fmax(1, count * size), 1);
  if (!cells) io_describe(error, "there is not enough memory for %s", what);
  return cells;
}

void *io_grow(void *cells, size_t *capacity, size_t needed, size_t size, const char *what,
              io_error *error) {
  if (cells && needed <= *capacity) return cells;
  double grown = floor(fmax(fmax(1, (double)needed), 1.25 * (double)*capacity));
  if (!may_take((grown - (double)*capacity) * (double)size, what, error)) return NULL;
  void *moved = realloc(cells, (size_t)grown * size);
  if (moved) *capacity = (size_t)grown;
  if (!moved) io_describe(error, "there is not enough memory for %s", what);
  return moved;
}
