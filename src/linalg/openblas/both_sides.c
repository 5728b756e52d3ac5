/* Householder's reflectors, applied to both sides of a symmetric matrix from the last one back. The
   rows above a block are zero beyond the band, and are passed over. All is in LAPACK's column
   order, where the seam's lower triangle is the upper one. */
#include <cblas.h>
#include <math.h>
#include <string.h>

#include "linalg/openblas/entry.h"
#include "linalg/openblas/tridiagonal.h"
#include "linalg/reflectors.h"

/* Up to this order the portable reflection of a factor is faster. */
#define PORTABLE_REFLECTION 320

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
    aniso_form_block(order, length, count, tau + first, h, work);
    reflect_corner(order, length, count, first + 1 - top, h, work, columns + top,
                   work + (size_t)block * (size_t)block);
  }
  aniso_leave_blas();
  return true;
}
