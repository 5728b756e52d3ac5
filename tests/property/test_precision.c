/* The rule for symmetry, definiteness and rank, through every kernel that applies it. */
#include <stdio.h>
#include <stdlib.h>

#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/oracle.h"
#include "support/runner.h"

#define BY_RULE ANISO_DEFAULT_TOLERANCE

static const aniso_precision EXACT = {0, 0, 0};

/* Rounds the cells to floats, or to 6 to 12 digits. */
static aniso_precision round_cells(trial *t, size_t count, double *x, int digits) {
  describe(t, "%d digits, or floats for 0\n", digits);
  for (size_t e = 0; e < count; e++) {
    char text[40];
    snprintf(text, sizeof text, "%.*g", digits, x[e]);
    x[e] = digits ? strtod(text, NULL) : (double)(float)x[e];
  }
  return (aniso_precision){.rounding = digits ? 5 * pow(10, -digits) : ANISO_FLOAT_ROUNDING};
}

static int choose_digits(trial *t) { return choose(t, 2) ? 0 : choose_int(t, 6, 12); }

/* Asks every kernel, which must all give the status and find the same. */
static aniso_finding expect_verdict(trial *t, size_t d, const double *a, aniso_precision precision,
                                    aniso_status wanted) {
  describe_matrix(t, "A", d, d, a);
  aniso_finding found[6], other;
  double *out = blank(t, d * d), *identity = narrow(t, d * d, wide_identity(t, d)), number;
  size_t power_work = aniso_power_workspace(d);
  aniso_status statuses[] = {
      aniso_inspect(d, a, precision, found, WORK(t, aniso_inspect_workspace(d))),
      aniso_scale_rounded(d, a, precision, 0, BY_RULE, out, found + 1,
                          WORK(t, aniso_scale_workspace(d))),
      aniso_sqrt_rounded(d, a, precision, BY_RULE, out, found + 2, WORK(t, power_work)),
      aniso_power_rounded(d, a, precision, 0, BY_RULE, out, found + 3, WORK(t, power_work)),
      aniso_distance_rounded(d, NULL, identity, EXACT, NULL, a, precision, BY_RULE, &number, &other,
                             found + 4, WORK(t, aniso_distance_workspace(d))),
      aniso_kl_rounded(d, NULL, a, precision, NULL, identity, EXACT, BY_RULE, &number, found + 5,
                       &other, NULL, WORK(t, aniso_kl_workspace(d)))};
  for (size_t i = 0; i < COUNT(statuses); i++) {
    describe(t, "kernel %zu: rank %zu, flaw %d of %g at (%zu, %zu), allowed %g\n", i, found[i].rank,
             found[i].flaw, found[i].violation, found[i].row, found[i].column, found[i].allowed);
    EXPECT_STATUS(t, statuses[i], wanted);
    EXPECT(t, found[i].flaw == found[0].flaw && found[i].violation == found[0].violation);
    EXPECT(t, (found[i].violation > found[i].allowed) == (wanted != ANISO_OK));
    EXPECT(t, wanted != ANISO_OK || found[i].rank == found[0].rank);
  }
  EXPECT_STATUS(t, aniso_inspect(d, a, precision, NULL, WORK(t, aniso_inspect_workspace(d))),
                wanted);
  return found[0];
}

static double *power_of(trial *t, size_t d, const double *a, aniso_precision precision, double p) {
  double *result = blank(t, d * d);
  EXPECT_OK(t, aniso_power_rounded(d, a, precision, p, BY_RULE, result, NULL,
                                   WORK(t, aniso_power_workspace(d))));
  return result;
}

static double kl_of(trial *t, size_t d, const double *gap, const double *p, const double *q,
                    aniso_precision precision, aniso_supports wanted) {
  double kl = NAN;
  aniso_supports supports;
  describe_matrix(t, "P", d, d, p);
  describe_matrix(t, "Q", d, d, q);
  EXPECT_OK(t, aniso_kl_rounded(d, gap, p, precision, NULL, q, precision, BY_RULE, &kl, NULL, NULL,
                                &supports, WORK(t, aniso_kl_workspace(d))));
  describe(t, "KL %.17g, supports %d\n", kl, supports);
  EXPECT(t, supports == wanted && (kl == INFINITY) == (wanted != ANISO_SUPPORTS_SAME));
  return kl;
}

