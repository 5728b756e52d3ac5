/* What the benchmark times of aniso: the public kernels, with their checks, and the network. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aniso.h"
#include "bench/worker.h"
#include "linalg/linalg.h"
#include "model/network.h"
#include "program/random.h"

static void prepare_gemm(problem *p) { p->answer_size = p->d * p->d; }

static aniso_status run_gemm(const problem *p) {
  aniso_gemm(p->d, p->d, p->d, p->input, p->input + p->d * p->d, ANISO_STORE, p->answer);
  return ANISO_OK;
}

static void prepare_covariance(problem *p) {
  p->answer_size = p->d * p->d;
  p->work_size = aniso_covariance_workspace(p->n, p->d);
}

static aniso_status run_covariance(const problem *p) {
  return aniso_covariance(p->n, p->d, p->input, 1, p->answer, p->work, p->work_size);
}

static float *singles;

static void prepare_float_covariance(problem *p) {
  prepare_covariance(p);
  singles = allocate(p->n * p->d, sizeof *singles);
  for (size_t i = 0; i < p->n * p->d; i++) singles[i] = (float)p->input[i];
}

static aniso_status run_float_covariance(const problem *p) {
  return aniso_covariance_f32(p->n, p->d, singles, p->d, NULL, 1, p->answer, p->work, p->work_size);
}

static aniso_status *statuses;
static const aniso_precision EXACT = {0};

static void prepare_batch(problem *p, size_t item_size, size_t work_size) {
  statuses = allocate(p->k, sizeof *statuses);
  p->answer_size = p->k * item_size;
  p->work_size = work_size;
}

static void prepare_covariances(problem *p) {
  prepare_batch(p, p->d * p->d, aniso_covariance_batch_workspace(p->n, p->d));
}

static aniso_status run_covariances(const problem *p) {
  return aniso_covariance_batch(p->k, p->n, p->d, p->input, 1, p->answer, statuses, p->work,
                                p->work_size);
}

static void prepare_roots(problem *p) {
  prepare_batch(p, p->d * p->d, aniso_sqrt_batch_workspace(p->d));
}

static aniso_status run_roots(const problem *p) {
  return aniso_sqrt_batch(p->k, p->d, p->input, EXACT, ANISO_DEFAULT_TOLERANCE, p->answer, statuses,
                          p->work, p->work_size);
}

static void prepare_kls(problem *p) { prepare_batch(p, 1, aniso_kl_batch_workspace(p->d)); }

static aniso_status run_kls(const problem *p) {
  const double *mean_p = p->input, *cov_p = mean_p + p->k * p->d;
  const double *mean_q = cov_p + p->k * p->d * p->d, *cov_q = mean_q + p->k * p->d;
  return aniso_kl_batch(p->k, p->d, mean_p, cov_p, EXACT, mean_q, cov_q, EXACT,
                        ANISO_DEFAULT_TOLERANCE, p->answer, statuses, p->work, p->work_size);
}

static void prepare_stream(problem *p) {
  p->answer_size = p->d * p->d;
  p->work_size = aniso_stream_size(p->d) + aniso_stream_workspace(p->d);
}

/* The n rows arrive as the same block of k, over and over. */
static aniso_status run_stream(const problem *p) {
  size_t state_size = aniso_stream_size(p->d);
  double *state = p->work;
  aniso_status status = aniso_stream_init(p->d, state);
  for (size_t row = 0; row < p->n && status == ANISO_OK; row += p->k) {
    status = aniso_stream_update(p->k, p->d, p->input, NULL, state, p->work + state_size,
                                 p->work_size - state_size);
  }
  return status == ANISO_OK ? aniso_stream_covariance(p->d, state, 0, p->answer) : status;
}

static void prepare_root(problem *p) {
  p->answer_size = p->d * p->d;
  p->work_size = aniso_power_workspace(p->d);
}

static aniso_status run_root(const problem *p) {
  return aniso_sqrt(p->d, p->input, ANISO_DEFAULT_TOLERANCE, p->answer, p->work, p->work_size);
}

static aniso_status run_inverse_root(const problem *p) {
  return aniso_power(p->d, p->input, -0.5, ANISO_DEFAULT_TOLERANCE, p->answer, p->work,
                     p->work_size);
}

static void prepare_bounded_root(problem *p) {
  prepare_root(p);
  size_t for_bound = aniso_root_error_workspace(p->d);
  if (for_bound > p->work_size) p->work_size = for_bound;
}

static aniso_status run_bounded_root(const problem *p) {
  double error = 0;
  aniso_status status = run_root(p);
  if (status != ANISO_OK) return status;
  return aniso_root_error(p->d, p->input, p->answer, &error, p->work, p->work_size);
}

static void prepare_distance(problem *p) {
  p->answer_size = 1;
  p->work_size = aniso_distance_workspace(p->d);
}

static aniso_status run_distance(const problem *p) {
  return aniso_distance(p->d, NULL, p->input, NULL, p->input + p->d * p->d, ANISO_DEFAULT_TOLERANCE,
                        p->answer, p->work, p->work_size);
}

static void prepare_kl(problem *p) {
  p->answer_size = 1;
  p->work_size = aniso_kl_workspace(p->d);
}

static aniso_status run_kl(const problem *p) {
  const double *mean_p = p->input, *cov_p = mean_p + p->d;
  const double *mean_q = cov_p + p->d * p->d, *cov_q = mean_q + p->d;
  return aniso_kl(p->d, mean_p, cov_p, mean_q, cov_q, ANISO_DEFAULT_TOLERANCE, p->answer, p->work,
                  p->work_size);
}

