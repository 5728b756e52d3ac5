/* Tables of the spectra and of the bounds. */
#include <inttypes.h>
#include <math.h>

#include "dynamics/bound.h"
#include "report/markdown.h"
#include "report/sections.h"

static void estimator_row(const ensemble *runs, const double *like, FILE *page) {
  tally logs = {0}, ranks = {0};
  size_t roundoff = 0;
  for (const run_record *run = runs->records; run < runs->records + runs->count; run++) {
    if (run->status != RUN_FINISHED) continue;
    tally_add(&logs, mean_log_ratio(run, like));
    for (size_t r = 0; r < run->spectra.rows; r++) {
      const double *row = table_row(&run->spectra, r);
      if (row[SPECTRUM_STEP] == 0 || !spectrum_same_estimator(row, like)) continue;
      tally_add(&ranks, row[SPECTRUM_RANK]);
      roundoff += spectrum_is_roundoff(runs->settings, row);
    }
  }
  char source[128];
  spectrum_describe(like, source, sizeof source);
  markdown_run_cells(page, runs);
  markdown_cell(page, "%s", source);
  markdown_estimate_cell(page, logs);
  markdown_cell(page, "%.0f", ranks.least);
  if (ranks.most > ranks.least) fprintf(page, "to %.0f ", ranks.most);
  markdown_cell(page, "%zu of %zu", roundoff, ranks.count);
  markdown_end_row(page);
}

void section_estimators(const results *found, FILE *page) {
  markdown_header(page, "Run|Seeds|Estimated from|Mean log₁₀ ratio|Numerical rank|Round-off");
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    if (runs->count == 0 || !runs->settings->spectrum_every) continue;
    /* Step 0 has a row for each estimator. */
    const table *spectra = &runs->records[0].spectra;
    for (size_t r = 0; r < spectra->rows && table_row(spectra, r)[SPECTRUM_STEP] == 0; r++) {
      estimator_row(runs, table_row(spectra, r), page);
    }
  }
}

void section_exact_spectra(const results *found, FILE *page) {
  markdown_header(page, "Step|Seed|λ₁/λ₅₀₀|Numerical rank|tr Σ|tr Σ^½|Share of the top 500");
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    for (const run_record *run = runs->records; run < runs->records + runs->count; run++) {
      if (!record_has_exact_spectrum(run)) continue;
      const double *row = table_last(&run->spectra);
      markdown_cell(page, "%.0f | %" PRIu64 " | %.4g%s | %.0f | %.4g | %.4g | %.3f",
                    row[SPECTRUM_STEP], run->settings.seed, spectrum_ratio(row),
                    spectrum_is_roundoff(&run->settings, row) ? " (round-off)" : "",
                    row[SPECTRUM_RANK], row[SPECTRUM_TRACE], row[SPECTRUM_ROOT_TRACE],
                    row[SPECTRUM_LEADING_SHARE]);
      markdown_end_row(page);
    }
  }
}

/* The first row whose bound reaches 1, or else the last. */
static const double *crossing(const table *metrics) {
  for (size_t r = 0; r < metrics->rows; r++) {
    if (bound_at(table_row(metrics, r), 0) >= 1) return table_row(metrics, r);
  }
  return table_last(metrics);
}

/* Two standard errors of the KL in the row `reached`, as steps, at the rate that it had over the
   last quarter or more of the way there. */
static double crossing_margin(const table *metrics, const double *reached) {
  size_t r = 0;
  while (r + 1 < metrics->rows &&
         table_row(metrics, r + 1)[METRIC_STEP] < 0.75 * reached[METRIC_STEP])
    r++;
  const double *earlier = table_row(metrics, r);
  return 2 * reached[METRIC_KL_ERROR] * (reached[METRIC_STEP] - earlier[METRIC_STEP]) /
         (reached[METRIC_KL] - earlier[METRIC_KL]);
}

static void bound_row(const ensemble *runs, const run_record *run, FILE *page) {
  const double *reached = crossing(&run->metrics), *last = table_last(&run->metrics);
  fputs("| ", page);
  markdown_text(page, runs->name);
  fputc(' ', page);
  markdown_cell(page, "%" PRIu64 " | %" PRIu64, run->settings.seed, run->settings.batch);
  if (bound_at(reached, 0) >= 1) {
    /* The bound was last seen under 1 at the end of the window before. */
    markdown_cell(page, "%.0f", BOUND_WINDOW * (ceil(reached[METRIC_STEP] / BOUND_WINDOW) - 1));
    double margin = crossing_margin(&run->metrics, reached);
    if (margin > 0) fprintf(page, "± %.0f ", BOUND_WINDOW * ceil(margin / BOUND_WINDOW));
  } else {
    markdown_cell(page, "all %.0f", reached[METRIC_STEP]);
  }
  markdown_cell(page, "%.3f | %.0f%s", test_error(reached), last[METRIC_STEP],
                run->status == RUN_DIVERGED ? ", then diverged" : "");
  int decimals = bound_at(last, 0) < 10 ? 3 : 1;
  markdown_cell(page, "%.*f ± %.*f | %.3f", decimals, bound_at(last, 0), decimals,
                (bound_at(last, 2) - bound_at(last, -2)) / 2, error_gap(last));
  markdown_end_row(page);
}

void section_bounds(const results *found, FILE *page) {
  markdown_header(page, "Run|Seed|Batch|Steps under 1|Test error there|Last step|Bound|Error gap");
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    if (runs->settings->bound == BOUND_NONE) continue;
    for (size_t i = 0; i < runs->count; i++) bound_row(runs, &runs->records[i], page);
  }
}
