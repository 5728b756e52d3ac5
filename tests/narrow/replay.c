/* Prints every kernel's workspace queries, and its results on the inputs that stdin holds.
   test_narrow.py compares a 32-bit build with a 64-bit one. The latter also makes the inputs, when
   it is given an argument, as that takes LAPACKE. */
#include <stdio.h>

#include "support/calls.h"
#include "support/catalogue.h"

enum { CASES = 24 };

#if SIZE_MAX > UINT32_MAX
/* Excess precision would show in offsets that cancel, and near overflow and underflow. */
static void make_awkward(trial *t, call *c) {
  c->at[X] = catalogue_samples(t, c->n, c->d, (sample_kind)(t->index % SAMPLE_KINDS));
  if (t->index % 2) c->at[COV_P] = any_matrix(t, c->d);
}

static void write_inputs(trial *t) {
  size_t d = 2 + t->index;
  call c = valid_inputs(t, 3 * d, d, d / 2);
  make_awkward(t, &c);
  printf("%zu %zu %zu %zu %zu %d\n", c.n, c.d, c.k, c.ddof, c.batch, c.option);
  for (size_t place = 0; place < SLOTS; place++) {
    printf("%zu", c.count[place]);
    for (size_t e = 0; e < c.count[place]; e++) printf(" %a", c.at[place][e]);
    printf("\n");
  }
}
#else
static void write_inputs(trial *t) { fail_trial(t, "only a 64-bit build makes the inputs"); }
#endif

static call read_inputs(trial *t) {
  call c = {0};
  EXPECT(t, scanf("%zu %zu %zu %zu %zu %d", &c.n, &c.d, &c.k, &c.ddof, &c.batch, &c.option) == 6);
  for (size_t place = 0; place < SLOTS; place++) {
    EXPECT(t, scanf("%zu", &c.count[place]) == 1);
    c.at[place] = blank(t, c.count[place]);
    for (size_t e = 0; e < c.count[place]; e++) EXPECT(t, scanf("%la", &c.at[place][e]) == 1);
  }
  return c;
}

static void print_results(trial *t) {
  call inputs = read_inputs(t);
  for (const kernel *f = kernels; f < kernels + kernel_count; f++) {
    call c = with_fresh_outputs(t, f, inputs);
    printf("result %s %d", f->name, (int)f->invoke(&c));
    for (int place = STATE; place <= THIRD_RESULT; place++) {
      for (size_t e = 0; takes(f, place) && e < c.count[place]; e++) printf(" %a", c.at[place][e]);
    }
    printf("\n");
  }
}

static void print_queries(const kernel *f) {
  static const size_t sizes[] = {0,       1,       2,       16,      256,
                                 2047,    4096,    4097,    24770,   1 << 16,
                                 1 << 20, 1 << 23, 1 << 24, 1 << 29, UINT32_MAX};
  for (size_t e = 0, count = COUNT(sizes); f->workspace && e < count * count * count; e++) {
    call c = {.n = sizes[e % count], .d = sizes[e / count % count], .k = sizes[e / count / count]};
    printf("query %s %zu %zu %zu %zu\n", f->name, c.n, c.d, c.k, f->workspace(&c));
  }
}

int main(int argc, char **argv) {
  (void)argv;
  for (size_t i = 0; i < CASES; i++) {
    trial t = {.index = i, .narrated = true};
    if (run_trial(&t, argc > 1 ? write_inputs : print_results) == TRIAL_PASSED) continue;
    fprintf(stderr, "%s\n", t.story);
    return 1;
  }
  if (argc > 1) return 0;
  for (size_t i = 0; i < kernel_count; i++) print_queries(kernels + i);
  printf("limits %d %lld %s\n", ANISO_MAX_ORDER, (long long)ANISO_MAX_CELLS,
         aniso_strerror(ANISO_TOO_LARGE));
  return 0;
}
