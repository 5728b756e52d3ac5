/* The dense layers. A quad holds four features of its example, or one unit four times over. */
#ifndef ANISO_MODEL_TUNED_DENSE_H
#define ANISO_MODEL_TUNED_DENSE_H

#include "model/tuned/conv2.h"

enum { STRIP = 10 }; /* sums in flight: enough to hide the latency of a multiply-add */

/* One example's factors of the dense layers' gradients. */
typedef struct {
  _Alignas(vec) float features[FEATURES];
  float hidden[HIDDEN], hidden_slopes[HIDDEN], logit_slopes[CLASSES];
} dense_record;

STAGE void dense_forward(const float *parameters, const vec features[FEATURE_QUADS],
                         vec hidden[HIDDEN], float (*logits)[CLASSES]) {
  vec sums[STRIP];
  ROLLED for (size_t first = 0; first < HIDDEN; first += STRIP) {
    const float *rows = parameters + DENSE1_WEIGHTS + first * FEATURES;
    UNROLLED for (size_t j = 0; j < STRIP; j++) sums[j] = zero();
    ROLLED for (size_t i = 0; i < FEATURE_QUADS; i++) {
      UNROLLED for (size_t j = 0; j < STRIP; j++) {
        sums[j] = mul_add(splat_quad(rows + j * FEATURES + i * QUAD), features[i], sums[j]);
      }
    }
    UNROLLED for (size_t j = 0; j < STRIP; j++) {
      hidden[first + j] = relu(spread_sum(sums[j]) + splat(parameters[DENSE1_BIASES + first + j]));
    }
  }
  vec outputs[CLASSES];
  UNROLLED for (size_t k = 0; k < CLASSES; k++) outputs[k] = splat(parameters[DENSE2_BIASES + k]);
  ROLLED for (size_t j = 0; j < HIDDEN; j++) {
    UNROLLED for (size_t k = 0; k < CLASSES; k++) {
      outputs[k] = add_scaled(outputs[k], parameters[DENSE2_WEIGHTS + k * HIDDEN + j], hidden[j]);
    }
  }
  UNROLLED for (size_t k = 0; k < CLASSES; k++) {
    UNROLLED for (size_t slot = 0; slot < SLOTS; slot++) logits[slot][k] = outputs[k][slot * QUAD];
  }
}

/* Takes the records' logit slopes back to the hidden units. */
STAGE void dense2_backward(const float *parameters, const dense_record records[SLOTS],
                           const vec hidden[HIDDEN], vec hidden_slopes[HIDDEN]) {
  vec slopes[CLASSES];
  for (size_t k = 0; k < CLASSES; k++) {
    UNROLLED for (size_t slot = 0; slot < SLOTS; slot++) {
      _mm_storeu_ps((float *)&slopes[k] + slot * QUAD, _mm_set1_ps(records[slot].logit_slopes[k]));
    }
  }
  ROLLED for (size_t j = 0; j < HIDDEN; j++) {
    vec sum = zero();
    UNROLLED for (size_t k = 0; k < CLASSES; k++) {
      sum = add_scaled(sum, parameters[DENSE2_WEIGHTS + k * HIDDEN + j], slopes[k]);
    }
    hidden_slopes[j] = keep(greater(hidden[j], zero()), sum);
  }
}

STAGE void dense1_backward(const float *parameters, const vec hidden_slopes[HIDDEN],
                           vec feature_slopes[FEATURE_QUADS]) {
  ROLLED for (size_t first = 0; first < FEATURE_QUADS; first += STRIP) {
    const float *columns = parameters + DENSE1_WEIGHTS + first * QUAD;
    vec sums[STRIP];
    UNROLLED for (size_t i = 0; i < STRIP; i++) sums[i] = zero();
    ROLLED for (size_t j = 0; j < HIDDEN; j++) {
      UNROLLED for (size_t i = 0; i < STRIP; i++) {
        sums[i] = mul_add(splat_quad(columns + j * FEATURES + i * QUAD), hidden_slopes[j], sums[i]);
      }
    }
    UNROLLED for (size_t i = 0; i < STRIP; i++) feature_slopes[first + i] = sums[i];
  }
}

STAGE void dense_remember(const vec features[FEATURE_QUADS], const vec hidden[HIDDEN],
                          const vec hidden_slopes[HIDDEN], dense_record records[SLOTS]) {
  ROLLED for (size_t i = 0; i < FEATURE_QUADS; i++) {
    UNROLLED for (size_t slot = 0; slot < SLOTS; slot++) {
      memcpy(records[slot].features + i * QUAD, quad_of(features + i, slot), sizeof(__m128));
    }
  }
  ROLLED for (size_t j = 0; j < HIDDEN; j++) {
    UNROLLED for (size_t slot = 0; slot < SLOTS; slot++) {
      records[slot].hidden[j] = *quad_of(hidden + j, slot);
      records[slot].hidden_slopes[j] = *quad_of(hidden_slopes + j, slot);
    }
  }
}

/* The records that belong to one gradient row. */
typedef struct {
  const dense_record *first;
  size_t count, step;
} record_list;

/* Adds the records to a gradient row, or replaces what it holds if it is `fresh`. */
STAGE void dense1_accumulate(record_list records, bool fresh, float *row) {
  ROLLED for (size_t j = 0; j < HIDDEN; j++) {
    ROLLED for (size_t first = 0; first < FEATURES; first += (size_t)STRIP * LANES) {
      float *entries = row + DENSE1_WEIGHTS + j * FEATURES + first;
      vec sums[STRIP];
      UNROLLED for (size_t i = 0; i < STRIP; i++) {
        sums[i] = fresh ? zero() : load(entries + i * LANES);
      }
      ROLLED for (size_t r = 0; r < records.count; r++) {
        const dense_record *record = records.first + r * records.step;
        UNROLLED for (size_t i = 0; i < STRIP; i++) {
          vec features = load(record->features + first + i * LANES);
          sums[i] = add_scaled(sums[i], record->hidden_slopes[j], features);
        }
      }
      UNROLLED for (size_t i = 0; i < STRIP; i++) store(entries + i * LANES, sums[i]);
    }
  }
}

/* The same for the second layer and both biases. The last vector of a row overlaps the one before,
   so the sums gather apart and are then added once. */
STAGE void dense2_accumulate(record_list records, bool fresh, float *row) {
  enum { ENTRIES = NETWORK_PARAMETERS - DENSE1_BIASES };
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
