/* The Gaussian KL. Errors are relative, in units of d ε κ, where κ is the condition number of Q with
   its diagonal scaled to 1. Only kl.narrow and the singular pairs let P's count, as ln det P must. */
#include "aniso.h"
#include "kernels/gaussian/singular.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/oracle.h"
#include "support/peer.h"
#include "support/runner.h"

static const char RELATIVE_ERROR[] = "relative error / (d ε κ)";

typedef struct {
  size_t d;
  double *mean_p, *p, *mean_q, *q;
} pair;

static aniso_status try_kl(trial *t, const pair *g, double *kl) {
  describe_matrix(t, "P", g->d, g->d, g->p);
  describe_matrix(t, "Q", g->d, g->d, g->q);
  describe_matrix(t, "mean of P", 1, g->d, g->mean_p);
  describe_matrix(t, "mean of Q", 1, g->d, g->mean_q);
  return aniso_kl(g->d, g->mean_p, g->p, g->mean_q, g->q, ANISO_DEFAULT_TOLERANCE, kl,
                  WORK(t, aniso_kl_workspace(g->d)));
}

static double kl_of(trial *t, const pair *g) {
  double kl = NAN;
  EXPECT_OK(t, try_kl(t, g, &kl));
  describe(t, "KL %.17g\n", kl);
  EXPECT(t, kl >= 0);
  return kl;
}

static void expect_kl(trial *t, const pair *g, wide wanted, wide condition) {
  double *kl = blank(t, 1);
  if (!expect_ok_if_it_fits(t, try_kl(t, g, kl), wanted, 1, kl)) return;
  describe(t, "KL %.17g, κ %.3Lg\n", *kl, condition);
  EXPECT(t, *kl >= 0);
  wide unit = order(g->d) * EPS * condition * wanted;
  expect_ratio(t, RELATIVE_ERROR, *kl - wanted, unit);
  if (t->with_peer)
    note_peer(t, RELATIVE_ERROR, peer_kl(t, g->d, g->mean_p, g->p, g->mean_q, g->q) - wanted, unit);
}

static void choose_pair_units(trial *t, pair *g, int bits) {
  double *units = choose(t, 3) ? choose_units(t, g->d, bits)
                               : filled(t, g->d, ldexp(1, choose(t, 2) ? bits : -bits));
  change_units(g->d, g->p, units);
  change_units(g->d, g->q, units);
  if (g->mean_p) scale_columns(1, g->d, g->mean_p, units);
  if (g->mean_q) scale_columns(1, g->d, g->mean_q, units);
}

/* Moves P toward Q until they differ by `step` of what they did, in every cell or in only one. */
static void draw_together(trial *t, pair *g, double step) {
  size_t d = g->d, i = choose(t, d), j = choose(t, d);
  bool one_cell = choose(t, 4) == 0 && step < 1e-9;
  describe(t, "step %g\n", step);
  for (size_t e = 0; e < d * d; e++)
    g->p[e] =
        g->q[e] + (one_cell && e != i * d + j && e != j * d + i ? 0 : step * (g->p[e] - g->q[e]));
}

enum { APART, NEAR, GRADED, COLLAPSED, INFLATED, NARROW };

static void dense_matches_mpfr(trial *t) {
  size_t d = t->size;
  pair g = {.d = d, .q = definite_matrix(t, d, choose(t, 4) ? 5 : 11)};
  g.p = definite_matrix(t, d, t->variant == NARROW ? 11 : 1);
  double step = 1;
  if (t->variant == NEAR || (t->variant == GRADED && choose(t, 2))) {
    step = choose_decades(t, -17, 0);
    draw_together(t, &g, step);
  }
  choose_means(t, g.d, step * choose_decades(t, -3, 1), &g.mean_p, &g.mean_q);
  if (t->variant == COLLAPSED || t->variant == INFLATED) {
    if (choose(t, 2)) g.p = copy_of(t, d * d, g.q);
    double *units = filled(t, d, 1);
    int reach = choose(t, 2) ? 20 : t->variant == INFLATED ? 520 : 480;
    for (size_t i = 0; i < d; i++)
      if (random_below(t, 3) == 0) units[i] = ldexp(1, -random_int(t, 0, reach));
    /* Shrinking Q is how P is inflated; the common factor keeps Q clear of subnormals. */
    scale_by_power_of_two(d * d, g.p, 100);
    scale_by_power_of_two(d * d, g.q, 100);
    double *shrunk = t->variant == COLLAPSED ? g.p : g.q;
    for (size_t i = 0; i < d; i++)
      for (size_t j = 0; j < d; j++)
        shrunk[i * d + j] = (double)((wide)shrunk[i * d + j] * units[i] * units[j]);
  }
  if (t->variant == GRADED) choose_pair_units(t, &g, choose(t, 2) ? 490 : 30);
  wide condition = equilibrated_condition(t, d, g.q, d);
  if (t->variant == NARROW) condition = fmaxl(condition, equilibrated_condition(t, d, g.p, d));
  expect_kl(t, &g, exact_dense_kl(t, d, g.mean_p, g.p, g.mean_q, g.q), condition);
}

