/* The tuned paths against the plain one, and the promises that every path makes. */
#include <float.h>
#include <string.h>

#include "model/fixture.h"

enum { MOST_ROWS = 9 };

static float found[MOST_ROWS + 1][PARAMETERS], expected[MOST_ROWS + 1][PARAMETERS];

static void assert_same_gradient(const float *a, const float *b) {
  for (size_t tensor = 0; tensor < TENSORS; tensor++) {
    double gap = 0, size = 0;
    for (size_t i = tensor_start[tensor]; i < tensor_start[tensor + 1]; i++) {
      gap += pow(a[i] - b[i], 2);
      size += pow(b[i], 2);
    }
    assert_true(size > 0);
    assert_near(sqrt(gap), 0, 2e-5 * sqrt(size));
  }
}

/* The sizes fall on both sides of a block, a pair of blocks, a chunk and a share. */
static void tuned_batches_match_plain(void **state) {
  (void)state;
  static const size_t sizes[] = {1, 2, 3, 4, 5, 8, 9, 16, 17, 20, 32, 33, 67, 95, 96, 101};
  network *plain = open_path(0, 1);
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    network_examples batch = examples_from(i, sizes[i]);
    double loss = network_gradient(plain, parameters, batch, expected[0]);
    for (size_t path = 1; path < PATHS; path++) {
      network *net = open_path(path, 1);
      if (!net) continue;
      assert_near(network_gradient(net, parameters, batch, found[0]), loss, 1e-5);
      assert_same_gradient(found[0], expected[0]);
      network_destroy(net);
    }
  }
  network_destroy(plain);
}

static void check_groups(network *net, size_t group, size_t rows) {
  const float untouched = 7;
  double loss = 0;
  for (size_t i = 0; i < PARAMETERS; i++) found[rows][i] = untouched;
  network_examples with_leftovers = examples_from(0, rows * group + group / 4);
  double mean = network_group_gradients(net, parameters, with_leftovers, group, (float *)found);
  for (size_t r = 0; r < rows; r++) {
    loss += network_gradient(net, parameters, examples_from(r * group, group), expected[0]);
    assert_same_gradient(found[r], expected[0]);
  }
  assert_near(mean, loss / (double)rows, 1e-6);
  for (size_t i = 0; i < PARAMETERS; i++) assert_true(found[rows][i] == untouched);
}

static void each_row_is_its_groups_mean(void **state) {
  (void)state;
  static const size_t shapes[][2] = {{1, 1}, {1, 2}, {1, 9}, {3, 7}, {10, 4}, {20, 6}, {256, 2}};
  for (size_t path = 0; path < PATHS; path++) {
    network *net = open_path(path, 1);
    for (size_t i = 0; net && i < sizeof shapes / sizeof *shapes; i++) {
      check_groups(net, shapes[i][0], shapes[i][1]);
    }
    network_destroy(net);
  }
}

static void indices_choose_the_examples(void **state) {
  (void)state;
  static const uint32_t indices[] = {41, 42, 43, 44, 45};
  for (size_t path = 0; path < PATHS; path++) {
    network *net = open_path(path, 1);
    if (!net) continue;
    network_gradient(net, parameters, (network_examples){images[0], labels, indices, 5}, found[0]);
    network_gradient(net, parameters, examples_from(41, 5), expected[0]);
    assert_memory_equal(found[0], expected[0], sizeof found[0]);
    network_destroy(net);
  }
}

static void run_everything(size_t path, int threads, float (*rows)[PARAMETERS], double losses[3]) {
  network *net = open_path(path, threads);
  assert_int_equal(network_threads(net), threads);
  losses[0] = network_gradient(net, parameters, examples_from(0, 200), rows[MOST_ROWS]);
  losses[1] = network_group_gradients(net, parameters, examples_from(0, 27), 3, (float *)rows);
  losses[2] = network_evaluate(net, parameters, examples_from(0, 70)).loss;
  network_destroy(net);
}

