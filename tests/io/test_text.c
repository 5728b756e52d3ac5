#include <stdlib.h>
#include <string.h>

#include "io/reader.h"
#include "io/text.h"
#include "scratch.h"

static io_error error;

static void assert_reads_as(const char *expected) {
  char *text;
  assert_true(io_read_text("f", 100, &text, &error));
  assert_string_equal(text, expected);
  free(text);
}

static void every_encoding_becomes_utf8(void **state) {
  (void)state;
  SCRATCH_WRITE("f", "\xEF\xBB\xBFx\r\n\r\ny\rz\x1A");
  assert_reads_as("x\n\ny\nz\n");
  SCRATCH_WRITE("f", "\xFF\xFE\xE9\0\xAC\x20\x35\xD8\x65\xDC\r\0\n\0");
  assert_reads_as("\xC3\xA9\xE2\x82\xAC\xF0\x9D\x91\xA5\n");
  SCRATCH_WRITE("f", "\xFE\xFF\0x\0\n\0y");
  assert_reads_as("x\ny\n");
  SCRATCH_WRITE("f", "");
  assert_reads_as("");
}

static void binary_and_long_files_are_refused(void **state) {
  (void)state;
  char *text;
  SCRATCH_WRITE("f", "xy\nz\0");
  assert_false(io_read_text("f", 100, &text, &error));
  assert_says(&error, "f, line 2: this is not text in UTF-8");
  SCRATCH_WRITE("f", "\xFF\xFE\x35\xD8x\0");
  assert_false(io_read_text("f", 100, &text, &error));
  SCRATCH_WRITE("f", "123\n456\n");
  assert_false(io_read_text("f", 2, &text, &error));
  assert_says(&error, "line is longer");
  assert_false(io_read_text("f", 5, &text, &error));
  assert_says(&error, "file is longer");
  assert_null(text);
}

static void a_header_names_the_data_columns(void **state) {
  (void)state;
  const char *const files[] = {",step,\"a, b\"\n0,1,2\n", "\"step\" \"a, b\"\n\"1\" 1 2\n"};
  for (size_t i = 0; i < 2; i++) {
    io_matrix matrix;
    scratch_write("f", files[i], strlen(files[i]));
    assert_true(io_matrix_read("f", IO_READ_QUIET, &matrix, &error));
    assert_string_equal(matrix.names[0], "step");
    assert_string_equal(matrix.names[1], "a, b");
    io_matrix_free(&matrix);
  }
}

static void digits_and_decimals_are_counted_as_printed(void **state) {
  (void)state;
  static const struct {
    const char *cell;
    size_t digits, decimals;
  } cells[] = {{"0", 0, 0},
               {"-0.00", 0, 2},
               {"100", 3, 0},
               {"+007.50", 3, 2},
               {".5", 1, 1},
               {"5.", 1, 0},
               {"0.001230", 4, 6},
               {"-12.3456789", 9, 7},
               {"1.50e-03", 3, 0},
               {"0.0E0", 0, 0},
               {"10e100", 2, 0},
               {"1.25D+2", 3, 0},
               {"0.0123456789012345678901234567", 27, 28},
               {"1.2345678901234567890123456e5", 26, 0}};
  for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
    char file[100];
    io_matrix matrix;
    scratch_write("f", file, (size_t)sprintf(file, "%s,%s\n", cells[i].cell, cells[i].cell));
    assert_true(io_matrix_read("f", IO_READ_POINT, &matrix, &error));
    assert_int_equal(matrix.storage.digits, cells[i].digits);
    assert_int_equal(matrix.storage.decimals, cells[i].decimals);
    io_matrix_free(&matrix);
  }
}

static void the_longest_cell_and_common_decimals_are_kept(void **state) {
  (void)state;
  static const struct {
    const char *file;
    size_t digits, decimals;
  } files[] = {{"1.25,0.25\n0.03,12.50\n", 4, 2},
               {"1.25,0.25\n1.5,2.25\n", 3, 0},
               {"1.2345,1.2345\n1.2345,1.5e-3\n", 5, 0},
               {"1.5,2\n0.125,0123\n", 3, 0},
               {"1.5,2.5\n1.5,0.125e0\n", 3, 0}};
  for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
    io_matrix matrix;
    scratch_write("f", files[i].file, strlen(files[i].file));
    assert_true(io_matrix_read("f", 0, &matrix, &error));
    assert_int_equal(matrix.storage.digits, files[i].digits);
    assert_int_equal(matrix.storage.decimals, files[i].decimals);
    io_matrix_free(&matrix);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SCRATCH_TEST(every_encoding_becomes_utf8),
                                     SCRATCH_TEST(binary_and_long_files_are_refused),
                                     SCRATCH_TEST(a_header_names_the_data_columns),
                                     SCRATCH_TEST(digits_and_decimals_are_counted_as_printed),
                                     SCRATCH_TEST(the_longest_cell_and_common_decimals_are_kept)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
