#include "kernels/covariance/centring.h"

#include "kernels/common/arrays.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/same_sums.acsl"
#endif

/* The parameters and arguments that every function below passes on, besides x, weights and gain. */
#define FRAMED_BLOCK                                                                             \
  const double *centre, const double *scale, size_t first, size_t count, double *restrict block, \
      double *restrict sums, double *restrict sizes
#define THE_BLOCK centre, scale, first, count, block, sums, sizes

/* Cell q of the block's row p: its value, and what it adds to a sum and to a size. */
#define FRAME(q) q, \at(centre[q], Pre), \at(scale[q], Pre)
#define CELL(p, q) centred_cell{Pre}(ROWS, gain, first + (p), FRAME(q))
#define ADDED(sum, p, q) mac(sum, root_of{Pre}(weights, first + (p), gain), CELL(p, q))
#define GAP(p, q) quarter_gap(sample_at{Pre}(VIEW(x), first + (p), q), \at(centre[q], Pre))
#define SUM(p, q) centred_sum{Pre}(ROWS, gain, FRAME(q), first + (p))

/* clang-format off */
#define COLUMNS(range, ...) (\forall integer q; range ==> (__VA_ARGS__))
#define WAITING(q) (sums[q] == \at(sums[q], Pre) && sizes[q] == \at(sizes[q], Pre))
#define ROWS_KEPT(condition) \
  (\forall integer p, q; 0 <= p < count && 0 <= q < d && (condition) ==> \
   AT(block, d, p, q) == \at(AT(block, d, p, q), Pre))
#define ROWS_DONE(condition) \
  (\forall integer p, q; 0 <= q < d && (condition) ==> AT(block, d, p, q) == CELL(p, q))
#define ROWS_SIZED(condition) \
  (\forall integer k, q; 0 <= q < d && (condition) ==> \
   \at(quarter_gap(sample_at(VIEW(x), k, q), centre[q]), Pre) <= sizes[q])
#define FRAME_KEPT \
  COLUMNS(0 <= q < d, centre[q] == \at(centre[q], Pre) && scale[q] == \at(scale[q], Pre))
/* clang-format on */

/*@ assigns \nothing;
    ensures \result == quarter_gap(x, centre); */
ANISO_INLINE double quarter_gap(double x, double centre) { return real_abs(QUARTER * x - centre); }

#define ROW_TAKEN(q)                                                                \
  (AT(block, d, k, q) == CELL(k, q) && sums[q] == ADDED(\at(sums[q], Pre), k, q) && \
   sizes[q] == \at(sizes[q], Pre) + GAP(k, q))

/*@ requires can_centre(ROWS, n, d, THE_BLOCK) && k < count;
    assigns sums[0 .. d - 1], sizes[0 .. d - 1], block[CELLS(count, d)];
    ensures taken: COLUMNS(0 <= q < d, ROW_TAKEN(q));
    ensures others: ROWS_KEPT(p != k);
    ensures rows: same_rows{Pre, Post}(ROWS, n, d); */
ANISO_VECTORIZED static void centre_row(size_t n, size_t d, samples x, const double *weights,
                                        double gain, size_t k, FRAMED_BLOCK) {
  double root = root_weight(weights, first + k, gain);
  /*@ loop invariant 0 <= j <= d;
      loop invariant taken: COLUMNS(0 <= q < j, ROW_TAKEN(q));
      loop invariant waiting: COLUMNS(j <= q < d, WAITING(q));
      loop invariant others: ROWS_KEPT(p != k);
      loop assigns j, sums[0 .. d - 1], sizes[0 .. d - 1], block[CELLS(count, d)];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    //@ assert rows: same_rows{Pre, Here}(ROWS, n, d);
    double cell = sample_at(x, n, d, first + k, j), y = centred(cell, centre[j], root, scale[j]);
    double sum = sums[j] + root * y, size = sizes[j] + quarter_gap(cell, centre[j]);
    /*@ assert cell: \let q = j; y == CELL(k, q) && sum == ADDED(sums[q], k, q) &&
          size == sizes[q] + GAP(k, q); */
    block[idx(count, d, k, j)] = y;
    sums[j] = sum;
    sizes[j] = size;
  }
}

