/* The spectrum of samples, against the SVD of the exactly centred rows, and scaling to a trace. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/oracle.h"
#include "support/peer.h"
#include "support/runner.h"

enum { TALL, BROAD };

typedef struct {
  size_t n, d, ddof, k, rank;
  double tolerance, *x, *values, *directions;
} spectrum;

static spectrum choose_shape(trial *t) {
  spectrum s = {.ddof = choose(t, 2), .tolerance = ANISO_DEFAULT_TOLERANCE};
  size_t longer = t->size + choose_up_to(t, t->size < 12 && choose(t, 8) == 0 ? 600 : 12);
  s.n = larger(t->variant == TALL ? longer : t->size, s.ddof + 1);
  s.d = t->variant == TALL ? t->size : longer;
  s.k = choose(t, 4) ? choose_up_to(t, smaller(s.n, s.d) + 1) : 0;
  describe(t, "ddof %zu, k %zu\n", s.ddof, s.k);
  return s;
}

static aniso_status compute(trial *t, spectrum *s) {
  s->values = blank(t, smaller(s->n, s->d));
  s->directions = s->k ? blank(t, s->k * s->d) : NULL;
  size_t size = s->tolerance >= (s->n + s->d + 16) * EPS
                    ? aniso_spectrum_coarse_workspace(s->n, s->d, s->k)
                    : aniso_spectrum_workspace(s->n, s->d, s->k);
  return aniso_spectrum(s->n, s->d, s->x, s->ddof, s->k, s->tolerance, s->values, s->directions,
                        &s->rank, WORK(t, size));
}

/* ‖C uᵢ - λᵢ uᵢ‖ over the first `count` directions, where C = rowsᵀ rows. */
static wide eigen_residual(trial *t, const spectrum *s, size_t count, const wide *rows) {
  wide *u = widen(t, count * s->d, s->directions);
  wide *mapped = product(t, count, s->n, s->d, row_products(t, count, s->d, s->n, u, rows), rows);
  for (size_t e = 0; e < count * s->d; e++) mapped[e] -= s->values[e / s->d] * u[e];
  return norm_of(count * s->d, mapped);
}

/* By default the singular values are as good as an SVD's, and none counts past the rank. */
static void expect_roots(trial *t, const spectrum *s, const wide *wanted, wide size) {
  size_t count = smaller(s->n, s->d);
  wide total = 0, worst = 0;
  for (size_t i = 0; i < count; i++) {
    total += wanted[i];
    worst = worse(worst, fabsl(sqrtl(s->values[i]) - sqrtl(wanted[i])));
  }
  /* What is dropped may be the rounding of the samples as they were before centring. */
  if (s->rank < smaller(s->n - 1, s->d))
    total = powl(norm_of(s->n * s->d, widen(t, s->n * s->d, s->x)), 2) / (s->n - s->ddof);
  expect_ratio(t, "root error / (d ε ‖X‖)", worst, size * (EPS * sqrtl(total) + sqrtl(TINY)));
  EXPECT(t, all_equal(count - s->rank, s->values + s->rank, 0));
}

static void expect_spectrum(trial *t, spectrum *s) {
  size_t n = s->n, d = s->d, count = smaller(n, d);
  exact_moments m = exact_centring(t, n, d, s->x, NULL, s->ddof);
  for (size_t e = 0; e < n * d; e++) m.deviations[e] *= sqrtl(m.shares[0]);
  wide *wanted = singular_values(t, n, d, m.deviations, NULL);
  for (size_t i = 0; i < count; i++) wanted[i] *= wanted[i];
  aniso_status status = compute(t, s);
  if (!expect_ok_if_it_fits(t, status, largest_of(count, wanted), count, s->values)) return;
  describe_matrix(t, "values", 1, count, s->values);
  describe(t, "rank %zu\n", s->rank);

  for (size_t i = 0; i < count; i++)
    EXPECT(t, s->values[i] >= (i + 1 < count ? s->values[i + 1] : 0));
  EXPECT(t, s->rank <= smaller(n - 1, d));
  wide size = order(count) + sqrtl(larger(n, d));
  wide unit = size * (EPS * norm_of(count, wanted) + TINY);
  const char *name = "value error / (d ε ‖C‖)";
  expect_ratio(t, name, error_of(t, count, s->values, wanted), unit);
  if (s->tolerance < 0) expect_roots(t, s, wanted, size);
  if (t->with_peer && d <= 140) {
    double *unused,
        *values = peer_eigen(t, d, peer_covariance(t, n, d, s->x, NULL, s->ddof), &unused);
    note_peer(t, name, error_of(t, count, values, wanted), unit);
  }
  if (s->k == 0) return;
  size_t kept = smaller(s->k, s->rank);
  EXPECT(t, all_equal((s->k - kept) * d, s->directions + kept * d, 0));
  expect_ratio(t, "‖U Uᵀ − I‖ / (d ε)", orthogonality_error(t, kept, d, s->directions), size * EPS);
  /* A direction of the Gram route is Xᵀv / σ, which magnifies the error in v by σ₁/σ. */
  wide magnified = kept > 0 && n < d ? sqrtl(wanted[0] / wanted[kept - 1]) : 1;
  expect_ratio(t, "‖C U − Λ U‖ / (d ε ‖C‖ κ)", eigen_residual(t, s, kept, m.deviations),
               unit * magnified);
}

