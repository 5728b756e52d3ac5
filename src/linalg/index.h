/* Row-major indexing. Products of sizes live here, which keeps them out of every other proof. */
#ifndef ANISO_LINALG_INDEX_H
#define ANISO_LINALG_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "aniso/status.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/index.acsl"
#endif

/* On a static function, ANISO_VECTORIZED compiles the same source for AVX-512, AVX2 and any x86-64,
   and the loader picks one. All three give the same bits. Coverage builds define ANISO_NO_CLONES,
   since only one clone can run. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__) &&   \
    !defined(__FRAMAC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && \
    !defined(ANISO_NO_CLONES)
#define ANISO_VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
/* For the helpers of such a function: one that is not inlined would run on the oldest vectors. */
#define ANISO_INLINE static inline __attribute__((always_inline))
/* Before a loop whose steps touch different cells: it spares a run-time test for overlap. */
#define ANISO_INDEPENDENT _Pragma("GCC ivdep")
/* Before a short loop over lanes: unrolled early, it would never reach the vectoriser. */
#define ANISO_ROLLED _Pragma("GCC unroll 4")
/* Before a long loop with so little in it that the counting would show. */
#define ANISO_UNROLLED _Pragma("GCC unroll 4")
#else
#define ANISO_VECTORIZED
#define ANISO_ROLLED
#define ANISO_UNROLLED
#define ANISO_INDEPENDENT
#define ANISO_INLINE static inline
#endif

/* The number of cells of an m×n array. */
/*@ requires shape(m, n);
    assigns \nothing;
    ensures \result == ix(n, m, 0); */
ANISO_INLINE size_t cells(size_t m, size_t n) { return m * n; }

/* The place of cell (i, j) in an m×n array. Loops over j vectorise. */
/*@ requires shape(m, n) && i < m && j < n;
    assigns \nothing;
    ensures \result == ix(n, i, j);
    ensures 0 <= \result < ix(n, m, 0);
    ensures injective: \forall integer p, q;
      0 <= q < n && ix(n, p, q) == \result ==> p == i && q == j; */
ANISO_INLINE size_t idx(size_t m, size_t n, size_t i, size_t j) {
  (void)m;
  //@ assert 0 <= ix(n, i, j) < ix(n, m, 0);
  return i * n + j;
}

/* Where row i of an m×n array starts, for handing a row, or the rows from i on, to a helper. */
/*@ requires shape(m, n) && i <= m;
    assigns \nothing;
    ensures \result == ix(n, i, 0);
    ensures 0 <= \result <= ix(n, m, 0);
    ensures whole_row: i < m ==> \result + n <= ix(n, m, 0); */
ANISO_INLINE size_t row_start(size_t m, size_t n, size_t i) {
  (void)m;
  //@ assert 0 <= ix(n, i, 0) <= ix(n, m, 0);
  return i * n;
}

#endif
