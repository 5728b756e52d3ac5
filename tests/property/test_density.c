/* Factors, determinants, correlations and fitted Gaussians. A singular covariance is BᵀB for small
   integers B, so that its rank, its support and the length of each point on it are exact. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/elimination.h"
#include "support/oracle.h"
#include "support/runner.h"

#define EXACT ((aniso_precision){0})
#define FACTOR_WORK(d) WORK(t, aniso_factor_workspace(d))
#define ON_ROWS(kernel, n, d, g, x, out) \
  aniso_gaussian_##kernel(n, d, g, x, out, WORK(t, aniso_gaussian_workspace(n, d)))

enum { DEFINITE, SINGULAR, ROWS = 3 };

typedef struct {
  size_t d, rank;
  double *plain, *units, *cov, *basis; /* cov is plain in the units, and so is the basis */
  double tolerance;
  wide condition;
} example;

static example choose_example(trial *t, int kind) {
  example e = {.d = t->size, .rank = t->size, .tolerance = choose(t, 4) ? -1 : 1e-13};
  size_t d = e.d;
  if (kind == SINGULAR) {
    e.rank = choose_up_to(t, d);
    e.basis = integer_basis(t, e.rank, d);
  }
  e.plain = kind == SINGULAR ? gram_of(t, e.rank, d, e.basis) : definite_matrix(t, d, 8);
  e.condition = e.rank ? equilibrated_condition(t, d, e.plain, e.rank) : 1;
  if (e.condition > 1e10) skip_trial(t);
  e.units = choose_units(t, d, (int[]){0, 40, 480}[choose(t, 3)]);
  e.cov = copy_of(t, d * d, e.plain);
  change_units(d, e.cov, e.units);
  if (e.basis) scale_columns(e.rank, d, e.basis, e.units);
  describe(t, "rank %zu, tolerance %g\n", e.rank, e.tolerance);
  describe_matrix(t, "A", d, d, e.cov);
  return e;
}

static double *fitted(trial *t, const example *e, const double *mean) {
  double *g = blank(t, aniso_gaussian_size(e->d));
  EXPECT_OK(
      t, aniso_gaussian_fit(e->d, mean, e->cov, EXACT, e->tolerance, g, NULL, FACTOR_WORK(e->d)));
  EXPECT(t, ANISO_GAUSSIAN_RANK(g) == (double)e->rank);
  return g;
}

static void expect_product(trial *t, const example *e, const wide *product, wide limit) {
  size_t d = e->d;
  expect_ratio(t, "graded residual / (d ε)", graded_error(d, product, widen(t, d * d, e->cov)),
               limit * order(d) * EPS);
}

static void cholesky_factor_multiplies_back(trial *t) {
  example e = choose_example(t, t->variant);
  size_t d = e.d, columns = 0;
  double *l = blank(t, d * d);
  EXPECT_OK(t, aniso_cholesky_factor(d, e.cov, EXACT, e.tolerance, l, NULL, FACTOR_WORK(d)));
  describe_matrix(t, "L", d, d, l);
  for (size_t i = 0; i < d; i++) {
    EXPECT(t, l[i * d + i] >= 0 && all_equal(d - 1 - i, l + i * d + i + 1, 0));
    columns += l[i * d + i] > 0;
    for (size_t below = i; l[i * d + i] == 0 && below < d; below++)
      EXPECT(t, l[below * d + i] == 0);
  }
  EXPECT(t, columns == e.rank);
  wide *factor = widen(t, d * d, l);
  expect_product(t, &e, row_products(t, d, d, d, factor, factor), 1);
}

/* ln det(B Bᵀ) for k rows, or -inf if they are dependent. */
static wide log_gram(trial *t, size_t k, size_t d, const double *b) {
  mpfr_ptr rows = exact_copy(t, k * d, b), gram = exact_zeros(t, k * k, ELIMINATION_BITS);
  for (size_t e = 0; e < k * k; e++)
    for (size_t j = 0; j < d; j++)
      mpfr_fma(gram + e, rows + e / k * d + j, rows + e % k * d + j, gram + e, NEAREST);
  return invert_exactly(k, gram, exact_zeros(t, k * k, ELIMINATION_BITS));
}

static wide log_determinant_of(trial *t, const example *e) {
  if (e->basis) return log_gram(t, e->rank, e->d, e->basis);
  wide sum = solve_by_lu(t, e->d, e->plain, 1, filled(t, e->d, 0));
  for (size_t i = 0; i < e->d; i++) sum += 2 * logl(e->units[i]);
  return sum;
}