static void dense_matches_lu(trial *t) {
  size_t d = t->size;
  pair g = {d, normals(t, d), definite_matrix(t, d, 2), NULL, definite_matrix(t, d, 2)};
  /* This keeps the KL large beside its terms, as the textbook formula needs. */
  scale_by_power_of_two(d * d, g.p, 3);
  expect_kl(t, &g, kl_by_lu(t, d, g.mean_p, g.p, g.q), equilibrated_condition(t, d, g.q, d));
}

/* KL(N(0, sQ) ‖ N(0, Q)) = d (s - 1 - ln s) / 2, which tests nearly equal pairs at sizes beyond MPFR's
   reach. Q has few bits, so sQ is exact, among the subnormals too. */
static void multiples_have_a_closed_form(trial *t) {
  size_t d = t->size;
  int bits = choose_int(t, 1, 30);
  double excess = ldexp(choose(t, 2) ? 1 : -1, -bits), one = 1, multiple = 1 + excess;
  pair g = {.d = d, .q = gram_of(t, d, d, integer_basis(t, d, d))};
  g.p = blank(t, d * d);
  for (size_t e = 0; e < d * d; e++) g.p[e] = multiple * g.q[e];
  wide condition = equilibrated_condition(t, d, g.q, d);
  int exponent = choose(t, 2) ? 0 : choose(t, 2) ? bits - 1074 : 1000;
  scale_by_power_of_two(d * d, g.p, exponent);
  scale_by_power_of_two(d * d, g.q, exponent);
  expect_kl(t, &g, d * exact_dense_kl(t, 1, NULL, &multiple, NULL, &one), condition);
}

/* The first coordinate's variances lie at the two ends of the range of doubles. */
static void extreme_variances_have_a_value(trial *t) {
  size_t d = t->size + 1;
  pair g = {.d = d, .p = filled(t, d * d, 0), .q = filled(t, d * d, 0)};
  for (size_t i = 0; i < d; i++) g.p[i * d + i] = g.q[i * d + i] = 1 + uniform(t);
  g.p[0] = ldexp(g.p[0], -choose_int(t, 1066, 1074));
  g.q[0] = ldexp(g.q[0], 1023);
  expect_kl(t, &g, exact_dense_kl(t, 1, NULL, g.p, NULL, g.q), 1);
  pair reverse = {.d = d, .p = g.q, .q = g.p};
  EXPECT(t, try_kl(t, &reverse, blank(t, 1)) == ANISO_OVERFLOW);
}

/* A variance or a mean puts the KL between half the largest double and the whole of it. */
static void nearly_largest_kls_fit(trial *t) {
  size_t d = t->size + 1, i = choose(t, d);
  double *p = filled(t, d, 0.5), *q = filled(t, d, 0.5), *mean = filled(t, d, 0), kl = NAN;
  double large = choose_real(t, 0.6, 0.99) * DBL_MAX;
  if (choose(t, 2))
    p[i] = large;
  else
    mean[i] = sqrt(large);
  pair g = {d, mean, filled(t, d * d, 0), NULL, filled(t, d * d, 0)};
  for (size_t j = 0; j < d; j++) {
    g.p[j * d + j] = p[j];
    g.q[j * d + j] = q[j];
  }
  expect_kl(t, &g, large, 1);
  EXPECT_OK(t, aniso_kl_diagonal(d, mean, p, NULL, q, &kl));
  expect_ratio(t, RELATIVE_ERROR, kl - (wide)large, EPS * large);
}

static void equal_gaussians_give_zero(trial *t) {
  size_t d = t->size;
  pair g = {.d = d, .mean_p = normals(t, d), .p = any_matrix(t, d)};
  g.mean_q = copy_of(t, d, g.mean_p);
  g.q = copy_of(t, d * d, g.p);
  EXPECT(t, kl_of(t, &g) == 0);
}

/* Small integers, so that images under integer maps are exact. */
static pair integer_pair(trial *t, size_t d) {
  pair g = {d, small_integers(t, d, 4), gram_of(t, d, d, integer_basis(t, d, d)),
            small_integers(t, d, 4), gram_of(t, d, d, integer_basis(t, d, d))};
  if (choose(t, 3) > 0) return g;
  for (size_t e = 0; e < d * d; e++) {
    g.q[e] = ldexp(g.q[e], d < 12 ? 22 : 8);
    g.p[e] += g.q[e];
  }
  return g;
}

