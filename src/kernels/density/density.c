/* A row's squared Mahalanobis distance is ‖z‖², for z = W δ. It is on the support if F z is δ
   again, which at full rank needs no check. */
#include "kernels/common/divergence.h"
#include "kernels/density/rows.h"
#include "kernels/density/whiten.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/sizes.acsl"
#include "proofs/lemmas/density/squares.acsl"
#endif

#define LOG_TWO_PI 0x1.d67f1c864beb5p0

/*@ requires shape(n, d) && \valid_read(z + CELLS(n, d)) && \valid(SPAN(squares, n));
    requires \separated(z + CELLS(n, d), SPAN(squares, n));
    assigns *SPAN(squares, n);
    ensures \forall integer p; 0 <= p < n ==>
      squares[p] == row_dot{Pre}(z, z, d, p, p, d) && is_nonnegative(squares[p]); */
static void sum_squares(size_t n, size_t d, const double *z, double *squares) {
  /*@ loop invariant 0 <= k <= n;
      loop invariant \forall integer p; 0 <= p < k ==>
        squares[p] == row_dot{Pre}(z, z, d, p, p, d) && is_nonnegative(squares[p]);
      loop assigns k, *SPAN(squares, n);
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    //@ assert kept: unchanged{Pre, Here}(z, n, d);
    squares[k] = aniso_row_squares(n, d, z, k, d);
  }
}

/*@ assigns \nothing;
    ensures \result <==> is_supported(x, mean, unit, misfit, limit, d); */
ANISO_INLINE bool is_supported(double x, double mean, double unit, double misfit, double limit,
                               double d) {
  if (unit > 0) return real_abs(misfit) <= limit;
  return real_abs(x - mean) <= d * 0x1p-48 * real_abs(mean);
}

/*@ requires squares >= 0;
    assigns \nothing;
    ensures \result == reach(slack, angle, squares); */
ANISO_INLINE double reach(double slack, double angle, double squares) {
  return slack + angle * real_sqrt(squares);
}

/* Leaves each row's squared distance in `squares`, or +inf. Returns false if one overflows. */
/*@ requires WHITENING_ARRAYS && \valid(SPAN(squares, n));
    requires \separated(\union(SPAN(g, gaussian_size(d)), x + CELLS(n, d), gaps + CELLS(n, d),
                               z + CELLS(n, d)), SPAN(squares, n));
    assigns gaps[CELLS(n, d)], z[CELLS(n, d)], *SPAN(squares, n);
    ensures measured: \result ==> holds_distances{Pre, Post}(squares, g, x, n, d);
    ensures overflow: !\result ==> square_overflows{Pre}(g, x, n, d); */
static bool measure(size_t n, size_t d, const double *g, const double *x, double *gaps, double *z,
                    double *squares) {
  bool full = ANISO_GAUSSIAN_RANK(g) >= (double)d;
  aniso_whiten_rows(n, d, g, x, gaps, z);
  //@ ghost White:;
  sum_squares(n, d, z, squares);
  //@ assert squares: holds_squares{Pre, Here}(squares, g, x, n, d);
  if (aniso_check_finite(n, squares) != ANISO_OK) return false;
  if (full) return true;
  //@ ghost Summed:;
  //@ assert measured: unchanged{Pre, Here}(g, 5 + 2 * d);
  //@ assert kept: unchanged{White, Here}(z, n, d) && unchanged{White, Here}(gaps, n, d);
  //@ assert ready: ready_to_colour{Pre, Here}(z, g, x, n, d);
  aniso_gemm_rows(n, d, d, z, FACTOR(g, d), ANISO_SUBTRACT, gaps);
  //@ ghost Coloured:;
  //@ assert misfits: holds_misfits{Pre, Here}(gaps, g, x, n, d);
  //@ assert summed: unchanged{Summed, Here}(squares, n);
  //@ assert still: holds_squares{Pre, Here}(squares, g, x, n, d);
  //@ assert fitted: unchanged{Pre, Here}(g, 5 + 2 * d);
  //@ assert apart: APART(g, 5 + 2 * d, squares, n) && APART(x, ix(d, n, 0), squares, n);
  //@ assert rows: unchanged{Pre, Here}(x, ix(d, n, 0));
  /*@ loop invariant 0 <= k <= n;
      loop invariant fitted: unchanged{Pre, Here}(g, 5 + 2 * d);
      loop invariant rows: unchanged{Pre, Here}(x, ix(d, n, 0));
      loop invariant done: holds_distances{Pre, Here}(squares, g, x, k, d);
      loop invariant kept: \forall integer p; k <= p < n ==> squares[p] == \at(squares[p], Summed);
      loop assigns k, *SPAN(squares, n);
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) {
    //@ assert row: is_square_of(squares[k], white_squares{Pre}(g, x, d, k, d));
    //@ assert margins: g[3] == \at(g[3], Pre) && g[4] == \at(g[4], Pre);
    double limit = reach(SLACK(g), ANGLE(g), squares[k]);
    size_t i = 0;
    /*@ loop invariant 0 <= i <= d;
        loop invariant fits: \forall integer j; 0 <= j < i ==> supported{Pre}(g, x, d, k, j);
        loop assigns i;
        loop variant d - i; */
    for (; i < d; i++) {
      double cell = x[idx(n, d, k, i)], misfit = gaps[idx(n, d, k, i)];
      double mean = MEAN(g)[i], unit = UNITS(g, d)[i];
      //@ assert cell: \let p = k; \let q = i; cell == \at(AT(x, d, p, q), Pre);
      //@ assert mean: \let q = i; mean == \at(MEAN_OF(g)[q], Pre);
      //@ assert unit: \let q = i; unit == \at(UNITS_OF(g, d)[q], Pre);
      //@ assert held: \let p = k; \let q = i; misfit == \at(AT(gaps, d, p, q), Coloured);
      /*@ assert misfit:
            misfit == departure{Pre}(g, x, d, k, i) - coloured{Pre}(g, x, d, k, i, d); */
      bool fits = is_supported(cell, mean, unit, misfit, limit, (double)d);
      //@ assert verdict: fits <==> supported{Pre}(g, x, d, k, i);
      if (!fits) break;
    }
    //@ assert support: i == d <==> on_support{Pre}(g, x, d, k);
    if (i < d) squares[k] = plus_infinity();
  }
  return true;
}

