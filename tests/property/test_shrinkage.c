/* Shrinkage with weights, against its definition as a mean squared error, and its invariances. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/runner.h"

typedef struct {
  size_t n, d;
  aniso_shrinkage method;
  double *x, *cov, intensity;
} shrinking;

static shrinking choose_samples(trial *t) {
  static const sample_kind kinds[] = {SAMPLES_PLAIN, SAMPLES_OFFSET, SAMPLES_OUTLIER};
  shrinking s = {.n = 3 + choose_up_to(t, 6 * t->size + 20), .d = 2 + t->size};
  s.method = (aniso_shrinkage)choose(t, 2);
  s.x = catalogue_samples(t, s.n, s.d, kinds[choose(t, COUNT(kinds))]);
  scale_columns(s.n, s.d, s.x, choose_units(t, s.d, 3));
  return s;
}

static shrinking shrunk(trial *t, shrinking s, const double *weights) {
  s.cov = blank(t, s.d * s.d);
  EXPECT_OK(t,
            aniso_covariance_shrunk_weighted(s.n, s.d, s.x, weights, s.method, s.cov, &s.intensity,
                                             WORK(t, aniso_covariance_workspace(s.n, s.d))));
  return s;
}

static void follows_its_definition(trial *t) {
  shrinking s = choose_samples(t);
  size_t n = s.n, d = s.d;
  double *weights = catalogue_weights(t, n, choose(t, WEIGHT_KINDS));
  s = shrunk(t, s, weights);
  exact_moments m = exact_centring(t, n, d, s.x, weights, 0);
  wide *plain = outer_sum(t, n, d, m.deviations, m.shares), *target = wide_identity(t, d);
  wide level = trace_of(d, plain) / d, size = powl(norm_of(n, m.shares), -2), scatter = 0;
  for (size_t e = 0; e < d * d; e++) target[e] *= level;
  for (size_t k = 0; k < n; k++) {
    wide *square = outer_sum(t, 1, d, m.deviations + k * d, NULL);
    scatter += m.shares[k] * powl(gap_between(d * d, square, plain), 2);
  }
  wide distance = powl(gap_between(d * d, plain, target), 2), norm = powl(norm_of(d * d, plain), 2);
  if (distance == 0) skip_trial(t);
  wide error = s.method == ANISO_OAS ? (norm + powl(level * d, 2)) / (size + 1) : scatter / size;
  expect_ratio(t, "intensity error / (√(n + d) ε κ)", s.intensity - fminl(1, error / distance),
               sqrtl(n + d) * EPS * (1 + norm / distance));
  for (size_t e = 0; e < d * d; e++) plain[e] += s.intensity * (target[e] - plain[e]);
  expect_ratio(t, "graded error / (√(n + d) ε)", graded_error(d, widen(t, d * d, s.cov), plain),
               sqrtl(n + d) * EPS);
}

/* Equal weights of any size, and a last row that is wild and weighs nothing. */
static void only_ratios_matter(trial *t) {
  shrinking s = choose_samples(t), plain = s;
  size_t d = s.d;
  s.x = plain.x = normals(t, s.n * d);
  scale_columns(s.n, d, s.x, falling_values(t, d, 0.5));
  for (size_t k = 0; k < s.n; k++) s.x[k * d] *= 8;
  double *weights = filled(t, s.n, choose_decades(t, -320, 308));
  weights[--plain.n] = 0;
  for (size_t j = 0; j < d; j++) s.x[plain.n * d + j] = normal(t) * 1e300;
  s = shrunk(t, s, weights);
  plain = shrunk(t, plain, NULL);
  expect_ratio(t, "intensity change / ((n + d) ε)", s.intensity - plain.intensity, (s.n + d) * EPS);
  wide *wanted = widen(t, d * d, plain.cov);
  expect_ratio(t, "change / ((n + d) ε ‖C‖)", error_of(t, d * d, s.cov, wanted),
               (s.n + d) * EPS * norm_of(d * d, wanted));
}

static const property properties[] = {
    {"shrinkage.weighted", follows_its_definition, 6, 20, 0},
    {"shrinkage.ratios", only_ratios_matter, 6, 20, 0},
};

PROPERTY_MAIN(properties)
