/* The gradient of the second convolution's filters. Each pool winner that passed the ReLU adds one
   patch of the input, which is copied channels-last so that a row of a patch is consecutive. */
#ifndef ANISO_MODEL_TUNED_FILTERS2_H
#define ANISO_MODEL_TUNED_FILTERS2_H

#include "model/tuned/conv2.h"

enum {
  CELL_QUADS = 3, /* channels 0 to 3, 4 to 7 and 6 to 9 */
  CELL = CELL_QUADS * QUAD,
  MAP_ROW = CONV2_IN * CELL,
  MAP = CONV2_IN * MAP_ROW,
  PATCH_ROW_VECS = (KERNEL * CELL + LANES - 1) / LANES,
  ROWS_AT_ONCE = KERNEL * PATCH_ROW_VECS < REGISTERS ? KERNEL : 1,
  MOST_HITS = ABREAST * SLOTS * FEATURES / CHANNELS
};

/* The maps of the examples abreast, and room for the spare lanes of the last patch. */
typedef struct {
  _Alignas(vec) float cells[ABREAST * SLOTS * MAP + LANES];
} filters2_input;

typedef struct {
  vec filters[SLOTS][CHANNELS][KERNEL * PATCH_ROW_VECS]; /* by gradient row, then output channel */
  vec biases[CHANNELS];
} filters2_sums;

/* A slope that is not zero, and where its patch starts among the cells. */
typedef struct {
  float slope;
  uint32_t start;
} hit;

INLINE size_t first_channel(size_t quad) { return smaller(quad * QUAD, CHANNELS - QUAD); }

STAGE void filters2_load(pooled_maps pooled, size_t block, filters2_input *restrict input) {
  float *maps = input->cells + block * SLOTS * MAP;
  ROLLED for (size_t y = 0; y < POOLED; y++) {
    ROLLED for (size_t x = 0; x < POOLED; x++) {
      UNROLLED for (size_t i = 0; i < CELL_QUADS; i++) {
        vec channels[QUAD], quadrants[QUAD];
        UNROLLED for (size_t c = 0; c < QUAD; c++) channels[c] = pooled[first_channel(i) + c][y][x];
        transpose_quads(channels, quadrants);
        UNROLLED for (size_t q = 0; q < QUAD; q++) {
          size_t cell = (q / 2 * POOLED + y) * CONV2_IN + q % 2 * POOLED + x;
          scatter_quads(quadrants[q], maps + cell * CELL + i * QUAD, MAP);
        }
      }
    }
  }
  store(maps + (size_t)SLOTS * MAP, zero());
}

/* Writes the hits of one example and channel from `hits` on, and returns their end. */
INLINE hit *find_hits(const conv2_half *half, size_t block, size_t slot, size_t channel,
                      hit *hits) {
  UNROLLED for (size_t i = 0; i < QUAD; i++) {
    const float *slopes = quad_of(&half->slopes[channel][i / 2][i % 2], slot);
    const uint32_t *winners = (const uint32_t *)&half->winners[channel][i / 2][i % 2] + slot * QUAD;
    UNROLLED for (size_t q = 0; q < QUAD; q++) {
      size_t corner = (q / 2 * TILE + i / 2 * 2) * CONV2_IN + q % 2 * TILE + i % 2 * 2;
      uint32_t bits;
      memcpy(&bits, &slopes[q], sizeof bits);
      *hits =
          (hit){slopes[q], (uint32_t)((block * SLOTS + slot) * MAP + (corner + winners[q]) * CELL)};
      hits += bits != 0;
    }
  }
  return hits;
}

INLINE void add_patch_rows(const float *cells, const hit *hits, const hit *end, bool fresh,
                           vec *rows) {
  enum { SUMS = ROWS_AT_ONCE * PATCH_ROW_VECS };
  vec sums[SUMS];
  UNROLLED for (size_t i = 0; i < SUMS; i++) sums[i] = zero();
  ROLLED for (; hits < end; hits++) {
    UNROLLED for (size_t i = 0; i < SUMS; i++) {
      size_t offset = i / PATCH_ROW_VECS * MAP_ROW + i % PATCH_ROW_VECS * LANES;
      sums[i] = add_scaled(sums[i], hits->slope, load(cells + hits->start + offset));
    }
  }
  UNROLLED for (size_t i = 0; i < SUMS; i++) rows[i] = fresh ? sums[i] : rows[i] + sums[i];
}

/* Adds the blocks abreast to the sums, or replaces the sums if they are `fresh`. */
STAGE void filters2_add(const filters2_input *input, const conv2_half *halves, size_t blocks,
                        const gradient_task *task, bool fresh, filters2_sums *sums) {
  ROLLED for (size_t row = 0; row < task->row_count; row++) {
    hit hits[CHANNELS][MOST_HITS], *ends[CHANNELS];
    ROLLED for (size_t c = 0; c < CHANNELS; c++) {
      ends[c] = hits[c];
      ROLLED for (size_t i = 0; i < blocks * SLOTS; i++) {
        if (row_of_slot(task, i % SLOTS) != row) continue;
        ends[c] = find_hits(&halves[i / SLOTS], i / SLOTS, i % SLOTS, c, ends[c]);
      }
    }
    ROLLED for (size_t c = 0; c < CHANNELS; c++) {
      ROLLED for (size_t y = 0; y < KERNEL; y += ROWS_AT_ONCE) {
        add_patch_rows(input->cells + y * MAP_ROW, hits[c], ends[c], fresh,
                       sums->filters[row][c] + y * PATCH_ROW_VECS);
      }
    }
  }
}

/* Turns four input channels of one output channel from channels-last into four filters. */
INLINE void write_filters(const float *cells, float *filters) {
  UNROLLED for (size_t next = 0; next < TAPS; next += QUAD) {
    size_t first = smaller(next, TAPS - QUAD);
    __m128 quads[QUAD];
    UNROLLED for (size_t i = 0; i < QUAD; i++) {
      size_t y = (first + i) / KERNEL, x = (first + i) % KERNEL;
      quads[i] = _mm_load_ps(cells + y * PATCH_ROW_VECS * LANES + x * CELL);
    }
    _MM_TRANSPOSE4_PS(quads[0], quads[1], quads[2], quads[3]);
    UNROLLED for (size_t i = 0; i < QUAD; i++) _mm_storeu_ps(filters + i * TAPS + first, quads[i]);
  }
}

STAGE void filters2_write(const filters2_sums *sums, const gradient_task *task) {
  ROLLED for (size_t row = 0; row < task->row_count; row++) {
    float *filters = task->rows + row * TENSORS_END + CONV2_WEIGHTS;
    ROLLED for (size_t c = 0; c < CHANNELS; c++) {
      ROLLED for (size_t i = 0; i < CELL_QUADS; i++) {
        write_filters((const float *)sums->filters[row][c] + i * QUAD,
                      filters + (c * CHANNELS + first_channel(i)) * TAPS);
      }
    }
  }
  write_sums(task, CONV2_BIASES, sums->biases, CHANNELS);
}

#endif
