/* A stream's state: its export, import and reordering, and calls with another dimension. test_covariance.c
   sends every awkward stream through an export. */
#include <fenv.h>
#include <string.h>

#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/runner.h"

/* The places that aniso/stream.h documents. */
enum { SIGNATURE, FORMAT, DIMENSION, CHECKSUM, R, T, P, ZERO, A };

typedef struct {
  size_t n, d, count;
  double *x, *weights, *state, *stored;
  double *a, *b, *u, *s;
} stream;

static stream exported(trial *t, size_t n, size_t d) {
  stream s = {.n = n, .d = d, .count = aniso_stream_export_size(d), .x = normals(t, n * d)};
  s.weights = falling_values(t, n, 1);
  scale_by_power_of_two(n, s.weights, choose_int(t, -50, 50));
  s.state = blank(t, aniso_stream_size(d));
  s.stored = blank(t, s.count);
  EXPECT_OK(t, aniso_stream_init(d, s.state));
  EXPECT_OK(t,
            aniso_stream_update(n, d, s.x, s.weights, s.state, WORK(t, aniso_stream_workspace(d))));
  EXPECT_OK(t, aniso_stream_export(d, s.state, s.stored));
  s.a = s.stored + A, s.b = s.a + d, s.u = s.b + d, s.s = s.u + d;
  return s;
}

