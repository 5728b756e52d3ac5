/* The dense layers. A quad holds four features of its example, or one unit four times over. */
#ifndef ANISO_MODEL_TUNED_DENSE_H
#define ANISO_MODEL_TUNED_DENSE_H

#include "model/tuned/conv2.h"

typedef struct {
  vec features[ABREAST][FEATURE_QUADS], feature_slopes[ABREAST][FEATURE_QUADS];
  vec hidden[ABREAST][HIDDEN], hidden_slopes[ABREAST][HIDDEN];
} dense_state;

/* One example's factors of the dense layers' gradients. */
typedef struct {
  _Alignas(vec) float features[FEATURES];
  float hidden[HIDDEN], hidden_slopes[HIDDEN], logit_slopes[CLASSES];
} dense_record;

STAGE void dense_forward(const float *parameters, dense_state *state, size_t blocks,
                         float (*logits)[CLASSES]) {
  vec outputs[ABREAST][CLASSES];
  multiply(
      (weight_matrix){parameters + DENSE1_WEIGHTS, HIDDEN, FEATURES, FEATURE_QUADS, QUAD, true},
      blocks, (const vec *)state->features, (vec *)state->hidden);
  for (size_t b = 0; b < blocks; b++) {
    ROLLED for (size_t j = 0; j < HIDDEN; j++) {
      vec *unit = &state->hidden[b][j];
      *unit = relu(spread_sum(*unit) + splat(parameters[DENSE1_BIASES + j]));
    }
  }
  multiply((weight_matrix){parameters + DENSE2_WEIGHTS, CLASSES, HIDDEN, HIDDEN, 1, false}, blocks,
           (const vec *)state->hidden, (vec *)outputs);
  for (size_t i = 0; i < blocks * SLOTS; i++) {
    UNROLLED for (size_t k = 0; k < CLASSES; k++) {
      logits[i][k] = *quad_of(&outputs[i / SLOTS][k], i % SLOTS) + parameters[DENSE2_BIASES + k];
    }
  }
}

/* Takes the records' logit slopes back to the features. */
STAGE void dense_backward(const float *parameters, const dense_record *records, size_t blocks,
                          dense_state *state) {
  vec slopes[ABREAST][CLASSES];
  for (size_t i = 0; i < blocks * SLOTS; i++) {
    UNROLLED for (size_t k = 0; k < CLASSES; k++) {
      _mm_storeu_ps((float *)&slopes[i / SLOTS][k] + i % SLOTS * QUAD,
                    _mm_set1_ps(records[i].logit_slopes[k]));
    }
  }
  multiply((weight_matrix){parameters + DENSE2_WEIGHTS, HIDDEN, 1, CLASSES, HIDDEN, false}, blocks,
           (const vec *)slopes, (vec *)state->hidden_slopes);
  for (size_t b = 0; b < blocks; b++) {
    ROLLED for (size_t j = 0; j < HIDDEN; j++) {
      vec *slope = &state->hidden_slopes[b][j];
      *slope = relu_back(state->hidden[b][j], *slope);
    }
  }
  multiply(
      (weight_matrix){parameters + DENSE1_WEIGHTS, FEATURE_QUADS, QUAD, HIDDEN, FEATURES, true},
      blocks, (const vec *)state->hidden_slopes, (vec *)state->feature_slopes);
}

INLINE vec first_lanes(const vec units[QUAD]) {
  return SHUFFLE(even_and_odd(units[0], units[1]), even_and_odd(units[2], units[3]), 0, 1, 0, 1);
}

STAGE void dense_remember(const dense_state *state, size_t b, dense_record records[SLOTS]) {
  const size_t stride = sizeof *records / sizeof(float);
  ROLLED for (size_t i = 0; i < FEATURE_QUADS; i++) {
    scatter_quads(state->features[b][i], records->features + i * QUAD, stride);
  }
  ROLLED for (size_t next = 0; next < HIDDEN; next += QUAD) {
    size_t j = smaller(next, HIDDEN - QUAD);
    scatter_quads(first_lanes(state->hidden[b] + j), records->hidden + j, stride);
    scatter_quads(first_lanes(state->hidden_slopes[b] + j), records->hidden_slopes + j, stride);
  }
}

