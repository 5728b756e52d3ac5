#include "figures/script.h"

#include <math.h>

enum { PANEL_WIDTH = 640, PANEL_HEIGHT = 420, ROW_HEIGHT = 24, HEADER = 76 };

/* Okabe and Ito's colours, which the colour-blind can tell apart, and gnuplot's filled symbols.
   The hollow form of each symbol is the number before it. */
static const struct {
  const char *colour;
  int symbol;
} STYLES[] = {[METHOD_SGD] = {"#000000", 7},    [METHOD_ISO] = {"#D55E00", 5},
              [METHOD_ISO_H] = {"#CC79A7", 11}, [METHOD_EC] = {"#009E73", 13},
              [METHOD_SREC] = {"#0072B2", 9},   [METHOD_FIXED_PRIOR] = {"#56B4E9", 15}};

/* Within single quotes gnuplot expands nothing, and a quote is written twice. */
static void quote(const char *text, FILE *script) {
  fputc('\'', script);
  for (; *text; text++) {
    if (*text == '\'') fputc('\'', script);
    fputc((unsigned char)*text < ' ' ? ' ' : *text, script);
  }
  fputc('\'', script);
}

static void set_text(const char *what, const char *text, const char *options, FILE *script) {
  fprintf(script, "set %s ", what);
  quote(text, script);
  fprintf(script, " noenhanced %s\n", options);
}

static bool drawable(double value, bool logarithmic) {
  return isfinite(value) && (!logarithmic || value > 0);
}

typedef struct {
  double low, high;
} extent;

