/* The plain two-pass algorithm: the means, then the products of the centred rows, a block of rows
   at a time. It has no scaling and no correction, so its caller must check the result. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/batch/lane_covariances.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/batch/unweighted.acsl"

#define TABLE(u) LANE_TABLE(x, n, u)
#define TOTAL(u, q, k) first_moment{Pre}(TABLE(u), \null, d, q, k)
#define MEAN(u, q) sample_mean{Pre}(TABLE(u), \null, n, d, q)
#define OFFSET(u, k, q) off_mean{Pre}(TABLE(u), \null, n, d, k, q)
#define SCATTER(u, p, q, k) sample_scatter{Pre}(TABLE(u), \null, n, d, p, q, k)
// clang-format off
#define CENTRED(condition) \
  (\forall integer r, q, u; IS_LANE(u) && 0 <= r && 0 <= q < d && (condition) ==> \
   centred[r][q][u] == OFFSET(u, first + r, q))
// clang-format on
/* The cells before (i, j), and its lanes before l, have taken in this block. */
#define IS_PAST(j, l) (p < i || (p == i && (q < (j) || (q == (j) && u < (l)))))
// clang-format off
#define SUMS(condition, k) \
  (\forall integer p, q, u; IS_LANE(u) && 0 <= q <= p < d && (condition) ==> \
   sums[p][q][u] == SCATTER(u, p, q, k))
#define STORED(j, l) \
  (\forall integer p, q, u; IS_LANE(u) && 0 <= q <= p && IS_PAST(j, l) ==> \
   IN_LANE(w, p, q, u) == sample_covariance{Pre}(TABLE(u), \null, n, d, ddof, p, q) && \
   IN_LANE(w, q, p, u) == sample_covariance{Pre}(TABLE(u), \null, n, d, ddof, p, q))
// clang-format on
#endif

#define BLOCK_ROWS 16

/*@ assigns \nothing;
    ensures \result == quotient(x, y); */
ANISO_INLINE double quotient(double x, double y) { return x / y; }

/*@ requires READABLE_TABLES(x, n) && ddof < n && \valid(GROUP(w));
    assigns *GROUP(w);
    ensures \forall integer l; IS_LANE(l) ==>
      holds_covariance{Pre, Post}(w, l, LANE_TABLE(x, n, l), n, d, ddof); */
