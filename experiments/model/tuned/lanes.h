/* What the lanes of a vector hold, and the moves between them.

   A vector is SLOTS quads of four lanes, and each slot works on its own example. In the
   convolutions, lane 2y + x of a quad holds quadrant (y, x) of the example's maps. Every lane then
   does the same arithmetic on aligned data, and a batch of 20 leaves no lane idle.

   The including file supplies vec, mask, LANES, REGISTERS, the macro PERMUTES_PATCHES (which of
   the patches_*.h to include) and these, which act within each quad:
     SHUFFLE(a, b, i, j, k, l)   a[i] a[j] b[k] b[l]
     interleave_low, _high       a[0] b[0] a[1] b[1], and a[2] b[2] a[3] b[3]
     even_and_odd                a[0] b[1] a[2] b[3]
     splat_quad, load_bytes      the same four floats in each slot; 16 bytes of each slot's image
     keep(m, a)                  a where m holds, and 0 elsewhere
     choose(m, a, b)             a where m holds, and b elsewhere
     greater(a, b)               the mask of a > b
     maximum(a, b)               b if either is NaN */
#ifndef ANISO_MODEL_TUNED_LANES_H
#define ANISO_MODEL_TUNED_LANES_H

#include <string.h>

#include "model/convnet.h"

enum { QUAD = 4, SLOTS = LANES / QUAD };
_Static_assert(LOGIT_ROWS % SLOTS == 0, "whole blocks fit in a buffer of logits");

typedef vec unaligned_vec __attribute__((aligned(4)));
typedef int32_t integer_vec __attribute__((vector_size(sizeof(vec))));

INLINE vec zero(void) { return splat(0); }
INLINE vec load(const float *from) { return *(const unaligned_vec *)from; }
INLINE void store(float *to, vec a) { *(unaligned_vec *)to = a; }
INLINE vec relu(vec a) { return maximum(zero(), a); }
INLINE vec relu_back(vec output, vec slope) { return keep(greater(output, zero()), slope); }
INLINE const float *quad_of(const vec *a, size_t slot) { return (const float *)a + slot * QUAD; }

INLINE vec add_scaled(vec a, float factor, vec b) { return mul_add(splat(factor), b, a); }

/* Keeps a loaded value in a register, where the compiler would load it again for each use. */
INLINE vec held(vec a) {
  __asm__("" : "+v"(a));
  return a;
}

/* sum + a * b in the register of `sum`, and in program order. Left to itself, gcc copies sums about
   and strings the steps of each one together. */
