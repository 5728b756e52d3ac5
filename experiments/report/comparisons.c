/* Tables that compare training runs. */
#include <math.h>

#include "figures/figures.h"
#include "report/markdown.h"
#include "report/sections.h"

#define FINAL_COLUMNS "Run|Seeds|Training loss|Loss gap|Error gap|Test error|Realised trace"

/* Starts a row, unless the preset lacks the run. */
static bool final_cells(const ensemble *runs, FILE *page) {
  static const quantity COLUMNS[] = {train_loss, loss_gap, error_gap, test_error, realised_trace};
  if (runs->planned == 0) return false;
  markdown_run_cells(page, runs);
  for (size_t c = 0; c < sizeof COLUMNS / sizeof *COLUMNS; c++) {
    markdown_estimate_cell(page, final_tally(runs, COLUMNS[c]));
  }
  return true;
}

/* `names` ends with null. */
static void final_table(const results *found, const char *const *names, FILE *page) {
  markdown_header(page, FINAL_COLUMNS);
  for (; *names; names++) {
    if (final_cells(results_named(found, *names), page)) markdown_end_row(page);
  }
}

void section_final_values(const results *found, FILE *page) {
  static const char *const NAMES[] = {"sgd",    "iso",     "srec",   "ec",      "iso-h",
                                      "iso-1x", "srec-1x", "iso-5x", "srec-5x", NULL};
  final_table(found, NAMES, page);
}

void section_reading_values(const results *found, FILE *page) {
  static const char *const NAMES[] = {
      "sgd-200",      "iso-zhu",    "srec-zhu",    "srec-floor", "srec-floor-1x", "srec-floor-5x",
      "iso-h-over-d", "iso-zhu-1x", "srec-zhu-1x", "iso-zhu-5x", "srec-zhu-5x",   NULL};
  final_table(found, NAMES, page);
}

static void compare_with_srec(const results *found, const char *const *names, FILE *page) {
  const ensemble *srec = results_named(found, "srec");
  markdown_header(page, FINAL_COLUMNS "|Top share|Loss gap − SREC's");
  for (; *names; names++) {
    const ensemble *runs = results_named(found, *names);
    if (!final_cells(runs, page)) continue;
    markdown_estimate_cell(page, final_tally(runs, top_share));
    markdown_estimate_cell(page,
                           runs == srec ? (tally){0} : final_difference(runs, srec, loss_gap));
    markdown_end_row(page);
  }
}

void section_trace_control(const results *found, FILE *page) {
  compare_with_srec(found, (const char *const[]){"srec", "iso", "iso-replay", NULL}, page);
}

void section_shape_controls(const results *found, FILE *page) {
  compare_with_srec(
      found,
      (const char *const[]){"srec", "srec-floor", "srec-rank-20", "srec-rank-all",
                            "srec-refresh-50", "srec-refresh-500", "fixed-prior", "iso", NULL},
      page);
}

typedef double (*loss_match)(const run_record *record, quantity measure, double level);

/* The loss gap at a training loss, less that of `baseline` unless it is null. */
static tally gap_at_loss(loss_match match, const ensemble *runs, const ensemble *baseline,
                         double level) {
  tally values = {0};
  for (size_t i = 0; i < runs->count; i++) {
    double gap = match(&runs->records[i], loss_gap, level);
    if (baseline) {
      const run_record *other = ensemble_seed(baseline, runs->records[i].settings.seed);
      gap -= other ? match(other, loss_gap, level) : NAN;
    }
    tally_add(&values, gap);
  }
  return values;
}

static void matched_row(loss_match match, const ensemble *runs, const ensemble *baseline,
                        FILE *page) {
  static const double LEVELS[] = {0.5, 0.4, 0.3, 0.2, 0.15};
  if (runs->planned == 0) return;
  markdown_cell(page, "%s%s", runs->name, baseline ? " − srec" : "");
  for (size_t i = 0; i < sizeof LEVELS / sizeof *LEVELS; i++) {
    tally values = gap_at_loss(match, runs, baseline, LEVELS[i]);
    markdown_estimate_cell(page, values);
    fprintf(page, "(%zu) ", values.count);
  }
  markdown_end_row(page);
}

static void matched_table(loss_match match, const results *found, FILE *page) {
  static const char *const NAMES[] = {"srec", "sgd", "iso", "iso-replay", "srec-floor"};
  markdown_header(page, "Loss gap (seeds) at a training loss of|0.5|0.4|0.3|0.2|0.15");
  size_t count = sizeof NAMES / sizeof *NAMES;
  const ensemble *srec = results_named(found, NAMES[0]);
  for (size_t i = 0; i < count; i++) matched_row(match, results_named(found, NAMES[i]), NULL, page);
  for (size_t i = 1; i < count; i++) matched_row(match, results_named(found, NAMES[i]), srec, page);
}

void section_first_descent(const results *found, FILE *page) {
  matched_table(first_at_loss, found, page);
}

void section_matched_loss(const results *found, FILE *page) {
  matched_table(mean_at_loss, found, page);
}

static double distance_from_paper(const run_record *record) {
  double gap = second_half_mean(record, loss_gap);
  return isnan(gap) ? NAN : fmax(0, fmax(PAPER_GAP_LOW - gap, gap - PAPER_GAP_HIGH));
}

static const char *closer(const tally *gains) {
  if (gains->count == 0) return "no data";
  if (gains->mean - tally_margin(gains) > 0) return "yes";
  return gains->mean > 0 ? "perhaps" : "no";
}

void section_zhu_controls(const results *found, FILE *page) {
  static const char *const PAIRS[][2] = {{"iso-tenth", "iso"},
                                         {"srec-tenth", "srec"},
                                         {"sgd-labels", "sgd"},
                                         {"iso-labels", "iso"},
                                         {"srec-labels", "srec"}};
  markdown_header(page, FINAL_COLUMNS "|Gain|Closer?");
  for (size_t p = 0; p < sizeof PAIRS / sizeof *PAIRS; p++) {
    const ensemble *runs = results_named(found, PAIRS[p][0]);
    if (!final_cells(runs, page)) continue;
    tally gains = {0};
    for (const run_record *run = runs->records; run < runs->records + runs->count; run++) {
      const run_record *plain =
          ensemble_seed(results_named(found, PAIRS[p][1]), run->settings.seed);
      if (plain) tally_add(&gains, distance_from_paper(plain) - distance_from_paper(run));
    }
    markdown_estimate_cell(page, gains);
    bool guessing =
        ensemble_at_chance(runs) || ensemble_at_chance(results_named(found, PAIRS[p][1]));
    markdown_cell(page, "**%s**", guessing ? "at chance" : closer(&gains));
    markdown_end_row(page);
  }
}
