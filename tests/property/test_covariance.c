/* Batch, weighted, shrunk and streaming covariance. Each cell is judged in the units of its own two
   columns, and may lose √n roundings: less than the n of the worst case. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/oracle.h"
#include "support/peer.h"
#include "support/runner.h"

static const char CELL_ERROR[] = "graded error / (√n ε)";
enum { TALL = -1, BROAD = -2 };

typedef struct {
  size_t n, d, ddof;
  double *x, *weights;
} sample_set;

static sample_set choose_samples(trial *t, int kind) {
  sample_set s = {.d = t->size, .ddof = choose(t, 2)};
  s.n = s.ddof + 1 + choose_up_to(t, t->size < 40 ? 3 * t->size + 4 : 40);
  if (kind == TALL) s.n = s.ddof + 1 + t->size, s.d = 1 + choose(t, 3);
  if (kind == BROAD) s.n = s.ddof + 1 + choose(t, 4);
  describe(t, "ddof %zu\n", s.ddof);
  s.x = catalogue_samples(t, s.n, s.d, kind < 0 ? SAMPLES_ANY : (sample_kind)kind);
  return s;
}

static wide rounding_of(const sample_set *s) { return sqrtl(s->n) * EPS; }

static void expect_covariance(trial *t, const sample_set *s, aniso_status status,
                              const double *cov) {
  size_t d = s->d;
  wide *wanted = exact_covariance(t, s->n, d, s->x, s->weights, s->ddof);
  if (!expect_ok_if_it_fits(t, status, largest_of(d * d, wanted), d * d, cov)) return;
  describe_matrix(t, "got", d, d, cov);
  describe_matrix(t, "wanted", d, d, narrow(t, d * d, wanted));
  EXPECT(t, is_symmetric(d, cov));
  for (size_t i = 0; i < d; i++) EXPECT(t, cov[i * d + i] >= 0);
  for (size_t i = 0; i < d; i++) EXPECT(t, wanted[i * d + i] > 0 || all_equal(d, cov + i * d, 0));
  expect_ratio(t, CELL_ERROR, graded_error(d, widen(t, d * d, cov), wanted), rounding_of(s));
  if (!t->with_peer) return;
  double *peer = peer_covariance(t, s->n, d, s->x, s->weights, s->ddof);
  note_peer(t, CELL_ERROR, graded_error(d, widen(t, d * d, peer), wanted), rounding_of(s));
}

static aniso_status batch(trial *t, const sample_set *s, double *cov) {
  size_t size = aniso_covariance_workspace(s->n, s->d);
  if (!s->weights) return aniso_covariance(s->n, s->d, s->x, s->ddof, cov, WORK(t, size));
  return aniso_covariance_weighted(s->n, s->d, s->x, s->weights, s->ddof, cov, WORK(t, size));
}

static void batch_matches_mpfr(trial *t) {
  sample_set s = choose_samples(t, t->variant);
  double *cov = blank(t, s.d * s.d);
  expect_covariance(t, &s, batch(t, &s, cov), cov);
}

static void batch_matches_qr(trial *t) {
  /* QR does not centre first, so it needs rows enough for the spread to be near the mean's size. */
  sample_set s = {.n = 12 + choose_up_to(t, 2 * t->size), .d = t->size, .ddof = choose(t, 4)};
  s.x = catalogue_samples(t, s.n, s.d, SAMPLES_PLAIN);
  double *cov = blank(t, s.d * s.d);
  EXPECT_OK(t, batch(t, &s, cov));
  wide *wanted = covariance_by_qr(t, s.n, s.d, s.x, s.ddof);
  expect_ratio(t, CELL_ERROR, graded_error(s.d, widen(t, s.d * s.d, cov), wanted), rounding_of(&s));
}

static void weighted_matches_mpfr(trial *t) {
  bool tall = t->variant == TALL;
  sample_set s = choose_samples(t, tall ? TALL : SAMPLES_ANY);
  s.weights = catalogue_weights(t, s.n, tall ? choose(t, WEIGHT_KINDS) : (weight_kind)t->variant);
  double *cov = blank(t, s.d * s.d);
  expect_covariance(t, &s, batch(t, &s, cov), cov);
}