/* Bᵀ A B, for A of order k and the k rows of B. */
static double *embedded(trial *t, size_t k, size_t d, const double *a, const double *basis) {
  wide *map = widen(t, k * d, basis), *half = product(t, k, k, d, widen(t, k * k, a), map);
  double *image = narrow(t, d * d, product(t, d, k, d, transposed(t, k, d, map), half));
  for (size_t e = 0; e < d * d; e++)
    if (e % d > e / d) image[e] = image[e % d * d + e / d];
  return image;
}

static void rounded_singular_powers_stay_on_the_support(trial *t) {
  size_t d = t->size + 2, rank = d - 1 - (choose(t, 2) ? 0 : choose(t, d - 1));
  double *exact = embedded(t, rank, d, definite_matrix(t, rank, 1), orthonormal_rows(t, rank, d));
  double *a = copy_of(t, d * d, exact), power = -0.5 * (double)choose(t, 3);
  aniso_precision precision = round_cells(t, d * d, a, choose_digits(t));
  EXPECT(t, expect_verdict(t, d, a, precision, ANISO_OK).rank == rank);
  wide *wanted = power_by_svd(t, d, exact, rank, power);
  wide condition = equilibrated_condition(t, d, exact, rank);
  expect_ratio(t, "error / (r κ)", error_of(t, d * d, power_of(t, d, a, precision, power), wanted),
               precision.rounding * condition * norm_of(d * d, wanted));
  change_units(d, a, choose_units(t, d, choose_int(t, 0, 100)));
  EXPECT(t, expect_verdict(t, d, a, precision, ANISO_OK).rank == rank);
  /* In any units, the power 0 is a projector of that rank. */
  wide *projector = widen(t, d * d, power_of(t, d, a, precision, 0));
  expect_ratio(t, "projector's trace / (d² ε)", trace_of(d, projector) - rank, d * d * EPS);
}

static void rounded_definite_matrices_keep_their_rank(trial *t) {
  size_t d = t->size + 1;
  double *a = catalogue_matrix(t, d, MATRIX_GEOMETRIC, 1e4);
  aniso_precision precision = round_cells(t, d * d, a, choose_digits(t));
  change_units(d, a, choose_units(t, d, choose_int(t, 0, 200)));
  aniso_finding finding = expect_verdict(t, d, a, precision, ANISO_OK);
  EXPECT(t, finding.rank == d && !finding.repaired);
}

static void rounded_pairs_share_their_support(trial *t) {
  size_t d = t->size + 2, rank = d - 1 - (choose(t, 2) ? 0 : choose(t, d - 1));
  double *small_p = definite_matrix(t, rank, 1), *small_q = definite_matrix(t, rank, 1);
  scale_by_power_of_two(rank * rank, small_p, 5);
  double *basis = orthonormal_rows(t, rank + 1, d);
  double *p = embedded(t, rank, d, small_p, basis), *q = embedded(t, rank, d, small_q, basis);
  double *turned = embedded(t, rank, d, small_q, basis + d);
  wide condition =
      fmaxl(equilibrated_condition(t, d, p, rank), equilibrated_condition(t, d, q, rank));
  int digits = choose_digits(t);
  aniso_precision precision = round_cells(t, d * d, p, digits);
  round_cells(t, d * d, q, digits);
  round_cells(t, d * d, turned, digits);
  wide wanted = exact_dense_kl(t, rank, NULL, small_p, NULL, small_q);
  expect_ratio(t, "relative error / (d r κ)",
               kl_of(t, d, NULL, p, q, precision, ANISO_SUPPORTS_SAME) - wanted,
               condition * d * precision.rounding * wanted);
  kl_of(t, d, NULL, p, turned, precision, ANISO_SPANS_DIFFER);
  kl_of(t, d, basis + rank * d, p, q, precision, ANISO_MEANS_APART);
  kl_of(t, d, NULL, p, definite_matrix(t, d, 1), precision, ANISO_RANKS_DIFFER);
}

enum { FLOATS, OFFSET, LOPSIDED };

