/* The bounds themselves, on problems small enough to know the mutual information and the gap. */
#include <math.h>

#include "aniso/account.h"
#include "support/runner.h"

#define FORWARD ANISO_POSTERIOR_FROM_PRIOR
#define REVERSE ANISO_PRIOR_FROM_POSTERIOR

static aniso_bounds bounds_of(trial *t, aniso_account account, aniso_kl_direction direction,
                              double train_error) {
  aniso_bounds bounds;
  EXPECT_OK(t, aniso_account_bounds(account, direction, 1, train_error, &bounds));
  return bounds;
}

static double bell(double x) { return exp(-x * x / 2) / sqrt(2 * M_PI); }

/* A learner that only memorises. Each example has a weight of its own and a label ±1, a fair coin,
   which is minus its gradient. After two steps the weight's sign is the guess, so the true error is
   ½. The example's two moves are all that depends on its label, and are summed over a grid. */
static void memorising_stays_within_the_bound(trial *t) {
  enum { HALF = 48, CELLS = 2 * HALF + 1 };
  size_t samples = 1 + choose(t, 20), batch = 1 + choose(t, samples);
  double eta = choose_decades(t, -2, 1), a = choose_decades(t, -2, 0.5), h = 0.25;
  double q = (double)batch / (double)samples, deviation = eta / (double)batch / a, move[CELLS];
  describe(t, "batch %zu of %zu, a shift of %g deviations\n", batch, samples, a);
  for (int i = 0; i < CELLS; i++)
    move[i] = h * ((1 - q) * bell((i - HALF) * h) + q * bell((i - HALF) * h - a));
  double information = 0, costs[] = {pow(deviation, -2), pow(deviation, -2)}, totals[] = {0, 0};
  for (int i = 0; i < CELLS * CELLS; i++) {
    double own = move[i / CELLS] * move[i % CELLS];
    double other = move[CELLS - 1 - i / CELLS] * move[CELLS - 1 - i % CELLS];
    information += own * log(2 * own / (own + other));
  }
  double train_error = ((1 - q) * (1 - q) + 2 * q * (1 - q) * erfc(a / 2) + q * q * erfc(a)) / 2;
  for (aniso_kl_direction way = FORWARD; way <= REVERSE; way++) {
    aniso_account account = {0};
    totals[0] = totals[1] = 0;
    EXPECT_OK(t, aniso_account_charge(way, eta, batch, samples, 2, 2, costs, totals));
    EXPECT_OK(t, aniso_account_add(&account, 2, totals));
    aniso_bounds bounds = bounds_of(t, account, way, train_error);
    EXPECT(t, bounds.risk >= 0.5 && bounds.gap >= 0.5 - train_error);
    if (way == FORWARD) EXPECT(t, account.kl >= information);
    if (a < 0.1) EXPECT(t, account.kl <= 1.02 * information);
  }
}

/* Full batches of gradients z ~ N(0, 1): the information is ½ ln(1 + 2K), for an expected KL of K.
   Over many runs, the estimates of K must scatter as their standard errors say. */
static void standard_errors_are_calibrated(trial *t) {
  enum { RUNS = 400, N = 16, REFRESHES = 3, STEPS = 5 };
  bool reused = choose(t, 2);
  double s = choose_decades(t, -4, 0), wanted = REFRESHES * STEPS * s / 2, reported = 0;
  double kls[RUNS], costs[N], totals[N];
  for (size_t run = 0; run < RUNS; run++) {
    aniso_account account = {0};
    for (int refresh = 0; refresh < REFRESHES; refresh++) {
      for (size_t i = 0; i < N && (refresh == 0 || !reused); i++) {
        costs[i] = s * pow(normal(t), 2);
        totals[i] = 0;
      }
      EXPECT_OK(t, aniso_account_charge(FORWARD, 50, 50, 50, STEPS, N, costs, totals));
      if (refresh == REFRESHES - 1 || !reused) EXPECT_OK(t, aniso_account_add(&account, N, totals));
    }
    kls[run] = account.kl;
    reported += account.variance / RUNS;
  }
  aniso_account average = {0};
  EXPECT_OK(t, aniso_account_add(&average, RUNS, kls));
  double ratio = average.variance * RUNS / reported, reach = 6 * sqrt(average.variance);
  describe(t, "KL %g for %g, with %g times the reported variance\n", average.kl, wanted, ratio);
  EXPECT(t, ratio > 0.6 && ratio < 1.6 && fabs(average.kl - wanted) < reach);
  EXPECT(t, average.kl + reach > log1p(2 * wanted) / 2);
}

