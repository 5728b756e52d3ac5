#include "dynamics/picker.h"

#include <stdlib.h>

#include "program/memory.h"
#include "program/random.h"

bool picker_create(example_picker *picker, uint64_t seed, size_t capacity, io_error *error) {
  uint32_t *cells = io_allocate(2 * (double)capacity, sizeof *cells, "the batches", error);
  if (!cells) return false;
  for (size_t i = 0; i < capacity; i++) cells[i] = (uint32_t)i;
  *picker = (example_picker){seed, cells, cells + capacity};
  return true;
}

void picker_free(example_picker *picker) { free(picker->order); }

uint64_t picker_index(uint64_t step, size_t i) { return (step << 24) + i; }

network_examples picker_choose(example_picker *picker, random_stream stream, uint64_t step,
                               network_examples set, size_t count) {
  uint32_t *order = picker->order, *chosen = picker->chosen;
  if (count > set.count) count = set.count;
  for (size_t i = 0; i < count; i++) {
    size_t j = i + io_random_below(picker->seed, stream, picker_index(step, i), set.count - i);
    chosen[i] = order[j];
    order[j] = order[i];
  }
  /* A partial Fisher-Yates shuffle disturbs only the first cells and those of the chosen. */
  for (size_t i = 0; i < count; i++) {
    order[i] = (uint32_t)i;
    order[chosen[i]] = chosen[i];
  }
  return (network_examples){set.images, set.labels, chosen, count};
}
