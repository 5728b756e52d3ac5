#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "io/reader.h"
#include "io/temporary.h"
#include "io/writer.h"
#include "program/number.h"
#include "program/random.h"
#include "scratch.h"

static io_error error;

static bool write_text(const char *path, const char *text) {
  io_output output;
  if (!io_output_open(&output, path, &error)) return false;
  fputs(text, output.stream);
  return io_output_commit(&output, &error);
}

static struct stat status_of(const char *path) {
  struct stat status;
  assert_int_equal(lstat(path, &status), 0);
  return status;
}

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
  for (int i = 0; i < 40; i++) assert_true(write_text("f", "new"));
  assert_file_holds("f", "new");
  assert_int_equal(scratch_count(), 1);
}

static void a_link_and_a_mode_survive(void **state) {
  (void)state;
  SCRATCH_WRITE("f", "old");
  assert_int_equal(chmod("f", 0640) | symlink("f", "link"), 0);
  assert_true(write_text("link", "new"));
  assert_file_holds("f", "new");
  assert_int_equal(status_of("f").st_mode & 0777, 0640);
}

static void a_dangling_link_is_followed(void **state) {
  (void)state;
  assert_int_equal(mkdir("d", 0777), 0);
  assert_int_equal(symlink("d/next", "link") | symlink("f", "d/next"), 0);
  assert_true(io_output_same_file("link", "d/f") && !io_output_same_file("link", "f"));
  assert_true(write_text("link", "new"));
  assert_file_holds("d/f", "new");
  assert_true(S_ISLNK(status_of("link").st_mode) && S_ISLNK(status_of("d/next").st_mode));
  assert_int_equal(symlink("missing/f", "lost") | symlink("loop", "loop"), 0);
  assert_false(io_output_check_path("lost", &error) || write_text("lost", "new"));
  assert_false(write_text("loop", "new"));
  assert_says(&error, "symbolic links");
}

static void an_acl_is_neither_lost_nor_gained(void **state) {
  (void)state;
  /* Linux's form of u::rw, u:12345:r, g::-, m::r, o::-. */
  static const char ACL[] =
      "\2\0\0\0\1\0\6\0\377\377\377\377\2\0\4\0\71\60\0\0\4\0\0\0\377\377\377\377"
      "\20\0\4\0\377\377\377\377\40\0\0\0\377\377\377\377";
  const char *name = "system.posix_acl_access";
  char kept[sizeof ACL] = "";
  SCRATCH_WRITE("with", "old");
  SCRATCH_WRITE("without", "old");
  if (setxattr("with", name, ACL, sizeof ACL - 1, 0) != 0) skip();
  assert_true(write_text("with", "new"));
  assert_int_equal(getxattr("with", name, kept, sizeof kept), sizeof ACL - 1);
  assert_memory_equal(kept, ACL, sizeof ACL);
  assert_int_equal(setxattr(".", "system.posix_acl_default", ACL, sizeof ACL - 1, 0), 0);
  assert_true(write_text("without", "new"));
  assert_int_equal(getxattr("without", name, kept, sizeof kept), -1);
}

static void the_owner_stays_whoever_writes(void **state) {
  (void)state;
  enum { OWNER = 12345, COLLEAGUE = 12346 };
  SCRATCH_WRITE("f", "old");
  if (chown("f", OWNER, OWNER) != 0) skip();
  assert_int_equal(chmod(".", 0777) | chmod("f", 0666), 0);
  const char *const texts[] = {"by root", "longer, by a colleague", "shorter"};
  for (size_t i = 0; i < 3; i++) {
    assert_int_equal(seteuid(i ? COLLEAGUE : 0), 0);
    bool written = write_text("f", texts[i]);
    assert_true(seteuid(0) == 0 && written);
    assert_file_holds("f", texts[i]);
    struct stat file = status_of("f");
    assert_true(file.st_uid == OWNER && file.st_gid == OWNER && (file.st_mode & 0777) == 0666);
  }
  assert_int_equal(scratch_count(), 1);
}

static void a_held_signal_waits(void **state) {
  (void)state;
  int status = 0;
  pid_t child = fork();
  if (child == 0) {
    io_output output;
    io_output_open(&output, "f", &error);
    io_hold_signals();
    raise(SIGUSR1);
    mkdir("reached", 0777);
    io_release_signals();
    _exit(0);
  }
  assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
  assert_true(S_ISDIR(status_of("reached").st_mode));
  assert_int_equal(scratch_count(), 1);
}

static void a_descriptor_is_written_where_it_stands(void **state) {
  (void)state;
  char path[64];
  int log = open("log", O_WRONLY | O_CREAT, 0666), input = open("log", O_RDONLY);
  snprintf(path, sizeof path, "/dev/fd/%d", log);
  assert_int_equal(symlink(path, "link"), 0);
  assert_true(write(log, "a", 1) == 1 && write_text(path, "b") && write_text("link", "c"));
  assert_true(write(log, "d", 1) == 1);
  snprintf(path, sizeof path, "/dev/fd/%d", input);
  assert_false(write_text(path, "e"));
  assert_file_holds("log", "abcd");
  assert_int_equal(close(log) | close(input), 0);
}

static void an_input_is_spared_under_any_name(void **state) {
  (void)state;
  SCRATCH_WRITE("input", "old");
  assert_int_equal(symlink("input", "soft") | link("input", "hard"), 0);
  io_output_protect("input");
  assert_false(io_output_check_path("./input", &error) || write_text("soft", "new") ||
               write_text("hard", "new"));
  assert_says(&error, "hard is also an input");
  assert_true(write_text("other", "new") && write_text("other", "newer"));
  assert_file_holds("input", "old");
}

static void a_bad_path_is_named(void **state) {
  (void)state;
  assert_false(write_text("missing/f", ""));
  assert_says(&error, "cannot write missing/f: No such file");
  assert_false(write_text(".", ""));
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
    assert_true(io_matrix_read(paths[i], IO_READ_NO_HEADER, &read, &error));
    assert_true(read.rows == ROWS && read.columns == COLUMNS && read.storage.float_size == i * 8);
    assert_memory_equal(read.values, doubles, sizeof doubles);
    io_matrix_free(&read);
    assert_true(io_matrix_write(paths[i], IO_FLOAT32, CELLS, IO_VECTOR, floats, &error));
    assert_true(io_matrix_read(paths[i], IO_READ_NO_HEADER, &read, &error));
    assert_true(read.rows == CELLS && read.columns == 1 && read.storage.float_size == i * 4);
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

int main(void) {
  const struct CMUnitTest tests[] = {SCRATCH_TEST(a_file_changes_only_on_commit),
                                     SCRATCH_TEST(a_link_and_a_mode_survive),
                                     SCRATCH_TEST(a_dangling_link_is_followed),
                                     SCRATCH_TEST(an_acl_is_neither_lost_nor_gained),
                                     SCRATCH_TEST(the_owner_stays_whoever_writes),
                                     SCRATCH_TEST(a_held_signal_waits),
                                     SCRATCH_TEST(a_descriptor_is_written_where_it_stands),
                                     SCRATCH_TEST(an_input_is_spared_under_any_name),
                                     SCRATCH_TEST(a_bad_path_is_named),
                                     SCRATCH_TEST(a_writer_keeps_its_promise),
                                     SCRATCH_TEST(every_double_and_float_comes_back),
                                     SCRATCH_TEST(numbers_are_short_and_parsed_whole)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
