#include "support/catalogue.h"

#include <cblas.h>
#include <lapacke.h>

#include "support/exact.h"

double *normals(trial *t, size_t count) {
  double *x = blank(t, count);
  for (size_t i = 0; i < count; i++) x[i] = normal(t);
  return x;
}

double *small_integers(trial *t, size_t count, int largest) {
  double *x = blank(t, count);
  for (size_t i = 0; i < count; i++) x[i] = random_int(t, -largest, largest);
  return x;
}

double *orthonormal_rows(trial *t, size_t k, size_t d) {
  double *u = normals(t, k * d), *reflectors = blank(t, k);
  if (k == 0) return u;
  EXPECT(t, LAPACKE_dgeqrf(LAPACK_COL_MAJOR, (int)d, (int)k, u, (int)d, reflectors) == 0);
  EXPECT(t, LAPACKE_dorgqr(LAPACK_COL_MAJOR, (int)d, (int)k, (int)k, u, (int)d, reflectors) == 0);
  return u;
}

static void shuffle_columns(trial *t, size_t rows, size_t d, double *x) {
  for (size_t j = d; rows > 0 && j > 1; j--)
    cblas_dswap((int)rows, x + j - 1, (int)d, x + random_below(t, j), (int)d);
}

double *integer_basis(trial *t, size_t k, size_t d) {
  double *b = small_integers(t, k * d, 3);
  size_t dead = choose(t, 3) == 0 ? choose_up_to(t, d - k) : 0;
  for (size_t i = 0; i < k; i++) {
    /* A dominant diagonal makes the rows independent. */
    b[i * d + i] = 1;
    for (size_t j = 0; j < k; j++) b[i * d + i] += j == i ? 0 : fabs(b[i * d + j]);
    for (size_t j = d - dead; j < d; j++) b[i * d + j] = 0;
  }
  shuffle_columns(t, k, d, b);
  return b;
}

double *gram_of(trial *t, size_t k, size_t d, const double *b) {
  return narrow(t, d * d, outer_sum(t, k, d, widen(t, k * d, b), NULL));
}

double *with_spectrum(trial *t, size_t d, const double *values) {
  double *u = orthonormal_rows(t, d, d), *a = filled(t, d * d, 0);
  if (d == 0) return a;
  double *scaled = copy_of(t, d * d, u);
  int n = (int)d;
  for (size_t i = 0; i < d; i++) cblas_dscal(n, values[i], scaled + i * d, 1);
  cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, n, n, n, 1, u, n, scaled, n, 0, a, n);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < i; j++) a[j * d + i] = a[i * d + j];
  return a;
}

double *falling_values(trial *t, size_t k, double decades) {
  double *values = blank(t, k), step = choose_real(t, 0, decades) / (double)larger(k, 1);
  double level = choose_real(t, 0.5, 1);
  for (size_t i = 0; i < k; i++) {
    values[i] = level;
    if (random_below(t, 8) > 0) level *= pow(10, -step * uniform(t));
  }
  return values;
}

static double eigenvalue(trial *t, matrix_kind kind, size_t i, size_t d, double least) {
  double position = d > 1 ? (double)i / (double)(d - 1) : 0;
  switch (kind) {
    case MATRIX_EVEN:
      return 1 - position + position * least;
    case MATRIX_ONE_LARGE:
      return i == 0 ? 1 : least;
    case MATRIX_ONE_SMALL:
      return i + 1 < d ? 1 : least;
    case MATRIX_TWO_CLUSTERS:
      return (2 * i < d ? 1 : least) * (1 + 1e-13 * uniform(t));
    default:
      return pow(least, position);
  }
}

static double *from_eigenvalues(trial *t, size_t d, matrix_kind kind, double condition) {
  double *values = blank(t, d);
  size_t rank = kind == MATRIX_DEFICIENT ? choose(t, d) : d;
  for (size_t i = 0; i < d; i++)
    values[i] = i < rank ? eigenvalue(t, kind, i, d, 1 / condition) : 0;
  if (kind != MATRIX_DIAGONAL && kind != MATRIX_IDENTITY) return with_spectrum(t, d, values);
  double *a = filled(t, d * d, 0);
  shuffle_columns(t, 1, d, values);
  for (size_t i = 0; i < d; i++) a[i * d + i] = kind == MATRIX_IDENTITY ? 1 : values[i];
  return a;
}

