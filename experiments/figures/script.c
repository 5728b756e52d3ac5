#include "figures/script.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* In pixels. FOOT holds the numbers and the label of the horizontal axis. */
enum { WIDTH = 1280, PANEL_HEIGHT = 400, HEADER = 68, FOOT = 62, LINE = 22, LETTER = 9 };

/* Okabe and Ito's colours, which the colour-blind can tell apart, and gnuplot's filled symbols.
   The hollow form of each symbol is the number before it. */
static const struct {
  const char *colour;
  int symbol;
} STYLES[] = {[METHOD_SGD] = {"#000000", 7},    [METHOD_ISO] = {"#D55E00", 5},
              [METHOD_ISO_H] = {"#CC79A7", 11}, [METHOD_EC] = {"#009E73", 13},
              [METHOD_SREC] = {"#0072B2", 9},   [METHOD_FIXED_PRIOR] = {"#56B4E9", 15}};

/* gnuplot looks for backticks, macros and quotes in separate passes that disagree on where a string
   ends, so all punctuation goes in as octal escapes. One that starts with 0 takes four digits. */
static void quote_as(const char *text, bool is_format, FILE *script) {
  fputc('"', script);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
    if (*c == '%' && is_format) {
      fputs("%%", script);
    } else if (ispunct(*c)) {
      fprintf(script, *c < 0100 ? "\\%04o" : "\\%o", *c);
    } else {
      fputc(*c < ' ' ? ' ' : *c, script);
    }
  }
  fputc('"', script);
}

static void quote(const char *text, FILE *script) { quote_as(text, false, script); }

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

static void set_axis(char axis, extent span, bool logarithmic, FILE *script) {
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

static void write_data(const plot_panel *panel, size_t index, FILE *script) {
  const table *points = &panel->series[index].points;
  fprintf(script, "$s%zu << END\n", index);
  for (size_t r = 0; r < points->rows; r++) {
    const double *point = table_row(points, r);
    /* A blank line keeps the band from reaching back to the cross. */
    if (point[POINT_MARK] == MARK_DIVERGED) fputc('\n', script);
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

static void draw_panel(const plot_panel *panel, FILE *script) {
  fputs(
      "unset label\nunset logscale\nunset ylabel\nset format '%g'\nset lmargin -1\n"
      "set xtics autofreq nomirror out scale 0.6,0\nset ytics autofreq nomirror out scale 0.6,0\n"
      "set grid lt 1 lw 0.6 lc '#e0e0e0'\n",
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

/* The lines of a panel's legend, and its columns. gnuplot's own layout runs into the axis label. */
static size_t legend_lines(const plot_panel *panel, size_t width, size_t *columns) {
  size_t longest = panel->guide ? strlen(panel->guide) : 0;
  for (size_t s = 0; s < panel->count; s++) {
    if (strlen(panel->series[s].label) > longest) longest = strlen(panel->series[s].label);
  }
  size_t fitting = (width - 100) / (LETTER * (longest + 6));
  size_t entries = panel->kind == PANEL_ROWS ? 0 : panel->count + (panel->guide != NULL);
  *columns = fitting > 1 ? fitting : 1;
  return (entries + *columns - 1) / *columns;
}

typedef struct {
  size_t columns, rows;
  double legend, panel, total; /* heights */
} layout;

static layout lay_out(const plot *figure) {
  layout grid = {.columns = figure->count > 1 ? 2 : 1, .rows = (figure->count + 1) / 2};
  for (size_t p = 0, unused = 0; p < figure->count; p++) {
    size_t lines = legend_lines(&figure->panels[p], WIDTH / grid.columns, &unused);
    grid.legend = fmax(grid.legend, LINE * ((double)lines + 0.5));
  }
  grid.panel = grid.columns == 1 ? 1.3 * PANEL_HEIGHT : PANEL_HEIGHT;
  if (figure->panels[0].kind == PANEL_ROWS) {
    grid.panel = 2 * FOOT + LINE * (double)(figure->panels[0].count + 1);
  }
  grid.panel += grid.legend;
  grid.total = HEADER + (double)grid.rows * grid.panel;
  return grid;
}

static void place_panel(const plot *figure, size_t index, layout grid, FILE *script) {
  size_t rows_below = grid.rows - 1 - index / grid.columns, columns = 0;
  size_t lines = legend_lines(&figure->panels[index], WIDTH / grid.columns, &columns);
  double width = 1 / (double)grid.columns, left = (double)(index % grid.columns) * width;
  double bottom = (double)rows_below * grid.panel;
  fprintf(script, "set origin %g,%g\nset size %g,%g\nset bmargin at screen %g\n", left,
          bottom / grid.total, 0.985 * width, grid.panel / grid.total,
          (bottom + grid.legend + FOOT) / grid.total);
  fprintf(script, "set key at screen %g,%g center top vertical maxrows %zu\n",
          left + width / 2 + 0.02, (bottom + grid.legend) / grid.total, lines ? lines : 1);
}

static void draw_header(const plot *figure, image_format format, double height, FILE *script) {
  char place[64];
  snprintf(place, sizeof place, "at screen 0.5,%g center font ',%d'", 1 - 20 / height,
           format == IMAGE_PNG ? 14 : 18);
  set_text("label", figure->title, place, script);
  snprintf(place, sizeof place, "at screen 0.5,%g center tc '#444444'", 1 - 50 / height);
  set_text("label", figure->note, place, script);
  fputs("unset border\nunset tics\nplot [0:1][0:1] NaN notitle\nset border 3\n", script);
}

void script_write(const plot *figure, image_format format, FILE *script) {
  layout grid = lay_out(figure);
  fprintf(script, "set encoding utf8\nset terminal %s size %d,%.0f font 'DejaVu Sans,%d'",
          format == IMAGE_PNG ? "pngcairo" : "svg", WIDTH, grid.total,
          format == IMAGE_PNG ? 11 : 14);
  fputs(
      " background 'white'\nset key Left reverse samplen 3 width 1 spacing 1.1 noenhanced\n"
      "set style fill transparent solid 0.18 noborder\nset multiplot\n",
      script);
  draw_header(figure, format, grid.total, script);
  for (size_t p = 0; p < figure->count; p++) {
    place_panel(figure, p, grid, script);
    draw_panel(&figure->panels[p], script);
  }
  fputs("unset multiplot\n", script);
}
