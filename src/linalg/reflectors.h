/* Householder's reduction to tridiagonal form, for code that proposes: the contracts say only what
   is written, and the caller checks what it makes of the results. */
#ifndef ANISO_LINALG_REFLECTORS_H
#define ANISO_LINALG_REFLECTORS_H

#include "linalg/index.h"

/*@ logic integer reduction_work(integer n) = ix(n, n, 0) + 16 * n + 48;
    logic integer reflection_work(integer n) = 200 * n; */

#ifdef __FRAMAC__
#define REDUCTION_ARRAYS \
  (order(n) && n > 0 && \valid(SQUARE(a, n)) && \valid(SPAN(bands, 3 * n)) && \
   \valid(SPAN(work, reduction_work(n))) && \
   \separated(SQUARE(a, n), SPAN(bands, 3 * n), SPAN(work, reduction_work(n))))
#define REFLECTION_ARRAYS                                              \
  (order(n) && n > 1 && \valid(SQUARE(a, n)) && \valid_read(SPAN(tau, n)) && \
   \valid_read(SQUARE(l, n)) && \valid(SQUARE(x, n)) && \valid(SPAN(work, reflection_work(n))) && \
   \separated(SQUARE(a, n), SPAN(tau, n), SQUARE(l, n), SQUARE(x, n), \
               SPAN(work, reflection_work(n))))
#endif

/* A = Q T Qᵀ for a symmetric a, with errors relative to its `largest` cell. `bands` receives n
   cells each of T's diagonal, of the band beside it, and of tau. Q is the product of the reflectors
   I - tau_k u uᵀ, where u has k + 1 zeros, a one, and then the rest of row k of a. The cells below
   the diagonal are kept. This is the format of LAPACK's dsytrd. */
/*@ requires REDUCTION_ARRAYS;
    assigns *SQUARE(a, n), *SPAN(bands, 3 * n), *SPAN(work, reduction_work(n)); */
void aniso_tridiagonalize(size_t n, double *a, double largest, double *bands, double *work);

/*@ requires REDUCTION_ARRAYS;
    assigns *SQUARE(a, n), *SPAN(bands, 3 * n), *SPAN(work, reduction_work(n)); */
void aniso_portable_tridiagonalize(size_t n, double *a, double largest, double *bands,
                                   double *work);

/* Row j of x is Q times column j of the lower triangular l, read from the bottom up. In that order
   the zeros save a third of the work. The reflectors in a are used up. */
/*@ requires REFLECTION_ARRAYS;
    assigns *SQUARE(a, n), *SQUARE(x, n), *SPAN(work, reflection_work(n)); */
void aniso_reflect_factor(size_t n, double *a, const double *tau, const double *l, double *x,
                          double *work);

/* The lower triangle of x becomes that of Q J L J Qᵀ, where J reverses the coordinates and L is the
   symmetric matrix whose lower triangle is l's. That is quickest where L is nearly a band. The
   reflectors are used up. Returns false, with all as it was, if a factor is the quicker way. */
/*@ requires REFLECTION_ARRAYS;
    assigns *SQUARE(a, n), *SQUARE(x, n), *SPAN(work, reflection_work(n)); */
bool aniso_reflect_both_sides(size_t n, double *a, const double *tau, const double *l, double *x,
                              double *work);

#endif
