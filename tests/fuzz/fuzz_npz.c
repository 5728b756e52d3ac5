#include <string.h>

#include "fuzz/support.h"
#include "io/npy/npz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  size_t magic = strlen(IO_NPZ_MAGIC);
  if (size < magic || memcmp(data, IO_NPZ_MAGIC, magic) != 0) return 0;
  const char *path = fuzz_file(data, size);
  fuzz_matrix(path, (io_reading){.options = IO_READ_FINITE});
  if (io_npz_has(path, "sigma")) fuzz_matrix(path, (io_reading){.key = "sigma"});
  return 0;
}
