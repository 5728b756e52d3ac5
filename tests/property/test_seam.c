/* Each routine of the seam against its contract in linalg/routines.h. */
#include "linalg/linalg.h"
#include "linalg/polar.h"
#include "support/catalogue.h"
#include "support/oracle.h"
#include "support/peer.h"
#include "support/runner.h"

enum { GEMM, GEMM_ROWS, GEMM_COLUMNS, SYRK_ROWS, SYRK_COLUMNS };

/* One of the three sizes is the case's; the others are anything up to it. */
static void choose_sizes(trial *t, size_t sizes[3]) {
  bool square = choose(t, 4) == 0 || t->size > 60;
  for (size_t i = 0; i < 3; i++) {
    size_t cut = choose_up_to(t, t->size);
    sizes[i] = t->size - (square ? cut / 16 : cut);
  }
  sizes[choose(t, 3)] = t->size;
}

static void products_match(trial *t) {
  size_t sizes[3];
  choose_sizes(t, sizes);
  bool symmetric = t->variant >= SYRK_ROWS;
  size_t m = sizes[0], n = symmetric ? m : sizes[1], k = sizes[2];
  if (choose(t, 8) == 0 && t->size < 20) k *= 40;
  int mode = choose_int(t, ANISO_SUBTRACT, ANISO_ADD);
  describe(t, "m %zu, n %zu, k %zu, mode %d\n", m, n, k, mode);

  double *a = normals(t, m * k), *b = symmetric ? a : normals(t, n * k);
  wide *a_rows = widen(t, m * k, a), *b_rows = symmetric ? a_rows : widen(t, n * k, b);
  double *a_columns = narrow(t, m * k, transposed(t, m, k, a_rows));
  double *b_columns = narrow(t, n * k, transposed(t, n, k, b_rows));
  double *before = normals(t, m * n), *c = mode ? copy_of(t, m * n, before) : blank(t, m * n);
  if (t->variant == GEMM) aniso_gemm(m, n, k, a, b_columns, mode, c);
  if (t->variant == GEMM_ROWS) aniso_gemm_rows(m, n, k, a, b, mode, c);
  if (t->variant == GEMM_COLUMNS) aniso_gemm_columns(m, n, k, a_columns, b_columns, mode, c);
  if (t->variant == SYRK_ROWS) aniso_syrk_rows(m, k, a, mode, c);
  if (t->variant == SYRK_COLUMNS) aniso_syrk_columns(m, k, a_columns, mode, c);

  wide *exact = row_products(t, m, k, n, a_rows, b_rows), worst = 0;
  for (size_t i = 0; i < m; i++)
    for (size_t j = 0; j < (symmetric ? i + 1 : n); j++) {
      size_t e = i * n + j;
      worst = worse(worst, fabsl(c[e] - (mode ? before[e] + mode * exact[e] : exact[e])));
    }
  expect_ratio(t, "worst cell / (k ε)", worst, order(k) * EPS);
}

static double *lower_triangle_only(trial *t, size_t n, const double *a) {
  double *lower = blank(t, n * n);
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j <= i; j++) lower[i * n + j] = a[i * n + j];
  return lower;
}

static void expect_lower_triangular(trial *t, size_t n, const double *l) {
  for (size_t i = 0; i < n; i++) EXPECT(t, all_equal(n - i - 1, l + i * n + i + 1, 0));
}

static wide factor_error(trial *t, size_t n, const double *l, const double *a) {
  wide *factor = widen(t, n * n, l);
  return graded_error(n, row_products(t, n, n, n, factor, factor), widen(t, n * n, a));
}

static void cholesky_factors(trial *t) {
  size_t n = t->size;
  double *a = definite_matrix(t, n, 11), *l = blank(t, n * n);
  if (choose(t, 2)) change_units(n, a, choose_units(t, n, 200));
  EXPECT(t, aniso_cholesky(n, lower_triangle_only(t, n, a), l));
  expect_lower_triangular(t, n, l);
  for (size_t i = 0; i < n; i++) EXPECT(t, l[i * n + i] > 0);
  const char *name = "graded (L Lᵀ − A) / (d ε)";
  expect_ratio(t, name, factor_error(t, n, l, a), order(n) * EPS);
  if (t->with_peer)
    note_peer(t, name, factor_error(t, n, peer_cholesky(t, n, a), a), order(n) * EPS);
}

