/* The Poisson step's KL and the inverse of the binary kl against MPFR, and the accountant's sums. */
#include <float.h>
#include <math.h>
#include <mpfr.h>

#include "aniso/account.h"
#include "support/runner.h"

#define NEAREST MPFR_RNDN
#define FORWARD ANISO_POSTERIOR_FROM_PRIOR
#define REVERSE ANISO_PRIOR_FROM_POSTERIOR

enum { BITS = 320, REACH = 12, PANELS_PER_UNIT = 4 };

typedef struct {
  aniso_kl_direction direction;
  size_t batch, samples;
} mixture;

static double rate_of(mixture m) { return (double)m.batch / (double)m.samples; }

/* Rates near 0, near 1 and in between. */
static mixture choose_mixture(trial *t) {
  size_t kind = choose(t, 4), samples = 2 + (size_t)choose_decades(t, 0, kind < 2 ? 3 : 18);
  size_t few = 1 + choose(t, samples < 100 ? samples - 1 : 99);
  mixture m = {(aniso_kl_direction)choose(t, 2), kind % 2 ? few : samples - few, samples};
  describe(t, "direction %d, batch %zu of %zu\n", m.direction, m.batch, m.samples);
  return m;
}

/* With eta = batch, s is the cost. */
static double step_kl(trial *t, mixture m, double s) {
  double kl;
  EXPECT_OK(t, aniso_poisson_step_kl(m.direction, (double)m.batch, m.batch, m.samples, s, &kl));
  return kl;
}

static void add_density(mpfr_ptr sum, mpfr_srcptr mean, size_t count, size_t samples, double x) {
  MPFR_DECL_INIT(term, BITS);
  mpfr_sub_d(term, mean, x, NEAREST);
  mpfr_sqr(term, term, NEAREST);
  mpfr_div_si(term, term, -2, NEAREST);
  mpfr_exp(term, term, NEAREST);
  mpfr_mul_ui(term, term, count, NEAREST);
  mpfr_div_ui(term, term, samples, NEAREST);
  mpfr_add(sum, sum, term, NEAREST);
}

/* u ln(u/v) - u + v for the two densities, less their factor 1/√(2π). */
static long double divergence_at(mixture m, double s, double x) {
  MPFR_DECL_INIT(mean, BITS);
  MPFR_DECL_INIT(normal_density, BITS);
  MPFR_DECL_INIT(mixed, BITS);
  MPFR_DECL_INIT(term, BITS);
  mpfr_set_zero(mean, 1);
  mpfr_set_zero(normal_density, 1);
  add_density(normal_density, mean, 1, 1, x);
  mpfr_mul_ui(mixed, normal_density, m.samples - m.batch, NEAREST);
  mpfr_div_ui(mixed, mixed, m.samples, NEAREST);
  mpfr_set_d(mean, s, NEAREST);
  mpfr_sqrt(mean, mean, NEAREST);
  add_density(mixed, mean, m.batch, m.samples, x);
  mpfr_ptr u = m.direction == FORWARD ? mixed : normal_density;
  mpfr_ptr v = m.direction == FORWARD ? normal_density : mixed;
  mpfr_div(term, u, v, NEAREST);
  mpfr_log(term, term, NEAREST);
  mpfr_fms(term, term, u, u, NEAREST);
  mpfr_add(term, term, v, NEAREST);
  return mpfr_get_ld(term, NEAREST);
}

/* By three-point Gauss-Legendre panels, within REACH of either mean. */
static long double true_kl(mixture m, double s) {
  double a = sqrt(s), width = 1.0 / PANELS_PER_UNIT, side = sqrt(0.15) * width;
  long double sum = 0;
  for (int panel = -REACH * PANELS_PER_UNIT; panel < (a + REACH) * PANELS_PER_UNIT; panel++) {
    double x = panel * width;
    if (x > REACH && x < a - REACH) continue;
    sum += 5 * divergence_at(m, s, x - side) + 8 * divergence_at(m, s, x) +
           5 * divergence_at(m, s, x + side);
  }
  return sum * width / 18 / sqrtl(2 * acosl(-1));
}

