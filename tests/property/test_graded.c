/* The eigenproblem of matrices in mixed units, cell by cell. Large cases check a few rows alone,
   which keeps the oracle quadratic. */
#include <string.h>

#include "linalg/linalg.h"
#include "support/catalogue.h"
#include "support/oracle.h"
#include "support/runner.h"

enum { DEFINITE, SINGULAR, ROUNDED_NEGATIVE, INDEFINITE };
enum { ROWS_CHECKED = 8, LARGEST_FOR_JACOBI = 48 };

static size_t largest_jacobi_order;

bool __real_aniso_portable_eigen(size_t n, double *a, bool relative, double *v, double *work);

bool __wrap_aniso_portable_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  largest_jacobi_order = larger(largest_jacobi_order, n);
  return __real_aniso_portable_eigen(n, a, relative, v, work);
}

static bool on_openblas(void) { return strcmp(aniso_backend(), "openblas") == 0; }

/* Jacobi's method treats every order alike, and is slow at large ones. */
static size_t order_of(const trial *t) {
  return 1 + (on_openblas() && t->variant != INDEFINITE ? t->size : t->size % LARGEST_FOR_JACOBI);
}

/* The catalogue's layouts, or a few odd units among equal ones. */
static double *mixed_units(trial *t, size_t n) {
  static const int bits[] = {3, 6, 10, 30, 100, 490};
  int most = bits[choose(t, COUNT(bits))];
  if (choose(t, 3) > 0) return choose_units(t, n, most);
  double *units = filled(t, n, 1);
  for (size_t odd = 1 + choose(t, 8); odd > 0; odd--)
    units[random_below(t, n)] = ldexp(1, random_int(t, -most, most));
  return units;
}

/* Eigenvalues near 1, and `nullity` others that are all `least`. */
static double *with_low_eigenvalues(trial *t, size_t n, size_t nullity, double least) {
  double *values = blank(t, n);
  for (size_t i = 0; i < n; i++) values[i] = i < nullity ? least : 1 + uniform(t);
  return with_spectrum(t, n, values);
}

/* Its diagonal is lowered by `violation` times n·ε. The portable back end decomposes exactly what
   it is given, so its caller has to lift the diagonal instead. */
static double *singular_matrix(trial *t, size_t n, size_t nullity, double violation) {
  double *a = with_low_eigenvalues(t, n, nullity, 0);
  double lift = (on_openblas() ? -violation : 4) * (double)n * DBL_EPSILON;
  for (size_t i = 0; i < n * n; i += n + 1) a[i] += lift * a[i];
  return a;
}

static double *in_equal_units(trial *t, size_t n) {
  if (t->variant == DEFINITE) return definite_matrix(t, n, 12);
  if (t->variant == INDEFINITE)
    return with_low_eigenvalues(t, n, choose_up_to(t, n), -choose_decades(t, -13, 0));
  return singular_matrix(t, n, choose(t, n), t->variant == SINGULAR ? 0 : choose_real(t, 0, 16));
}

typedef struct {
  size_t n;
  wide *values;
  double *vectors;
} eigenpairs;

static eigenpairs diagonalise(trial *t, size_t n, const double *a) {
  double *d = copy_of(t, n * n, a);
  eigenpairs pairs = {n, wide_zeros(t, n), blank(t, n * n)};
  describe_matrix(t, "A", n, n, a);
  largest_jacobi_order = 0;
  EXPECT(t, aniso_eigen(n, d, true, pairs.vectors, blank(t, eigen_work_size(n))));
  for (size_t i = 0; i < n; i++) pairs.values[i] = d[i * n + i];
  for (size_t i = 1; i < n; i++) EXPECT(t, pairs.values[i - 1] >= pairs.values[i]);
  /* Falling back to Jacobi's method would be right, but up to 200 times slower. */
  EXPECT(t, !on_openblas() || t->variant == INDEFINITE || largest_jacobi_order <= 12);
  return pairs;
}

/* Row i of Vᵀ Dᵖ V. */
static wide *row_of_power(trial *t, eigenpairs pairs, int power, size_t i) {
  size_t n = pairs.n;
  wide *row = wide_zeros(t, n);
  for (size_t p = 0; p < n; p++) {
    wide weight = pairs.vectors[p * n + i] * powl(pairs.values[p], power);
    for (size_t j = 0; j < n; j++) row[j] += weight * pairs.vectors[p * n + j];
  }
  return row;
}

/* The rows with the smallest and largest diagonal cells, and then any. */
static size_t row_to_check(trial *t, size_t n, const double *a, size_t turn) {
  size_t row = random_below(t, n);
  for (size_t i = 0; turn < 2 && i < n; i++) {
    double cell = a[i * n + i], best = a[row * n + row];
    if (turn == 0 ? cell > 0 && cell < best : cell > best) row = i;
  }
  return row;
}

