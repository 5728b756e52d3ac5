/* What the lanes of a vector hold, and the moves between them.

   A vector is SLOTS quads of four lanes, and each slot works on its own example. In the
   convolutions, lane 2y + x of a quad holds quadrant (y, x) of the example's maps. Every lane then
   does the same arithmetic on aligned data, and a batch of 20 leaves no lane idle.

   The including file supplies vec, mask, LANES, REGISTERS and these, which act within each quad:
     SHUFFLE(a, b, i, j, k, l)   a[i] a[j] b[k] b[l]
     interleave_low, _high       a[0] b[0] a[1] b[1], and a[2] b[2] a[3] b[3]
     even_and_odd                a[0] b[1] a[2] b[3]
     splat_quad, load_bytes      the same four floats in each slot; 16 bytes of each slot's image
     keep(m, a)                  a where m holds, and 0 elsewhere
     greater, load_mask          make a mask, and fetch a stored one
     maximum(a, b)               b if either is NaN */
#ifndef ANISO_MODEL_TUNED_LANES_H
#define ANISO_MODEL_TUNED_LANES_H

#include <string.h>

#include "model/path.h"

enum { QUAD = 4, SLOTS = LANES / QUAD };
_Static_assert(LOGIT_ROWS % SLOTS == 0, "whole blocks fit in a buffer of logits");

typedef vec unaligned_vec __attribute__((aligned(4)));
typedef int32_t integer_vec __attribute__((vector_size(sizeof(vec))));

INLINE vec zero(void) { return splat(0); }
INLINE vec load(const float *from) { return *(const unaligned_vec *)from; }
INLINE void store(float *to, vec a) { *(unaligned_vec *)to = a; }
INLINE vec relu(vec a) { return maximum(zero(), a); }
INLINE const float *quad_of(const vec *a, size_t slot) { return (const float *)a + slot * QUAD; }

INLINE vec add_scaled(vec a, float factor, vec b) { return mul_add(splat(factor), b, a); }

/* Keeps a loaded value in a register, where the compiler would load it again for each use. */
INLINE vec held(vec a) {
  __asm__("" : "+v"(a));
  return a;
}

/* sum + a * b in the register of `sum`. Left to itself, gcc copies long-lived sums about. */
INLINE vec add_product(vec sum, vec a, vec b) {
  __asm__("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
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
      memcpy(task->rows + slot * NETWORK_PARAMETERS + offset, quad_of(&a, slot), sizeof(__m128));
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

/* Which of a pool's four inputs won, and whether it passed the ReLU. Volatile stops the compiler
   from merging the stores through general registers, which takes ports from the arithmetic. */
typedef struct {
  volatile mask top_right, bottom_right, bottom, active;
} pool_choice;

/* Pools the first two of `top` and of `bottom`, then applies the ReLU. `choice` may be NULL. */
INLINE vec pool(const vec *top, const vec *bottom, float bias, pool_choice *choice) {
  vec upper = maximum(top[0], top[1]), lower = maximum(bottom[0], bottom[1]);
  vec best = maximum(upper, lower) + splat(bias);
  if (choice) {
    choice->top_right = greater(top[1], top[0]);
    choice->bottom_right = greater(bottom[1], bottom[0]);
    choice->bottom = greater(lower, upper);
    choice->active = greater(best, zero());
  }
  return relu(best);
}

/* Sends `slope` to the winner, and returns what the ReLU let through. */
INLINE vec unpool(vec slope, const pool_choice *choice, vec *top, vec *bottom) {
  vec passed = keep(load_mask(&choice->active), slope);
  vec lower = keep(load_mask(&choice->bottom), passed), upper = passed - lower;
  top[1] = keep(load_mask(&choice->top_right), upper);
  top[0] = upper - top[1];
  bottom[1] = keep(load_mask(&choice->bottom_right), lower);
  bottom[0] = lower - bottom[1];
  return passed;
}

#endif
