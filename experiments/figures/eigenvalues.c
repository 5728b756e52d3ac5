/* Figure 4: a panel for each estimator of Σ's spectrum. */
#include <inttypes.h>
#include <math.h>

#include "figures/curves.h"
#include "figures/figures.h"

#define PAPER_RATIO 1e7

/* One series for each method in a panel, whichever runs its points come from. */
static plot_series *series_for(plot_panel *panel, const ensemble *runs) {
  for (size_t s = 0; s < panel->count; s++) {
    bool joins = runs->settings->spectrum_every == 0;
    if (joins && panel->series[s].method == method_of(runs->settings)) return &panel->series[s];
  }
  return curve_start(panel, runs, NULL);
}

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
  tally ratios = {logs.count, exp(logs.mean), 0, exp(logs.least), exp(logs.most)};
  curve_add_tally(figure, series, like[SPECTRUM_STEP], &ratios,
                  roundoff ? MARK_ROUNDOFF : MARK_NONE);
}

static const table *longest_spectra(const ensemble *runs) {
  static const table NONE = {.columns = SPECTRUM_COLUMNS};
  const table *longest = &NONE;
  for (size_t i = 0; i < runs->count; i++) {
    if (runs->records[i].spectra.rows > longest->rows) longest = &runs->records[i].spectra;
  }
  return longest;
}

static void add_panel(const results *found, plot *figure, const double *estimator) {
  char source[PLOT_TEXT / 2], title[PLOT_TEXT];
  spectrum_describe(estimator, source, sizeof source);
  snprintf(title, sizeof title, "From %s (rank ≤ %.0f)", source, estimator[SPECTRUM_MEANS] - 1);
  plot_panel *panel = plot_add_panel(figure, title, "step", "ratio of eigenvalues");
  panel->kind = PANEL_POINTS;
  panel->log_y = true;
  panel->guide = "paper's value";
  panel->guide_low = panel->guide_high = PAPER_RATIO;
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    const table *spectra = longest_spectra(runs);
    plot_series *series = NULL;
    for (size_t r = 0; r < spectra->rows; r++) {
      if (!spectrum_same_estimator(table_row(spectra, r), estimator)) continue;
      if (!series) series = series_for(panel, runs);
      add_point(figure, series, runs, table_row(spectra, r));
    }
  }
}

/* Keeps the estimators in order of their means, and then of their bits. */
static size_t insert(const double **estimators, size_t count, const double *row) {
  for (size_t i = 0; i < count; i++) {
    if (spectrum_same_estimator(estimators[i], row)) return count;
  }
  if (count == PLOT_MOST_PANELS) return count;
  size_t place = count;
  for (; place > 0; place--) {
    const double *before = estimators[place - 1];
    double order = before[SPECTRUM_MEANS] - row[SPECTRUM_MEANS];
    if ((order != 0 ? order : before[SPECTRUM_BITS] - row[SPECTRUM_BITS]) <= 0) break;
    estimators[place] = before;
  }
  estimators[place] = row;
  return count + 1;
}

static void share_vertical_axis(plot *figure) {
  double highest = PAPER_RATIO;
  for (const plot_panel *panel = figure->panels; panel < figure->panels + figure->count; panel++) {
    for (size_t s = 0; s < panel->count; s++) {
      for (size_t r = 0; r < panel->series[s].points.rows; r++) {
        double high = table_row(&panel->series[s].points, r)[POINT_HIGH];
        if (isfinite(high)) highest = fmax(highest, high);
      }
    }
  }
  for (size_t p = 0; p < figure->count; p++) {
    figure->panels[p].y_low = 1;
    figure->panels[p].y_high = 10 * highest;
  }
}

void figure_spectra(const results *found, plot *figure) {
  const double *estimators[PLOT_MOST_PANELS];
  size_t count = 0;
  uint64_t index = 0;
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    const table *spectra = longest_spectra(runs);
    if (spectra->rows) index = runs->settings->spectrum_index;
    for (size_t r = 0; r < spectra->rows; r++)
      count = insert(estimators, count, table_row(spectra, r));
  }
  for (size_t i = 0; i < count; i++) add_panel(found, figure, estimators[i]);
  share_vertical_axis(figure);
  char title[PLOT_TEXT];
  snprintf(title, sizeof title,
           "Figure 4. Eigenvalue 1 over eigenvalue %" PRIu64 " of the gradient covariance", index);
  curve_caption(figure, found, title,
                "An eigenvalue past the numerical rank is round-off, and gets a hollow symbol.");
}
