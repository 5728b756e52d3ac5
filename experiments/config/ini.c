/* inih parses the entries. It is fed line by line, since on its own it cuts long lines and names
   without a word, joins indented lines, and passes over empty sections. */
#include "config/ini.h"

#include <ctype.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>

#include "io/output.h"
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

/* Keys and the kinds of section ignore case; a run's name keeps it. */
static void lower_first_word(char *text) {
  for (; *text && *text != ' '; text++) *text = (char)tolower((unsigned char)*text);
}

static bool take_entry(parser *ini, const char *written_key, const char *value) {
  char key[LINE_SIZE];
  snprintf(key, sizeof key, "%s", written_key);
  lower_first_word(key);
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
  lower_first_word(ini->section);
  ini->key_count = 0;
  return ini->visitor(ini->context, ini->section, NULL, NULL, ini->error);
}

/* Copies a line up to its comment, which starts with # or ; at the start of a word. Any stretch of
   spaces becomes one, counting the no-break spaces that text copied from a page brings along. */
static bool copy_plain(const char *start, size_t length, char line[LINE_SIZE]) {
  size_t used = 0;
  for (size_t i = 0; i < length; i++) {
    bool no_break = i + 1 < length && memcmp(start + i, "\xc2\xa0", 2) == 0;
    bool space = no_break || isspace((unsigned char)start[i]);
    bool starts_word = used == 0 || line[used - 1] == ' ';
    i += no_break;
    if (starts_word && space) continue;
    if (starts_word && (start[i] == '#' || start[i] == ';')) break;
    if (used == LINE_SIZE - 1) return false;
    line[used++] = (char)(space ? ' ' : start[i]);
  }
  line[used] = '\0';
  return true;
}

static bool visit_line(parser *ini, const char *start, size_t length) {
  if (memchr(start, '\0', length)) return io_fail(ini->error, "a zero byte; this is not text");
  char line[LINE_SIZE] = "";
  if (!copy_plain(start, length, line)) {
    return io_fail(ini->error, "longer than %d bytes", LINE_SIZE - 1);
  }
  return !*line || take_line(ini, trim(line));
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
  io_output_protect(path);
  bool visited = io_read_text(path, MOST_BYTES, &text, error) &&
                 ini_visit(path, text, strlen(text), visitor, context, error);
  free(text);
  return visited;
}
