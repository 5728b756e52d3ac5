/* The fuzzer could guess no checksum, so the input is also tried as
   the header and tables of a checkpoint that has one, and a few weights. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "fuzz/support.h"
#include "runs/checkpoint.h"

enum { HEADER = 96, PARAMETERS = 3, WEIGHTS = PARAMETERS * sizeof(float) };

static void parse(const uint8_t *bytes, size_t size) {
  run_state state;
  io_error error;
  uint32_t owner = 0;
  if (state_create(&state, &(network_model){.parameter_count = PARAMETERS}, &error) &&
      checkpoint_parse(bytes, size, &owner, &state, &error)) {
    size_t cells = state.metrics.rows * METRIC_COLUMNS + state.spectra.rows * SPECTRUM_COLUMNS +
                   state.schedule.rows;
    fuzz_require(size == HEADER + WEIGHTS + cells * sizeof(double) + sizeof(uint32_t),
                 "every byte is accounted for");
    fuzz_require(state.metrics.rows > 0 && state.status <= RUN_DIVERGED, "it holds a run");
  }
  state_free(&state);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  parse(data, size);
  uint8_t *whole = size >= HEADER ? calloc(size + WEIGHTS + sizeof(uint32_t), 1) : NULL;
  if (!whole) return 0;
  memcpy(whole, data, HEADER);
  memcpy(whole + HEADER + WEIGHTS, data + HEADER, size - HEADER);
  uint32_t seal = (uint32_t)crc32_z(0, whole, size + WEIGHTS);
  memcpy(whole + size + WEIGHTS, &seal, sizeof seal);
  parse(whole, size + WEIGHTS + sizeof seal);
  free(whole);
  return 0;
}
