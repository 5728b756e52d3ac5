/* Passes over the gradients: their scale, their centre and their folds. */
#ifndef ANISO_KERNELS_NOISE_ROWS_H
#define ANISO_KERNELS_NOISE_ROWS_H

#include "aniso/sampler.h"
#include "kernels/common/guards.h"
#include "kernels/common/strided.h"

/* As a fold, FOLDS itself holds no row. */
#define FOLDS 5

/*@ assigns \nothing;
    ensures \result == smaller_side(a, b); */
ANISO_INLINE size_t fewer_of(size_t a, size_t b) { return a < b ? a : b; }

/*@ requires \valid_read(SPAN(x, end));
    assigns \nothing;
    ensures \result == span_sum(x, first, end); */
double aniso_span_sum(const double *x, size_t first, size_t end);

/* A power of two that keeps the squares of the gaps from `anchor` within range: 1 if it can. */
/*@ requires shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid_read(SPAN(anchor, d));
    assigns \nothing;
    ensures \result > 0; */
double aniso_scale_of_gaps(size_t n, size_t d, const double *x, const double *anchor);

/* `scale` for each column that varies, and 0 for a constant one, which it might make overflow. */
/*@ requires shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid(SPAN(factors, d));
    assigns *SPAN(factors, d); */
void aniso_column_factors(size_t n, size_t d, const double *x, double scale, double *factors);

/* The mean gap from the first row. A large offset stays out of it. */
/*@ requires shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid(SPAN(centre, d));
    requires APART(x, ix(d, n, 0), centre, d);
    assigns *SPAN(centre, d);
    ensures mean: \forall integer j; 0 <= j < d ==>
      centre[j] == first_row_gaps{Pre}(x, d, j, n) / n; */
void aniso_mean_gap(size_t n, size_t d, const double *x, double *centre);

/* Copies x with each column times its factor. The rows outside `fold` come first, and it returns
   their number. */
/*@ requires samples_readable(VIEW(x), n, d) && \valid_read(SPAN(factors, d));
    requires \valid(rows + CELLS(n, d)) && APART(rows, ix(d, n, 0), factors, d);
    requires apart_from_samples(rows, ix(d, n, 0), VIEW(x), n, d);
    assigns rows[CELLS(n, d)];
    ensures \result <= n;
    ensures whole: fold >= FOLDS ==> \result == n &&
      \forall integer i, j; 0 <= i < n && 0 <= j < d ==>
        AT(rows, d, i, j) == \old(sample_at(VIEW(x), i, j) * factors[j]); */
size_t aniso_split_rows(size_t n, size_t d, samples x, const double *factors, size_t fold,
                        double *rows);

#endif
