/* The root without eigenvectors: its parts, when it is taken, and what its check turns down. The
   linker's --wrap counts the eigenproblems, and spoils proposals. */
#include <string.h>

#include "aniso.h"
#include "kernels/matrix/poles.h"
#include "kernels/matrix/rational.h"
#include "kernels/matrix/zolotarev.h"
#include "support/catalogue.h"
#include "support/oracle.h"
#include "support/runner.h"

enum { LEAST_ORDER = 13, LARGEST_INVERTED = 128, ROWS_CHECKED = 6 };

static int eigenproblems, proposals, factorisations, failing_factorisation;
/* What multiplies the last column of a proposed factor. */
static double distortion = 1;
/* Unless it is 0, a proposed factor is replaced by its root times this. */
static double root_multiple;

bool __real_aniso_eigen(size_t n, double *a, bool relative, double *v, double *work);
bool __real_aniso_cholesky(size_t n, const double *a, double *l);
proposal __real_aniso_propose_root(size_t d, const double *a, double *work);

bool __wrap_aniso_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  eigenproblems++;
  return __real_aniso_eigen(n, a, relative, v, work);
}

bool __wrap_aniso_cholesky(size_t n, const double *a, double *l) {
  return __real_aniso_cholesky(n, a, l) && ++factorisations != failing_factorisation;
}

proposal __wrap_aniso_propose_root(size_t d, const double *a, double *work) {
  proposal made = __real_aniso_propose_root(d, a, work);
  proposals += made != NO_PROPOSAL;
  if (made != PROPOSED_FACTOR) return made;
  for (size_t i = 0; i < d; i++) work[i * d + d - 1] *= distortion;
  if (root_multiple == 0) return made;
  for (size_t e = 0; e < d * d; e++) {
    double sum = 0;
    for (size_t k = 0; k < d; k++) sum += work[k * d + e / d] * work[k * d + e % d];
    work[d * d + e] = e % d <= e / d ? root_multiple * sum : NAN;
  }
  return PROPOSED_ROOT;
}

/* At times in place, or through aniso_sqrt. */
static double *power_of(trial *t, size_t d, const double *a, double power) {
  describe_matrix(t, "A", d, d, a);
  double *input = copy_of(t, d * d, a), *result = choose(t, 2) ? input : blank(t, d * d);
  size_t size = aniso_power_workspace(d);
  eigenproblems = proposals = factorisations = 0;
  aniso_status status =
      power == 0.5 && choose(t, 2)
          ? aniso_sqrt(d, input, ANISO_DEFAULT_TOLERANCE, result, WORK(t, size))
          : aniso_power(d, input, power, ANISO_DEFAULT_TOLERANCE, result, WORK(t, size));
  distortion = 1;
  root_multiple = 0;
  failing_factorisation = 0;
  EXPECT_OK(t, status);
  EXPECT(t, is_symmetric(d, result));
  return result;
}

/* The last row and a few others, which keeps the oracle quadratic. */
static void expect_root(trial *t, size_t d, const double *a, const double *s) {
  wide worst = 0;
  for (size_t turn = 0; turn < ROWS_CHECKED; turn++)
    for (size_t i = turn ? random_below(t, d) : d - 1, j = 0; j < d; j++) {
      wide cell = -a[i * d + j];
      for (size_t k = 0; k < d; k++) cell += (wide)s[i * d + k] * s[j * d + k];
      worst = worse(worst, fabsl(cell) / sqrtl((wide)a[i * d + i] * a[j * d + j]));
    }
  expect_ratio(t, "graded (S² − A) / (d ε)", worst, order(d) * EPS);
}

/* Unit variances, and eigenvalues that spread over up to so many decades. */
static double *correlations(trial *t, size_t d, double decades) {
  double *a = catalogue_matrix(t, d, MATRIX_GEOMETRIC, choose_decades(t, 0.1, decades));
  double *units = blank(t, d);
  for (size_t i = 0; i < d; i++) units[i] = 1 / sqrt(a[i * d + i]);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++) a[j * d + i] = a[i * d + j] *= units[i] * units[j];
  return a;
}

