#include "support/calls.h"

#include <stdlib.h>
#include <string.h>

#include <stdlib.h>

#include "aniso.h"
#include "support/catalogue.h"

#define IN(place) (c->at[place])
#define SPACE c->at[SCRATCH], c->count[SCRATCH]
#define WRAP(name, ...) \
  static aniso_status call_##name(call *c) { return aniso_##name(__VA_ARGS__); }
/* A matrix of two rows, and a bias with what is left. */
#define LAYOUT(c) \
  ((aniso_layout){(c)->d, (c)->k, 2, (aniso_layer[]){{2, (c)->d / 2}, {1, (c)->d % 2}}})
/* `floats` is a rounded copy of x, so a kernel's own suite must test what overlaps it. */
#define WRAP_F32(name, ...)                                                         \
  static aniso_status call_##name(call *c) {                                        \
    float *floats = IN(X) ? calloc(c->count[X] + 1, sizeof *floats) : NULL;         \
    for (size_t e = 0; floats && e < c->count[X]; e++) floats[e] = (float)IN(X)[e]; \
    aniso_status status = aniso_##name(__VA_ARGS__);                                \
    free(floats);                                                                   \
    return status;                                                                  \
  }
#define QUERY(name, size) \
  static size_t name##_size(const call *c) { return size; }

WRAP(covariance, c->n, c->d, IN(X), c->ddof, IN(RESULT), SPACE)
WRAP(covariance_weighted, c->n, c->d, IN(X), IN(WEIGHTS), c->ddof, IN(RESULT), SPACE)
WRAP(covariance_shrunk, c->n, c->d, IN(X), (aniso_shrinkage)c->option, IN(RESULT),
     IN(SECOND_RESULT), SPACE)
WRAP(covariance_shrunk_weighted, c->n, c->d, IN(X), IN(WEIGHTS), (aniso_shrinkage)c->option,
     IN(RESULT), IN(SECOND_RESULT), SPACE)
WRAP(covariance_strided, c->n, c->d, IN(X), c->d, IN(WEIGHTS), c->ddof, IN(RESULT), SPACE)
WRAP(stream_update_strided, c->n, c->d, IN(X), c->d, IN(WEIGHTS), IN(STATE), SPACE)
WRAP_F32(covariance_f32, c->n, c->d, floats, c->d, IN(WEIGHTS), c->ddof, IN(RESULT), SPACE)
WRAP_F32(stream_update_f32, c->n, c->d, floats, c->d, IN(WEIGHTS), IN(STATE), SPACE)
WRAP(variances, c->n, c->d, IN(X), c->ddof, IN(RESULT), SPACE)
WRAP(total_variance, c->n, c->d, IN(X), c->ddof, IN(RESULT), SPACE)
WRAP(stream_init, c->d, IN(STATE))
WRAP(stream_update, c->n, c->d, IN(X), IN(WEIGHTS), IN(STATE), SPACE)
WRAP(stream_merge, c->d, IN(OTHER_STATE), IN(STATE), SPACE)
WRAP(stream_mean, c->d, IN(STATE), IN(RESULT))
WRAP(stream_covariance, c->d, IN(STATE), c->ddof, IN(RESULT))
WRAP(spectrum, c->n, c->d, IN(X), c->ddof, c->k, *IN(TOLERANCE), IN(RESULT), IN(SECOND_RESULT),
     c->without_rank ? NULL : &c->rank, SPACE)
WRAP_F32(spectrum_f32, c->n, c->d, floats, c->d, 0, c->ddof, c->k, 0, *IN(TOLERANCE), IN(RESULT),
         IN(SECOND_RESULT), c->without_rank ? NULL : &c->rank, SPACE)
WRAP(scale, c->d, IN(COV_P), *IN(TRACE), *IN(TOLERANCE), IN(RESULT), SPACE)
WRAP(sqrt, c->d, IN(COV_P), *IN(TOLERANCE), IN(RESULT), SPACE)
WRAP(power, c->d, IN(COV_P), *IN(POWER), *IN(TOLERANCE), IN(RESULT), SPACE)
WRAP(distance, c->d, IN(MEAN_P), IN(COV_P), IN(MEAN_Q), IN(COV_Q), *IN(TOLERANCE), IN(RESULT),
     SPACE)
