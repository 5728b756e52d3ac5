#include "config/preset.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/built_in.h"
#include "config/config.h"
#include "config/ini.h"
#include "program/choice.h"
#include "program/memory.h"
#include "program/number.h"

enum { MOST_NAMES = 256, MOST_SEEDS = 1000, MOST_BUILT_IN = 16 };

/* One [run NAME] section. */
typedef struct {
  char name[PRESET_NAME_SIZE];
  run_settings settings;
  uint64_t seeds;
} family;

typedef struct {
  size_t count;
  family items[MOST_NAMES];
} family_list;

typedef struct {
  family_list *families;
  family shared;   /* the [run] section */
  family *current; /* null in [preset] */
  bool has_shared, has_named;
} preset_reader;

static bool include_built_in(const char *name, preset_reader *reader, io_error *error);

/* `seeds` is the one key that a preset has and a run lacks. */
static bool suggest_seeds(const char *key, io_error *error) {
  static const char *const ALIKE[] = {"seeds", "seed", "steps", NULL};
  return io_suggest(key, ALIKE) == ALIKE[0] &&
         io_fail(error, "unknown key '%s'; did you mean 'seeds'?", key);
}

static bool set_key(family *runs, const char *key, const char *value, io_error *error) {
  if (strcmp(key, "seeds") != 0) {
    return settings_set(&runs->settings, key, value, error) || suggest_seeds(key, error);
  }
  if (io_parse_count(value, &runs->seeds) && runs->seeds >= 1 && runs->seeds <= MOST_SEEDS) {
    return true;
  }
  return io_fail(error, "seeds is '%s'; it must be a whole number from 1 to %d", value, MOST_SEEDS);
}

static bool usable_as_folder(const char *name) {
  for (const char *c = name; *c; c++) {
    if (*c == '/' || (unsigned char)*c < ' ') return false;
  }
  return *name != '.' && strlen(name) < PRESET_NAME_SIZE;
}

static bool open_family(preset_reader *reader, const char *name, io_error *error) {
  family_list *families = reader->families;
  if (!usable_as_folder(name)) {
    return io_fail(error,
                   "a run's name is a folder's: under %d bytes, with no slash or leading dot",
                   PRESET_NAME_SIZE);
  }
  for (size_t i = 0; i < families->count; i++) {
    if (strcmp(families->items[i].name, name) == 0) {
      return io_fail(error, "run '%s' is given twice", name);
    }
  }
  if (families->count == MOST_NAMES) return io_fail(error, "more than %d runs", MOST_NAMES);
  reader->current = &families->items[families->count++];
  *reader->current = reader->shared;
  snprintf(reader->current->name, PRESET_NAME_SIZE, "%s", name);
  reader->has_named = true;
  return true;
}

static bool open_section(preset_reader *reader, const char *section, io_error *error) {
  if (strncmp(section, "run ", 4) == 0) return open_family(reader, section + 4, error);
  size_t index = 0;
  if (!io_choose("section", section, (const char *const[]){"preset", "run", "run NAME", NULL},
                 &index, error)) {
    return false;
  }
  reader->has_shared |= index != 0;
  reader->current = index == 0 ? NULL : &reader->shared;
  return index == 0 || !reader->has_named ||
         io_fail(error, "[run] must come before the named runs that share its keys");
}

static bool visit(void *context, const char *section, const char *key, const char *value,
                  io_error *error) {
  preset_reader *reader = context;
  if (!key) return open_section(reader, section, error);
  if (reader->current) return set_key(reader->current, key, value, error);
  size_t index = 0;
  if (!io_choose("key", key, (const char *const[]){"format", "include", NULL}, &index, error)) {
    return false;
  }
  return index == 0 ? config_check_format(value, error) : include_built_in(value, reader, error);
}

static preset_reader reader_of(family_list *families) {
  return (preset_reader){.families = families,
                         .shared = {.settings = settings_defaults(), .seeds = 1}};
}

