/* The gradient of the first convolution's filters. Only a pool's winner has a slope, so each pooled
   cell adds one 5x5 patch of pixels: a quarter of the products of a convolution. */
#ifndef ANISO_MODEL_TUNED_FILTERS1_H
#define ANISO_MODEL_TUNED_FILTERS1_H

#if PERMUTES_PATCHES
#include "model/tuned/patches_permuted.h"
#else
#include "model/tuned/patches_stacked.h"
#endif

typedef struct {
  patch filters[SLOTS][CHANNELS]; /* by gradient row */
  vec biases[CHANNELS];
} filters1_sums;

STAGE void filters1_write(const filters1_sums *sums, const gradient_task *task) {
  for (size_t row = 0; row < task->row_count; row++) {
    for (size_t c = 0; c < CHANNELS; c++) {
      float *taps = task->rows + row * TENSORS_END + CONV1_WEIGHTS + c * TAPS;
      UNROLLED for (size_t k = 0; k < TAPS; k++) {
        taps[k] = patch_tap(&sums->filters[row][c], k / KERNEL, k % KERNEL) * (1 / PIXEL_MIDDLE);
      }
    }
  }
  write_sums(task, CONV1_BIASES, sums->biases, CHANNELS);
}

#endif
