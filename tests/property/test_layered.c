/* Layered noise: its fit against the definition by SVDs, and its costs against the covariance of
   its own draws. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/oracle.h"
#include "support/runner.h"

/* Each layer has sides from 0 to about the root of the trial's size. */
static aniso_layout choose_layout(trial *t) {
  size_t count = choose(t, 4), most = 2 + (size_t)sqrt((double)t->size), d = 0;
  aniso_layer *layers = allocate(t, (count + 1) * sizeof *layers);
  for (size_t l = 0; l < count; l++) {
    size_t least = l == 0;
    layers[l] = (aniso_layer){least + choose_up_to(t, most), least + choose_up_to(t, most)};
    describe(t, "layer %zu×%zu\n", layers[l].rows, layers[l].columns);
    d += layers[l].rows * layers[l].columns;
  }
  if (count == 0) d = t->size + 1;
  return (aniso_layout){d, choose_up_to(t, d), count, count ? layers : NULL};
}

static aniso_status try_fit(trial *t, aniso_layout layout, size_t n, const double *x, double trace,
                            double *noise) {
  return aniso_layered_fit(layout, n, x, trace, noise,
                           WORK(t, aniso_layered_fit_workspace(layout, n)));
}

static double *fitted(trial *t, aniso_layout layout, size_t n, const double *x, double trace) {
  double *noise = blank(t, aniso_layered_size(layout));
  describe(t, "n %zu, d %zu, rank %zu, trace %g\n", n, layout.d, layout.rank, trace);
  EXPECT_OK(t, try_fit(t, layout, n, x, trace, noise));
  return noise;
}

static double *drawn(trial *t, aniso_layout layout, const double *noise, size_t m, const double *z,
                     const double *z_floor) {
  double *draws = blank(t, m * layout.d);
  EXPECT_OK(t, aniso_layered_draw(layout, noise, m, z, z_floor, draws,
                                  WORK(t, aniso_layered_workspace(layout, m))));
  return draws;
}

static double *costs_of(trial *t, aniso_layout layout, const double *noise, size_t m,
                        const double *g) {
  double *costs = blank(t, m);
  EXPECT_OK(t, aniso_layered_costs(layout, noise, m, g, costs,
                                   WORK(t, aniso_layered_workspace(layout, m))));
  return costs;
}

/* Draws are linear in the normals, so those of the unit vectors give their covariance. */
static wide *covariance_of_draws(trial *t, aniso_layout layout, const double *noise) {
  size_t d = layout.d, k = layout.rank, m = d + k;
  double *z = filled(t, m * k, 0), *z_floor = filled(t, m * d, 0);
  for (size_t i = 0; i < d; i++) z_floor[i * d + i] = 1;
  for (size_t i = 0; i < k; i++) z[(d + i) * k + i] = 1;
  return outer_sum(t, m, d, widen(t, m * d, drawn(t, layout, noise, m, z, z_floor)), NULL);
}

static double *correlated_rows(trial *t, size_t n, size_t d) {
  double *mixing = normals(t, d * d), *lengths = falling_values(t, d, 2);
  for (size_t e = 0; e < d * d; e++) mixing[e] *= lengths[e / d];
  return narrow(t, n * d,
                product(t, n, d, d, widen(t, n * d, normals(t, n * d)), widen(t, d * d, mixing)));
}

static wide *centred(trial *t, size_t n, size_t d, const double *x) {
  wide *rows = widen(t, n * d, x);
  for (size_t j = 0; j < d; j++) {
    wide sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i * d + j];
    for (size_t i = 0; i < n; i++) rows[i * d + j] -= sum / n;
  }
  return rows;
}

/* The right singular vectors of all the fibres along one side, padded with zeros to be square. */
static wide *side_basis(trial *t, size_t n, size_t d, const wide *block, size_t side, size_t stride,
                        size_t other, size_t other_stride) {
  if (side < 2 || other < 2) return wide_identity(t, side);
  size_t count = n * other + side;
  wide *fibres = wide_zeros(t, count * side), *basis = NULL;
  for (size_t f = 0; f < n * other; f++)
    for (size_t p = 0; p < side; p++)
      fibres[f * side + p] = block[f / other * d + f % other * other_stride + p * stride];
  singular_values(t, count, side, fibres, &basis);
  return basis;
}

/* R as a dense matrix, with a Kronecker product on its diagonal for each layer. */
static wide *dense_turn(trial *t, aniso_layout layout, size_t n, const wide *rows) {
  size_t d = layout.d, start = 0;
  wide *turn = wide_identity(t, d);
  for (size_t l = 0; l < layout.layer_count; l++) {
    size_t r = layout.layers[l].rows, c = layout.layers[l].columns;
    wide *a = side_basis(t, n, d, rows + start, r, c, c, 1);
    wide *b = side_basis(t, n, d, rows + start, c, 1, r, c);
    for (size_t p = 0; p < r * c; p++)
      for (size_t q = 0; q < r * c; q++)
        turn[(start + p) * d + start + q] = a[p / c * r + q / c] * b[p % c * c + q % c];
    start += r * c;
  }
  return turn;
}

