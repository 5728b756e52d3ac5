/* The figures of losses and errors: 1 to 3 of the paper, 6 and 7 for the controls, and 8 for
   the other readings. */
#include <math.h>
#include <string.h>

#include "figures/curves.h"
#include "figures/figures.h"

#define LOSS_GAP "test loss − training loss"
#define ERROR_GAP "test error − training error"
#define WITH_FLOOR "SREC with a floor"

typedef struct {
  const char *name, *label; /* a null label is the method's name */
  bool dashed;
} curve;

/* `curves` ends with a null name. */
static plot_panel *add_panel(const results *found, plot *figure, const char *title,
                             const char *y_label, const curve *curves, quantity y) {
  plot_panel *panel = plot_add_panel(figure, title, "step", y_label);
  for (; curves->name; curves++) {
    plot_series *series =
        curve_add(figure, panel, results_named(found, curves->name), curves->label, y);
    if (series) series->dashed = curves->dashed;
  }
  panel->log_y = y == train_loss || y == train_error || y == test_error || y == realised_trace;
  return panel;
}

static void show_paper_range(plot_panel *panel) {
  double last = 0;
  for (size_t s = 0; s < panel->count; s++) {
    const table *points = &panel->series[s].points;
    for (size_t r = 0; r < points->rows; r++) last = fmax(last, table_row(points, r)[POINT_X]);
  }
  if (last <= PAPER_FIRST_STEP) return;
  panel->guide = "paper's range";
  panel->guide_low = PAPER_GAP_LOW;
  panel->guide_high = PAPER_GAP_HIGH;
  panel->guide_from = PAPER_FIRST_STEP;
  panel->guide_to = fmin(last, PAPER_LAST_STEP);
}

void figure_gaps(const results *found, plot *figure) {
  static const curve RUNS[] = {{.name = "sgd"}, {.name = "iso"}, {.name = "srec"}, {0}};
  show_paper_range(add_panel(found, figure, "Loss gap", LOSS_GAP, RUNS, loss_gap));
  curve_caption(figure, found, "Figure 1. Generalisation of SGD, Iso-SGLD and SREC-SGLD",
                "The noise's trace is η²/20 · tr Σ at each run's own weights.");
}

void figure_gaps_extra(const results *found, plot *figure) {
  static const curve RUNS[] = {
      {.name = "sgd"}, {.name = "iso"}, {.name = "srec"}, {"srec-floor", WITH_FLOOR, true}, {0}};
  show_paper_range(add_panel(found, figure, "Loss gap", LOSS_GAP, RUNS, loss_gap));
  show_paper_range(add_panel(found, figure, "Error gap", ERROR_GAP, RUNS, error_gap));
  show_paper_range(add_panel(found, figure, "Test error", "test error", RUNS, test_error));
  add_panel(found, figure, "Training loss", "cross-entropy", RUNS, train_loss);
  curve_caption(figure, found, "Figure 1, extra. Other measures of the same runs", "");
}

void figure_training_error(const results *found, plot *figure) {
  static const curve RUNS[] = {{.name = "ec"}, {"iso", "Iso (C)", false}, {.name = "iso-h"}, {0}};
  add_panel(found, figure, "Training error", "training error", RUNS, train_error);
  curve_caption(figure, found, "Figure 2. Training under two constraints on the noise",
                "At its own weights, Iso (C) takes the tr C that EC would have, and Iso (H) the "
                "tr HC.");
}

void figure_training_error_extra(const results *found, plot *figure) {
  static const curve RUNS[] = {{.name = "ec"},
                               {"iso", "Iso (C)", false},
                               {.name = "iso-h"},
                               {"iso-h-over-d", "Iso (H) over d", true},
                               {0}};
  add_panel(found, figure, "Training error", "training error", RUNS, train_error);
  add_panel(found, figure, "Realised trace of the noise", "mean squared length of the noise", RUNS,
            realised_trace);
  curve_caption(
      figure, found, "Figure 2, extra. How much noise each constraint gives",
      "An error of 0 is not drawn, and a band that reaches 0 ends at the foot of the axis.");
}

