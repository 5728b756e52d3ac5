/* The covariance reads most rows once, and may read them as floats or with a stride. These are the
   rows that its first look misses or that mislead it, and the layouts. */
#include <stdlib.h>
#include <string.h>

#include "aniso.h"
#include "linalg/fusing.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/runner.h"

enum { SPIKES, SPARSE, GROWING, SORTED, STRIPED, NEAR_OVERFLOW };

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double *awkward_column(trial *t, size_t n, int kind) {
  double *x = normals(t, n), unit = ldexp(1, choose(t, 2) ? 0 : choose_int(t, -1000, 490));
  double offset = choose(t, 2) ? 0 : unit * choose_decades(t, 0, 14);
  double wild = ldexp(1, choose_int(t, ilogb(unit), 500));
  if (kind == SORTED) qsort(x, n, sizeof *x, ascending);
  for (size_t k = 0; k < n; k++) {
    bool rare = random_below(t, n) < 2;
    /* An eighth of the rows, amid each quarter, is what the first look reads. */
    bool amid_quarter = (64 * k / n + 9) % 16 < 2;
    x[k] *= unit;
    if (kind == SPIKES && rare) x[k] = wild * normal(t);
    if (kind == SPARSE && !rare) x[k] = 0;
    if (kind == GROWING) x[k] = ldexp(x[k], (int)(k * (size_t)(ilogb(wild) - ilogb(unit)) / n));
    if (kind == STRIPED && amid_quarter) x[k] += 1e6 * unit;
    x[k] = kind == NEAR_OVERFLOW && offset > 0 ? -DBL_MAX : x[k] + offset;
  }
  return x;
}

static void expect_accurate(trial *t, size_t n, size_t d, const double *cov, const wide *wanted) {
  expect_ratio(t, "graded error / (√n ε)", graded_error(d, widen(t, d * d, cov), wanted),
               sqrtl(n) * EPS);
}

static void unseen_rows_cost_no_accuracy(trial *t) {
  size_t n = 32 + t->size + 256 * choose(t, 3), d = 1 + choose(t, 5);
  double *x = blank(t, n * d), *cov = blank(t, d * d);
  for (size_t j = 0; j < d; j++) {
    const double *column = awkward_column(t, n, t->variant);
    for (size_t k = 0; k < n; k++) x[k * d + j] = column[k];
  }
  wide *wanted = exact_covariance(t, n, d, x, NULL, 1);
  size_t size = aniso_covariance_workspace(n, d), count = aniso_stream_export_size(d);
  EXPECT_OK(t, aniso_covariance(n, d, x, 1, cov, WORK(t, size)));
  expect_accurate(t, n, d, cov, wanted);

  double *state = blank(t, aniso_stream_size(d)), *stored = blank(t, count);
  size_t split = choose(t, n);
  EXPECT_OK(t, aniso_stream_init(d, state));
  EXPECT_OK(t, aniso_stream_update(split, d, x, NULL, state, WORK(t, size)));
  EXPECT_OK(t, aniso_stream_update(n - split, d, x + split * d, NULL, state, WORK(t, size)));
  EXPECT_OK(t, aniso_stream_export(d, state, stored));
  EXPECT_OK(t, aniso_stream_import(d, count, stored, state));
  EXPECT_OK(t, aniso_stream_covariance(d, state, 1, cov));
  expect_accurate(t, n, d, cov, wanted);
}

/* Small integers, whose raw sums are exact. Widths meet every tile, and then the seam. */
static void any_width_and_alignment_will_do(trial *t) {
  size_t d = t->size, n = 2 + choose(t, 3) * 252 + choose(t, 8);
  size_t size = aniso_covariance_workspace(n, d);
  double *x = blank(t, n * d), *cov = blank(t, d * d), *again = blank(t, d * d);
  for (size_t e = 0; e < n * d; e++) x[e] = (double)random_below(t, 1024);
  wide *wanted = widen(t, d * d, cov);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++) {
      double left = 0, right = 0, both = 0, count = (double)n;
      for (const double *row = x; row < x + n * d; row += d)
        left += row[i], right += row[j], both += row[i] * row[j];
      wanted[i * d + j] = wanted[j * d + i] = (wide)(count * both - left * right) / (n * (n - 1));
    }
  EXPECT_OK(t, aniso_covariance(n, d, x, 1, cov, WORK(t, size)));
  expect_accurate(t, n, d, cov, wanted);
  size_t offset = 1 + choose(t, 7);
  EXPECT_OK(t, aniso_covariance(n, d, x, 1, again, blank(t, size + offset) + offset, size));
  if (d <= ANISO_NARROW_ORDER) EXPECT(t, same_bits(d * d, cov, again));
}

