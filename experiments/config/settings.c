#include "config/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

#include "program/choice.h"
#include "program/number.h"

#define UNSET UINT64_MAX
#define ALL (UINT64_MAX - 1)
#define MOST_STEPS 100000000
#define MOST_EXAMPLES 16000000
#define MOST_MEANS 32768

enum { SGD_BATCH = 20, DRIFT_BATCH = 200 };

typedef enum { COUNT, COUNT_OR_ALL, POSITIVE, CHOICE, SWITCH } key_kind;

typedef struct {
  const char *name;
  size_t offset;
  key_kind kind;
  uint64_t least, most;
  const char *const *choices;
} key_spec;

static const char *const NOISES[] = {"none", "iso", "ec", "srec", "fixed-prior", "kronecker", NULL};
static const char *const TRACES[] = {"covariance", "hessian", "root", "replay", NULL};
static const char *const BOUNDS[] = {"none", "proposition-1", "theorem-1", NULL};
static const char *const BATCHES[] = {"fixed", "poisson", NULL};
static const char *const SWITCHES[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};

#define FIELD(name) #name, offsetof(run_settings, name)
static const key_spec KEYS[] = {
    {FIELD(noise), CHOICE, 0, 0, NOISES},
    {FIELD(trace), CHOICE, 0, 0, TRACES},
    {FIELD(steps), COUNT, 0, MOST_STEPS, NULL},
    {FIELD(batch), COUNT_OR_ALL, 1, MOST_EXAMPLES, NULL},
    {FIELD(seed), COUNT, 0, INT64_MAX, NULL},
    {FIELD(eta), POSITIVE, 0, 0, NULL},
    {FIELD(scale), POSITIVE, 0, 0, NULL},
    {FIELD(prior_scale), POSITIVE, 0, 0, NULL},
    {FIELD(means), COUNT, 2, MOST_MEANS, NULL},
    {FIELD(group), COUNT, 1, MOST_EXAMPLES, NULL},
    {FIELD(rank), COUNT_OR_ALL, 1, MOST_MEANS, NULL},
    {FIELD(floor), SWITCH, 0, 0, SWITCHES},
    {FIELD(refresh), COUNT, 1, MOST_STEPS, NULL},
    {FIELD(noise_every), COUNT, 1, MOST_STEPS, NULL},
    {FIELD(train_examples), COUNT, 2, MOST_EXAMPLES, NULL},
    {FIELD(test_examples), COUNT, 1, MOST_EXAMPLES, NULL},
    {FIELD(random_labels), COUNT, 0, MOST_EXAMPLES, NULL},
    {FIELD(evaluate_every), COUNT, 1, MOST_STEPS, NULL},
    {FIELD(bound), CHOICE, 0, 0, BOUNDS},
    {FIELD(stop_at_bound), SWITCH, 0, 0, SWITCHES},
    {FIELD(spectrum_every), COUNT, 0, MOST_STEPS, NULL},
    {FIELD(spectrum_means), COUNT, 2, MOST_MEANS, NULL},
    {FIELD(spectrum_group), COUNT, 1, MOST_EXAMPLES, NULL},
    {FIELD(spectrum_index), COUNT, 1, MOST_EXAMPLES, NULL},
    {FIELD(spectrum_roundoff), SWITCH, 0, 0, SWITCHES},
    {FIELD(exact_spectrum), SWITCH, 0, 0, SWITCHES},
    {FIELD(batches), CHOICE, 0, 0, BATCHES},
    {FIELD(redraw_split), SWITCH, 0, 0, SWITCHES},
    {FIELD(average), COUNT, 1, MOST_STEPS, NULL},
    {FIELD(early_steps), COUNT, 0, MOST_STEPS, NULL},
    {FIELD(early_refresh), COUNT, 1, MOST_STEPS, NULL},
    {FIELD(deviation), POSITIVE, 0, 0, NULL},
};
enum { KEY_COUNT = sizeof KEYS / sizeof *KEYS };

run_settings settings_defaults(void) {
  return (run_settings){.model = &CONVNET,
                        .noise = NOISE_SREC,
                        .steps = 20000,
                        .batch = UNSET,
                        .seed = 1,
                        .eta = 0.07,
                        .scale = 1,
                        .prior_scale = 1,
                        .means = 500,
                        .group = SGD_BATCH,
                        .rank = 100,
                        .refresh = 100,
                        .noise_every = 1,
                        .train_examples = 10000,
                        .test_examples = 10000,
                        .evaluate_every = 250,
                        .spectrum_means = 1000,
                        .spectrum_group = 10,
                        .spectrum_index = 500,
                        .average = 1,
                        .early_refresh = 5,
                        .deviation = 0.02};
}

static uint64_t count_of(const run_settings *settings, const key_spec *key) {
  return *(const uint64_t *)((const char *)settings + key->offset);
}