static wide log_error_unit(const example *e) {
  wide sizes = 0;
  for (size_t i = 0; i < e->d; i++) sizes += fabsl(logl(e->units[i]));
  return order(e->d) * EPS * (e->condition + sizes);
}

static void determinant_keeps_its_digits(trial *t) {
  example e = choose_example(t, t->variant);
  double got = NAN;
  EXPECT_OK(t, aniso_log_determinant(e.d, e.cov, EXACT, e.tolerance, &got, NULL, FACTOR_WORK(e.d)));
  wide wanted = log_determinant_of(t, &e);
  describe(t, "got %.17g, wanted %.17Lg\n", got, wanted);
  expect_ratio(t, "error / (d ε κ)", got - wanted, log_error_unit(&e));
  expect_ratio(t, "the Gaussian's error / (d ε κ)",
               ANISO_GAUSSIAN_LOG_DETERMINANT(fitted(t, &e, NULL)) - wanted, log_error_unit(&e));
}

static void correlations_ignore_units(trial *t) {
  example e = choose_example(t, (int)choose(t, 2));
  size_t d = e.d;
  double *r = blank(t, d * d);
  EXPECT_OK(t, aniso_correlation(d, e.cov, EXACT, e.tolerance, r, NULL, FACTOR_WORK(d)));
  EXPECT(t, is_symmetric(d, r));
  for (size_t c = 0; c < d * d; c++) {
    wide size = sqrtl((wide)e.plain[c / d * (d + 1)] * e.plain[c % d * (d + 1)]);
    wide wanted = c / d == c % d ? 1 : size > 0 ? e.plain[c] / size : 0;
    EXPECT(t, fabs(r[c]) <= 1 && (c / d != c % d || r[c] == 1));
    expect_ratio(t, "error / (ε |r|)", r[c] - wanted, EPS * fabsl(wanted));
  }
}

/* The draws of the unit vectors have the covariance as their sum of squares. */
static void draws_have_the_covariance_and_whiten_back(trial *t) {
  example e = choose_example(t, t->variant);
  size_t d = e.d;
  double *g = fitted(t, &e, NULL), *x = narrow(t, d * d, wide_identity(t, d));
  EXPECT_OK(t, ON_ROWS(draw, d, d, g, x, x));
  expect_product(t, &e, outer_sum(t, d, d, widen(t, d * d, x), NULL), 1);

  double *mean = normals(t, d), *z = normals(t, ROWS * d), *white = blank(t, ROWS * d);
  scale_columns(1, d, mean, e.units);
  g = fitted(t, &e, mean);
  double *draws = blank(t, ROWS * d), *lengths = blank(t, ROWS);
  EXPECT_OK(t, ON_ROWS(draw, ROWS, d, g, z, draws));
  EXPECT_OK(t, ON_ROWS(whiten, ROWS, d, g, draws, white));
  EXPECT_OK(t, ON_ROWS(mahalanobis, ROWS, d, g, draws, lengths));
  wide least = INFINITY;
  for (size_t i = 0; i < d; i++)
    if (e.plain[i * d + i] > 0) least = fminl(least, e.plain[i * d + i]);
  wide unit = order(d) * EPS * sqrtl(e.condition / fminl(least, 1));
  for (size_t k = 0; k < ROWS; k++) {
    wide *wanted = widen(t, e.rank, z + k * d);
    EXPECT(t, all_equal(d - e.rank, white + k * d + e.rank, 0));
    expect_ratio(t, "whitening error / (d ε √κ)", error_of(t, e.rank, white + k * d, wanted), unit);
    expect_ratio(t, "length error / (d ε √κ)", lengths[k] - norm_of(e.rank, wanted), unit);
  }
}

static void expect_scores(trial *t, const example *e, const double *g, const double *x,
                          wide squares) {
  double distance = NAN, density = NAN;
  EXPECT_OK(t, ON_ROWS(mahalanobis, 1, e->d, g, x, &distance));
  EXPECT_OK(t, ON_ROWS(log_density, 1, e->d, g, x, &density));
  describe(t, "distance %.17g, log-density %.17g, wanted square %Lg\n", distance, density, squares);
  if (isinf(squares)) {
    EXPECT(t, distance == INFINITY && density == -INFINITY);
    return;
  }
  wide unit = order(e->d) * EPS * e->condition * squares;
  wide wanted = -(e->rank * logl(2 * acosl(-1)) + log_determinant_of(t, e) + squares) / 2;
  expect_ratio(t, "square's error / (d ε κ)", (wide)distance * distance - squares, unit);
  expect_ratio(t, "density's error / (d ε κ)", density - wanted, unit + log_error_unit(e));
}

