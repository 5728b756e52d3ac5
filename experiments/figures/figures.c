#include "figures/figures.h"

#include <stdlib.h>
#include <unistd.h>

#include "figures/gnuplot.h"
#include "io/folder.h"
#include "io/lock.h"
#include "io/output.h"
#include "io/text.h"
#include "program/memory.h"
#include "runs/path.h"

const figure_entry FIGURES[FIGURE_COUNT] = {
    {"fig1", "Figure 1", figure_gaps},
    {"fig1-extra", "Figure 1, extra", figure_gaps_extra},
    {"fig2", "Figure 2", figure_training_error},
    {"fig2-extra", "Figure 2, extra", figure_training_error_extra},
    {"fig3", "Figure 3", figure_root_traces},
    {"fig3-extra", "Figure 3, extra", figure_root_traces_extra},
    {"fig4", "Figure 4", figure_spectra},
    {"fig4-extra", "Figure 4, extra", figure_eigenvalues},
    {"fig5", "Figure 5", figure_bounds},
    {"fig6", "Figure 6", figure_matched_loss},
    {"fig7", "Figure 7", figure_final_values},
    {"fig8", "Figure 8", figure_readings}};

static path_text figure_path(const char *folder, const char *name, const char *extension) {
  char file[NAME_MAX + 1];
  snprintf(file, sizeof file, "%s.%s", name, extension);
  return path_in(folder, file);
}

bool figure_write(const plot *figure, const char *folder, const char *name, io_error *error) {
  if (figure->failed) return io_fail(error, "out of memory for the figure %s", name);
  io_output data;
  if (!io_output_open(&data, figure_path(folder, name, "csv").text, error)) return false;
  plot_write_csv(figure, data.stream);
  if (!io_output_commit(&data, error) ||
      !gnuplot_draw(figure, IMAGE_SVG, figure_path(folder, name, "svg").text, error) ||
      !gnuplot_draw(figure, IMAGE_PDF, figure_path(folder, name, "pdf").text, error) ||
      !gnuplot_draw(figure, IMAGE_PNG, figure_path(folder, name, "png").text, error)) {
    return false;
  }
  io_note("wrote %s", figure_path(folder, name, "png").text);
  return true;
}

static void mention_stale(const char *name, const char *folder) {
  path_text path = figure_path(folder, name, "png");
  if (access(path.text, F_OK) == 0)
    io_note("%s is from other runs, and was left as it is", path.text);
}

bool figures_check_names(const preset *plan, io_error *error) {
  if (!io_is_utf8(plan->name)) {
    return io_fail(error,
                   "the preset's file name is not UTF-8, so no figure can show it; rename it");
  }
  for (size_t i = 0; i < plan->count; i++) {
    if (io_is_utf8(plan->runs[i].name)) continue;
    return io_fail(
        error,
        "%s: the name of run %zu is not UTF-8, so no figure can show it; save the preset "
        "as UTF-8, and rename any folders of that run to match",
        plan->name, i);
  }
  return true;
}

bool figures_check_folder(const char *folder, io_error *error) {
  io_lock lock;
  if (!io_make_folder(folder, error) || !io_lock_folder(folder, true, &lock, error)) return false;
  io_unlock_folder(&lock);
  return true;
}

bool figures_write(const results *found, const char *folder, bool drawn[FIGURE_COUNT],
                   io_error *error) {
  io_lock lock;
  if (!io_make_folder(folder, error) || !io_lock_folder(folder, true, &lock, error)) return false;
  plot *figure = io_allocate(1, sizeof *figure, "the figures", error);
  bool written = figure != NULL;
  for (int i = 0; written && i < FIGURE_COUNT; i++) {
    FIGURES[i].build(found, figure);
    if (drawn) drawn[i] = !plot_is_empty(figure);
    if (plot_is_empty(figure)) mention_stale(FIGURES[i].name, folder);
    written = plot_is_empty(figure) || figure_write(figure, folder, FIGURES[i].name, error);
    plot_clear(figure);
  }
  free(figure);
  io_unlock_folder(&lock);
  return written;
}
