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

static void (*const BUILDERS[FIGURE_COUNT])(const results *, plot *) = {
    figure_gaps,   figure_training_error, figure_root_traces, figure_spectra,
    figure_bounds, figure_matched_loss,   figure_final_values};

static path_text figure_path(const char *folder, int number, const char *extension) {
  char name[32];
  snprintf(name, sizeof name, "fig%d.%s", number, extension);
  return path_in(folder, name);
}

static bool write_figure(const plot *figure, int number, const char *folder, io_error *error) {
  if (figure->failed) return io_fail(error, "out of memory for Figure %d", number);
  io_output data;
  if (!io_output_open(&data, figure_path(folder, number, "csv").text, error)) return false;
  plot_write_csv(figure, data.stream);
  if (!io_output_commit(&data, error) ||
      !gnuplot_draw(figure, IMAGE_SVG, figure_path(folder, number, "svg").text, error) ||
      !gnuplot_draw(figure, IMAGE_PNG, figure_path(folder, number, "png").text, error)) {
    return false;
  }
  io_note("wrote %s", figure_path(folder, number, "png").text);
  return true;
}

static void mention_stale(int number, const char *folder) {
  path_text path = figure_path(folder, number, "png");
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
    BUILDERS[i](found, figure);
    if (drawn) drawn[i] = !plot_is_empty(figure);
    if (plot_is_empty(figure)) mention_stale(i + 1, folder);
    written = plot_is_empty(figure) || write_figure(figure, i + 1, folder, error);
    plot_clear(figure);
  }
  free(figure);
  io_unlock_folder(&lock);
  return written;
}