/* The worst cell of Vᵀ Dᵖ V − wanted in some rows, each over scaleᵢ scaleⱼ. */
static wide worst_cell(trial *t, eigenpairs pairs, int power, const double *a, const wide *wanted,
                       const wide *scale) {
  wide worst = 0;
  for (size_t turn = 0, n = pairs.n; turn < ROWS_CHECKED; turn++) {
    size_t i = row_to_check(t, n, a, turn);
    wide *row = row_of_power(t, pairs, power, i);
    for (size_t j = 0; j < n; j++) {
      wide error = fabsl(row[j] - wanted[i * n + j]);
      if (error != 0) worst = worse(worst, error / (scale[i] * scale[j]));
    }
  }
  return worst;
}

static wide *roots_of_diagonal(trial *t, size_t n, const wide *a) {
  wide *roots = wide_zeros(t, n);
  for (size_t i = 0; i < n; i++) roots[i] = sqrtl(a[i * n + i]);
  return roots;
}

static void cells_are_kept(trial *t) {
  size_t n = order_of(t);
  double *a = in_equal_units(t, n), *units = mixed_units(t, n);
  for (size_t dead = choose(t, 3) ? 0 : choose(t, 2 * n); dead > 0; dead--)
    units[random_below(t, n)] = 0;
  change_units(n, a, units);
  eigenpairs pairs = diagonalise(t, n, a);
  wide *cells = widen(t, n * n, a), *ones = widen(t, n, filled(t, n, 1)), unit = order(n) * EPS;
  if (t->variant == INDEFINITE) {
    expect_ratio(t, "worst cell of (Vᵀ D V − A) / (d ε ‖A‖)",
                 worst_cell(t, pairs, 1, a, cells, ones), unit * norm_of(n * n, cells));
  } else {
    expect_ratio(t, "graded (Vᵀ D V − A) / (d ε)",
                 worst_cell(t, pairs, 1, a, cells, roots_of_diagonal(t, n, cells)), unit);
  }
  expect_ratio(t, "worst cell of (Vᵀ V − I) / (d ε)",
               worst_cell(t, pairs, 0, a, wide_identity(t, n), ones), unit);
}

/* The inverse rests on the small components that small eigenvalues have along large units. */
static void inverse_matches_lu(trial *t) {
  size_t n = order_of(t);
  double condition = choose_decades(t, 0, 2), *units = mixed_units(t, n);
  matrix_kind kind = (matrix_kind)choose(t, MATRIX_TRIDIAGONAL);
  double *a = catalogue_matrix(t, n, kind, condition);
  double *inverse = narrow(t, n * n, wide_identity(t, n));
  solve_by_lu(t, n, a, n, inverse);
  change_units(n, a, units);
  wide *wanted = widen(t, n * n, inverse);
  for (size_t e = 0; e < n * n; e++) wanted[e] /= (wide)units[e / n] * units[e % n];
  expect_ratio(t, "graded (Vᵀ D⁻¹ V − A⁻¹) / (d ε κ)",
               worst_cell(t, diagonalise(t, n, a), -1, a, wanted, roots_of_diagonal(t, n, wanted)),
               order(n) * EPS * condition);
}

/* The kernels find a rank by comparing each eigenvalue with the variances along its direction. */
static void zero_eigenvalues_stay_noise(trial *t) {
  size_t n = order_of(t), nullity = choose(t, n), found = 0;
  double *a = singular_matrix(t, n, nullity, 0);
  change_units(n, a, mixed_units(t, n));
  eigenpairs pairs = diagonalise(t, n, a);
  for (size_t p = 0; p < n; p++) {
    wide reach = 0;
    for (size_t i = 0; i < n; i++) reach += powl(pairs.vectors[p * n + i], 2) * a[i * n + i];
    found += fabsl(pairs.values[p]) <= 16 * order(n) * EPS * reach;
  }
  describe(t, "nullity %zu, found %zu\n", nullity, found);
  EXPECT(t, found == nullity);
}

static const property properties[] = {
    {"graded.definite", cells_are_kept, 30, 300, DEFINITE},
    {"graded.singular", cells_are_kept, 30, 300, SINGULAR},
    {"graded.rounded_negative", cells_are_kept, 30, 300, ROUNDED_NEGATIVE},
    {"graded.indefinite", cells_are_kept, 30, 40, INDEFINITE},
    {"graded.inverse", inverse_matches_lu, 30, 300, DEFINITE},
    {"graded.zeros", zero_eigenvalues_stay_noise, 30, 300, SINGULAR},
};

PROPERTY_MAIN(properties)
