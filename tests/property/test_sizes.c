/* The constant expressions of aniso/sizes.h, against the queries. */
#include "aniso.h"
#include "support/runner.h"
#include "support/wide.h"

static void expect_size(trial *t, const char *name, size_t macro, size_t query, bool equal) {
  if (macro == query || (!equal && macro > query)) return;
  fail_trial(t, "%s is %zu, but its query gives %zu", name, macro, query);
}

/* The enum shows that the macro is constant, whatever it gives for the sizes of this case. */
#define COMPARE(macro, query, equal)                                          \
  do {                                                                        \
    expect_size(t, #macro, macro, query, equal);                              \
    enum { n = 5, d = 4, k = 2, m = 3, rank = 2, bases = 8 };                 \
    _Static_assert((macro) > 0, #macro " is an integer constant expression"); \
  } while (0)
#define EQUAL(macro, query) COMPARE(macro, query, true)
#define BOUNDS(macro, query) COMPARE(macro, query, false)

static size_t choose_size(trial *t) { return choose_up_to(t, choose(t, 2) ? 8 : 3000); }

static void dense_sizes_agree(trial *t) {
  size_t n = choose_size(t), d = choose_size(t), k = choose_size(t), m = choose_size(t);
  describe(t, "n %zu, d %zu, k %zu, m %zu\n", n, d, k, m);
  EQUAL(ANISO_COVARIANCE_WORKSPACE(n, d), aniso_covariance_workspace(n, d));
  EQUAL(ANISO_VARIANCES_WORKSPACE(d), aniso_variances_workspace(d));
  EQUAL(ANISO_STREAM_SIZE(d), aniso_stream_size(d));
  EQUAL(ANISO_STREAM_WORKSPACE(d), aniso_stream_workspace(d));
  EQUAL(ANISO_STREAM_EXPORT_SIZE(d), aniso_stream_export_size(d));
  EQUAL(ANISO_INSPECT_WORKSPACE(d), aniso_inspect_workspace(d));
  EQUAL(ANISO_SCALE_WORKSPACE(d), aniso_scale_workspace(d));
  EQUAL(ANISO_POWER_WORKSPACE(d), aniso_power_workspace(d));
  EQUAL(ANISO_DISTANCE_WORKSPACE(d), aniso_distance_workspace(d));
  EQUAL(ANISO_FACTOR_WORKSPACE(d), aniso_factor_workspace(d));
  EQUAL(ANISO_NEAREST_WORKSPACE(d), aniso_nearest_workspace(d));
  EQUAL(ANISO_GAUSSIAN_SIZE(d), aniso_gaussian_size(d));
  EQUAL(ANISO_GAUSSIAN_WORKSPACE(n, d), aniso_gaussian_workspace(n, d));
  EQUAL(ANISO_KL_WORKSPACE(d), aniso_kl_workspace(d));
  EQUAL(ANISO_KL_LOW_RANK_WORKSPACE(d, k, m), aniso_kl_low_rank_workspace(d, k, m));
  EQUAL(ANISO_COVARIANCE_BATCH_WORKSPACE(n, d), aniso_covariance_batch_workspace(n, d));
  EQUAL(ANISO_SQRT_BATCH_WORKSPACE(d), aniso_sqrt_batch_workspace(d));
  EQUAL(ANISO_KL_BATCH_WORKSPACE(d), aniso_kl_batch_workspace(d));
  EQUAL(ANISO_COVARIANCE_ERROR_WORKSPACE(n, d), aniso_covariance_error_workspace(n, d));
  EQUAL(ANISO_SCALE_ERROR_WORKSPACE(d), aniso_scale_error_workspace(d));
  EQUAL(ANISO_LEAST_EIGENVALUE_WORKSPACE(d), aniso_least_eigenvalue_workspace(d));
  EQUAL(ANISO_ROOT_ERROR_WORKSPACE(d), aniso_root_error_workspace(d));
  EQUAL(ANISO_KL_ERROR_WORKSPACE(d), aniso_kl_error_workspace(d));
  EQUAL(ANISO_SPECTRUM_WORKSPACE(n, d, k), aniso_spectrum_workspace(n, d, k));
  EQUAL(ANISO_SPECTRUM_COARSE_WORKSPACE(n, d, k), aniso_spectrum_coarse_workspace(n, d, k));
  EQUAL(ANISO_NOISE_LEVELS_WORKSPACE(k), aniso_noise_levels_workspace(k));
  EQUAL(ANISO_NOISE_DENSE_WORKSPACE(d, k), aniso_noise_dense_workspace(d, k));
  EQUAL(ANISO_NOISE_DRAW_WORKSPACE(m, k), aniso_noise_draw_workspace(m, k));
  EQUAL(ANISO_SAMPLE_COSTS_WORKSPACE(n, d, k), aniso_sample_costs_workspace(n, d, k));
  BOUNDS(ANISO_SPECTRUM_WORKSPACE_AT(n, d, k), aniso_spectrum_workspace_at(n, d, k, 1e-3));
  EQUAL(ANISO_SPECTRUM_WORKSPACE_AT(n, d, k), aniso_spectrum_workspace_at(n, d, k, 0));
}

static void sampler_sizes_agree(trial *t) {
  size_t n = choose_size(t), d = choose_size(t), m = choose_size(t), most = smaller(n, d);
  aniso_fit fit = {.rank = choose_up_to(t, most + 1)};
  fit.floor = (aniso_floor)choose(t, 3);
  fit.extent = (aniso_fit_extent)choose(t, 3);
  size_t rank = fit.rank ? fit.rank : most;
  bool equal = fit.extent == ANISO_FIT_DIRECTIONS && fit.rank > 0 && fit.rank < most;
  describe(t, "n %zu, d %zu, m %zu, rank %zu, extent %d\n", n, d, m, fit.rank, (int)fit.extent);
  COMPARE(ANISO_SAMPLER_WORKSPACE(n, d, rank, m), aniso_sampler_workspace(n, d, fit, m), equal);
  COMPARE(ANISO_CROSS_VALIDATE_WORKSPACE(n, d, rank), aniso_cross_validate_workspace(n, d, fit),
          equal);
}

static void layered_sizes_agree(trial *t) {
  aniso_layer layers[2];
  size_t n = choose_size(t), m = choose_size(t), d = 0, bases = 0;
  for (aniso_layer *layer = layers; layer < layers + COUNT(layers); layer++) {
    layer->rows = 1 + choose_size(t);
    layer->columns = 1 + choose_size(t);
    d += layer->rows * layer->columns;
    bases += ANISO_LAYER_BASES(layer->rows, layer->columns);
  }
  size_t rank = smaller(choose_size(t), d);
  aniso_layout layout = {d, rank, COUNT(layers), layers};
  describe(t, "n %zu, d %zu, m %zu, rank %zu\n", n, d, m, rank);
  EQUAL(ANISO_LAYERED_SIZE(d, rank, bases), aniso_layered_size(layout));
  EQUAL(ANISO_LAYERED_WORKSPACE(d, rank, m), aniso_layered_workspace(layout, m));
  EQUAL(ANISO_LAYERED_FIT_WORKSPACE(d, rank, bases, n), aniso_layered_fit_workspace(layout, n));
}

static void a_static_array_serves(trial *t) {
  static double work[ANISO_POWER_WORKSPACE(2)],
      noise[ANISO_LAYERED_SIZE(6, 1, ANISO_LAYER_BASES(2, 3))];
  double a[] = {4, 0, 0, 9};
  EXPECT_OK(t, aniso_sqrt(2, a, ANISO_DEFAULT_TOLERANCE, a, work, COUNT(work)));
  EXPECT(t, COUNT(noise) == aniso_layered_size((aniso_layout){6, 1, 1, &(aniso_layer){2, 3}}));
}

static const property properties[] = {
    {"sizes.dense", dense_sizes_agree, 0, 0, 0},
    {"sizes.sampler", sampler_sizes_agree, 0, 0, 0},
    {"sizes.layered", layered_sizes_agree, 0, 0, 0},
    {"sizes.static", a_static_array_serves, 0, 0, 0},
};

PROPERTY_MAIN(properties)
