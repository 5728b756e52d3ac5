#include "io/npy/npy.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "program/memory.h"

enum { CHUNK = 1 << 16 };

static double from_half(uint64_t bits) {
  int exponent = (int)(bits >> 10 & 0x1F);
  double fraction = (double)(bits & 0x3FF);
  double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
  if (exponent == 0x1F) size = fraction == 0 ? INFINITY : NAN;
  return bits & 0x8000 ? -size : size;
}

/* NaN stands for an integer that no double holds. */
static double from_integer(uint64_t size) {
  uint64_t odd = size ? size >> __builtin_ctzll(size) : 0;
  return odd >> DBL_MANT_DIG ? NAN : (double)size;
}

static inline double decode(const io_npy_header *header, size_t size, const unsigned char *bytes) {
  uint64_t bits = 0;
  if (header->big_endian) {
    for (size_t i = 0; i < size; i++) bits = bits << 8 | bytes[i];
  } else {
    for (size_t i = 0; i < size; i++) bits |= (uint64_t)bytes[i] << 8 * i;
  }
  if (header->kind != 'f') {
    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    return header->kind == 'i' && (bits & sign) ? -from_integer((~bits & (sign - 1)) + 1)
                                                : from_integer(bits);
  }
  union {
    uint64_t bits;
    double value;
  } wide = {bits};
  union {
    uint32_t bits;
    float value;
  } narrow = {(uint32_t)bits};
  return size == 8 ? wide.value : size == 4 ? narrow.value : from_half(bits);
}

/* A constant size lets the compiler turn the common cases into plain loads. */
static double decode_cell(const io_npy_header *header, const unsigned char *bytes) {
  switch (header->cell_size) {
    case 8:
      return decode(header, 8, bytes);
    case 4:
      return decode(header, 4, bytes);
    case 2:
      return decode(header, 2, bytes);
    default:
      return decode(header, 1, bytes);
  }
}

static bool wrong_length(const io_npy *npy, bool too_short, io_error *error) {
  const io_npy_header *header = &npy->header;
  return io_source_check(npy->source, error) &&
         io_fail(error,
                 "%s: the header claims %zu by %zu cells of %zu bytes, %s than the file holds",
                 npy->source->name, header->rows, header->columns, header->cell_size,
                 too_short ? "more" : "less");
}

static bool check_cell(const io_npy *npy, double value, size_t row, size_t column,
                       io_error *error) {
  const char *fault = "the cell is NaN; --missing drop leaves such rows out";
  if (npy->header.kind != 'f') {
    fault = "no double holds this integer exactly; subtract an offset";
  } else if (!(npy->options & IO_READ_FINITE) || (isnan(value) && (npy->options & IO_READ_GAPS))) {
    return true;
  } else if (isinf(value) || (npy->options & IO_READ_SHAPED)) {
    fault = isinf(value) ? "the cell is infinite" : "the cell is NaN";
  }
  return io_fail(error, "%s, row %zu, column %zu: %s", npy->source->name, npy->next_row + row + 1,
                 column + 1, fault);
}

/* Reads the cells of the next `rows` rows that lie in the columns from `first` up to `end`. */
static bool read_cells(io_npy *npy, size_t rows, size_t first, size_t end, double *values,
                       io_error *error) {
  unsigned char bytes[CHUNK];
  size_t size = npy->header.cell_size, row = 0, column = first;
  for (size_t left = rows * (end - first), part; left > 0; left -= part) {
    part = left < CHUNK / size ? left : CHUNK / size;
    if (io_source_read(npy->source, bytes, part * size) != part * size) {
      return wrong_length(npy, true, error);
    }
    for (size_t i = 0; i < part; i++) {
      io_place place = npy->places ? npy->places[column] : (io_place)column;
      double value = decode_cell(&npy->header, bytes + i * size);
      if (place >= 0 && !isfinite(value) && !check_cell(npy, value, row, column, error)) {
        return false;
      }
      if (place >= 0) values[row * npy->columns + (size_t)place] = value;
      if (++column < end) continue;
      column = first;
      row++;
    }
  }
  return true;
}

/* Rows of a Fortran-order array need seeking, so a pipe or an archive's member is first copied
   to a temporary file. The copy stops once it is known to be too long. */
static bool spool(io_source *source, size_t expected, io_error *error) {
  FILE *copy = tmpfile();
  unsigned char bytes[CHUNK];
  for (size_t total = 0, size = CHUNK; copy && size == CHUNK && total <= expected; total += size) {
    size = io_source_read(source, bytes, CHUNK);
    if (fwrite(bytes, 1, size, copy) != size) break;
  }
  bool done =
      (copy && !ferror(copy) && fseeko(copy, 0, SEEK_SET) == 0) ||
      io_fail(error, "cannot make a temporary copy of %s: %s", source->name, strerror(errno));
  done = done && io_source_check(source, error);
  io_source_close(source);
  source->stream = copy;
  return done;
}

bool io_npy_open(io_npy *npy, io_source *source, const io_reading *reading, io_error *error) {
  *npy = (io_npy){.source = source, .options = reading->options};
  io_npy_header *header = &npy->header;
  if (!io_npy_read_header(source, header, error)) return false;
  if (header->rows == 1 || header->columns == 1) header->by_columns = false;
  size_t expected = header->rows * header->columns * header->cell_size;
  double held = source->size - source->done;
  if (source->size > 0 && held != (double)expected) {
    return wrong_length(npy, held < (double)expected, error);
  }
  if (header->by_columns && (source->member || source->size == 0) &&
      !spool(source, expected, error)) {
    return false;
  }
  if (header->by_columns) npy->first_cell = ftello(source->stream);
  npy->columns = header->columns;
  if (!reading->index && !reading->columns) return true;
  npy->places = io_allocate((double)header->columns, sizeof *npy->places, source->name, error);
  return npy->places && io_place_columns(reading, source->name, header->columns, NULL, npy->places,
                                         &npy->columns, error);
}

void io_npy_close(io_npy *npy) { free(npy->places); }

static bool read_by_columns(io_npy *npy, size_t rows, double *values, io_error *error) {
  const io_npy_header *header = &npy->header;
  for (size_t j = 0; j < header->columns; j++) {
    off_t offset = (off_t)((j * header->rows + npy->next_row) * header->cell_size);
    if (fseeko(npy->source->stream, npy->first_cell + offset, SEEK_SET) != 0) {
      return io_fail(error, "cannot read %s: %s", npy->source->name, strerror(errno));
    }
    if (!read_cells(npy, rows, j, j + 1, values, error)) return false;
  }
  return true;
}

bool io_npy_next(io_npy *npy, size_t capacity, double *values, size_t *rows, io_error *error) {
  const io_npy_header *header = &npy->header;
  size_t left = header->rows - npy->next_row;
  *rows = capacity < left ? capacity : left;
  if (*rows == 0) return true;
  if (header->by_columns ? !read_by_columns(npy, *rows, values, error)
                         : !read_cells(npy, *rows, 0, header->columns, values, error)) {
    return false;
  }
  npy->next_row += *rows;
  if (*rows < left) return true;
  /* Reading past the end also makes libzip verify the checksum. */
  char extra;
  return io_source_read(npy->source, &extra, 1) ? wrong_length(npy, false, error)
                                                : io_source_check(npy->source, error);
}