/* A row of weight zero is absent, however wild its cells. */
static void weightless_rows_are_ignored(trial *t) {
  sample_set s = {.n = 3 + choose_up_to(t, 2 * t->size), .d = t->size, .ddof = choose(t, 2)};
  s.x = catalogue_samples(t, s.n, s.d, SAMPLES_ANY);
  s.weights = filled(t, s.n, 1);
  size_t row = choose(t, 2) ? 0 : choose(t, s.n);
  s.weights[row] = 0;
  for (size_t j = 0; j < s.d; j++) s.x[row * s.d + j] = normal(t) * 1e300;
  describe(t, "row %zu is then made huge and weightless\n", row);
  double *cov = blank(t, s.d * s.d);
  expect_covariance(t, &s, batch(t, &s, cov), cov);
}

/* Once the divisor nears underflow the answer may be a refusal, but never a wrong number. */
static void faint_rows_count_or_are_refused(trial *t) {
  sample_set s = {.n = 2 + choose_up_to(t, 2 * t->size), .d = t->size, .ddof = 1};
  s.x = catalogue_samples(t, s.n, s.d, SAMPLES_ANY);
  double decades = choose_real(t, 280, 340), *cov = blank(t, s.d * s.d);
  s.weights = filled(t, s.n, pow(10, 150 - decades));
  s.weights[choose(t, s.n)] = 1e150;
  describe(t, "one row outweighs each other by %g decades\n", decades);
  aniso_status status = batch(t, &s, cov);
  bool refused = status == ANISO_TOO_FEW_SAMPLES || status == ANISO_OVERFLOW;
  if (!refused || decades <= 300) expect_covariance(t, &s, status, cov);
}

static void diagonal_and_trace_match_mpfr(trial *t) {
  sample_set s = choose_samples(t, t->variant);
  size_t n = s.n, d = s.d, size = aniso_variances_workspace(d);
  exact_moments m = exact_centring(t, n, d, s.x, NULL, s.ddof);
  wide *wanted = wide_zeros(t, d), total = 0, worst = 0;
  for (size_t e = 0; e < n * d; e++)
    wanted[e % d] += m.shares[0] * m.deviations[e] * m.deviations[e];
  for (size_t j = 0; j < d; j++) total += wanted[j];

  double *variances = blank(t, d), *trace = blank(t, 1);
  aniso_status status = aniso_variances(n, d, s.x, s.ddof, variances, WORK(t, size));
  if (expect_ok_if_it_fits(t, status, largest_of(d, wanted), d, variances))
    for (size_t j = 0; j < d; j++)
      worst = worse(worst, graded_error(1, &(wide){variances[j]}, wanted + j));
  expect_ratio(t, "variance error / (√n ε)", worst, rounding_of(&s));

  status = aniso_total_variance(n, d, s.x, s.ddof, trace, WORK(t, size));
  if (expect_ok_if_it_fits(t, status, total, 1, trace))
    expect_ratio(t, "trace error / (√(n + d) ε)", *trace - total,
                 sqrtl(n + d) * EPS * total + order(d) * TINY);
}

/* scikit-learn's intensity, as a quotient of sums of squares, and the size of the terms that cancel
   in its usual formula: a rounding of those terms moves the intensity by `sensitivity` ε. */
static wide exact_intensity(aniso_shrinkage method, size_t n, size_t d, const wide *deviations,
                            const wide *cov, wide *sensitivity) {
  wide mean = trace_of(d, cov) / order(d), squares = powl(norm_of(d * d, cov), 2), spread = 0;
  for (size_t e = 0; e < d * d; e++) spread += powl(cov[e] - (e % (d + 1) ? 0 : mean), 2);
  wide fourth = 0;
  for (size_t i = 0; i < n; i++) fourth += powl(norm_of(d, deviations + i * d), 4) / n;
  wide top = method == ANISO_OAS ? (squares + powl(mean * d, 2)) / (n + 1) : (fourth - squares) / n;
  *sensitivity = spread > 0 ? 1 + (squares + fourth / n) / spread : 0;
  return spread > 0 ? fmaxl(0, fminl(1, top / spread)) : 0;
}

