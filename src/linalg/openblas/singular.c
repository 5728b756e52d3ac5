/* The singular values: Householder's reduction to a bidiagonal matrix, and dqds on that. A large
   matrix goes by way of a band, which matrix products reach (Großer and Lang, "Efficient parallel
   reduction to bidiagonal form", 1999). All here is in LAPACK's column order. */
#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "linalg/openblas/entry.h"
#include "linalg/polar.h"

#define BANDED_ORDER 256
#define BAND 24

/* Clears the first BAND rows and columns of a corner of order `left`, but for an upper band. */
static void clear_panels(int n, int left, double *corner, double *work) {
  int rest = left - BAND, count = rest < BAND ? rest : BAND;
  double *t = work, *rows = t + (size_t)BAND * BAND, *spare = rows + (size_t)BAND * (size_t)n;
  double *right = corner + (size_t)BAND * (size_t)n;
  LAPACKE_dgeqrt3_work(LAPACK_COL_MAJOR, left, BAND, corner, n, t, BAND);
  LAPACKE_dlarfb_work(LAPACK_COL_MAJOR, 'L', 'T', 'F', 'C', left, rest, BAND, corner, n, t, BAND,
                      right, n, spare, n);
  cblas_domatcopy(CblasColMajor, CblasTrans, BAND, rest, 1, right, n, rows, rest);
  LAPACKE_dgeqrt_work(LAPACK_COL_MAJOR, rest, BAND, count, rows, rest, t, BAND, spare);
  cblas_domatcopy(CblasColMajor, CblasTrans, count, BAND, 1, rows, rest, right, n);
  LAPACKE_dlarfb_work(LAPACK_COL_MAJOR, 'R', 'N', 'F', 'C', rest, rest, count, rows, rest, t, BAND,
                      right + BAND, n, spare, n);
}

static void reduce_through_band(int n, double *m, double *diagonal, double *beside, double *work) {
  int left = n;
  double *corner = m;
  for (; left > BAND; left -= BAND, corner += BAND * ((size_t)n + 1))
    clear_panels(n, left, corner, work);
  LAPACKE_dgeqrt3_work(LAPACK_COL_MAJOR, left, left, corner, n, work, BAND);
  double *band = work + 2 * (size_t)n;
  for (size_t j = 0; j < (size_t)n; j++) {
    for (size_t up = 0; up <= BAND; up++)
      band[j * (BAND + 1) + BAND - up] = up <= j ? m[j * (size_t)n + j - up] : 0;
  }
  LAPACKE_dgbbrd_work(LAPACK_COL_MAJOR, 'N', n, n, 0, 0, BAND, band, BAND + 1, diagonal, beside,
                      NULL, 1, NULL, 1, NULL, 1, work);
}

/* The values of dqds all drift one way, by up to about √n ε, which a sum of them shows. One step
   of Newton's method on det(BᵀB - σ²) undoes that; a longer step would be no such correction.
   `kept` is each pivot less the square on B's diagonal, and `slope` its derivative. */
static void undo_drift(size_t n, const double *diagonal, const double *beside,
                       double *restrict values, double *restrict kept, double *restrict slope,
                       double *restrict growth) {
  for (size_t v = 0; v < n; v++) kept[v] = -values[v] * values[v], slope[v] = -1, growth[v] = 0;
  for (size_t i = 0; i < n; i++) {
    double cell = diagonal[i] * diagonal[i], link = i + 1 < n ? beside[i] * beside[i] : 0;
    for (size_t v = 0; v < n; v++) {
      double inverse = 1 / (cell + kept[v]), rate = slope[v] * inverse;
      growth[v] += rate;
      kept[v] = link * inverse * kept[v] - values[v] * values[v];
      slope[v] = link * inverse * cell * rate - 1;
    }
  }
  for (size_t v = 0; v < n; v++) {
    double step = 0.5 / (growth[v] * values[v]);
    if (fabs(step) < 0x1p-45 * values[v]) values[v] -= step;
  }
}

/* A sum of squares, and what rounding has added to it (Kahan's summation). */
typedef struct {
  double sum, excess;
} squares;

static squares squares_of(size_t count, const double *x) {
  squares found = {0, 0};
  for (size_t e = 0; e < count; e++) {
    double term = x[e] * x[e] - found.excess, sum = found.sum + term;
    found = (squares){sum, (sum - found.sum) - term};
  }
  return found;
}

/* Where values repeat, the reductions round alike and stretch them all. M's norm tells how much. */
static void undo_stretch(size_t n, squares wanted, double *values) {
  squares found = squares_of(n, values);
  double share = ((wanted.sum - found.sum) - (wanted.excess - found.excess)) / (2 * found.sum);
  if (!(fabs(share) < 0x1p-40)) return;
  for (size_t v = 0; v < n; v++) values[v] += share * values[v];
}

bool aniso_singular_values(size_t n, double *m, double *values, double *work) {
  if (!aniso_enter_blas()) return aniso_portable_singular_values(n, m, values, work);
  int order = (int)n;
  double *diagonal = work, *beside = diagonal + n, *spent = beside + n, *rest = spent + n;
  squares norm = squares_of(cells(n, n), m);
  if (n >= BANDED_ORDER) {
    reduce_through_band(order, m, diagonal, beside, rest);
  } else {
    LAPACKE_dgebrd_work(LAPACK_COL_MAJOR, order, order, m, order, diagonal, beside, rest, rest + n,
                        rest + 2 * n, 64 * order);
  }
  memcpy(values, diagonal, n * sizeof *values);
  memcpy(spent, beside, (n - 1) * sizeof *spent);
  lapack_int info = LAPACKE_dbdsqr_work(LAPACK_COL_MAJOR, 'U', order, 0, 0, 0, values, spent, NULL,
                                        1, NULL, 1, NULL, 1, rest);
  aniso_leave_blas();
  undo_drift(n, diagonal, beside, values, rest, rest + n, rest + 2 * n);
  undo_stretch(n, norm, values);
  return info == 0;
}
