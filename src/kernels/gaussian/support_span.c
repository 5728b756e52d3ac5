#include "kernels/gaussian/support_span.h"

#include "kernels/common/arrays.h"
#include "kernels/common/divergence.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#endif

/* The pivots' rows of `from` (n×m), cut to their first `width` cells. */
/*@ requires order(n) && shape(n, m) && shape(rank, width) && width <= m &&
      \valid_read(from + CELLS(n, m)) && \valid_read(SPAN(pivots, rank)) &&
      \valid(to + CELLS(rank, width)) &&
      \separated(\union(from + CELLS(n, m), SPAN(pivots, rank)), to + CELLS(rank, width));
    requires indices(pivots, rank, n);
    assigns to[CELLS(rank, width)];
    ensures gathered: \forall integer r, t; 0 <= r < rank && 0 <= t < width ==>
      AT(to, width, r, t) == \old(AT(from, m, as_index(pivots[r]), t)); */
static void gather_rows(size_t n, size_t m, const double *from, size_t rank, const double *pivots,
                        size_t width, double *to) {
  /*@ loop invariant 0 <= s <= rank;
      loop invariant rows: \forall integer r, t; 0 <= r < s && 0 <= t < width ==>
        AT(to, width, r, t) == \at(AT(from, m, as_index(pivots[r]), t), Pre);
      loop assigns s, to[CELLS(rank, width)];
      loop variant rank - s; */
  for (size_t s = 0; s < rank; s++) {
    size_t i = to_index(pivots[s], n);
    /*@ loop invariant 0 <= j <= width;
        loop invariant rows: \forall integer r, t;
          0 <= r <= s && 0 <= t < width && (r < s || t < j) ==>
          AT(to, width, r, t) == \at(AT(from, m, as_index(pivots[r]), t), Pre);
        loop assigns j, to[CELLS(rank, width)];
        loop variant width - j; */
    for (size_t j = 0; j < width; j++) to[idx(rank, width, s, j)] = from[idx(n, m, i, j)];
  }
}

#define STEPS                                                                         \
  (\forall integer t, u; 0 <= t < rank && 0 <= u<rank ==> AT(triangle, rank, t, u) == \
                                              gram_cell(s.factor, pivot_at(s, t), u))
#define SOLVED                                                                             \
  (\forall integer t, j;                                                                   \
      0 <= t < rank && 0 <= j<m ==> mat_dot(triangle, rank, coordinates, m, t, j, rank) == \
                           gram_cell(vectors, j, pivot_at(s, t)))
#define ZERO_BEYOND \
  (\forall integer t, j; rank <= t < n && 0 <= j<m ==> is_zero(AT(coordinates, m, t, j)))

/*@ lemma later_rows: \forall integer m, rank, t, j;
      0 <= rank <= t && 0 <= j < m ==> ix(m, rank, 0) <= ix(m, t, j);
    lemma no_coordinate: \forall real sum, x; mac(sum, x, 0.0) == sum; */

/* The coordinates (n×m) along f's columns that match x (n×m) in the pivots' rows. */
/*@ requires order(n) && shape(n, m) && order(rank) && shape(rank, m) &&
      \valid_read(SQUARE(f, n)) && \valid_read(SPAN(pivots, n)) && \valid_read(x + CELLS(n, m)) &&
      \valid(SQUARE(triangle, n)) && \valid(coordinates + CELLS(n, m));
    requires \separated(\union(SQUARE(f, n), SPAN(pivots, n), x + CELLS(n, m)), SQUARE(triangle, n),
                        coordinates + CELLS(n, m));
    requires holds_frame(s, f, pivots, rank, n) && is_staircase(s, rank, n);
    requires holds_vectors(vectors, x, n, m);
    assigns *SQUARE(triangle, n), coordinates[CELLS(n, m)];
    ensures steps: STEPS;
    ensures solved: SOLVED;
    ensures beyond: ZERO_BEYOND; */
static void find_coordinates(size_t n, const double *f, size_t rank, const double *pivots, size_t m,
                             const double *x, double *triangle, double *coordinates)
/*@ ghost (support_frame s, gram_matrix vectors) */ {
  //@ assert smaller: ix(rank, rank, 0) <= ix(n, n, 0) && ix(m, rank, 0) <= ix(m, n, 0);
  //@ assert pivots: \forall integer t; 0 <= t < rank ==> pivot_at(s, t) == as_index(pivots[t]);
  gather_rows(n, n, f, rank, pivots, rank, triangle);
  //@ ghost Stepped:;
  //@ assert steps: STEPS;
  aniso_fill(cells(n, m), 0, coordinates);
  //@ assert inputs: unchanged{Pre, Here}(pivots, rank) && unchanged{Pre, Here}(x, n, m);
  gather_rows(n, m, x, rank, pivots, m, coordinates);
  //@ assert gathered: unchanged{Stepped, Here}(triangle, rank, rank);
  /*@ assert sides: \forall integer t, j; 0 <= t < rank && 0 <= j < m ==>
        AT(coordinates, m, t, j) == gram_cell(vectors, j, pivot_at(s, t)); */
  aniso_solve(rank, m, triangle, coordinates);
  //@ assert kept: unchanged{Stepped, Here}(triangle, rank, rank);
}