static double real_of(const run_settings *settings, const key_spec *key) {
  return *(const double *)((const char *)settings + key->offset);
}

static bool parse_count(const key_spec *key, const char *text, uint64_t *count, io_error *error) {
  uint64_t value = ALL;
  bool all = key->kind == COUNT_OR_ALL && strcasecmp(text, "all") == 0;
  if (!all && (!io_parse_count(text, &value) || value < key->least || value > key->most)) {
    return io_fail(error, "%s is '%s'; it must be %sa whole number from %" PRIu64 " to %" PRIu64,
                   key->name, text, key->kind == COUNT_OR_ALL ? "'all' or " : "", key->least,
                   key->most);
  }
  *count = value;
  return true;
}

static bool parse_positive(const key_spec *key, const char *text, double *real, io_error *error) {
  double value = 0;
  if (!io_parse_double(text, &value) || value <= 0) {
    return io_fail(error, "%s is '%s'; it must be a positive number, such as 0.07", key->name,
                   text);
  }
  *real = value;
  return true;
}

static bool parse_choice(const key_spec *key, const char *text, uint64_t *choice, io_error *error) {
  size_t index = 0;
  while (key->choices[index] && strcasecmp(text, key->choices[index]) != 0) index++;
  if (!key->choices[index] && !io_choose(key->name, text, key->choices, &index, error)) {
    return false;
  }
  *choice = key->kind == SWITCH ? index % 2 : index;
  return true;
}

bool settings_set(run_settings *settings, const char *key, const char *value, io_error *error) {
  const char *names[KEY_COUNT + 1] = {NULL};
  for (size_t i = 0; i < KEY_COUNT; i++) names[i] = KEYS[i].name;
  size_t index = 0;
  if (!io_choose("key", key, names, &index, error)) return false;
  const key_spec *spec = &KEYS[index];
  void *field = (char *)settings + spec->offset;
  if (spec->kind == POSITIVE) return parse_positive(spec, value, field, error);
  if (spec->choices) return parse_choice(spec, value, field, error);
  return parse_count(spec, value, field, error);
}

static bool fits_training_set(const run_settings *s, const char *what, uint64_t examples,
                              io_error *error) {
  if (examples <= s->train_examples) return true;
  return io_fail(error, "%s is %" PRIu64 ", more than train_examples (%" PRIu64 ")", what, examples,
                 s->train_examples);
}

static bool check_sizes(const run_settings *s, io_error *error) {
  bool estimates = s->noise != NOISE_NONE || (s->spectrum_every && s->spectrum_roundoff);
  return fits_training_set(s, "batch", s->batch, error) &&
         fits_training_set(s, "random_labels", s->random_labels, error) &&
         fits_training_set(s, "2 × group", 2 * s->group, error) &&
         (!estimates || fits_training_set(s, "means × group", s->means * s->group, error)) &&
         (!s->spectrum_every || fits_training_set(s, "spectrum_means × spectrum_group",
                                                  s->spectrum_means * s->spectrum_group, error));
}

static bool check_noise(const run_settings *s, io_error *error) {
  if (s->noise == NOISE_NONE && s->trace != TRACE_COVARIANCE) {
    return io_fail(error, "trace = %s needs noise, but noise is none", TRACES[s->trace]);
  }
  if (s->floor && s->rank + 1 >= s->means) {
    return io_fail(error, "a floor needs rank below means - 1, to leave it some variance");
  }
  if (s->noise == NOISE_KRONECKER && (s->trace == TRACE_ROOT || s->trace == TRACE_HESSIAN)) {
    return io_fail(error, "noise = kronecker takes trace = covariance or replay, not %s",
                   TRACES[s->trace]);
  }
  if (s->prior_scale < 1) return io_fail(error, "Theorem 3 needs prior_scale of at least 1");
  return true;
}

static bool check_spectra(const run_settings *s, io_error *error) {
  uint64_t rows = UINT64_MAX;
  if (s->exact_spectrum) rows = s->train_examples;
  if (s->spectrum_every) rows = s->spectrum_means;
  if (s->spectrum_every && s->spectrum_roundoff && s->means < rows) rows = s->means;
  if (rows != UINT64_MAX && rows > s->model->parameter_count) rows = s->model->parameter_count;
  if (s->spectrum_index <= rows) return true;
  return io_fail(error, "spectrum_index is %" PRIu64 ", but a spectrum has %" PRIu64 " eigenvalues",
                 s->spectrum_index, rows);
}

