#include "kernels/spectrum/trace.h"

#include "kernels/common/guards.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/trace.acsl"
#endif

/* Below this, a value has lost digits to underflow. */
#define LEAST_NORMAL 0x1p-1022

/*@ assigns \nothing;
    ensures \result == coarse_tolerance(n, d) && \result > 0; */
static double sum_rounding(size_t n, size_t d) {
  return ((double)n + (double)d + 16) * ANISO_EPSILON;
}

/* Each of the m eigenvalues errs by a few (n + d)·ε of the trace. The centre errs by n·ε of a
   column's spread, and the square of that counts n times. */
double aniso_spectrum_rounding(size_t n, size_t d) {
  double each = sum_rounding(n, d);
  return (32 * (double)(n < d ? n : d) + (double)n * each) * each;
}

/* A column's own noise is at most 4 roundings of its cells, and at most the fourth root of the
   precision times its length (frame.c). Twice its square may be dropped (staircase.c), which both
   limits cover. They leave the rest to inherited noise. */
double aniso_spectrum_dropped(double precision, double tolerance, double offset) {
  double stored = greater(precision, DOUBLE_PRECISION), noise = 1024 * stored;
  return tolerance < 0 ? lesser(noise * noise * (1 + offset), 4 * real_sqrt(stored)) : 0;
}

/*@ requires \valid_read(SPAN(eigenvalues, count));
    assigns \nothing;
    ensures sum: \result == magnitude_sum(eigenvalues, count);
    ensures first: count > 0 ==> \abs(eigenvalues[0]) <= \result; */
static double add_magnitudes(size_t count, const double *eigenvalues) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= count && sum == magnitude_sum(eigenvalues, i);
      loop invariant first: i > 0 ==> \abs(eigenvalues[0]) <= sum;
      loop assigns i, sum;
      loop variant count - i; */
  for (size_t i = 0; i < count; i++) sum += real_abs(eigenvalues[i]);
  return sum;
}

/*@ assigns \nothing;
    ensures \result == beyond(a, b, share, trace); */
static double beyond(double a, double b, double share, double trace) {
  return a - b - share * trace;
}

aniso_status aniso_check_eigenvalues(size_t count, const double *eigenvalues, double trace,
                                     double divisor, double unit, double rounding, double dropped) {
  double sum = add_magnitudes(count, eigenvalues);
  double over = unscaled(beyond(sum, trace, rounding, trace), divisor, unit, unit);
  double under = unscaled(beyond(trace, sum, rounding + dropped, trace), divisor, unit, unit);
  if (!(over <= LEAST_NORMAL && under <= LEAST_NORMAL)) return ANISO_NOT_CONVERGED;
  bool fits = count == 0 || is_finite(unscaled(eigenvalues[0], divisor, unit, unit));
  return fits ? ANISO_OK : ANISO_OVERFLOW;
}

double aniso_misfit_allowed(size_t n, size_t d, size_t count, const double *eigenvalues,
                            double trace, double divisor, double unit) {
  double sum = add_magnitudes(count, eigenvalues), last = count > 0 ? eigenvalues[count - 1] : 0;
  double missing = trace == 0 ? 0 : real_abs(1 - sum / trace);
  double share = 3 * real_sqrt(missing + sum_rounding(n, d)), slack = last < 0 ? -2 * last : 0;
  //@ assert missing: missing == missing_share(UNSCALED(sum), UNSCALED(trace));
  double allowed = share * trace + LEAST_NORMAL / unit / unit * divisor - slack;
  //@ assert allows(allowed, share, trace, slack, divisor, unit);
  return allowed;
}