static double *congruent(trial *t, size_t r, size_t d, const wide *map, const double *a) {
  wide *half = product(t, r, r, d, widen(t, r * r, a), map);
  return narrow(t, d * d, product(t, d, r, d, transposed(t, r, d, map), half));
}

/* The image of a pair under x ↦ x B + shift, for B of g->d independent rows of length d. */
static pair affine_image(trial *t, const pair *g, size_t d, const double *basis) {
  size_t r = g->d;
  wide *map = widen(t, r * d, basis);
  pair image = {d, narrow(t, d, product(t, 1, r, d, widen(t, r, g->mean_p), map)),
                congruent(t, r, d, map, g->p),
                narrow(t, d, product(t, 1, r, d, widen(t, r, g->mean_q), map)),
                congruent(t, r, d, map, g->q)};
  for (size_t i = 0; i < d; i++) {
    double shift = random_int(t, -1000, 1000);
    image.mean_p[i] += shift;
    image.mean_q[i] += shift;
  }
  return image;
}

static wide pair_condition(trial *t, const pair *g, size_t rank) {
  return fmaxl(equilibrated_condition(t, g->d, g->p, rank),
               equilibrated_condition(t, g->d, g->q, rank));
}

static void affine_maps_change_nothing(trial *t) {
  size_t d = t->size;
  pair g = integer_pair(t, d), image = affine_image(t, &g, d, integer_basis(t, d, d));
  wide condition = fmaxl(pair_condition(t, &g, d), pair_condition(t, &image, d));
  if (condition > 1e11) skip_trial(t);
  choose_pair_units(t, &image, choose_int(t, 0, 400));
  expect_kl(t, &image, kl_of(t, &g), condition);
}

static void shared_support_gives_the_kl_within_it(trial *t) {
  size_t d = t->size, rank = choose(t, d);
  pair g = integer_pair(t, rank);
  if (choose(t, 3) == 0) scale_by_power_of_two(rank * rank, g.p, choose_int(t, -200, 150));
  pair image = affine_image(t, &g, d, integer_basis(t, rank, d));
  wide condition = pair_condition(t, &image, rank);
  if (condition > 1e11) skip_trial(t);
  if (choose(t, 2)) choose_pair_units(t, &image, choose_int(t, 0, 400));
  expect_kl(t, &image, exact_dense_kl(t, rank, g.mean_p, g.p, g.mean_q, g.q), condition);
}

/* Singular only up to rounding, as covariances from too few samples are. */
static void rounded_support_is_still_shared(trial *t) {
  size_t d = t->size, rank = choose(t, d);
  pair g = {rank, normals(t, rank), definite_matrix(t, rank, 1), filled(t, rank, 0),
            definite_matrix(t, rank, 1)};
  scale_by_power_of_two(rank * rank, g.p, 5);
  wide *map = widen(t, rank * d, orthonormal_rows(t, rank, d));
  pair image = {d, narrow(t, d, product(t, 1, rank, d, widen(t, rank, g.mean_p), map)),
                congruent(t, rank, d, map, g.p), NULL, congruent(t, rank, d, map, g.q)};
  expect_kl(t, &image, exact_dense_kl(t, rank, g.mean_p, g.p, NULL, g.q),
            pair_condition(t, &image, rank));
}

static void different_supports_give_infinity(trial *t) {
  size_t d = t->size + 2, rank = 1 + choose(t, d - 1), fault = choose(t, 4);
  double *basis = integer_basis(t, rank + 1, d), *last = basis + rank * d;
  pair g = {d, NULL, gram_of(t, rank, d, basis), NULL, gram_of(t, rank, d, basis)};
  if (fault == 0) g.p = gram_of(t, rank + 1, d, basis);
  if (fault == 1) g.q = gram_of(t, rank + 1, d, basis);
  if (fault == 2) g.p = gram_of(t, rank, d, basis + d);
  if (fault == 3) {
    /* Off the support by a little of its length, or wholly, and by more than rounding could be. */
    double along = (double)choose(t, 2) * 1000, length = choose_decades(t, -2, 20);
    g.mean_p = blank(t, d);
    for (size_t i = 0; i < d; i++) g.mean_p[i] = length * (last[i] + along * basis[i]);
  }
  describe(t, "rank %zu, fault %zu\n", rank, fault);
  if (choose(t, 2)) choose_pair_units(t, &g, choose_int(t, 0, 400));
  EXPECT(t, kl_of(t, &g) == INFINITY);
}

