#include <string.h>

#include "fuzz/support.h"
#include "io/npy/npy.h"
#include "io/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  size_t magic = strlen(IO_NPY_MAGIC);
  if (size >= magic && memcmp(data, IO_NPY_MAGIC, magic) == 0) {
    fuzz_matrix(fuzz_file(data, size), data[size - 1] % 2 ? IO_READ_FINITE : 0);
  }
  return 0;
}
