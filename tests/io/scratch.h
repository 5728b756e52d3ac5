/* A temporary working folder for each test, and files in it. */
#ifndef TESTS_IO_SCRATCH_H
#define TESTS_IO_SCRATCH_H

#include "program/error.h"
#include "support/cmocka.h"

int scratch_enter(void **state);
int scratch_leave(void **state);
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

void scratch_write(const char *path, const void *bytes, size_t size);

/* Writes a string literal, which may hold zero bytes. */
#define SCRATCH_WRITE(path, literal) scratch_write(path, literal, sizeof(literal) - 1)

/* The number of entries in the working folder, hidden ones included. */
size_t scratch_count(void);

void assert_file_holds(const char *path, const char *text);
void assert_says(const io_error *error, const char *words);

#endif