/* Whatever ranks the rule proposes, no direction of the support is dropped, and none is added. */
static void wrong_ranks_are_corrected(trial *t) {
  size_t d = t->size + 1, rank = 1 + choose(t, d);
  pair g = integer_pair(t, rank), image = affine_image(t, &g, d, integer_basis(t, rank, d));
  if (pair_condition(t, &image, rank) > 1e4) skip_trial(t);
  support_margins within = margins_by_rule(d, ANISO_DEFAULT_TOLERANCE, 0, noise_of_doubles(d), 0);
  size_t proposed_p = choose(t, rank), proposed_q = choose_up_to(t, d);
  double kl = NAN;
  EXPECT_OK(t, aniso_kl_singular(d, image.mean_p, image.p, proposed_p, image.mean_q, image.q,
                                 proposed_q, within, &kl, NULL, blank(t, aniso_kl_workspace(d))));
  wide wanted = exact_dense_kl(t, rank, g.mean_p, g.p, g.mean_q, g.q);
  expect_ratio(t, RELATIVE_ERROR, kl - wanted,
               order(d) * EPS * pair_condition(t, &image, rank) * wanted);
}

static void diagonal_matches_mpfr(trial *t) {
  size_t d = t->size;
  pair g = {.d = d, .p = blank(t, d), .q = blank(t, d)};
  double step = choose_decades(t, -17, 1);
  choose_means(t, g.d, step, &g.mean_p, &g.mean_q);
  int reach = choose(t, 2) ? 0 : 535, apart = choose(t, 3) ? 0 : choose_int(t, 0, 2000);
  wide wanted = 0;
  for (size_t i = 0; i < d; i++) {
    int half = random_int(t, -reach, reach * 510 / 535);
    g.q[i] = ldexp(1 + uniform(t), 2 * half);
    g.p[i] = g.q[i] * exp(step * normal(t));
    g.p[i] = fmin(DBL_MAX, fmax(DBL_TRUE_MIN, ldexp(g.p[i], random_int(t, -apart, apart / 2))));
    double means[2] = {0, 0};
    if (g.mean_p) means[0] = g.mean_p[i] = ldexp(g.mean_p[i], half);
    if (g.mean_q) means[1] = g.mean_q[i] = ldexp(g.mean_q[i], half);
    if (means[0] == means[1] && random_below(t, 8) == 0)
      g.p[i] = g.q[i] = 0;
    else
      wanted += exact_dense_kl(t, 1, means, g.p + i, means + 1, g.q + i);
  }
  describe_matrix(t, "P", 1, d, g.p);
  describe_matrix(t, "Q", 1, d, g.q);
  double *kl = blank(t, 1);
  if (expect_ok_if_it_fits(t, aniso_kl_diagonal(d, g.mean_p, g.p, g.mean_q, g.q, kl), wanted, 1,
                           kl))
    expect_ratio(t, "relative error / (√d ε)", *kl - wanted, sqrtl(d) * EPS * wanted);
}

static void diagonal_supports_must_agree(trial *t) {
  size_t d = t->size + 1, i = choose(t, d), fault = choose(t, 3);
  double *p = filled(t, d, 2), *q = filled(t, d, 3), *mean = filled(t, d, 0), kl = NAN;
  if (fault != 0) p[i] = 0;
  if (fault != 1) q[i] = 0;
  if (fault == 2) mean[i] = choose_decades(t, -320, 300);
  EXPECT_OK(t, aniso_kl_diagonal(d, NULL, p, mean, q, &kl));
  EXPECT(t, kl == INFINITY);
}

static const property properties[] = {
    {"kl.lu", dense_matches_lu, 12, 270, 0},
    {"kl.apart", dense_matches_mpfr, 7, 40, APART},
    {"kl.near", dense_matches_mpfr, 7, 70, NEAR},
    {"kl.graded", dense_matches_mpfr, 7, 40, GRADED},
    {"kl.collapsed", dense_matches_mpfr, 7, 40, COLLAPSED},
    {"kl.inflated", dense_matches_mpfr, 7, 40, INFLATED},
    {"kl.narrow", dense_matches_mpfr, 7, 40, NARROW},
    {"kl.multiples", multiples_have_a_closed_form, 10, 140, 0},
    {"kl.extreme", extreme_variances_have_a_value, 4, 4, 0},
    {"kl.largest", nearly_largest_kls_fit, 6, 40, 0},
    {"kl.equal", equal_gaussians_give_zero, 12, 70, 0},
    {"kl.affine", affine_maps_change_nothing, 10, 70, 0},
    {"kl.shared_support", shared_support_gives_the_kl_within_it, 10, 70, 0},
    {"kl.rounded_support", rounded_support_is_still_shared, 10, 70, 0},
    {"kl.other_support", different_supports_give_infinity, 10, 70, 0},
    {"kl.wrong_proposal", wrong_ranks_are_corrected, 10, 40, 0},
    {"kl_diagonal.mpfr", diagonal_matches_mpfr, 10, 1100, 0},
    {"kl_diagonal.other_support", diagonal_supports_must_agree, 20, 1100, 0},
};

PROPERTY_MAIN(properties)
