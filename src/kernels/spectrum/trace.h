/* The check of what a route proposes: the magnitudes of its eigenvalues add up to the trace. */
#ifndef ANISO_KERNELS_SPECTRUM_TRACE_H
#define ANISO_KERNELS_SPECTRUM_TRACE_H

#include "kernels/covariance/samples.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/spectrum/sorted.acsl"
#endif

/* The precision of cells that were never stored in less than a double. */
#define DOUBLE_PRECISION 0x1p-53

/* The share of the trace that rounding may add or take away. */
/*@ assigns \nothing;
    ensures \result == spectrum_rounding(n, d); */
double aniso_spectrum_rounding(size_t n, size_t d);

/* The share of the trace that may be dropped with the samples' own rounding. */
/*@ assigns \nothing;
    ensures \result == spectrum_dropped(precision, tolerance, offset); */
double aniso_spectrum_dropped(double precision, double tolerance, double offset);

#define UNSCALED(sum) unscaled(sum, divisor, unit, unit)
#define ADDS_UP \
  sums_to_trace(UNSCALED(magnitude_sum(eigenvalues, count)), UNSCALED(trace), rounding, dropped)

/* The eigenvalues and the trace have one scale, in which neither sum overflows. */
/*@ requires divisor > 0 && \valid_read(SPAN(eigenvalues, count));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> ADDS_UP;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NOT_CONVERGED && !ADDS_UP) ||
      (\result == ANISO_OVERFLOW && trace_overflows(UNSCALED(trace), rounding)); */
aniso_status aniso_check_eigenvalues(size_t count, const double *eigenvalues, double trace,
                                     double divisor, double unit, double rounding, double dropped);

/* How far a finer route's vectors may be from eigenvectors, in that scale. */
/*@ requires divisor > 0 && unit > 0 && \valid_read(SPAN(eigenvalues, count));
    assigns \nothing;
    ensures UNSCALED(\result) + UNSCALED(sorting_slack(eigenvalues, count)) == 0x1p-1022 +
      refined_limit(coarse_tolerance(n, d), UNSCALED(magnitude_sum(eigenvalues, count)),
                    UNSCALED(trace)); */
double aniso_misfit_allowed(size_t n, size_t d, size_t count, const double *eigenvalues,
                            double trace, double divisor, double unit);

#endif
