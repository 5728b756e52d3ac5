/* The property runner itself: a runner that cannot fail would make every property worthless. */
#include <stdlib.h>
#include <string.h>

#include "support/cmocka.h"
#include "support/runner.h"
#include "support/wide.h"

static const run_settings usual_settings = {1, 200, NOT_SET, NOT_SET, false};

static run_result run(void (*check)(trial *), int variant, const run_settings *settings) {
  run_result result;
  run_property(&(property){"sample", check, 10, 70, variant}, settings, &result);
  return result;
}

static bool seen[71];
static double checksum;

static void record(trial *t) {
  seen[t->size] = true;
  checksum += uniform(t) + choose_real(t, 0, 1);
}

static double checksum_for(size_t seed) {
  run_settings settings = usual_settings;
  settings.seed = seed;
  checksum = 0;
  assert_int_equal(run(record, 0, &settings).passed, settings.cases);
  return checksum;
}

static void the_seed_decides_the_cases(void **state) {
  (void)state;
  double first = checksum_for(1);
  assert_true(checksum_for(1) == first);
  assert_true(checksum_for(2) != first);
}

static void sizes_run_from_zero_past_each_block(void **state) {
  (void)state;
  static const size_t sizes[] = {0, 1, 2, 10, 16, 17, 24, 25, 32, 33, 48, 49, 64, 65, 70};
  run_settings settings = usual_settings;
  settings.cases = 22;
  memset(seen, 0, sizeof seen);
  run(record, 0, &settings);
  for (size_t i = 0; i < COUNT(sizes); i++) assert_true(seen[sizes[i]]);
}

static void fails_on_one_kind_from_size_19(trial *t) {
  size_t kind = choose(t, 3);
  for (size_t i = 0; i < t->size; i++) normal(t);
  describe(t, "drew %.17g\n", uniform(t));
  EXPECT(t, kind != 1 || t->size < 19);
}

static size_t number_after(const char *text, const char *label) {
  const char *place = strstr(text, label);
  return place ? strtoul(place + strlen(label), NULL, 10) : NOT_SET;
}

static void a_failure_shrinks_and_replays(void **state) {
  (void)state;
  run_settings settings = usual_settings;
  settings.seed = 7;
  run_result first = run(fails_on_one_kind_from_size_19, 0, &settings);
  assert_false(first.held);
  assert_true(number_after(first.complaint, "first at ") > 19);
  assert_non_null(strstr(first.complaint, "FILTER=sample"));

  settings = (run_settings){number_after(first.complaint, "SEED="), 200,
                            number_after(first.complaint, "CASE="),
                            number_after(first.complaint, "SIZE="), false};
  assert_int_equal(settings.only_size, 19);
  run_result again = run(fails_on_one_kind_from_size_19, 0, &settings);
  assert_int_equal(again.passed, 0);
  assert_string_equal(strstr(again.complaint, "drew"), strstr(first.complaint, "drew"));
}

static void skips_some(trial *t) {
  if (t->index % 4 < (size_t)t->variant) skip_trial(t);
}

static void a_skip_is_no_pass(void **state) {
  (void)state;
  run_result result = run(skips_some, 1, &usual_settings);
  assert_true(result.held);
  assert_int_equal(result.passed, 150);
  assert_false(run(skips_some, 3, &usual_settings).held);
  assert_false(run(skips_some, 4, &usual_settings).held);
  assert_false(run(record, 0, &(run_settings){1, 0, NOT_SET, NOT_SET, false}).held);
}

static const struct {
  wide error, unit;
  bool passes;
} ratios[] = {{29, 1, true},   {0, 0, true},    {30, 1, false},   {-30, 1, false},
              {NAN, 1, false}, {1, NAN, false}, {TINY, 0, false}, {1, -1, false}};

static void has_a_ratio(trial *t) {
  note_peer(t, "ratio", 1000, 1);
  expect_ratio(t, "ratio", ratios[t->variant].error, ratios[t->variant].unit);
}

static void only_ratios_under_the_limit_pass(void **state) {
  (void)state;
  for (size_t i = 0; i < COUNT(ratios); i++)
    assert_int_equal(run(has_a_ratio, (int)i, &usual_settings).held, ratios[i].passes);
  measure worst = run(has_a_ratio, 0, &usual_settings).measures[0];
  assert_true(worst.ours == 29 && worst.peer == 1000);
}

static void a_nan_spoils_every_measure(void **state) {
  (void)state;
  const wide got[] = {NAN, 0, 0, 1}, wanted[] = {1, 0, 0, 1};
  assert_true(isnan(graded_error(2, got, wanted)));
  assert_true(isnan(gap_between(4, got, wanted)));
  assert_true(isnan(largest_of(4, got)));
}

#ifndef TESTS_SANITIZED
static void writes_outside(trial *t) { blank(t, 3)[t->variant] = 0; }

static void a_write_outside_an_array_fails(void **state) {
  (void)state;
  assert_false(run(writes_outside, -1, &usual_settings).held);
  assert_true(run(writes_outside, 2, &usual_settings).held);
  assert_false(run(writes_outside, 3, &usual_settings).held);
}
#endif

static void settings_must_be_whole_numbers(void **state) {
  (void)state;
  run_settings settings;
  setenv("ANISO_SEED", "12", 1);
  assert_true(read_settings(&settings));
  assert_int_equal(settings.seed, 12);
  setenv("ANISO_CASES", "1e6", 1);
  assert_false(read_settings(&settings));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_seed_decides_the_cases),
      cmocka_unit_test(sizes_run_from_zero_past_each_block),
      cmocka_unit_test(a_failure_shrinks_and_replays),
      cmocka_unit_test(a_skip_is_no_pass),
      cmocka_unit_test(only_ratios_under_the_limit_pass),
      cmocka_unit_test(a_nan_spoils_every_measure),
#ifndef TESTS_SANITIZED
      cmocka_unit_test(a_write_outside_an_array_fails),
#endif
      cmocka_unit_test(settings_must_be_whole_numbers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
