/* Prints the table behind reports/error-bounds.md: for each kernel and condition number, the proved
   bound and the true error, by wider arithmetic. Both are relative, and the worst of a few inputs. */
#include <stdio.h>
#include <stdlib.h>

#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"

enum { ORDER = 12, SAMPLES = 100, MOST_DECADES = 12, INPUTS = 8 };
enum { CELLS = ORDER * ORDER };

static wide worst_bound, worst_error;

static void record(trial *t, wide bound, wide error, wide unit) {
  EXPECT(t, fabsl(error) <= bound);
  worst_bound = fmaxl(worst_bound, bound / unit);
  worst_error = fmaxl(worst_error, fabsl(error) / unit);
}

static double *matrix(trial *t) {
  return catalogue_matrix(t, ORDER, MATRIX_GEOMETRIC, pow(10, t->variant));
}

static void covariance(trial *t) {
  double *x = samples_from(t, SAMPLES, ORDER, matrix(t)), *cov = blank(t, CELLS),
         *bound = blank(t, CELLS);
  EXPECT_OK(t, aniso_covariance_bounded(SAMPLES, ORDER, x, 1, cov, bound,
                                        WORK(t, aniso_covariance_error_workspace(SAMPLES, ORDER))));
  wide *wanted = exact_covariance(t, SAMPLES, ORDER, x, NULL, 1);
  for (size_t e = 0; e < CELLS; e++) {
    wide variances = wanted[e / ORDER * (ORDER + 1)] * wanted[e % ORDER * (ORDER + 1)];
    record(t, bound[e], cov[e] - wanted[e], sqrtl(variances));
  }
}

static void scaling(trial *t) {
  double *a = matrix(t), *scaled = blank(t, CELLS), *bound = blank(t, CELLS);
  EXPECT_OK(t, aniso_scale(ORDER, a, 1, ANISO_DEFAULT_TOLERANCE, scaled,
                           WORK(t, aniso_scale_workspace(ORDER))));
  EXPECT_OK(t, aniso_scale_error(ORDER, a, 1, scaled, bound,
                                 WORK(t, aniso_scale_error_workspace(ORDER))));
  wide trace = trace_of(ORDER, widen(t, CELLS, a));
  for (size_t e = 0; e < CELLS; e++)
    if (a[e] != 0) record(t, bound[e], scaled[e] - a[e] / trace, fabsl(a[e] / trace));
}

static void square_root(trial *t) {
  double *a = matrix(t), *root = blank(t, CELLS), bound = NAN;
  EXPECT_OK(t, aniso_sqrt(ORDER, a, ANISO_DEFAULT_TOLERANCE, root,
                          WORK(t, aniso_power_workspace(ORDER))));
  EXPECT_OK(t,
            aniso_root_error(ORDER, a, root, &bound, WORK(t, aniso_root_error_workspace(ORDER))));
  wide *wanted = exact_root(t, ORDER, a, false);
  for (size_t e = 0; e < CELLS; e++) record(t, bound, root[e] - wanted[e], 1);
}

static void record_kl(trial *t, const double *p, const double *q) {
  double kl = NAN, bound = NAN;
  EXPECT_OK(t, aniso_kl(ORDER, NULL, p, NULL, q, 0, &kl, WORK(t, aniso_kl_workspace(ORDER))));
  EXPECT_OK(t, aniso_kl_error(ORDER, NULL, p, NULL, q, kl, &bound,
                              WORK(t, aniso_kl_error_workspace(ORDER))));
  wide wanted = exact_dense_kl(t, ORDER, NULL, p, NULL, q);
  record(t, bound, kl - wanted, wanted);
}

static void distant_kl(trial *t) {
  double *p = matrix(t);
  record_kl(t, p, matrix(t));
}

/* P is a step from Q toward the covariance of samples from Q. */
static void stepped_kl(trial *t, double step) {
  double *q = matrix(t), *p = copy_of(t, CELLS, q), *x = samples_from(t, SAMPLES, ORDER, q);
  wide *other = exact_covariance(t, SAMPLES, ORDER, x, NULL, 1);
  for (size_t e = 0; e < CELLS; e++) p[e] += (double)(step * (other[e] - q[e]));
  record_kl(t, p, q);
}

static void close_kl(trial *t) { stepped_kl(t, 0.3); }
static void near_kl(trial *t) { stepped_kl(t, 1e-5); }

static const struct {
  const char *name;
  void (*measure)(trial *);
} kernels[] = {{"covariance", covariance}, {"scaling", scaling},   {"root", square_root},
               {"KL", distant_kl},         {"close-KL", close_kl}, {"near-KL", near_kl}};

static void print_row(size_t kernel, int decades) {
  worst_bound = worst_error = 0;
  for (size_t input = 0; input < INPUTS; input++) {
    trial t = {.variant = decades, .narrated = true, .key = {input + 1, input + INPUTS + 1}};
    if (run_trial(&t, kernels[kernel].measure) != TRIAL_PASSED) {
      fprintf(stderr, "%s at 1e%d: %s\n", kernels[kernel].name, decades, t.story);
      exit(EXIT_FAILURE);
    }
  }
  printf("%s,1e%d,%.1Le,%.1Le\n", kernels[kernel].name, decades, worst_bound, worst_error);
}

int main(void) {
  puts("kernel,condition,bound,error");
  for (size_t kernel = 0; kernel < COUNT(kernels); kernel++)
    for (int decades = 1; decades <= MOST_DECADES; decades++) print_row(kernel, decades);
  return 0;
}