#define ONE_OF_FOUR(p) ((p) == k0 || (p) == k1 || (p) == k2 || (p) == k3)
#define FOUR_ADDED(sum, q) ADDED(ADDED(ADDED(ADDED(sum, k0, q), k1, q), k2, q), k3, q)
#define FOUR_SUMMED(q) (sums[q] == FOUR_ADDED(\at(sums[q], Pre), q))
#define FOUR_GAPS(q) (GAP(k0, q) + GAP(k1, q) + GAP(k2, q) + GAP(k3, q))

/* Stores four cells of column j, and its figures. */
/*@ requires shape(count, d) && k0 < k1 < k2 < k3 < count && j < d;
    requires \valid(block + CELLS(count, d)) && \valid(SPAN(sums, d)) && \valid(SPAN(sizes, d));
    requires \separated(SPAN(sums, d), SPAN(sizes, d), block + CELLS(count, d));
    assigns sums[0 .. d - 1], sizes[0 .. d - 1], block[CELLS(count, d)];
    ensures put: AT(block, d, k0, j) == y0 && AT(block, d, k1, j) == y1 &&
      AT(block, d, k2, j) == y2 && AT(block, d, k3, j) == y3;
    ensures others: ROWS_KEPT(q != j || !ONE_OF_FOUR(p));
    ensures figures: sums[j] == sum && sizes[j] == size;
    ensures waiting: COLUMNS(0 <= q < d && q != j, WAITING(q)); */
ANISO_INLINE void put_four(size_t count, size_t d, size_t k0, size_t k1, size_t k2, size_t k3,
                           size_t j, double y0, double y1, double y2, double y3, double sum,
                           double size, double *block, double *sums, double *sizes) {
  block[idx(count, d, k0, j)] = y0;
  block[idx(count, d, k1, j)] = y1;
  block[idx(count, d, k2, j)] = y2;
  block[idx(count, d, k3, j)] = y3;
  //@ assert others: ROWS_KEPT(q != j || !ONE_OF_FOUR(p));
  //@ assert waiting: COLUMNS(0 <= q < d, WAITING(q));
  sums[j] = sum;
  sizes[j] = size;
}

/* Four rows share each load and store of a column's figures. */
/*@ requires can_centre(ROWS, n, d, THE_BLOCK) && k0 < k1 < k2 < k3 < count;
    assigns sums[0 .. d - 1], sizes[0 .. d - 1], block[CELLS(count, d)];
    ensures cells: ROWS_DONE(ONE_OF_FOUR(p));
    ensures sums: COLUMNS(0 <= q < d, FOUR_SUMMED(q));
    ensures grown: COLUMNS(0 <= q < d, sizes[q] >= \old(sizes[q]));
    ensures sizes: ROWS_SIZED(ONE_OF_FOUR(k - first) && is_nonnegative(\old(sizes[q])));
    ensures others: ROWS_KEPT(!ONE_OF_FOUR(p));
    ensures rows: same_rows{Pre, Post}(ROWS, n, d); */