ANISO_VECTORIZED static void covariance_lanes(size_t n, size_t d, const double *x, size_t ddof,
                                              double *w) {
  double means[LANE_ORDER][LANES], centred[BLOCK_ROWS][LANE_ORDER][LANES];
  double sums[LANE_ORDER][LANE_ORDER][LANES], sum[LANES];
  /*@ loop invariant 0 <= j <= d;
      loop invariant \forall integer q, u; IS_LANE(u) && 0 <= q < j ==> means[q][u] == MEAN(u, q);
      loop assigns j, means[0 .. LANE_ORDER - 1][0 .. LANES - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double total[LANES];
    /*@ loop invariant 0 <= l <= LANES;
        loop invariant \forall integer u; 0 <= u < l ==> is_zero(total[u]);
        loop assigns l, total[0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) total[l] = 0;
    /*@ loop invariant 0 <= k <= n;
        loop invariant \forall integer u; IS_LANE(u) ==> total[u] == TOTAL(u, j, k);
        loop assigns k, total[0 .. LANES - 1];
        loop variant n - k; */
    for (size_t k = 0; k < n; k++) {
      /*@ loop invariant 0 <= l <= LANES;
          loop invariant \forall integer u; 0 <= u < l ==> total[u] == TOTAL(u, j, k + 1);
          loop invariant \forall integer u; l <= u < LANES ==> total[u] == TOTAL(u, j, k);
          loop assigns l, total[0 .. LANES - 1];
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        total[l] += item_cell(n, d, x, k, j, l);
        //@ assert step: total[l] == TOTAL(l, j, k + 1);
      }
    }
    /*@ loop invariant 0 <= l <= LANES;
        loop invariant \forall integer q, u; IS_LANE(u) && 0 <= q && (q < j || (q == j && u < l)) ==>
          means[q][u] == MEAN(u, q);
        loop assigns l, means[0 .. LANE_ORDER - 1][0 .. LANES - 1];
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) means[j][l] = quotient(total[l], (double)n);
  }
  /*@ loop invariant 0 <= first <= n;
      loop invariant SUMS(first > 0, first);
      loop assigns first, sum[0 .. LANES - 1], centred[0 .. LANE_ORDER - 1][0 .. LANE_ORDER - 1][0 .. LANES - 1],
        sums[0 .. LANE_ORDER - 1][0 .. LANE_ORDER - 1][0 .. LANES - 1];
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    size_t rows = n - first < BLOCK_ROWS ? n - first : BLOCK_ROWS;
    /*@ loop invariant 0 <= k <= rows;
        loop invariant CENTRED(r < k);
        loop assigns k, centred[0 .. LANE_ORDER - 1][0 .. LANE_ORDER - 1][0 .. LANES - 1];
        loop variant rows - k; */
    for (size_t k = 0; k < rows; k++) {
      /*@ loop invariant 0 <= j <= d;
          loop invariant CENTRED(r < k || (r == k && q < j));
          loop assigns j, centred[0 .. LANE_ORDER - 1][0 .. LANE_ORDER - 1][0 .. LANES - 1];
          loop variant d - j; */
      for (size_t j = 0; j < d; j++) {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant CENTRED(r < k || (r == k && (q < j || (q == j && u < l))));
            loop assigns l, centred[0 .. LANE_ORDER - 1][0 .. LANE_ORDER - 1][0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++)
          centred[k][j][l] = item_cell(n, d, x, first + k, j, l) - means[j][l];
      }
    }
    /*@ loop invariant 0 <= i <= d;
        loop invariant SUMS(p < i, first + rows);
        loop invariant SUMS(first > 0 && p >= i, first);
        loop assigns i, sum[0 .. LANES - 1], sums[0 .. LANE_ORDER - 1][0 .. LANE_ORDER - 1][0 .. LANES - 1];
        loop variant d - i; */
    for (size_t i = 0; i < d; i++) {
      /*@ loop invariant 0 <= j <= i + 1;
          loop invariant SUMS(IS_PAST(j, 0), first + rows);
          loop invariant SUMS(first > 0 && !IS_PAST(j, 0), first);
          loop assigns j, sum[0 .. LANES - 1], sums[0 .. LANE_ORDER - 1][0 .. LANE_ORDER - 1][0 .. LANES - 1];
          loop variant i + 1 - j; */
      for (size_t j = 0; j < i + 1; j++) {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant \forall integer u; 0 <= u < l ==> sum[u] == SCATTER(u, i, j, first);
            loop assigns l, sum[0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) sum[l] = first > 0 ? sums[i][j][l] : 0;
        /*@ loop invariant 0 <= k <= rows;
            loop invariant \forall integer u; IS_LANE(u) ==> sum[u] == SCATTER(u, i, j, first + k);
            loop assigns k, sum[0 .. LANES - 1];
            loop variant rows - k; */
        for (size_t k = 0; k < rows; k++) {
          /*@ loop invariant 0 <= l <= LANES;
              loop invariant \forall integer u; 0 <= u < l ==> sum[u] == SCATTER(u, i, j, first + k + 1);
              loop invariant \forall integer u; l <= u < LANES ==> sum[u] == SCATTER(u, i, j, first + k);
              loop assigns l, sum[0 .. LANES - 1];
              loop variant LANES - l; */
          ANISO_ROLLED
          for (size_t l = 0; l < LANES; l++) {
            sum[l] = plus_product(sum[l], centred[k][i][l], centred[k][j][l]);
            //@ assert step: sum[l] == SCATTER(l, i, j, first + k + 1);
          }
        }
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant SUMS(IS_PAST(j, l), first + rows);
            loop invariant SUMS(first > 0 && !IS_PAST(j, l), first);
            loop assigns l, sums[0 .. LANE_ORDER - 1][0 .. LANE_ORDER - 1][0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) sums[i][j][l] = sum[l];
      }
    }
    first += rows;
  }
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *GROUP(w);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop assigns l, *GROUP(w);
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) w[spot_of(LAST_ROW, i, l)] = means[i][l];
  }
  /*@ loop invariant 0 <= i <= d;
      loop invariant STORED(0, 0);
      loop assigns i, *GROUP(w);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant STORED(j, 0);
        loop assigns j, *GROUP(w);
        loop variant i + 1 - j; */
    for (size_t j = 0; j < i + 1; j++) {
      /*@ loop invariant 0 <= l <= LANES;
          loop invariant STORED(j, l);
          loop assigns l, *GROUP(w);
          loop variant LANES - l; */
      ANISO_INDEPENDENT
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        double cell = quotient(sums[i][j][l], (double)(n - ddof));
        //@ assert cell: cell == sample_covariance{Pre}(TABLE(l), \null, n, d, ddof, i, j);
        w[spot_of(i, j, l)] = cell;
        w[spot_of(j, i, l)] = cell;
      }
    }
  }
}

void aniso_covariance_lanes(size_t n, size_t d, const double *x, size_t ddof, double *w) {
  covariance_lanes(n, d, x, ddof, w);
}