static bool check_bound(const run_settings *s, io_error *error) {
  if (s->batches == BATCHES_POISSON && (s->bound == BOUND_NONE || s->stop_at_bound)) {
    return io_fail(error,
                   "batches = poisson needs a bound, and a fixed last step: no stop_at_bound");
  }
  if (s->bound == BOUND_NONE) {
    return !s->stop_at_bound || io_fail(error, "stop_at_bound needs a bound, but bound is none");
  }
  bool full_rank = s->noise == NOISE_ISO || s->noise == NOISE_FIXED_PRIOR ||
                   s->noise == NOISE_KRONECKER || (s->noise != NOISE_NONE && s->floor);
  if (!full_rank || s->noise_every != 1) {
    return io_fail(error, "a bound needs full-rank noise at every step: iso, or floor = true");
  }
  if (s->trace == TRACE_REPLAY || s->random_labels) {
    return io_fail(error, "a bound holds neither with trace = replay nor with random_labels");
  }
  if (s->batch < 2 || s->evaluate_every % BOUND_WINDOW != 0) {
    return io_fail(error, "a bound needs batch of at least 2, and evaluate_every divisible by %d",
                   BOUND_WINDOW);
  }
  return true;
}

bool settings_resolve(run_settings *s, io_error *error) {
  if (s->batch == UNSET) s->batch = s->noise == NOISE_NONE ? SGD_BATCH : DRIFT_BATCH;
  if (s->batch == ALL) s->batch = s->train_examples;
  if (s->rank >= s->means) s->rank = s->means - 1;
  return check_sizes(s, error) && check_noise(s, error) && check_spectra(s, error) &&
         check_bound(s, error);
}

static const char *text_of(const run_settings *settings, const key_spec *key,
                           char text[IO_NUMBER_SIZE]) {
  if (key->kind == POSITIVE) return io_format_double(real_of(settings, key), text);
  if (key->choices) return key->choices[count_of(settings, key)];
  snprintf(text, IO_NUMBER_SIZE, "%" PRIu64, count_of(settings, key));
  return text;
}

bool settings_match(const run_settings *there, const run_settings *here, io_error *error) {
  for (const key_spec *key = KEYS; key < KEYS + KEY_COUNT; key++) {
    char first[IO_NUMBER_SIZE], second[IO_NUMBER_SIZE];
    const char *old = text_of(there, key, first), *new = text_of(here, key, second);
    if (strcmp(old, new) != 0) {
      return io_fail(error, "%s is %s there and %s here", key->name, old, new);
    }
  }
  return true;
}

uint32_t settings_checksum(const run_settings *settings, uint32_t checksum) {
  run_settings defaults = settings_defaults();
  for (const key_spec *key = KEYS; key < KEYS + KEY_COUNT; key++) {
    char first[IO_NUMBER_SIZE], second[IO_NUMBER_SIZE];
    const char *value = text_of(settings, key, first);
    if (strcmp(value, text_of(&defaults, key, second)) == 0) continue;
    uLong named = crc32_z(checksum, (const Bytef *)key->name, strlen(key->name) + 1);
    checksum = (uint32_t)crc32_z(named, (const Bytef *)value, strlen(value) + 1);
  }
  return checksum;
}

static uint64_t next_multiple(uint64_t step, uint64_t period) {
  return (step + period - 1) / period * period;
}

uint64_t settings_next_refresh(const run_settings *s, uint64_t step) {
  uint64_t usual = next_multiple(step, s->refresh), early = next_multiple(step, s->early_refresh);
  return early < s->early_steps && early < usual ? early : usual;
}

run_settings settings_leader(const run_settings *replay) {
  run_settings leader = *replay;
  leader.noise = NOISE_SREC;
  leader.trace = TRACE_COVARIANCE;
  return leader;
}

bool settings_can_lead(const run_settings *settings) {
  return settings->noise == NOISE_SREC && settings->trace == TRACE_COVARIANCE &&
         settings->bound == BOUND_NONE;
}

static json_t *json_of(const run_settings *settings, const key_spec *key) {
  if (key->kind == POSITIVE) return json_real(real_of(settings, key));
  uint64_t count = count_of(settings, key);
  if (key->kind == CHOICE) return json_string(key->choices[count]);
  if (key->kind == SWITCH) return json_boolean(count);
  return json_integer((json_int_t)count);
}

json_t *settings_to_json(const run_settings *settings) {
  json_t *object = json_object();
  for (const key_spec *key = KEYS; key < KEYS + KEY_COUNT; key++) {
    json_object_set_new(object, key->name, json_of(settings, key));
  }
  return object;
}

bool settings_from_json(json_t *object, run_settings *settings, io_error *error) {
  *settings = settings_defaults();
  for (void *item = json_object_iter(object); item; item = json_object_iter_next(object, item)) {
    json_t *value = json_object_iter_value(item);
    char text[IO_NUMBER_SIZE] = "";
    if (!json_is_string(value)) json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY);
    if (!settings_set(settings, json_object_iter_key(item),
                      json_is_string(value) ? json_string_value(value) : text, error)) {
      return false;
    }
  }
  return settings_resolve(settings, error);
}
