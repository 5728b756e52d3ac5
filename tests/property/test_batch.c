/* Batches: each item is right, is judged as the single kernel judges it, and ignores the others. */
#include <string.h>

#include "aniso.h"
#include "kernels/batch/proposal.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/oracle.h"
#include "support/runner.h"

enum { MOST_ITEMS = 28, GROUP = 8 };
static const aniso_precision exact = {0};
static const aniso_status unwritten = ANISO_NO_BOUND;

static aniso_status *blank_statuses(trial *t, size_t count) {
  aniso_status *statuses = allocate(t, count * sizeof *statuses);
  for (size_t k = 0; k < count; k++) statuses[k] = unwritten;
  return statuses;
}

static void expect_first_refusal(trial *t, aniso_status status, size_t count,
                                 const aniso_status *statuses) {
  size_t k = 0;
  while (k < count && statuses[k] == ANISO_OK) k++;
  EXPECT_STATUS(t, status, k < count ? statuses[k] : ANISO_OK);
}

static bool is_blank(trial *t, size_t count, const double *x) {
  return same_bits(count, x, blank(t, count));
}

/* An item among copies of itself, for comparison with its result among others. */
static size_t copies_for(size_t count) { return count < GROUP ? 1 : GROUP; }

static double *repeated(trial *t, size_t copies, size_t size, const double *item) {
  if (!item) return NULL;
  double *all = blank(t, copies * size);
  for (size_t k = 0; k < copies; k++) memcpy(all + k * size, item, size * sizeof *all);
  return all;
}

static void spoil_a_cell(trial *t, size_t count, double *x) {
  static const double faults[] = {NAN, INFINITY, -INFINITY};
  if (count > 0) x[random_below(t, count)] = faults[random_below(t, COUNT(faults))];
}

/* Mostly definite, at times in mixed units, of any kind, or with a flaw of any size. */
static double *mixed_matrix(trial *t, size_t d) {
  size_t kind = choose(t, 12);
  double *a = kind < 2 ? any_matrix(t, d) : definite_matrix(t, d, kind < 4 ? 16 : 4);
  if (kind == 4 || kind == 5) change_units(d, a, choose_units(t, d, kind == 4 ? 8 : 400));
  if (kind == 6) spoil_a_cell(t, d * d, a);
  if (kind == 7 && d > 0) a[choose(t, d * d)] -= choose_decades(t, -17, 1);
  return a;
}

static aniso_precision choose_precision(trial *t) {
  return (aniso_precision){choose(t, 4) ? 0 : ANISO_FLOAT_ROUNDING, 0, 0};
}

static double choose_tolerance(trial *t) {
  if (choose(t, 3)) return ANISO_DEFAULT_TOLERANCE;
  return choose(t, 4) ? choose_decades(t, -16, -1) : 0;
}

/* The kernels read the lower triangle of a matrix that they take as it is. */
static double *mirrored(trial *t, size_t d, const double *a) {
  double *copy = copy_of(t, d * d, a);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < i; j++) copy[j * d + i] = a[i * d + j];
  return copy;
}

/* The worst cell of S² - A, in units of √(aᵢᵢ aⱼⱼ) if `graded`, and the whole in those of ‖A‖. */
static wide residual_of(trial *t, size_t d, const double *a, const double *root, bool graded) {
  wide *cells = widen(t, d * d, root), *square = row_products(t, d, d, d, cells, cells);
  wide *wanted = widen(t, d * d, mirrored(t, d, a));
  if (graded) return graded_error(d, square, wanted);
  return gap_between(d * d, square, wanted) / (norm_of(d * d, wanted) + TINY);
}

static void expect_as_good_a_root(trial *t, size_t d, const double *a, const double *root,
                                  const double *single) {
  if (same_bits(d * d, root, single)) return;
  EXPECT(t, is_symmetric(d, root));
  for (int graded = 0; graded < 2; graded++) {
    wide excess = residual_of(t, d, a, root, graded) - residual_of(t, d, a, single, graded);
    expect_ratio(t, "residual past the single kernel's / (d ε)", worse(excess, 0), order(d) * EPS);
  }
  wide *values = eigenvalues_by_bisection(t, d, root);
  expect_ratio(t, "negative eigenvalue / (d ε ‖S‖)", fminl(values[d - 1], 0), d * EPS * values[0]);
}

