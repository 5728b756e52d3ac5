#include <stdlib.h>

#include "fuzz/support.h"
#include "io/idx.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *path = fuzz_file(data, size);
  io_idx idx;
  io_error error;
  if (!io_idx_read(path, &idx, &error)) {
    fuzz_require_message(&error, path);
    return 0;
  }
  size_t cells = 1;
  for (size_t axis = 0; axis < idx.rank; axis++) cells *= idx.shape[axis];
  if (data[0] == 0) {
    fuzz_require(size == 4 + 4 * idx.rank + cells, "the shape accounts for the file");
    fuzz_require(cells == 0 || idx.bytes[cells - 1] == data[size - 1], "the last byte is read");
  }
  free(idx.bytes);
  return 0;
}
