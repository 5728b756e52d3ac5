/* What the spectrum keeps that an SVD would lose: the directions of columns in small units, and the
   rank of samples whose dependence rounding broke. */
#include <stdio.h>
#include <stdlib.h>

#include "aniso.h"
#include "support/catalogue.h"
#include "support/exact.h"
#include "support/runner.h"

enum { TALL, BROAD };
enum { DOUBLES, SINGLES, SIX_DIGITS };

typedef struct {
  size_t rank;
  double *values, *directions;
} spectrum;

static spectrum spectrum_of(trial *t, size_t n, size_t d, const double *x, double precision) {
  size_t m = smaller(n, d);
  spectrum s = {0, blank(t, m), blank(t, m * d)};
  describe_matrix(t, "X", n, d, x);
  EXPECT_OK(
      t, aniso_spectrum_leading(n, d, x, precision, 0, m, 0, ANISO_DEFAULT_TOLERANCE, s.values,
                                s.directions, &s.rank, WORK(t, aniso_spectrum_workspace(n, d, m))));
  describe_matrix(t, "values", 1, m, s.values);
  describe(t, "rank %zu\n", s.rank);
  return s;
}

/* How much a relative change of each column can change a singular value, relatively. */
static wide sensitivity(trial *t, size_t n, size_t d, const wide *rows, wide value,
                        const wide *vector) {
  wide sum = 0, *columns = transposed(t, n, d, rows);
  for (size_t j = 0; j < d; j++) sum += norm_of(n, columns + j * n) * fabsl(vector[j]);
  return sum / sqrtl(value);
}

static wide relative_gap(const spectrum *s, size_t i) {
  wide gap = 1;
  if (i > 0) gap = fminl(gap, 1 - (wide)s->values[i] / s->values[i - 1]);
  if (i + 1 < s->rank) gap = fminl(gap, 1 - (wide)s->values[i + 1] / s->values[i]);
  return gap;
}

static void small_units_keep_their_digits(trial *t) {
  size_t shorter = t->size + 1, longer = shorter + choose(t, 6);
  size_t n = t->variant == TALL ? longer : shorter, d = t->variant == TALL ? shorter : longer;
  int bits = choose(t, 4) ? choose_int(t, 0, 60) : 440;
  double *x = normals(t, n * d);
  /* Copies of one column leave nothing of each other but rounding, which may dwarf the rest. */
  size_t copies = choose(t, 2) ? 0 : choose(t, d);
  for (size_t e = 0; e < n * d; e++)
    if (e % d <= copies) x[e] = x[e - e % d];
  size_t constants = copies + 1 < d && choose(t, 3) == 0;
  for (size_t i = 0; constants > 0 && i < n; i++) x[i * d + d - 1] = 0.1;
  scale_columns(n, d, x, choose_units(t, d, bits));
  spectrum s = spectrum_of(t, n, d, x, 0);
  EXPECT(t, s.rank == smaller(n - 1, d - copies - constants));

  wide *rows = exact_centring(t, n, d, x, NULL, 0).deviations, *vectors = wide_zeros(t, d * d);
  wide condition = 1, size = order(shorter) + sqrtl(longer);
  for (size_t e = 0; e < n * d; e++) rows[e] /= sqrtl(n);
  for (size_t i = 0; i < s.rank; i++) {
    wide *vector = vectors + i * d;
    for (size_t j = 0; j < d; j++) vector[j] = s.directions[i * d + j];
    wide wanted = exact_eigenpair(t, n, d, rows, s.values[i], vector, 4 * bits + 256);
    condition = fmaxl(condition, sensitivity(t, n, d, rows, wanted, vector));
    expect_ratio(t, "relative error / (d ε κ)", s.values[i] / wanted - 1, size * EPS * condition);
  }
  for (size_t i = 0; i < s.rank; i++)
    expect_ratio(t, "direction error / (d ε κ / gap)",
                 error_of(t, d, s.directions + i * d, vectors + i * d),
                 size * EPS * condition / relative_gap(&s, i));
}

static double stored_as(int format, wide cell) {
  char text[32];
  if (format == DOUBLES) return (double)cell;
  if (format == SINGLES) return (float)cell;
  snprintf(text, sizeof text, "%.5Le", cell);
  return strtod(text, NULL);
}

/* Independent columns, sums of them, and a last one that is independent but may be far smaller. */
static void rounding_adds_no_direction(trial *t) {
  static const double precisions[] = {0, 0x1p-24, 5e-6}, offset_decades[] = {10, 3, 1.5};
  size_t free = t->size + 1, d = free + 2 + choose(t, choose(t, 4) ? 4 : 300);
  size_t n = 2 * free + 4 + choose(t, d > 40 || choose(t, 4) ? 20 : 2000);
  double offset = choose(t, 2) ? choose_decades(t, 0, offset_decades[t->variant]) : 0;
  double *units = choose_units(t, free, choose_int(t, 0, 3)), *x = blank(t, n * d);
  wide *mix = widen(t, free * d, small_integers(t, free * d, 1));
  for (size_t e = 0; e < free * d; e++)
    mix[e] = units[e / d] * (e % d < free ? e % d == e / d : mix[e]);
  wide *sources = widen(t, n * free, normals(t, n * free));
  for (size_t e = 0; e < n * free; e++) sources[e] = (double)(sources[e] + offset);
  wide *cells = product(t, n, free, d, sources, mix);
  int exponent = choose(t, 2) ? 0 : -100;
  for (size_t e = 0; e < n * d; e++)
    x[e] = stored_as(t->variant, e % d == d - 1 ? ldexp(normal(t), exponent) : cells[e]);
  spectrum s = spectrum_of(t, n, d, x, precisions[t->variant]);
  EXPECT(t, s.rank == free + 1);
  if (exponent < 0) EXPECT(t, fabs(s.directions[free * d + d - 1]) > 0.999);
}

