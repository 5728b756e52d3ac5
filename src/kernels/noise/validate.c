/* Each fold in turn is left out of an estimate. Its second moments in that estimate's basis give
   the cost tr(C⁻¹Σ) of SREC noise at every rank, and of diagonal noise at every floor. The sums of
   these costs over the folds choose among them. */
#include "kernels/noise/validate.h"

#include "kernels/common/arrays.h"
#include "kernels/noise/estimate.h"
#include "kernels/noise/moments.h"
#include "kernels/noise/rows.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/rows.acsl"
#endif

/* The floors of diagonal noise fall by fours from four times the mean variance. */
#define AXIS_FLOORS 24
/* More rows than this change the choice too little to be worth another spectrum. */
#define ENOUGH_ROWS 256

double aniso_least_variance(size_t n, size_t d, double total) {
  double count = (double)n * (double)d;
  return greater(total / count / count, 0x1p-400);
}

double aniso_fold_tolerance(size_t n, size_t d, double tolerance) {
  return greater(tolerance, ((double)n + (double)d + 16) * ANISO_EPSILON);
}

/*@ assigns \nothing; */
static double root_of_larger(double variance, double least) {
  return real_sqrt(greater(variance, greater(least, 0)));
}

/* At trace 1 the levels are w / Σ w, so the cost is Σ w · Σ moment / w. `sums` has the cost of each
   rank up to `most`, and from cell d on the variance of one direction past it. */
/*@ requires found <= most < d <= ANISO_MAX_CELLS && \valid_read(SPAN(values, d));
    requires \valid(SPAN(moments, 2 * d)) && \valid(SPAN(sums, 2 * d));
    assigns *SPAN(moments, 2 * d), *SPAN(sums, 2 * d); */
static void score_ranks(size_t d, size_t most, size_t found, const double *values, double least,
                        double rows, double *moments, double *sums) {
  double *outside = moments + d;
  outside[found] = aniso_span_sum(outside, 0, d);
  /*@ loop invariant 0 <= k <= found;
      loop assigns k, *SPAN(moments, 2 * d);
      loop variant k; */
  for (size_t k = found; k > 0; k--) outside[k - 1] = outside[k] + moments[k - 1];
  double weights = 0, along = 0;
  /*@ loop invariant 0 <= rank <= most + 1;
      loop assigns rank, weights, along, *SPAN(sums, 2 * d);
      loop variant most + 1 - rank; */
  for (size_t rank = 0; rank <= most; rank++) {
    size_t k = fewer_of(rank, found);
    double others = (double)(d - k), mean = greater(outside[k] / others, least);
    double floor_weight = root_of_larger(mean, 0);
    sums[rank] += rows * (weights + others * floor_weight) * (along + outside[k] / floor_weight);
    sums[d + rank] += rows * mean;
    if (rank >= found) continue;
    double weight = root_of_larger(values[k], mean);
    weights += weight;
    along += moments[k] / weight;
  }
}

/*@ requires \valid_read(SPAN(variances, d)) && \valid_read(SPAN(moments, d));
    assigns \nothing; */
static double axis_cost(size_t d, const double *variances, const double *moments, double least) {
  double weights = 0, along = 0;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, weights, along;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double weight = root_of_larger(variances[j], least);
    weights += weight;
    along += moments[j] / weight;
  }
  return weights * along;
}

/*@ requires step < AXIS_FLOORS;
    assigns \nothing; */
static double axis_share(size_t step) { return real_pow(4, 1 - (double)step); }

/*@ requires \valid_read(SPAN(variances, d)) && \valid_read(SPAN(moments, d));
    requires \valid(SPAN(sums, AXIS_FLOORS));
    assigns *SPAN(sums, AXIS_FLOORS); */
static void score_axes(size_t d, const double *variances, const double *moments, double mean,
                       double least, double rows, double *sums) {
  /*@ loop invariant 0 <= step <= AXIS_FLOORS;
      loop assigns step, *SPAN(sums, AXIS_FLOORS);
      loop variant AXIS_FLOORS - step; */
  for (size_t step = 0; step < AXIS_FLOORS; step++)
    sums[step] += rows * axis_cost(d, variances, moments, greater(axis_share(step) * mean, least));
}

/*@ requires count > 0 && \valid_read(SPAN(costs, count));
    assigns \nothing;
    ensures \result < count; */
static size_t cheapest(size_t count, const double *costs) {
  size_t best = 0;
  /*@ loop invariant best < i <= count;
      loop assigns i, best;
      loop variant count - i; */
  for (size_t i = 1; i < count; i++)
    if (costs[i] < costs[best]) best = i;
  return best;
}

/* The scratch holds the n rows, of which the first `fitted` gave the estimate, then the sums. */
/*@ requires laid_out(s) && shape(n, s->d) && fitted <= n && most <= s->capacity && most < s->d;
    requires s->scratch_size >= folds_work(n, s->d) + moments_work(s->block, s->d, s->capacity);
    assigns *SAMPLER_CELLS(s); */
static void score_fold(const aniso_sampler *s, size_t n, size_t fitted, size_t most) {
  size_t d = s->d, found = fewer_of(s->rank, most);
  double *sums = s->scratch + cells(n, d), *moments = sums + 2 * d + AXIS_FLOORS;
  double total = aniso_span_sum(s->variances, 0, d), rows = (double)(n - fitted);
  double least = aniso_least_variance(n, d, total);
  aniso_held_out_moments(s, n, s->scratch, fitted, 1, 0, moments);
  score_axes(d, s->variances, moments + d, total / (double)d, least, rows, sums + 2 * d);
  aniso_held_out_moments(s, n, s->scratch, fitted, 1, found, moments);
  score_ranks(d, most, found, s->values, least, rows, moments, sums);
}

validation aniso_validate(aniso_sampler *s, size_t n, samples x, aniso_fit fit, size_t most,
                          double tolerance) {
  size_t d = s->d, reserved = cells(n, d) + 2 * d + AXIS_FLOORS;
  double *sums = s->scratch + cells(n, d), seen = 0;
  fit.ddof = 0;
  tolerance = aniso_fold_tolerance(n, d, tolerance);
  aniso_fill(2 * d + AXIS_FLOORS, 0, sums);
  /*@ loop invariant 0 <= fold <= FOLDS && laid_out(s);
      loop assigns fold, seen, s->rank, *SAMPLER_CELLS(s);
      loop variant FOLDS - fold; */
  for (size_t fold = 0; fold < FOLDS && seen < ENOUGH_ROWS; fold++) {
    size_t fitted = aniso_split_rows(n, d, x, s->levels, fold, s->scratch);
    if (fitted == 0 || fitted == n) continue;
    //@ assert part_of(fitted, d, n, d);
    bool converged = aniso_estimate(s, fitted, s->scratch, fit, most, tolerance, reserved);
    if (!converged) return (validation){false, most, 0, 0};
    score_fold(s, n, fitted, most);
    seen += (double)(n - fitted);
  }
  size_t rank = fit.rank > 0 ? most : cheapest(most + 1, sums);
  return (validation){true, rank, sums[d + rank] / seen,
                      axis_share(cheapest(AXIS_FLOORS, sums + 2 * d))};
}
