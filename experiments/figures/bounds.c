/* Figure 5: each bound beside the gap that it bounds. */
#include <inttypes.h>

#include "figures/curves.h"
#include "figures/figures.h"

static double bound_of(const double *row) { return bound_at(row, 0); }

/* One seed has no range, so its band shows the Monte Carlo error. */
static void add_error_band(plot_series *series, const table *metrics) {
  for (size_t r = 0; r < metrics->rows && r < series->points.rows; r++) {
    double *point = series->points.cells + r * POINT_COLUMNS;
    point[POINT_LOW] = bound_at(table_row(metrics, r), -2);
    point[POINT_HIGH] = bound_at(table_row(metrics, r), 2);
  }
}

static void add_run(plot *figure, plot_panel *panel, const ensemble *runs) {
  char label[PLOT_TEXT];
  const char *method = method_name(method_of(runs->settings));
  snprintf(label, sizeof label, "%s bound", method);
  plot_series *bound = curve_add(figure, panel, runs, label, bound_of);
  if (runs->count == 1) add_error_band(bound, &runs->records[0].metrics);
  snprintf(label, sizeof label, "%s gap", method);
  curve_add(figure, panel, runs, label, error_gap)->dashed = true;
}

static plot_panel *start_panel(plot *figure, const run_settings *settings) {
  char title[PLOT_TEXT];
  snprintf(title, sizeof title, "%s, batch %" PRIu64,
           settings->bound == BOUND_THEOREM_1 ? "Theorem 1, along the prior"
                                              : "Proposition 1, along the posterior",
           settings->batch);
  plot_panel *panel = plot_add_panel(figure, title, "step", "test error − training error");
  panel->log_y = true;
  panel->guide = "vacuous above";
  panel->guide_low = panel->guide_high = 1;
  return panel;
}

static void add_panel(const results *found, plot *figure, uint64_t bound, bool full_batch) {
  plot_panel *panel = NULL;
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    const run_settings *settings = runs->settings;
    if (runs->count == 0 || settings->bound != bound ||
        (settings->batch == settings->train_examples) != full_batch) {
      continue;
    }
    if (!panel) panel = start_panel(figure, settings);
    add_run(figure, panel, runs);
  }
}

void figure_bounds(const results *found, plot *figure) {
  for (int full_batch = 0; full_batch <= 1; full_batch++) {
    add_panel(found, figure, BOUND_PROPOSITION_1, full_batch);
    add_panel(found, figure, BOUND_THEOREM_1, full_batch);
  }
  curve_caption(figure, found, "Figure 5. The bounds for the 0-1 loss, and the measured gap",
                "Monte Carlo estimates; one seed's band is ± 2 standard errors. Gaps ≤ 0 are not "
                "drawn.");
}
