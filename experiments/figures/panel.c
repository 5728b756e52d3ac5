#include "figures/panel.h"

#include <math.h>

#include "figures/axes.h"
#include "figures/quote.h"

/* Okabe and Ito's colours, which the colour-blind can tell apart, and gnuplot's filled symbols.
   The hollow form of each symbol is the number before it. */
static const struct {
  const char *colour;
  int symbol;
} STYLES[] = {[METHOD_SGD] = {"#000000", 7},         [METHOD_ISO] = {"#D55E00", 5},
              [METHOD_ISO_H] = {"#CC79A7", 11},      [METHOD_EC] = {"#009E73", 13},
              [METHOD_SREC] = {"#0072B2", 9},        [METHOD_KRONECKER] = {"#E69F00", 13},
              [METHOD_FIXED_PRIOR] = {"#56B4E9", 15}};

static int symbol_of(const plot_series *series) {
  static const int SYMBOLS[] = {9, 11, 13, 15, 5, 7};
  if (series->variant == 0) return STYLES[series->method].symbol;
  return SYMBOLS[(series->variant - 1) % (sizeof SYMBOLS / sizeof *SYMBOLS)];
}

/* A band that reaches below 0 ends at the foot of a logarithmic axis. */
static void write_data(const plot_panel *panel, size_t index, extent y, FILE *script) {
  const table *points = &panel->series[index].points;
  fprintf(script, "$s%zu << END\n", index);
  for (size_t r = 0; r < points->rows; r++) {
    const double *point = table_row(points, r);
    /* A blank line keeps the band from reaching back to the cross. */
    if (point[POINT_MARK] == MARK_DIVERGED) fputc('\n', script);
    fprintf(script, "%.9g", axis_can_show(point[POINT_X], panel->log_x) ? point[POINT_X] : NAN);
    if (axis_can_show(point[POINT_Y], panel->log_y)) {
      fprintf(script, " %.9g", point[POINT_Y]);
      for (int c = POINT_LOW; c <= POINT_HIGH; c++) {
        fprintf(script, " %.9g", fmin(fmax(point[c], y.low), y.high));
      }
    } else {
      fputs(" NaN NaN NaN", script);
    }
    fprintf(script, " %.0f\n", point[POINT_MARK]);
  }
  fputs("END\n", script);
}

static bool has_mark(const plot_series *series, int mark) {
  for (size_t r = 0; r < series->points.rows; r++) {
    if (table_row(&series->points, r)[POINT_MARK] == mark) return true;
  }
  return false;
}

static void draw_marked(const plot_series *series, size_t index, int mark, int symbol, double size,
                        FILE *script) {
  if (!has_mark(series, mark)) return;
  fprintf(script,
          ", $s%zu using 1:($5 == %d ? $2 : NaN) with points pt %d ps %g lw 2 lc '%s' notitle",
          index, mark, symbol, size, STYLES[series->method].colour);
}

static void write_line_style(const plot_series *series, FILE *script) {
  bool hollow = series->dashed || has_mark(series, MARK_ROUNDOFF);
  fprintf(script, " with linespoints lw 1.8 dt %zu lc '%s' pt %d ps 1.1",
          series->dashed ? 2 : 1 + series->variant % 5, STYLES[series->method].colour,
          symbol_of(series) - hollow);
}

void panel_name_series(const plot_series *series, FILE *script) {
  fputs(", keyentry", script);
  write_line_style(series, script);
  fputs(" title ", script);
  quote(series->label, script);
}

static void draw_curve(const plot_panel *panel, size_t index, FILE *script) {
  const plot_series *series = &panel->series[index];
  fprintf(script, ", $s%zu using 1:3:4 with filledcurves fc '%s' notitle", index,
          STYLES[series->method].colour);
  fprintf(script, ", $s%zu using 1:($5 == %d ? NaN : $2)", index, MARK_DIVERGED);
  write_line_style(series, script);
  fprintf(script, " pi %zu notitle", panel->kind == PANEL_POINTS ? 1 : 1 + series->points.rows / 8);
  if (has_mark(series, MARK_ROUNDOFF)) {
    draw_marked(series, index, MARK_NONE, symbol_of(series), 1.1, script);
  }
  draw_marked(series, index, MARK_DIVERGED, 2, 2.5, script);
}

static const char *guide_style(const plot_panel *panel) {
  return panel->guide_low < panel->guide_high ? "with filledcurves fc '#666666'"
                                              : "with lines dt 3 lw 2 lc '#666666'";
}

void panel_name_guide(const plot_panel *panel, FILE *script) {
  fprintf(script, ", keyentry %s title ", guide_style(panel));
  quote(panel->guide, script);
}

static void draw_curves(const plot_panel *panel, extent x, extent y, FILE *script) {
  axis_set('x', x, panel->log_x, script);
  axis_set('y', y, panel->log_y, script);
  set_text("xlabel", panel->x_label, "", script);
  set_text("ylabel", panel->y_label, "", script);
  if (panel->guide_from < panel->guide_to) x = (extent){panel->guide_from, panel->guide_to};
  fprintf(script, "$guide << END\n%.9g\n%.9g\nEND\n", x.low, x.high);
  fputs("set lmargin 11\nplot NaN notitle", script);
  if (panel->guide) {
    fprintf(script, ", $guide using 1:(%.9g)", panel->guide_low);
    if (panel->guide_low < panel->guide_high) fprintf(script, ":(%.9g)", panel->guide_high);
    fprintf(script, " %s notitle", guide_style(panel));
  }
  for (size_t s = 0; s < panel->count; s++) draw_curve(panel, s, script);
  fputc('\n', script);
}

static void draw_rows(const plot_panel *panel, extent values, FILE *script) {
  axis_set('x', values, panel->log_y, script);
  set_text("xlabel", panel->y_label, "", script);
  fprintf(script, "set yrange [%zu:-1]\nset ytics () noenhanced\n", panel->count);
  for (size_t s = 0; s < panel->count; s++) {
    fputs("set ytics add (", script);
    quote_as(panel->series[s].label, true, script);
    fprintf(script, " %zu)\n", s);
  }
  fputs("plot NaN notitle", script);
  for (size_t s = 0; s < panel->count; s++) {
    plot_method method = panel->series[s].method;
    fprintf(script, ", $s%zu using 2:(%zu):3:4 with xerrorbars pt %d ps 1.2 lw 1.8 lc '%s' notitle",
            s, s, STYLES[method].symbol, STYLES[method].colour);
  }
  fputc('\n', script);
}

void panel_draw(const plot_panel *panel, FILE *script) {
  fputs(
      "unset logscale\nunset ylabel\nset format '%g'\nset lmargin -1\n"
      "set xtics autofreq nomirror out scale 0.6,0\nset ytics autofreq nomirror out scale 0.6,0\n"
      "set grid lt 1 lw 0.6 lc '#e0e0e0'\n",
      script);
  extent x, y;
  axes_fit(panel, &x, &y);
  for (size_t s = 0; s < panel->count; s++) write_data(panel, s, y, script);
  if (panel->kind == PANEL_ROWS) {
    draw_rows(panel, y, script);
  } else {
    draw_curves(panel, x, y, script);
  }
}
