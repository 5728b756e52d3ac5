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

#define ROW_TRACES(i, k) (row_dot(f, f, d, i, i, k) + row_dot(g, g, d, i, i, k))
#define TRACES(k) (squared_rows(f, d, k) + squared_rows(g, d, k))

/*@ assigns \nothing;
    ensures \result == mac(0.0, x, x) + mac(0.0, y, y) - 2 * mac(0.0, x, y); */
ANISO_INLINE double squared_difference(double x, double y) { return (x - y) * (x - y); }

/* ‖F‖² + ‖G‖², as ‖F - G‖² + 2 tr M. The rounding of M = F Gᵀ then cancels that in its values. */
/*@ requires order(d) && \valid_read(SQUARE(f, d)) && \valid_read(SQUARE(g, d));
    requires \valid_read(SQUARE(m, d));
    requires \forall integer p; 0 <= p < d ==> AT(m, d, p, p) == row_dot(f, g, d, p, p, d);
    assigns \nothing;
    ensures TOTAL(\result) == TRACES(d); */
static long_sum both_traces(size_t d, const double *f, const double *g, const double *m) {
  long_sum sum = {0, 0};
  /*@ loop invariant 0 <= i <= d && TOTAL(sum) == TRACES(i);
      loop assigns i, sum;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= j <= d;
        loop invariant TOTAL(sum) == TRACES(i) + ROW_TRACES(i, j) - 2 * row_dot(f, g, d, i, i, j);
        loop assigns j, sum;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double x = f[idx(d, d, i, j)], y = g[idx(d, d, i, j)];
      //@ assert row_dot(f, f, d, i, i, j + 1) == row_dot(f, f, d, i, i, j) + mac(0.0, x, x);
      //@ assert row_dot(g, g, d, i, i, j + 1) == row_dot(g, g, d, i, i, j) + mac(0.0, y, y);
      //@ assert row_dot(f, g, d, i, i, j + 1) == row_dot(f, g, d, i, i, j) + mac(0.0, x, y);
      sum = plus(sum, squared_difference(x, y));
    }
    sum = plus(sum, 2 * m[idx(d, d, i, i)]);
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
  //@ ghost Multiplied:;
  //@ assert factors: cells_kept{Pre, Here}(f, g, d);
  long_sum traces = both_traces(d, f, g, m);
  if (!aniso_singular_values(d, m, values, work)) return -1;
  //@ assert summed: cells_kept{Multiplied, Here}(f, g, d);
  //@ assert first: unchanged{Pre, Here}(f, ix(d, d, 0));
  //@ assert second: unchanged{Pre, Here}(g, ix(d, d, 0));
  //@ assert kept: cells_kept{Pre, Here}(f, g, d);
  //@ assert split: splits_product(f, g, d, work, work + ix(d, d, 0));
  //@ assert traces: TOTAL(traces) == TRACES(d);
  double square = less_overlap(traces, d, values) /*@ ghost (work, work + d * d) */;
  return square > 0 && TOTAL(traces) <= MOST_CANCELLED * square ? real_sqrt(square) : -1;
}
