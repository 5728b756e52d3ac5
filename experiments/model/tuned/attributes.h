/* How the tuned path's functions are compiled. The including file defines TARGET. */
#ifndef ANISO_MODEL_TUNED_ATTRIBUTES_H
#define ANISO_MODEL_TUNED_ATTRIBUTES_H

/* Small arrays of vectors stay in registers only if their functions inline and their loops unroll.
   Stages stay apart, so that each has all the registers and its own line in a profile. */
#define INLINE static inline TARGET __attribute__((always_inline))
#define STAGE static TARGET __attribute__((noinline))
#if defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("clang loop unroll(disable)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#define ROLLED _Pragma("GCC unroll 1")
#endif

#endif