/* Samples whose first column is the sum of the others, up to their rounding. */
static double *covariance_with_a_sum(trial *t, size_t d, double *marginal) {
  size_t n = 200 + d;
  double *x = normals(t, n * d), *rest = blank(t, n * (d - 1)), *cov = blank(t, d * d);
  for (size_t k = 0; k < n; k++) {
    double *row = x + k * d;
    row[0] = 0;
    for (size_t j = 1; j < d; j++) {
      if (t->variant == OFFSET) row[j] += 1e5;
      /* Each term then leaves a large pivot, though the last is determined by the others. */
      if (t->variant == LOPSIDED) row[j] *= pow(1e-2, (double)smaller(j, 4));
      row[0] += row[j];
    }
    for (size_t j = 0; j < d && t->variant == FLOATS; j++) row[j] = (float)row[j];
    for (size_t j = 1; j < d; j++) rest[k * (d - 1) + j - 1] = row[j];
  }
  size_t size = aniso_covariance_workspace(n, d);
  EXPECT_OK(t, aniso_covariance(n, d, x, 1, cov, WORK(t, size)));
  EXPECT_OK(t, aniso_covariance(n, d - 1, rest, 1, marginal, WORK(t, size)));
  return cov;
}

static void covariances_of_dependent_samples_share_their_support(trial *t) {
  size_t d = t->size + 3;
  double *small_p = blank(t, d * d), *small_q = blank(t, d * d);
  double *p = covariance_with_a_sum(t, d, small_p), *q = covariance_with_a_sum(t, d, small_q);
  wide wanted = exact_dense_kl(t, d - 1, NULL, small_p, NULL, small_q);
  expect_ratio(t, "relative error / float's rounding",
               kl_of(t, d, NULL, p, q, EXACT, ANISO_SUPPORTS_SAME) - wanted,
               ANISO_FLOAT_ROUNDING * (wanted + sqrtl(wanted)));
}

static void expect_root_within(trial *t, size_t d, const double *a, aniso_precision precision,
                               const double *wanted, wide violation) {
  double *root = blank(t, d * d);
  EXPECT_OK(t, aniso_sqrt_rounded(d, a, precision, BY_RULE, root, NULL,
                                  WORK(t, aniso_power_workspace(d))));
  wide *cells = widen(t, d * d, root);
  expect_ratio(t, "graded (S² − A) / violation",
               graded_error(d, row_products(t, d, d, d, cells, cells), widen(t, d * d, wanted)),
               violation + d * EPS);
}

/* The rule excuses up to √r, which is far more than r. */
static void rounded_cells_may_drift_further(trial *t) {
  size_t d = t->size + 2;
  aniso_precision precision = {.rounding = choose_decades(t, -15, -6)};
  double *a = filled(t, d * d, 1), share = choose_real(t, 0.1, 0.9);
  a[1] += share * fmin(sqrt(precision.rounding), 3e-4);
  if (choose(t, 2)) a[d] = a[1];
  EXPECT(t, expect_verdict(t, d, a, precision, ANISO_OK).rank == 1);
}

/* The first coordinate is a small multiple of the second, and subtraction left its variance short. */
static void a_small_variance_bears_its_own_repair(trial *t) {
  size_t d = t->size + 2;
  double *a = narrow(t, d * d, wide_identity(t, d));
  a[0] = choose_decades(t, -12, -10);
  a[1] = a[d] = sqrt(a[0]) * (1 + choose_decades(t, -6, -5));
  EXPECT(t, expect_verdict(t, d, a, EXACT, ANISO_OK).rank == d - 1);
  EXPECT(t, fabs(power_of(t, d, a, EXACT, 1)[d + 1] - 1) < 1e-9);
}

/* Subtraction left errors in every cell, and they are not symmetric. */
static void asymmetric_errors_fall_on_the_small_variances(trial *t) {
  size_t d = t->size + 2, rank = 1 + choose(t, d - 1);
  double *a = embedded(t, rank, d, definite_matrix(t, rank, 1), orthonormal_rows(t, rank, d));
  double *units = blank(t, d);
  for (size_t i = 0; i < d; i++)
    units[i] = (i % 2 ? 1 : choose_decades(t, -6, -5.5)) / sqrt(a[i * d + i]);
  change_units(d, a, units);
  a[0] *= 1 - choose_decades(t, -4.5, -4);
  double skew = sqrt(a[0]) * choose_decades(t, -4.5, -4);
  a[1] += skew;
  a[d] -= skew;
  expect_verdict(t, d, a, EXACT, ANISO_OK);
  double *repaired = power_of(t, d, a, EXACT, 1);
  for (size_t e = 0; e < d * d; e++) EXPECT(t, fabs(repaired[e] - a[e]) < 0x1p-24);
}