WRAP(kl, c->d, IN(MEAN_P), IN(COV_P), IN(MEAN_Q), IN(COV_Q), *IN(TOLERANCE), IN(RESULT), SPACE)
/* Batches of one item, whose status is also the call's. */
#define ONE_STATUS (&(aniso_status){ANISO_OK})
#define EXACT ((aniso_precision){0})
WRAP(sqrt_batch, 1, c->d, IN(COV_P), EXACT, *IN(TOLERANCE), IN(RESULT), ONE_STATUS, SPACE)
WRAP(kl_batch, 1, c->d, IN(MEAN_P), IN(COV_P), EXACT, IN(MEAN_Q), IN(COV_Q), EXACT, *IN(TOLERANCE),
     IN(RESULT), ONE_STATUS, SPACE)
WRAP(covariance_batch, 1, c->n, c->d, IN(X), c->ddof, IN(RESULT), ONE_STATUS, SPACE)
WRAP(cholesky_factor, c->d, IN(COV_P), EXACT, *IN(TOLERANCE), IN(RESULT), NULL, SPACE)
WRAP(log_determinant, c->d, IN(COV_P), EXACT, *IN(TOLERANCE), IN(RESULT), NULL, SPACE)
WRAP(correlation, c->d, IN(COV_P), EXACT, *IN(TOLERANCE), IN(RESULT), NULL, SPACE)
WRAP(nearest_semidefinite, c->d, IN(ANY_SQUARE), IN(RESULT), SPACE)
WRAP(gaussian_fit, c->d, IN(MEAN_P), IN(COV_P), EXACT, *IN(TOLERANCE), IN(RESULT), NULL, SPACE)
WRAP(gaussian_draw, c->n, c->d, IN(GAUSSIAN), IN(X), IN(RESULT), SPACE)
WRAP(gaussian_whiten, c->n, c->d, IN(GAUSSIAN), IN(X), IN(RESULT), SPACE)
WRAP(gaussian_mahalanobis, c->n, c->d, IN(GAUSSIAN), IN(X), IN(RESULT), SPACE)
WRAP(gaussian_log_density, c->n, c->d, IN(GAUSSIAN), IN(X), IN(RESULT), SPACE)
WRAP(kl_diagonal, c->d, IN(MEAN_P), IN(VARIANCES_P), IN(MEAN_Q), IN(VARIANCES_Q), IN(RESULT))
WRAP(kl_low_rank, c->d, IN(MEAN_P), c->k, IN(DIRECTIONS), *IN(FLOOR), IN(MEAN_Q), c->n,
     IN(FACTOR_Q), *IN(FLOOR_Q), IN(RESULT), SPACE)
WRAP(noise_levels, (aniso_noise_shape)c->option, c->d, c->k, IN(VALUES), *IN(REST), *IN(TRACE),
     IN(RESULT), IN(SECOND_RESULT), SPACE)
WRAP(noise_fixed_prior, c->d, c->k, IN(VALUES), *IN(REST), *IN(KAPPA), *IN(SIGMA), *IN(TRACE),
     IN(RESULT), IN(SECOND_RESULT), IN(THIRD_RESULT), SPACE)
WRAP(noise_diagonal, c->d, IN(VARIANCES_P), *IN(TRACE), IN(RESULT), SPACE)
WRAP(noise_dense, c->d, c->k, IN(DIRECTIONS), IN(LEVELS), *IN(FLOOR), IN(RESULT), SPACE)
WRAP(noise_draw, c->n, c->d, c->k, IN(DIRECTIONS), IN(LEVELS), *IN(FLOOR), IN(NORMALS), IN(X),
     IN(RESULT), SPACE)
