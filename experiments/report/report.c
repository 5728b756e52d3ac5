#include "report/report.h"

#include <string.h>

#include "config/built_in.h"
#include "figures/figures.h"
#include "io/output.h"
#include "report/sections.h"
#include "runs/path.h"

static const struct {
  const char *line;
  void (*write)(const results *found, FILE *page);
} SECTIONS[] = {{"@status\n", section_status},
                {"@claims\n", section_claims},
                {"@rules\n", section_rules},
                {"@final-values\n", section_final_values},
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
  static const char FIGURE[] = "@figure ";
  if (strncmp(line, FIGURE, sizeof FIGURE - 1) == 0) {
    int number = line[sizeof FIGURE - 1] - '0';
    if (drawn[number - 1]) {
      fprintf(page, "![Figure %d](reproduction/fig%d.png)\n", number, number);
    } else {
      fprintf(page, "Figure %d has no finished runs.\n", number);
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

bool report_write(const results *found, const char *folder, io_error *error) {
  bool drawn[FIGURE_COUNT] = {false};
  path_text path = path_in(folder, "reproduction.md");
  io_output output;
  if (!figures_write(found, path_in(folder, "reproduction").text, drawn, error) ||
      !io_output_open(&output, path.text, error)) {
    return false;
  }
  for (const char *line = BUILT_IN_PAGES[0].text; *line;) {
    size_t length = strcspn(line, "\n") + 1;
    write_line(line, length, found, drawn, output.stream);
    line += length;
  }
  if (!io_output_commit(&output, error)) return false;
  io_note("wrote %s", path.text);
  return true;
}
