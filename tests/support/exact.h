/* Oracles in MPFR: textbook formulas, with digits enough to make their cancellation harmless. */
#ifndef TESTS_SUPPORT_EXACT_H
#define TESTS_SUPPORT_EXACT_H

#include <mpfr.h>

#include "support/wide.h"

#define NEAREST MPFR_RNDN
enum { EXACT_BITS = 320 };

/* Zeros that live until the case ends. */
mpfr_ptr exact_zeros(trial *t, size_t count, mpfr_prec_t bits);
mpfr_ptr exact_copy(trial *t, size_t count, const double *x);

typedef struct {
  wide *mean;       /* d */
  wide *deviations; /* n×d, each correctly rounded */
  wide *shares;     /* n: each weight over the divisor */
} exact_moments;

/* Null weights are 1. */
exact_moments exact_centring(trial *t, size_t n, size_t d, const double *x, const double *weights,
                             size_t ddof);
wide *exact_covariance(trial *t, size_t n, size_t d, const double *x, const double *weights,
                       size_t ddof);

/* FᵀF + floor·I. */
mpfr_ptr exact_low_rank(trial *t, size_t d, size_t k, const double *factor, double floor_level);

/* KL(P‖Q) for definite p and q, which it overwrites, by Gaussian elimination. Means may be null. */
wide exact_kl(trial *t, size_t d, const double *mean_p, mpfr_ptr p, const double *mean_q,
              mpfr_ptr q);
wide exact_dense_kl(trial *t, size_t d, const double *mean_p, const double *p, const double *mean_q,
                    const double *q);

/* The eigenvalue of rowsᵀ rows (n×d) that lies nearest `value`, by a step of inverse iteration,
   which also turns `vector` (d) into its eigenvector. */
wide exact_eigenpair(trial *t, size_t n, size_t d, const wide *rows, wide value, wide *vector,
                     mpfr_prec_t bits);

/* The square root of a definite matrix, or its inverse, by the Denman-Beavers iteration. */
wide *exact_root(trial *t, size_t d, const double *a, bool inverse);
/* tr P + tr Q - 2 tr (PQ)^½, for definite p and q. */
wide exact_bures_squared(trial *t, size_t d, const double *p, const double *q);

#endif