WRAP(noise_draw_diagonal, c->n, c->d, IN(VARIANCES_P), IN(X), IN(RESULT))
WRAP(layered_fit, LAYOUT(c), c->n, IN(X), *IN(TRACE), IN(RESULT), SPACE)
WRAP(layered_draw, LAYOUT(c), IN(LAYERED_NOISE), c->n, IN(NORMALS), IN(X), IN(RESULT), SPACE)
WRAP(layered_costs, LAYOUT(c), IN(LAYERED_NOISE), c->n, IN(X), IN(RESULT), SPACE)
WRAP(descent_bound, *IN(ETA), c->batch, c->n, *IN(SMOOTHNESS), *IN(GRADIENT_NORM),
     *IN(GRADIENT_TRACE), *IN(TRACE), IN(RESULT))
WRAP(noise_cost, c->d, c->k, IN(VALUES), *IN(REST), IN(LEVELS), *IN(FLOOR), IN(RESULT))
WRAP(sample_costs, c->n, c->d, IN(X), IN(MEAN_P), c->k, IN(DIRECTIONS), IN(LEVELS), *IN(FLOOR),
     IN(RESULT), SPACE)
WRAP(step_kl, *IN(ETA), c->batch, c->n, *IN(COST), IN(RESULT))
WRAP(fixed_prior_kappa, *IN(ETA), c->batch, c->n, IN(RESULT))
WRAP(fixed_prior_step_kl, (aniso_kl_direction)c->option, c->d, c->k, IN(VALUES), *IN(REST),
     IN(LEVELS), *IN(FLOOR), *IN(KAPPA), *IN(SIGMA), IN(RESULT))
WRAP(generalization_bound, c->n, IN(STEP_KLS), *IN(LOSS_RANGE), IN(RESULT))
WRAP(poisson_step_kl, (aniso_kl_direction)c->option, *IN(ETA), c->batch, c->n, *IN(COST),
     IN(RESULT))
WRAP(invert_binary_kl, *IN(TRACE), *IN(COST), IN(RESULT))

/* The accountant's outputs are state or structs, so these work on their own and copy them out. */
static aniso_status call_account_charge(call *c) {
  double *totals = IN(RESULT) ? calloc(c->count[RESULT], sizeof *totals) : NULL;
  aniso_status status = aniso_account_charge((aniso_kl_direction)c->option, *IN(ETA), c->batch,
                                             c->n, 3, c->n, IN(STEP_KLS), totals);
  if (totals && status == ANISO_OK) memcpy(IN(RESULT), totals, c->n * sizeof *totals);
  free(totals);
  return status;
}

static aniso_status call_account_add(call *c) {
  aniso_account account = {0};
  aniso_status status = aniso_account_add(IN(RESULT) ? &account : NULL, c->n, IN(STEP_KLS));
  if (IN(RESULT) && status == ANISO_OK) *IN(RESULT) = account.variance;
  return status;
}

static aniso_status call_account_bounds(call *c) {
  aniso_bounds bounds = {0};
  aniso_status status =
      aniso_account_bounds((aniso_account){*IN(COST), 1}, (aniso_kl_direction)c->option,
                           *IN(LOSS_RANGE), *IN(TRACE), IN(RESULT) ? &bounds : NULL);
  if (IN(RESULT) && status == ANISO_OK) *IN(RESULT) = bounds.risk;
  return status;
}

QUERY(covariance, aniso_covariance_workspace(c->n, c->d))
QUERY(variances, aniso_variances_workspace(c->d))
QUERY(stream, aniso_stream_workspace(c->d))
QUERY(spectrum, aniso_spectrum_workspace(c->n, c->d, c->k))
QUERY(scale, aniso_scale_workspace(c->d))
QUERY(power, aniso_power_workspace(c->d))
QUERY(distance, aniso_distance_workspace(c->d))
QUERY(kl, aniso_kl_workspace(c->d))
QUERY(sqrt_batch, aniso_sqrt_batch_workspace(c->d))
QUERY(kl_batch, aniso_kl_batch_workspace(c->d))
QUERY(covariance_batch, aniso_covariance_batch_workspace(c->n, c->d))
QUERY(factor, aniso_factor_workspace(c->d))
QUERY(nearest, aniso_nearest_workspace(c->d))
QUERY(gaussian, aniso_gaussian_workspace(c->n, c->d))
QUERY(kl_low_rank, aniso_kl_low_rank_workspace(c->d, c->k, c->n))
QUERY(noise_levels, aniso_noise_levels_workspace(c->k))
QUERY(noise_diagonal, aniso_noise_levels_workspace(c->d))
QUERY(noise_dense, aniso_noise_dense_workspace(c->d, c->k))
QUERY(noise_draw, aniso_noise_draw_workspace(c->n, c->k))
QUERY(layered_fit, aniso_layered_fit_workspace(LAYOUT(c), c->n))
QUERY(layered, aniso_layered_workspace(LAYOUT(c), c->n))
QUERY(sample_costs, aniso_sample_costs_workspace(c->n, c->d, c->k))