static double coins_kl(double x, double y) {
  return x * log(x / y) + (1 - x) * log((1 - x) / (1 - y));
}

/* One example z, which is 1 a tenth of the time, and the loss 1[w ≠ z]. The learner gives w = 1 with
   probability 0.45 + z/10, and the prior with 0.45. The paper has the mean outside the root. */
static void the_mean_belongs_inside_the_root(trial *t) {
  const double prior = 0.45, learnt[] = {0.45, 0.55};
  double ones = 0.9 * learnt[0] + 0.1 * learnt[1], risk = 0.9 * ones + 0.1 * (1 - ones);
  double train_error = 0.9 * learnt[0] + 0.1 * (1 - learnt[1]), gap = risk - train_error;
  for (aniso_kl_direction way = FORWARD; way <= REVERSE; way++) {
    double kls[10], outside = 0;
    for (size_t i = 0; i < COUNT(kls); i++) {
      double posterior = learnt[i == 0];
      kls[i] = way == FORWARD ? coins_kl(posterior, prior) : coins_kl(prior, posterior);
      outside += bounds_of(t, (aniso_account){kls[i], 0}, way, train_error).gap / 10;
    }
    aniso_account account = {0};
    EXPECT_OK(t, aniso_account_add(&account, COUNT(kls), kls));
    aniso_bounds inside = bounds_of(t, account, way, train_error);
    EXPECT(t, outside < gap && gap < inside.gap && risk < inside.risk);
    EXPECT(t, fabs(outside - 0.010) + fabs(gap - 0.018) + fabs(inside.gap - 0.032) < 5e-4);
  }
}

/* F of docs/noise.md, in the proof of Theorem 1. */
static long double slack(long double p, long double y) {
  return p * log1pl(y * y + 2 * y * (1 - p)) + (1 - p) * log1pl(y * y - 2 * y * p) - y * y / 2;
}

static void theorem_one_has_its_inequality(trial *t) {
  for (int point = 0; point < 50; point++) {
    long double p = 0.999 * uniform(t), gap = 0.999 * uniform(t), y = fminl(2 * gap, 1), h = 1e-8L;
    long double lambda = 2 * y / (1 + y * y);
    long double bound =
        p * log1pl(lambda * (1 - p)) + (1 - p) * log1pl(-lambda * p) - log1pl(-lambda * gap);
    EXPECT(t, bound >= 2 * gap * gap - 1e-18L);
    if (gap <= 0.5) EXPECT(t, fabsl(bound - 2 * gap * gap - slack(p, y)) < 1e-14);
    long double slope = y * (1 - y * y) * (y + 1 - 2 * p) * (y + 1 - 2 * p) /
                        ((1 + y * y + 2 * y * (1 - p)) * (1 + y * y - 2 * y * p));
    EXPECT(t, fabsl((slack(p, y + h) - slack(p, y - h)) / (2 * h) - slope) < 1e-7);
  }
}

static const property properties[] = {
    {"information.memorising", memorising_stays_within_the_bound, 0, 0, 0},
    {"information.standard_error", standard_errors_are_calibrated, 0, 0, 0},
    {"information.counterexample", the_mean_belongs_inside_the_root, 0, 0, 0},
    {"information.theorem_one", theorem_one_has_its_inequality, 0, 0, 0},
};

PROPERTY_MAIN(properties)
