#include "program/random.h"

#include <Random123/philox.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>

/* A block of Philox 4x64 gives four consecutive numbers their first word. The few that reject it
   go on with blocks of their own, attempts 1, 2 and so on, and so never disturb their neighbours. */
enum { WORDS = 4 };

static inline philox4x64_ctr_t block(uint64_t seed, uint64_t stream, uint64_t position,
                                     uint64_t attempt) {
  return philox4x64(((philox4x64_ctr_t){{position, attempt, 0, 0}}),
                    ((philox4x64_key_t){{seed, stream}}));
}

uint64_t io_random_bits(uint64_t seed, uint64_t stream, uint64_t index) {
  return block(seed, stream, index / WORDS, 0).v[index % WORDS];
}

uint64_t io_random_below(uint64_t seed, uint64_t stream, uint64_t index, uint64_t bound) {
  uint64_t bits = io_random_bits(seed, stream, index), surplus = -bound % bound;
  for (uint64_t attempt = 1; bits < surplus; attempt++) {
    bits = block(seed, stream, index, attempt).v[0];
  }
  return bits % bound;
}

/* Marsaglia and Tsang's ziggurat: layers of equal area under exp(-x²/2). Layer i spans heights
   height[i] to height[i + 1] and is edge[i] wide; layer 0 also stands for the tail. */
enum { LAYERS = 256 };
static const double TAIL_START = 3.6541528853610088;
static double edge[LAYERS + 1], height[LAYERS + 1];

static double density(double x) { return exp(-0.5 * x * x); }

static void build_layers(void) {
  double area = TAIL_START * density(TAIL_START) + sqrt(M_PI_2) * erfc(TAIL_START * M_SQRT1_2);
  edge[0] = area / density(TAIL_START);
  edge[1] = TAIL_START;
  for (size_t i = 1; i < LAYERS; i++) {
    height[i] = density(edge[i]);
    edge[i + 1] = i + 1 < LAYERS ? sqrt(-2 * log(height[i] + area / edge[i])) : 0;
  }
  height[LAYERS] = 1;
}

/* In (0, 1]. */
static double unit(uint64_t bits) { return (double)((bits >> 11) + 1) * 0x1p-53; }

/* The low bits choose the layer, and the top 53 a point across it, symmetrically about 0. */
static inline double abscissa(uint64_t bits) {
  int64_t odd = (int64_t)(bits >> 10 | 1) - ((int64_t)1 << 53);
  return (double)odd * 0x1p-53 * edge[bits % LAYERS];
}

static inline bool under_next_layer(uint64_t bits, double x) {
  return fabs(x) < edge[bits % LAYERS + 1];
}

static double finish_normal(uint64_t seed, uint64_t stream, uint64_t index, uint64_t bits) {
  for (uint64_t attempt = 1;; attempt++) {
    size_t layer = bits % LAYERS;
    double x = abscissa(bits);
    if (under_next_layer(bits, x)) return x;
    philox4x64_ctr_t fresh = block(seed, stream, index, attempt);
    if (layer == 0) {
      double excess = -log(unit(fresh.v[0])) / TAIL_START;
      if (-2 * log(unit(fresh.v[1])) > excess * excess) return copysign(TAIL_START + excess, x);
    } else {
      double y = height[layer] + unit(fresh.v[0]) * (height[layer + 1] - height[layer]);
      if (y < density(x)) return x;
      bits = fresh.v[1];
    }
  }
}

static inline double normal(uint64_t seed, uint64_t stream, uint64_t index, uint64_t bits) {
  double x = abscissa(bits);
  return under_next_layer(bits, x) ? x : finish_normal(seed, stream, index, bits);
}

void io_random_normals(uint64_t seed, uint64_t stream, uint64_t first, size_t count,
                       double *normals) {
  static pthread_once_t built = PTHREAD_ONCE_INIT;
  pthread_once(&built, build_layers);
  for (size_t done = 0; done < count;) {
    uint64_t index = first + done;
    philox4x64_ctr_t words = block(seed, stream, index / WORDS, 0);
    if (index % WORDS == 0 && count - done >= WORDS) {
      for (size_t i = 0; i < WORDS; i++) {
        normals[done++] = normal(seed, stream, index + i, words.v[i]);
      }
    } else {
      normals[done++] = normal(seed, stream, index, words.v[index % WORDS]);
    }
  }
}