static void thread_count_changes_no_byte(void **state) {
  (void)state;
  for (size_t path = 0; path < PATHS; path++) {
    network *net = open_path(path, 1);
    if (!net) continue;
    network_destroy(net);
    double alone[3], together[3];
    run_everything(path, 1, expected, alone);
    for (int threads = 2; threads <= 3; threads++) {
      run_everything(path, threads, found, together);
      assert_memory_equal(found, expected, sizeof found);
      assert_memory_equal(together, alone, sizeof alone);
    }
  }
}

static void check_not_finite(network *net, const float *broken) {
  network_examples batch = examples_from(0, 2);
  assert_true(isnan(network_gradient(net, broken, batch, found[0])));
  assert_true(isnan(found[0][0]));
  assert_true(isnan(network_group_gradients(net, broken, batch, 1, (float *)found)));
  assert_true(isnan(found[1][PARAMETERS - 1]));
  network_probabilities(net, broken, batch, expected[0]);
  assert_true(isnan(expected[0][2 * NETWORK_CLASSES - 1]));
  network_score score = network_evaluate(net, broken, batch);
  assert_true(isnan(score.loss));
  assert_int_equal(score.errors, batch.count);
}

static void divergence_shows_and_leaves_no_trace(void **state) {
  (void)state;
  static float broken[PARAMETERS];
  const float faults[] = {NAN, INFINITY, -INFINITY};
  network_examples batch = examples_from(0, 7);
  for (size_t path = 0; path < PATHS; path++) {
    network *net = open_path(path, 1);
    if (!net) continue;
    network_gradient(net, parameters, batch, expected[1]);
    for (size_t i = 0; i < (size_t)3 * TENSORS; i++) {
      memcpy(broken, parameters, sizeof broken);
      broken[tensor_start[i / 3 + 1] - 1] = faults[i % 3];
      check_not_finite(net, broken);
    }
    for (size_t i = 0; i < PARAMETERS; i++) broken[i] = parameters[i] * 1e15F;
    assert_true(!isfinite(network_gradient(net, broken, examples_from(0, 40), found[0])));
    assert_int_equal(network_evaluate(net, broken, batch).errors, batch.count);
    network_gradient(net, parameters, batch, found[1]);
    assert_memory_equal(found[1], expected[1], sizeof found[1]);
    network_destroy(net);
  }
}

static void denormals_work_after_a_call(void **state) {
  (void)state;
  network *net = network_create(&CONVNET, NETWORK_PATH_BEST, 2);
  network_gradient(net, parameters, examples_from(0, 100), found[0]);
  network_destroy(net);
  volatile float least_normal = FLT_MIN;
  volatile float denormal = least_normal / 4;
  assert_true(denormal * 4 == FLT_MIN);
}

static void paths_go_by_their_names(void **state) {
  (void)state;
  network_path parsed = NETWORK_PATH_PLAIN;
  assert_false(network_path_parse("avx", &parsed));
  assert_true(network_path_parse("best", &parsed));
  network *best = network_create(&CONVNET, parsed, 0);
  assert_true(network_threads(best) >= 1);
  const char *widest = NULL;
  for (size_t path = 0; path < PATHS; path++) {
    network *net = open_path(path, 1);
    if (!net) continue;
    widest = network_path_name(net);
    assert_true(network_path_parse(widest, &parsed));
    assert_int_equal(parsed, paths[path]);
    network_destroy(net);
  }
  assert_string_equal(network_path_name(best), widest);
  network_destroy(best);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(tuned_batches_match_plain),
                                     cmocka_unit_test(each_row_is_its_groups_mean),
                                     cmocka_unit_test(indices_choose_the_examples),
                                     cmocka_unit_test(thread_count_changes_no_byte),
                                     cmocka_unit_test(divergence_shows_and_leaves_no_trace),
                                     cmocka_unit_test(denormals_work_after_a_call),
                                     cmocka_unit_test(paths_go_by_their_names)};
  return cmocka_run_group_tests(tests, fill_fixture, NULL);
}