static void cholesky_stops_at_a_bad_pivot(trial *t) {
  size_t n = t->size + 1, bad = choose(t, n);
  double *a = definite_matrix(t, n, 3);
  if (choose(t, 2))
    for (size_t j = 0; j < n; j++) a[bad * n + j] = a[j * n + bad] = 0;
  else
    a[bad * n + bad] *= -1e-3;
  EXPECT(t, !aniso_cholesky(n, a, blank(t, n * n)));
}

static void expect_pivot_rows(trial *t, size_t n, size_t rank, const double *f,
                              const double *pivots) {
  for (size_t s = 0; s < rank; s++) {
    EXPECT(t, pivots[s] >= 0 && pivots[s] < (double)n && pivots[s] == floor(pivots[s]));
    const double *row = f + to_index(pivots[s], n) * n;
    EXPECT(t, row[s] > 0 && all_equal(n - s - 1, row + s + 1, 0));
    /* The pivot was the largest cell left, so it tops its column. */
    for (size_t i = 0; i < n; i++) EXPECT(t, fabs(f[i * n + s]) <= 1.1 * row[s]);
  }
  for (size_t i = 0; i < n; i++) EXPECT(t, all_equal(n - rank, f + i * n + rank, 0));
}

static void pivoted_cholesky_factors(trial *t) {
  size_t n = t->size;
  double *a = any_matrix(t, n), *f = blank(t, n * n), *pivots = blank(t, n);
  move_to_exponent(n * n, a, 0);
  double threshold = choose_decades(t, -12, 0);
  size_t rank = aniso_cholesky_pivoted(n, a, threshold, f, pivots, blank(t, ANISO_PIVOTED_WORK(n)));
  describe(t, "threshold %g, rank %zu\n", threshold, rank);
  EXPECT(t, rank <= n);
  expect_pivot_rows(t, n, rank, f, pivots);

  wide *factor = widen(t, n * n, f), *square = row_products(t, n, n, n, factor, factor);
  wide worst = 0, excess = 0;
  for (size_t s = 0; s < rank; s++) {
    size_t p = to_index(pivots[s], n);
    EXPECT(t, f[p * n + s] * f[p * n + s] > 0.999 * threshold);
    for (size_t i = 0; i < n; i++) worst = worse(worst, fabsl(square[i * n + p] - a[i * n + p]));
  }
  for (size_t i = 0; i < n * n; i += n + 1) excess = worse(excess, a[i] - square[i] - threshold);
  expect_ratio(t, "pivot columns of (F Fᵀ − A) / (d ε)", worst, order(n) * EPS);
  expect_ratio(t, "remainder past the threshold / (d ε)", excess, order(n) * EPS);
}

static void pivoted_cholesky_finds_the_rank(trial *t) {
  size_t n = t->size, rank = choose_up_to(t, n);
  double *a = gram_of(t, rank, n, orthonormal_rows(t, rank, n));
  EXPECT(t, aniso_cholesky_pivoted(n, a, 1e-9, blank(t, n * n), blank(t, n),
                                   blank(t, ANISO_PIVOTED_WORK(n))) == rank);
}

static wide solve_residual(trial *t, size_t n, size_t m, const double *l, const double *x,
                           const double *b) {
  wide *factor = widen(t, n * n, l), *solution = widen(t, n * m, x);
  wide residual = error_of(t, n * m, b, product(t, n, n, m, factor, solution));
  return residual == 0 ? 0 : residual / (norm_of(n * n, factor) * norm_of(n * m, solution));
}

