#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "io/idx.h"
#include "scratch.h"

#define IMAGES   \
  "\0\0\x08\x03" \
  "\0\0\0\x02"   \
  "\0\0\0\x01"   \
  "\0\0\0\x03"   \
  "uvwxyz"

static void write_gzip(const char *path, const char *bytes, unsigned size) {
  gzFile file = gzopen(path, "wb");
  assert_int_equal(gzwrite(file, bytes, size), size);
  assert_int_equal(gzclose(file), Z_OK);
}

static void assert_refused(const char *path, const char *words) {
  io_idx idx;
  io_error error;
  assert_false(io_idx_read(path, &idx, &error));
  assert_null(idx.bytes);
  assert_says(&error, path);
  assert_says(&error, words);
}

static void plain_and_gzip_agree(void **state) {
  (void)state;
  SCRATCH_WRITE("plain.gz", IMAGES);
  write_gzip("packed", IMAGES, sizeof IMAGES - 1);
  const char *const paths[] = {"plain.gz", "packed"};
  for (size_t i = 0; i < 2; i++) {
    io_idx idx;
    io_error error;
    assert_true(io_idx_read(paths[i], &idx, &error));
    assert_true(idx.rank == 3 && idx.shape[0] == 2 && idx.shape[1] == 1 && idx.shape[2] == 3);
    assert_memory_equal(idx.bytes, "uvwxyz", 6);
    free(idx.bytes);
  }
}

static void faulty_headers_are_refused(void **state) {
  (void)state;
  assert_refused("missing", "No such file");
  assert_refused(".", "Is a directory");
  SCRATCH_WRITE("page", "<html>");
  assert_refused("page", "not an IDX file");
  SCRATCH_WRITE("floats", "\0\0\x0d\x01\0\0\0\0");
  assert_refused("floats", "not unsigned bytes");
  scratch_write("short", IMAGES, sizeof IMAGES - 2);
  assert_refused("short", "cut short");
  SCRATCH_WRITE("long", IMAGES "!");
  assert_refused("long", "more than its header");
  static const char huge[] = "\0\0\x08\x03\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
  SCRATCH_WRITE("huge", huge);
  assert_refused("huge", "more than the file holds");
  write_gzip("huge", huge, sizeof huge - 1);
  assert_refused("huge", "more than the file holds");
}

static void damaged_gzip_is_refused(void **state) {
  (void)state;
  write_gzip("packed", IMAGES, sizeof IMAGES - 1);
  FILE *file = fopen("packed", "r+b");
  assert_int_equal(fseek(file, -8, SEEK_END), 0);
  long checksum_at = ftell(file);
  fputs("????", file);
  fclose(file);
  assert_refused("packed", "corrupt");
  assert_int_equal(truncate("packed", checksum_at), 0);
  assert_refused("packed", "cut short");
}

int main(void) {
  const struct CMUnitTest tests[] = {SCRATCH_TEST(plain_and_gzip_agree),
                                     SCRATCH_TEST(faulty_headers_are_refused),
                                     SCRATCH_TEST(damaged_gzip_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