static void shrinkage_follows_scikit_learn(trial *t) {
  aniso_shrinkage method = (aniso_shrinkage)t->variant;
  sample_set s = choose_samples(t, choose(t, 4) ? SAMPLES_ANY : TALL);
  size_t n = s.n, d = s.d, size = aniso_covariance_workspace(n, d);
  exact_moments m = exact_centring(t, n, d, s.x, NULL, 0);
  wide *plain = outer_sum(t, n, d, m.deviations, m.shares), sensitivity;
  wide wanted = exact_intensity(method, n, d, m.deviations, plain, &sensitivity);

  double *cov = blank(t, d * d), intensity = NAN;
  aniso_status status = aniso_covariance_shrunk(n, d, s.x, method, cov, &intensity, WORK(t, size));
  if (status == ANISO_OK) {
    describe(t, "intensity %.17g, wanted %.17Lg\n", intensity, wanted);
    EXPECT(t, intensity >= 0 && intensity <= 1 && is_symmetric(d, cov));
    /* A multiple of the identity is the same at any intensity, and so is a covariance that
       underflows to zero. */
    if (sensitivity > 0 && largest_of(d * d, plain) > TINY / 2)
      expect_ratio(t, "intensity error / (√(n + d) ε κ)", intensity - wanted,
                   sqrtl(n + d) * EPS * sensitivity);
    wanted = intensity;
    double *alone = blank(t, d * d);
    EXPECT_OK(t, aniso_covariance_shrunk(n, d, s.x, method, alone, NULL, WORK(t, size)));
    EXPECT(t, same_bits(d * d, alone, cov));
  }
  wide mean = trace_of(d, plain) / order(d), *shrunk = wide_zeros(t, d * d);
  for (size_t e = 0; e < d * d; e++)
    shrunk[e] = (1 - wanted) * plain[e] + (e % (d + 1) ? 0 : wanted * mean);
  if (expect_ok_if_it_fits(t, status, largest_of(d * d, plain), d * d, cov))
    expect_ratio(t, "graded error / (√(n + d) ε)", graded_error(d, widen(t, d * d, cov), shrunk),
                 sqrtl(n + d) * EPS);
}

/* No state that rows give may be refused on import, however awkward they are. */
static double *through_export(trial *t, size_t d, const double *state) {
  size_t count = aniso_stream_export_size(d), size = aniso_stream_size(d);
  double *stored = blank(t, count), *restored = blank(t, size);
  EXPECT_OK(t, aniso_stream_export(d, state, stored));
  EXPECT_OK(t, aniso_stream_import(d, count, stored, restored));
  EXPECT(t, same_bits(size, restored, state));
  return restored;
}

/* The state after rows `from` to `to`, fed in blocks of any size, empty ones included. */
static double *stream_rows(trial *t, const sample_set *s, size_t from, size_t to) {
  size_t d = s->d, size = aniso_stream_workspace(d);
  size_t longest = choose(t, 2) || d > 40 ? to - from : 1 + choose(t, 3);
  double *state = blank(t, aniso_stream_size(d)), *work = blank(t, size);
  EXPECT_OK(t, aniso_stream_init(d, state));
  for (size_t rows; from < to; from += rows) {
    rows = smaller(random_below(t, 2 * longest + 1), to - from);
    const double *weights = s->weights ? s->weights + from : NULL;
    EXPECT_OK(t, aniso_stream_update(rows, d, s->x + from * d, weights, state, work, size));
  }
  return through_export(t, d, state);
}

/* Shards, some empty, merged in a random order. */
static double *merge_shards(trial *t, const sample_set *s) {
  double *states[5] = {0};
  size_t count = 2 + choose(t, COUNT(states) - 1), size = aniso_stream_workspace(s->d);
  for (size_t i = 0, from = 0; i < count; i++) {
    size_t to = i + 1 == count ? s->n : from + choose_up_to(t, s->n - from);
    describe(t, "shard of rows %zu to %zu\n", from, to);
    states[i] = stream_rows(t, s, from, to);
    from = to;
  }
  while (count > 1) {
    size_t taken = choose(t, count--);
    double *other = states[taken];
    states[taken] = states[count];
    EXPECT_OK(t, aniso_stream_merge(s->d, other, states[choose(t, count)], WORK(t, size)));
  }
  return through_export(t, s->d, states[0]);
}

