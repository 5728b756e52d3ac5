#include "config/config.h"

#include <ctype.h>
#include <string.h>

#include "config/ini.h"
#include "program/choice.h"

typedef struct {
  run_settings *settings;
  bool has_section;
} config_reader;

bool config_check_format(const char *value, io_error *error) {
  return strcmp(value, "1") == 0 ||
         io_fail(error, "format is '%s', but this version reads format 1", value);
}

static bool visit(void *context, const char *section, const char *key, const char *value,
                  io_error *error) {
  config_reader *reader = context;
  if (key && strcmp(key, "format") == 0) return config_check_format(value, error);
  if (key) return settings_set(reader->settings, key, value, error);
  if (reader->has_section && strcmp(section, "run") == 0) {
    return io_fail(error, "[run] is given twice");
  }
  reader->has_section = true;
  size_t index = 0;
  return io_choose("section", section, (const char *const[]){"run", NULL}, &index, error);
}

bool config_read(const char *path, run_settings *settings, io_error *error) {
  config_reader reader = {settings, false};
  return ini_visit_file(path, visit, &reader, error) &&
         (reader.has_section || io_fail(error, "%s has no [run] section", path));
}

bool config_override(const char *assignment, run_settings *settings, io_error *error) {
  const char *equals = strchr(assignment, '=');
  if (!equals) return io_fail(error, "--set takes key=value, not '%s'", assignment);
  char key[128];
  snprintf(key, sizeof key, "%.*s", (int)(equals - assignment), assignment);
  for (char *c = key; *c; c++) *c = (char)tolower((unsigned char)*c);
  return settings_set(settings, key, equals + 1, error) || io_fail(error, "--set: %s", error->text);
}