static wide *defined_covariance(trial *t, aniso_layout layout, size_t n, const double *x,
                                wide trace) {
  size_t d = layout.d, k = smaller(layout.rank, (n - 1) / 2), m = smaller(n, d);
  wide *rows = centred(t, n, d, x), *turn = dense_turn(t, layout, n, rows), *u = NULL;
  wide *roots = singular_values(t, n, d, rows, &u), *turned = row_products(t, m, d, d, u, turn);
  wide *left = wide_zeros(t, d), sum = 0;
  for (size_t j = 0; j < d; j++) {
    for (size_t i = k; i < m; i++) left[j] += powl(roots[i] * turned[i * d + j], 2);
    sum += left[j];
  }
  for (size_t j = 0; j < d; j++) left[j] = sqrtl(left[j] + 0.03L * sum / d);
  wide *c = outer_sum(t, k, d, u, roots), *floor_part = outer_sum(t, d, d, turn, left);
  wide ratio = trace / (trace_of(d, c) + trace_of(d, floor_part));
  for (size_t e = 0; e < d * d; e++) c[e] = ratio * (c[e] + floor_part[e]);
  return c;
}

/* The floor is the root of a difference, so where the directions leave nothing it is about √ε. */
static void draws_have_the_defined_covariance(trial *t) {
  aniso_layout layout = choose_layout(t);
  size_t d = layout.d, n = 3 + choose_up_to(t, 3 * d);
  double *x = correlated_rows(t, n, d), trace = choose_decades(t, -3, 3);
  wide *got = covariance_of_draws(t, layout, fitted(t, layout, n, x, trace));
  expect_ratio(t, "error / (√(d ε) tr C)",
               gap_between(d * d, got, defined_covariance(t, layout, n, x, trace)),
               sqrtl(d * EPS) * trace);
}

static void costs_are_of_the_draws_covariance(trial *t) {
  aniso_layout layout = choose_layout(t);
  size_t d = layout.d, n = 2 + choose_up_to(t, 3 * d), m = choose(t, 4);
  double *x = correlated_rows(t, n + m, d), *noise = fitted(t, layout, n, x, 1), *g = x + n * d;
  double *c = narrow(t, d * d, covariance_of_draws(t, layout, noise));
  double *costs = costs_of(t, layout, noise, m, g);
  wide *values = eigenvalues_by_bisection(t, d, c);
  for (size_t i = 0; i < m; i++) {
    wide wanted = quadratic_form_by_lu(t, d, c, g + i * d);
    expect_ratio(t, "relative error / (d ε κ)", costs[i] - wanted,
                 d * EPS * values[0] / values[d - 1] * wanted);
  }
}

static void spoilt_weights_only_raise_a_cost(trial *t) {
  aniso_layout layout = choose_layout(t);
  size_t d = layout.d, k = layout.rank, n = 2 + choose_up_to(t, 3 * d);
  double *noise = fitted(t, layout, n, correlated_rows(t, n, d), 1), *g = normals(t, d);
  double least = *costs_of(t, layout, noise, 1, g);
  for (size_t i = 0; i < k; i++) noise[d + k * d + i] *= 1 + 0.1 * normal(t);
  EXPECT(t, *costs_of(t, layout, noise, 1, g) >= least * (1 - 1e-9));
}

static void any_rows_give_the_trace(trial *t) {
  aniso_layout layout = choose_layout(t);
  size_t d = layout.d, n = 2 + choose_up_to(t, 3 * d);
  double *x = catalogue_samples(t, n, d, SAMPLES_ANY), trace = choose_decades(t, -307, 308);
  double *noise = blank(t, aniso_layered_size(layout));
  bool equal = true;
  for (size_t e = d; e < n * d; e++) equal = equal && x[e] == x[e % d];
  EXPECT_STATUS(t, try_fit(t, layout, n, x, trace, noise), equal ? ANISO_ZERO_TRACE : ANISO_OK);
  if (equal) return;
  expect_ratio(t, "relative error / (d ε)",
               trace_of(d, covariance_of_draws(t, layout, noise)) - trace, d * EPS * trace);
}

static void scale_and_offset_do_not_matter(trial *t) {
  aniso_layout layout = choose_layout(t);
  size_t d = layout.d, n = 2 + choose_up_to(t, 3 * d);
  double *x = small_integers(t, n * d, 100);
  x[0] = 101;
  double *plain = fitted(t, layout, n, x, 1);
  for (size_t e = 0; e < n * d; e++) x[e] += 0x1p50;
  scale_by_power_of_two(n * d, x, choose(t, 4) ? choose_int(t, -1000, 970) : -1074);
  wide *moved = covariance_of_draws(t, layout, fitted(t, layout, n, x, 1));
  EXPECT(t, gap_between(d * d, moved, covariance_of_draws(t, layout, plain)) < 1e-6);
}