ANISO_INLINE void centre_four(size_t n, size_t d, samples x, const double *weights, double gain,
                              size_t k0, size_t k1, size_t k2, size_t k3, FRAMED_BLOCK) {
  double r0 = root_weight(weights, first + k0, gain), r1 = root_weight(weights, first + k1, gain);
  double r2 = root_weight(weights, first + k2, gain), r3 = root_weight(weights, first + k3, gain);
  /*@ loop invariant 0 <= j <= d;
      loop invariant cells: ROWS_DONE(q < j && ONE_OF_FOUR(p));
      loop invariant sums: COLUMNS(0 <= q < j, FOUR_SUMMED(q));
      loop invariant sizes: COLUMNS(0 <= q < j, sizes[q] == \at(sizes[q], Pre) + FOUR_GAPS(q));
      loop invariant waiting: COLUMNS(j <= q < d, WAITING(q));
      loop invariant others: ROWS_KEPT(!ONE_OF_FOUR(p));
      loop assigns j, sums[0 .. d - 1], sizes[0 .. d - 1], block[CELLS(count, d)];
      loop variant d - j; */
  ANISO_INDEPENDENT
  for (size_t j = 0; j < d; j++) {
    //@ assert rows: same_rows{Pre, Here}(ROWS, n, d);
    double c = centre[j], s = scale[j];
    //@ assert frame: \let q = j; c == \at(centre[q], Pre) && s == \at(scale[q], Pre);
    double x0 = sample_at(x, n, d, first + k0, j), x1 = sample_at(x, n, d, first + k1, j);
    double x2 = sample_at(x, n, d, first + k2, j), x3 = sample_at(x, n, d, first + k3, j);
    double y0 = centred(x0, c, r0, s), y1 = centred(x1, c, r1, s);
    double y2 = centred(x2, c, r2, s), y3 = centred(x3, c, r3, s);
    /*@ assert cells: \let q = j;
          y0 == CELL(k0, q) && y1 == CELL(k1, q) && y2 == CELL(k2, q) && y3 == CELL(k3, q); */
    double sum = sums[j] + ((r0 * y0 + r1 * y1) + (r2 * y2 + r3 * y3));
    double size = sizes[j] + ((quarter_gap(x0, c) + quarter_gap(x1, c)) +
                              (quarter_gap(x2, c) + quarter_gap(x3, c)));
    //@ assert sum: \let q = j; sum == FOUR_ADDED(\at(sums[q], Pre), q);
    //@ assert size: \let q = j; size == \at(sizes[q], Pre) + FOUR_GAPS(q);
    put_four(count, d, k0, k1, k2, k3, j, y0, y1, y2, y3, sum, size, block, sums, sizes);
    //@ assert earlier_sums: COLUMNS(0 <= q < j, FOUR_SUMMED(q));
    //@ assert latest_sum: COLUMNS(q == j, FOUR_SUMMED(q));
    //@ assert earlier: ROWS_DONE(q < j && ONE_OF_FOUR(p));
    //@ assert latest: ROWS_DONE(q == j && ONE_OF_FOUR(p));
  }
}

#define AMONG(p, start) ((start) <= (p) < (start) + t)
#define REACHED(p) (AMONG(p, 0) || AMONG(p, run) || AMONG(p, 2 * run) || AMONG(p, 3 * run))
#define LATEST(p) ((p) == t || (p) == run + t || (p) == 2 * run + t || (p) == 3 * run + t)
#define RUN_SUM(start, q) (SUM((start) + t, q) - SUM(start, q))
#ifdef __FRAMAC__
/* clang-format off */
#define CENTRES_RUNS \
  requires can_centre(ROWS, n, d, THE_BLOCK) && 4 * run <= count; \
  requires COLUMNS(0 <= q < d, is_zero(sums[q]) && is_zero(sizes[q])); \
  assigns sums[0 .. d - 1], sizes[0 .. d - 1], block[CELLS(count, d)]; \
  ensures block: ROWS_DONE(0 <= p < 4 * run); \
  ensures sums: COLUMNS(0 <= q < d, sums[q] == SUM(4 * run, q) - SUM(0, q)); \
  ensures sizes: ROWS_SIZED(first <= k < first + 4 * run); \
  ensures signs: COLUMNS(0 <= q < d, is_nonnegative(sizes[q])); \
  ensures rows: same_rows{Pre, Post}(ROWS, n, d)
/* clang-format on */
#endif

/* Goes through four runs of rows side by side. A processor fetches four streams ahead at once, and
   rows that are neighbours would be one stream, read out of order: at d = 64, a third as fast. */