#define ROWS (BIT(SIZE_N) | BIT(X))
#define SAMPLES (BIT(SIZE_D) | ROWS)
#define STREAM (BIT(SIZE_D) | BIT(SQUARE) | BIT(STATE))
#define MATRIX (BIT(SIZE_D) | BIT(SQUARE) | BIT(COV_P) | BIT(TOLERANCE))
#define ON_GAUSSIAN (SAMPLES | BIT(SQUARE) | BIT(GAUSSIAN))
#define MEANS (BIT(MEAN_P) | BIT(MEAN_Q))
#define SPECTRUM (BIT(SIZE_D) | BIT(SIZE_K) | BIT(VALUES) | BIT(REST))
#define NOISE (BIT(SIZE_D) | BIT(SIZE_K) | BIT(LEVELS) | BIT(FLOOR))
#define STEP (BIT(ETA) | BIT(BATCH))

const kernel kernels[] = {
    {"covariance",
     call_covariance,
     covariance_size,
     SAMPLES | BIT(DDOF) | BIT(SQUARE),
     0,
     {D_BY_D}},
    {"covariance_weighted",
     call_covariance_weighted,
     covariance_size,
     SAMPLES | BIT(WEIGHTS) | BIT(DDOF) | BIT(SQUARE),
     BIT(WEIGHTS),
     {D_BY_D}},
    {"covariance_shrunk",
     call_covariance_shrunk,
     covariance_size,
     SAMPLES | BIT(OPTION) | BIT(SQUARE),
     BIT(SECOND_RESULT),
     {D_BY_D, ONE}},
    {"covariance_shrunk_weighted",
     call_covariance_shrunk_weighted,
     covariance_size,
     SAMPLES | BIT(WEIGHTS) | BIT(OPTION) | BIT(SQUARE),
     BIT(WEIGHTS) | BIT(SECOND_RESULT),
     {D_BY_D, ONE}},
    {"covariance_strided",
     call_covariance_strided,
     covariance_size,
     SAMPLES | BIT(WEIGHTS) | BIT(DDOF) | BIT(SQUARE),
     BIT(WEIGHTS),
     {D_BY_D}},
    {"stream_update_strided",
     call_stream_update_strided,
     stream_size,
     STREAM | ROWS | BIT(WEIGHTS),
     BIT(WEIGHTS),
     {NO_CELLS}},
    {"covariance_f32",
     call_covariance_f32,
     covariance_size,
     SAMPLES | BIT(WEIGHTS) | BIT(DDOF) | BIT(SQUARE),
     BIT(WEIGHTS),
     {D_BY_D}},
    {"stream_update_f32",
     call_stream_update_f32,
     stream_size,
     STREAM | ROWS | BIT(WEIGHTS),
     BIT(WEIGHTS),
     {NO_CELLS}},
    {"variances", call_variances, variances_size, SAMPLES | BIT(DDOF), 0, {BY_D}},
    {"total_variance", call_total_variance, variances_size, SAMPLES | BIT(DDOF), 0, {ONE}},
    {"stream_init", call_stream_init, NULL, STREAM, 0, {NO_CELLS}},
    {"stream_update",
     call_stream_update,
     stream_size,
     STREAM | ROWS | BIT(WEIGHTS),
     BIT(WEIGHTS),
     {NO_CELLS}},
    {"stream_merge", call_stream_merge, stream_size, STREAM | BIT(OTHER_STATE), 0, {NO_CELLS}},
    {"stream_mean", call_stream_mean, NULL, STREAM, 0, {BY_D}},
    {"stream_covariance", call_stream_covariance, NULL, STREAM | BIT(DDOF), 0, {D_BY_D}},
    {"spectrum",
     call_spectrum,
     spectrum_size,
     SAMPLES | BIT(DDOF) | BIT(SIZE_K) | BIT(TOLERANCE),
     0,
     {LEAST_OF_N_D, K_BY_D}},
    {"spectrum_f32",
     call_spectrum_f32,
     spectrum_size,
     SAMPLES | BIT(DDOF) | BIT(SIZE_K) | BIT(TOLERANCE),
     0,
     {LEAST_OF_N_D, K_BY_D}},
    {"scale", call_scale, scale_size, MATRIX | BIT(TRACE), 0, {D_BY_D}},
    {"sqrt", call_sqrt, power_size, MATRIX, 0, {D_BY_D}},
    {"power", call_power, power_size, MATRIX | BIT(POWER), 0, {D_BY_D}},
    {"distance", call_distance, distance_size, MATRIX | BIT(COV_Q) | MEANS, MEANS, {ONE}},
    {"kl", call_kl, kl_size, MATRIX | BIT(COV_Q) | MEANS, MEANS, {ONE}},
    {"sqrt_batch", call_sqrt_batch, sqrt_batch_size, MATRIX, 0, {D_BY_D}},
    {"kl_batch", call_kl_batch, kl_batch_size, MATRIX | BIT(COV_Q) | MEANS, MEANS, {ONE}},
    {"covariance_batch",
     call_covariance_batch,
     covariance_batch_size,
     SAMPLES | BIT(DDOF) | BIT(SQUARE),
     0,
     {D_BY_D}},
    {"cholesky_factor", call_cholesky_factor, factor_size, MATRIX, 0, {D_BY_D}},
    {"log_determinant", call_log_determinant, factor_size, MATRIX, 0, {ONE}},
    {"correlation", call_correlation, factor_size, MATRIX, 0, {D_BY_D}},
    {"nearest_semidefinite",
     call_nearest_semidefinite,
     nearest_size,
     BIT(SIZE_D) | BIT(SQUARE) | BIT(ANY_SQUARE),
     0,
     {D_BY_D}},
    {"gaussian_fit", call_gaussian_fit, factor_size, MATRIX | BIT(MEAN_P), BIT(MEAN_P), {FITTED}},
    {"gaussian_draw", call_gaussian_draw, gaussian_size, ON_GAUSSIAN, 0, {N_BY_D}},
    {"gaussian_whiten", call_gaussian_whiten, gaussian_size, ON_GAUSSIAN, 0, {N_BY_D}},
    {"gaussian_mahalanobis", call_gaussian_mahalanobis, gaussian_size, ON_GAUSSIAN, 0, {BY_N}},
    {"gaussian_log_density", call_gaussian_log_density, gaussian_size, ON_GAUSSIAN, 0, {BY_N}},
    {"kl_diagonal",
     call_kl_diagonal,
     NULL,
     BIT(SIZE_D) | BIT(VARIANCES_P) | BIT(VARIANCES_Q) | MEANS,
     MEANS,
     {ONE}},
    {"kl_low_rank",
     call_kl_low_rank,
     kl_low_rank_size,
     BIT(SIZE_N) | BIT(SIZE_D) | BIT(SIZE_K) | BIT(DIRECTIONS) | BIT(FLOOR) | BIT(FACTOR_Q) |
         BIT(FLOOR_Q) | MEANS,
     MEANS,
     {ONE}},
    {"noise_levels",
     call_noise_levels,
     noise_levels_size,
     SPECTRUM | BIT(OPTION) | BIT(TRACE),
     0,
     {BY_K, ONE}},
    {"noise_fixed_prior",
     call_noise_fixed_prior,
     noise_levels_size,
     SPECTRUM | BIT(KAPPA) | BIT(SIGMA) | BIT(TRACE),
     BIT(THIRD_RESULT),
     {BY_K, ONE, ONE}},
    {"noise_diagonal",
     call_noise_diagonal,
     noise_diagonal_size,
     BIT(SIZE_D) | BIT(VARIANCES_P) | BIT(TRACE),
     0,
     {BY_D}},
    {"noise_dense",
     call_noise_dense,
     noise_dense_size,
     NOISE | BIT(DIRECTIONS) | BIT(SQUARE),
     0,
     {D_BY_D}},
    {"noise_draw",
     call_noise_draw,
     noise_draw_size,
     ROWS | NOISE | BIT(DIRECTIONS) | BIT(NORMALS),
     0,
     {N_BY_D}},
    {"noise_draw_diagonal",
     call_noise_draw_diagonal,
     NULL,
     SAMPLES | BIT(VARIANCES_P),
     0,
     {N_BY_D}},
    {"layered_fit",
     call_layered_fit,
     layered_fit_size,
     SAMPLES | BIT(SIZE_K) | BIT(TRACE),
     0,
     {LAYERED}},
    {"layered_draw",
     call_layered_draw,
     layered_size,
     SAMPLES | BIT(SIZE_K) | BIT(LAYERED_NOISE) | BIT(NORMALS),
     0,
     {N_BY_D}},
    {"layered_costs",
     call_layered_costs,
     layered_size,
     SAMPLES | BIT(SIZE_K) | BIT(LAYERED_NOISE),
     0,
     {BY_N}},
    {"descent_bound",
     call_descent_bound,
     NULL,
     STEP | BIT(SMOOTHNESS) | BIT(GRADIENT_NORM) | BIT(GRADIENT_TRACE) | BIT(TRACE),
     0,
     {ONE}},
    {"noise_cost", call_noise_cost, NULL, SPECTRUM | BIT(LEVELS) | BIT(FLOOR), 0, {ONE}},
    {"sample_costs",
     call_sample_costs,
     sample_costs_size,
     ROWS | NOISE | BIT(DIRECTIONS) | BIT(MEAN_P),
     BIT(MEAN_P),
     {BY_N}},
    {"step_kl", call_step_kl, NULL, STEP | BIT(COST), 0, {ONE}},
    {"fixed_prior_kappa", call_fixed_prior_kappa, NULL, STEP, 0, {ONE}},
    {"fixed_prior_step_kl",
     call_fixed_prior_step_kl,
     NULL,
     SPECTRUM | BIT(LEVELS) | BIT(FLOOR) | BIT(OPTION) | BIT(KAPPA) | BIT(SIGMA),
     0,
     {ONE}},
    {"generalization_bound",
     call_generalization_bound,
     NULL,
     BIT(SIZE_N) | BIT(STEP_KLS) | BIT(LOSS_RANGE),
     0,
     {ONE}},
    {"poisson_step_kl", call_poisson_step_kl, NULL, STEP | BIT(OPTION) | BIT(COST), 0, {ONE}},
    {"invert_binary_kl", call_invert_binary_kl, NULL, BIT(TRACE) | BIT(COST), 0, {ONE}},
    {"account_charge",
     call_account_charge,
     NULL,
     STEP | BIT(OPTION) | BIT(SIZE_N) | BIT(STEP_KLS),
     0,
     {BY_N}},
    {"account_add", call_account_add, NULL, BIT(SIZE_N) | BIT(STEP_KLS), 0, {ONE}},
    {"account_bounds",
     call_account_bounds,
     NULL,
     BIT(OPTION) | BIT(COST) | BIT(LOSS_RANGE) | BIT(TRACE),
     0,
     {ONE}},
};
const size_t kernel_count = COUNT(kernels);

