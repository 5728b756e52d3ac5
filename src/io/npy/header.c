/* The header of an NPY file: a Python dictionary with the keys descr, fortran_order and shape. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "aniso/status.h"
#include "io/npy/npy.h"

enum { MAGIC_SIZE = sizeof IO_NPY_MAGIC - 1, LONGEST_HEADER = 65535 };
enum { HAS_TYPE = 1, HAS_ORDER = 2, HAS_SHAPE = 4, HAS_ALL = 7, WORD_SIZE = 32 };

static bool machine_is_big_endian(void) { return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__; }

static bool take(const char **at, const char *token) {
  while (isspace((unsigned char)**at)) ++*at;
  if (strncmp(*at, token, strlen(token)) != 0) return false;
  *at += strlen(token);
  return true;
}

static bool take_string(const char **at, char word[WORD_SIZE]) {
  if (!take(at, "'") && !take(at, "\"")) return false;
  const char *end = strchr(*at, (*at)[-1]);
  if (!end || end - *at >= WORD_SIZE) return false;
  snprintf(word, WORD_SIZE, "%.*s", (int)(end - *at), *at);
  *at = end + 1;
  return true;
}

static bool malformed(io_error *error) { return io_fail(error, "the NPY header is malformed"); }

static bool take_type(const char **at, io_npy_header *header, io_error *error) {
  static const char *const known[] = {"f2", "f4", "f8", "i1", "i2", "i4",
                                      "i8", "u1", "u2", "u4", "u8", "b1"};
  char word[WORD_SIZE];
  if (take(at, "[")) return io_fail(error, "the array has named fields; save a plain array");
  if (!take_string(at, word)) return malformed(error);
  const char *type = word + (word[0] && strchr("<>|=", word[0]));
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
    if (strcmp(type, known[i]) != 0) continue;
    header->kind = type[0];
    header->cell_size = (size_t)(type[1] - '0');
    header->big_endian = word[0] == '>' || (word[0] != '<' && machine_is_big_endian());
    return true;
  }
  return io_fail(error, "the cells have type '%s'; save floats or integers of at most 64 bits",
                 word);
}

static bool take_shape(const char **at, io_npy_header *header, io_error *error) {
  double shape[2] = {1, 1};
  size_t rank = 0;
  bool flat = true;
  if (!take(at, "(")) return malformed(error);
  for (; !take(at, ")"); rank++) {
    if (!isdigit((unsigned char)**at)) return malformed(error);
    char *end;
    double extent = (double)strtoull(*at, &end, 10);
    /* A network's pooled features keep axes of length 1, as in (n, d, 1, 1). */
    flat &= rank == 0 || extent == 1 || shape[1] == 1;
    shape[rank > 0] *= extent;
    *at = end;
    take(at, "L"); /* as Python 2 wrote it */
    if (!take(at, ",") && **at != ')') return malformed(error);
  }
  if (!flat) return io_fail(error, "the array has %zu dimensions; reshape it to 1 or 2", rank);
  double cells = shape[0] * shape[1];
  if (cells == 0) return io_fail(error, "the array is empty");
  if (cells > (double)ANISO_MAX_CELLS || cells > (double)(SIZE_MAX / sizeof(double))) {
    return io_fail(error, "the header claims %.3g cells, more than any array may hold", cells);
  }
  header->rows = (size_t)shape[0];
  header->columns = (size_t)shape[1];
  return true;
}

static bool take_entry(const char **at, io_npy_header *header, unsigned *seen, io_error *error) {
  char key[WORD_SIZE];
  if (!take_string(at, key) || !take(at, ":")) return malformed(error);
  if (strcmp(key, "descr") == 0) {
    *seen |= HAS_TYPE;
    return take_type(at, header, error);
  }
  if (strcmp(key, "shape") == 0) {
    *seen |= HAS_SHAPE;
    return take_shape(at, header, error);
  }
  *seen |= HAS_ORDER;
  header->by_columns = take(at, "True");
  return (strcmp(key, "fortran_order") == 0 && (header->by_columns || take(at, "False"))) ||
         malformed(error);
}

static bool parse_dictionary(const char *at, io_npy_header *header, io_error *error) {
  unsigned seen = 0;
  if (!take(&at, "{")) return malformed(error);
  while (!take(&at, "}")) {
    if (!take_entry(&at, header, &seen, error)) return false;
    if (!take(&at, ",") && *at != '}') return malformed(error);
  }
  return seen == HAS_ALL || malformed(error);
}

static bool read_part(io_source *source, void *bytes, size_t size, io_error *error) {
  return io_source_read(source, bytes, size) == size ||
         io_fail(error, "the NPY header is cut short");
}

static bool read_header(io_source *source, io_npy_header *header, io_error *error) {
  unsigned char start[MAGIC_SIZE + 2], length_bytes[4] = {0};
  if (!read_part(source, start, sizeof start, error)) return false;
  int version = start[MAGIC_SIZE];
  if (version < 1 || version > 3) {
    return io_fail(error, "NPY version %d is not one of 1 to 3", version);
  }
  if (!read_part(source, length_bytes, version == 1 ? 2 : 4, error)) return false;
  size_t length = 0;
  for (size_t i = sizeof length_bytes; i-- > 0;) length = length << 8 | length_bytes[i];
  if (length > LONGEST_HEADER) {
    return io_fail(error, "the NPY header claims a length of %zu bytes", length);
  }
  char dictionary[LONGEST_HEADER + 1];
  dictionary[length] = '\0';
  return read_part(source, dictionary, length, error) &&
         parse_dictionary(dictionary, header, error);
}

bool io_npy_read_header(io_source *source, io_npy_header *header, io_error *error) {
  return read_header(source, header, error) || io_fail(error, "%s: %s", source->name, error->text);
}

void io_npy_format_header(const char *type, size_t rows, size_t columns,
                          char header[IO_NPY_HEADER_SIZE]) {
  /* The longest dictionary fits, so every header has this length. */
  enum { LENGTH = IO_NPY_HEADER_SIZE - MAGIC_SIZE - 4 };
  char second_axis[WORD_SIZE] = "", dictionary[LENGTH];
  if (columns) snprintf(second_axis, sizeof second_axis, " %zu", columns);
  snprintf(dictionary, sizeof dictionary,
           "{'descr': '%c%.2s', 'fortran_order': False, 'shape': (%zu,%s), }",
           machine_is_big_endian() ? '>' : '<', type, rows, second_axis);
  snprintf(header, IO_NPY_HEADER_SIZE, "%s%c%c%c%c%-*s", IO_NPY_MAGIC, 1, 0, LENGTH, 0, LENGTH - 1,
           dictionary);
  header[IO_NPY_HEADER_SIZE - 1] = '\n';
}
