#include "aniso/status.h"

#if ANISO_MAX_ORDER == 32768
#define LIMITS "a dense matrix stops at order 32768, an array at 2^48 cells"
#else
#define LIMITS "a dense matrix stops at order 4096, an array at 2^24 cells"
#endif

const char *aniso_strerror(aniso_status status) {
  switch (status) {
    case ANISO_OK:
      return "success";
    case ANISO_NULL_POINTER:
      return "a required array is a null pointer";
    case ANISO_BAD_ARGUMENT:
      return "an argument is outside its documented range";
    case ANISO_TOO_LARGE:
      return "the sizes are too large: " LIMITS;
    case ANISO_WORKSPACE_TOO_SMALL:
      return "the workspace is smaller than its query asks for";
    case ANISO_NAN:
      return "the input holds a NaN";
    case ANISO_INFINITE:
      return "the input holds an infinity";
    case ANISO_ASYMMETRIC:
      return "the matrix is not symmetric within the tolerance";
    case ANISO_INDEFINITE:
      return "the matrix is not positive semidefinite within the tolerance";
    case ANISO_TOO_FEW_SAMPLES:
      return "there are too few samples: the divisor would not be positive";
    case ANISO_BAD_WEIGHTS:
      return "a weight is negative, or all weights are zero";
    case ANISO_ZERO_TRACE:
      return "the trace is not positive, so no multiple has the trace asked for";
    case ANISO_TRACE_OUT_OF_RANGE:
      return "the trace is above the range in which the fixed-prior optimum holds";
    case ANISO_OVERFLOW:
      return "the result is too large for a double";
    case ANISO_NOT_CONVERGED:
      return "an iteration did not converge";
    case ANISO_OVERLAP:
      return "an output or the workspace overlaps another array";
    case ANISO_ROUNDING_MODE:
      return "the floating-point rounding mode is not to-nearest";
    case ANISO_OTHER_DIMENSION:
      return "the stream was made for another dimension";
    case ANISO_UNKNOWN_FORMAT:
      return "this is not a stored stream in a format that this library reads";
    case ANISO_DAMAGED:
      return "the stored stream is damaged";
    case ANISO_FLUSH_TO_ZERO:
      return "subnormal numbers are flushed to zero, and error bounds need gradual underflow";
    case ANISO_NO_BOUND:
      return "no error bound could be proved";
  }
  return "unknown status";
}

const char *aniso_version(void) { return ANISO_VERSION; }
