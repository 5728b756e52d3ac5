/* inih parses the entries. It is fed line by line, since on its own it cuts long lines and names
   without a word, joins indented lines, and passes over empty sections. */
#include "runs/ini.h"

#include <ctype.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>

#include "io/text.h"

enum { MOST_BYTES = 1 << 20, LINE_SIZE = 192, MOST_KEYS = 64 };

typedef struct {
  ini_visitor visitor;
  void *context;
  io_error *error;
  bool accepted;
  char section[LINE_SIZE];
  size_t key_count;
  char keys[MOST_KEYS][LINE_SIZE];
} parser;

static char *trim(char *text) {
  while (isspace((unsigned char)*text)) text++;
  size_t length = strlen(text);
  while (length > 0 && isspace((unsigned char)text[length - 1])) text[--length] = '\0';
  return text;
}

static char *unquote(char *text) {
  size_t length = strlen(text);
  if (length < 2 || (*text != '"' && *text != '\'') || text[length - 1] != *text) return text;
  text[length - 1] = '\0';
  return text + 1;
}

static bool take_entry(parser *ini, const char *key, const char *value) {
  if (!*ini->section) return io_fail(ini->error, "'%s' needs a [run] line above it", key);
  for (size_t i = 0; i < ini->key_count; i++) {
    if (strcmp(ini->keys[i], key) == 0) return io_fail(ini->error, "%s is given twice", key);
  }
  if (ini->key_count < MOST_KEYS) snprintf(ini->keys[ini->key_count++], LINE_SIZE, "%s", key);
  char bare[LINE_SIZE];
  snprintf(bare, sizeof bare, "%s", value);
  return ini->visitor(ini->context, ini->section, key, unquote(bare), ini->error);
}

static int on_entry(void *user, const char *section, const char *key, const char *value) {
  (void)section;
  parser *ini = user;
  ini->accepted = take_entry(ini, key, value);
  return 1;
}

static bool take_line(parser *ini, char *line) {
  size_t length = strlen(line);
  if (*line != '[') {
    if (ini_parse_string(line, on_entry, ini) == 0) return ini->accepted;
    return io_fail(ini->error, "'%s' is not of the form key = value", line);
  }
  if (line[length - 1] != ']') return io_fail(ini->error, "'%s' does not end with ]", line);
  line[length - 1] = '\0';
  snprintf(ini->section, sizeof ini->section, "%s", trim(line + 1));
  ini->key_count = 0;
  return ini->visitor(ini->context, ini->section, NULL, NULL, ini->error);
}

/* A comment starts with # or ; at the start of a line or after a space. */
static size_t length_before_comment(const char *line, size_t length) {
  for (size_t i = 0; i < length; i++) {
    bool starts_word = i == 0 || isspace((unsigned char)line[i - 1]);
    if (starts_word && (line[i] == '#' || line[i] == ';')) return i;
  }
  return length;
}

static bool visit_line(parser *ini, const char *start, size_t length) {
  if (memchr(start, '\0', length)) return io_fail(ini->error, "a zero byte; this is not text");
  length = length_before_comment(start, length);
  while (length > 0 && isspace((unsigned char)start[length - 1])) length--;
  if (length == 0) return true;
  if (length >= LINE_SIZE) return io_fail(ini->error, "longer than %d bytes", LINE_SIZE - 1);
  char line[LINE_SIZE];
  memcpy(line, start, length);
  line[length] = '\0';
  return take_line(ini, trim(line));
}

bool ini_visit(const char *name, const char *text, size_t size, ini_visitor visitor, void *context,
               io_error *error) {
  parser ini = {.visitor = visitor, .context = context, .error = error, .accepted = true};
  for (size_t start = 0, line = 1; start < size; line++) {
    const char *end = memchr(text + start, '\n', size - start);
    size_t length = end ? (size_t)(end - text) - start : size - start;
    if (!visit_line(&ini, text + start, length)) {
      return io_fail(error, "%s: line %zu: %s", name, line, error->text);
    }
    start += length + 1;
  }
  return true;
}

bool ini_visit_file(const char *path, ini_visitor visitor, void *context, io_error *error) {
  char *text = NULL;
  bool visited = io_read_text(path, MOST_BYTES, &text, error) &&
                 ini_visit(path, text, strlen(text), visitor, context, error);
  free(text);
  return visited;
}