static void roots_match_the_single_kernel(trial *t) {
  size_t d = t->size, square = d * d, count = choose_up_to(t, MOST_ITEMS);
  size_t size = aniso_sqrt_batch_workspace(d), copies = copies_for(count);
  double *a = blank(t, count * square), *roots = blank(t, count * square);
  for (size_t k = 0; k < count; k++) memcpy(a + k * square, mixed_matrix(t, d), square * sizeof *a);
  aniso_precision precision = choose_precision(t);
  double tolerance = choose_tolerance(t), *in_place = copy_of(t, count * square, a);
  aniso_status *statuses = blank_statuses(t, count), again[MOST_ITEMS];
  aniso_status status =
      aniso_sqrt_batch(count, d, a, precision, tolerance, roots, statuses, WORK(t, size));
  expect_first_refusal(t, status, count, statuses);
  EXPECT_STATUS(
      t, aniso_sqrt_batch(count, d, in_place, precision, tolerance, in_place, again, WORK(t, size)),
      status);
  for (size_t k = 0; k < count; k++) {
    const double *item = a + k * square, *root = roots + k * square;
    double *single = blank(t, square), *alone = blank(t, GROUP * square);
    EXPECT_STATUS(t, statuses[k],
                  aniso_sqrt_rounded(d, item, precision, tolerance, single, NULL,
                                     WORK(t, aniso_power_workspace(d))));
    aniso_sqrt_batch(copies, d, repeated(t, copies, square, item), precision, tolerance, alone,
                     again, WORK(t, size));
    EXPECT(t, again[0] == statuses[k] && same_bits(square, root, alone));
    EXPECT(t, same_bits(square, in_place + k * square, statuses[k] == ANISO_OK ? root : item));
    if (statuses[k] == ANISO_OK) expect_as_good_a_root(t, d, item, root, single);
    if (statuses[k] != ANISO_OK) EXPECT(t, is_blank(t, square, root));
  }
}

/* A wrong proposal would only cost time, so it is judged here, before the check. The lanes of a
   group take different routes, and different numbers of poles. */
static void proposals_are_roots(trial *t) {
  size_t d = t->size + 1, square = d * d;
  double *a = blank(t, GROUP * square), *b = blank(t, (size_t)3 * GROUP_CELLS);
  for (size_t l = 0; l < GROUP; l++) {
    double *item = a + l * square, *y = normals(t, square), shared = choose(t, 2) ? 0 : 8;
    wide *gram = row_products(t, d, d, d, widen(t, square, y), widen(t, square, y));
    wide lift = order(d) * choose_decades(t, -5, 2);
    for (size_t e = 0; e < square; e++) gram[e] += shared * order(d) + (e % (d + 1) ? 0 : lift);
    memcpy(item, narrow(t, square, gram), square * sizeof *a);
    if (!choose(t, 4)) change_units(d, item, choose_units(t, d, 4));
  }
  aniso_propose_roots(d, a, 0x1p-48, b);
  for (size_t l = 0; l < GROUP; l++) {
    double *columns = blank(t, square);
    for (size_t e = 0; e < square; e++) columns[e] = b[spot_of(e % d, e / d, l)];
    wide *cells = widen(t, square, columns);
    double *root = narrow(t, square, row_products(t, d, d, d, cells, cells));
    expect_ratio(t, "cell of the residual / (d ε)", residual_of(t, d, a + l * square, root, true),
                 order(d) * EPS);
  }
}

