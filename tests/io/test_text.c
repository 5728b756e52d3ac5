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
  SCRATCH_WRITE("f", "\0x\0\n\0y");
  assert_reads_as("x\ny\n");
  SCRATCH_WRITE("f", "");
  assert_reads_as("");
}

static void binary_and_long_files_are_refused(void **state) {
  (void)state;
  char *text;
  SCRATCH_WRITE("f", "xy\nz\0");
  assert_false(io_read_text("f", 100, &text, &error));
  assert_says(&error, "f, line 2: this is not UTF-8 or UTF-16");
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

int main(void) {
  const struct CMUnitTest tests[] = {SCRATCH_TEST(every_encoding_becomes_utf8),
                                     SCRATCH_TEST(binary_and_long_files_are_refused),
                                     SCRATCH_TEST(a_header_names_the_data_columns)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