/* No repair of a matrix without variances can keep its covariance. */
static void a_cut_leaves_no_covariance_between_constants(trial *t) {
  double a[] = {0, 0, 0, 0};
  a[1] = a[2] = choose_decades(t, -6, 0);
  aniso_precision cut = {.leeway = 0.5, .absolute = 1};
  EXPECT(t, expect_verdict(t, 2, a, cut, ANISO_INDEFINITE).flaw == ANISO_FLAW_VARIANCE);
}

/* The second row is within the first variance's rounding, and its correlation is far beyond 1. */
static void a_failing_faint_row_is_a_constant(trial *t) {
  double a[] = {1, 1e-15, 1e-15, choose_decades(t, -40, -32)};
  EXPECT(t, expect_verdict(t, 2, a, EXACT, ANISO_OK).rank == 1);
}

static void a_subnormal_repair_has_a_root(trial *t) {
  size_t d = t->size + 3;
  double *a = embedded(t, 1, d, filled(t, 1, 1), orthonormal_rows(t, 1, d));
  for (size_t e = 0; e < d * d; e++) a[e] *= 0x1p-1040;
  double *root = power_of(t, d, a, EXACT, 0.5);
  for (size_t e = 0; e < d * d; e++)
    EXPECT(t, fabs(ldexp(root[e], 520) - ldexp(a[e], 1040)) < 1e-3);
}

static void a_subnormal_repair_gives_no_false_projector(trial *t) {
  size_t d = t->size + 2;
  double *a = embedded(t, 1, d, filled(t, 1, 1), orthonormal_rows(t, 1, d)), *p = blank(t, d * d);
  scale_by_power_of_two(d * d, a, -1040);
  aniso_finding finding;
  aniso_status status = aniso_power_rounded(d, a, EXACT, 0, ANISO_DEFAULT_TOLERANCE, p, &finding,
                                            WORK(t, aniso_power_workspace(d)));
  EXPECT(t, status == (finding.flaw == ANISO_FLAW_NONE ? ANISO_OK : ANISO_NOT_CONVERGED));
  if (status == ANISO_OK) EXPECT(t, fabsl(trace_of(d, widen(t, d * d, p)) - finding.rank) < 1e-3);
}

/* Errors that a filter, an inversion or a posterior leaves, far above one rounding. */
static void drift_is_repaired(trial *t) {
  size_t d = t->size + 2, rank = choose(t, 2) ? d : 1 + choose(t, d - 1);
  size_t rows = rank == d ? 2 * d : rank;
  double *clean = gram_of(t, rows, d, normals(t, rows * d));
  double drift = choose_decades(t, -12, -8) / (double)d, *a = blank(t, d * d);
  change_units(d, clean, choose_units(t, d, choose_int(t, 0, 100)));
  for (size_t e = 0; e < d * d; e++) {
    double unit = sqrt(clean[e / d * (d + 1)]) * sqrt(clean[e % d * (d + 1)]);
    a[e] = clean[e] + drift * (uniform(t) - 0.5) * unit;
  }
  aniso_finding finding = expect_verdict(t, d, a, EXACT, ANISO_OK);
  EXPECT(t, finding.violation <= drift * (double)d && (rank < d || finding.rank == d));
  expect_root_within(t, d, a, EXACT, clean, drift * sqrtl(d));
}

/* A variance of 1 stands beside the flaw, in a unit that is up to 2^20 larger or smaller. */
static void flaws_are_refused_in_any_units(trial *t) {
  size_t d = t->size + 4, i = 1 + choose(t, d - 1), j = choose(t, i), k = (i + 1) % d;
  if (k == j) k = (k + 1) % d;
  aniso_flaw flaw = (aniso_flaw)choose_int(t, ANISO_FLAW_ASYMMETRY, ANISO_FLAW_EIGENVALUE);
  double *a = narrow(t, d * d, wide_identity(t, d)), size = choose_decades(t, -3, -0.5);
  if (flaw == ANISO_FLAW_ASYMMETRY) a[j * d + i] = size;
  if (flaw == ANISO_FLAW_VARIANCE) a[i * d + i] = -1;
  if (flaw == ANISO_FLAW_CORRELATION) a[i * d + j] = a[j * d + i] = -1 - size;
  if (flaw == ANISO_FLAW_EIGENVALUE) {
    a[i * d + j] = a[j * d + i] = a[i * d + k] = a[k * d + i] = -(1 + size) / 2;
    a[j * d + k] = a[k * d + j] = -(1 + size) / 2;
  }
  change_units(d, a, choose_units(t, d, choose_int(t, 0, 10)));
  aniso_precision precision = {.rounding = choose(t, 2) ? 0 : 5e-6};
  aniso_finding found = expect_verdict(
      t, d, a, precision, flaw == ANISO_FLAW_ASYMMETRY ? ANISO_ASYMMETRIC : ANISO_INDEFINITE);
  EXPECT(t, found.flaw == flaw);
  if (flaw == ANISO_FLAW_VARIANCE) {
    EXPECT(t, found.row == i && found.column == i && found.violation == -a[i * d + i]);
    return;
  }
  expect_ratio(t, "error of the violation / (d ε)", found.violation - size, d * EPS);
  if (flaw != ANISO_FLAW_EIGENVALUE) EXPECT(t, found.row == i && found.column == j);
  EXPECT(t, found.row == i || found.row == j || found.row == k);
  EXPECT(t, found.column != found.row &&
                (found.column == i || found.column == j || found.column == k));
}

