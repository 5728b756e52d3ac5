/* The configuration of one run: a [run] section, and overrides from the command line. */
#ifndef LAB_CONFIG_H
#define LAB_CONFIG_H

#include "config/settings.h"

/* Changes the keys that the file names, and leaves settings_resolve to the caller. */
bool config_read(const char *path, run_settings *settings, io_error *error);

/* Applies "key=value". */
bool config_override(const char *assignment, run_settings *settings, io_error *error);

/* Accepts the value of a `format` key, in a configuration or a preset, if this version reads it. */
bool config_check_format(const char *value, io_error *error);

#endif
