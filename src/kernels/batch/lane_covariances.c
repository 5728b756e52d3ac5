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
#define MEANS(condition, value) \
  (\forall integer q, u; IS_LANE(u) && 0 <= q < d && (condition) ==> \
   means[spot(0, q, u)] == (value))
#define BEFORE(l) (q < j || (q == j && u < (l)))
#define ALL_MEANS means[0 .. 127]
#define CENTRED(condition) \
  (\forall integer r, q, u; IS_LANE(u) && 0 <= r && 0 <= q < d && (condition) ==> \
   centred[spot(r, q, u)] == OFFSET(u, first + r, q))
// clang-format on
/* The cells before (i, j), and its lanes before l, have taken in this block. */
#define IS_PAST(j, l) (p < i || (p == i && (q < (j) || (q == (j) && u < (l)))))
// clang-format off
#define SUMS(condition, k) \
  (\forall integer p, q, u; IS_LANE(u) && 0 <= q <= p < d && (condition) ==> \
   sums[spot(p, q, u)] == SCATTER(u, p, q, k))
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
  /* These are laid out as groups. Arrays of arrays are dearer to prove. */
  double means[128], centred[2048], sums[2048], sum[LANES];
  /*@ loop invariant 0 <= j <= d && MEANS(q < j, TOTAL(u, q, 1));
      loop assigns j, ALL_MEANS;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    /*@ loop invariant 0 <= l <= LANES && MEANS(BEFORE(l), TOTAL(u, q, 1));
        loop assigns l, ALL_MEANS;
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++) {
      means[spot_of(0, j, l)] = item_cell(n, d, x, 0, j, l);
      //@ assert start: is_zero(TOTAL(l, j, 0)) && means[spot(0, j, l)] == TOTAL(l, j, 1);
    }
  }
  /* This pass meets the tables first, so it reads them in the order that they lie in. */
  /*@ loop invariant 1 <= k <= n && MEANS(\true, TOTAL(u, q, k));
      loop assigns k, ALL_MEANS;
      loop variant n - k; */
  for (size_t k = 1; k < n; k++) {
    /*@ loop invariant 0 <= j <= d;
        loop invariant MEANS(q < j, TOTAL(u, q, k + 1)) && MEANS(q >= j, TOTAL(u, q, k));
        loop assigns j, ALL_MEANS;
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      /*@ loop invariant 0 <= l <= LANES;
          loop invariant MEANS(BEFORE(l), TOTAL(u, q, k + 1));
          loop invariant MEANS(!BEFORE(l), TOTAL(u, q, k));
          loop assigns l, ALL_MEANS;
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        means[spot_of(0, j, l)] += item_cell(n, d, x, k, j, l);
        //@ assert step: means[spot(0, j, l)] == TOTAL(l, j, k + 1);
      }
    }
  }
  /*@ loop invariant 0 <= j <= d && MEANS(q < j, MEAN(u, q)) && MEANS(q >= j, TOTAL(u, q, n));
      loop assigns j, ALL_MEANS;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    /*@ loop invariant 0 <= l <= LANES;
        loop invariant MEANS(BEFORE(l), MEAN(u, q));
        loop invariant MEANS(!BEFORE(l), TOTAL(u, q, n));
        loop assigns l, ALL_MEANS;
        loop variant LANES - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < LANES; l++)
      means[spot_of(0, j, l)] = quotient(means[spot_of(0, j, l)], (double)n);
  }
  /*@ loop invariant 0 <= first <= n;
      loop invariant SUMS(first > 0, first);
      loop assigns first, sum[0 .. LANES - 1], centred[0 .. 2047],
        sums[0 .. 2047];
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    size_t rows = n - first < BLOCK_ROWS ? n - first : BLOCK_ROWS;
    /*@ loop invariant 0 <= k <= rows;
        loop invariant CENTRED(r < k);
        loop assigns k, centred[0 .. 2047];
        loop variant rows - k; */
    for (size_t k = 0; k < rows; k++) {
      /*@ loop invariant 0 <= j <= d;
          loop invariant CENTRED(r < k || (r == k && q < j));
          loop assigns j, centred[0 .. 2047];
          loop variant d - j; */
      for (size_t j = 0; j < d; j++) {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant CENTRED(r < k || (r == k && (q < j || (q == j && u < l))));
            loop assigns l, centred[0 .. 2047];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++)
          centred[spot_of(k, j, l)] = item_cell(n, d, x, first + k, j, l) - means[spot_of(0, j, l)];
      }
    }
    /*@ loop invariant 0 <= i <= d;
        loop invariant SUMS(p < i, first + rows);
        loop invariant SUMS(first > 0 && p >= i, first);
        loop assigns i, sum[0 .. LANES - 1], sums[0 .. 2047];
        loop variant d - i; */
    for (size_t i = 0; i < d; i++) {
      /*@ loop invariant 0 <= j <= i + 1;
          loop invariant SUMS(IS_PAST(j, 0), first + rows);
          loop invariant SUMS(first > 0 && !IS_PAST(j, 0), first);
          loop assigns j, sum[0 .. LANES - 1], sums[0 .. 2047];
          loop variant i + 1 - j; */
      for (size_t j = 0; j < i + 1; j++) {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant \forall integer u; 0 <= u < l ==> sum[u] == SCATTER(u, i, j, first);
            loop assigns l, sum[0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) sum[l] = first > 0 ? sums[spot_of(i, j, l)] : 0;
        /*@ loop invariant 0 <= k <= rows;
            loop invariant \forall integer u; IS_LANE(u) ==> sum[u] == SCATTER(u, i, j, first + k);
            loop assigns k, sum[0 .. LANES - 1];
            loop variant rows - k; */
        for (size_t k = 0; k < rows; k++) {
          /*@ loop invariant 0 <= l <= LANES;
              loop invariant \forall integer u; 0 <= u < l ==>
                sum[u] == SCATTER(u, i, j, first + k + 1);
              loop invariant \forall integer u; l <= u < LANES ==>
                sum[u] == SCATTER(u, i, j, first + k);
              loop assigns l, sum[0 .. LANES - 1];
              loop variant LANES - l; */
          ANISO_ROLLED
          for (size_t l = 0; l < LANES; l++) {
            sum[l] = plus_product(sum[l], centred[spot_of(k, i, l)], centred[spot_of(k, j, l)]);
            //@ assert step: sum[l] == SCATTER(l, i, j, first + k + 1);
          }
        }
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant SUMS(IS_PAST(j, l), first + rows);
            loop invariant SUMS(first > 0 && !IS_PAST(j, l), first);
            loop assigns l, sums[0 .. 2047];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) sums[spot_of(i, j, l)] = sum[l];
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
    for (size_t l = 0; l < LANES; l++) w[spot_of(LAST_ROW, i, l)] = means[spot_of(0, i, l)];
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
        double cell = quotient(sums[spot_of(i, j, l)], (double)(n - ddof));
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
