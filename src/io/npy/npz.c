#include "io/npy/npz.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include "io/npy/npy.h"
#include "io/output.h"

enum { NAME_SIZE = 256, CHUNK = 1 << 16, MOST_ARRAYS = 4 };
/* A fixed date, so that the same arrays give the same file. */
static const zip_uint16_t FIRST_OF_1980 = 1 << 5 | 1;

char *io_npz_split_path(const char *path, const char **key) {
  *key = NULL;
  for (const char *colon = strchr(path, ':'); colon; colon = strchr(colon + 1, ':')) {
    if (colon - path < 4 || strncasecmp(colon - 4, ".npz", 4) != 0) continue;
    if (access(path, F_OK) != 0) *key = colon + 1;
  }
  return strndup(path, *key ? (size_t)(*key - 1 - path) : strlen(path));
}

static zip_int64_t locate(zip_t *archive, const char *key) {
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "%s.npy", key);
  return zip_name_locate(archive, name, 0);
}

bool io_npz_has(const char *path, const char *key) {
  struct stat status;
  /* Opening a pipe would take its data. */
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
  zip_t *archive = zip_open(path, ZIP_RDONLY, NULL);
  bool has = archive && locate(archive, key) >= 0;
  if (archive) zip_discard(archive);
  return has;
}

static bool choose(const io_source *source, const char *key, zip_int64_t *index, io_error *error) {
  io_error keys = {""};
  size_t arrays = 0;
  for (zip_int64_t i = 0; i < zip_get_num_entries(source->archive, 0); i++) {
    const char *name = zip_get_name(source->archive, (zip_uint64_t)i, 0);
    const char *extension = name ? strrchr(name, '.') : NULL;
    if (!extension || strcmp(extension, ".npy") != 0) continue;
    io_describe(&keys, "%s%s%.*s", keys.text, arrays++ ? ", " : "", (int)(extension - name), name);
    *index = i;
  }
  if (key) *index = locate(source->archive, key);
  if (arrays == 0) {
    return io_fail(error, "%s: this is a zip archive, such as .xlsx or .pt; save it as CSV or NPY",
                   source->name);
  }
  return (key ? *index >= 0 : arrays == 1) ||
         io_fail(error, "%s: name one of its arrays, as FILE.npz:key; the keys are %s",
                 source->name, keys.text);
}

bool io_npz_enter(io_source *source, const char *path, const char *key, io_error *error) {
  if (source->stream == stdin || source->size == 0) {
    return io_fail(error, "%s: a zip archive such as NPZ must be given as a file", source->name);
  }
  io_source_close(source);
  source->archive = zip_open(path, ZIP_RDONLY, NULL);
  if (!source->archive) return io_fail(error, "%s: the zip archive is damaged", source->name);
  zip_int64_t index;
  zip_stat_t status;
  if (!choose(source, key, &index, error)) return false;
  source->member = zip_fopen_index(source->archive, (zip_uint64_t)index, 0);
  if (!source->member || zip_stat_index(source->archive, (zip_uint64_t)index, 0, &status) != 0) {
    return io_fail(error, "cannot read %s: %s", source->name, zip_strerror(source->archive));
  }
  source->size = (double)status.size;
  source->head_size = io_source_read(source, source->head, IO_SOURCE_HEAD);
  source->done = 0;
  return io_source_check(source, error) &&
         (io_source_starts_with(source, IO_NPY_MAGIC, strlen(IO_NPY_MAGIC)) ||
          io_fail(error, "%s: the array is not NPY", source->name));
}

/* `header` and the cells must last until the archive is closed. */
static bool add(zip_t *archive, const io_npz_array *array, char header[IO_NPY_HEADER_SIZE]) {
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "%s.npy", array->key);
  io_npy_format_header(array->type, array->rows, array->columns, header);
  size_t size =
      array->rows * (array->columns ? array->columns : 1) * (size_t)(array->type[1] - '0');
  zip_buffer_fragment_t parts[] = {{(zip_uint8_t *)header, IO_NPY_HEADER_SIZE},
                                   {(zip_uint8_t *)array->cells, size}};
  zip_source_t *source = zip_source_buffer_fragment(archive, parts, 2, 0);
  zip_int64_t index = source ? zip_file_add(archive, name, source, 0) : -1;
  if (index < 0) zip_source_free(source);
  return index >= 0 &&
         zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_dostime(archive, (zip_uint64_t)index, 0, FIRST_OF_1980, 0) == 0;
}

static bool pack(zip_source_t *memory, size_t count, const io_npz_array *arrays) {
  char headers[MOST_ARRAYS][IO_NPY_HEADER_SIZE];
  zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
  if (!archive) return false;
  zip_source_keep(memory);
  bool done = count <= MOST_ARRAYS;
  for (size_t i = 0; done && i < count; i++) done = add(archive, &arrays[i], headers[i]);
  done = done && zip_close(archive) == 0;
  if (!done) zip_discard(archive);
  return done && zip_source_open(memory) == 0;
}

/* libzip seeks as it writes, so the archive is made in memory. */
bool io_npz_write(const char *path, size_t count, const io_npz_array *arrays, io_error *error) {
  zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
  io_output output;
  bool done = ((memory && pack(memory, count, arrays)) ||
               io_fail(error, "there is not enough memory for %s", path)) &&
              io_output_open(&output, path, error);
  char bytes[CHUNK];
  for (zip_int64_t size; done && (size = zip_source_read(memory, bytes, CHUNK)) > 0;) {
    fwrite(bytes, 1, (size_t)size, output.stream);
  }
  zip_source_free(memory);
  return done && io_output_commit(&output, error);
}
