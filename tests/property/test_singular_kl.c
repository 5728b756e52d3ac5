/* The KL of singular pairs whose cells are rounded, where the choice of pivots shows. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/runner.h"

#define BY_RULE ANISO_DEFAULT_TOLERANCE

typedef struct {
  size_t d;
  double *gap, *p, *q;
  aniso_precision precision;
  double tolerance;
} pair;

static aniso_status try_kl(trial *t, const pair *g, double *kl) {
  describe_matrix(t, "P", g->d, g->d, g->p);
  describe_matrix(t, "Q", g->d, g->d, g->q);
  return aniso_kl_rounded(g->d, g->gap, g->p, g->precision, NULL, g->q, g->precision, g->tolerance,
                          kl, NULL, NULL, NULL, WORK(t, aniso_kl_workspace(g->d)));
}

static double kl_of(trial *t, const pair *g) {
  double kl = NAN;
  EXPECT_OK(t, try_kl(t, g, &kl));
  describe(t, "KL %.17g\n", kl);
  return kl;
}

/* Q's support is any, or is that of shares which sum to 1, where every pivot is a tie. */
static pair singular_pair(trial *t, size_t d) {
  bool shares = choose(t, 3) == 0;
  size_t rank = shares ? d - 1 : 1 + choose(t, d - 1), rows = shares ? d : rank;
  double *basis = shares ? blank(t, d * d) : orthonormal_rows(t, rank, d);
  for (size_t e = 0; shares && e < d * d; e++) basis[e] = (e / d == e % d) - 1 / (double)d;
  if (choose(t, 2)) scale_columns(rows, d, basis, choose_units(t, d, 2));
  pair g = {.d = d, .gap = copy_of(t, d, basis), .q = gram_of(t, rows, d, basis)};
  for (size_t i = 0; i < rows; i++) {
    double stretch = 1.5 + uniform(t);
    for (size_t j = 0; j < d; j++) basis[i * d + j] *= stretch;
  }
  g.p = gram_of(t, rows, d, basis);
  return g;
}

enum { DECIMALS, FLOATS, OWN_TOLERANCE };

static pair rounded_pair(trial *t) {
  pair g = singular_pair(t, t->size + 2);
  bool cut = t->variant == DECIMALS;
  for (size_t e = 0; e < g.d * g.d; e++) {
    g.p[e] = cut ? rint(g.p[e] * 1e4) / 1e4 : (double)(float)g.p[e];
    g.q[e] = cut ? rint(g.q[e] * 1e4) / 1e4 : (double)(float)g.q[e];
  }
  g.precision =
      cut ? (aniso_precision){0, 0.5, 5e-5} : (aniso_precision){ANISO_FLOAT_ROUNDING, 0, 0};
  g.tolerance = t->variant == OWN_TOLERANCE ? 1e-5 : BY_RULE;
  return g;
}

static void expect_same_kl(trial *t, const pair *g, const pair *changed) {
  /* Other pivots move the KL by 1e-4 or 1e-7. A cut may also leave a barely definite pair. */
  double share = t->variant == DECIMALS ? 1e-7 : 1e-10, wanted = 0, kl = 0;
  aniso_status status = try_kl(t, g, &wanted);
  EXPECT_STATUS(t, try_kl(t, changed, &kl), status);
  describe(t, "KL %.17g, and then %.17g\n", wanted, kl);
  EXPECT(t, isfinite(wanted) ? fabs(kl - wanted) <= share * wanted : kl == wanted);
}

static double *nudged(trial *t, size_t d, const double *a) {
  double *b = blank(t, d * d);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++)
      b[i * d + j] = b[j * d + i] = a[i * d + j] * (1 + random_int(t, -2, 2) * DBL_EPSILON);
  return b;
}

static void last_bits_change_nothing(trial *t) {
  pair g = rounded_pair(t), changed = g;
  changed.p = nudged(t, g.d, g.p);
  changed.q = nudged(t, g.d, g.q);
  expect_same_kl(t, &g, &changed);
}

static double *reversed(trial *t, size_t count, const double *x) {
  double *y = blank(t, count);
  for (size_t e = 0; e < count; e++) y[e] = x[count - 1 - e];
  return y;
}

static void the_order_of_coordinates_changes_nothing(trial *t) {
  pair g = rounded_pair(t), changed = g;
  changed.gap = reversed(t, g.d, g.gap);
  changed.p = reversed(t, g.d * g.d, g.p);
  changed.q = reversed(t, g.d * g.d, g.q);
  expect_same_kl(t, &g, &changed);
}

/* Rank 1 at four decimals. The small variances, 0.00021 and 0.00014, have lost their ratio. */
static void the_precise_coordinate_gives_the_kl(trial *t) {
  double p[] = {0.0002, 0.0177, 0.0177, 1.5}, q[] = {0.0001, 0.0118, 0.0118, 1};
  pair g = {2, NULL, p, q, {0, 0.5, 5e-5}, BY_RULE};
  if (choose(t, 2)) {
    g.p = reversed(t, 4, p);
    g.q = reversed(t, 4, q);
  }
  EXPECT(t, fabs(kl_of(t, &g) - (0.5 - log(1.5)) / 2) < 1e-4);
}

static void a_gaussian_is_itself_at_any_tolerance(trial *t) {
  pair g = singular_pair(t, t->size + 2);
  g.gap = NULL;
  g.q = copy_of(t, g.d * g.d, g.p);
  g.tolerance = choose(t, 2) ? 0 : choose_decades(t, -20, -2);
  EXPECT(t, kl_of(t, &g) == 0);
}

/* Each variance is a power of four, so that no step rounds. */
static void exact_cells_need_no_tolerance(trial *t) {
  size_t d = t->size + 2;
  pair g = {.d = d, .p = filled(t, d * d, 4), .q = filled(t, d * d, 1)};
  double *units = choose_units(t, d, 20);
  change_units(d, g.p, units);
  change_units(d, g.q, units);
  expect_ratio(t, "error / ε", kl_of(t, &g) - (3 - logl(4)) / 2, EPS);
}

static const property properties[] = {
    {"singular_kl.nudged_decimals", last_bits_change_nothing, 8, 40, DECIMALS},
    {"singular_kl.nudged_floats", last_bits_change_nothing, 8, 40, FLOATS},
    {"singular_kl.nudged_tolerance", last_bits_change_nothing, 8, 40, OWN_TOLERANCE},
    {"singular_kl.reversed", the_order_of_coordinates_changes_nothing, 8, 40, DECIMALS},
    {"singular_kl.precise", the_precise_coordinate_gives_the_kl, 0, 0, 0},
    {"singular_kl.itself", a_gaussian_is_itself_at_any_tolerance, 20, 40, 0},
    {"singular_kl.exact", exact_cells_need_no_tolerance, 8, 40, 0},
};

PROPERTY_MAIN(properties)
