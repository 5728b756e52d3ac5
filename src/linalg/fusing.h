/* For the few files that are compiled so that a product and a sum may be fused. */
#ifndef ANISO_LINALG_FUSING_H
#define ANISO_LINALG_FUSING_H

#include "linalg/index.h"

/* As ANISO_VECTORIZED, but with FMA, and also in a 32-bit build so that it gives the same bits. */
#if (defined(__x86_64__) || defined(__i386__)) && defined(__GLIBC__) && defined(__GNUC__) && \
    !defined(__clang__) && !defined(__FRAMAC__) && !defined(__SANITIZE_ADDRESS__) &&         \
    !defined(__SANITIZE_THREAD__) && !defined(ANISO_NO_CLONES)
/* AVX-512F alone fuses only the widest vectors, so equal columns might not give equal cells. */
#if __GNUC__ >= 12
#define ANISO_FUSING __attribute__((target_clones("arch=x86-64-v4", "fma", "default")))
#else
#define ANISO_FUSING __attribute__((target_clones("avx512f", "fma", "default")))
#endif
#define ANISO_FUSED static inline __attribute__((always_inline))
#else
#define ANISO_FUSING
#define ANISO_FUSED static inline
#endif

/* The most columns for which fused tiles beat OpenBLAS. Only gcc gives them the wide vectors. */
#if (defined(__x86_64__) || defined(__i386__)) && (defined(__GLIBC__) || defined(__FRAMAC__)) && \
    !defined(__clang__)
#define ANISO_NARROW_ORDER 104
#else
#define ANISO_NARROW_ORDER 8
#endif

/* Asks for an address to be brought into the cache. It is no access, so any address will do. */
#if defined(__GNUC__) && !defined(__FRAMAC__)
/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define ANISO_PREFETCH(address) __builtin_prefetch((const void *)(address), 0, 2)
#else
#define ANISO_PREFETCH(address)
#endif

#ifdef __FRAMAC__
#define ANISO_EACH_ROW
#else
/* A tile's sums stay in registers only if the loops over its rows are unrolled. */
#define ANISO_EACH_ROW _Pragma("GCC unroll 8")
#endif

#endif
