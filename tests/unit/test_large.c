/* Hand-over points that the properties miss: orders too slow for them, and more than one thread.
   The portable back end has no such points, and takes the large inputs at a smaller order. */
#include <string.h>

#include "aniso.h"
#include "linalg/polar.h"
#include "support/catalogue.h"
#include "support/cmocka.h"
#include "support/runner.h"

static size_t order_for_backend(size_t order) {
  return strcmp(aniso_backend(), "openblas") == 0 ? order : 60;
}

/* The matrix min(i, j) has the eigenvalues 1 / (4 sin²((2k - 1) π / (4n + 2))). */
static void eigenvalues_in_two_stages(trial *t) {
  size_t n = order_for_backend(1501);
  double *a = blank(t, n * n), *values = blank(t, n);
  wide *wanted = wide_zeros(t, n);
  for (size_t i = 0; i < n; i++) {
    wanted[i] = powl(2 * sinl((2 * i + 1) * acosl(-1) / (4 * n + 2)), -2);
    for (size_t j = 0; j <= i; j++) a[i * n + j] = (double)(j + 1);
  }
  EXPECT(t, aniso_eigenvalues(n, a, values, blank(t, ANISO_EIGENVALUES_WORK(n))));
  expect_ratio(t, "error / (d ε ‖A‖)", error_of(t, n, values, wanted), n * EPS * wanted[0]);
}

/* Null with the portable back end. */
void openblas_set_num_threads(int count) __attribute__((weak));

/* Small integers under a unit diagonal, with which every step of a factorisation is exact. */
static double *whole_triangle(trial *t, size_t n) {
  double *l = filled(t, n * n, 0);
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j < i; j++) l[i * n + j] = (double)choose(t, 5) - 2;
    l[i * n + i] = 1;
  }
  return l;
}

static void expect_exact_cholesky(trial *t, size_t n) {
  double *wanted = whole_triangle(t, n), *l = blank(t, n * n);
  wide *factor = widen(t, n * n, wanted);
  double *a = narrow(t, n * n, row_products(t, n, n, n, factor, factor));
  EXPECT(t, aniso_cholesky(n, a, l));
  for (size_t e = 0; e < n * n; e++) EXPECT(t, l[e] == wanted[e]);
  for (size_t bad = 0; bad < n; bad += n / 9) {
    a[bad * n + bad] -= 1;
    EXPECT(t, !aniso_cholesky(n, a, l));
    a[bad * n + bad] += 1;
  }
}

static double *left_product(trial *t, size_t n, const double *l, const double *x) {
  double *b = filled(t, n * n, 0);
  for (size_t i = 0; i < n; i++) {
    for (size_t k = 0; k <= i; k++) {
      for (size_t j = 0; j < n; j++) b[i * n + j] += l[i * n + k] * x[k * n + j];
    }
  }
  return b;
}

static void expect_exact_solves(trial *t, size_t n) {
  double *l = whole_triangle(t, n), *x = whole_triangle(t, n), *b = left_product(t, n, l, x);
  aniso_solve_triangular(n, l, b);
  for (size_t e = 0; e < n * n; e++) EXPECT(t, b[e] == x[e]);
  for (size_t e = 0; e < n * n; e++) x[e] = (double)choose(t, 5) - 2;
  b = left_product(t, n, l, x);
  aniso_solve(n, n, l, b);
  for (size_t e = 0; e < n * n; e++) EXPECT(t, b[e] == x[e]);
}

static void panels_on_two_threads(trial *t) {
  static const size_t orders[] = {33, 48, 63, 64, 65, 81, 128, 129, 256, 290};
  if (openblas_set_num_threads) openblas_set_num_threads(2);
  for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
    expect_exact_cholesky(t, orders[i]);
    expect_exact_solves(t, orders[i]);
  }
  if (openblas_set_num_threads) openblas_set_num_threads(1);
}

static void graded_root_of_a_large_matrix(trial *t) {
  size_t d = order_for_backend(260);
  double *a = catalogue_matrix(t, d, MATRIX_EVEN, 2), *root = blank(t, d * d);
  change_units(d, a, choose_units(t, d, 30));
  EXPECT_OK(t, aniso_sqrt(d, a, ANISO_DEFAULT_TOLERANCE, root, WORK(t, aniso_power_workspace(d))));
  wide *s = widen(t, d * d, root), *square = row_products(t, d, d, d, s, s);
  expect_ratio(t, "graded (S² − A) / (d ε)", graded_error(d, square, widen(t, d * d, a)), d * EPS);
}

