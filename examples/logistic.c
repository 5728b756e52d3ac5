/* SREC-SGLD on a model of your own: logistic regression on synthetic data.
   Build: cc logistic.c $(pkg-config --cflags --libs aniso) -lm */
#include <aniso/sampler.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 500, D = 4, BATCH = 25, STEPS = 1000, REFRESH = 50 };
static const double ETA = 0.5, TRACE = 1e-3, TRUTH[D] = {2, -1, 0.5, 0};
static double x[N][D], y[N];

static double uniform(void) { return (rand() + 0.5) / (RAND_MAX + 1.0); }
static double normal(void) { return sqrt(-2 * log(uniform())) * cos(2 * acos(-1) * uniform()); }

static void check(aniso_status status) {
  if (status == ANISO_OK) return;
  fprintf(stderr, "aniso: %s\n", aniso_strerror(status));
  exit(1);
}

static double predict(const double *w, size_t i) {
  double logit = 0;
  for (size_t j = 0; j < D; j++) logit += w[j] * x[i][j];
  return 1 / (1 + exp(-logit));
}

int main(void) {
  for (size_t i = 0; i < N; i++) {
    for (size_t j = 0; j < D; j++) x[i][j] = normal();
    y[i] = uniform() < predict(TRUTH, i);
  }
  aniso_fit fit = {0}; /* the rank and the floor are cross-validated */
  size_t size = aniso_sampler_workspace(N, D, fit, 1);
  double *work = malloc(size * sizeof *work); /* a null one is refused with a status */
  double w[D] = {0}, gradients[N * D];
  aniso_sampler sampler;
  for (size_t step = 0; step < STEPS; step++) {
    if (step % REFRESH == 0) { /* shape the noise like the root of the gradients' covariance */
      for (size_t i = 0; i < N; i++) {
        for (size_t j = 0; j < D; j++) gradients[i * D + j] = (predict(w, i) - y[i]) * x[i][j];
      }
      check(aniso_sampler_fit(&sampler, N, D, gradients, fit, ANISO_DEFAULT_TOLERANCE, work, size));
      check(aniso_sampler_shape(&sampler, ANISO_NOISE_SREC, TRACE));
    }
    double z[D], z_floor[D], move[D];
    for (size_t j = 0; j < D; j++) {
      z[j] = normal();
      z_floor[j] = normal();
    }
    check(aniso_sampler_draw(&sampler, 1, z, z_floor, move));
    for (size_t b = 0; b < BATCH; b++) {
      size_t i = (size_t)(uniform() * N);
      for (size_t j = 0; j < D; j++) move[j] -= ETA / BATCH * (predict(w, i) - y[i]) * x[i][j];
    }
    for (size_t j = 0; j < D; j++) w[j] += move[j];
  }
  for (size_t j = 0; j < D; j++) printf("weight %zu: %5.2f, true %5.2f\n", j, w[j], TRUTH[j]);
  free(work);
  return 0;
}