static uint64_t bits_of(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

/* CRC-32 as it is defined: a long division of polynomials, one bit at a time. */
static double checksum(const stream *s) {
  uint32_t remainder = UINT32_MAX, reversed = 0;
  for (size_t bit = R * (size_t)64; bit < s->count * 64; bit++) {
    bool divides = remainder >> 31 != (bits_of(s->stored[bit / 64]) >> bit % 64 & 1);
    remainder = remainder << 1 ^ (divides ? 0x04C11DB7 : 0);
  }
  for (int bit = 0; bit < 32; bit++) reversed = reversed << 1 | (~remainder >> bit & 1);
  return reversed;
}

static void expect_refusal(trial *t, const stream *s, aniso_status wanted) {
  size_t size = aniso_stream_size(s->d);
  double *state = filled(t, size, 7);
  EXPECT_STATUS(t, aniso_stream_import(s->d, s->count, s->stored, state), wanted);
  EXPECT(t, all_equal(size, state, 7));
}

static void the_export_follows_its_description(trial *t) {
  size_t d = t->size, n = 2 + choose(t, 20), found = SIZE_MAX;
  stream s = exported(t, n, d);
  const double *at = s.stored;
  EXPECT(t, s.count == A + 3 * d + d * d && at[SIGNATURE] == 0x616E69736F && at[FORMAT] == 1);
  EXPECT(t, at[DIMENSION] == (double)d && at[CHECKSUM] == checksum(&s) && at[ZERO] == 0);
  EXPECT_OK(t, aniso_stream_stored_dimension(s.count, at, &found));
  EXPECT(t, found == d);

  wide sum = 0, squares = 0, unit = (wide)at[R] * at[R], error = 0;
  for (size_t k = 0; k < n; k++) sum += s.weights[k], squares += (wide)s.weights[k] * s.weights[k];
  expect_ratio(t, "Σw error / (n ε)", at[T] * unit / sum - 1, n * EPS);
  expect_ratio(t, "Σw² error / (n ε)", ((wide)at[T] * at[T] - at[P]) * unit * unit - squares,
               n * EPS * sum * sum);
  const wide *mean = exact_centring(t, n, d, s.x, s.weights, 0).mean;
  const wide *cov = exact_covariance(t, n, d, s.x, s.weights, 0);
  for (size_t i = 0; i < d; i++) {
    error = worse(error, fabsl(4 * ((wide)s.a[i] + s.b[i]) - mean[i]));
    for (size_t j = 0; j <= i; j++)
      error =
          worse(error, fabsl(16 * unit * s.u[i] * s.u[j] * s.s[i * d + j] / sum - cov[i * d + j]));
    EXPECT(t, all_equal(d - 1 - i, s.s + i * d + i + 1, 0));
  }
  expect_ratio(t, "moment error / (n ε)", error, n * EPS);
}

/* `aniso cov --only state` of release 1.0.0 wrote this, with zlib's checksum. */
static void a_state_of_the_first_release_goes_on(trial *t) {
  static const double old[] = {418464232303,
                               1,
                               2,
                               4001873789,
                               1,
                               3.8000000000000003,
                               7.1000000000000005,
                               0,
                               -19736841.54605263,
                               0.955921052631579,
                               -1.9606791044536368e-10,
                               -2.3373116307898043e-17,
                               134217728,
                               0.5,
                               0.958662978222493,
                               0,
                               1.0403853563187446,
                               2.736217105263158};
  enum { OLD_ROWS = 4, D = 2 };
  size_t more = t->size, n = OLD_ROWS + more;
  double *x = normals(t, n * D), *weights = filled(t, n, 1), *cov = blank(t, (size_t)D * D);
  memcpy(x + more * D, (double[]){1, 2, 3, 5, 5, 2, -1e9, 0.1}, sizeof *x * OLD_ROWS * D);
  memcpy(weights + more, (double[]){1, 2.5, 0, 0.3}, sizeof *weights * OLD_ROWS);
  double *state = blank(t, aniso_stream_size(D)), *again = blank(t, COUNT(old));

  EXPECT_OK(t, aniso_stream_import(D, COUNT(old), old, state));
  EXPECT_OK(t, aniso_stream_export(D, state, again));
  EXPECT(t, same_bits(COUNT(old), again, old));
  EXPECT_OK(t, aniso_stream_update(more, D, x, NULL, state, WORK(t, aniso_stream_workspace(D))));
  EXPECT_OK(t, aniso_stream_covariance(D, state, 1, cov));
  wide *wanted = exact_covariance(t, n, D, x, weights, 1);
  expect_ratio(t, "graded error / (n ε)", graded_error(D, widen(t, (size_t)D * D, cov), wanted),
               n * EPS);
}

static void a_flipped_bit_is_refused(trial *t) {
  stream s = exported(t, choose(t, 5), t->size);
  for (size_t e = 0; e < s.count; e++) {
    double cell = s.stored[e];
    uint64_t bits = bits_of(cell) ^ (uint64_t)1 << random_below(t, 64);
    memcpy(s.stored + e, &bits, sizeof bits);
    /* A dimension of -0 is still 0. */
    if (e != DIMENSION || s.stored[e] != cell)
      expect_refusal(t, &s, e <= FORMAT ? ANISO_UNKNOWN_FORMAT : ANISO_DAMAGED);
    s.stored[e] = cell;
  }
}

static void another_length_is_refused(trial *t) {
  stream whole = exported(t, 3, t->size), s = whole;
  for (s.count = 0; s.count < whole.count + 3; s.count++) {
    s.stored = filled(t, s.count, 0);
    memcpy(s.stored, whole.stored, smaller(s.count, whole.count) * sizeof *s.stored);
    if (s.count != whole.count)
      expect_refusal(t, &s, s.count < R ? ANISO_UNKNOWN_FORMAT : ANISO_DAMAGED);
  }
}

typedef struct {
  double *cell, value;
} forgery;

static void expect_forgeries_refused(trial *t, stream *s, size_t count, const forgery *forgeries) {
  for (const forgery *f = forgeries; f < forgeries + count; f++) {
    double cell = *f->cell;
    describe(t, "cell %td becomes %g\n", f->cell - s->stored, f->value);
    *f->cell = f->value;
    s->stored[CHECKSUM] = checksum(s);
    expect_refusal(t, s, ANISO_DAMAGED);
    *f->cell = cell;
  }
  s->stored[CHECKSUM] = checksum(s);
  EXPECT_OK(t, aniso_stream_import(s->d, s->count, s->stored, s->state));
}

static void impossible_numbers_are_refused_despite_the_checksum(trial *t) {
  size_t d = t->size + 2, i = 1 + choose(t, d - 1), j = choose(t, i), k = choose(t, d);
  stream s = exported(t, 3 + choose(t, 9), d), empty = exported(t, 0, d);
  double *at = s.stored, *any = at + R + choose(t, s.count - R);
  double beyond = (choose(t, 2) ? 1.01 : -1.01) * sqrt(s.s[i * d + i] * s.s[j * d + j]);
  const forgery forgeries[] = {{any, NAN},
                               {any, INFINITY},
                               {any, -INFINITY},
                               {at + DIMENSION, NAN},
                               {at + DIMENSION, -3},
                               {at + DIMENSION, 1e300},
                               {at + DIMENSION, (double)d + 0.5},
                               {at + R, 0},
                               {at + R, -at[R]},
                               {at + T, 0},
                               {at + T, -at[T]},
                               {at + T, 1e300},
                               {at + P, -1e-9},
                               {at + P, 1.01 * at[T] * at[T]},
                               {at + ZERO, 1},
                               {s.a + k, DBL_MAX / 2},
                               {s.b + k, -DBL_MAX / 2},
                               {s.u + k, 0},
                               {s.u + k, -1},
                               {s.s + k * d + k, -1e-300},
                               {s.s + k * d + k, 1e300},
                               {s.s + i * d + j, beyond},
                               {s.s + i * d + j, 1e300},
                               {s.s + j * d + i, 1e-9}};
  expect_forgeries_refused(t, &s, COUNT(forgeries), forgeries);

  s.b[k] = -DBL_MAX, s.a[k] = DBL_MAX;
  s.stored[CHECKSUM] = checksum(&s);
  expect_refusal(t, &s, ANISO_DAMAGED);

  const forgery of_nothing[] = {{empty.stored + R, 1}, {empty.stored + T, 1}, {empty.a + k, 1}};
  expect_forgeries_refused(t, &empty, COUNT(of_nothing), of_nothing);
}

static void reordering_moves_each_cell_with_its_columns(trial *t) {
  size_t d = t->size, size = aniso_stream_size(d), *columns = allocate(t, d * sizeof *columns);
  stream s = exported(t, 1 + choose(t, 9), d);
  for (size_t j = 0; j < d; j++) {
    size_t other = random_below(t, j + 1);
    columns[j] = other < j ? columns[other] : j;
    columns[other] = j;
  }
  double *x = blank(t, s.n * d);
  for (size_t e = 0; e < s.n * d; e++) x[e] = s.x[e - e % d + columns[e % d]];
  double *state = blank(t, size), *mean = blank(t, d), *cov = blank(t, d * d);
  EXPECT_OK(t, aniso_stream_reorder(d, columns, s.state, state));
  EXPECT_OK(t, aniso_stream_export(d, state, s.stored));
  EXPECT_OK(t, aniso_stream_import(d, s.count, s.stored, state));
  EXPECT_OK(t, aniso_stream_mean(d, state, mean));
  EXPECT_OK(t, aniso_stream_covariance(d, state, 0, cov));
  wide *wanted = exact_covariance(t, s.n, d, x, s.weights, 0);
  expect_ratio(t, "graded error / (n ε)", graded_error(d, widen(t, d * d, cov), wanted), s.n * EPS);
  const wide *centre = exact_centring(t, s.n, d, x, s.weights, 0).mean;
  for (size_t j = 0; j < d; j++)
    expect_ratio(t, "mean error / (n ε)", mean[j] - centre[j], s.n * EPS);
}

static void a_faulty_reordering_is_refused(trial *t) {
  size_t d = t->size + 1, size = aniso_stream_size(d), *columns = allocate(t, d * sizeof *columns);
  for (size_t j = 0; j < d; j++) columns[j] = j;
  double *state = exported(t, 3, d).state, *result = filled(t, size, 7);
  EXPECT_STATUS(t, aniso_stream_reorder(ANISO_MAX_ORDER + 1, columns, state, result),
                ANISO_TOO_LARGE);
  EXPECT_STATUS(t, aniso_stream_reorder(d, NULL, state, result), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_stream_reorder(d, columns, NULL, result), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_stream_reorder(d, columns, state, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_stream_reorder(d, columns, state, state), ANISO_OVERLAP);
  EXPECT_STATUS(t, aniso_stream_reorder(d - 1, columns, state, result), ANISO_OTHER_DIMENSION);
  columns[choose(t, d)] = choose(t, 2) ? d : SIZE_MAX;
  EXPECT_STATUS(t, aniso_stream_reorder(d, columns, state, result), ANISO_BAD_ARGUMENT);
  EXPECT(t, all_equal(size, result, 7));
}

/* The state has its exact size, so the sanitizers would see a read past it. */
static void another_dimension_is_refused(trial *t) {
  size_t made = t->size, d = choose(t, 2) ? made + 1 + choose(t, 40) : choose(t, made + 2);
  d += d == made;
  stream s = exported(t, choose(t, 4), made), other = exported(t, 3, d);
  size_t size = aniso_stream_size(made), work_size = aniso_stream_workspace(d);
  double *before = copy_of(t, size, s.state),
         *other_before = copy_of(t, aniso_stream_size(d), other.state);
  double *result = filled(t, other.count, 7), *work = blank(t, work_size);
  const aniso_status statuses[] = {
      aniso_stream_update(other.n, d, other.x, NULL, s.state, work, work_size),
      aniso_stream_update(0, d, NULL, NULL, s.state, work, work_size),
      aniso_stream_merge(d, other.state, s.state, work, work_size),
      aniso_stream_merge(d, s.state, other.state, work, work_size),
      aniso_stream_merge(d, s.state, s.state, work, work_size),
      aniso_stream_mean(d, s.state, result),
      aniso_stream_covariance(d, s.state, 0, result),
      aniso_stream_export(d, s.state, result),
      aniso_stream_import(d, s.count, s.stored, result)};
  for (size_t i = 0; i < COUNT(statuses); i++) EXPECT_STATUS(t, statuses[i], ANISO_OTHER_DIMENSION);
  EXPECT(t, same_bits(size, s.state, before) && all_equal(other.count, result, 7));
  EXPECT(t, same_bits(aniso_stream_size(d), other.state, other_before));
}

static void faults_in_the_call_are_refused(trial *t) {
  size_t d = t->size, size = aniso_stream_size(d), found = 99, huge = ANISO_MAX_ORDER + 1;
  stream s = exported(t, 3, d);
  EXPECT(t, aniso_stream_export_size(huge) == 0);
  EXPECT_STATUS(t, aniso_stream_export(huge, s.state, s.stored), ANISO_TOO_LARGE);
  EXPECT_STATUS(t, aniso_stream_import(huge, s.count, s.stored, s.state), ANISO_TOO_LARGE);
  EXPECT_STATUS(t, aniso_stream_export(d, NULL, s.stored), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_stream_export(d, s.state, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_stream_import(d, s.count, NULL, s.state), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_stream_import(d, s.count, s.stored, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_stream_stored_dimension(s.count, s.stored, NULL), ANISO_NULL_POINTER);
  EXPECT_STATUS(t, aniso_stream_stored_dimension(0, NULL, &found), ANISO_UNKNOWN_FORMAT);
  EXPECT(t, found == 99);

  double *block = blank(t, s.count + size), *inside = block + choose(t, s.count);
  EXPECT_STATUS(
      t, aniso_stream_import(d, s.count, memcpy(block, s.stored, s.count * sizeof *block), inside),
      ANISO_OVERLAP);
  EXPECT(t, same_bits(s.count, block, s.stored));
  EXPECT_STATUS(t, aniso_stream_export(d, memcpy(inside, s.state, size * sizeof *block), block),
                ANISO_OVERLAP);
  EXPECT(t, same_bits(size, inside, s.state));
}

static void the_rounding_mode_does_not_matter(trial *t) {
  static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  size_t d = t->size, size = aniso_stream_size(d);
  stream s = exported(t, choose(t, 5), d);
  double *stored = blank(t, s.count), *state = blank(t, size);
  fesetround(modes[choose(t, COUNT(modes))]);
  aniso_status written = aniso_stream_export(d, s.state, stored);
  aniso_status read = aniso_stream_import(d, s.count, s.stored, state);
  fesetround(FE_TONEAREST);
  EXPECT(t, written == ANISO_OK && same_bits(s.count, stored, s.stored));
  EXPECT(t, read == ANISO_OK && same_bits(size, state, s.state));
}

static const property properties[] = {
    {"stored.format", the_export_follows_its_description, 6, 20, 0},
    {"stored.first_release", a_state_of_the_first_release_goes_on, 6, 20, 0},
    {"stored.flipped", a_flipped_bit_is_refused, 3, 6, 0},
    {"stored.length", another_length_is_refused, 3, 6, 0},
    {"stored.impossible", impossible_numbers_are_refused_despite_the_checksum, 2, 4, 0},
    {"stored.faults", faults_in_the_call_are_refused, 4, 8, 0},
    {"stored.rounding", the_rounding_mode_does_not_matter, 4, 8, 0},
    {"stream.reorder", reordering_moves_each_cell_with_its_columns, 6, 20, 0},
    {"stream.reorder_faults", a_faulty_reordering_is_refused, 4, 8, 0},
    {"stream.other_dimension", another_dimension_is_refused, 6, 20, 0},
};

PROPERTY_MAIN(properties)
