/* The KL of Gaussians whose covariances are of low rank plus a floor, against MPFR. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/oracle.h"
#include "support/runner.h"

static const char RELATIVE_ERROR[] = "relative error / (d ε κ)";

enum { APART, NEAR, TURNED, PADDED };

typedef struct {
  size_t d;
  double *mean_p, *mean_q;
} pair;

typedef struct {
  size_t k;
  double *factor, floor;
} low_rank;

static low_rank choose_low_rank(trial *t, size_t d, size_t most) {
  low_rank c = {.k = choose_up_to(t, most), .floor = choose_decades(t, -5, 1)};
  c.factor = normals(t, c.k * d);
  double *lengths = falling_values(t, c.k, 8);
  for (size_t r = 0; r < c.k; r++)
    for (size_t j = 0; j < d; j++) c.factor[r * d + j] *= lengths[r];
  if (c.k > 1 && choose(t, 4) == 0)
    for (size_t j = 0; j < d; j++) c.factor[d + j] = 0;
  if (c.k > 2 && choose(t, 4) == 0)
    for (size_t j = 0; j < d; j++) c.factor[2 * d + j] = c.factor[j];
  return c;
}

static low_rank nudged(trial *t, size_t d, low_rank c, double step) {
  size_t parts = 1 + choose(t, 3);
  c.factor = copy_of(t, c.k * d, c.factor);
  for (size_t e = 0; parts & 1 && e < c.k * d; e++) c.factor[e] *= 1 + step * normal(t);
  if (parts & 2) c.floor *= 1 + step;
  return c;
}

/* Another factor of the same covariance, up to rounding: its rows reversed, or rotated. */
static low_rank turned(trial *t, size_t d, low_rank c) {
  double *turn = orthonormal_rows(t, c.k, c.k);
  if (choose(t, 2))
    for (size_t e = 0; e < c.k * c.k; e++) turn[e] = e / c.k + e % c.k + 1 == c.k;
  wide *rows = product(t, c.k, c.k, d, widen(t, c.k * c.k, turn), widen(t, c.k * d, c.factor));
  c.factor = narrow(t, c.k * d, rows);
  return c;
}

/* κ is 1 + ‖F‖² / floor, for the worse of the two: the form has no units to scale away. */
static wide low_rank_condition(trial *t, size_t d, low_rank c) {
  return 1 + powl(norm_of(c.k * d, widen(t, c.k * d, c.factor)), 2) / c.floor;
}

static double low_rank_kl(trial *t, const pair *g, low_rank p, low_rank q) {
  describe_matrix(t, "factor of P", p.k, g->d, p.factor);
  describe_matrix(t, "factor of Q", q.k, g->d, q.factor);
  describe(t, "floors %.17g and %.17g\n", p.floor, q.floor);
  double kl = NAN;
  EXPECT_OK(t,
            aniso_kl_low_rank(g->d, g->mean_p, p.k, p.factor, p.floor, g->mean_q, q.k, q.factor,
                              q.floor, &kl, WORK(t, aniso_kl_low_rank_workspace(g->d, p.k, q.k))));
  describe(t, "KL %.17g\n", kl);
  EXPECT(t, kl >= 0);
  return kl;
}

/* By what factor the changes to the rows and the floor cancel in P - Q. In few dimensions, a random
   nudge can happen to be a small turn. */
static wide cancellation(size_t d, low_rank p, low_rank q) {
  wide net = 0, gross = 0;
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < d; j++) {
      wide sum = i == j ? (wide)p.floor - q.floor : 0, size = fabsl(sum);
      for (size_t r = 0; r < p.k; r++) {
        const double *x = p.factor + r * d, *y = q.factor + r * d;
        wide term = ((wide)x[i] - y[i]) * x[j] + y[i] * ((wide)x[j] - y[j]);
        sum += term;
        size += fabsl(term);
      }
      net += sum * sum;
      gross += size * size;
    }
  return gross > 0 ? sqrtl(gross / net) : 1;
}