static double *wilkinson_matrix(trial *t, size_t d) {
  double *a = filled(t, d * d, 0), n = (double)d;
  for (size_t i = 0; i < d; i++) {
    a[i * d + i] = (fabs((double)i - (n - 1) / 2) + 3) / n;
    if (i > 0) a[i * d + i - 1] = a[(i - 1) * d + i] = 1 / n;
  }
  return a;
}

static double *graded_matrix(trial *t, size_t d) {
  static const int bits[] = {2, 4, 10, 30, 100, 250};
  double *a = from_eigenvalues(t, d, MATRIX_GEOMETRIC, choose_decades(t, 0.3, 2));
  change_units(d, a, choose_units(t, d, bits[choose(t, COUNT(bits))]));
  return a;
}

double *catalogue_matrix(trial *t, size_t d, matrix_kind kind, double condition) {
  static const char *const names[] = {"identity",  "diagonal",  "even",         "geometric",
                                      "one large", "one small", "two clusters", "tridiagonal",
                                      "graded",    "zero",      "deficient",    "singular"};
  describe(t, "matrix kind: %s, condition %.2g\n", names[kind], condition);
  switch (kind) {
    case MATRIX_ZERO:
      return filled(t, d * d, 0);
    case MATRIX_TRIDIAGONAL:
      return wilkinson_matrix(t, d);
    case MATRIX_GRADED:
      return graded_matrix(t, d);
    case MATRIX_SINGULAR: {
      size_t rank = choose(t, d);
      return gram_of(t, rank, d, integer_basis(t, rank, d));
    }
    default:
      return from_eigenvalues(t, d, kind, condition);
  }
}

double *definite_matrix(trial *t, size_t d, double decades) {
  matrix_kind kind = (matrix_kind)choose(t, DEFINITE_KINDS);
  return catalogue_matrix(t, d, kind, choose_decades(t, 0, decades));
}

double *any_matrix(trial *t, size_t d) {
  matrix_kind kind = (matrix_kind)choose(t, MATRIX_KINDS);
  double *a = catalogue_matrix(t, d, kind, choose_decades(t, 0, 15.6));
  size_t scale = choose(t, 6);
  int shift = choose_int(t, 0, 40);
  if (scale == 0) move_to_exponent(d * d, a, DBL_MAX_EXP - 1 - shift / 8);
  if (scale == 1) move_to_exponent(d * d, a, DBL_MIN_EXP + shift);
  if (scale == 2) move_to_exponent(d * d, a, 30 * (shift - 20));
  /* Integers stay exact, and so semidefinite, as subnormals. */
  if (scale == 3 && (kind == MATRIX_SINGULAR || kind == MATRIX_IDENTITY))
    scale_by_power_of_two(d * d, a, -1074 + shift);
  return a;
}

double *samples_from(trial *t, size_t n, size_t d, const double *a) {
  wide *white = widen(t, n * d, normals(t, n * d));
  return narrow(t, n * d, product(t, n, d, d, white, exact_root(t, d, a, false)));
}

void choose_means(trial *t, size_t d, double gap, double **mean_p, double **mean_q) {
  size_t form = choose(t, 4);
  *mean_p = form & 1 ? blank(t, d) : NULL;
  *mean_q = form & 2 ? blank(t, d) : NULL;
  for (size_t i = 0; i < d; i++) {
    double shared = form == 3 ? normal(t) : 0;
    if (*mean_p) (*mean_p)[i] = shared + gap * normal(t);
    if (*mean_q) (*mean_q)[i] = shared + gap * normal(t);
  }
}

double *choose_units(trial *t, size_t d, int bits) {
  double *units = blank(t, d);
  size_t layout = choose(t, 4);
  for (size_t i = 0; i < d; i++) {
    double position = d > 1 ? 2 * (double)i / (double)(d - 1) - 1 : 1;
    if (layout == 1) position = -position;
    if (layout == 2) position = position < 0 ? -1 : 1;
    units[i] = ldexp(1, (int)(position * bits));
  }
  if (layout >= 2) shuffle_columns(t, 1, d, units);
  describe(t, "units within 2^±%d, layout %zu\n", bits, layout);
  return units;
}

void change_units(size_t d, double *a, const double *units) {
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < d; j++) a[i * d + j] *= units[i] * units[j];
}

void scale_columns(size_t n, size_t d, double *x, const double *units) {
  for (size_t i = 0; i < n * d; i++) x[i] *= units[i % d];
}

void scale_by_power_of_two(size_t count, double *x, int exponent) {
  for (size_t i = 0; i < count; i++) x[i] = ldexp(x[i], exponent);
}