/* The same numbers in three layouts. The padding is NaN, and the last row has none. */
typedef struct {
  size_t n, d, stride, size;
  double *packed, *doubles, *weights, *work;
  float *floats;
} table;

static void set_cell(const table *s, size_t k, size_t j, float value) {
  s->floats[k * s->stride + j] = value;
  s->doubles[k * s->stride + j] = s->packed[k * s->d + j] = value;
}

static table choose_table(trial *t) {
  table s = {.n = 2 + choose(t, choose(t, 4) ? 40 : 700), .d = 1 + t->size};
  s.stride = s.d + choose(t, 4);
  s.size = aniso_covariance_workspace(s.n, s.d);
  size_t count = (s.n - 1) * s.stride + s.d;
  s.packed = blank(t, s.n * s.d), s.doubles = blank(t, count), s.work = blank(t, s.size);
  s.floats = allocate(t, count * sizeof *s.floats);
  s.weights = choose(t, 2) ? NULL : catalogue_weights(t, s.n, WEIGHTS_PLAIN);
  for (size_t e = 0; e < count; e++) s.floats[e] = NAN;
  for (size_t j = 0; j < s.d; j++) {
    /* From subnormal floats to those whose squares no float holds. */
    double unit = ldexp(1, choose_int(t, -145, 100)), offset = choose_decades(t, -1, 7);
    for (size_t k = 0; k < s.n; k++) set_cell(&s, k, j, (float)(unit * (offset + normal(t))));
  }
  return s;
}

enum { PACKED, STRIDED, NARROW, LAYOUTS };

static aniso_status covariance_of(const table *s, int layout, double *cov) {
  if (layout == PACKED)
    return aniso_covariance_weighted(s->n, s->d, s->packed, s->weights, 1, cov, s->work, s->size);
  if (layout == STRIDED)
    return aniso_covariance_strided(s->n, s->d, s->doubles, s->stride, s->weights, 1, cov, s->work,
                                    s->size);
  return aniso_covariance_f32(s->n, s->d, s->floats, s->stride, s->weights, 1, cov, s->work,
                              s->size);
}

static aniso_status update_with(const table *s, int layout, double *state) {
  if (layout == PACKED)
    return aniso_stream_update(s->n, s->d, s->packed, s->weights, state, s->work, s->size);
  if (layout == STRIDED)
    return aniso_stream_update_strided(s->n, s->d, s->doubles, s->stride, s->weights, state,
                                       s->work, s->size);
  return aniso_stream_update_f32(s->n, s->d, s->floats, s->stride, s->weights, state, s->work,
                                 s->size);
}

static double *new_stream(trial *t, size_t d) {
  double *state = blank(t, aniso_stream_size(d));
  EXPECT_OK(t, aniso_stream_init(d, state));
  return state;
}

static void every_layout_gives_the_same_bits(trial *t) {
  table s = choose_table(t);
  double *covs[LAYOUTS], *states[LAYOUTS];
  for (int layout = 0; layout < LAYOUTS; layout++) {
    covs[layout] = blank(t, s.d * s.d), states[layout] = new_stream(t, s.d);
    EXPECT_OK(t, covariance_of(&s, layout, covs[layout]));
    EXPECT_OK(t, update_with(&s, layout, states[layout]));
    EXPECT(t, same_bits(s.d * s.d, covs[layout], covs[PACKED]));
    EXPECT(t, same_bits(aniso_stream_size(s.d), states[layout], states[PACKED]));
  }
  expect_accurate(t, s.n, s.d, covs[NARROW], exact_covariance(t, s.n, s.d, s.packed, s.weights, 1));
}