static void step_is_just_above_the_integral(trial *t) {
  static const double seams[] = {0x1p-7, 1, 16, 400};
  mixture m = choose_mixture(t);
  size_t kind = choose(t, 4);
  double s = kind == 0   ? choose_decades(t, -25, 5)
             : kind == 1 ? seams[choose(t, COUNT(seams))] * (choose(t, 2) ? 1 : 1 + 1e-9)
                         : choose_decades(t, -2.2, 2.8);
  double kl = step_kl(t, m, s);
  long double exact = true_kl(m, s);
  describe(t, "s %.17g: %.17g against %.17Lg\n", s, kl, exact);
  EXPECT(t, kl <= rate_of(m) * s / 2 && kl <= 1.01 * exact);
  EXPECT(t, kl >= exact || (kl == rate_of(m) * s / 2 && kl >= exact * (1 - 1e-13)));
}

static void step_has_its_limits(trial *t) {
  mixture m = choose_mixture(t), full = {m.direction, m.samples, m.samples};
  double q = rate_of(m), tiny = choose_decades(t, -250, -20), huge = choose_decades(t, 12, 308);
  double absent = (double)(m.samples - m.batch) / (double)m.samples;
  double ceiling = q < 0.5 ? -log1p(-q) : -log(absent), any = choose_decades(t, -300, 300);
  describe(t, "tiny %g, huge %g\n", tiny, huge);
  EXPECT(t, fabs(step_kl(t, m, tiny) / (q * q * tiny / 2) - 1) < 1e-8);
  EXPECT(t,
         fabs(step_kl(t, m, huge) / (m.direction == FORWARD ? q * huge / 2 : ceiling) - 1) < 1e-8);
  EXPECT(t, step_kl(t, m, INFINITY) == (m.direction == FORWARD ? INFINITY : step_kl(t, m, huge)));
  EXPECT(t, step_kl(t, m, 0) == 0 && step_kl(t, m, 1e-300) > 0);
  EXPECT(t, step_kl(t, full, any) == any / 2 && step_kl(t, full, INFINITY) == INFINITY);
}

static void step_depends_on_s_alone(trial *t) {
  mixture m = choose_mixture(t);
  double s = choose_decades(t, -4, 3), kl;
  int power = choose_int(t, -480, 480);
  EXPECT_OK(t, aniso_poisson_step_kl(m.direction, ldexp((double)m.batch, power), m.batch, m.samples,
                                     ldexp(s, -2 * power), &kl));
  EXPECT(t, kl == step_kl(t, m, s));
  EXPECT_OK(t, aniso_poisson_step_kl(FORWARD, DBL_TRUE_MIN, 2, 3, INFINITY, &kl));
  EXPECT(t, kl == INFINITY);
  EXPECT_OK(t, aniso_poisson_step_kl(FORWARD, DBL_MAX, m.batch, m.samples, 0, &kl));
  EXPECT(t, kl == 0);
}

/* The sign of kl(x‖y) - target, from the definition. */
static int compare_binary_kl(double x, double y, double target) {
  enum { WIDE = 1400 };
  MPFR_DECL_INIT(sum, WIDE);
  MPFR_DECL_INIT(u, WIDE);
  MPFR_DECL_INIT(v, WIDE);
  mpfr_set_zero(sum, 1);
  for (int heads = 0; heads < 2; heads++) {
    mpfr_set_d(u, heads ? x : -x, NEAREST);
    mpfr_set_d(v, heads ? y : -y, NEAREST);
    mpfr_add_si(u, u, !heads, NEAREST);
    mpfr_add_si(v, v, !heads, NEAREST);
    if (mpfr_zero_p(u)) continue;
    mpfr_div(v, u, v, NEAREST);
    mpfr_log(v, v, NEAREST);
    mpfr_fma(sum, u, v, sum, NEAREST);
  }
  return mpfr_cmp_d(sum, target);
}