static void prepare_low_rank_kl(problem *p) {
  p->answer_size = 1;
  p->work_size = aniso_kl_low_rank_workspace(p->d, p->k, p->k);
}

static aniso_status run_low_rank_kl(const problem *p) {
  const double *mean_p = p->input, *factor_p = mean_p + p->d, *floor_p = factor_p + p->k * p->d;
  const double *mean_q = floor_p + 1, *factor_q = mean_q + p->d, *floor_q = factor_q + p->k * p->d;
  return aniso_kl_low_rank(p->d, mean_p, p->k, factor_p, *floor_p, mean_q, p->k, factor_q, *floor_q,
                           p->answer, p->work, p->work_size);
}

static void prepare_draws(problem *p) {
  p->answer_size = p->n * p->d;
  p->work_size = aniso_noise_draw_workspace(p->n, p->k);
}

static aniso_status draw(const problem *p, const double *normals) {
  const double *directions = p->input, *levels = directions + p->k * p->d;
  return aniso_noise_draw(p->n, p->d, p->k, directions, levels, levels[p->k], normals,
                          normals + p->n * p->k, p->answer, p->work, p->work_size);
}

static aniso_status run_draws(const problem *p) {
  return draw(p, p->input + p->k * p->d + p->k + 1);
}

static double *fresh_normals;

static void prepare_sample(problem *p) {
  prepare_draws(p);
  fresh_normals = allocate(p->n * (p->k + p->d), sizeof(double));
}

static aniso_status run_sample(const problem *p) {
  io_random_normals(1, 0, 0, p->n * (p->k + p->d), fresh_normals);
  return draw(p, fresh_normals);
}

static void prepare_spectrum(problem *p) {
  p->answer_size = p->n < p->d ? p->n : p->d;
  p->work_size = aniso_spectrum_coarse_workspace(p->n, p->d, 0);
}

static aniso_status run_spectrum(const problem *p) {
  size_t rank = 0;
  /* As the lab does: the eigenvalues that a Gram matrix resolves, which is what NumPy finds. */
  double tolerance = (double)(p->n + p->d + 16) * DBL_EPSILON;
  return aniso_spectrum(p->n, p->d, p->input, 0, 0, tolerance, p->answer, NULL, &rank, p->work,
                        p->work_size);
}

static struct {
  network *net;
  float *parameters, *rows;
  network_examples examples;
} model;

/* BENCH_PATH forces one of the network's paths. */
static network *open_network(void) {
  const char *name = getenv("BENCH_PATH");
  network_path path = NETWORK_PATH_BEST;
  bool known = !name || network_path_parse(name, &path);
  network *net = known ? network_create(&CONVNET, path, 0) : NULL;
  if (net) return net;
  fprintf(stderr, "worker: the network's path '%s' is not available\n", name ? name : "best");
  exit(1);
}

static void prepare_network(problem *p) {
  size_t pixels = p->n * NETWORK_PIXELS, d = CONVNET.parameter_count;
  model.parameters = allocate(d, sizeof(float));
  uint8_t *bytes = allocate(pixels + p->n, 1);
  for (size_t i = 0; i < d; i++) model.parameters[i] = (float)p->input[i];
  for (size_t i = 0; i < pixels + p->n; i++) bytes[i] = (uint8_t)p->input[d + i];
  p->answer_size = p->n / p->k * d;
  model.examples = (network_examples){bytes, bytes + pixels, NULL, p->n};
  model.rows = allocate(p->answer_size, sizeof(float));
  model.net = open_network();
}

static aniso_status run_network(const problem *p) {
  if (p->k == p->n) {
    network_gradient(model.net, model.parameters, model.examples, model.rows);
  } else {
    network_group_gradients(model.net, model.parameters, model.examples, p->k, model.rows);
  }
  return ANISO_OK;
}

static void finish_network(const problem *p) {
  for (size_t i = 0; i < p->answer_size; i++) p->answer[i] = model.rows[i];
}

static const bench_work works[] = {
    {"dgemm", prepare_gemm, run_gemm, NULL},
    {"covariance", prepare_covariance, run_covariance, NULL},
    {"float-covariance", prepare_float_covariance, run_float_covariance, NULL},
    {"batch-covariance", prepare_covariances, run_covariances, NULL},
    {"batch-root", prepare_roots, run_roots, NULL},
    {"batch-kl", prepare_kls, run_kls, NULL},
    {"inverse-root", prepare_root, run_inverse_root, NULL},
    {"fid", prepare_distance, run_distance, NULL},
    {"stream", prepare_stream, run_stream, NULL},
    {"root", prepare_root, run_root, NULL},
    {"bounded-root", prepare_bounded_root, run_bounded_root, NULL},
    {"distance", prepare_distance, run_distance, NULL},
    {"kl", prepare_kl, run_kl, NULL},
    {"low-rank-kl", prepare_low_rank_kl, run_low_rank_kl, NULL},
    {"draws", prepare_draws, run_draws, NULL},
    {"sample", prepare_sample, run_sample, NULL},
    {"spectrum", prepare_spectrum, run_spectrum, NULL},
    {"network", prepare_network, run_network, finish_network}};

const bench_work *find_work(const char *name) {
  for (size_t i = 0; i < sizeof works / sizeof *works; i++) {
    if (strcmp(name, works[i].name) == 0) return &works[i];
  }
  return NULL;
}

/* Null when the portable back end is linked. */
char *openblas_get_config(void) __attribute__((weak));

void print_version(void) {
  network *net = open_network();
  printf("aniso %s, network path %s, compiler %s, %s\n", aniso_version(), network_path_name(net),
         __VERSION__, openblas_get_config ? openblas_get_config() : "no BLAS");
  network_destroy(net);
}