static void solves_leave_small_residuals(trial *t) {
  bool triangular = t->variant;
  size_t n = t->size, m = triangular ? n : choose_up_to(t, choose(t, 3) ? n + 20 : 2);
  double *l = peer_cholesky(t, n, definite_matrix(t, n, 11)), *b = normals(t, n * m);
  for (size_t e = 0; triangular && e < n * n; e++) b[e] *= e % n <= e / n;
  double *x = copy_of(t, n * m, b);
  if (triangular) {
    aniso_solve_triangular(n, l, x);
    expect_lower_triangular(t, n, x);
  } else {
    aniso_solve(n, m, l, x);
  }
  const char *name = "‖L X − B‖ / (d ε ‖L‖ ‖X‖)";
  expect_ratio(t, name, solve_residual(t, n, m, l, x, b), order(n) * EPS);
  if (t->with_peer)
    note_peer(t, name, solve_residual(t, n, m, l, peer_solve(t, n, m, l, b), b), order(n) * EPS);
}

/* The eigensolvers take any symmetric matrix, since they are how an indefinite one is found out. */
static double *symmetric_matrix(trial *t, size_t n) {
  double *a = any_matrix(t, n);
  move_to_exponent(n * n, a, 0);
  size_t form = choose(t, 6);
  for (size_t i = 0; i < n * n; i += n + 1) a[i] = form == 0 ? 0 : form == 1 ? a[i] - 0.5 : a[i];
  move_to_exponent(n * n, a, 0);
  describe_matrix(t, "A", n, n, a);
  return a;
}

typedef struct {
  double *values, *vectors;
} eigenpairs;

static eigenpairs diagonalise(trial *t, size_t n, const double *a, bool relative) {
  double *d = copy_of(t, n * n, a);
  eigenpairs pairs = {blank(t, n), blank(t, n * n)};
  EXPECT(t, aniso_eigen(n, d, relative, pairs.vectors, blank(t, eigen_work_size(n))));
  EXPECT(t, is_symmetric(n, d));
  for (size_t i = 0; i < n; i++) {
    pairs.values[i] = d[i * n + i];
    for (size_t j = 0; j < i; j++) {
      wide unit = sqrtl(fabsl((wide)pairs.values[i] * pairs.values[j]));
      EXPECT(t, pairs.values[j] >= pairs.values[i]);
      EXPECT(t, fabs(d[i * n + j]) <= ANISO_EIGEN_TOLERANCE * unit * (1 + 4 * EPS));
    }
  }
  return pairs;
}

static wide *recompose(trial *t, size_t n, eigenpairs pairs) {
  return outer_sum(t, n, n, widen(t, n * n, pairs.vectors), widen(t, n, pairs.values));
}

static void eigen_diagonalises(trial *t) {
  size_t n = t->size;
  double *a = symmetric_matrix(t, n);
  eigenpairs pairs = diagonalise(t, n, a, choose(t, 2));
  wide unit = order(n) * EPS, norm = norm_of(n * n, widen(t, n * n, a));
  const char *residual = "‖Vᵀ D V − A‖ / (d ε ‖A‖)", *orthogonality = "‖V Vᵀ − I‖ / (d ε)";
  expect_ratio(t, residual, error_of(t, n * n, a, recompose(t, n, pairs)), unit * norm);
  expect_ratio(t, orthogonality, orthogonality_error(t, n, n, pairs.vectors), unit);
  if (!t->with_peer) return;
  pairs.values = peer_eigen(t, n, a, &pairs.vectors);
  note_peer(t, residual, error_of(t, n * n, a, recompose(t, n, pairs)), unit * norm);
  note_peer(t, orthogonality, orthogonality_error(t, n, n, pairs.vectors), unit);
}