void move_to_exponent(size_t count, double *x, int exponent) {
  double largest = 0;
  for (size_t i = 0; i < count; i++) largest = fmax(largest, fabs(x[i]));
  if (largest > 0) scale_by_power_of_two(count, x, exponent - ilogb(largest));
}

static void add_offsets(trial *t, size_t n, size_t d, double *x) {
  for (size_t j = 0; j < d; j++) {
    double offset = normal(t);
    offset *= pow(10, 6 + 10 * uniform(t));
    for (size_t i = 0; i < n; i++) x[i * d + j] += offset;
  }
}

static void add_outlier(trial *t, size_t n, size_t d, double *x) {
  size_t row = choose(t, 3) > 0 ? 0 : choose(t, n);
  double distance = choose_decades(t, 2, choose(t, 2) ? 17 : 140);
  for (size_t j = 0; n > 0 && j < d; j++)
    if (random_below(t, 4) > 0) x[row * d + j] = distance * normal(t);
}

static void make_columns_constant(trial *t, size_t n, size_t d, double *x) {
  bool all = choose(t, 2);
  for (size_t j = 0; j < d; j++) {
    double level = 2 * uniform(t) - 1;
    level *= random_below(t, 4) == 0 ? DBL_MAX : ldexp(1, random_int(t, -1070, 1020));
    if (all || random_below(t, 2))
      for (size_t i = 0; i < n; i++) x[i * d + j] = level;
  }
}

static void add_drift(trial *t, size_t n, size_t d, double *x) {
  double growth = choose_real(t, -100, 100), slope = choose_decades(t, -2, 8);
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < d; j++)
      x[i * d + j] = j % 2 ? x[i * d + j] + slope * (double)i
                           : x[i * d + j] * pow(10, growth * (double)i / (double)n);
}

double *catalogue_samples(trial *t, size_t n, size_t d, sample_kind kind) {
  static const char *const names[] = {"plain",    "offset", "outlier", "units",
                                      "constant", "huge",   "tiny",    "drifting"};
  if (kind == SAMPLES_ANY) kind = (sample_kind)choose(t, SAMPLE_KINDS);
  double *x = normals(t, n * d), coupling = choose_real(t, -1, 1);
  for (size_t i = 0; i < n * d; i++) x[i] += i % d ? coupling * x[i - 1] : 1;

  if (kind == SAMPLES_OFFSET || (kind != SAMPLES_PLAIN && choose(t, 4) == 0))
    add_offsets(t, n, d, x);
  if (kind == SAMPLES_OUTLIER) add_outlier(t, n, d, x);
  if (kind == SAMPLES_UNITS) scale_columns(n, d, x, choose_units(t, d, 500));
  if (kind == SAMPLES_CONSTANT) make_columns_constant(t, n, d, x);
  if (kind == SAMPLES_HUGE && choose(t, 8) > 0)
    scale_by_power_of_two(n * d, x, choose_int(t, 506, 512));
  else if (kind == SAMPLES_HUGE)
    move_to_exponent(n * d, x, DBL_MAX_EXP - 1);
  if (kind == SAMPLES_TINY)
    scale_by_power_of_two(n * d, x, choose(t, 4) ? choose_int(t, -540, -500) : -1060);
  if (kind == SAMPLES_DRIFTING) add_drift(t, n, d, x);
  describe(t, "sample kind: %s\n", names[kind]);
  describe_matrix(t, "x", n, d, x);
  return x;
}

double *catalogue_weights(trial *t, size_t n, weight_kind kind) {
  double *w = blank(t, n), decades = kind == WEIGHTS_SPREAD ? choose_real(t, 3, 100) : 1;
  for (size_t i = 0; i < n; i++) w[i] = pow(10, -decades * uniform(t));
  /* The first row is the likeliest shift, so it is the one to discount. */
  size_t first = choose(t, 3);
  if (n > 2 && first == 0) w[0] = 0;
  if (n > 2 && first == 1 && kind == WEIGHTS_SPREAD) w[0] = pow(10, -decades);
  bool sparse = choose(t, 4) == 0;
  for (size_t i = 3; sparse && i < n; i++) w[i] *= (double)random_below(t, 2);
  size_t heavy = choose(t, n);
  if (kind == WEIGHTS_DOMINANT && n > 0) w[heavy] = choose_decades(t, 3, 40);
  if (kind == WEIGHTS_SCALED)
    move_to_exponent(n, w, choose(t, 2) ? choose_int(t, 1000, 1023) : choose_int(t, -1060, -1000));
  describe_matrix(t, "weights", 1, n, w);
  return w;
}
