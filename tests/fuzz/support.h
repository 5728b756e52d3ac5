/* What the fuzzers share. Each fuzz_NAME.c starts from the files in seeds/NAME/. */
#ifndef TESTS_FUZZ_SUPPORT_H
#define TESTS_FUZZ_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "io/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file in memory that holds `data`, until the next call. */
const char *fuzz_file(const uint8_t *data, size_t size);

/* Aborts, which makes libFuzzer keep the input. */
void fuzz_require(bool holds, const char *what);

/* A refusal must name its file. */
void fuzz_require_message(const io_error *error, const char *path);

/* Reads a matrix whole and row by row, and requires the same outcome. */
void fuzz_matrix(const char *path, io_reading reading);

#endif