static void awkward_samples_match_svd(trial *t) {
  spectrum s = choose_shape(t);
  s.x = catalogue_samples(t, s.n, s.d, SAMPLES_ANY);
  expect_spectrum(t, &s);
}

/* Rows that mix `rank` directions, whose sizes fall by up to `decades`. */
static double *mixed_rows(trial *t, size_t n, size_t d, size_t rank, double decades) {
  double *mix = normals(t, n * rank);
  scale_columns(n, rank, mix, falling_values(t, rank, decades));
  wide *directions = widen(t, rank * d, orthonormal_rows(t, rank, d));
  return narrow(t, n * d, product(t, n, rank, d, widen(t, n * rank, mix), directions));
}

static void steep_spectra_match_svd(trial *t) {
  spectrum s = choose_shape(t);
  s.x = mixed_rows(t, s.n, s.d, smaller(s.n, s.d), 20);
  if (choose(t, 2)) s.tolerance = choose_decades(t, choose(t, 2) ? -10 : -24, 0);
  expect_spectrum(t, &s);
  for (size_t i = 0; s.tolerance > 0 && i < smaller(s.n, s.d); i++)
    EXPECT(t, (i < s.rank) == (s.values[i] > s.tolerance * s.values[0]));
}

static void rank_is_found_at_any_scale(trial *t) {
  spectrum s = choose_shape(t);
  size_t rank = choose_up_to(t, smaller(s.n - 1, s.d));
  /* A zero row and `rank` independent ones; the others repeat them. */
  double *basis = integer_basis(t, rank, s.d), offset = floor(choose_decades(t, 0, 14));
  s.x = filled(t, s.n * s.d, offset);
  for (size_t i = 0; i < s.n; i++) {
    size_t source = i <= rank ? i : random_below(t, rank + 1);
    for (size_t j = 0; source < rank && j < s.d; j++) s.x[i * s.d + j] += basis[source * s.d + j];
  }
  scale_by_power_of_two(s.n * s.d, s.x, choose_int(t, -480, 480));
  expect_spectrum(t, &s);
  EXPECT(t, s.rank == rank);
}

/* Vandermonde's matrix, whose neighbouring columns are nearly dependent. */
static double *powers(trial *t, size_t n, size_t d) {
  double *x = blank(t, n * d);
  for (size_t e = 0; e < n * d; e++) x[e] = e % d == 0 ? uniform(t) : x[e - 1] * x[e - e % d];
  return x;
}

/* Samples whose R is Kahan's matrix, whose least singular value no pivot shows. */
static void kahans_matrix_matches_svd(trial *t) {
  size_t d = t->size + 30;
  spectrum s = {.n = 2 * d, .d = d, .k = d, .tolerance = ANISO_DEFAULT_TOLERANCE};
  double cosine = choose_real(t, 0.3, 0.7), length = 1;
  s.x = filled(t, s.n * d, 0);
  for (size_t i = 0; i < d; i++, length *= sqrt(1 - cosine * cosine))
    for (size_t j = i; j < d; j++) {
      s.x[2 * i * d + j] = length * (j == i ? 1 : -cosine) * (1 - 1e-7 * (double)j);
      s.x[(2 * i + 1) * d + j] = -s.x[2 * i * d + j];
    }
  expect_spectrum(t, &s);
}

