#include "kernels/noise/rows.h"

#include "kernels/common/arrays.h"

double aniso_span_sum(const double *x, size_t first, size_t end) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= end && sum == span_sum(x, first, i);
      loop assigns i, sum;
      loop variant end - i; */
  for (size_t i = 0; i < end; i++)
    if (i >= first) sum += x[i];
  return sum;
}

double aniso_scale_of_gaps(size_t n, size_t d, const double *x, const double *anchor) {
  double widest = 0x1p-1022;
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, widest;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, widest;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++)
      widest = greater(real_abs(x[idx(n, d, i, j)] - anchor[j]), widest);
  return widest >= 0x1p-32 && widest <= 0x1p32 ? 1 : unit_scale(widest);
}

void aniso_column_factors(size_t n, size_t d, const double *x, double scale, double *factors) {
  aniso_fill(d, 0, factors);
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, *SPAN(factors, d);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= d;
        loop assigns j, *SPAN(factors, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++)
      if (x[idx(n, d, i, j)] != x[idx(n, d, 0, j)]) factors[j] = scale;
}

/*@ requires shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid(SPAN(sums, d));
    requires APART(x, ix(d, n, 0), sums, d);
    assigns *SPAN(sums, d);
    ensures \forall integer j; 0 <= j < d ==> sums[j] == first_row_gaps{Pre}(x, d, j, n); */
ANISO_VECTORIZED static void sum_gaps(size_t n, size_t d, const double *x, double *sums) {
  aniso_fill(d, 0, sums);
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer q; 0 <= q < d ==> sums[q] == first_row_gaps{Pre}(x, d, q, i);
      loop assigns i, *SPAN(sums, d);
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant done: \forall integer q; 0 <= q < j ==>
          sums[q] == first_row_gaps{Pre}(x, d, q, i + 1);
        loop invariant ahead: \forall integer q; j <= q < d ==>
          sums[q] == first_row_gaps{Pre}(x, d, q, i);
        loop assigns j, *SPAN(sums, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) sums[j] += x[idx(n, d, i, j)] - x[idx(n, d, 0, j)];
}

void aniso_mean_gap(size_t n, size_t d, const double *x, double *centre) {
  sum_gaps(n, d, x, centre);
  /*@ loop invariant 0 <= j <= d;
      loop invariant done: \forall integer q; 0 <= q < j ==>
        centre[q] == first_row_gaps{Pre}(x, d, q, n) / n;
      loop invariant ahead: \forall integer q; j <= q < d ==>
        centre[q] == first_row_gaps{Pre}(x, d, q, n);
      loop assigns j, *SPAN(centre, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) centre[j] /= (double)n;
}

/* Each run of FOLDS rows gives one to every fold, which suits sorted rows. From run to run the deal
   turns by the golden ratio, so that no period in the rows lines up with it. */
/*@ assigns \nothing;
    ensures \result < FOLDS; */
static size_t fold_of(size_t i) {
  size_t turn = i / FOLDS % 65536 * 40503 % 65536;
  return (i % FOLDS + turn * FOLDS / 65536) % FOLDS;
}

/*@ requires samples_readable(VIEW(x), n, d) && i < n && k < n;
    assigns \nothing; */
static bool are_twins(size_t n, size_t d, samples x, size_t i, size_t k) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++)
    if (sample_at(x, n, d, i, j) != sample_at(x, n, d, k, j)) return false;
  return true;
}

/* The row whose fold row i shares. An example that was drawn twice must not judge the noise that it
   shaped. That matters only while rows are few, and not for a value as common as an eighth of them. */
/*@ requires samples_readable(VIEW(x), n, d) && i < n;
    assigns \nothing; */
static size_t first_twin(size_t n, size_t d, samples x, size_t i) {
  if (n > 4 * d) return i;
  size_t first = i, count = 1;
  /*@ loop invariant 0 <= k <= n && count <= k + 1;
      loop assigns k, first, count;
      loop variant n - k; */
  for (size_t k = 0; k < n && count <= n / 8; k++) {
    if (k == i || !are_twins(n, d, x, i, k)) continue;
    first = fewer_of(first, k);
    count++;
  }
  return count <= n / 8 ? first : i;
}

#define COPIED(p, q) (AT(rows, d, p, q) == \at(sample_at(VIEW(x), p, q) * factors[q], Pre))

size_t aniso_split_rows(size_t n, size_t d, samples x, const double *factors, size_t fold,
                        double *rows) {
  size_t front = 0, back = n;
  /*@ loop invariant front <= back <= n && back - front == n - i && (fold >= FOLDS ==> back == n);
      loop invariant whole: fold >= FOLDS ==> \forall integer p, q; 0 <= p < i && 0 <= q < d ==>
        COPIED(p, q);
      loop assigns i, front, back, rows[CELLS(n, d)];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t to = fold < FOLDS && fold_of(first_twin(n, d, x, i)) == fold ? --back : front++;
    /*@ loop invariant 0 <= j <= d;
        loop invariant whole: fold >= FOLDS ==> \forall integer p, q; 0 <= p && 0 <= q < d ==>
          p < i || (p == i && q < j) ==> COPIED(p, q);
        loop assigns j, rows[CELLS(n, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) rows[idx(n, d, to, j)] = sample_at(x, n, d, i, j) * factors[j];
  }
  return front;
}