static void put(call *c, slot place, size_t count, double *cells) {
  c->at[place] = cells;
  c->count[place] = count;
}

static double *state_after(trial *t, size_t n, size_t d) {
  double *state = blank(t, aniso_stream_size(d));
  EXPECT_OK(t, aniso_stream_init(d, state));
  EXPECT_OK(t, aniso_stream_update(n, d, normals(t, n * d), NULL, state,
                                   WORK(t, aniso_stream_workspace(d))));
  return state;
}

/* Singular in half of the cases. */
static double *fitted_gaussian(trial *t, size_t d, const double *mean) {
  size_t rank = d - choose(t, 2);
  double *gaussian = blank(t, aniso_gaussian_size(d));
  EXPECT_OK(t, aniso_gaussian_fit(d, mean, gram_of(t, rank, d, orthonormal_rows(t, rank, d)), EXACT,
                                  ANISO_DEFAULT_TOLERANCE, gaussian, NULL,
                                  WORK(t, aniso_factor_workspace(d))));
  return gaussian;
}

call valid_inputs(trial *t, size_t n, size_t d, size_t k) {
  call c = {.n = n, .d = d, .k = k, .ddof = choose(t, 2), .batch = 1 + choose(t, n)};
  c.option = choose_int(t, 0, 1);
  put(&c, X, n * d, normals(t, n * d));
  put(&c, FACTOR_Q, n * d, normals(t, n * d));
  put(&c, NORMALS, n * k, normals(t, n * k));
  put(&c, DIRECTIONS, k * d, orthonormal_rows(t, k, d));
  put(&c, WEIGHTS, n, falling_values(t, n, 2));
  put(&c, STEP_KLS, n, falling_values(t, n, 2));
  put(&c, VALUES, k, falling_values(t, k, 2));
  put(&c, LEVELS, k, falling_values(t, k, 2));
  for (slot side = 0; side < 2; side++) {
    put(&c, COV_P + side, d * d, definite_matrix(t, d, 2));
    put(&c, MEAN_P + side, d, normals(t, d));
    put(&c, VARIANCES_P + side, d, falling_values(t, d, 2));
    put(&c, OTHER_STATE + side, aniso_stream_size(d), state_after(t, n, d));
  }
  put(&c, ANY_SQUARE, d * d, normals(t, d * d));
  put(&c, GAUSSIAN, aniso_gaussian_size(d), fitted_gaussian(t, d, c.at[MEAN_P]));
  /* Any positive cells are a noise, if not a fitted one. */
  size_t layered = aniso_layered_size(LAYOUT(&c));
  put(&c, LAYERED_NOISE, layered, blank(t, layered));
  for (size_t e = 0; e < layered; e++) c.at[LAYERED_NOISE][e] = 1 / (double)(1 + e % 7);
  /* Under every value and level, and small enough as a trace for the fixed prior. */
  for (slot place = FIRST_SCALAR; place < INPUTS; place++) put(&c, place, 1, filled(t, 1, 0.001));
  *c.at[TOLERANCE] = ANISO_DEFAULT_TOLERANCE;
  return c;
}