static void widen(extent *span, double value, bool logarithmic) {
  if (!drawable(value, logarithmic)) return;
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

static void measure(const plot_panel *panel, extent *x, extent *y) {
  *x = *y = (extent){INFINITY, -INFINITY};
  for (size_t s = 0; s < panel->count; s++) {
    for (size_t r = 0; r < panel->series[s].points.rows; r++) {
      const double *point = table_row(&panel->series[s].points, r);
      widen(x, point[POINT_X], panel->log_x);
      for (int c = POINT_Y; c <= POINT_HIGH; c++) widen(y, point[c], panel->log_y);
    }
  }
  if (panel->guide) {
    widen(y, panel->guide_low, panel->log_y);
    widen(y, panel->guide_high, panel->log_y);
  }
  double margin = panel->kind == PANEL_POINTS ? 0.04 : 0.01;
  *x = padded(*x, panel->log_x, margin, margin);
  *y = padded(*y, panel->log_y, 0.04, 0.06);
  if (panel->y_low < panel->y_high) *y = (extent){panel->y_low, panel->y_high};
}

static void set_axis(char axis, extent span, bool logarithmic, FILE *script) {
  fprintf(script, "set %crange [%.9g:%.9g]\n", axis, span.low, span.high);
  if (!logarithmic) return;
  fprintf(script, "set logscale %c\n", axis);
  if (span.high / span.low > 500) {
    fprintf(script, "set format %c '10^{%%T}'\n", axis);
  } else if (span.high / span.low > 4) {
    fprintf(script, "set %ctics ()\n", axis);
    fprintf(script, "do for [e=%.0f:%.0f] { set %ctics add (10.**e, 2*10.**e, 5*10.**e) }\n",
            floor(log10(span.low)), floor(log10(span.high)), axis);
  } else {
    fprintf(script, "set %ctics autofreq nologscale\n", axis);
  }
}

static void write_data(const plot_panel *panel, size_t index, FILE *script) {
  const table *points = &panel->series[index].points;
  fprintf(script, "$s%zu << END\n", index);
  for (size_t r = 0; r < points->rows; r++) {
    const double *point = table_row(points, r);
    fprintf(script, "%.9g", drawable(point[POINT_X], panel->log_x) ? point[POINT_X] : NAN);
    for (int c = POINT_Y; c <= POINT_HIGH; c++) {
      fprintf(script, " %.9g", drawable(point[c], panel->log_y) ? point[c] : NAN);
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

static void draw_curve(const plot_panel *panel, size_t index, FILE *script) {
  const plot_series *series = &panel->series[index];
  const char *colour = STYLES[series->method].colour;
  int symbol = STYLES[series->method].symbol;
  bool hollow = series->dashed || has_mark(series, MARK_ROUNDOFF);
  size_t interval = panel->kind == PANEL_POINTS ? 1 : 1 + series->points.rows / 8;
  fprintf(script, ", $s%zu using 1:3:4 with filledcurves fc '%s' notitle", index, colour);
  fprintf(script, ", $s%zu using 1:($5 == %d ? NaN : $2) with linespoints", index, MARK_DIVERGED);
  fprintf(script, " lw 1.8 dt %d lc '%s' pt %d ps 1.1 pi %zu title ", series->dashed ? 2 : 1,
          colour, symbol - hollow, interval);
  quote(series->label, script);
  if (has_mark(series, MARK_ROUNDOFF)) draw_marked(series, index, MARK_NONE, symbol, 1.1, script);
  draw_marked(series, index, MARK_DIVERGED, 2, 2.5, script);
}

static void draw_curves(const plot_panel *panel, extent x, extent y, FILE *script) {
  set_axis('x', x, panel->log_x, script);
  set_axis('y', y, panel->log_y, script);
  set_text("xlabel", panel->x_label, "", script);
  set_text("ylabel", panel->y_label, "", script);
  fputs("set lmargin 11\nplot NaN notitle", script);
  for (size_t s = 0; s < panel->count; s++) draw_curve(panel, s, script);
  if (panel->guide) {
    bool band = panel->guide_low < panel->guide_high;
    fprintf(script, ", '+' using 1:(%.9g)", panel->guide_low);
    if (band) fprintf(script, ":(%.9g) with filledcurves fc '#666666'", panel->guide_high);
    fprintf(script, "%s title ", band ? "" : " with lines dt 3 lw 2 lc '#666666'");
    quote(panel->guide, script);
  }
  fputc('\n', script);
}

static void draw_rows(const plot_panel *panel, extent values, FILE *script) {
  set_axis('x', values, panel->log_y, script);
  set_text("xlabel", panel->y_label, "", script);
  fprintf(script, "set yrange [%zu:-1]\nset ytics () noenhanced\n", panel->count);
  for (size_t s = 0; s < panel->count; s++) {
    /* A label of a tic is a format, so it goes in as a variable with its percent signs doubled. */
    fputs("raw = ", script);
    quote(panel->series[s].label, script);
    fputs(
        "\nname = ''\ndo for [i=1:strlen(raw)] { name = name.(raw[i:i] eq '%' ? '%%' : raw[i:i]) "
        "}\n",
        script);
    fprintf(script, "set ytics add (name %zu)\n", s);
  }
  fputs("plot NaN notitle", script);
  for (size_t s = 0; s < panel->count; s++) {
    plot_method method = panel->series[s].method;
    fprintf(script, ", $s%zu using 2:(%zu):3:4 with xerrorbars pt %d ps 1.2 lw 1.8 lc '%s' notitle",
            s, s, STYLES[method].symbol, STYLES[method].colour);
  }
  fputc('\n', script);
}

static void draw_panel(const plot_panel *panel, FILE *script) {
  fputs(
      "unset label\nunset logscale\nunset ylabel\nset format '%g'\nset lmargin -1\n"
      "set xtics autofreq\nset ytics autofreq\n",
      script);
  set_text("title", panel->title, "offset 0,-0.6", script);
  for (size_t s = 0; s < panel->count; s++) write_data(panel, s, script);
  extent x, y;
  measure(panel, &x, &y);
  if (panel->kind == PANEL_ROWS) {
    draw_rows(panel, y, script);
  } else {
    draw_curves(panel, x, y, script);
  }
}

void script_write(const plot *figure, image_format format, FILE *script) {
  size_t columns = figure->count > 1 ? 2 : 1, rows = (figure->count + 1) / 2;
  size_t height = PANEL_HEIGHT;
  if (figure->panels[0].kind == PANEL_ROWS) height = 130 + ROW_HEIGHT * figure->panels[0].count;
  if (columns == 1) height += height / 3;
  double total = (double)(HEADER + rows * height), share = (double)height / total;
  fprintf(script, "set encoding utf8\nset terminal %s size %d,%.0f font 'DejaVu Sans,%d'",
          format == IMAGE_PNG ? "pngcairo" : "svg", 2 * PANEL_WIDTH, total,
          format == IMAGE_PNG ? 11 : 14);
  fputs(
      " background 'white'\nset grid lc '#cccccc' dt 1 lw 0.5\nset border 3\nset tics nomirror\n"
      "set key below Left reverse samplen 3 noenhanced\n"
      "set style fill transparent solid 0.18 noborder\nset multiplot\n",
      script);
  char place[64];
  snprintf(place, sizeof place, "at screen 0.5,%g center font ',%d'", 1 - 20 / total,
           format == IMAGE_PNG ? 14 : 18);
  set_text("label", figure->title, place, script);
  snprintf(place, sizeof place, "at screen 0.5,%g center tc '#444444'", 1 - 50 / total);
  set_text("label", figure->note, place, script);
  fputs(
      "set origin 0,0\nset size 1,1\nunset border\nunset tics\nplot [0:1][0:1] NaN notitle\n"
      "set border 3\nset tics nomirror\n",
      script);
  for (size_t p = 0; p < figure->count; p++) {
    size_t rows_below = rows - 1 - p / columns;
    fprintf(script, "set origin %g,%g\nset size %g,%g\n", (double)(p % columns) / (double)columns,
            (double)rows_below * share, 0.99 / (double)columns, share);
    draw_panel(&figure->panels[p], script);
  }
  fputs("unset multiplot\n", script);
}