static void eigen_keeps_graded_cells(trial *t) {
  size_t n = t->size;
  double *a = catalogue_matrix(t, n, MATRIX_GRADED, 1);
  move_to_exponent(n * n, a, 0);
  describe_matrix(t, "A", n, n, a);
  eigenpairs pairs = diagonalise(t, n, a, true);
  wide *cells = widen(t, n * n, a), unit = order(n) * EPS * equilibrated_condition(t, n, a, n);
  const char *name = "graded (Vᵀ D V − A) / (d ε κ)";
  expect_ratio(t, name, graded_error(n, recompose(t, n, pairs), cells), unit);
  if (!t->with_peer) return;
  pairs.values = peer_eigen(t, n, a, &pairs.vectors);
  note_peer(t, name, graded_error(n, recompose(t, n, pairs), cells), unit);
}

static void eigenvalues_match_bisection(trial *t) {
  size_t n = t->size;
  double *a = symmetric_matrix(t, n), *values = blank(t, n), *unused;
  EXPECT(t, aniso_eigenvalues(n, lower_triangle_only(t, n, a), values,
                              blank(t, ANISO_EIGENVALUES_WORK(n))));
  for (size_t i = 1; i < n; i++) EXPECT(t, values[i - 1] >= values[i]);
  wide *wanted = eigenvalues_by_bisection(t, n, a), unit = order(n) * EPS * norm_of(n, wanted);
  const char *name = "error / (d ε ‖A‖)";
  expect_ratio(t, name, error_of(t, n, values, wanted), unit);
  if (t->with_peer) note_peer(t, name, error_of(t, n, peer_eigen(t, n, a, &unused), wanted), unit);
}

/* W maximises tr(Wᵀ M) exactly when Wᵀ M is the root of MᵀM, whose trace sums the singular values. */
static void polar_factor_aligns(trial *t) {
  size_t n = t->size;
  double *a = any_matrix(t, n);
  move_to_exponent(n * n, a, 0);
  wide *turn = choose(t, 4) ? widen(t, n * n, orthonormal_rows(t, n, n)) : wide_identity(t, n);
  double *w = narrow(t, n * n, product(t, n, n, n, turn, widen(t, n * n, a)));
  wide *m = widen(t, n * n, w), *values = singular_values(t, n, n, m, NULL), nuclear = 0;
  for (size_t i = 0; i < n; i++) nuclear += values[i];
  describe_matrix(t, "M", n, n, w);
  EXPECT(t, aniso_polar(n, w, blank(t, polar_work_size(n))));
  wide *factor = widen(t, n * n, w), *root = product(t, n, n, n, transposed(t, n, n, factor), m);
  wide unit = order(n) * EPS * nuclear;
  expect_ratio(t, "‖W Wᵀ M − M‖ / (d ε ‖M‖)",
               gap_between(n * n, product(t, n, n, n, factor, root), m), unit);
  expect_ratio(t, "(tr Wᵀ M − Σσ) / (d ε ‖M‖)", trace_of(n, root) - nuclear, unit);
}

static const property properties[] = {
    {"seam.gemm", products_match, 16, 270, GEMM},
    {"seam.gemm_rows", products_match, 16, 270, GEMM_ROWS},
    {"seam.gemm_columns", products_match, 16, 270, GEMM_COLUMNS},
    {"seam.syrk_rows", products_match, 16, 270, SYRK_ROWS},
    {"seam.syrk_columns", products_match, 16, 270, SYRK_COLUMNS},
    {"seam.cholesky", cholesky_factors, 16, 270, 0},
    {"seam.cholesky_refuses", cholesky_stops_at_a_bad_pivot, 16, 140, 0},
    {"seam.pivoted", pivoted_cholesky_factors, 16, 140, 0},
    {"seam.pivoted_rank", pivoted_cholesky_finds_the_rank, 12, 140, 0},
    {"seam.solve", solves_leave_small_residuals, 16, 270, false},
    {"seam.solve_triangular", solves_leave_small_residuals, 16, 270, true},
    {"seam.eigen", eigen_diagonalises, 14, 140, 0},
    {"seam.eigen_graded", eigen_keeps_graded_cells, 14, 70, 0},
    {"seam.polar", polar_factor_aligns, 12, 70, 0},
    {"seam.eigenvalues", eigenvalues_match_bisection, 14, 140, 0},
};

PROPERTY_MAIN(properties)
