/* The shared checks of samples that are doubles or floats, with a row stride. */
#include "kernels/common/strided.h"
#include "support/catalogue.h"
#include "support/runner.h"

/* The padding is NaN, and the last row has none. */
static void only_the_samples_are_checked(trial *t) {
  size_t n = 1 + choose(t, 4), d = 1 + t->size, stride = d + choose(t, 3);
  size_t count = (n - 1) * stride + d;
  double *wide_cells = blank(t, count);
  float *narrow_cells = allocate(t, count * sizeof *narrow_cells);
  samples x = t->variant ? float_samples(narrow_cells, stride) : double_samples(wide_cells, stride);
  for (size_t e = 0; e < count; e++) wide_cells[e] = e % stride < d ? 0x1p127 : NAN;
  const struct {
    double cell;
    aniso_status status;
  } steps[] = {
      {-1, ANISO_OK}, {-INFINITY, ANISO_INFINITE}, {INFINITY, ANISO_INFINITE}, {NAN, ANISO_NAN}};
  for (size_t i = 0; i < COUNT(steps); i++) {
    wide_cells[random_below(t, n) * stride + random_below(t, d)] = steps[i].cell;
    for (size_t e = 0; e < count; e++) narrow_cells[e] = (float)wide_cells[e];
    EXPECT_OK(t, aniso_check_layout(n, d, x));
    EXPECT_STATUS(t, aniso_check_cells(n, d, x), steps[i].status);
  }
}

static void layouts_are_refused_by_their_cause(trial *t) {
  size_t d = 1 + t->size;
  samples none = float_samples(NULL, d);
  EXPECT_STATUS(t, aniso_check_layout(1, d + 1, none), ANISO_BAD_ARGUMENT);
  EXPECT_STATUS(t, aniso_check_layout(2, d, double_samples(NULL, SIZE_MAX)), ANISO_TOO_LARGE);
  EXPECT_STATUS(t, aniso_check_layout(1, d, none), ANISO_NULL_POINTER);
  EXPECT_OK(t, aniso_check_layout(0, d, none));
  EXPECT_OK(t, aniso_check_layout(1, 0, none));
}

static void overlap_is_judged_by_the_byte(trial *t) {
  size_t n = choose(t, 4), d = 1 + t->size, stride = d + choose(t, 3);
  size_t cell = t->variant ? sizeof(float) : sizeof(double);
  size_t start = 3 * sizeof(double) + choose(t, 2) * cell;
  size_t end = n ? start + ((n - 1) * stride + d) * cell : 0;
  double *memory = blank(t, n * stride + 8);
  const void *first = (char *)memory + start;
  samples x = t->variant ? float_samples(first, stride) : double_samples(first, stride);
  for (size_t e = 0; e < n * stride + 7; e++) {
    bool shared = e * sizeof(double) < end && (e + 2) * sizeof(double) > start;
    EXPECT_STATUS(t, aniso_unless_among_samples(ANISO_OK, memory + e, 2, n, d, x),
                  shared ? ANISO_OVERLAP : ANISO_OK);
    EXPECT_STATUS(t, aniso_unless_among_samples(ANISO_NAN, memory + e, 2, n, d, x), ANISO_NAN);
  }
}

static const property properties[] = {
    {"strided.cells_double", only_the_samples_are_checked, 8, 40, false},
    {"strided.cells_float", only_the_samples_are_checked, 8, 40, true},
    {"strided.layout", layouts_are_refused_by_their_cause, 2, 2, 0},
    {"strided.overlap_double", overlap_is_judged_by_the_byte, 4, 4, false},
    {"strided.overlap_float", overlap_is_judged_by_the_byte, 4, 4, true},
};

PROPERTY_MAIN(properties)
