/* Reads the input as a configuration and as a preset. */
#include <stdlib.h>
#include <string.h>

#include "config/config.h"
#include "config/preset.h"
#include "fuzz/support.h"

static void require_storable(const run_settings *settings) {
  io_error error;
  run_settings stored;
  json_t *object = settings_to_json(settings);
  fuzz_require(
      settings_from_json(object, &stored, &error) && settings_match(&stored, settings, &error),
      "the settings come back from run.json");
  json_decref(object);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *path = fuzz_file(data, size);
  io_error error;
  run_settings settings = settings_defaults();
  if (!config_read(path, &settings, &error)) {
    fuzz_require_message(&error, path);
  } else if (settings_resolve(&settings, &error)) {
    require_storable(&settings);
  }
  preset plan;
  if (preset_load(path, NULL, &plan, &error)) {
    require_storable(&plan.runs[plan.count - 1].settings);
    for (size_t i = 0; i < plan.count; i++) {
      const char *folder = plan.runs[i].folder;
      fuzz_require(*folder != '.' && !strchr(folder, '/'), "a run stays inside its folder");
    }
  }
  preset_free(&plan);
  return 0;
}