#define COMBINED(i, j, k) combined(s.factor, line_of(c, j), i, k)
#define ON_PIVOTS                                                                               \
  (\forall integer t, j; 0 <= t < rank && 0 <= j<m ==> gram_cell(vectors, j, pivot_at(s, t)) == \
                                              COMBINED(pivot_at(s, t), j, rank))
#define PRODUCTS(k, terms) \
  (\forall integer i, j;   \
      0 <= i < n && 0 <= j<m ==> mat_dot(f, n, coordinates, m, i, j, k) == COMBINED(i, j, terms))

/*@ ghost
  /@ requires rank <= n && holds_frame(s, f, pivots, rank, n) && holds_vectors(c, coordinates, n, m);
     requires STEPS && SOLVED && ZERO_BEYOND;
     assigns \nothing;
     ensures ON_PIVOTS;
     ensures PRODUCTS(n, rank); @/
  static void combine(size_t n, const double *f, size_t rank, const double *pivots, size_t m,
                      const double *triangle, const double *coordinates, support_frame s,
                      gram_matrix vectors, gram_matrix c) {
    size_t k = 0;
    /@ loop invariant 0 <= k <= rank && PRODUCTS(k, k);
       loop invariant \forall integer t, j; 0 <= t < rank && 0 <= j < m ==>
         mat_dot(triangle, rank, coordinates, m, t, j, k) == COMBINED(pivot_at(s, t), j, k);
       loop assigns k;
       loop variant rank - k; @/
    while (k < rank) k++;
    /@ loop invariant rank <= k <= n && PRODUCTS(k, rank);
       loop assigns k;
       loop variant n - k; @/
    while (k < n) k++;
  }
*/

/* What the error of a cell does to a combination whose coordinates are up to `size`. */
/*@ requires noise >= 0 && size >= 0 && pivot > 0;
    assigns \nothing;
    ensures \result >= 0; */
static double spread(double noise, double size, double pivot) { return 2 * noise * size / pivot; }

/*@ requires size >= 0;
    assigns \nothing;
    ensures \forall real a, b; a <= slack && b <= angle ==> mac(a, b, size) <= \result; */
static double allowed_miss(double slack, double angle, double size) { return slack + angle * size; }

/* Whether no miss in x is beyond `limit` and what a factor leaves of that cell's own covariance,
   which is at most the geometric mean of what it leaves of the two variances. */
/*@ requires order(n) && rank <= n && \valid_read(SQUARE(x, n)) && \valid_read(SQUARE(own, n));
    assigns \nothing; */
static bool is_remainder(size_t n, const double *x, double limit, double size, const double *own,
                         size_t rank) {
  /*@ loop invariant 0 <= i <= n;
      loop assigns i;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double left = 1 - aniso_row_squares(n, n, own, i, rank);
    /*@ loop invariant 0 <= j <= n;
        loop assigns j;
        loop variant n - j; */
    for (size_t j = 0; j < n; j++) {
      double beyond = real_abs(x[idx(n, n, i, j)]) - limit;
      if (beyond <= 0) continue;
      double both = left * (1 - aniso_row_squares(n, n, own, j, rank));
      if (beyond > size * real_sqrt(real_abs(both))) return false;
    }
  }
  return true;
}

bool aniso_spans(size_t n, const double *f, size_t rank, const double *pivots, size_t m, double *x,
                 support_margins within, double slack, const double *own, double *triangle,
                 double *coordinates)
/*@ ghost (support_frame s, gram_matrix vectors, bool of_means) */ {
  //@ assert sizes: order(rank) && shape(n, m) && shape(rank, m) && ix(m, n, 0) <= ix(n, n, 0);
  size_t count = cells(n, m);
  double size = aniso_largest_magnitude(count, x), limit = allowed_miss(slack, within.angle, size);
  /*@ assert size: \forall integer i, j; 0 <= i < n && 0 <= j < m ==>
        \abs(gram_cell(vectors, j, i)) <= size; */
  find_coordinates(n, f, rank, pivots, m, x, triangle, coordinates) /*@ ghost (s, vectors) */;
  //@ assert frame: unchanged{Pre, Here}(f, n, n) && unchanged{Pre, Here}(pivots, rank);
  //@ assert vectors: holds_vectors(vectors, x, n, m);
  //@ ghost gram_matrix c = matrix_value(AS_COLUMNS, n, m, coordinates);
  //@ ghost combine(n, f, rank, pivots, m, triangle, coordinates, s, vectors, c);
  if (rank > 0) {
    limit += spread(within.noise, aniso_largest_magnitude(count, coordinates),
                    triangle[idx(rank, rank, rank - 1, rank - 1)]);
    aniso_gemm(n, m, n, f, coordinates, ANISO_SUBTRACT, x);
  }
  /*@ assert left: \forall integer i, j; 0 <= i < n && 0 <= j < m ==>
        AT(x, m, i, j) == gram_cell(vectors, j, i) - COMBINED(i, j, rank); */
  //@ assert limit: mac(LEAST_SLACK, least_angle(n, within.tolerance), size) <= limit;
  /*@ assert missed: \forall integer i, j;
        0 <= i < n && 0 <= j < m && \abs(AT(x, m, i, j)) > limit ==>
        misses_at(line_of(vectors, j), s, rank, n, LEAST_SLACK, least_angle(n, within.tolerance),
                  line_of(c, j), i, size); */
  return !aniso_any_exceeds(n, m, x, limit) || (own && is_remainder(n, x, limit, size, own, rank));
}