/* The same for a whole call. The squares are at the start of the workspace. */
/*@ requires GAUSSIAN_CALL(x, result, n);
    assigns *SPAN(work, work_size);
    ensures measured: \result == ANISO_OK ==> holds_distances{Pre, Post}(work, gaussian, x, n, d);
    ensures accepted: \result == ANISO_OK ==> gaussian_accepted{Pre}(n, d, gaussian, x) &&
      work != \null && work_size >= n && !missing(result, n);
    ensures cause: \result != ANISO_OK ==>
      gaussian_refused{Pre}(\result, n, d, gaussian, x, result, n, work, work_size) ||
      (\result == ANISO_OVERFLOW && square_overflows{Pre}(gaussian, x, n, d)); */
static aniso_status find_squares(size_t n, size_t d, const double *gaussian, const double *x,
                                 const double *result, double *work, size_t work_size) {
  aniso_status status = aniso_check_on_rows(n, d, gaussian, x, result, 1, work, work_size);
  if (status != ANISO_OK) return status;
  double *gaps = work + n, *z = gaps + cells(n, d);
  return measure(n, d, gaussian, x, gaps, z, work) ? ANISO_OK : ANISO_OVERFLOW;
}

/*@ assigns \nothing;
    ensures is_plus_infinity(squares) ==> is_plus_infinity(\result);
    ensures squares >= 0 && in_range(squares) ==> \result == \sqrt(squares); */
ANISO_INLINE double distance_of(double squares) {
  return squares > ANISO_MAX_DOUBLE ? squares : real_sqrt(real_abs(squares));
}

aniso_status aniso_gaussian_mahalanobis(size_t n, size_t d, const double *gaussian, const double *x,
                                        double *distances, double *work, size_t work_size) {
  aniso_status status = find_squares(n, d, gaussian, x, distances, work, work_size);
  if (status != ANISO_OK) return status;
  /*@ loop invariant 0 <= k <= n;
      loop invariant \forall integer p; 0 <= p < k ==> (on_support{Pre}(gaussian, x, d, p)
        ? distances[p] == \sqrt(white_squares{Pre}(gaussian, x, d, p, d))
        : is_plus_infinity(distances[p]));
      loop invariant kept: unchanged{LoopEntry, Here}(work, n);
      loop assigns k, *SPAN(distances, n);
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) distances[k] = distance_of(work[k]);
  return ANISO_OK;
}

/*@ assigns \nothing;
    ensures is_plus_infinity(squares) ==> is_plus_infinity(-\result);
    ensures in_range(squares) ==> \result == log_density(rank, log_det, squares); */
ANISO_INLINE double density_of(double rank, double log_det, double squares) {
  if (squares > ANISO_MAX_DOUBLE) return -squares;
  return -0.5 * (rank * LOG_TWO_PI + log_det) - 0.5 * squares;
}

aniso_status aniso_gaussian_log_density(size_t n, size_t d, const double *gaussian, const double *x,
                                        double *log_densities, double *work, size_t work_size) {
  aniso_status status = find_squares(n, d, gaussian, x, log_densities, work, work_size);
  if (status != ANISO_OK) return status;
  double rank = ANISO_GAUSSIAN_RANK(gaussian), log_det = ANISO_GAUSSIAN_LOG_DETERMINANT(gaussian);
  //@ assert rank == \at(gaussian[1], Pre) && log_det == \at(gaussian[2], Pre);
  /*@ loop invariant 0 <= k <= n;
      loop invariant \forall integer p; 0 <= p < k ==> (on_support{Pre}(gaussian, x, d, p)
        ? log_densities[p] == log_density(rank, log_det, white_squares{Pre}(gaussian, x, d, p, d))
        : is_plus_infinity(-log_densities[p]));
      loop invariant kept: unchanged{LoopEntry, Here}(work, n);
      loop assigns k, *SPAN(log_densities, n);
      loop variant n - k; */
  for (size_t k = 0; k < n; k++) log_densities[k] = density_of(rank, log_det, work[k]);
  return ANISO_OK;
}