//@ CENTRES_RUNS;
ANISO_INLINE void centre_runs(size_t n, size_t d, samples x, const double *weights, double gain,
                              size_t run, FRAMED_BLOCK) {
  /*@ loop invariant 0 <= t <= run;
      loop invariant block: ROWS_DONE(REACHED(p));
      loop invariant sums: COLUMNS(0 <= q < d, sums[q] ==
        RUN_SUM(0, q) + RUN_SUM(run, q) + RUN_SUM(2 * run, q) + RUN_SUM(3 * run, q));
      loop invariant sizes: ROWS_SIZED(REACHED(k - first));
      loop invariant rows: same_rows{Pre, Here}(ROWS, n, d);
      loop invariant signs: COLUMNS(0 <= q < d, is_nonnegative(sizes[q]));
      loop assigns t, sums[0 .. d - 1], sizes[0 .. d - 1], block[CELLS(count, d)];
      loop variant run - t; */
  for (size_t t = 0; t != run; t++) {
    //@ assert frame: FRAME_KEPT;
    centre_four(n, d, x, weights, gain, t, run + t, 2 * run + t, 3 * run + t, THE_BLOCK);
    //@ assert earlier: ROWS_DONE(REACHED(p));
    //@ assert latest: ROWS_DONE(LATEST(p));
    //@ assert sized: ROWS_SIZED(LATEST(k - first));
  }
}

/* A row of one or two vectors would take less time than the loop over them. */
/*@ requires weights == \null && gain == 1;
    CENTRES_RUNS; */
ANISO_INLINE void centre_by_width(size_t n, size_t d, samples x, size_t run, FRAMED_BLOCK)
/*@ ghost (const double *weights, double gain) */ {
  if (d == 4) {
    centre_runs(n, 4, x, NULL, 1, run, THE_BLOCK);
  } else if (d == 8) {
    centre_runs(n, 8, x, NULL, 1, run, THE_BLOCK);
  } else {
    centre_runs(n, d, x, NULL, 1, run, THE_BLOCK);
  }
}

/* Each branch tells the compiler the type, and whether every root weight is 1. */
/*@ requires weights == \null ==> gain == 1;
    CENTRES_RUNS; */
ANISO_VECTORIZED static void centre_by_kind(size_t n, size_t d, samples x, const double *weights,
                                            double gain, size_t run, FRAMED_BLOCK) {
  samples doubles = double_samples(x.doubles, x.stride);
  if (x.floats && weights) {
    centre_runs(n, d, x, weights, gain, run, THE_BLOCK);
  } else if (x.floats) {
    centre_by_width(n, d, x, run, THE_BLOCK) /*@ ghost (weights, gain) */;
  } else if (weights) {
    centre_runs(n, d, doubles, weights, gain, run, THE_BLOCK);
  } else {
    centre_by_width(n, d, doubles, run, THE_BLOCK) /*@ ghost (weights, gain) */;
  }
}

void aniso_centre_rows(size_t n, size_t d, samples x, const double *weights, double gain,
                       FRAMED_BLOCK) {
  aniso_fill(d, 0, sums);
  aniso_fill(d, 0, sizes);
  //@ assert rows: same_rows{Pre, Here}(ROWS, n, d);
  //@ assert frame: FRAME_KEPT;
  size_t run = count / 4;
  centre_by_kind(n, d, x, weights, gain, run, THE_BLOCK);
  /*@ loop invariant 0 <= done <= count;
      loop invariant block: ROWS_DONE(0 <= p < done);
      loop invariant sums: COLUMNS(0 <= q < d, sums[q] == SUM(done, q) - SUM(0, q));
      loop invariant sizes: ROWS_SIZED(first <= k < first + done);
      loop invariant rows: same_rows{Pre, Here}(ROWS, n, d);
      loop invariant signs: COLUMNS(0 <= q < d, is_nonnegative(sizes[q]));
      loop assigns done, sums[0 .. d - 1], sizes[0 .. d - 1], block[CELLS(count, d)];
      loop variant count - done; */
  for (size_t done = 4 * run; done < count; done++) {
    //@ assert frame: FRAME_KEPT;
    centre_row(n, d, x, weights, gain, done, THE_BLOCK);
  }
  //@ assert frame: FRAME_KEPT;
}
