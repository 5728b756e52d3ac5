/* The eigenproblem of a graded semidefinite matrix, at about three times the cost of a plain one.

   1. Pivoted Cholesky gives A = L Lᵀ. Any orthogonal W leaves (L W)(L W)ᵀ within rounding of A in
      every cell, since it mixes cells only within a row of L.
   2. W holds the eigenvectors of τ (LᵀL + τ I)⁻¹, τ being the median pivot. Its eigenvalues lie in
      (0, 1), so a tridiagonal solver resolves those of A that are near τ, and parts the larger ones
      from the smaller, however far away they are.
   3. L W = Q R by Householder's method with column pivoting, whose errors are also relative to each
      row (Cox and Higham, 1998). Then Qᵀ A Q = R Rᵀ is diagonal near τ, with one block above and
      one below. Each has at most about half the order, and is solved in the same way.

   Matrices are column-major. */
#include "linalg/openblas/graded.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "linalg/layout.h"
#include "linalg/openblas/tridiagonal.h"
#include "linalg/portable/portable.h"
#include "linalg/scalar.h"

/* Eigenvalues within this factor of τ are final. Their errors grow by as much. */
#define NEAR 16.0
/* A pivot that keeps this share of its diagonal cell is far from rounding noise. */
#define CLEAR_PIVOT 0x1p-26
/* A cell this small counts for nothing beside 1, and its products would be slow subnormals. */
#define VANISHED 0x1p-200

static size_t at(int n, int row, int column) { return (size_t)column * (size_t)n + (size_t)row; }
static size_t work_size(int n) { return at(n, 0, n + 56); }

/* The share by which a diagonal may be raised to make the matrix definite. */
static double most_lift(int n) { return 20 * n * ANISO_EPSILON; }

/* A tridiagonal solver errs by ε times the largest eigenvalue, which is at least the largest cell
   of the diagonal and at most their sum. The smallest cell has to bear that. */
static bool is_graded(int n, const double *a) {
  double largest = 0, smallest = INFINITY, mean = 0;
  for (int i = 0; i < n; i++) {
    double cell = fabs(a[at(n, i, i)]);
    largest = cell > largest ? cell : largest;
    smallest = cell < smallest ? cell : smallest;
    mean += cell / n;
  }
  return largest > 0x1p10 * smallest || mean > 0x1p5 * smallest;
}

/* Jacobi's method keeps the cells of a definite matrix. In a singular one, a diagonal cell that
   cancels to zero makes it mix rows of any two sizes. */
bool aniso_suits_jacobi(int n, const double *a, double *work) {
  if (n > JACOBI_ORDER) return false;
  if (!is_graded(n, a)) return true;
  bool definite = aniso_portable_cholesky((size_t)n, a, work);
  for (int i = 0; definite && i < n; i++) {
    definite = work[at(n, i, i)] * work[at(n, i, i)] > CLEAR_PIVOT * a[at(n, i, i)];
  }
  return definite;
}

static bool by_jacobi(int n, double *a, double *v, double *values) {
  bool converged = aniso_portable_eigen((size_t)n, a, true, v, values);
  cblas_dcopy(n, a, n + 1, values, 1);
  return converged;
}

/* Lᵀ into the upper triangle of `factor`, with the order of A's rows in `rows`. Stopping at a pivot
   that is mere noise would drop the smaller rows with it. So a singular matrix has its diagonal
   lifted, by at most four times what it needs. Returns false if it is indefinite beyond `most`. */
static bool factor_lifted(int n, double most, const double *a, double *factor, lapack_int *rows,
                          double *work) {
  double least = most, lift = 0;
  while (least > 4 * ANISO_EPSILON) least /= 4;
  while (lift <= most) {
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', n, n, a, n, factor, n);
    cblas_daxpy(n, lift, a, n + 1, factor, n + 1);
    lapack_int rank;
    if (LAPACKE_dpstrf_work(LAPACK_COL_MAJOR, 'U', n, factor, n, rows, &rank, 0, work) == 0) {
      return true;
    }
    lift = fmax(4 * lift, least);
  }
  return false;
}

