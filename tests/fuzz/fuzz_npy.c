#include <string.h>

#include "fuzz/support.h"
#include "io/npy/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const io_reading readings[] = {{.options = 0},
                                        {.options = IO_READ_FINITE},
                                        {.options = IO_READ_FINITE | IO_READ_GAPS | IO_READ_DROP},
                                        {.columns = "2,1"}};
  size_t magic = strlen(IO_NPY_MAGIC);
  if (size >= magic && memcmp(data, IO_NPY_MAGIC, magic) == 0) {
    fuzz_matrix(fuzz_file(data, size), readings[data[size - 1] % 4]);
  }
  return 0;
}