static void poles_give_the_inverse_root(trial *t) {
  size_t groups = FEWEST_GROUPS + t->size % (MOST_GROUPS - FEWEST_GROUPS + 1);
  double *shifts = blank(t, MOST_POLES), *weights = blank(t, MOST_POLES);
  double top = choose_real(t, 1, 4);
  aniso_zolotarev(groups, top, shifts, weights);
  wide ratio = FIRST_RATIO / powl(GROUP_GAIN, (wide)(groups - FEWEST_GROUPS));
  for (int step = 0; step <= 100; step++) {
    wide x = top * powl(ratio, step / 100.0L), sum = 0;
    for (size_t p = 0; p < POLE_GROUP * groups; p++) sum += weights[p] / (x + shifts[p]);
    expect_ratio(t, "relative error / (ε / 4)", sum * sqrtl(x) - 1, EPS / 4);
  }
}

/* The Laplacian of a path has the eigenvalue 0. */
static void a_singular_band_has_no_proposal(trial *t) {
  size_t d = LEAST_ORDER + t->size;
  double *bands = filled(t, 2 * d, -1);
  for (size_t i = 0; i < d; i++) bands[i] = i == 0 || i == d - 1 ? 1 : 2;
  EXPECT(t, !aniso_tridiagonal_root(d, bands, blank(t, d * d), blank(t, 170 * d)));
}

/* The covariance of equally common categories is a multiple of the projector I - J / d. */
static void a_null_direction_stays_null(trial *t) {
  size_t d = LEAST_ORDER + t->size;
  double factor = 1 + (double)choose(t, 1000) / 1000, *a = filled(t, d * d, -factor / (double)d);
  for (size_t i = 0; i < d; i++) a[i * d + i] += factor;
  const double *s = power_of(t, d, a, 0.5);
  for (size_t e = 0; e < d * d; e++) {
    expect_ratio(t, "error / (d ε)", s[e] - a[e] / sqrt(factor), (double)d * EPS);
  }
}

static void a_definite_root_needs_no_eigenvectors(trial *t) {
  size_t d = LEAST_ORDER + t->size;
  double *a = correlations(t, d, 10);
  scale_by_power_of_two(d * d, a, choose_int(t, -390, 390));
  expect_root(t, d, a, power_of(t, d, a, 0.5));
  EXPECT(t, eigenproblems == 0);
}

/* Up to orders where LAPACK takes over. One large eigenvalue makes the cells of the tridiagonal
   root decay at once, and an autoregression makes them decay slowly. */
static void large_roots_need_no_eigenvectors(trial *t) {
  size_t d = LEAST_ORDER + t->size;
  double *a = blank(t, d * d), *v = normals(t, d), *decay = blank(t, d);
  for (size_t i = 0; i < d; i++) decay[i] = pow(0.95, (double)i);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++)
      a[i * d + j] = a[j * d + i] = t->variant ? decay[i - j] : v[i] * v[j] / 8 + (i == j);
  expect_root(t, d, a, power_of(t, d, a, 0.5));
  EXPECT(t, eigenproblems == 0);
  /* A caller's tolerance takes the eigenvectors, which OpenBLAS finds by the same reduction. */
  if (strcmp(aniso_backend(), "openblas") != 0) return;
  double *root = blank(t, d * d);
  EXPECT_OK(t, aniso_sqrt(d, a, 0, root, WORK(t, aniso_power_workspace(d))));
  expect_root(t, d, a, root);
  EXPECT(t, eigenproblems == 1);
}

static void expect_power(trial *t, size_t d, const double *a, double power) {
  double *result = power_of(t, d, a, power);
  wide *values = singular_values(t, d, d, widen(t, d * d, a), NULL);
  expect_ratio(t, "error / (d ε κ)", error_of(t, d * d, result, power_by_svd(t, d, a, d, power)),
               order(d) * EPS * values[0] * powl(values[d - 1], power - 1));
}

