/* SREC-SGLD on a model of your own: logistic regression on synthetic data.
   Build: cc logistic.c $(pkg-config --cflags --libs aniso) -lm */
#include <aniso.h>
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
  size_t size = aniso_spectrum_workspace(N, D, D) + aniso_noise_levels_workspace(D) +
                aniso_noise_draw_workspace(1, D);
  double *work = malloc(size * sizeof *work); /* a null one is refused with a status */
  double w[D] = {0}, gradients[N * D], values[D], directions[D * D], levels[D], floor_level = 0;
  size_t rank = 0;
  for (size_t step = 0; step < STEPS; step++) {
    if (step % REFRESH == 0) { /* shape the noise like the root of the gradients' covariance */
      for (size_t i = 0; i < N; i++) {
        for (size_t j = 0; j < D; j++) gradients[i * D + j] = (predict(w, i) - y[i]) * x[i][j];
      }
      check(aniso_spectrum(N, D, gradients, 0, D, ANISO_DEFAULT_TOLERANCE, values, directions,
                           &rank, work, size));
      check(aniso_noise_levels(ANISO_NOISE_SREC, D, rank, values, 0, TRACE, levels, &floor_level,
                               work, size));
    }
    double z[D], move[D];
    for (size_t j = 0; j < D; j++) z[j] = normal();
    check(aniso_noise_draw(1, D, rank, directions, levels, floor_level, z, NULL, move, work, size));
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