/* Even where the spectrum falls through the rounding, so that the rank is a close call. */
static void rank_ignores_units(trial *t) {
  spectrum s = choose_shape(t);
  s.x = choose(t, 2) ? mixed_rows(t, s.n, s.d, smaller(s.n, s.d), 20) : powers(t, s.n, s.d);
  EXPECT_OK(t, compute(t, &s));
  size_t rank = s.rank;
  scale_columns(s.n, s.d, s.x, choose_units(t, s.d, choose_int(t, 1, 400)));
  expect_spectrum(t, &s);
  EXPECT(t, s.rank == rank);
}

static void outputs_may_lie_over_the_samples(trial *t) {
  spectrum s = {.n = t->size + 3, .d = 250 + choose(t, 100), .k = 2, .tolerance = -1};
  size_t cells = s.n * s.d, offset = choose(t, 3) * s.d, aside = choose(t, 2) * (1 + choose(t, 99));
  s.x = mixed_rows(t, s.n, s.d, s.n, 12);
  EXPECT_OK(t, compute(t, &s));
  double *both = filled(t, cells + 2 * s.d, 0), *x = both + s.d,
         *directions = both + offset + aside;
  for (size_t e = 0; e < cells; e++) x[e] = s.x[e];
  double *values = offset == 0 && aside == 0 ? x + cells - s.n : blank(t, s.n);
  aniso_status status = aniso_spectrum(s.n, s.d, x, 0, s.k, s.tolerance, values, directions,
                                       &s.rank, WORK(t, aniso_spectrum_workspace(s.n, s.d, s.k)));
  EXPECT_STATUS(t, status, aside > 0 && s.d > 256 ? ANISO_OVERLAP : ANISO_OK);
  if (status != ANISO_OK) return;
  expect_ratio(t, "direction change / ε", error_of(t, s.d, directions, widen(t, s.d, s.directions)),
               EPS);
  expect_ratio(t, "value change / ε", error_of(t, s.n, values, widen(t, s.n, s.values)),
               EPS * s.values[0]);
}

static void scaling_gives_the_trace(trial *t) {
  size_t d = t->size + 1, cells = d * d;
  double *a = any_matrix(t, d), *scaled = blank(t, cells);
  double trace = choose_decades(t, -320, 308.25);
  if (choose(t, 8) == 0) trace = choose(t, 2) ? 0 : 0.999 * DBL_MAX;
  describe_matrix(t, "A", d, d, a);
  describe(t, "trace %.17g\n", trace);
  wide *wanted = widen(t, cells, a), total = trace_of(d, wanted), worst = 0;
  aniso_status status =
      aniso_scale(d, a, trace, ANISO_DEFAULT_TOLERANCE, scaled, WORK(t, aniso_scale_workspace(d)));
  if (total == 0 && trace == 0) skip_trial(t);
  EXPECT_STATUS(t, status, total > 0 ? ANISO_OK : ANISO_ZERO_TRACE);
  if (status != ANISO_OK) return;
  for (size_t e = 0; e < cells; e++) wanted[e] *= trace / total;
  worst = graded_error(d, widen(t, cells, scaled), wanted);
  EXPECT(t, is_symmetric(d, scaled));
  const char *name = "graded error / (√d ε)";
  expect_ratio(t, name, worst, sqrtl(d) * EPS);
  if (!t->with_peer) return;
  for (size_t e = 0; e < cells; e++) scaled[e] = a[e] * (trace / (double)total);
  note_peer(t, name, graded_error(d, widen(t, cells, scaled), wanted), sqrtl(d) * EPS);
}

static const property properties[] = {
    {"spectrum.tall", awkward_samples_match_svd, 8, 70, TALL},
    {"spectrum.broad", awkward_samples_match_svd, 8, 70, BROAD},
    {"spectrum.steep_tall", steep_spectra_match_svd, 8, 70, TALL},
    {"spectrum.steep_broad", steep_spectra_match_svd, 8, 100, BROAD},
    {"spectrum.rank_tall", rank_is_found_at_any_scale, 8, 40, TALL},
    {"spectrum.rank_broad", rank_is_found_at_any_scale, 8, 40, BROAD},
    {"spectrum.any_units_tall", rank_ignores_units, 8, 40, TALL},
    {"spectrum.any_units_broad", rank_ignores_units, 8, 40, BROAD},
    {"spectrum.kahan", kahans_matrix_matches_svd, 4, 40, 0},
    {"spectrum.in_place", outputs_may_lie_over_the_samples, 4, 8, 0},
    {"scale.catalogue", scaling_gives_the_trace, 12, 140, 0},
};

PROPERTY_MAIN(properties)
