/* The three steps of dsyevd, called apart: Householder's reduction, divide and conquer, and the
   reflectors applied to its vectors. That saves a copy of the vectors, and the workspace stays
   within a 32-bit count at every order. */
#include "linalg/openblas/tridiagonal.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "linalg/openblas/entry.h"
#include "linalg/reflectors.h"

/* Up to these orders the portable routines are faster. */
#define PORTABLE_REDUCTION 448
#define PORTABLE_REFLECTION 320

/* How many reflectors are handled at once. LAPACK's 32 is too many for a small matrix, and too few
   to keep the products of a large one at full speed. */
static int reflector_block(int n) { return n < 16 ? n : n <= 256 ? 16 : n <= 512 ? 32 : 64; }

static void reduce_by_blocks(int n, double *a, double *bands, double *work) {
  double *beside = bands + n, *tau = beside + n;
  LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', n, a, n, bands, beside, tau, work, 32 * n);
}

void aniso_reduce(int n, double *a, double *work) {
  double *rest = work + 3 * (size_t)n;
  if (n <= PORTABLE_REDUCTION) {
    aniso_portable_tridiagonalize((size_t)n, a, a[cblas_idamax(n * n, a, 1)], work, rest);
  } else {
    reduce_by_blocks(n, a, work, rest);
  }
}

void aniso_tridiagonalize(size_t n, double *a, double largest, double *bands, double *work) {
  if (n <= PORTABLE_REDUCTION || !aniso_enter_blas()) {
    aniso_portable_tridiagonalize(n, a, largest, bands, work);
    return;
  }
  reduce_by_blocks((int)n, a, bands, work);
  aniso_leave_blas();
}

/* A block of reflectors is I - H T Hᵀ. H stays in a, where ones and zeros overwrite its top. */
static void form_block(int n, int length, int count, const double *tau, double *h, double *t) {
  LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'U', count, count, 0, 1, h, n);
  cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, count, length, 1, h, n, 0, t, count);
  for (int j = 0; j < count; j++) {
    double *column = t + j * count;
    cblas_dtrmv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, j, t, count, column, 1);
    cblas_dscal(j, -tau[j], column, 1);
    column[j] = tau[j];
  }
}

/* dormtr's work, v := Q v for the reflectors that are left in a, without its transposed copies.
   `work` holds (n + 2 block) × block cells. */
static void apply_reflectors(int n, double *a, const double *tau, double *v, double *work) {
  int block = reflector_block(n);
  double *t = work + (size_t)block * (size_t)n, *kept = t + (size_t)block * (size_t)block;
  for (int first = (n - 2) / block * block; first >= 0; first -= block) {
    int length = n - 1 - first, count = length < block ? length : block;
    double *h = a + (size_t)first * (size_t)(n + 1) + 1, *rows = v + first + 1;
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', count, count, h, n, kept, count);
    form_block(n, length, count, tau + first, h, t);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, count, n, length, 1, h, n, rows, n, 0,
                work, count);
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, count, n, 1, t,
                count, work, count);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, length, n, count, -1, h, n, work, count,
                1, rows, n);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', count, count, kept, count, h, n);
  }
}

bool aniso_solve_reduced(int n, double *a, double *v, double *work) {
  double *values = work, *beside = values + n, *tau = beside + n, *integers = tau + n;
  double *rest = integers + 3 * (size_t)n;
  /* LAPACK sorts upward, so it is given the negative. */
  for (int i = 0; i < n; i++) values[i] = -values[i];
  for (int i = 0; i + 1 < n; i++) beside[i] = -beside[i];
  lapack_int info = LAPACKE_dstedc_work(LAPACK_COL_MAJOR, 'I', n, values, beside, v, n, rest,
                                        n * (n + 5), (lapack_int *)integers, 6 * n);
  for (int i = 0; i < n; i++) values[i] = -values[i];
  apply_reflectors(n, a, tau, v, rest);
  return info == 0;
}

/* The upper triangle of J R J, without the cells that rounding would hide. */
static void reverse_band(size_t n, const double *r, double *s) {
  memset(s, 0, cells(n, n) * sizeof *s);
  for (size_t i = 0; i < n; i++) {
    double hidden = 0x1p-60 * r[i * n + i];
    for (size_t j = 0; j <= i; j++)
      if (!(fabs(r[i * n + j]) < hidden)) s[(n - 1 - j) * n + n - 1 - i] = r[i * n + j];
  }
}

/* The first row, if it is before `top`, in which one of so many columns is not zero. */
static int first_row_in_use(int n, int count, const double *columns, int top) {
  for (const double *column = columns; count > 0; count--, column += n) {
    int i = 0;
    while (i < top && column[i] == 0) i++;
    top = i;
  }
  return top;
}

/* Takes a block of reflectors to both sides of the last `length` rows and columns. Those columns
   start at `top` with `above` rows that are turned from the right alone. */
static void reflect_corner(int n, int length, int count, int above, const double *h,
                           const double *t, double *top, double *work) {
  double *corner = top + above, *y = work, *y_corner = y + above;
  double *z = y + (size_t)count * (size_t)n;
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, above, count, length, 1, top, n, h, n, 0,
              y, n);
  cblas_dsymm(CblasColMajor, CblasLeft, CblasUpper, length, count, 1, corner, n, h, n, 0, y_corner,
              n);
  cblas_dtrmm(CblasColMajor, CblasRight, CblasUpper, CblasTrans, CblasNonUnit, above + length,
              count, 1, t, count, y, n);
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, above, length, count, -1, y, n, h, n, 1, top,
              n);
  cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, count, count, length, 1, h, n, y_corner, n,
              0, z, count);
  cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, count, count, 1, t,
              count, z, count);
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, length, count, count, -0.5, h, n, z, count,
              1, y_corner, n);
  cblas_dsyr2k(CblasColMajor, CblasUpper, CblasNoTrans, length, count, -1, h, n, y_corner, n, 1,
               corner, n);
}

bool aniso_reflect_both_sides(size_t n, double *a, const double *tau, const double *l, double *x,
                              double *work) {
  if (n <= PORTABLE_REFLECTION || !aniso_enter_blas()) return false;
  reverse_band(n, l, x);
  int order = (int)n, block = reflector_block(order), top = order;
  for (int first = (order - 2) / block * block; first >= 0; first -= block) {
    int length = order - 1 - first, count = length < block ? length : block;
    double *h = a + (size_t)first * (n + 1) + 1, *columns = x + (size_t)(first + 1) * n;
    top = first_row_in_use(order, count, columns, top < first + 1 ? top : first + 1);
    form_block(order, length, count, tau + first, h, work);
    reflect_corner(order, length, count, first + 1 - top, h, work, columns + top,
                   work + block * block);
  }
  aniso_leave_blas();
  return true;
}