static void density_matches_lu(trial *t) {
  example e = choose_example(t, DEFINITE);
  double *mean = small_integers(t, e.d, 1000), *gap = small_integers(t, e.d, 9), *x = blank(t, e.d);
  for (size_t i = 0; i < e.d; i++) x[i] = (mean[i] + gap[i]) * e.units[i];
  scale_columns(1, e.d, mean, e.units);
  expect_scores(t, &e, fitted(t, &e, mean), x, quadratic_form_by_lu(t, e.d, e.plain, gap));
}

static void density_lives_on_the_support(trial *t) {
  example e = choose_example(t, SINGULAR);
  size_t d = e.d, k = e.rank;
  double *mean = small_integers(t, d, 1000), *c = small_integers(t, k, 3);
  scale_columns(1, d, mean, e.units);
  double *g = fitted(t, &e, mean), *x = copy_of(t, d, mean), *wider = filled(t, (k + 1) * d, 0);
  for (size_t cell = 0; cell < k * d; cell++) x[cell % d] += c[cell / d] * e.basis[cell];
  expect_scores(t, &e, g, x, powl(norm_of(k, widen(t, k, c)), 2));
  if (k == d) return;

  size_t moved = choose(t, d);
  for (size_t cell = 0; cell < k * d; cell++) wider[cell] = e.basis[cell] / e.units[cell % d];
  wider[k * d + moved] = 1;
  wide log_gap = (log_gram(t, k + 1, d, wider) - log_gram(t, k, d, wider)) / 2;
  x[moved] += e.units[moved];
  if (log_gap > -4) expect_scores(t, &e, g, x, INFINITY);
}

/* Few samples, stored as floats or as doubles, lie on the support of their own covariance. */
static void samples_are_on_their_own_support(trial *t) {
  size_t d = t->size + 3, n = 2 + choose(t, d / 2);
  double *x = normals(t, n * d), *cov = blank(t, d * d), *mean = filled(t, d, 0);
  bool floats = choose(t, 2);
  scale_columns(n, d, x, choose_units(t, d, 20));
  for (size_t e = 0; e < n * d; e++) mean[e % d] += x[e] / (double)n;
  EXPECT_OK(t, aniso_covariance(n, d, x, 0, cov, WORK(t, aniso_covariance_workspace(n, d))));
  for (size_t e = 0; floats && e < d * d; e++) cov[e] = (float)cov[e];
  aniso_precision precision = {floats ? ANISO_FLOAT_ROUNDING : 0, 0, 0};
  aniso_finding finding;
  double *g = blank(t, aniso_gaussian_size(d)), *lengths = blank(t, n), *l = blank(t, d * d);
  EXPECT_OK(t, aniso_gaussian_fit(d, mean, cov, precision, -1, g, &finding, FACTOR_WORK(d)));
  EXPECT(t, finding.rank == n - 1 && ANISO_GAUSSIAN_RANK(g) == (double)(n - 1));
  EXPECT_OK(t, ON_ROWS(mahalanobis, n, d, g, x, lengths));
  /* n points in general position are the corners of a regular simplex, once whitened. */
  wide unit = d * (floats ? ANISO_FLOAT_ROUNDING : EPS) * equilibrated_condition(t, d, cov, n - 1);
  for (size_t k = 0; k < n; k++)
    expect_ratio(t, "error / (d r κ)", lengths[k] - sqrtl(n - 1), unit);
  EXPECT_OK(t, aniso_cholesky_factor(d, cov, precision, -1, l, NULL, FACTOR_WORK(d)));
}

/* A smooth kernel's eigenvalues fall through the threshold. Wherever the rank cuts them, the
   density must integrate to 1 over the directions that are drawn. */
static void weak_directions_count_in_the_determinant(trial *t) {
  size_t d = 30 + t->size;
  double *a = blank(t, d * d), width = choose_real(t, 4, 12);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < d; j++) a[i * d + j] = exp(-pow(((double)i - (double)j) / width, 2));
  double *g = blank(t, aniso_gaussian_size(d)), *axes = narrow(t, d * d, wide_identity(t, d));
  EXPECT_OK(t, aniso_gaussian_fit(d, NULL, a, EXACT, -1, g, NULL, FACTOR_WORK(d)));
  EXPECT_OK(t, ON_ROWS(draw, d, d, g, axes, axes));
  wide *lengths = singular_values(t, d, d, widen(t, d * d, axes), NULL), wanted = 0;
  for (size_t i = 0; i < (size_t)ANISO_GAUSSIAN_RANK(g); i++) wanted += 2 * logl(lengths[i]);
  describe(t, "got %g, wanted %Lg\n", ANISO_GAUSSIAN_LOG_DETERMINANT(g), wanted);
  EXPECT(t, fabsl(ANISO_GAUSSIAN_LOG_DETERMINANT(g) - wanted) < 0.01);
}