/* Rows of rounding noise, whose variances have either sign or are both positive. */
static void conditioned_coordinates_are_constants(trial *t) {
  size_t d = t->size + 3, free = d - 2;
  double *small[] = {definite_matrix(t, free, 1), definite_matrix(t, free, 1)}, *a[2];
  for (size_t m = 0; m < 2; m++) {
    a[m] = blank(t, d * d);
    for (size_t e = 0; e < d * d; e++) {
      bool varies = e / d < free && e % d < free;
      a[m][e] = varies ? small[m][e / d * free + e % d] : 1e-16 * (uniform(t) - 0.5);
    }
    a[m][free * d + d - 1] = a[m][(d - 1) * d + free] = 1e-16;
    if (a[m][free * (d + 1)] > 0) a[m][d * d - 1] = 1e-17;
    if (a[m][free * (d + 1)] <= 0) a[m][d * d - 1] = -1e-17;
    EXPECT(t, expect_verdict(t, d, a[m], EXACT, ANISO_OK).rank == free);
  }
  wide wanted = exact_dense_kl(t, free, NULL, small[0], NULL, small[1]);
  expect_ratio(t, "error / (d ε κ)",
               kl_of(t, d, NULL, a[0], a[1], EXACT, ANISO_SUPPORTS_SAME) - wanted,
               10 * d * EPS * wanted);
  double *gap = filled(t, d, 0);
  gap[free] = 1e-20;
  kl_of(t, d, gap, a[0], a[1], EXACT, ANISO_MEANS_APART);
  a[0][free] = 1e-6;
  a[0][free * (d + 1)] = 0;
  EXPECT(t, expect_verdict(t, d, a[0], EXACT, ANISO_INDEFINITE).flaw == ANISO_FLAW_VARIANCE);
}

/* Conditioning on the first coordinates leaves them variances of either sign, and some asymmetry. */
static void conditioning_leaves_constants(trial *t) {
  size_t d = t->size + 6, seen = 2;
  double *prior = gram_of(t, 2 * d, d, normals(t, 2 * d * d)), *a = copy_of(t, d * d, prior);
  double corner[] = {prior[0], prior[1], prior[d], prior[d + 1]},
         *gain = copy_of(t, seen * d, prior);
  solve_by_lu(t, seen, corner, d, gain);
  for (size_t e = 0; e < d * d; e++)
    a[e] -= prior[e / d * d] * gain[e % d] + prior[e / d * d + 1] * gain[d + e % d];
  aniso_finding finding = expect_verdict(t, d, a, EXACT, ANISO_OK);
  /* By chance the cells may form a covariance, which is then taken at its word. */
  if (!finding.repaired) skip_trial(t);
  EXPECT(t, finding.rank == d - seen);
}

/* A process with a smooth kernel, on a grid that is fine beside its length, given a few points. */
static void posteriors_are_accepted(trial *t) {
  size_t d = t->size + 2, seen = 5;
  double *at = blank(t, seen + d), jitter = choose_decades(t, -10, -6);
  for (size_t i = 0; i < seen + d; i++)
    at[i] = i < seen ? (double)i / 4 : (double)(i - seen) / (double)(d - 1) * 1.5;
  size_t n = seen + d;
  double *k = blank(t, n * n), *a = blank(t, d * d), length = choose_real(t, 0.2, 0.4);
  for (size_t e = 0; e < n * n; e++) k[e] = exp(-0.5 * pow((at[e / n] - at[e % n]) / length, 2));
  for (size_t s = 0; s < seen; s++)
    for (size_t i = s + 1; i < n; i++)
      for (size_t j = s + 1; j < n; j++)
        k[i * n + j] -= k[i * n + s] / (k[s * n + s] + jitter) * k[s * n + j];
  for (size_t e = 0; e < d * d; e++) a[e] = k[(seen + e / d) * n + seen + e % d];
  aniso_finding finding = expect_verdict(t, d, a, EXACT, ANISO_OK);
  expect_root_within(t, d, a, EXACT, a, fmax(finding.violation, 1e-15 / jitter));
}