static void inverse_is_just_above(trial *t) {
  const double errors[] = {0, DBL_TRUE_MIN, choose_decades(t, -300, 0), choose_real(t, 0, 1),
                           1 - choose_decades(t, -15, 0)};
  double train = errors[choose(t, COUNT(errors))], risk;
  double kl = choose_decades(t, choose(t, 2) ? -300 : -6, 2);
  describe(t, "train %a, kl %a\n", train, kl);
  EXPECT_OK(t, aniso_invert_binary_kl(train, kl, &risk));
  double below = risk * (1 - 4 * DBL_EPSILON);
  EXPECT(t, risk > train && risk <= 1 && compare_binary_kl(train, risk, kl) >= 0);
  EXPECT(t, below <= train || compare_binary_kl(train, below, kl * (1 + 1e-8)) < 0);
  EXPECT_OK(t, aniso_invert_binary_kl(train, 0, &risk));
  EXPECT(t, risk == train);
  EXPECT_OK(t, aniso_invert_binary_kl(train, INFINITY, &risk));
  EXPECT(t, risk == 1);
  EXPECT_OK(t, aniso_invert_binary_kl(1, kl, &risk));
  EXPECT(t, risk == 1);
}

static bool near(double got, double wanted) { return fabs(got - wanted) <= 1e-8 * fabs(wanted); }

static void charge(trial *t, mixture m, size_t steps, size_t n, const double *s, double *totals) {
  EXPECT_OK(t, aniso_account_charge(m.direction, (double)m.batch, m.batch, m.samples, steps, n, s,
                                    totals));
}

/* The variance of a mean is half the mean squared difference of two examples, over n. */
static void a_reused_sample_is_one_sample(trial *t) {
  mixture m = choose_mixture(t);
  size_t n = t->size + 2, steps = 1 + choose(t, 30);
  double *s = blank(t, n), *kls = blank(t, n), *totals = filled(t, n, 0), mean = 0, variance = 0;
  for (size_t i = 0; i < n; i++) {
    s[i] = exp(3 * normal(t) - 3);
    kls[i] = step_kl(t, m, s[i]);
    mean += kls[i] / (double)n;
    for (size_t j = 0; j < i; j++)
      variance += pow((kls[i] - kls[j]) / (double)n, 2) / (double)(n - 1);
  }
  aniso_account reused = {0}, fresh = {0};
  for (size_t step = 0; step < steps; step++) EXPECT_OK(t, aniso_account_add(&fresh, n, kls));
  charge(t, m, steps - 1, n, s, totals);
  charge(t, m, 1, n, s, totals);
  charge(t, m, 0, n, filled(t, n, INFINITY), totals);
  EXPECT_OK(t, aniso_account_add(&reused, n, totals));
  EXPECT(t, near(fresh.kl, (double)steps * mean) && near(reused.kl, fresh.kl));
  EXPECT(t, near(fresh.variance, (double)steps * variance));
  EXPECT(t, near(reused.variance, (double)steps * fresh.variance));
}

static aniso_bounds bounds_of(trial *t, aniso_account account, aniso_kl_direction direction,
                              double range, double train) {
  aniso_bounds bounds;
  EXPECT_OK(t, aniso_account_bounds(account, direction, range, train, &bounds));
  return bounds;
}

static void bounds_follow_the_account(trial *t) {
  double kl = choose_decades(t, -8, 1), error = kl * choose_decades(t, -2, 1);
  double range = choose_decades(t, -100, 100), train = choose_real(t, 0, 1), inverse;
  EXPECT_OK(t, aniso_invert_binary_kl(train, kl, &inverse));
  for (aniso_kl_direction way = FORWARD; way <= REVERSE; way++) {
    aniso_bounds b = bounds_of(t, (aniso_account){kl, error * error}, way, range, train * range);
    aniso_bounds up = bounds_of(t, (aniso_account){kl + error, 0}, way, range, train * range);
    double pinsker = fmin(range, train * range + b.gap);
    EXPECT(t, near(2 * pow(b.gap / range, 2), kl) && b.risk <= pinsker * (1 + 1e-8));
    EXPECT(t, near(b.risk, way == FORWARD ? inverse * range : pinsker));
    EXPECT(t, near(b.gap + b.gap_error, up.gap) && near(b.risk + b.risk_error, up.risk));
    EXPECT(t, up.gap_error == 0 && up.risk_error == 0);
  }
}