static void half_powers_match_svd(trial *t) {
  size_t d = LEAST_ORDER + t->size;
  double power = choose(t, 2) ? 0.5 : -0.5;
  expect_power(t, d, correlations(t, d, 10), power);
  EXPECT(t, eigenproblems == (power < 0 && d > LARGEST_INVERTED));
}

static void a_spoilt_proposal_is_turned_down(trial *t) {
  static const double factors[] = {1 + 1e-11, 1 - 1e-11, -1, 0, 1e200, INFINITY, NAN};
  size_t d = LEAST_ORDER + t->size;
  double *a = correlations(t, d, 2);
  distortion = factors[choose(t, COUNT(factors))];
  /* Turning a column round leaves the variances of S², and spoils only the cells beside them. */
  expect_power(t, d, a, choose(t, 2) ? 0.5 : -0.5);
  EXPECT(t, proposals == 1 && eigenproblems == 1);
}

/* The negative of the root has the same square. */
static void a_proposed_root_must_be_the_semidefinite_one(trial *t) {
  static const double factors[] = {1, -1, 1 + 1e-11};
  size_t d = LEAST_ORDER + t->size;
  double *a = correlations(t, d, 2), factor = factors[choose(t, COUNT(factors))];
  root_multiple = factor;
  expect_power(t, d, a, choose(t, 2) ? 0.5 : -0.5);
  EXPECT(t, proposals == 1 && eigenproblems == (factor != 1));
}

/* The first is the rule's, the second the proposal's and the third the inverse's. */
static void a_failed_factorisation_falls_back(trial *t) {
  size_t d = LEAST_ORDER + t->size;
  double *a = correlations(t, d, 2);
  failing_factorisation = choose_int(t, 2, 3);
  expect_power(t, d, a, -0.5);
  EXPECT(t, eigenproblems == 1);
}

/* A proposal that fails its check is time lost, so the catalogue must not have any. */
static void proposals_pass_or_are_not_made(trial *t) {
  size_t d = LEAST_ORDER + t->size;
  double *a = any_matrix(t, d);
  if (choose(t, 2)) {
    a = definite_matrix(t, d, 10);
    change_units(d, a, choose_units(t, d, choose_int(t, 0, 6)));
  }
  power_of(t, d, a, 0.5);
  EXPECT(t, proposals == 0 || eigenproblems == 0);
}

/* Zeros between independent blocks stay zeros, and a diagonal matrix has its root to the bit. */
static void zeros_are_kept(trial *t) {
  size_t d = LEAST_ORDER + t->size, split = choose(t, 2) ? 0 : 1 + choose(t, d - 1);
  double *a = correlations(t, d, 4);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < d; j++)
      if (split ? (i < split) != (j < split) : i != j) a[i * d + j] = 0;
  double *s = power_of(t, d, a, 0.5);
  for (size_t e = 0; e < d * d; e++) EXPECT(t, a[e] != 0 || s[e] == 0);
  expect_root(t, d, a, s);
  EXPECT(t, (proposals == 0) == (split == 0));
}

static const property properties[] = {
    {"proposal.poles", poles_give_the_inverse_root, 16, 16, 0},
    {"proposal.singular", a_singular_band_has_no_proposal, 8, 20, 0},
    {"proposal.null", a_null_direction_stays_null, 40, 40, 0},
    {"proposal.root", a_definite_root_needs_no_eigenvectors, 21, 123, 0},
    {"proposal.spike", large_roots_need_no_eigenvectors, 8, 436, false},
    {"proposal.chain", large_roots_need_no_eigenvectors, 8, 443, true},
    {"proposal.powers", half_powers_match_svd, 13, 117, 0},
    {"proposal.spoilt", a_spoilt_proposal_is_turned_down, 4, 20, 0},
    {"proposal.whole", a_proposed_root_must_be_the_semidefinite_one, 4, 20, 0},
    {"proposal.unfactored", a_failed_factorisation_falls_back, 2, 10, 0},
    {"proposal.gate", proposals_pass_or_are_not_made, 13, 63, 0},
    {"proposal.zeros", zeros_are_kept, 10, 30, 0},
};

PROPERTY_MAIN(properties)
