/* The routes of the distance for a definite pair. For a definite T, P and Q = T P T are
   ‖(T - I) P^½‖ apart, and with cells of few digits all of that is exact. The linker's --wrap
   counts the decompositions, and makes them fail. */
#include "aniso.h"
#include "support/catalogue.h"
#include "support/runner.h"

enum { LEAST_TRIANGULAR = 16, LEAST_FAR = 48 };

static int eigenproblems, polar_factors, factorisations, failing_factorisation;
static bool values_fail;

bool __real_aniso_eigen(size_t n, double *a, bool relative, double *v, double *work);
bool __real_aniso_cholesky(size_t n, const double *a, double *l);
bool __real_aniso_polar(size_t n, double *m, double *work);
bool __real_aniso_singular_values(size_t n, double *m, double *values, double *work);

bool __wrap_aniso_eigen(size_t n, double *a, bool relative, double *v, double *work) {
  eigenproblems++;
  return __real_aniso_eigen(n, a, relative, v, work);
}

bool __wrap_aniso_cholesky(size_t n, const double *a, double *l) {
  return __real_aniso_cholesky(n, a, l) && ++factorisations != failing_factorisation;
}

bool __wrap_aniso_polar(size_t n, double *m, double *work) {
  polar_factors++;
  return __real_aniso_polar(n, m, work);
}

bool __wrap_aniso_singular_values(size_t n, double *m, double *values, double *work) {
  return __real_aniso_singular_values(n, m, values, work) && !values_fail;
}

typedef struct {
  size_t d;
  double *p, *q;
  wide square, traces;
} pair;

/* T is I + CᵀC / 2^halvings, and P's condition number reaches 1e5. */
static pair transported(trial *t, size_t d, int halvings) {
  size_t cells = d * d, rank = 1 + choose(t, 2 * d);
  double *p = gram_of(t, rank, d, small_integers(t, rank * d, choose_int(t, 1, 8)));
  double *move = gram_of(t, d, d, small_integers(t, cells, 1));
  scale_by_power_of_two(cells, move, -halvings);
  for (size_t e = 0; e < cells; e += d + 1) p[e] += 1;
  wide *map = widen(t, cells, move), *moved = row_products(t, d, d, d, map, widen(t, cells, p));
  pair made = {d, p, NULL, 0, 0};
  for (size_t e = 0; e < cells; e++) {
    made.square += moved[e] * map[e];
    moved[e] += p[e];
    map[e] += e % (d + 1) == 0;
  }
  wide *q = row_products(t, d, d, d, moved, map);
  made.q = narrow(t, cells, q);
  for (size_t e = 0; e < cells; e++) EXPECT(t, made.q[e] == q[e]);
  made.traces = trace_of(d, widen(t, cells, p)) + trace_of(d, q);
  return made;
}

/* The unit has no condition number in it, and only the root of the order. */
static void expect_distance(trial *t, pair two, int half_exponent) {
  size_t d = two.d;
  scale_by_power_of_two(d * d, two.p, 2 * half_exponent);
  scale_by_power_of_two(d * d, two.q, 2 * half_exponent);
  bool swapped = choose(t, 2);
  double distance = NAN;
  eigenproblems = polar_factors = factorisations = 0;
  aniso_status status =
      aniso_distance(d, NULL, swapped ? two.q : two.p, NULL, swapped ? two.p : two.q,
                     ANISO_DEFAULT_TOLERANCE, &distance, WORK(t, aniso_distance_workspace(d)));
  failing_factorisation = 0;
  values_fail = false;
  EXPECT_OK(t, status);
  expect_ratio(t, "error / (ε √(d tr))", ldexpl(distance, -half_exponent) - sqrtl(two.square),
               sqrtl(order(d)) * EPS * sqrtl(two.traces));
}

/* Only a near pair has an eigenproblem, that of the covariance midway. */
static void a_definite_pair_needs_no_eigenvectors(trial *t) {
  pair two = transported(t, LEAST_TRIANGULAR + t->size, choose_int(t, 3, 16));
  expect_distance(t, two, choose_int(t, -180, 180));
  EXPECT(t, eigenproblems <= 1 && (two.d >= LEAST_FAR || polar_factors == 1));
}

static void only_a_far_pair_spares_the_polar_factor(trial *t) {
  pair two = transported(t, LEAST_FAR + t->size, choose_int(t, 5, 9));
  expect_distance(t, two, choose_int(t, -180, 180));
  wide cancelled = two.traces / two.square;
  if (fabsl(cancelled - 64) > 1e-9) EXPECT(t, polar_factors == (cancelled > 64));
}

/* The first two factorisations are the rule's. */
static void each_route_falls_back(trial *t) {
  pair two = transported(t, LEAST_FAR + t->size, 5);
  size_t fault = choose(t, 3);
  values_fail = fault == 0;
  failing_factorisation = fault == 1 ? choose_int(t, 3, 4) : 0;
  expect_distance(t, two, fault == 2 ? (choose(t, 2) ? 300 : -300) : 0);
  EXPECT(t, polar_factors == 1 && eigenproblems == (fault == 0 ? 0 : 2));
}

/* A pair in mixed units that differs in the small ones alone. */
static void small_coordinates_keep_their_digits(trial *t) {
  size_t small = LEAST_TRIANGULAR / 2 + t->size, d = 2 * small;
  pair part = transported(t, small, choose_int(t, 3, 16));
  double *large = transported(t, small, 3).p, *p = filled(t, d * d, 0), *q = filled(t, d * d, 0);
  int exponent = choose_int(t, 0, 14);
  for (size_t e = 0; e < small * small; e++) {
    size_t at = 2 * (e / small * d + e % small);
    p[at] = part.p[e], q[at] = part.q[e];
    p[at + d + 1] = q[at + d + 1] = ldexp(large[e], exponent);
  }
  double distance = NAN;
  EXPECT_OK(t, aniso_distance(d, NULL, p, NULL, q, ANISO_DEFAULT_TOLERANCE, &distance,
                              WORK(t, aniso_distance_workspace(d))));
  expect_ratio(t, "error / (d ε √tr) of the small part", distance - sqrtl(part.square),
               order(d) * EPS * sqrtl(part.traces));
}

static const property properties[] = {
    {"distance.triangular", a_definite_pair_needs_no_eigenvectors, 6, 50, 0},
    {"distance.far", only_a_far_pair_spares_the_polar_factor, 2, 18, 0},
    {"distance.fallback", each_route_falls_back, 0, 0, 0},
    {"distance.units", small_coordinates_keep_their_digits, 4, 18, 0},
};

PROPERTY_MAIN(properties)