/* With rank 0, a draw costs the squared length of its normals. */
static void a_long_side_is_not_turned(trial *t) {
  size_t side = ANISO_MAX_FACTOR + 1 + t->size, d = 3 * side, n = 4;
  aniso_layer layer = choose(t, 2) ? (aniso_layer){3, side} : (aniso_layer){side, 3};
  aniso_layout layout = {d, 0, 1, &layer};
  EXPECT(t, aniso_layered_size(layout) == d + 9);
  double *x = normals(t, n * d), *z = normals(t, d), *noise = blank(t, d + 9);
  size_t size = aniso_layered_fit_workspace(layout, n);
  EXPECT_OK(t, aniso_layered_fit(layout, n, x, 1, noise, allocate(t, size * sizeof *x), size));
  wide length = powl(norm_of(d, widen(t, d, z)), 2);
  double cost = *costs_of(t, layout, noise, 1, drawn(t, layout, noise, 1, NULL, z));
  expect_ratio(t, "relative error / (√d ε)", cost - length, sqrtl(d) * EPS * length);
}

static void expect_refused(trial *t, aniso_layout layout, aniso_status wanted) {
  double *x = normals(t, 8), *out = blank(t, 8);
  EXPECT(t, aniso_layered_size(layout) == 0 && aniso_layered_workspace(layout, 1) == 0);
  EXPECT(t, aniso_layered_fit_workspace(layout, 2) == 0);
  EXPECT_STATUS(t, aniso_layered_fit(layout, 2, x, 1, out, WORK(t, 8)), wanted);
  EXPECT_STATUS(t, aniso_layered_draw(layout, x, 1, x, x, out, WORK(t, 8)), wanted);
  EXPECT_STATUS(t, aniso_layered_costs(layout, x, 1, x, out, WORK(t, 8)), wanted);
}

static void bad_layouts_are_refused(trial *t) {
  const size_t half = (size_t)1 << 4 * sizeof(size_t);
  const aniso_layer wrong[][2] = {
      {{2, 2}, {1, 1}}, {{1, 2}, {1, 1}}, {{2, 2}, {half, half}}, {{SIZE_MAX, 1}, {1, 5}}};
  for (size_t i = 0; i < COUNT(wrong); i++)
    expect_refused(t, (aniso_layout){4, 1, 2, wrong[i]}, ANISO_BAD_ARGUMENT);
  expect_refused(t, (aniso_layout){0, 0, 0, NULL}, ANISO_BAD_ARGUMENT);
  expect_refused(t, (aniso_layout){4, 5, 0, NULL}, ANISO_BAD_ARGUMENT);
  expect_refused(t, (aniso_layout){4, 1, 1, NULL}, ANISO_NULL_POINTER);
  expect_refused(t, (aniso_layout){40000, ANISO_MAX_ORDER + 1, 0, NULL}, ANISO_TOO_LARGE);
  aniso_layout long_rows = {ANISO_MAX_ORDER + 1, 0, 0, NULL};
  EXPECT(t, aniso_layered_fit_workspace(long_rows, ANISO_MAX_ORDER + 1) == 0);
}

static void bad_numbers_are_refused(trial *t) {
  aniso_layout layout = choose_layout(t);
  size_t d = layout.d, size = aniso_layered_size(layout), room = aniso_layered_workspace(layout, 1);
  double *x = normals(t, 3 * d), *out = blank(t, size), *huge = filled(t, d, DBL_MAX);
  EXPECT_STATUS(t, try_fit(t, layout, 1, x, 1, out), ANISO_TOO_FEW_SAMPLES);
  EXPECT_STATUS(t, try_fit(t, layout, 3, x, 0, out), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, try_fit(t, layout, 3, filled(t, 3 * d, 0.1), 1, out), ANISO_ZERO_TRACE);
  double *noise = fitted(t, layout, 3, x, 1e20);
  EXPECT_STATUS(t, aniso_layered_draw(layout, noise, 1, x, huge, out, WORK(t, room)),
                ANISO_OVERFLOW);
  EXPECT_STATUS(t, aniso_layered_costs(layout, noise, 1, huge, out, WORK(t, room)), ANISO_OVERFLOW);
  noise[choose(t, d)] = 0;
  EXPECT_STATUS(t, aniso_layered_draw(layout, noise, 1, x, x, out, WORK(t, room)),
                ANISO_INDEFINITE);
  EXPECT_STATUS(t, aniso_layered_costs(layout, noise, 1, x, out, WORK(t, room)), ANISO_INDEFINITE);
  EXPECT(t, same_bits(size, out, blank(t, size)));
}

static const property properties[] = {
    {"layered.definition", draws_have_the_defined_covariance, 8, 30, 0},
    {"layered.costs", costs_are_of_the_draws_covariance, 8, 30, 0},
    {"layered.spoilt_weights", spoilt_weights_only_raise_a_cost, 8, 16, 0},
    {"layered.trace", any_rows_give_the_trace, 8, 16, 0},
    {"layered.scale", scale_and_offset_do_not_matter, 6, 10, 0},
    {"layered.long_side", a_long_side_is_not_turned, 2, 2, 0},
    {"layered.bad_layouts", bad_layouts_are_refused, 1, 1, 0},
    {"layered.bad_numbers", bad_numbers_are_refused, 6, 6, 0},
};

PROPERTY_MAIN(properties)