static const char *built_in_text(const char *name, io_error *error) {
  const char *names[MOST_BUILT_IN + 1] = {NULL};
  for (size_t i = 0; i < MOST_BUILT_IN && BUILT_IN_PRESETS[i].name; i++) {
    names[i] = BUILT_IN_PRESETS[i].name;
  }
  size_t index = 0;
  return io_choose("preset", name, names, &index, error) ? BUILT_IN_PRESETS[index].text : NULL;
}

/* The runs that follow start from the included preset's shared keys, so that they compare. */
static bool include_built_in(const char *name, preset_reader *reader, io_error *error) {
  if (reader->has_shared || reader->has_named)
    return io_fail(error, "include must come before the [run] sections");
  const char *text = built_in_text(name, error);
  preset_reader included = reader_of(reader->families);
  if (!text || !ini_visit(name, text, visit, &included, error)) return false;
  reader->shared = included.shared;
  return true;
}

static bool override(family *runs, const char *assignment, io_error *error) {
  if (strncasecmp(assignment, "seeds=", 6) == 0)
    return set_key(runs, "seeds", assignment + 6, error);
  return config_override(assignment, &runs->settings, error);
}

bool preset_check_override(const char *assignment, io_error *error) {
  family scratch = {.settings = settings_defaults()};
  return override(&scratch, assignment, error);
}

static bool is_path(const char *source) { return strpbrk(source, "/.") != NULL; }

bool preset_check_source(const char *source, io_error *error) {
  return is_path(source) || built_in_text(source, error);
}

static bool finish_family(family *runs, const char *const *overrides, io_error *error) {
  for (; overrides && *overrides; overrides++) {
    if (!override(runs, *overrides, error)) return false;
  }
  if (runs->settings.seed > INT64_MAX - runs->seeds + 1) {
    return io_fail(error, "run %s: its last seed is above 2^63 - 1", runs->name);
  }
  return settings_resolve(&runs->settings, error) ||
         io_fail(error, "run %s: %s", runs->name, error->text);
}

static bool expand(family_list *families, const char *const *overrides, preset *plan,
                   io_error *error) {
  size_t total = 0;
  for (size_t i = 0; i < families->count; i++) {
    if (!finish_family(&families->items[i], overrides, error)) return false;
    total += families->items[i].seeds;
  }
  if (total == 0) return io_fail(error, "%s has no [run NAME] section", plan->name);
  plan->runs = io_allocate((double)total, sizeof *plan->runs, "the preset", error);
  if (!plan->runs) return false;
  for (uint64_t round = 0; plan->count < total; round++) {
    for (const family *runs = families->items; runs < families->items + families->count; runs++) {
      if (round >= runs->seeds) continue;
      planned_run *run = &plan->runs[plan->count++];
      run->settings = runs->settings;
      run->settings.seed += round;
      memcpy(run->name, runs->name, sizeof run->name);
      snprintf(run->folder, sizeof run->folder, "%.*s-%" PRIu64, PRESET_NAME_SIZE, runs->name,
               run->settings.seed);
    }
  }
  return true;
}

/* A null `text` reads the file `name`. */
static bool read_preset(const char *name, const char *text, const char *const *overrides,
                        preset *plan, io_error *error) {
  const char *slash = strrchr(name, '/');
  *plan = (preset){0};
  snprintf(plan->name, sizeof plan->name, "%s", slash ? slash + 1 : name);
  family_list *families = io_allocate(1, sizeof *families, "the preset", error);
  if (!families) return false;
  preset_reader reader = reader_of(families);
  bool read = text ? ini_visit(name, text, visit, &reader, error)
                   : ini_visit_file(name, visit, &reader, error);
  read = read && expand(families, overrides, plan, error);
  free(families);
  return read;
}

bool preset_load(const char *source, const char *const *overrides, preset *plan, io_error *error) {
  *plan = (preset){0};
  if (is_path(source)) return read_preset(source, NULL, overrides, plan, error);
  const char *text = built_in_text(source, error);
  return text && read_preset(source, text, overrides, plan, error);
}

void preset_free(preset *plan) {
  free(plan->runs);
  *plan = (preset){0};
}
