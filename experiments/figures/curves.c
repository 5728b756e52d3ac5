#include "figures/curves.h"

#include <inttypes.h>
#include <math.h>

plot_series *curve_start(plot_panel *panel, const ensemble *runs, const char *label) {
  plot_method method = method_of(runs->settings);
  size_t diverged = ensemble_diverged(runs);
  char text[PLOT_TEXT], fate[80] = "";
  if (diverged && runs->count == 1) {
    snprintf(fate, sizeof fate, " (diverged at step %" PRIu64 ")", runs->records[0].step);
  } else if (diverged) {
    snprintf(fate, sizeof fate, " (%zu of %zu diverged)", diverged, runs->count);
  }
  snprintf(text, sizeof text, "%s%s", label ? label : method_name(method), fate);
  return plot_add_series(panel, text, method);
}

void curve_add_tally(plot *figure, plot_series *series, double x, const tally *values, int mark) {
  if (values->count == 0) return;
  double mean = values->mean, margin = tally_margin(values);
  if (isnan(margin)) margin = 0;
  plot_add_point(figure, series,
                 (double[]){x, mean, mean - margin, mean + margin, (double)values->count, mark});
}

static double step_of(const double *row) { return row[METRIC_STEP]; }

static const table *longest_metrics(const ensemble *runs) {
  const run_record *longest = runs->records;
  for (size_t i = 1; i < runs->count; i++) {
    if (runs->records[i].step > longest->step) longest = &runs->records[i];
  }
  return &longest->metrics;
}

static const double *row_at(const table *metrics, double step) {
  size_t low = 0, high = metrics->rows;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    const double *row = table_row(metrics, middle);
    if (step_of(row) == step) return row;
    if (step_of(row) < step) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return NULL;
}

plot_series *curve_add(plot *figure, plot_panel *panel, const ensemble *runs, const char *label,
                       quantity y) {
  if (runs->count == 0) return NULL;
  plot_series *series = curve_start(panel, runs, label);
  const table *steps = longest_metrics(runs);
  for (size_t r = 0; r < steps->rows; r++) {
    double step = step_of(table_row(steps, r));
    tally values = {0};
    for (size_t i = 0; i < runs->count; i++) {
      const double *row = row_at(&runs->records[i].metrics, step);
      if (row) tally_add(&values, y(row));
    }
    curve_add_tally(figure, series, step, &values, MARK_NONE);
  }
  for (size_t i = 0; i < runs->count; i++) {
    if (runs->records[i].status != RUN_DIVERGED) continue;
    const double *row = table_last(&runs->records[i].metrics);
    plot_add_point(figure, series,
                   (double[]){step_of(row), y(row), y(row), y(row), 1, MARK_DIVERGED});
  }
  return series;
}

void curve_caption(plot *figure, const results *found, const char *title, const char *remark) {
  tally seeds = {0};
  for (const plot_panel *panel = figure->panels; panel < figure->panels + figure->count; panel++) {
    for (size_t s = 0; s < panel->count; s++) {
      const table *points = &panel->series[s].points;
      double most = NAN;
      for (size_t r = 0; r < points->rows; r++)
        most = fmax(most, table_row(points, r)[POINT_SEEDS]);
      tally_add(&seeds, most);
    }
  }
  char count[96] = "one seed";
  if (seeds.least < seeds.most) {
    snprintf(count, sizeof count, "mean and 95%% interval of %.0f to %.0f seeds", seeds.least,
             seeds.most);
  } else if (seeds.most > 1) {
    snprintf(count, sizeof count, "mean and 95%% interval of %.0f seeds", seeds.most);
  }
  snprintf(figure->title, sizeof figure->title, "%s", title);
  snprintf(figure->note, sizeof figure->note, "Preset %s, %s. %s", found->plan->name, count,
           remark);
}
