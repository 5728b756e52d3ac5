/* A Gaussian N(mean, cov), singular or not, that is factored once and then used many times: for
   draws, whitening, Mahalanobis distances and densities.

   A fitted Gaussian is a plain array of doubles. It holds no pointer or index that a kernel
   follows, so it may be copied, and any number of threads may use it at once. Its layout may change
   with the library's version: store the mean and the covariance.

   The kernels on rows (n×d) take each row by itself, so long tables can go in blocks. Their result
   may overwrite the rows. They refuse a Gaussian of another dimension as ANISO_OTHER_DIMENSION, and
   a result or a squared distance beyond the largest double as ANISO_OVERFLOW.

   In units of correlation, a row is on the support of a singular Gaussian if it misses it by at
   most √t·(1 + its Mahalanobis distance), where t is the threshold of rank, plus eight deviations
   of what the rank dropped, plus the rounding of the mean. A constant must keep its mean within
   16·d·ε of it. */
#ifndef ANISO_DENSITY_H
#define ANISO_DENSITY_H

#include "aniso/factor.h"
#ifdef __FRAMAC__
#include "spec/density.acsl"
#endif

/* The doubles in a fitted Gaussian, about 2 d², or 0 if d is too large. */
ANISO_API size_t aniso_gaussian_size(size_t d);

/* Two of its cells. The second is what aniso_log_determinant gives. */
#define ANISO_GAUSSIAN_RANK(gaussian) (gaussian)[1]
#define ANISO_GAUSSIAN_LOG_DETERMINANT(gaussian) (gaussian)[2]

/* Judges and factors cov as aniso/factor.h describes, in its workspace. A null mean is zero. */
/*@ behavior promise:
    ensures mean: \result == ANISO_OK ==> \forall integer i; 0 <= i < d ==>
      MEAN_OF(gaussian)[i] == mean_at{Pre}(mean, i);
    ensures inverse: \result == ANISO_OK ==> \exists integer rank; has_rank(gaussian, d, rank);
    ensures covariance: \result == ANISO_OK && taken_as_given{Pre}(cov, d, tolerance) ==>
      factors_within(FACTOR_OF(gaussian, d), UNITS_OF(gaussian, d), cov, d,
                     factor_limit(d, precision.rounding, tolerance));
    ensures definite: \result == ANISO_OK &&
      exactly_definite{Pre}(cov, d, precision.rounding, tolerance) ==> is_same(gaussian[1], d) &&
      determinant_through(gaussian[2], FACTOR_OF(gaussian, d), UNITS_OF(gaussian, d), cov, d); */
ANISO_API aniso_status aniso_gaussian_fit(size_t d, const double *mean, const double *cov,
                                          aniso_precision precision, double tolerance,
                                          double *gaussian, aniso_finding *finding, double *work,
                                          size_t work_size);

/* Serves the four kernels below: about 2 n d doubles. */
ANISO_API size_t aniso_gaussian_workspace(size_t n, size_t d);

/* Turns rows z of standard normals into draws mean + F z, where F Fᵀ = cov. At full rank F is the
   Cholesky factor. Otherwise it is a pivoted one, which uses the first `rank` normals of a row. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> \forall integer k, i; 0 <= k < n && 0 <= i < d ==>
      AT(draws, d, k, i) == drawn{Pre}(gaussian, normals, d, k, i); */
ANISO_API aniso_status aniso_gaussian_draw(size_t n, size_t d, const double *gaussian,
                                           const double *normals, double *draws, double *work,
                                           size_t work_size);

/* Undoes a draw: the rows z with mean + F z = x. Columns from the rank on are zero. Of a row that
   is off the support, it takes the `rank` coordinates that were F's pivots. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> \forall integer k, s; 0 <= k < n && 0 <= s < d ==>
      AT(white, d, k, s) == white_sum{Pre}(gaussian, x, d, k, s, d); */
ANISO_API aniso_status aniso_gaussian_whiten(size_t n, size_t d, const double *gaussian,
                                             const double *x, double *white, double *work,
                                             size_t work_size);

/* The length of each whitened row (n), not squared, and +inf off the support. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> \forall integer k; 0 <= k < n ==>
      (on_support{Pre}(gaussian, x, d, k)
        ? distances[k] == \sqrt(white_squares{Pre}(gaussian, x, d, k, d))
        : is_plus_infinity(distances[k])); */
ANISO_API aniso_status aniso_gaussian_mahalanobis(size_t n, size_t d, const double *gaussian,
                                                  const double *x, double *distances, double *work,
                                                  size_t work_size);

/* The log of the density at each row (n), with respect to the volume within the support, and -inf
   off it. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> \forall integer k; 0 <= k < n ==>
      (on_support{Pre}(gaussian, x, d, k)
        ? log_densities[k] == log_density(\old(gaussian[1]), \old(gaussian[2]),
                                          white_squares{Pre}(gaussian, x, d, k, d))
        : is_plus_infinity(-log_densities[k])); */
ANISO_API aniso_status aniso_gaussian_log_density(size_t n, size_t d, const double *gaussian,
                                                  const double *x, double *log_densities,
                                                  double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/density.h"
#endif

#endif
