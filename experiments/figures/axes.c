#include "figures/axes.h"

#include <math.h>

bool axis_can_show(double value, bool logarithmic) {
  return isfinite(value) && (!logarithmic || value > 0);
}

static void widen(extent *span, double value, bool logarithmic) {
  if (!axis_can_show(value, logarithmic)) return;
  span->low = fmin(span->low, value);
  span->high = fmax(span->high, value);
}

/* gnuplot refuses a range that is empty. */
static extent padded(extent span, bool logarithmic, double below, double above) {
  if (span.low > span.high) span = (extent){1, 1};
  if (logarithmic) span = (extent){log10(span.low), log10(span.high)};
  double width = span.high - span.low;
  if (width <= 1e-6 * fabs(span.high)) {
    width = fmax(1, fabs(span.high));
    below = above = 0.5;
  }
  span = (extent){span.low - below * width, span.high + above * width};
  return logarithmic ? (extent){pow(10, span.low), pow(10, span.high)} : span;
}

void axes_fit(const plot_panel *panel, extent *x, extent *y) {
  extent means = {INFINITY, -INFINITY};
  *x = *y = means;
  for (size_t s = 0; s < panel->count; s++) {
    for (size_t r = 0; r < panel->series[s].points.rows; r++) {
      const double *point = table_row(&panel->series[s].points, r);
      widen(x, point[POINT_X], panel->log_x);
      widen(&means, point[POINT_Y], panel->log_y);
      for (int c = POINT_Y; c <= POINT_HIGH; c++) widen(y, point[c], panel->log_y);
    }
  }
  if (means.low <= means.high) {
    extent most = padded(means, panel->log_y, 0.12, 0.12);
    *y = (extent){fmax(y->low, most.low), fmin(y->high, most.high)};
  }
  widen(x, 0, panel->log_x);
  if (panel->guide) {
    widen(y, panel->guide_low, panel->log_y);
    widen(y, panel->guide_high, panel->log_y);
  }
  double margin = panel->kind == PANEL_POINTS ? 0.04 : 0.01;
  *x = padded(*x, panel->log_x, margin, margin);
  *y = padded(*y, panel->log_y, 0.04, 0.06);
  if (panel->y_low < panel->y_high) *y = (extent){panel->y_low, panel->y_high};
}

void axis_set(char axis, extent span, bool logarithmic, FILE *script) {
  fprintf(script, "set %crange [%.9g:%.9g]\n", axis, span.low, span.high);
  /* A narrow range has too few round numbers for a logarithmic axis, and looks the same without. */
  if (!logarithmic || span.high / span.low <= 4) return;
  fprintf(script, "set logscale %c\n", axis);
  if (span.high / span.low > 500) {
    fprintf(script, "set format %c '10^{%%T}'\n", axis);
  } else {
    fprintf(script, "set %ctics ()\n", axis);
    fprintf(script, "do for [e=%.0f:%.0f] { do for [m in '%s'] { set %ctics add (m*10.**e) } }\n",
            floor(log10(span.low)), floor(log10(span.high)),
            span.high / span.low > 30 ? "1 2 5" : "1 1.5 2 3 5 7", axis);
  }
}