/* The errors of the small variances must cost the large ones none of their directions. */
static void cut_decimals_are_excused(trial *t) {
  size_t d = t->size + 4, rank = d / 2;
  double *a = embedded(t, rank, d, definite_matrix(t, rank, 2), orthonormal_rows(t, rank, d));
  double *units = filled(t, d, 10);
  units[0] = choose_decades(t, -4, -1);
  change_units(d, a, units);
  for (size_t e = 0; e < d * d; e++) a[e] = rint(a[e] * 1e6) / 1e6;
  aniso_precision precision = {5e-6, 0.5, 5e-7};
  EXPECT(t, expect_verdict(t, d, a, precision, ANISO_OK).rank >= rank - (d < 6));
}

/* Blocks [1 c; c 1] have the eigenvalues 1 ± c. One just over 16·d·ε counts, unless the eigenvalue
   of another block is so negative, though within rounding, that four times it is larger. */
static void a_negative_eigenvalue_raises_the_threshold(trial *t) {
  size_t d = t->size + 12;
  double *a = narrow(t, d * d, wide_identity(t, d)), noise = 16 * (double)d * DBL_EPSILON;
  bool raised = choose(t, 2);
  a[1] = a[d] = 1 - 1.3 * noise;
  a[2 * d + 3] = a[3 * d + 2] = 1 + (raised ? 0.4 : 0.2) * noise;
  aniso_finding finding;
  EXPECT_OK(t, aniso_inspect(d, a, EXACT, &finding, WORK(t, aniso_inspect_workspace(d))));
  EXPECT(t, !finding.repaired && finding.rank == d - 1 - raised);
}

static void exact_ranks_are_found(trial *t) {
  size_t d = t->size + 1, rank = choose_up_to(t, d);
  double *a = gram_of(t, rank, d, integer_basis(t, rank, d));
  if (equilibrated_condition(t, d, a, rank) > 1e11) skip_trial(t);
  EXPECT(t, expect_verdict(t, d, a, EXACT, ANISO_OK).rank == rank);
}

/* The leading direction of the inverse lies where the variances are small. */
static void inverses_keep_every_direction(trial *t) {
  size_t d = t->size + 2;
  double *a = catalogue_matrix(t, d, MATRIX_ONE_SMALL, choose_decades(t, 8, 11));
  double *inverse = narrow(t, d * d, wide_identity(t, d));
  double *units = choose_units(t, d, choose_int(t, 0, 8));
  wide condition = equilibrated_condition(t, d, a, d);
  solve_by_lu(t, d, a, d, inverse);
  change_units(d, a, units);
  wide *wanted = widen(t, d * d, inverse);
  for (size_t e = 0; e < d * d; e++) wanted[e] /= units[e / d] * units[e % d];
  expect_ratio(t, "error / (d ε κ)", error_of(t, d * d, power_of(t, d, a, EXACT, -1), wanted),
               d * EPS * condition * norm_of(d * d, wanted));
}