/* One more row, of length about `step`, before or after the others. */
static low_rank padded(trial *t, size_t d, low_rank c, double step) {
  double *rows = normals(t, (c.k + 1) * d);
  size_t first = choose(t, 2) * d;
  for (size_t e = 0; e < (c.k + 1) * d; e++) rows[e] *= step;
  for (size_t e = 0; e < c.k * d; e++) rows[first + e] = c.factor[e];
  return (low_rank){c.k + 1, rows, c.floor};
}

static wide wanted_kl(trial *t, const pair *g, low_rank p, low_rank q) {
  size_t d = g->d;
  wide wanted = exact_kl(t, d, g->mean_p, exact_low_rank(t, d, p.k, p.factor, p.floor), g->mean_q,
                         exact_low_rank(t, d, q.k, q.factor, q.floor));
  describe(t, "wanted %.17Lg\n", wanted);
  return wanted;
}

static void low_rank_matches_mpfr(trial *t) {
  size_t d = t->size;
  double step = t->variant == APART ? 1 : choose_decades(t, t->variant == NEAR ? -16 : -11, -1);
  low_rank q = choose_low_rank(t, d, d + 2);
  double drop = choose(t, 3) ? 1 : choose_decades(t, -20, 0);
  q.floor *= drop;
  low_rank p = t->variant == APART ? choose_low_rank(t, d, d + 2) : nudged(t, d, q, step);
  if (t->variant == APART) p.floor *= drop;
  if (t->variant == PADDED) p = padded(t, d, p, sqrt(step * q.floor));
  if (t->variant == TURNED) p = turned(t, d, p);
  pair g = {.d = d};
  choose_means(t, g.d, step, &g.mean_p, &g.mean_q);
  int half = choose(t, 2) ? choose_int(t, drop < 1 ? -440 : -480, 505) : 0;
  scale_by_power_of_two(p.k * d, p.factor, half);
  scale_by_power_of_two(q.k * d, q.factor, half);
  if (g.mean_p) scale_by_power_of_two(d, g.mean_p, half);
  if (g.mean_q) scale_by_power_of_two(d, g.mean_q, half);
  p.floor = ldexp(p.floor, 2 * half);
  q.floor = ldexp(q.floor, 2 * half);
  wide wanted = wanted_kl(t, &g, p, q), error = low_rank_kl(t, &g, p, q) - wanted;
  wide condition = fmaxl(low_rank_condition(t, d, p), low_rank_condition(t, d, q));
  /* What rounding the factors' cells can do, however they are arranged. */
  wide change = order(d) * EPS * sqrtl(condition);
  expect_ratio(t, "error / (d ε √κ (KL + √KL))", error, change * (wanted + sqrtl(wanted) + change));
  if (t->variant == TURNED || t->variant == PADDED) return;
  wide cancelled = t->variant == NEAR ? fmaxl(1, cancellation(d, p, q) / 16) : 1;
  expect_ratio(t, RELATIVE_ERROR, error,
               order(d) * EPS * fmaxl(condition, cancelled * sqrtl(condition)) * wanted);
}

/* Q's factor is P's with one more row, so the KL is well conditioned however small the floor. */
static void one_more_row_keeps_every_digit(trial *t) {
  size_t d = t->size + 2;
  low_rank q = {.k = 1 + choose(t, d / 2), .floor = choose_decades(t, -40, 0)};
  q.factor = normals(t, q.k * d);
  low_rank p = {q.k - 1, q.factor, q.floor};
  pair g = {.d = d};
  wide wanted = wanted_kl(t, &g, p, q);
  expect_ratio(t, "relative error / (d ε)", low_rank_kl(t, &g, p, q) - wanted,
               order(d) * EPS * fmaxl(wanted, 1));
}