static void an_infinite_cost_leaves_no_bound(trial *t) {
  size_t n = t->size + 2;
  double *s = filled(t, n, 1), *totals = filled(t, n, 0);
  aniso_account account = {0};
  s[choose(t, n)] = INFINITY;
  for (int sample = 0; sample < 2; sample++) {
    charge(t, (mixture){FORWARD, 1, 2}, 3, n, s, totals);
    EXPECT_OK(t, aniso_account_add(&account, n, totals));
  }
  aniso_bounds b = bounds_of(t, account, (aniso_kl_direction)choose(t, 2), 2, 0.5);
  EXPECT(t, b.gap == INFINITY && b.gap_error == INFINITY && b.risk == 2 && b.risk_error == 0);
}

/* What the tests of every kernel cannot reach: the arguments that hold state, and the ranges. */
static void bad_state_is_refused(trial *t) {
  static const struct {
    double value;
    aniso_status status;
  } faults[] = {{NAN, ANISO_NAN}, {-INFINITY, ANISO_INFINITE}, {-1e-300, ANISO_BAD_ARGUMENT}};
  double costs[] = {1, 2, 3}, risk = 7;
  aniso_bounds b = {.gap = 7};
  for (size_t i = 0; i < 2 * COUNT(faults); i++) {
    double bad = faults[i / 2].value, totals[] = {5, bad};
    aniso_status wanted = faults[i / 2].status;
    aniso_account account = {i % 2 ? bad : 1, i % 2 ? 1 : bad};
    EXPECT_STATUS(t, aniso_account_charge(FORWARD, 1, 1, 2, 1, 2, costs, totals), wanted);
    EXPECT_STATUS(t, aniso_account_add(&account, 2, costs), wanted);
    EXPECT_STATUS(t, aniso_account_bounds(account, FORWARD, 1, 0, &b), wanted);
    EXPECT(t, totals[0] == 5 && (i % 2 ? account.variance : account.kl) == 1);
  }
  aniso_account empty = {0};
  EXPECT_STATUS(t, aniso_account_charge(FORWARD, 1, 1, 2, 1, 2, costs, costs + 1), ANISO_OVERLAP);
  EXPECT_STATUS(t, aniso_account_add(&empty, 1, costs), ANISO_TOO_FEW_SAMPLES);
  EXPECT_STATUS(t, aniso_account_bounds(empty, FORWARD, 0, 0, &b), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_account_bounds(empty, FORWARD, 1, 1.5, &b), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_invert_binary_kl(1.5, 1, &risk), ANISO_BAD_ARGUMENT);
  EXPECT(t, costs[1] == 2 && empty.kl == 0 && b.gap == 7 && risk == 7);
}

static const property properties[] = {
    {"poisson.integral", step_is_just_above_the_integral, 0, 0, 0},
    {"poisson.limits", step_has_its_limits, 0, 0, 0},
    {"poisson.scale", step_depends_on_s_alone, 0, 0, 0},
    {"binary_kl.inverse", inverse_is_just_above, 0, 0, 0},
    {"account.reuse", a_reused_sample_is_one_sample, 12, 40, 0},
    {"account.bounds", bounds_follow_the_account, 0, 0, 0},
    {"account.infinite", an_infinite_cost_leaves_no_bound, 6, 6, 0},
    {"account.refusals", bad_state_is_refused, 0, 0, 0},
};

PROPERTY_MAIN(properties)