/* A caller's tolerance cuts the support, and never the root. */
static void a_tolerance_replaces_the_rule(trial *t) {
  size_t d = t->size + 2;
  double *values = filled(t, d, 1), *result = blank(t, d * d), kl = NAN;
  values[d - 1] = 1e-6;
  double *a = with_spectrum(t, d, values), *identity = narrow(t, d * d, wide_identity(t, d));
  size_t size = aniso_power_workspace(d);
  EXPECT_OK(t, aniso_power(d, a, 0, 1e-1, result, WORK(t, size)));
  expect_ratio(t, "projector's trace / (d² ε)", trace_of(d, widen(t, d * d, result)) - (d - 1),
               d * d * EPS);
  EXPECT_OK(t, aniso_sqrt(d, a, 1e-1, result, WORK(t, size)));
  expect_ratio(t, "root's trace / (d ε κ)", trace_of(d, widen(t, d * d, result)) - (d - 1) - 1e-3L,
               d * EPS * 1e3);
  EXPECT_OK(t, aniso_kl(d, NULL, a, NULL, identity, 1e-1, &kl, WORK(t, aniso_kl_workspace(d))));
  EXPECT(t, kl == INFINITY);
  if (d > 2) {
    values[d - 2] = -1e-9;
    EXPECT_OK(t, aniso_sqrt(d, with_spectrum(t, d, values), 1e-1, result, WORK(t, size)));
    expect_ratio(t, "root's trace / (d ε κ)",
                 trace_of(d, widen(t, d * d, result)) - (d - 2) - 1e-3L, d * EPS * 1e3);
  }
  values[d - 1] = -1e-3;
  a = with_spectrum(t, d, values);
  EXPECT_STATUS(t, aniso_sqrt(d, a, 1e-4, result, WORK(t, size)), ANISO_INDEFINITE);
  EXPECT_STATUS(t, aniso_scale(d, a, 1, 1e-5, result, WORK(t, size)), ANISO_INDEFINITE);
  EXPECT_STATUS(t, aniso_kl(d, NULL, a, NULL, a, 1e-9, &kl, WORK(t, aniso_kl_workspace(d))),
                ANISO_INDEFINITE);
}

/* The first two coordinates span Q's support, and are dependent in P, whatever the tolerance says. */
static void a_loose_tolerance_joins_no_supports(trial *t) {
  double p[] = {1, 1, 0, 1, 1, 0, 0, 0, 1}, q[] = {1, 0, 0, 0, 1, 1, 0, 1, 1}, kl = NAN;
  aniso_supports supports;
  EXPECT_OK(t, aniso_kl_rounded(3, NULL, p, EXACT, NULL, q, EXACT, choose_real(t, 0.05, 0.5), &kl,
                                NULL, NULL, &supports, WORK(t, aniso_kl_workspace(3))));
  EXPECT(t, kl == INFINITY && supports == ANISO_SPANS_DIFFER);
}

/* Rank 1 at four decimals. The cut leaves 6% of the first variance off the line, and √t is 4%. */
static void a_cut_matrix_shares_its_own_support(trial *t) {
  double p[] = {0.0003, -0.0199, 0.0062, -0.0199, 1.4021, -0.4403, 0.0062, -0.4403, 0.1382};
  double q[] = {0.0003, 0.0199, -0.0062, 0.0199, 1.4021, -0.4403, -0.0062, -0.4403, 0.1382};
  aniso_precision cut = {.leeway = 0.01, .absolute = 5e-5};
  EXPECT(t, kl_of(t, 3, NULL, p, p, cut, ANISO_SUPPORTS_SAME) == 0);
  kl_of(t, 3, p + 3, p, p, cut, ANISO_SUPPORTS_SAME);
  kl_of(t, 3, NULL, p, q, cut, ANISO_SPANS_DIFFER);
}

/* The last two coordinates are multiples of the first. A cut to eight decimals has lowered the
   variance of the large one, and raised that of the small one by up to 5%. */
static double *with_cut_multiples(trial *t, size_t d, double variance, double small) {
  double *basis = filled(t, (d - 2) * d, 0), *inner = filled(t, (d - 2) * (d - 2), 0);
  for (size_t i = 0; i < d - 2; i++) {
    basis[i * d + i] = 1;
    inner[i * (d - 2) + i] = variance;
  }
  basis[d - 2] = 1;
  basis[d - 1] = small;
  double *a = embedded(t, d - 2, d, inner, basis);
  a[(d - 2) * d + d - 2] -= 5e-9;
  a[d * d - 1] += 5e-9 * choose_decades(t, -1, 0);
  return a;
}

static void what_a_cut_leaves_is_no_direction(trial *t) {
  size_t d = t->size + 3;
  double ratio = choose_decades(t, 0.2, 1), small = choose_decades(t, -3.5, -3);
  double *p = with_cut_multiples(t, d, ratio, small), *q = with_cut_multiples(t, d, 1, small);
  aniso_precision cut = {.leeway = 0.5, .absolute = 5e-9};
  double wanted = (double)(d - 2) * (ratio - 1 - log(ratio)) / 2;
  EXPECT(t, fabs(kl_of(t, d, NULL, p, q, cut, ANISO_SUPPORTS_SAME) - wanted) < 1e-6);
  /* The few digits of one coordinate excuse no tilt among the others. */
  double *tilt = filled(t, d, 1);
  tilt[d - 2] = 1.001;
  change_units(d, p, tilt);
  kl_of(t, d, NULL, p, q, cut, ANISO_SPANS_DIFFER);
}