static void edges_are_met(trial *t) {
  double wide_mean = -1.7e308, variance = 1.7e308, x = 1.7e308, out = 7;
  double *g = blank(t, aniso_gaussian_size(1));
  EXPECT_OK(t, aniso_gaussian_fit(1, &wide_mean, &variance, EXACT, -1, g, NULL, FACTOR_WORK(1)));
  EXPECT_STATUS(t, ON_ROWS(mahalanobis, 1, 1, g, &x, &out), ANISO_OVERFLOW);
  EXPECT_STATUS(t, ON_ROWS(draw, 1, 1, g, &x, &out), ANISO_OVERFLOW);
  EXPECT_STATUS(t, ON_ROWS(whiten, 0, 2, g, NULL, NULL), ANISO_OTHER_DIMENSION);
  EXPECT(t, out == 7);
  EXPECT_OK(t, ON_ROWS(whiten, 1, 1, g, &x, &out));
  expect_ratio(t, "error / ε", out / (2 * sqrtl(x)) - 1, EPS);

  double singular[] = {1, 1, 1, 1}, tidy[] = {4, 2, 2, 10}, l[4];
  aniso_precision coarse = {2, 0, 0};
  EXPECT_STATUS(t, aniso_correlation(2, singular, coarse, -1, l, NULL, FACTOR_WORK(2)),
                ANISO_BAD_ARGUMENT);
  EXPECT_OK(t, aniso_cholesky_factor(2, tidy, EXACT, -1, l, NULL, FACTOR_WORK(2)));
  EXPECT(t, same_bits(4, l, (double[]){2, 0, 1, 3}));
}

/* Under a tolerance of 0, the last pivot of a rounded singular matrix has either sign. */
static void a_tolerance_is_kept(trial *t) {
  size_t d = t->size + 2, k = d - 1;
  double *a = gram_of(t, k, d, normals(t, k * d)), *l = blank(t, d * d), r[9];
  for (size_t draw = 0; draw < 8; draw++) {
    EXPECT_OK(t, aniso_cholesky_factor(d, a, EXACT, 0, l, NULL, FACTOR_WORK(d)));
    wide *factor = widen(t, d * d, l);
    expect_product(t, &(example){.d = d, .cov = a}, row_products(t, d, d, d, factor, factor), 3);
    a = gram_of(t, k, d, normals(t, k * d));
  }
  double flaws[][9] = {{1, 0, 0, 0, -1e-30, 0, 0, 0, 1},
                       {1, 1e300, 0, 1e300, 1e-300, 0, 0, 0, 1},
                       {1, -0.6, -0.6, -0.6, 1, -0.6, -0.6, -0.6, 1}};
  EXPECT_STATUS(t, aniso_correlation(3, flaws[choose(t, 3)], EXACT, 1e-6, r, NULL, FACTOR_WORK(3)),
                ANISO_INDEFINITE);
}

static const property properties[] = {
    {"cholesky.definite", cholesky_factor_multiplies_back, 8, 70, DEFINITE},
    {"cholesky.singular", cholesky_factor_multiplies_back, 8, 40, SINGULAR},
    {"cholesky.tolerance", a_tolerance_is_kept, 4, 8, 0},
    {"determinant.definite", determinant_keeps_its_digits, 8, 70, DEFINITE},
    {"determinant.singular", determinant_keeps_its_digits, 8, 12, SINGULAR},
    {"determinant.weak", weak_directions_count_in_the_determinant, 20, 20, 0},
    {"correlation.any", correlations_ignore_units, 8, 40, 0},
    {"draw.definite", draws_have_the_covariance_and_whiten_back, 8, 70, DEFINITE},
    {"draw.singular", draws_have_the_covariance_and_whiten_back, 8, 40, SINGULAR},
    {"density.definite", density_matches_lu, 8, 70, 0},
    {"density.singular", density_lives_on_the_support, 7, 10, 0},
    {"density.own_samples", samples_are_on_their_own_support, 8, 40, 0},
    {"density.edges", edges_are_met, 0, 0, 0},
};

PROPERTY_MAIN(properties)
