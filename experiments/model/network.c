/* Chooses a path and spreads its work over threads. Work is cut into shares by its size alone and
   the shares are added in order, so the thread count cannot change a result. */
#include "model/network.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "model/path.h"
#include "model/softmax.h"

#if NETWORK_HAS_X86_PATHS
#include <xmmintrin.h>
#endif

enum {
  MAX_SHARES = 64,
  LEAST_SHARE = 48,  /* examples; a share of a mean gradient has a fixed cost of one or two more */
  LARGE_GROUP = 256, /* from here on, all threads work on one group */
  CACHE_LINE = 64
};

struct network {
  const path_methods *methods;
  size_t parameter_count;
  int threads;
  void *weights;
  char *scratch;  /* one part for each thread */
  float *partial; /* one row for each share of a mean gradient */
};

/* One call's work: `items` examples or rows, cut into `shares`. */
typedef struct job job;
struct job {
  const network *net;
  network_examples examples;
  size_t first, group; /* the first example, and the examples in a row */
  size_t items, shares;
  float *output;
  network_score (*run)(const job *work, size_t share, void *scratch); /* its loss is a sum */
};

#if NETWORK_HAS_X86_PATHS
static unsigned flush_denormals(void) {
  const unsigned flush_results = 0x8000, flush_operands = 0x40;
  unsigned saved = _mm_getcsr();
  _mm_setcsr(saved | flush_results | flush_operands);
  return saved;
}
static void restore_denormals(unsigned saved) { _mm_setcsr(saved); }
#else
static unsigned flush_denormals(void) { return 0; }
static void restore_denormals(unsigned saved) { (void)saved; }
#endif

static const path_methods *find_methods(const network_model *model, network_path path) {
  bool best = path == NETWORK_PATH_BEST;
#if NETWORK_HAS_X86_PATHS
  if ((best || path == NETWORK_PATH_AVX512) && model->avx512 && __builtin_cpu_supports("avx512f")) {
    return model->avx512;
  }
  if ((best || path == NETWORK_PATH_AVX2) && model->avx2 && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma")) {
    return model->avx2;
  }
#endif
  return best || path == NETWORK_PATH_PLAIN ? model->plain : NULL;
}

bool network_path_parse(const char *name, network_path *path) {
  static const char *const names[] = {[NETWORK_PATH_BEST] = "best",
                                      [NETWORK_PATH_PLAIN] = "plain",
                                      [NETWORK_PATH_AVX2] = "avx2",
                                      [NETWORK_PATH_AVX512] = "avx512"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (strcmp(name, names[i]) == 0) {
      *path = (network_path)i;
      return true;
    }
  }
  return false;
}

static size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }
static size_t whole_lines(size_t bytes) { return divide_up(bytes, CACHE_LINE) * CACHE_LINE; }

network *network_create(const network_model *model, network_path path, int threads) {
  const path_methods *methods = find_methods(model, path);
  network *net = methods ? calloc(1, sizeof *net) : NULL;
  if (!net) return NULL;
  size_t team = smaller((size_t)(threads > 0 ? threads : omp_get_max_threads()), MAX_SHARES);
  net->methods = methods;
  net->parameter_count = model->parameter_count;
  net->threads = (int)team;
  net->weights = aligned_alloc(CACHE_LINE, whole_lines(methods->weights_size));
  net->scratch = aligned_alloc(CACHE_LINE, team * whole_lines(methods->scratch_size));
  net->partial = malloc((team > 1 ? MAX_SHARES : 1) * net->parameter_count * sizeof *net->partial);
  if (net->weights && net->scratch && net->partial) return net;
  network_destroy(net);
  return NULL;
}

void network_destroy(network *net) {
  if (!net) return;
  free(net->weights);
  free(net->scratch);
  free(net->partial);
  free(net);
}

const char *network_path_name(const network *net) { return net->methods->name; }
int network_threads(const network *net) { return net->threads; }

/* False if a parameter is not finite. A pool or a ReLU could otherwise hide it. */
static bool load_parameters(network *net, const float *parameters) {
  int faults = 0;
  for (size_t i = 0; i < net->parameter_count; i++) faults |= !isfinite(parameters[i]);
  if (faults) return false;
  unsigned saved = flush_denormals();
  net->methods->prepare(parameters, net->weights);
  restore_denormals(saved);
  return true;
}

static double fill_with_nan(float *values, size_t count) {
  for (size_t i = 0; i < count; i++) values[i] = NAN;
  return NAN;
}

/* A share's first item. Shares start on multiples of the path's slots, so that few are idle. */
static size_t share_start(const job *work, size_t share) {
  size_t slots = work->net->methods->slots;
  return smaller(divide_up(work->items, slots) * share / work->shares * slots, work->items);
}

static size_t most_shares(const network *net, size_t items) {
  return smaller(divide_up(items, net->methods->slots), MAX_SHARES);
}

static network_score run_share(const job *work, size_t share, size_t thread) {
  const network *net = work->net;
  unsigned saved = flush_denormals();
  network_score score =
      work->run(work, share, net->scratch + thread * whole_lines(net->methods->scratch_size));
  restore_denormals(saved);
  return score;
}

