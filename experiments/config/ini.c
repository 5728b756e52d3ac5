#include "config/ini.h"

#include <ctype.h>
#include <ini.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "io/output.h"
#include "io/text.h"

enum { MOST_BYTES = 1 << 20, LINE_SIZE = 192 };
_Static_assert(LINE_SIZE + 2 <= INI_MAX_LINE, "inih's buffer holds a line");

typedef struct {
  const char *unread;
  ini_visitor visitor;
  void *context;
  io_error *error;
  int line;
  bool accepted;
  char section[LINE_SIZE];
  json_t *keys; /* of the section so far, as a set */
} reading;

/* Keys and the kinds of section ignore case; a run's name keeps it. */
static void copy_name(const char *name, size_t length, char copy[LINE_SIZE]) {
  snprintf(copy, LINE_SIZE, "%.*s", (int)length, name);
  for (; *copy && *copy != ' '; copy++) *copy = (char)tolower((unsigned char)*copy);
}

static bool visit_entry(reading *ini, const char *name, const char *value) {
  char key[LINE_SIZE], bare[LINE_SIZE];
  copy_name(name, strlen(name), key);
  if (!*ini->section) return io_fail(ini->error, "'%s' needs a [run] line above it", key);
  if (json_object_get(ini->keys, key)) return io_fail(ini->error, "%s is given twice", key);
  json_object_set_new(ini->keys, key, json_null());
  int length = (int)strlen(value);
  int quoted = length >= 2 && strchr("\"'", *value) && value[length - 1] == *value;
  snprintf(bare, sizeof bare, "%.*s", length - 2 * quoted, value + quoted);
  return ini->visitor(ini->context, ini->section, key, bare, ini->error);
}

static int on_entry(void *user, const char *section, const char *name, const char *value) {
  (void)section;
  reading *ini = user;
  ini->accepted = visit_entry(ini, name, value);
  return 1;
}

/* inih reports no section that is empty, and cuts a name at 49 bytes. */
static bool visit_heading(reading *ini, const char *line) {
  const char *start = line + 1 + (line[1] == ' '), *end = line + strlen(line) - 1;
  if (*end != ']') return io_fail(ini->error, "'%s' does not end with ]", line);
  copy_name(start, (size_t)(end - start) - (end > start && end[-1] == ' '), ini->section);
  json_object_clear(ini->keys);
  return ini->visitor(ini->context, ini->section, NULL, NULL, ini->error);
}

/* inih's fgets. It gives the words before a comment with one space between them, since inih would
   join an indented line to the last, and knows neither # after a value nor the no-break space. */
static char *next_line(char *line, int size, void *user) {
  reading *ini = user;
  if (!ini->accepted || !*ini->unread || size < LINE_SIZE + 2) return NULL;
  const char *c = ini->unread, *end = c + strcspn(c, "\n");
  ini->unread = end + (*end == '\n');
  ini->line++;
  size_t used = 0;
  for (bool starts_word = true; c < end && used < LINE_SIZE; c++) {
    bool no_break = strncmp(c, "\xc2\xa0", 2) == 0, space = no_break || isspace((unsigned char)*c);
    if (starts_word && (*c == '#' || *c == ';')) break;
    if (starts_word && !space && used > 0) line[used++] = ' ';
    if (!space) line[used++] = *c;
    starts_word = space;
    c += no_break;
  }
  line[used] = '\0';
  ini->accepted = used < LINE_SIZE ? *line != '[' || visit_heading(ini, line)
                                   : io_fail(ini->error, "longer than %d bytes", LINE_SIZE - 1);
  return ini->accepted ? line : NULL;
}

bool ini_visit(const char *name, const char *text, ini_visitor visitor, void *context,
               io_error *error) {
  reading ini = {text, visitor, context, error, .accepted = true, .keys = json_object()};
  int malformed = ini_parse_stream(next_line, &ini, on_entry, &ini);
  json_decref(ini.keys);
  if (malformed) return io_fail(error, "%s: line %d: not of the form key = value", name, malformed);
  return ini.accepted || io_fail(error, "%s: line %d: %s", name, ini.line, error->text);
}

bool ini_visit_file(const char *path, ini_visitor visitor, void *context, io_error *error) {
  char *text = NULL;
  io_output_protect(path);
  bool visited = io_read_text(path, MOST_BYTES, &text, error) &&
                 ini_visit(path, text, visitor, context, error);
  free(text);
  return visited;
}