call with_fresh_outputs(trial *t, const kernel *f, call c) {
  const size_t cells[] = {[ONE] = 1,
                          [BY_N] = c.n,
                          [BY_D] = c.d,
                          [BY_K] = c.k,
                          [LEAST_OF_N_D] = smaller(c.n, c.d),
                          [N_BY_D] = c.n * c.d,
                          [K_BY_D] = c.k * c.d,
                          [D_BY_D] = c.d * c.d,
                          [LAYERED] = c.count[LAYERED_NOISE],
                          [FITTED] = c.count[GAUSSIAN]};
  size_t size = f->workspace ? f->workspace(&c) : 0;
  for (slot place = RESULT; place <= THIRD_RESULT; place++) {
    size_t count = cells[f->results[place - RESULT]];
    put(&c, place, count, blank(t, count));
  }
  if (takes(f, STATE)) c.at[STATE] = copy_of(t, c.count[STATE], c.at[STATE]);
  put(&c, SCRATCH, size, blank(t, size));
  c.rank = SIZE_MAX;
  return c;
}

bool same_outputs(const call *a, const call *b) {
  for (slot place = STATE; place <= THIRD_RESULT; place++)
    if (!same_bits(a->count[place], a->at[place], b->at[place])) return false;
  return a->rank == b->rank;
}
