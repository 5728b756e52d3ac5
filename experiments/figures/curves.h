/* Series made from the seeds of a run: the mean, with its 95% interval as a band. */
#ifndef LAB_CURVES_H
#define LAB_CURVES_H

#include "analysis/statistics.h"
#include "figures/plot.h"

/* Adds an empty series. The legend has `label`, or else the method, and notes any divergence. */
plot_series *curve_start(plot_panel *panel, const ensemble *runs, const char *label);

void curve_add_tally(plot *figure, plot_series *series, double x, const tally *values, int mark);

/* `y` against the step, with a cross at the last evaluation of each seed that diverged.
   Returns null, adding nothing, if no seed has ended. */
plot_series *curve_add(plot *figure, plot_panel *panel, const ensemble *runs, const char *label,
                       quantity y);

/* Sets the figure's title, and a note that gives the seeds behind its curves and then `remark`. */
void curve_caption(plot *figure, const results *found, const char *title, const char *remark);

#endif