/* The upper triangle of -τ (LᵀL + τ I)⁻¹. The sign keeps the eigenvalues in A's order. */
static bool invert_shifted(int n, const double *factor, double *inverse) {
  double root = factor[at(n, n / 2, n / 2)];
  LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', n, n, factor, n, inverse, n);
  LAPACKE_dlauum_work(LAPACK_COL_MAJOR, 'U', n, inverse, n);
  for (int i = 0; i < n; i++) inverse[at(n, i, i)] += root * root;
  if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, inverse, n) != 0) return false;
  LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', n, inverse, n);
  for (int j = 0; j < n; j++) {
    for (int i = 0; i <= j; i++) {
      double cell = root * inverse[at(n, i, j)];
      inverse[at(n, i, j)] = fabs(cell) < VANISHED ? 0 : cell;
    }
  }
  LAPACKE_dlauum_work(LAPACK_COL_MAJOR, 'U', n, inverse, n);
  for (int j = 0; j < n; j++) cblas_dscal(j + 1, -1, inverse + at(n, 0, j), 1);
  return true;
}

/* The eigenvalues before `first` are far above τ, and those from `end` on far below. */
typedef struct {
  int first, end;
} range;

static range near_the_shift(int n, const double *shifted) {
  range near = {0, 0};
  for (int i = 0; i < n; i++) {
    near.first += -shifted[i] < 1 / (NEAR + 1);
    near.end += -shifted[i] <= NEAR / (NEAR + 1);
  }
  return near;
}

/* Applies the reflectors in columns [first, end) of g to the columns after them. */
static void reflect_rest(int n, int first, int end, double *g, const double *tau, double *work) {
  LAPACKE_dormqr_work(LAPACK_COL_MAJOR, 'L', 'T', n - first, n - end, end - first,
                      g + at(n, first, first), n, tau + first, g + at(n, first, end), n, work,
                      (int)at(n, 0, n + 32));
}

/* Replaces g = L W by Q. Of Qᵀ A Q, the values near τ go to `values`, and the block above τ to
   `blocks`, followed by the block below. Only the first block needs pivots: the next columns are of
   one size, and the last are not reduced at all. */
static void split(int n, range near, double *g, double *values, double *blocks, double *work) {
  int above = near.first, below = n - near.end, size = (int)at(n, 0, n + 40);
  double *tau = work, *rest = tau + n, *last = blocks + at(above, 0, above);
  lapack_int *pivots = memset(values, 0, (size_t)n * sizeof *pivots);
  LAPACKE_dgeqp3_work(LAPACK_COL_MAJOR, n, above, g, n, pivots, tau, rest, size);
  reflect_rest(n, 0, above, g, tau, rest);
  LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, n - above, near.end - above, g + at(n, above, above), n,
                      tau + above, rest, size);
  reflect_rest(n, above, near.end, g, tau, rest);
  for (int i = above; i < near.end; i++) values[i] = g[at(n, i, i)] * g[at(n, i, i)];
  if (above > 0) {
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', above, above, g, n, blocks, above);
    LAPACKE_dlauum_work(LAPACK_COL_MAJOR, 'U', above, blocks, above);
  }
  if (below > 0) {
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, below, below, 1,
                g + at(n, near.end, near.end), n, 0, last, below);
  }
  LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, n, n, near.end, g, n, tau, rest, size);
}

/* Diagonalises a block of order m, given by its upper triangle, and turns its m columns of Q. A
   block too large for the workspace would take a contrived matrix, and gets Jacobi's method. */
static bool solve_block(int n, int m, double *block, double *q, double *values, double *work) {
  double *turn = work, *rest = turn + at(m, 0, m);
  bool fits = at(m, 0, m) + work_size(m) <= at(n, 0, n + 48);
  aniso_mirror_lower((size_t)m, block);
  bool converged = (fits ? aniso_relative_eigen : by_jacobi)(m, block, turn, rest);
  cblas_dcopy(m, rest, 1, values, 1);
  for (int i = 0; m > 0 && i < n; i += m) {
    int height = n - i < m ? n - i : m;
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'A', height, m, q + i, n, block, m);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, height, m, m, 1, block, m, turn, m, 0,
                q + i, n);
  }
  return converged;
}