/* Far from the origin, the noise that columns inherit from their pivots can hide real variance. */
static void a_large_offset_costs_little_of_the_trace(trial *t) {
  size_t m = 16 + t->size, n = t->variant == TALL ? 2 * m : m, d = t->variant == TALL ? m : 120;
  double precision = choose(t, 2) ? 0x1p-24 : 5e-6, decay = choose_int(t, 80, 92) / 100.0;
  double *sources = normals(t, n * m), *x = blank(t, n * d);
  for (size_t e = 0; e < n * m; e++) sources[e] *= pow(decay, (double)(e % m));
  wide *mix = widen(t, m * d, normals(t, m * d)), trace = 0;
  wide *cells = product(t, n, m, d, widen(t, n * m, sources), mix);
  for (size_t e = 0; e < n * d; e++) x[e] = (double)(cells[e] + 1e6);
  for (size_t e = 0; e < n * d; e++)
    for (size_t earlier = e % d; earlier < e; earlier += d)
      trace += (wide)(x[e] - x[earlier]) * (x[e] - x[earlier]) / (n * n);
  spectrum s = spectrum_of(t, n, d, x, precision);
  expect_ratio(t, "share dropped / (4 √precision)", 1 - sum_of(m, s.values) / trace,
               4 * sqrt(precision));
}

/* Six sources far from the origin, stored as floats. Their noise makes some need the second QR. */
static void a_large_offset_adds_no_rank(trial *t) {
  size_t n = 10, sources = 6, d = 300 + t->size;
  wide *cells = product(t, n, sources, d, widen(t, n * sources, normals(t, n * sources)),
                        widen(t, sources * d, normals(t, sources * d)));
  double *x = blank(t, n * d);
  for (size_t j = 0; j < d; j++) {
    /* A column with much less range would count as exact. */
    wide range = 0;
    for (size_t i = 0; i < n; i++) range = fmaxl(range, fabsl(cells[i * d + j] - cells[j]));
    for (size_t i = 0; i < n; i++) x[i * d + j] = (float)(4 * cells[i * d + j] / range + 4e5);
  }
  EXPECT(t, spectrum_of(t, n, d, x, 0x1p-24).rank <= sources);
}

/* The leading values and the sum of the others are right whichever route the request allows. */
static void leading_values_need_no_rank(trial *t) {
  size_t n = t->size + 3, d = 2 + choose(t, 2 * n), m = smaller(n, d), leading = 1 + choose(t, m);
  double *x = normals(t, n * d), *values = blank(t, m);
  scale_columns(n, d, x, choose_units(t, d, choose_int(t, 0, 40)));
  spectrum whole = spectrum_of(t, n, d, x, 0);
  size_t rank = 0;
  EXPECT_OK(t, aniso_spectrum_leading(n, d, x, 0, 0, 0, leading, ANISO_DEFAULT_TOLERANCE, values,
                                      NULL, &rank, WORK(t, aniso_spectrum_workspace(n, d, 0))));
  EXPECT(t, rank == whole.rank);
  wide unit = powl(8 * m, 2) * EPS, rest = sum_of(m - leading, whole.values + leading);
  for (size_t i = 0; i < leading; i++)
    expect_ratio(t, "relative error / (64 d² ε)", values[i] - whole.values[i], unit * values[i]);
  expect_ratio(t, "error in the rest / (64 d² ε)", sum_of(m - leading, values + leading) - rest,
               unit * rest);
}

static void a_bad_precision_is_refused(trial *t) {
  static const double precisions[] = {-0x1p-24, 1, NAN, INFINITY};
  static const aniso_status statuses[] = {ANISO_BAD_ARGUMENT, ANISO_BAD_ARGUMENT, ANISO_NAN,
                                          ANISO_INFINITE};
  size_t fault = choose(t, COUNT(precisions)), rank = 7;
  double value = 7;
  EXPECT_STATUS(t,
                aniso_spectrum_leading(3, 1, normals(t, 3), precisions[fault], 0, 0, 0, -1, &value,
                                       NULL, &rank, WORK(t, aniso_spectrum_workspace(3, 1, 0))),
                statuses[fault]);
  EXPECT(t, value == 7 && rank == 7);
}

static const property properties[] = {
    {"spectrum.units_tall", small_units_keep_their_digits, 6, 16, TALL},
    {"spectrum.units_broad", small_units_keep_their_digits, 6, 16, BROAD},
    {"spectrum.offset_sums", rounding_adds_no_direction, 6, 24, DOUBLES},
    {"spectrum.float32_sums", rounding_adds_no_direction, 6, 24, SINGLES},
    {"spectrum.six_digit_sums", rounding_adds_no_direction, 6, 24, SIX_DIGITS},
    {"spectrum.kept_trace_tall", a_large_offset_costs_little_of_the_trace, 1, 4, TALL},
    {"spectrum.kept_trace_broad", a_large_offset_costs_little_of_the_trace, 2, 8, BROAD},
    {"spectrum.offset_rank", a_large_offset_adds_no_rank, 50, 1200, 0},
    {"spectrum.leading", leading_values_need_no_rank, 8, 30, 0},
    {"spectrum.bad_precision", a_bad_precision_is_refused, 1, 1, 0},
};

PROPERTY_MAIN(properties)
