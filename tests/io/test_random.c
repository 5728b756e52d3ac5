#include <math.h>
#include <stdlib.h>

#include "program/random.h"
#include "support/cmocka.h"

/* Philox 4x64-10 with a zero counter and key, from the known answers of Random123. */
static void bits_are_philox(void **state) {
  (void)state;
  static const uint64_t known[] = {0x16554d9eca36314c, 0xdb20fe9d672d0fdc, 0xd7e772cee186176b,
                                   0x7e68b68aec7ba23b};
  for (size_t i = 0; i < 4; i++) assert_int_equal(io_random_bits(0, 0, i), known[i]);
  assert_int_not_equal(io_random_bits(1, 0, 0), known[0]);
  assert_int_not_equal(io_random_bits(0, 1, 0), io_random_bits(1, 0, 0));
}

static void a_huge_bound_has_no_bias(void **state) {
  (void)state;
  /* Plain reduction would put half the numbers in the lowest third. */
  const uint64_t third = (uint64_t)1 << 62;
  size_t lowest = 0;
  for (uint64_t i = 0; i < 30000; i++) {
    uint64_t value = io_random_below(1, 2, i, 3 * third);
    assert_true(value < 3 * third);
    lowest += value < third;
  }
  assert_in_range(lowest, 10000 - 400, 10000 + 400);
  assert_int_equal(io_random_below(1, 2, 3, 1), 0);
}

static void normals_do_not_depend_on_how_calls_are_cut(void **state) {
  (void)state;
  enum { COUNT = 3000 };
  static double whole[COUNT], pieces[COUNT + 7];
  io_random_normals(5, 6, 1, COUNT, whole);
  for (size_t done = 0, size = 1; done < COUNT; done += size, size = size % 7 + 1) {
    io_random_normals(5, 6, 1 + done, size, pieces + done);
  }
  assert_memory_equal(whole, pieces, sizeof whole);
}

/* Bins of 0.125 reach past the ziggurat's tail at 3.65, and the outer two take the rest. */
static void normals_are_normal_and_uncorrelated(void **state) {
  (void)state;
  enum { COUNT = 4000000, HALF = 35, BINS = 2 * HALF };
  double *z = malloc(COUNT * sizeof *z), seen[BINS] = {0}, lagged = 0, chi_squared = 0;
  assert_non_null(z);
  io_random_normals(7, 0, 0, COUNT, z);
  for (size_t i = 0; i < COUNT; i++) {
    seen[(size_t)fmin(fmax(z[i] * 8 + HALF, 0), BINS - 1)]++;
    if (i > 0) lagged += z[i] * z[i - 1];
  }
  free(z);
  for (int bin = 0; bin < BINS; bin++) {
    double low = bin == 0 ? -INFINITY : (bin - HALF) / 8.0;
    double high = bin == BINS - 1 ? INFINITY : (bin + 1 - HALF) / 8.0;
    double expected = COUNT * (erf(high * M_SQRT1_2) - erf(low * M_SQRT1_2)) / 2;
    chi_squared += pow(seen[bin] - expected, 2) / expected;
  }
  assert_true(chi_squared < BINS + 4 * sqrt(2 * BINS));
  assert_true(fabs(lagged) < 4 * sqrt(COUNT));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(bits_are_philox),
                                     cmocka_unit_test(a_huge_bound_has_no_bias),
                                     cmocka_unit_test(normals_do_not_depend_on_how_calls_are_cut),
                                     cmocka_unit_test(normals_are_normal_and_uncorrelated)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