/* Stores P and Q, which are unrelated, nearly equal, or apart by a factor. */
static void mixed_pair(trial *t, size_t d, double *p, double *q) {
  size_t kind = choose(t, 4);
  memcpy(p, mixed_matrix(t, d), d * d * sizeof *p);
  memcpy(q, kind < 2 ? mixed_matrix(t, d) : p, d * d * sizeof *q);
  double factor = 1 + choose_decades(t, -15, 1);
  for (size_t e = 0; e < d * d; e++)
    if (kind == 2 || (kind == 3 && e % (d + 1) == 0)) q[e] *= factor;
}

static double *mixed_means(trial *t, size_t count) {
  if (choose(t, 2)) return NULL;
  double *means = normals(t, count);
  if (choose(t, 2)) scale_by_power_of_two(count, means, choose_int(t, -60, 0));
  if (!choose(t, 4)) spoil_a_cell(t, count, means);
  if (!choose(t, 4) && count > 0) means[choose(t, count)] = choose_decades(t, 150, 308);
  return means;
}

static void kls_match_the_single_kernel(trial *t) {
  size_t d = t->size, square = d * d, count = choose_up_to(t, MOST_ITEMS);
  size_t size = aniso_kl_batch_workspace(d), copies = copies_for(count);
  double *ps = blank(t, count * square), *qs = blank(t, count * square), *kls = blank(t, count);
  for (size_t k = 0; k < count; k++) mixed_pair(t, d, ps + k * square, qs + k * square);
  double *means_p = mixed_means(t, count * d), *means_q = mixed_means(t, count * d);
  aniso_precision of_p = choose_precision(t), of_q = choose_precision(t);
  double tolerance = choose_tolerance(t);
  aniso_status *statuses = blank_statuses(t, count), again[GROUP];
  aniso_status status = aniso_kl_batch(count, d, means_p, ps, of_p, means_q, qs, of_q, tolerance,
                                       kls, statuses, WORK(t, size));
  expect_first_refusal(t, status, count, statuses);
  for (size_t k = 0; k < count; k++) {
    const double *p = ps + k * square, *mean_p = means_p ? means_p + k * d : NULL;
    const double *q = qs + k * square, *mean_q = means_q ? means_q + k * d : NULL;
    double *single = blank(t, 1), *alone = blank(t, GROUP);
    EXPECT_STATUS(t, statuses[k],
                  aniso_kl_rounded(d, mean_p, p, of_p, mean_q, q, of_q, tolerance, single, NULL,
                                   NULL, NULL, WORK(t, aniso_kl_workspace(d))));
    aniso_kl_batch(copies, d, repeated(t, copies, d, mean_p), repeated(t, copies, square, p), of_p,
                   repeated(t, copies, d, mean_q), repeated(t, copies, square, q), of_q, tolerance,
                   alone, again, WORK(t, size));
    EXPECT(t, again[0] == statuses[k] && same_bits(1, kls + k, alone));
    if (same_bits(1, kls + k, single)) continue;
    EXPECT(t, statuses[k] == ANISO_OK && isfinite(*single));
    p = mirrored(t, d, p), q = mirrored(t, d, q);
    wide wanted = exact_dense_kl(t, d, mean_p, p, mean_q, q);
    wide condition = worse(equilibrated_condition(t, d, p, d), equilibrated_condition(t, d, q, d));
    expect_ratio(t, "KL / (d ε κ)", kls[k] - wanted, order(d) * EPS * condition * wanted);
  }
}

