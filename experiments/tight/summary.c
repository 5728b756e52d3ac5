#include "tight/summary.h"

#include <inttypes.h>
#include <stdlib.h>

#include "figures/curves.h"
#include "figures/figures.h"
#include "io/lock.h"
#include "io/output.h"
#include "program/memory.h"
#include "runs/path.h"
#include "tight/estimate.h"

static const char BOUND_LABEL[] = "bound on test error − training error";

bool tight_covers(const preset *plan) {
  for (size_t i = 0; i < plan->count; i++) {
    if (!tight_applies(&plan->runs[i].settings)) return false;
  }
  return true;
}

/* The next ensemble to show after `last`, the first if that is null, and null at the end. */
static const ensemble *next_shown(const results *found, const ensemble *last) {
  const ensemble *runs = last ? last + 1 : found->ensembles;
  for (; runs < found->ensembles + found->count; runs++) {
    if (runs->count > 0 && tight_applies(runs->settings)) return runs;
  }
  return NULL;
}

static bool write_table(const results *found, const char *folder, io_error *error) {
  io_output output;
  if (!io_output_open(&output, path_in(folder, "tight.csv").text, error)) return false;
  fputs("noise,seeds,steps,test_error,gap,bound,risk\n", output.stream);
  for (const ensemble *runs = next_shown(found, NULL); runs; runs = next_shown(found, runs)) {
    tight_estimate last = tight_estimate_at(runs, 0);
    plot_write_text(runs->name, output.stream);
    fprintf(output.stream, ",%zu,%" PRIu64 ",%.6g,%.6g,%.6g,%.6g\n", runs->count,
            runs->settings->steps, last.test_error, last.gap, last.bound, last.risk);
  }
  return io_output_commit(&output, error);
}

static bool differ_in_noise_alone(run_settings settings, const run_settings *other) {
  io_error ignored;
  settings.noise = other->noise;
  settings.floor = other->floor;
  return settings_match(&settings, other, &ignored);
}

static void add_point(plot *figure, plot_series *series, const ensemble *runs, size_t before) {
  tight_estimate at = tight_estimate_at(runs, before);
  plot_add_point(
      figure, series,
      (double[]){at.test_error, at.bound, at.low, at.high, (double)runs->count, MARK_NONE});
}

static void build_figure(const results *found, plot *figure) {
  plot_panel *curves =
      plot_add_panel(figure, "Along training, from right to left", "test error", BOUND_LABEL);
  plot_panel *rows = plot_add_panel(figure, "At the last step (test error)", "", BOUND_LABEL);
  curves->kind = PANEL_POINTS;
  rows->kind = PANEL_ROWS;
  curves->log_x = curves->log_y = rows->log_y = true;
  const ensemble *first = next_shown(found, NULL);
  for (const ensemble *runs = first; runs; runs = next_shown(found, runs)) {
    char label[PLOT_TEXT];
    snprintf(label, sizeof label, "%s (%.3f)", runs->name, tight_estimate_at(runs, 0).test_error);
    add_point(figure, curve_start(rows, runs, label), runs, 0);
    if (!differ_in_noise_alone(*runs->settings, first->settings)) continue;
    plot_series *series = curve_start(curves, runs, NULL);
    for (size_t before = tight_evaluations(runs); before-- > 0;)
      add_point(figure, series, runs, before);
  }
  curve_caption(figure, found, "The bound on the expected gap, against the test error",
                "Estimated by sampling. The KL is averaged before the root.");
}

bool tight_write(const results *found, const char *folder, io_error *error) {
  if (!next_shown(found, NULL)) return true;
  io_lock lock;
  if (!io_lock_folder(folder, true, &lock, error)) return false;
  plot *figure = io_allocate(1, sizeof *figure, "the figure", error);
  if (figure) build_figure(found, figure);
  bool written = figure && write_table(found, folder, error) &&
                 figure_write(figure, folder, "tight-bound", error);
  if (figure) plot_clear(figure);
  free(figure);
  io_unlock_folder(&lock);
  return written;
}