static void expect_mean(trial *t, const sample_set *s, const double *state) {
  exact_moments m = exact_centring(t, s->n, s->d, s->x, s->weights, 0);
  double *mean = blank(t, s->d);
  EXPECT_OK(t, aniso_stream_mean(s->d, state, mean));
  wide worst = 0;
  for (size_t j = 0; j < s->d; j++) {
    wide variance = 0;
    for (size_t i = 0; i < s->n; i++) variance += m.shares[i] * powl(m.deviations[i * s->d + j], 2);
    wide unit = fabsl(m.mean[j]) + sqrtl(s->n * variance) + TINY / EPS;
    worst = worse(worst, fabsl(mean[j] - m.mean[j]) / unit);
  }
  expect_ratio(t, "mean error / (ε (mean + √n spread))", worst, EPS);
}

enum { MERGED = 1, WEIGHTED = 2, LONG = 4 };

static void stream_equals_one_batch(trial *t) {
  sample_set s = choose_samples(t, t->variant & LONG ? TALL : SAMPLES_ANY);
  if (t->variant & WEIGHTED) s.weights = catalogue_weights(t, s.n, choose(t, WEIGHT_KINDS));
  double *state = t->variant & MERGED ? merge_shards(t, &s) : stream_rows(t, &s, 0, s.n);
  double *cov = blank(t, s.d * s.d);
  expect_covariance(t, &s, aniso_stream_covariance(s.d, state, s.ddof, cov), cov);
  expect_mean(t, &s, state);
}

static const property properties[] = {
    {"covariance.qr", batch_matches_qr, 12, 140, 0},
    {"covariance.plain", batch_matches_mpfr, 8, 270, SAMPLES_PLAIN},
    {"covariance.offset", batch_matches_mpfr, 8, 70, SAMPLES_OFFSET},
    {"covariance.outlier", batch_matches_mpfr, 8, 70, SAMPLES_OUTLIER},
    {"covariance.units", batch_matches_mpfr, 8, 70, SAMPLES_UNITS},
    {"covariance.constant", batch_matches_mpfr, 8, 70, SAMPLES_CONSTANT},
    {"covariance.huge", batch_matches_mpfr, 8, 70, SAMPLES_HUGE},
    {"covariance.tiny", batch_matches_mpfr, 8, 70, SAMPLES_TINY},
    {"covariance.drifting", batch_matches_mpfr, 8, 70, SAMPLES_DRIFTING},
    {"covariance.tall", batch_matches_mpfr, 100, 9000, TALL},
    {"weighted.plain", weighted_matches_mpfr, 8, 70, WEIGHTS_PLAIN},
    {"weighted.scaled", weighted_matches_mpfr, 8, 40, WEIGHTS_SCALED},
    {"weighted.spread", weighted_matches_mpfr, 8, 40, WEIGHTS_SPREAD},
    {"weighted.dominant", weighted_matches_mpfr, 8, 40, WEIGHTS_DOMINANT},
    {"weighted.weightless", weightless_rows_are_ignored, 8, 40, 0},
    {"weighted.faint", faint_rows_count_or_are_refused, 4, 8, 0},
    {"weighted.tall", weighted_matches_mpfr, 100, 5000, TALL},
    {"variances.any", diagonal_and_trace_match_mpfr, 8, 70, SAMPLES_ANY},
    {"variances.tall", diagonal_and_trace_match_mpfr, 100, 5000, TALL},
    {"variances.broad", diagonal_and_trace_match_mpfr, 40, 5000, BROAD},
    {"shrinkage.ledoit_wolf", shrinkage_follows_scikit_learn, 8, 70, ANISO_LEDOIT_WOLF},
    {"shrinkage.oas", shrinkage_follows_scikit_learn, 8, 70, ANISO_OAS},
    {"stream.blocks", stream_equals_one_batch, 8, 140, 0},
    {"stream.long", stream_equals_one_batch, 100, 5000, LONG},
    {"stream.weighted", stream_equals_one_batch, 8, 40, WEIGHTED},
    {"stream.weighted_long", stream_equals_one_batch, 60, 2100, WEIGHTED | LONG},
    {"stream.merge", stream_equals_one_batch, 8, 70, MERGED},
    {"stream.weighted_merge", stream_equals_one_batch, 8, 40, MERGED | WEIGHTED},
};

PROPERTY_MAIN(properties)
