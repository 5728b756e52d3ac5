/* ‖F - W G‖² is ‖F‖² + ‖G‖² - 2 Σ σ, over the singular values of F Gᵀ, which take a third of the
   time of its polar factor W. Each errs by about ε times the largest, whatever the condition, so
   the difference errs by about ε (‖F‖² + ‖G‖²) if the sums are exact. It is taken only where it is
   at least 1/64 of those traces, which keeps the distance's error to a few ε‖F‖. */
#include "kernels/matrix/far.h"

#include "linalg/scalar.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/distance_kept.acsl"
#endif

#define MOST_CANCELLED 64
/* Below this order too few errors average out, and little time is to be saved. */
#define LEAST_ORDER 48

/* A sum, and what rounding has taken from it (Knuth's two-sum). */
typedef struct {
  double high, low;
} long_sum;

/*@ assigns \nothing;
    ensures \result.high + \result.low == sum.high + sum.low + x; */
ANISO_INLINE long_sum plus(long_sum sum, double x) {
  double high = sum.high + x, taken = high - sum.high;
  long_sum next = {high, sum.low + ((sum.high - (high - taken)) + (x - taken))};
  return next;
}

#define TOTAL(sum) ((sum).high + (sum).low)

/*@ requires order(d) && \valid_read(SQUARE(x, d));
    assigns \nothing;
    ensures TOTAL(\result) == TOTAL(start) + squared_rows(x, d, d); */
static long_sum plus_squares(long_sum start, size_t d, const double *x) {
  long_sum sum = start;
  /*@ loop invariant 0 <= i <= d && TOTAL(sum) == TOTAL(start) + squared_rows(x, d, i);
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant TOTAL(sum) ==
          TOTAL(start) + squared_rows(x, d, i) + row_dot(x, x, d, i, i, j);
        loop assigns j, sum;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double cell = x[idx(d, d, i, j)];
      //@ assert row_dot(x, x, d, i, i, j + 1) == mac(row_dot(x, x, d, i, i, j), cell, cell);
      sum = plus(sum, cell * cell);
    }
  return sum;
}

/*@ requires \valid_read(SPAN(values, d)) && holds_singular_values(values, turns, rows, d);
    assigns \nothing;
    ensures \result == TOTAL(traces) - 2 * singular_sum(turns, rows, d, d); */
static double less_overlap(long_sum traces, size_t d, const double *values)
/*@ ghost (const double *turns, const double *rows) */ {
  long_sum sum = traces;
  /*@ loop invariant 0 <= p <= d;
      loop invariant TOTAL(sum) == TOTAL(traces) - 2 * singular_sum(turns, rows, d, p);
      loop assigns p, sum;
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) sum = plus(sum, -2 * values[p]);
  return TOTAL(sum);
}

/* With no turn at all the factors are ‖F - G‖ apart, which is seldom twice the least. */
/*@ requires \valid_read(SPAN(f, count)) && \valid_read(SPAN(g, count));
    assigns \nothing; */
static bool may_be_far(size_t count, const double *f, const double *g) {
  double traces = 0, squares = 0;
  /*@ loop invariant 0 <= e <= count;
      loop assigns e, traces, squares;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) {
    traces += f[e] * f[e] + g[e] * g[e];
    squares += (f[e] - g[e]) * (f[e] - g[e]);
  }
  return traces <= MOST_CANCELLED * squares;
}

double aniso_far_distance(size_t d, const double *f, const double *g, double *m, double *values,
                          double *work) {
  if (d < LEAST_ORDER || !may_be_far(cells(d, d), f, g)) return -1;
  aniso_gemm_rows(d, d, d, f, g, ANISO_STORE, m);
  if (!aniso_singular_values(d, m, values, work)) return -1;
  //@ assert first: unchanged{Pre, Here}(f, ix(d, d, 0));
  //@ assert second: unchanged{Pre, Here}(g, ix(d, d, 0));
  //@ assert kept: cells_kept{Pre, Here}(f, g, d);
  //@ assert split: splits_product(f, g, d, work, work + ix(d, d, 0));
  long_sum none = {0, 0}, traces = plus_squares(plus_squares(none, d, f), d, g);
  double square = less_overlap(traces, d, values) /*@ ghost (work, work + d * d) */;
  return square > 0 && TOTAL(traces) <= MOST_CANCELLED * square ? real_sqrt(square) : -1;
}