/* The records that belong to one gradient row. */
typedef struct {
  const dense_record *first;
  size_t count, step;
} record_list;

enum { PATCH_ROWS = REGISTERS > 16 ? 5 : 2, PATCH_VECS = 5 };

INLINE void dense1_patch(record_list records, size_t unit, size_t feature, bool fresh, float *row) {
  float *corner = row + DENSE1_WEIGHTS + unit * FEATURES + feature;
  vec sums[PATCH_ROWS][PATCH_VECS], slopes[PATCH_ROWS];
  UNROLLED for (size_t j = 0; j < PATCH_ROWS; j++) {
    UNROLLED for (size_t i = 0; i < PATCH_VECS; i++) sums[j][i] = zero();
  }
  ROLLED for (size_t r = 0; r < records.count; r++) {
    const dense_record *record = records.first + r * records.step;
    UNROLLED for (size_t j = 0; j < PATCH_ROWS; j++) {
      slopes[j] = splat(record->hidden_slopes[unit + j]);
    }
    UNROLLED for (size_t i = 0; i < PATCH_VECS; i++) {
      vec features = held(load(record->features + feature + i * LANES));
      UNROLLED for (size_t j = 0; j < PATCH_ROWS; j++) {
        sums[j][i] = mul_add(slopes[j], features, sums[j][i]);
      }
    }
  }
  UNROLLED for (size_t j = 0; j < PATCH_ROWS; j++) {
    UNROLLED for (size_t i = 0; i < PATCH_VECS; i++) {
      float *entries = corner + j * FEATURES + i * LANES;
      if (!fresh) sums[j][i] += load(entries);
      store(entries, sums[j][i]);
    }
  }
}

/* Adds the records to a gradient row, or replaces what it holds if it is `fresh`. */
STAGE void dense1_accumulate(record_list records, bool fresh, float *row) {
  ROLLED for (size_t unit = 0; unit < HIDDEN; unit += PATCH_ROWS) {
    ROLLED for (size_t feature = 0; feature < FEATURES; feature += (size_t)PATCH_VECS * LANES) {
      dense1_patch(records, unit, feature, fresh, row);
    }
  }
}

/* The same for the second layer and both biases. The last vector of a row overlaps the one before,
   so the sums gather apart and are then added once. */
STAGE void dense2_accumulate(record_list records, bool fresh, float *row) {
  enum { ENTRIES = TENSORS_END - DENSE1_BIASES };
  float part[ENTRIES];
  float *weights = part + HIDDEN, *biases = part + DENSE2_BIASES - DENSE1_BIASES;
  ROLLED for (size_t next = 0; next < HIDDEN; next += LANES) {
    size_t j = smaller(next, HIDDEN - LANES);
    vec sums[CLASSES], bias = zero();
    UNROLLED for (size_t k = 0; k < CLASSES; k++) sums[k] = zero();
    ROLLED for (size_t r = 0; r < records.count; r++) {
      const dense_record *record = records.first + r * records.step;
      bias += load(record->hidden_slopes + j);
      UNROLLED for (size_t k = 0; k < CLASSES; k++) {
        sums[k] = add_scaled(sums[k], record->logit_slopes[k], load(record->hidden + j));
      }
    }
    store(part + j, bias);
    UNROLLED for (size_t k = 0; k < CLASSES; k++) store(weights + k * HIDDEN + j, sums[k]);
  }
  for (size_t k = 0; k < CLASSES; k++) biases[k] = 0;
  for (size_t r = 0; r < records.count; r++) {
    const float *slopes = records.first[r * records.step].logit_slopes;
    for (size_t k = 0; k < CLASSES; k++) biases[k] += slopes[k];
  }
  if (fresh) {
    memcpy(row + DENSE1_BIASES, part, sizeof part);
  } else {
    for (size_t i = 0; i < ENTRIES; i++) row[DENSE1_BIASES + i] += part[i];
  }
}

#endif
