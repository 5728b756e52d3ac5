/* Figure 4: the ratio of eigenvalues by each estimator of Σ, and the spectrum itself. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "figures/curves.h"
#include "figures/figures.h"

#define PAPER_RATIO 1e7

static const table *longest_spectra(const ensemble *runs) {
  static const table NONE = {.columns = SPECTRUM_COLUMNS};
  const table *longest = &NONE;
  for (size_t i = 0; i < runs->count; i++) {
    if (runs->records[i].spectra.rows > longest->rows) longest = &runs->records[i].spectra;
  }
  return longest;
}

/* Estimators are numbered as they first appear, so each has one symbol in both figures. */
static size_t variant_of(const results *found, const double *estimator) {
  const double *seen[PLOT_MOST_SERIES];
  size_t count = 0;
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    const table *spectra = longest_spectra(runs);
    for (size_t r = 0; r < spectra->rows && count < PLOT_MOST_SERIES; r++) {
      const double *row = table_row(spectra, r);
      if (spectrum_same_estimator(row, estimator)) return count;
      size_t i = 0;
      while (i < count && !spectrum_same_estimator(seen[i], row)) i++;
      if (i == count) seen[count++] = row;
    }
  }
  return count;
}

static plot_series *find_series(plot_panel *panel, plot_method method, size_t variant) {
  for (plot_series *series = panel->series; series < panel->series + panel->count; series++) {
    if (series->method == method && series->variant == variant) return series;
  }
  return NULL;
}

/* The mean and its interval are those of the logarithms, as in the report's tables. */
static void add_point(plot *figure, plot_series *series, const ensemble *runs, const double *like) {
  tally logs = {0};
  bool roundoff = false;
  for (size_t i = 0; i < runs->count; i++) {
    const table *spectra = &runs->records[i].spectra;
    for (size_t r = 0; r < spectra->rows; r++) {
      const double *row = table_row(spectra, r);
      if (row[SPECTRUM_STEP] != like[SPECTRUM_STEP] || !spectrum_same_estimator(row, like))
        continue;
      tally_add(&logs, log(spectrum_ratio(row)));
      roundoff = roundoff || spectrum_is_roundoff(runs->settings, row);
    }
  }
  if (logs.count == 0) return;
  double mean = exp(logs.mean), factor = exp(fmax(0, tally_margin(&logs)));
  plot_add_point(figure, series,
                 (double[]){like[SPECTRUM_STEP], mean, mean / factor, mean * factor,
                            (double)logs.count, roundoff ? MARK_ROUNDOFF : MARK_NONE});
}

/* A run has one exact spectrum at most, so those of a method share a series. A run that is there
   for its last spectra adds its other estimates only if no earlier run gave the like. */
static void add_estimator(const results *found, plot *figure, const ensemble *runs,
                          const double *estimator) {
  plot_method method = method_of(runs->settings);
  size_t variant = variant_of(found, estimator);
  plot_series *series = find_series(figure->panels, method, variant);
  const run_settings *settings = runs->settings;
  if (!series || !(settings->exact_spectrum || settings->spectrum_every >= settings->steps)) {
    char source[PLOT_TEXT / 2], label[PLOT_TEXT + 2];
    spectrum_describe(estimator, source, sizeof source);
    snprintf(label, sizeof label, "%s, %s", series ? runs->name : method_name(method), source);
    series = curve_start(figure->panels, runs, label);
    series->variant = variant;
  } else if (estimator[SPECTRUM_GROUP] > 1) {
    return;
  }
  const table *spectra = longest_spectra(runs);
  for (size_t r = 0; r < spectra->rows; r++) {
    const double *row = table_row(spectra, r);
    if (spectrum_same_estimator(row, estimator)) add_point(figure, series, runs, row);
  }
}

static bool is_first_estimate(const table *spectra, size_t row) {
  size_t first = 0;
  while (!spectrum_same_estimator(table_row(spectra, first), table_row(spectra, row)) &&
         first < row)
    first++;
  return first == row;
}

static int by_x(const void *first, const void *second) {
  const double *a = first, *b = second;
  return (a[POINT_X] > b[POINT_X]) - (a[POINT_X] < b[POINT_X]);
}

void figure_spectra(const results *found, plot *figure) {
  plot_panel *panel = plot_add_panel(figure, "Ratio", "step", "ratio of eigenvalues");
  panel->kind = PANEL_POINTS;
  panel->log_y = true;
  panel->guide = "paper's value";
  panel->guide_low = panel->guide_high = PAPER_RATIO;
  uint64_t index = 0;
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    const table *spectra = longest_spectra(runs);
    if (spectra->rows) index = runs->settings->spectrum_index;
    for (size_t r = 0; r < spectra->rows; r++) {
      if (is_first_estimate(spectra, r)) add_estimator(found, figure, runs, table_row(spectra, r));
    }
  }
  for (size_t s = 0; s < panel->count; s++) {
    table *points = &panel->series[s].points;
    if (points->rows) qsort(points->cells, points->rows, POINT_COLUMNS * sizeof(double), by_x);
  }
  char title[PLOT_TEXT];
  snprintf(title, sizeof title,
           "Figure 4. Eigenvalue 1 over eigenvalue %" PRIu64 " of the gradient covariance", index);
  curve_caption(figure, found, title,
                "An eigenvalue past the numerical rank is round-off, and gets a hollow symbol.");
}

/* The indices grow by a quarter at a time, and also take in both sides of the numerical rank. */
static void add_eigenvalues(const results *found, plot *figure, const ensemble *runs) {
  const table *rows = &runs->records[0].eigenvalues;
  char text[PLOT_TEXT];
  snprintf(text, sizeof text, "Run %s, step %" PRIu64, runs->name, runs->records[0].step);
  plot_panel *panel = plot_add_panel(figure, text, "index", "magnitude of the eigenvalue");
  panel->kind = PANEL_POINTS;
  panel->log_x = panel->log_y = true;
  plot_series *series = NULL;
  double next = 1;
  for (size_t r = 0; r < rows->rows; r++) {
    const double *row = table_row(rows, r);
    double index = row[EIGENVALUE_INDEX], rank = row[SPECTRUM_RANK];
    if (!series || index == 1) {
      spectrum_describe(row, text, sizeof text);
      series = plot_add_series(panel, text, method_of(runs->settings));
      series->variant = variant_of(found, row);
      next = 1;
    }
    if (index < next && index != rank && index != rank + 1 && index != row[SPECTRUM_MEANS])
      continue;
    next = 1.25 * index;
    double size = fabs(row[EIGENVALUE_VALUE]);
    plot_add_point(
        figure, series,
        (double[]){index, size, size, size, 1, index > rank ? MARK_ROUNDOFF : MARK_NONE});
  }
}

void figure_eigenvalues(const results *found, plot *figure) {
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    if (runs->count == 0 || runs->records[0].eigenvalues.rows == 0) continue;
    if (figure->count < PLOT_MOST_PANELS) add_eigenvalues(found, figure, runs);
  }
  char remark[PLOT_TEXT + 64];
  snprintf(remark, sizeof remark, "%s%sA hollow symbol is round-off.",
           figure->count == 1 ? figure->panels[0].title : "", figure->count == 1 ? ". " : "");
  curve_caption(figure, found, "Figure 4, extra. The spectrum of the gradient covariance", remark);
}
