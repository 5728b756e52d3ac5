#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/folder.h"
#include "io/reader.h"
#include "io/writer.h"
#include "program/number.h"
#include "program/random.h"
#include "scratch.h"

static io_error error;

static void a_file_changes_only_on_commit(void **state) {
  (void)state;
  io_output output;
  SCRATCH_WRITE("f", "old");
  assert_true(io_output_open(&output, "f", &error));
  fputs("dropped", output.stream);
  fflush(output.stream);
  assert_file_holds("f", "old");
  io_output_discard(&output);
  io_output_discard(&output);
  assert_file_holds("f", "old");
  for (int i = 0; i < 40; i++) assert_true(io_write_file("f", "new", 3, &error));
  assert_file_holds("f", "new");
  assert_int_equal(scratch_count(), 1);
}

static void a_link_and_a_mode_survive(void **state) {
  (void)state;
  struct stat status;
  SCRATCH_WRITE("f", "old");
  assert_int_equal(chmod("f", 0600) | symlink("f", "link"), 0);
  assert_true(io_write_file("link", "new", 3, &error));
  assert_file_holds("f", "new");
  assert_int_equal(stat("f", &status), 0);
  assert_int_equal(status.st_mode & 0777, 0600);
}

static void a_bad_path_is_named(void **state) {
  (void)state;
  assert_false(io_write_file("missing/f", "", 0, &error));
  assert_says(&error, "cannot write missing/f: No such file");
  assert_false(io_write_file(".", "", 0, &error));
  assert_says(&error, "Is a directory");
  assert_int_equal(scratch_count(), 0);
}

static void a_writer_keeps_its_promise(void **state) {
  (void)state;
  const double row[] = {1, 2, 3, 4, 5, 6};
  io_writer writer;
  assert_true(io_writer_open(&writer, "m.npy", IO_FLOAT64, 2, 2, &error));
  assert_false(io_writer_put(&writer, 3, row, &error));
  assert_says(&error, "more rows");
  assert_true(io_writer_put(&writer, 1, row, &error));
  assert_false(io_writer_commit(&writer, &error));
  assert_says(&error, "fewer rows");
  assert_int_equal(scratch_count(), 0);
}

static void every_double_and_float_comes_back(void **state) {
  (void)state;
  enum { ROWS = 1000, COLUMNS = 7, CELLS = ROWS * COLUMNS };
  static double doubles[CELLS] = {-0.0, 5e-324, 1.7976931348623157e308, INFINITY, -INFINITY};
  static float floats[CELLS];
  for (size_t i = 5; i < CELLS; i++) {
    uint64_t bits = io_random_bits(1, 1, i);
    memcpy(&doubles[i], &bits, sizeof bits);
    if (isnan(doubles[i])) doubles[i] = 1;
    floats[i] = (float)i / 7;
  }
  const char *const paths[] = {"m.csv", "m.npy"};
  for (size_t i = 0; i < 2; i++) {
    io_matrix read;
    assert_true(io_matrix_write(paths[i], IO_FLOAT64, ROWS, COLUMNS, doubles, &error));
    assert_true(io_matrix_read(paths[i], 0, &read, &error));
    assert_true(read.rows == ROWS && read.columns == COLUMNS && read.rounding == 0);
    assert_memory_equal(read.values, doubles, sizeof doubles);
    io_matrix_free(&read);
    assert_true(io_matrix_write(paths[i], IO_FLOAT32, CELLS, IO_VECTOR, floats, &error));
    assert_true(io_matrix_read(paths[i], 0, &read, &error));
    assert_true(read.rows == CELLS && read.columns == 1 && read.rounding == 0x1p-23);
    for (size_t j = 0; j < CELLS; j++) assert_true(read.values[j] == floats[j]);
    io_matrix_free(&read);
  }
}

static void numbers_are_short_and_parsed_whole(void **state) {
  (void)state;
  char text[IO_NUMBER_SIZE];
  double value;
  uint64_t count;
  assert_string_equal(io_format_double(0.1, text), "0.1");
  assert_string_equal(io_format_double(0.1 + 0.2, text), "0.30000000000000004");
  assert_string_equal(io_format_double(-NAN, text), "nan");
  const char *const bad[] = {"", " 1", "1x", "nan", "1e999", "1,5"};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    assert_false(io_parse_double(bad[i], &value) || io_parse_count(bad[i], &count));
  }
  assert_false(io_parse_count("-1", &count) || io_parse_count("18446744073709551616", &count));
  assert_true(io_parse_count("18446744073709551615", &count) && count == UINT64_MAX);
}

static void a_folder_has_one_job_at_a_time(void **state) {
  (void)state;
  int first, second;
  assert_false(io_lock_folder("a/b", false, &first, &error));
  assert_says(&error, "cannot lock the folder a/b");
  assert_true(io_make_folder("a/b/", &error) && io_make_folder("a/b", &error));
  assert_true(io_lock_folder("a/b", true, &first, &error));
  assert_false(io_lock_folder("a/b", false, &second, &error));
  assert_says(&error, "another job");
  io_unlock_folder(first);
  assert_true(io_lock_folder("a/b", false, &second, &error));
  io_unlock_folder(second);
  SCRATCH_WRITE("file", "");
  assert_false(io_make_folder("file/c", &error));
  assert_says(&error, "Not a directory");
}

int main(void) {
  const struct CMUnitTest tests[] = {SCRATCH_TEST(a_file_changes_only_on_commit),
                                     SCRATCH_TEST(a_link_and_a_mode_survive),
                                     SCRATCH_TEST(a_bad_path_is_named),
                                     SCRATCH_TEST(a_writer_keeps_its_promise),
                                     SCRATCH_TEST(every_double_and_float_comes_back),
                                     SCRATCH_TEST(numbers_are_short_and_parsed_whole),
                                     SCRATCH_TEST(a_folder_has_one_job_at_a_time)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