void figure_root_traces(const results *found, plot *figure) {
  static const curve ONE[] = {{.name = "iso-1x"}, {.name = "srec-1x"}, {0}};
  static const curve FIVE[] = {{.name = "iso-5x"}, {.name = "srec-5x"}, {0}};
  add_panel(found, figure, "(a) Training loss, 1× trace", "cross-entropy", ONE, train_loss);
  add_panel(found, figure, "(a) Loss gap, 1× trace", LOSS_GAP, ONE, loss_gap);
  add_panel(found, figure, "(b) Training loss, 5× trace", "cross-entropy", FIVE, train_loss);
  add_panel(found, figure, "(b) Loss gap, 5× trace", LOSS_GAP, FIVE, loss_gap);
  curve_caption(figure, found, "Figure 3. Iso-SGLD and SREC-SGLD at two sizes of noise",
                "The trace is 1 or 5 times η²/20 · tr √Σ, over the leading eigenvalues.");
}

void figure_root_traces_extra(const results *found, plot *figure) {
  static const curve ONE[] = {
      {.name = "iso-1x"}, {.name = "srec-1x"}, {"srec-floor-1x", WITH_FLOOR, true}, {0}};
  static const curve FIVE[] = {
      {.name = "iso-5x"}, {.name = "srec-5x"}, {"srec-floor-5x", WITH_FLOOR, true}, {0}};
  add_panel(found, figure, "Test error, 1× trace", "test error", ONE, test_error);
  add_panel(found, figure, "Loss gap, 1× trace", LOSS_GAP, ONE, loss_gap);
  add_panel(found, figure, "Test error, 5× trace", "test error", FIVE, test_error);
  add_panel(found, figure, "Loss gap, 5× trace", LOSS_GAP, FIVE, loss_gap);
  curve_caption(figure, found, "Figure 3, extra. The test error beside the gap", "");
}

void figure_readings(const results *found, plot *figure) {
  static const curve A[] = {{.name = "sgd-200"}, {.name = "iso-zhu"}, {.name = "srec-zhu"}, {0}};
  static const curve ONE[] = {{.name = "iso-zhu-1x"}, {.name = "srec-zhu-1x"}, {0}};
  static const curve FIVE[] = {{.name = "iso-zhu-5x"}, {.name = "srec-zhu-5x"}, {0}};
  show_paper_range(add_panel(found, figure, "A: error gap", ERROR_GAP, A, error_gap));
  add_panel(found, figure, "A: training loss", "cross-entropy", A, train_loss);
  add_panel(found, figure, "D: loss gap, 1× trace", LOSS_GAP, ONE, loss_gap);
  add_panel(found, figure, "D: loss gap, 5× trace", LOSS_GAP, FIVE, loss_gap);
  curve_caption(figure, found, "Figure 8. Figures 1 and 3 under readings A and D",
                "Large batches, and noise on one step in ten.");
}

/* The loss does not fall steadily, so each level from 1 down to 0.001 is taken when first met. */
static void add_by_loss(const results *found, plot *figure, const char *title, const char *y_label,
                        const curve *curves, quantity y) {
  plot_panel *panel = plot_add_panel(figure, title, "training loss, when first reached", y_label);
  panel->kind = PANEL_POINTS;
  panel->log_x = true;
  for (; curves->name; curves++) {
    const ensemble *runs = results_named(found, curves->name);
    if (runs->count == 0) continue;
    plot_series *series = curve_start(panel, runs, curves->label);
    series->dashed = curves->dashed;
    for (int rung = 0; rung <= 24; rung++) {
      double level = pow(10, -rung / 8.0);
      tally values = {0};
      for (size_t i = 0; i < runs->count; i++) {
        tally_add(&values, first_at_loss(&runs->records[i], y, level));
      }
      curve_add_tally(figure, series, level, &values, MARK_NONE);
    }
  }
}

