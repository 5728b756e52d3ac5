/* The one way to read samples that are doubles or floats, with a row stride. A kernel takes a
   `samples` and reads it with sample_at, so that one source, and one proof, serves both types. */
#ifndef ANISO_KERNELS_COMMON_STRIDED_H
#define ANISO_KERNELS_COMMON_STRIDED_H

#include "linalg/index.h"
#ifdef __FRAMAC__
#include "spec/samples.acsl"

/* The arguments that stand for a `samples` in the logic. */
#define VIEW(x) (x).doubles, (x).floats, (x).stride
#endif

/* The cells are `floats`, unless that is null. */
typedef struct {
  const double *doubles;
  const float *floats;
  size_t stride;
} samples;

/*@ assigns \nothing;
    ensures \result.doubles == x && \result.floats == \null && \result.stride == stride; */
ANISO_INLINE samples double_samples(const double *x, size_t stride) {
  return (samples){x, NULL, stride};
}

/*@ assigns \nothing;
    ensures \result.doubles == \null && \result.floats == x && \result.stride == stride; */
ANISO_INLINE samples float_samples(const float *x, size_t stride) {
  return (samples){NULL, x, stride};
}

/*@ requires strided(n, d, stride);
    assigns \nothing;
    ensures \result == extent(n, d, stride); */
ANISO_INLINE size_t extent(size_t n, size_t d, size_t stride) {
  return n > 0 && d > 0 ? idx(n, stride, n - 1, d - 1) + 1 : 0;
}

/* Cell (k, j) of n×d samples. At -O3 the test of the type leaves a loop, which then vectorises. */
/*@ requires samples_readable(VIEW(x), n, d) && k < n && j < d;
    assigns \nothing;
    ensures \result == sample_at(VIEW(x), k, j);
    ensures inside: 0 <= ix(x.stride, k, j) < extent(n, d, x.stride); */
ANISO_INLINE double sample_at(samples x, size_t n, size_t d, size_t k, size_t j) {
  (void)d;
  size_t e = idx(n, x.stride, k, j);
  //@ assert k < n - 1 ==> e < ix(x.stride, n - 1, 0);
  //@ assert e < extent(n, d, x.stride);
  return x.floats ? (double)x.floats[e] : x.doubles[e];
}

/* Checks the stride, the sizes and the pointer. */
/*@ assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> strided(n, d, x.stride) &&
      (x.doubles != \null || x.floats != \null || extent(n, d, x.stride) == 0);
    ensures cause: \result != ANISO_OK ==> layout_refused(\result, VIEW(x), n, d); */
aniso_status aniso_check_layout(size_t n, size_t d, samples x);

/* Whether the rows from `first` to before `end` are finite. */
/*@ requires samples_readable(VIEW(x), n, d) && first <= end <= n;
    assigns \nothing;
    ensures \result <==> \forall integer k, j; first <= k < end && 0 <= j < d ==>
      in_range(sample_at(VIEW(x), k, j)); */
bool aniso_rows_are_finite(size_t n, size_t d, samples x, size_t first, size_t end);

/* As aniso_check_finite. It reads no cell between two rows. */
/*@ requires samples_readable(VIEW(x), n, d);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> samples_finite(VIEW(x), n, d);
    ensures cause: \result != ANISO_OK ==> samples_refused(\result, VIEW(x), n, d); */
aniso_status aniso_check_cells(size_t n, size_t d, samples x);

/* `status`, or ANISO_OVERLAP if it is ANISO_OK and a cell of p lies within the samples' extent. */
/*@ requires strided(n, d, x.stride) && apart_from_samples(p, count, VIEW(x), n, d);
    assigns \nothing;
    ensures \result == status; */
aniso_status aniso_unless_among_samples(aniso_status status, const double *p, size_t count,
                                        size_t n, size_t d, samples x);

#endif
