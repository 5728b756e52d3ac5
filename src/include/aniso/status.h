/* Statuses, limits and the conventions that every kernel follows.

   - Matrices are contiguous row-major doubles, and rows are samples.
   - A kernel that refuses its input leaves its outputs untouched.
   - A kernel that needs scratch space takes `work` and its length in doubles, `work_size`, which
     its _workspace query gives. A query returns 0 for sizes that are too large.
   - Outputs and `work` that overlap each other or an input are refused, unless the kernel says that
     it works in place. So is a rounding mode other than to-nearest.
   - Any number of threads may call kernels at once, on their own outputs and `work`.
   - The portable build never allocates, waits or keeps state. In the other, OpenBLAS starts threads
     of its own, and maps a buffer (128 MiB on x86-64) for each of them and for each caller that is
     inside it. Callers beyond half of its MAX_THREADS wait their turn. */
#ifndef ANISO_STATUS_H
#define ANISO_STATUS_H

#include <stddef.h>
#include <stdint.h>

#define ANISO_VERSION "1.0.0"

#if defined(__cplusplus)
#define ANISO_LINKAGE extern "C"
#else
#define ANISO_LINKAGE
#endif
#if defined(__GNUC__) && !defined(__FRAMAC__)
#define ANISO_API ANISO_LINKAGE __attribute__((visibility("default")))
#else
#define ANISO_API ANISO_LINKAGE
#endif

/* The largest order of a dense square matrix, and the most cells in any one array (2^48 or 2^24).
   Within them, the size of every workspace in bytes fits in a size_t. */
#if SIZE_MAX > 0xffffffff
#define ANISO_MAX_ORDER 32768
#define ANISO_MAX_CELLS 281474976710656
#else
#define ANISO_MAX_ORDER 4096
#define ANISO_MAX_CELLS 16777216
#endif

/* As a tolerance, asks for the kernel's documented default. So does any negative number. */
#define ANISO_DEFAULT_TOLERANCE (-1.0)

typedef enum {
  ANISO_OK = 0,
  ANISO_NULL_POINTER = 1,
  ANISO_BAD_ARGUMENT = 2,
  ANISO_TOO_LARGE = 3,
  ANISO_WORKSPACE_TOO_SMALL = 4,
  ANISO_NAN = 5,
  ANISO_INFINITE = 6,
  ANISO_ASYMMETRIC = 7,
  ANISO_INDEFINITE = 8,
  ANISO_TOO_FEW_SAMPLES = 9,
  ANISO_BAD_WEIGHTS = 10,
  ANISO_ZERO_TRACE = 11,
  ANISO_TRACE_OUT_OF_RANGE = 12,
  ANISO_OVERFLOW = 13,
  ANISO_NOT_CONVERGED = 14,
  ANISO_OVERLAP = 15,
  ANISO_ROUNDING_MODE = 16,
  ANISO_OTHER_DIMENSION = 17,
  ANISO_UNKNOWN_FORMAT = 18,
  ANISO_DAMAGED = 19,
  ANISO_FLUSH_TO_ZERO = 20,
  ANISO_NO_BOUND = 21
} aniso_status;

/* A sentence that explains `status`, in static storage. */
/*@ assigns \nothing; */
ANISO_API const char *aniso_strerror(aniso_status status);

/* The version of the linked library, which a shared library may have moved past ANISO_VERSION. */
/*@ assigns \nothing; */
ANISO_API const char *aniso_version(void);

/* "openblas" or "portable". The OpenBLAS build, too, runs the portable routines if the OpenBLAS that
   it loads is older than 0.3.21 or has 64-bit integers. */
/*@ assigns \nothing; */
ANISO_API const char *aniso_backend(void);

#endif