void figure_matched_loss(const results *found, plot *figure) {
  static const curve RUNS[] = {
      {.name = "sgd"}, {.name = "iso"}, {.name = "srec"}, {"iso-replay", "Iso, replay", true}, {0}};
  if (results_named(found, "iso-replay")->count == 0) return;
  add_panel(found, figure, "Realised trace of the noise", "mean squared length of the noise", RUNS,
            realised_trace);
  add_panel(found, figure, "Training loss", "cross-entropy", RUNS, train_loss);
  add_by_loss(found, figure, "Loss gap by training loss", LOSS_GAP, RUNS, loss_gap);
  add_by_loss(found, figure, "Error gap by training loss", ERROR_GAP, RUNS, error_gap);
  curve_caption(figure, found, "Figure 6. The same rule for the trace, or the same number",
                "Iso follows SREC's rule, and the replay its numbers. Fewer seeds may reach the "
                "lowest losses.");
}

static bool is_training_run(const ensemble *runs) {
  const run_settings *s = runs->settings;
  bool for_spectra = s->exact_spectrum || (s->spectrum_every && s->evaluate_every >= s->steps);
  return runs->count > 0 && s->bound == BOUND_NONE && !for_spectra;
}

static bool has_own_figure(const char *name) {
  static const char *const NAMES[] = {"sgd",    "iso",     "srec",   "ec",     "iso-h",
                                      "iso-1x", "srec-1x", "iso-5x", "srec-5x"};
  for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
    if (strcmp(name, NAMES[i]) == 0) return true;
  }
  return false;
}

static plot_panel *add_rows(const results *found, plot *figure, const char *title,
                            const char *label, quantity measure) {
  plot_panel *panel = plot_add_panel(figure, title, "", label);
  panel->kind = PANEL_ROWS;
  for (int method = METHOD_SGD; method <= METHOD_FIXED_PRIOR; method++) {
    for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
      if (!is_training_run(runs) || (int)method_of(runs->settings) != method) continue;
      tally values = final_tally(runs, measure);
      curve_add_tally(figure, curve_start(panel, runs, runs->name), (double)runs->settings->steps,
                      &values, MARK_NONE);
    }
  }
  return panel;
}

/* A run that does no better than guessing may have a gap that dwarfs the others'. Returns whether
   the axis now cuts such a run off. */
static bool fit_axis_to_learners(const results *found, plot_panel *gaps) {
  double guessing = log(NETWORK_CLASSES);
  tally learners = {0}, others = {0};
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    for (size_t i = 0; is_training_run(runs) && i < runs->count; i++) {
      const run_record *run = &runs->records[i];
      tally_add(final_mean(run, train_loss) < guessing ? &learners : &others,
                final_mean(run, loss_gap));
    }
  }
  if (learners.most <= 0 || others.most <= 2 * learners.most) return false;
  gaps->y_low = 1.05 * fmin(0, learners.least);
  gaps->y_high = 1.05 * learners.most;
  return true;
}

void figure_final_values(const results *found, plot *figure) {
  bool wanted = false;
  for (const ensemble *runs = found->ensembles; runs < found->ensembles + found->count; runs++) {
    wanted = wanted || (is_training_run(runs) && !has_own_figure(runs->name));
  }
  if (!wanted) return;
  bool cut = fit_axis_to_learners(found, add_rows(found, figure, "Loss gap", LOSS_GAP, loss_gap));
  add_rows(found, figure, "Training loss", "cross-entropy", train_loss)->log_y = true;
  curve_caption(figure, found, "Figure 7. Every run side by side",
                cut ? "Means over the last quarter of the steps. A run that never learns is off "
                      "the gap's scale."
                    : "Means over the last quarter of the steps.");
}
