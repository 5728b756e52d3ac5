#include "fuzz/support.h"
#include "io/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const unsigned options[] = {0,
                                     IO_READ_FINITE,
                                     IO_READ_HEADER,
                                     IO_READ_NO_HEADER,
                                     IO_READ_POINT,
                                     IO_READ_COMMA,
                                     IO_READ_FINITE};
  /* The length chooses the options, so that an input is a plain CSV file. */
  fuzz_matrix(fuzz_file(data, size), options[size % (sizeof options / sizeof *options)]);
  return 0;
}