INLINE vec add_product(vec sum, vec a, vec b) {
  __asm__ volatile("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
}

/* Stores each slot's quad, `stride` floats after the one before. */
INLINE void scatter_quads(vec a, float *to, size_t stride) {
  UNROLLED for (size_t slot = 0; slot < SLOTS; slot++) {
    _mm_storeu_ps(to + slot * stride, _mm_load_ps(quad_of(&a, slot)));
  }
}

INLINE vec byte_as_float(vec bytes, int place) {
  return __builtin_convertvector(((integer_vec)bytes >> (8 * place)) & 0xFF, vec);
}

INLINE void transpose_quads(const vec in[QUAD], vec out[QUAD]) {
  vec low01 = interleave_low(in[0], in[1]), high01 = interleave_high(in[0], in[1]);
  vec low23 = interleave_low(in[2], in[3]), high23 = interleave_high(in[2], in[3]);
  out[0] = SHUFFLE(low01, low23, 0, 1, 0, 1);
  out[1] = SHUFFLE(low01, low23, 2, 3, 2, 3);
  out[2] = SHUFFLE(high01, high23, 0, 1, 0, 1);
  out[3] = SHUFFLE(high01, high23, 2, 3, 2, 3);
}

/* Each quad becomes the sums of that quad of a, b, c and d. */
INLINE vec sum_quads(vec a, vec b, vec c, vec d) {
  vec ab = SHUFFLE(a, b, 0, 1, 0, 1) + SHUFFLE(a, b, 2, 3, 2, 3);
  vec cd = SHUFFLE(c, d, 0, 1, 0, 1) + SHUFFLE(c, d, 2, 3, 2, 3);
  return SHUFFLE(ab, cd, 0, 2, 0, 2) + SHUFFLE(ab, cd, 1, 3, 1, 3);
}

/* Each lane becomes the sum of its quad. */
INLINE vec spread_sum(vec a) {
  vec pairs = a + SHUFFLE(a, a, 1, 0, 3, 2);
  return pairs + SHUFFLE(pairs, pairs, 2, 3, 0, 1);
}

typedef enum { ACROSS, DOWN } axis;

/* Along an axis, the quadrants have a near side (0) and a far side (1). The result's near side is
   side `from_a` of a, and its far side is side `from_b` of b. */
INLINE vec join_sides(axis along, vec a, int from_a, vec b, int from_b) {
  if (along == ACROSS) {
    return even_and_odd(from_a ? SHUFFLE(a, a, 1, 1, 3, 3) : a,
                        from_b ? b : SHUFFLE(b, b, 0, 0, 2, 2));
  }
  if (from_a) return from_b ? SHUFFLE(a, b, 2, 3, 2, 3) : SHUFFLE(a, b, 2, 3, 0, 1);
  return from_b ? SHUFFLE(a, b, 0, 1, 2, 3) : SHUFFLE(a, b, 0, 1, 0, 1);
}

/* Writes four gradient entries: one slot to each row, or the sum of the slots to a lone row. */
INLINE void write_quads(const gradient_task *task, size_t offset, vec a) {
  if (task->row_count == 1) {
    _mm_storeu_ps(task->rows + offset, sum_slots(a));
    return;
  }
  UNROLLED for (size_t slot = 0; slot < SLOTS; slot++) {
    if (slot < task->row_count) {
      memcpy(task->rows + slot * TENSORS_END + offset, quad_of(&a, slot), sizeof(__m128));
    }
  }
}

/* Writes `count` >= 4 gradient entries, each the sum of a vector's quadrants. */
INLINE void write_sums(const gradient_task *task, size_t offset, const vec *sums, size_t count) {
  for (size_t next = 0; next < count; next += QUAD) {
    size_t i = smaller(next, count - QUAD);
    write_quads(task, offset + i, sum_quads(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]));
  }
}

/* The gradient row that a slot adds to. An idle slot's is past the task's last. */
INLINE size_t row_of_slot(const gradient_task *task, size_t slot) {
  return task->row_count == 1 ? 0 : slot;
}

/* Pools the first two of `top` and of `bottom`, then applies the ReLU. Unless it is NULL, `winner`
   becomes the winning input's offset from the first, in a map whose rows have `side` cells. */
INLINE vec pool(const vec *top, const vec *bottom, float bias, int side, integer_vec *winner) {
  vec upper = maximum(top[0], top[1]), lower = maximum(bottom[0], bottom[1]);
  vec best = maximum(upper, lower);
  if (winner) {
    mask below = greater(lower, upper), right = greater(best, choose(below, bottom[0], top[0]));
    *winner = (integer_vec)keep(below, (vec)((integer_vec){0} + side)) +
              (integer_vec)keep(right, (vec)((integer_vec){0} + 1));
  }
  return relu(best + splat(bias));
}

/* Sends `slope` to the winner. */
INLINE void unpool(vec slope, integer_vec winner, int side, vec *top, vec *bottom) {
  vec offset = __builtin_convertvector(winner, vec);
  vec lower = keep(greater(offset, splat(1)), slope), upper = slope - lower;
  top[1] = keep(greater(offset, zero()), upper);
  top[0] = upper - top[1];
  bottom[1] = keep(greater(offset, splat((float)side)), lower);
  bottom[0] = lower - bottom[1];
}

#endif