static void expect_refusal(trial *t, const table *s, int layout, aniso_status wanted) {
  double *cov = filled(t, s->d * s->d, 7), *state = new_stream(t, s->d);
  EXPECT_STATUS(t, covariance_of(s, layout, cov), wanted);
  EXPECT_STATUS(t, update_with(s, layout, state), wanted);
  EXPECT(t, all_equal(s->d * s->d, cov, 7));
  EXPECT(t, same_bits(aniso_stream_size(s->d), state, new_stream(t, s->d)));
}

/* A NaN is named before an infinity, and both before bad weights, wherever they lie. */
static void any_row_that_is_not_finite_is_refused(trial *t) {
  table s = choose_table(t);
  size_t row = choose(t, s.n);
  if (s.weights) s.weights[row] = choose(t, 2) ? 0 : -1;
  if (choose(t, 5) == 0) s.weights = filled(t, s.n, 0);
  set_cell(&s, row, choose(t, s.d), choose(t, 2) ? INFINITY : -INFINITY);
  for (int layout = 0; layout < LAYOUTS; layout++) expect_refusal(t, &s, layout, ANISO_INFINITE);
  set_cell(&s, choose(t, s.n), choose(t, s.d), NAN);
  for (int layout = 0; layout < LAYOUTS; layout++) expect_refusal(t, &s, layout, ANISO_NAN);
}

static void bad_strides_are_refused(trial *t) {
  table s = choose_table(t);
  for (int layout = STRIDED; layout < LAYOUTS; layout++) {
    s.stride = choose(t, s.d);
    expect_refusal(t, &s, layout, ANISO_BAD_ARGUMENT);
    s.stride = SIZE_MAX / 2 + 1;
    expect_refusal(t, &s, layout, ANISO_TOO_LARGE);
  }
}

static void nothing_is_written_over_floats(trial *t) {
  table s = choose_table(t), within = s;
  size_t bytes = ((s.n - 1) * s.stride + s.d) * sizeof *s.floats;
  double *room = blank(t, s.size + bytes), *cov = blank(t, s.d * s.d);
  within.floats = memcpy(room + s.size - 1, s.floats, bytes);
  within.work = room;
  expect_refusal(t, &within, NARROW, ANISO_OVERLAP);
  within.work = s.work;
  EXPECT_STATUS(t, covariance_of(&within, NARROW, room + s.size - s.d * s.d), ANISO_OVERLAP);
  EXPECT_OK(t, covariance_of(&within, NARROW, cov));
  double *state = room + s.size - aniso_stream_size(s.d);
  EXPECT_OK(t, aniso_stream_init(s.d, state));
  EXPECT_STATUS(t, update_with(&within, NARROW, state), ANISO_OVERLAP);
}

static const property properties[] = {
    {"unseen.spikes", unseen_rows_cost_no_accuracy, 100, 2000, SPIKES},
    {"unseen.sparse", unseen_rows_cost_no_accuracy, 100, 2000, SPARSE},
    {"unseen.growing", unseen_rows_cost_no_accuracy, 100, 2000, GROWING},
    {"unseen.sorted", unseen_rows_cost_no_accuracy, 100, 2000, SORTED},
    {"unseen.striped", unseen_rows_cost_no_accuracy, 100, 2000, STRIPED},
    {"unseen.near_overflow", unseen_rows_cost_no_accuracy, 100, 300, NEAR_OVERFLOW},
    {"widths", any_width_and_alignment_will_do, 25, 130, 0},
    {"layouts.same_bits", every_layout_gives_the_same_bits, 10, 40, 0},
    {"layouts.not_finite", any_row_that_is_not_finite_is_refused, 10, 40, 0},
    {"layouts.strides", bad_strides_are_refused, 3, 3, 0},
    {"layouts.overlap", nothing_is_written_over_floats, 3, 3, 0},
};

PROPERTY_MAIN(properties)