static void bad_precisions_are_refused(trial *t) {
  double one = 1, out, fields[3] = {0}, wrong[] = {-1e-9, NAN, INFINITY};
  fields[choose(t, 3)] = wrong[choose(t, 3)];
  aniso_precision bad = {fields[0], fields[1], fields[2]};
  size_t size = aniso_distance_workspace(1);
  aniso_status statuses[] = {
      aniso_inspect(1, &one, bad, NULL, WORK(t, size)),
      aniso_scale_rounded(1, &one, bad, 1, BY_RULE, &out, NULL, WORK(t, size)),
      aniso_sqrt_rounded(1, &one, bad, BY_RULE, &out, NULL, WORK(t, size)),
      aniso_power_rounded(1, &one, bad, 1, BY_RULE, &out, NULL, WORK(t, size)),
      aniso_distance_rounded(1, NULL, &one, bad, NULL, &one, EXACT, BY_RULE, &out, NULL, NULL,
                             WORK(t, size)),
      aniso_kl_rounded(1, NULL, &one, EXACT, NULL, &one, bad, BY_RULE, &out, NULL, NULL, NULL,
                       WORK(t, size))};
  for (size_t i = 0; i < COUNT(statuses); i++) EXPECT_STATUS(t, statuses[i], ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_inspect(ANISO_MAX_ORDER + 1, &one, EXACT, NULL, WORK(t, size)),
                ANISO_TOO_LARGE);
}

static const property properties[] = {
    {"precision.singular_power", rounded_singular_powers_stay_on_the_support, 10, 40, 0},
    {"precision.definite", rounded_definite_matrices_keep_their_rank, 10, 40, 0},
    {"precision.singular_kl", rounded_pairs_share_their_support, 8, 30, 0},
    {"precision.float_samples", covariances_of_dependent_samples_share_their_support, 8, 20,
     FLOATS},
    {"precision.offset_samples", covariances_of_dependent_samples_share_their_support, 8, 20,
     OFFSET},
    {"precision.lopsided_sum", covariances_of_dependent_samples_share_their_support, 8, 20,
     LOPSIDED},
    {"precision.drift", drift_is_repaired, 10, 40, 0},
    {"precision.rounded_drift", rounded_cells_may_drift_further, 6, 30, 0},
    {"precision.small_variance", a_small_variance_bears_its_own_repair, 6, 30, 0},
    {"precision.small_asymmetric", asymmetric_errors_fall_on_the_small_variances, 8, 30, 0},
    {"precision.cut_constants", a_cut_leaves_no_covariance_between_constants, 0, 0, 0},
    {"precision.faint_row", a_failing_faint_row_is_a_constant, 0, 0, 0},
    {"precision.subnormal", a_subnormal_repair_has_a_root, 8, 30, 0},
    {"precision.subnormal_projector", a_subnormal_repair_gives_no_false_projector, 4, 8, 0},
    {"precision.flaws", flaws_are_refused_in_any_units, 8, 30, 0},
    {"precision.constants", conditioned_coordinates_are_constants, 8, 30, 0},
    {"precision.conditioning", conditioning_leaves_constants, 8, 30, 0},
    {"precision.posterior", posteriors_are_accepted, 12, 40, 0},
    {"precision.decimals", cut_decimals_are_excused, 8, 30, 0},
    {"precision.own_support", a_cut_matrix_shares_its_own_support, 0, 0, 0},
    {"precision.cut_remainder", what_a_cut_leaves_is_no_direction, 6, 30, 0},
    {"precision.negative", a_negative_eigenvalue_raises_the_threshold, 8, 30, 0},
    {"precision.exact_rank", exact_ranks_are_found, 4, 30, 0},
    {"precision.inverse", inverses_keep_every_direction, 10, 70, 0},
    {"precision.tolerance", a_tolerance_replaces_the_rule, 8, 30, 0},
    {"precision.loose", a_loose_tolerance_joins_no_supports, 0, 0, 0},
    {"precision.arguments", bad_precisions_are_refused, 0, 0, 0},
};

PROPERTY_MAIN(properties)