/* Each source of the KL in turn takes it past half of the largest double, and then past that. */
static void a_kl_that_fits_is_returned(trial *t) {
  size_t d = t->size + 1, source = choose(t, 4);
  double share = 0.55 + 0.4 * uniform(t) + (double)choose(t, 2), *row = filled(t, d, 0);
  wide twice = 2 * (wide)share * DBL_MAX;
  low_rank p = {.floor = 0x1p-600}, q = p;
  pair g = {.d = d};
  row[0] = (double)sqrtl(twice * q.floor);
  if (source == 0) p.floor = (double)(twice * q.floor / d);
  if (source == 1) p.k = 1, p.factor = row;
  if (source == 2) g.mean_p = row;
  if (source == 3) {
    p.floor = q.floor = DBL_MAX;
    g.mean_p = filled(t, d, 0), g.mean_q = filled(t, d, 0);
    g.mean_p[0] = (double)(sqrtl(twice * q.floor) / 2), g.mean_q[0] = -g.mean_p[0];
  }
  double *kl = blank(t, 1);
  aniso_status status =
      aniso_kl_low_rank(d, g.mean_p, p.k, p.factor, p.floor, g.mean_q, 0, NULL, q.floor, kl,
                        WORK(t, aniso_kl_low_rank_workspace(d, p.k, 0)));
  if (expect_ok_if_it_fits(t, status, twice / 2, 1, kl))
    expect_ratio(t, "relative error / ε", *kl - twice / 2, EPS * twice / 2);
}

/* Rows along the axes are exact, so they have a KL down to the limit on the floors. */
static void the_least_floors_have_a_value(trial *t) {
  size_t d = t->size + 2;
  int gap = choose(t, 4) ? choose_int(t, 1700, 2004) : choose_int(t, 2000, 2010);
  double *row = filled(t, d, 0), floor_q = ldexp(1, 1000 - gap), floor_p = 2 * floor_q, kl = NAN;
  row[choose(t, d)] = 0x1p500;
  EXPECT_STATUS(t,
                aniso_kl_low_rank(d, NULL, 1, row, floor_p, NULL, 1, row, floor_q, &kl,
                                  WORK(t, aniso_kl_low_rank_workspace(d, 1, 1))),
                gap <= 2004 ? ANISO_OK : ANISO_OVERFLOW);
  wide wanted = (d - 1) * (1 - logl(2)) / 2;
  if (gap <= 2004) expect_ratio(t, "relative error / ε", kl - wanted, EPS * wanted);
}

/* Factors that lie in a small subspace give the KL within it, plus the floors' outside it. */
static void low_rank_scales_to_long_rows(trial *t) {
  size_t d = t->size + 4, r = 4;
  low_rank p = choose_low_rank(t, r, 6), q = choose_low_rank(t, r, 6);
  double *gap = normals(t, r);
  wide wanted = exact_kl(t, r, gap, exact_low_rank(t, r, p.k, p.factor, p.floor), NULL,
                         exact_low_rank(t, r, q.k, q.factor, q.floor)) +
                (d - r) * exact_dense_kl(t, 1, NULL, &p.floor, NULL, &q.floor);
  wide *map = widen(t, r * d, orthonormal_rows(t, r, d));
  p.factor = narrow(t, p.k * d, product(t, p.k, r, d, widen(t, p.k * r, p.factor), map));
  q.factor = narrow(t, q.k * d, product(t, q.k, r, d, widen(t, q.k * r, q.factor), map));
  pair g = {.d = d, .mean_p = narrow(t, d, product(t, 1, r, d, widen(t, r, gap), map))};
  wide condition = fmaxl(low_rank_condition(t, d, p), low_rank_condition(t, d, q));
  expect_ratio(t, "relative error / (√d ε κ)", low_rank_kl(t, &g, p, q) - wanted,
               sqrtl(d) * EPS * condition * wanted);
}

static const property properties[] = {
    {"kl_low_rank.apart", low_rank_matches_mpfr, 7, 40, APART},
    {"kl_low_rank.near", low_rank_matches_mpfr, 7, 40, NEAR},
    {"kl_low_rank.turned", low_rank_matches_mpfr, 7, 40, TURNED},
    {"kl_low_rank.padded", low_rank_matches_mpfr, 7, 40, PADDED},
    {"kl_low_rank.one_more_row", one_more_row_keeps_every_digit, 10, 40, 0},
    {"kl_low_rank.near_max", a_kl_that_fits_is_returned, 3, 8, 0},
    {"kl_low_rank.least_floors", the_least_floors_have_a_value, 3, 8, 0},
    {"kl_low_rank.long", low_rank_scales_to_long_rows, 100, 40000, 0},
};

PROPERTY_MAIN(properties)