static void covariances_match_the_single_kernel(trial *t) {
  size_t d = t->size, square = d * d, count = choose_up_to(t, MOST_ITEMS), ddof = choose(t, 3);
  size_t n = choose_up_to(t, choose(t, 8) ? 12 : 300), table = n * d;
  size_t size = aniso_covariance_batch_workspace(n, d), copies = copies_for(count);
  double *x = blank(t, count * table), *covs = blank(t, count * square);
  for (size_t k = 0; k < count; k++) {
    sample_kind kind = choose(t, 2) ? SAMPLES_PLAIN : SAMPLES_ANY;
    memcpy(x + k * table, catalogue_samples(t, n, d, kind), table * sizeof *x);
    if (!choose(t, 10)) spoil_a_cell(t, table, x + k * table);
  }
  aniso_status *statuses = blank_statuses(t, count), again[GROUP];
  aniso_status status = aniso_covariance_batch(count, n, d, x, ddof, covs, statuses, WORK(t, size));
  expect_first_refusal(t, status, count, statuses);
  for (size_t k = 0; k < count; k++) {
    const double *item = x + k * table, *cov = covs + k * square;
    double *single = blank(t, square), *alone = blank(t, GROUP * square);
    EXPECT_STATUS(
        t, statuses[k],
        aniso_covariance(n, d, item, ddof, single, WORK(t, aniso_covariance_workspace(n, d))));
    aniso_covariance_batch(copies, n, d, repeated(t, copies, table, item), ddof, alone, again,
                           WORK(t, size));
    EXPECT(t, again[0] == statuses[k] && same_bits(square, cov, alone));
    if (same_bits(square, cov, single)) continue;
    EXPECT(t, statuses[k] == ANISO_OK && is_symmetric(d, cov));
    wide *wanted = exact_covariance(t, n, d, item, NULL, ddof);
    expect_ratio(t, "cell / (√n ε)", graded_error(d, widen(t, square, cov), wanted),
                 sqrtl(order(n)) * EPS);
  }
}

static void a_faulty_call_writes_no_status(trial *t) {
  size_t d = t->size + 1, n = 3, count = 2, huge = ANISO_MAX_CELLS / (d * d) + 1;
  size_t roots = aniso_sqrt_batch_workspace(d), kls = aniso_kl_batch_workspace(d);
  size_t covs = aniso_covariance_batch_workspace(n, d);
  double *a = filled(t, count * n * d * d, 1), *out = blank(t, count * d * d);
  aniso_status *statuses = blank_statuses(t, count);
  const aniso_precision bad = {1, 0, 0};
#define ROOTS(count, a, precision, statuses) \
  aniso_sqrt_batch(count, d, a, precision, -1, out, statuses, WORK(t, roots))
#define KLS(count, a, of_p, of_q, statuses) \
  aniso_kl_batch(count, d, NULL, a, of_p, NULL, a, of_q, -1, out, statuses, WORK(t, kls))
#define COVS(count, a, statuses) \
  aniso_covariance_batch(count, n, d, a, 1, out, statuses, WORK(t, covs))
  EXPECT_STATUS(t, ROOTS(huge, a, exact, statuses), ANISO_TOO_LARGE);
  EXPECT_STATUS(t, KLS(huge, a, exact, exact, statuses), ANISO_TOO_LARGE);
  EXPECT_STATUS(t, COVS(huge, a, statuses), ANISO_TOO_LARGE);
  EXPECT_STATUS(t, ROOTS(count, a, exact, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, KLS(count, a, exact, exact, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, COVS(count, a, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, ROOTS(count, a, bad, statuses), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, KLS(count, a, bad, exact, statuses), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, KLS(count, a, exact, bad, statuses), ANISO_BAD_ARGUMENT);
  /* The output lies over a later item alone. */
  EXPECT_STATUS(t, aniso_sqrt_batch(count, d, a, exact, -1, a + d * d, statuses, WORK(t, roots)),
                ANISO_OVERLAP);
  EXPECT_OK(t, ROOTS(0, NULL, exact, NULL));
  EXPECT_OK(t, KLS(0, NULL, exact, exact, NULL));
  EXPECT_OK(t, COVS(0, NULL, NULL));
  EXPECT(t, statuses[0] == unwritten && statuses[1] == unwritten);
  EXPECT(t, is_blank(t, count * d * d, out));
}

static const property properties[] = {
    {"batch.roots", roots_match_the_single_kernel, 8, 17, 0},
    {"batch.proposals", proposals_are_roots, 15, 15, 0},
    {"batch.kls", kls_match_the_single_kernel, 6, 17, 0},
    {"batch.covariances", covariances_match_the_single_kernel, 6, 17, 0},
    {"batch.faults", a_faulty_call_writes_no_status, 2, 2, 0},
};

PROPERTY_MAIN(properties)
