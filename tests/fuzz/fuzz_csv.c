#include "fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const io_reading readings[] = {{.options = 0},
                                        {.options = IO_READ_FINITE},
                                        {.options = IO_READ_HEADER},
                                        {.options = IO_READ_NO_HEADER},
                                        {.options = IO_READ_POINT, .header_line = 2},
                                        {.options = IO_READ_COMMA, .index = "1"},
                                        {.options = IO_READ_FINITE | IO_READ_GAPS | IO_READ_DROP},
                                        {.options = IO_READ_SHAPED | IO_READ_LABELS},
                                        {.columns = "2,1"},
                                        {.index = "none", .encoding = "cp1252"},
                                        {.options = IO_READ_FINITE}};
  /* The length chooses the options, so that an input is a plain CSV file. */
  fuzz_matrix(fuzz_file(data, size), readings[size % (sizeof readings / sizeof *readings)]);
  return 0;
}