/* a := H a H, for the reflection along `count` ones from `first` on. A power of two keeps it exact. */
static void reflect_exactly(size_t d, size_t first, size_t count, double *a) {
  for (size_t along = 1, across = d, side = 0; side < 2; side++, along = d, across = 1)
    for (double *line = a + first * along, *end = line + d * across; line != end; line += across) {
      double sum = 0;
      for (size_t i = 0; i < count; i++) sum += line[i * along];
      for (size_t i = 0; i < count; i++) line[i * along] -= 2 * sum / (double)count;
    }
}

static void expect_distance(trial *t, size_t d, const double *p, const double *q, wide square) {
  double distance = NAN;
  EXPECT_OK(t, aniso_distance(d, NULL, p, NULL, q, ANISO_DEFAULT_TOLERANCE, &distance,
                              WORK(t, aniso_distance_workspace(d))));
  wide traces = trace_of(d, widen(t, d * d, p)) + trace_of(d, widen(t, d * d, q));
  expect_ratio(t, "error / (ε √tr)", distance - sqrtl(square), EPS * sqrtl(traces));
}

/* Matrices with the same eigenvectors are as far apart as their roots' eigenvalues. The last orders
   have only two of those, whose roundings do not average out. */
static void far_distance_of_large_matrices(trial *t) {
  static const size_t orders[] = {255, 256, 265, 289, 300, 600};
  for (size_t k = 0; k < COUNT(orders); k++) {
    size_t d = order_for_backend(orders[k]), count = (size_t)1 << ilogb((double)d);
    double *pair[] = {filled(t, d * d, 0), filled(t, d * d, 0)}, square = 0;
    for (size_t i = 0; i < d; i++) {
      double root = orders[k] < 300 ? (double)(50 + random_below(t, 900)) : i < d / 2 ? 5 : 35;
      double step = floor(root / 5);
      pair[0][i * d + i] = root * root;
      pair[1][i * d + i] = (root + step) * (root + step);
      square += step * step;
    }
    for (size_t m = 0; m < 4; m++) reflect_exactly(d, m / 2 * (d - count), count, pair[m % 2]);
    expect_distance(t, d, pair[0], pair[1], square);
  }
}

/* One cell of the factors' product is then a long sum of equal terms. */
static void far_distance_with_one_dominant_direction(trial *t) {
  size_t d = order_for_backend(512);
  double *p = filled(t, d * d, 1000), *q = blank(t, d * d);
  for (size_t i = 0; i < d; i++) p[i * d + i] += 1;
  for (size_t e = 0; e < d * d; e++) q[e] = p[e] * 25 / 16;
  expect_distance(t, d, p, q, 1001.0L * d / 16);
}

/* Two bands of ones have the singular values 2 cos(kπ / (2n + 1)). A far distance multiplies the
   error of their sum by up to 32, so the roundings must average out. */
static void singular_values_do_not_drift(trial *t) {
  size_t n = order_for_backend(600);
  double *m = filled(t, n * n, 0), *values = blank(t, n);
  wide wanted = 0;
  for (size_t i = 0; i < n; i++) {
    m[i * n + i] = m[i * n + (i ? i - 1 : 0)] = 1;
    wanted += 2 * cosl((i + 1) * acosl(-1) / (2 * n + 1));
  }
  EXPECT(t, aniso_singular_values(n, m, values, blank(t, polar_work_size(n))));
  expect_ratio(t, "relative error / (ε / 4√n)", sum_of(n, values) / wanted - 1,
               EPS / (4 * sqrtl(n)));
}

/* Only dense matrices stop at ANISO_MAX_ORDER: three rows of any length have a spectrum. */
static void spectrum_of_long_rows(trial *t) {
  size_t d = 3 * ANISO_MAX_ORDER + 1, rank;
  double *x = filled(t, 3 * d, 1e9), *values = blank(t, 3), *direction = blank(t, d);
  for (size_t j = 0; j < d; j++) x[j] -= 1, x[2 * d + j] += 1;
  EXPECT_OK(t, aniso_spectrum(3, d, x, 1, 1, ANISO_DEFAULT_TOLERANCE, values, direction, &rank,
                              WORK(t, aniso_spectrum_workspace(3, d, 1))));
  EXPECT(t, rank == 1);
  expect_ratio(t, "value error / ε", values[0] - (wide)d, EPS * d);
  expect_ratio(t, "direction error / (√d ε)", fabsl(sum_of(d, direction)) / sqrtl(d) - 1,
               sqrtl(d) * EPS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SINGLE_TRIAL(eigenvalues_in_two_stages),
      SINGLE_TRIAL(panels_on_two_threads),
      SINGLE_TRIAL(graded_root_of_a_large_matrix),
      SINGLE_TRIAL(far_distance_of_large_matrices),
      SINGLE_TRIAL(far_distance_with_one_dominant_direction),
      SINGLE_TRIAL(singular_values_do_not_drift),
      SINGLE_TRIAL(spectrum_of_long_rows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
