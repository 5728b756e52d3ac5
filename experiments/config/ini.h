/* INI text, as configurations and presets use it. */
#ifndef LAB_INI_H
#define LAB_INI_H

#include "program/error.h"

/* Called with a null key at each section heading, and then for each of its entries. */
typedef bool (*ini_visitor)(void *context, const char *section, const char *key, const char *value,
                            io_error *error);

/* Messages start with `name` and the line. */
bool ini_visit(const char *name, const char *text, ini_visitor visitor, void *context,
               io_error *error);

/* The same for a file, which may also be UTF-16 with a byte-order mark. */
bool ini_visit_file(const char *path, ini_visitor visitor, void *context, io_error *error);

#endif