/* The values are nearly in order already. */
static void sort_pairs(int n, double *values, double *v) {
  for (int i = 0; i < n; i++) {
    int best = i;
    for (int j = i + 1; j < n; j++) best = values[j] > values[best] ? j : best;
    if (best == i) continue;
    cblas_dswap(1, values + i, 1, values + best, 1);
    cblas_dswap(n, v + at(n, 0, i), 1, v + at(n, 0, best), 1);
  }
}

static bool by_splitting(int n, double lift_limit, double *a, double *v, double *work) {
  double *values = work, *rest = work + at(n, 0, 2), *inverse = rest + at(n, 0, 40);
  lapack_int *rows = (lapack_int *)(values + n);
  if (!factor_lifted(n, lift_limit, a, v, rows, rest) || !invert_shifted(n, v, inverse)) {
    return by_jacobi(n, a, v, values);
  }
  LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', n, n, inverse, n, a, n);
  aniso_mirror_lower((size_t)n, a);
  aniso_reduce(n, a, rest);
  LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', n, n, v, n, a, n);
  if (!aniso_solve_reduced(n, a, v, rest)) return false;
  range near = near_the_shift(n, rest);
  cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, n, n, 1, a, n, v, n);
  split(n, near, v, values, a, rest);
  bool converged = solve_block(n, near.first, a, v, values, rest) &&
                   solve_block(n, n - near.end, a + at(near.first, 0, near.first),
                               v + at(n, 0, near.end), values + near.end, rest);
  for (int j = 0; j < n; j++) {
    double *vector = v + at(n, 0, j);
    cblas_dcopy(n, vector, 1, rest, 1);
    for (int i = 0; i < n; i++) vector[rows[i] - 1] = rest[i];
  }
  sort_pairs(n, values, v);
  return converged;
}

static bool by_best_method(int n, double lift_limit, double *a, double *v, double *work) {
  if (aniso_suits_jacobi(n, a, work)) return by_jacobi(n, a, v, work);
  if (!is_graded(n, a)) return aniso_tridiagonal_eigen(n, a, v, work);
  return by_splitting(n, lift_limit, a, v, work);
}

/* Lists the rows that are not zero and then the others, and returns how many the first are. */
static int list_live_rows(int n, const double *a, int *rows) {
  int live = 0, dead = n;
  for (int j = 0; j < n; j++) {
    int i = 0;
    while (i < n && a[at(n, i, j)] == 0) i++;
    rows[i < n ? live++ : --dead] = j;
  }
  return live;
}

/* Solves the live rows alone. Each row of zeros is an eigenvector as it is. */
static bool without_dead_rows(int n, int live, const int *rows, double *a, double *v,
                              double *work) {
  for (int j = 0; j < live; j++) {
    for (int i = 0; i < live; i++) v[at(live, i, j)] = a[at(n, rows[i], rows[j])];
  }
  bool converged = by_best_method(live, most_lift(n), v, a, work);
  memset(v, 0, at(n, 0, n) * sizeof *v);
  for (int j = 0; j < live; j++) {
    for (int i = 0; i < live; i++) v[at(n, rows[i], j)] = a[at(live, i, j)];
  }
  for (int j = live; j < n; j++) v[at(n, rows[j], j)] = 1, work[j] = 0;
  sort_pairs(n, work, v);
  return converged;
}

bool aniso_relative_eigen(int n, double *a, double *v, double *work) {
  /* A smaller problem leaves this end of the workspace alone. */
  int *rows = (int *)(work + work_size(n) - n), live = list_live_rows(n, a, rows);
  if (live < n) return without_dead_rows(n, live, rows, a, v, work);
  return by_best_method(n, most_lift(n), a, v, work);
}