static network_score run_job(const job *work) {
  network_score scores[MAX_SHARES], total = {0, 0};
  if (work->net->threads > 1 && work->shares > 1) {
#pragma omp parallel for schedule(dynamic) num_threads(work->net->threads)
    for (size_t i = 0; i < work->shares; i++) {
      scores[i] = run_share(work, i, (size_t)omp_get_thread_num());
    }
  } else {
    for (size_t i = 0; i < work->shares; i++) scores[i] = run_share(work, i, 0);
  }
  for (size_t i = 0; i < work->shares; i++) {
    total.loss += scores[i].loss;
    total.errors += scores[i].errors;
  }
  return total;
}

static void add_row(size_t count, const float *restrict row, float *restrict sum) {
  for (size_t i = 0; i < count; i++) sum[i] += row[i];
}

/* A lone thread adds each share as it comes, which is the same order in less cache. */
static network_score run_mean_share(const job *work, size_t share, void *scratch) {
  const network *net = work->net;
  bool alone = net->threads == 1;
  size_t start = share_start(work, share);
  float *partial = net->partial + (alone ? 0 : share) * net->parameter_count;
  gradient_task task = {.examples = work->examples,
                        .first = work->first + start,
                        .group = share_start(work, share + 1) - start,
                        .row_count = 1,
                        .weight = 1 / (float)work->items,
                        .rows = share == 0 ? work->output : partial};
  double loss = net->methods->gradient(net->weights, scratch, &task);
  if (alone && share > 0) add_row(net->parameter_count, task.rows, work->output);
  return (network_score){loss, 0};
}

/* Returns the summed loss. */
static double mean_gradient(const network *net, network_examples examples, size_t first,
                            size_t count, float *gradient) {
  size_t shares = 1; /* a power of two, to suit the usual numbers of cores */
  while (shares < MAX_SHARES && 2 * shares * LEAST_SHARE <= count) shares *= 2;
  job work = {net, examples, first, count, count, shares, gradient, run_mean_share};
  double loss = run_job(&work).loss;
  if (net->threads > 1) {
    unsigned saved = flush_denormals();
    for (size_t i = 1; i < shares; i++) {
      add_row(net->parameter_count, net->partial + i * net->parameter_count, gradient);
    }
    restore_denormals(saved);
  }
  return loss;
}

double network_gradient(network *net, const float *parameters, network_examples examples,
                        float *gradient) {
  if (!load_parameters(net, parameters)) return fill_with_nan(gradient, net->parameter_count);
  return mean_gradient(net, examples, 0, examples.count, gradient) / (double)examples.count;
}

static network_score run_rows_share(const job *work, size_t share, void *scratch) {
  const path_methods *methods = work->net->methods;
  size_t end = share_start(work, share + 1);
  double loss = 0;
  for (size_t row = share_start(work, share); row < end; row += methods->slots) {
    gradient_task task = {.examples = work->examples,
                          .first = row * work->group,
                          .group = work->group,
                          .row_count = smaller(methods->slots, end - row),
                          .weight = 1 / (float)work->group,
                          .rows = work->output + row * work->net->parameter_count};
    loss += methods->gradient(work->net->weights, scratch, &task);
  }
  return (network_score){loss, 0};
}

double network_group_gradients(network *net, const float *parameters, network_examples examples,
                               size_t group, float *rows) {
  size_t count = examples.count / group;
  if (!load_parameters(net, parameters)) return fill_with_nan(rows, count * net->parameter_count);
  double loss = 0;
  if (group < LARGE_GROUP) {
    job work = {net, examples, 0, group, count, most_shares(net, count), rows, run_rows_share};
    loss = run_job(&work).loss;
  } else {
    for (size_t r = 0; r < count; r++) {
      loss += mean_gradient(net, examples, r * group, group, rows + r * net->parameter_count);
    }
  }
  return loss / (double)(count * group);
}

/* Writes probabilities if the job has an output, and scores the labels otherwise. */
static network_score run_forward_share(const job *work, size_t share, void *scratch) {
  const path_methods *methods = work->net->methods;
  size_t end = share_start(work, share + 1);
  network_score score = {0, 0};
  for (size_t first = share_start(work, share); first < end; first += LOGIT_ROWS) {
    float logits[LOGIT_ROWS][CLASSES], unused[CLASSES];
    size_t count = smaller(LOGIT_ROWS, end - first);
    methods->logits(work->net->weights, scratch, &work->examples, first, count, logits);
    for (size_t i = 0; i < count; i++) {
      if (work->output) {
        softmax(logits[i], 0, work->output + (first + i) * CLASSES);
        continue;
      }
      size_t label = example_label(&work->examples, first + i);
      double loss = softmax(logits[i], label, unused);
      score.loss += loss;
      score.errors += isnan(loss) || likeliest_class(logits[i]) != label;
    }
  }
  return score;
}

static network_score run_forward(const network *net, network_examples examples, float *output) {
  size_t count = examples.count;
  job work = {net, examples, 0, 1, count, most_shares(net, count), NULL, run_forward_share};
  work.output = output;
  return run_job(&work);
}

network_score network_evaluate(network *net, const float *parameters, network_examples examples) {
  if (!load_parameters(net, parameters)) return (network_score){NAN, examples.count};
  network_score score = run_forward(net, examples, NULL);
  score.loss /= (double)examples.count;
  return score;
}

void network_probabilities(network *net, const float *parameters, network_examples examples,
                           float *probabilities) {
  if (load_parameters(net, parameters)) {
    run_forward(net, examples, probabilities);
  } else {
    fill_with_nan(probabilities, examples.count * CLASSES);
  }
}
