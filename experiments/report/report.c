#include "report/report.h"

#include <stdlib.h>
#include <string.h>

#include "config/built_in.h"
#include "figures/figures.h"
#include "io/output.h"
#include "io/text.h"
#include "report/sections.h"
#include "runs/path.h"

enum { MOST_PROSE = 1 << 20 };

static const struct {
  const char *line;
  void (*write)(const results *found, FILE *page);
} SECTIONS[] = {{"@status\n", section_status},
                {"@claims\n", section_claims},
                {"@readings\n", section_readings},
                {"@spreads\n", section_spreads},
                {"@rules\n", section_rules},
                {"@final-values\n", section_final_values},
                {"@reading-values\n", section_reading_values},
                {"@estimators\n", section_estimators},
                {"@exact-spectra\n", section_exact_spectra},
                {"@trace-control\n", section_trace_control},
                {"@first-descent\n", section_first_descent},
                {"@matched-loss\n", section_matched_loss},
                {"@shape-controls\n", section_shape_controls},
                {"@zhu-controls\n", section_zhu_controls},
                {"@bounds\n", section_bounds}};

static void write_line(const char *line, size_t length, const results *found, const bool *drawn,
                       FILE *page) {
  for (size_t i = 0; i < FIGURE_COUNT; i++) {
    char request[32];
    snprintf(request, sizeof request, "@%s\n", FIGURES[i].name);
    if (strncmp(line, request, length) != 0) continue;
    if (drawn[i]) {
      fprintf(page, "![%s](reproduction/%s.png)\n", FIGURES[i].caption, FIGURES[i].name);
    } else {
      fprintf(page, "%s: no finished runs.\n", FIGURES[i].caption);
    }
    return;
  }
  for (size_t i = 0; i < sizeof SECTIONS / sizeof *SECTIONS; i++) {
    if (strncmp(line, SECTIONS[i].line, length) == 0) {
      SECTIONS[i].write(found, page);
      return;
    }
  }
  fwrite(line, 1, length, page);
}

/* What someone wrote about these very runs, which cannot stand in the template. */
enum { PROSE_COUNT = 2 };
static const struct {
  const char *line, *file;
} PROSE[PROSE_COUNT] = {{"@summary\n", "summary.md"}, {"@findings\n", "findings.md"}};

/* Leaves `text` null if there is no such file. */
static bool read_prose(const char *runs_folder, const char *file, char **text, io_error *error) {
  if (!path_exists(runs_folder, file)) return true;
  path_text path = path_in(runs_folder, file);
  io_output_protect(path.text);
  return io_read_text(path.text, MOST_PROSE, text, error) &&
         (io_is_utf8(*text) || io_fail(error, "%s is not UTF-8 text", path.text));
}

static bool write_page(const results *found, char *const *prose, const char *folder,
                       io_error *error) {
  bool drawn[FIGURE_COUNT] = {false};
  path_text path = path_in(folder, "reproduction.md");
  io_output output;
  if (!figures_write(found, path_in(folder, "reproduction").text, drawn, error) ||
      !io_output_open(&output, path.text, error)) {
    return false;
  }
  for (const char *line = BUILT_IN_PAGES[0].text; *line;) {
    size_t length = strcspn(line, "\n") + 1;
    size_t i = 0;
    while (i < PROSE_COUNT && strncmp(line, PROSE[i].line, length) != 0) i++;
    if (i == PROSE_COUNT) {
      write_line(line, length, found, drawn, output.stream);
    } else if (prose[i]) {
      fprintf(output.stream, "%s\n", prose[i]);
    }
    line += length;
  }
  if (!io_output_commit(&output, error)) return false;
  io_note("wrote %s", path.text);
  return true;
}

bool report_write(const results *found, const char *folder, io_error *error) {
  char *prose[PROSE_COUNT] = {NULL};
  bool written = true;
  for (size_t i = 0; written && i < PROSE_COUNT; i++) {
    written = read_prose(found->folder, PROSE[i].file, &prose[i], error);
  }
  written = written && write_page(found, prose, folder, error);
  for (size_t i = 0; i < PROSE_COUNT; i++) free(prose[i]);
  return written;
}
