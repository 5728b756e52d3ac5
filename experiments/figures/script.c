#include "figures/script.h"

#include <math.h>
#include <string.h>

#include "figures/panel.h"
#include "figures/quote.h"

/* In pixels. FOOT holds the numbers and the label of the horizontal axis. */
enum { WIDE = 1280, NARROW = 980, PANEL_HEIGHT = 400, TITLE = 40, FOOT = 62, LINE = 22 };

/* The width of a letter as it is drawn, and as the SVG terminal reckons it in a legend. */
#define LETTER 8.2
#define LEGEND_LETTER 9.8

typedef struct {
  size_t entries, longest;
} legend_size;

static bool same_entry(const plot_series *a, const plot_series *b) {
  return strcmp(a->label, b->label) == 0 && a->method == b->method && a->dashed == b->dashed &&
         a->variant == b->variant;
}

static bool series_named_earlier(const plot *figure, const plot_series *series) {
  for (const plot_panel *panel = figure->panels;; panel++) {
    for (size_t s = 0; panel->kind != PANEL_ROWS && s < panel->count; s++) {
      if (same_entry(&panel->series[s], series)) return &panel->series[s] != series;
    }
  }
}

static bool guide_named_earlier(const plot *figure, const plot_panel *last) {
  for (const plot_panel *panel = figure->panels; panel < last; panel++) {
    if (panel->guide && strcmp(panel->guide, last->guide) == 0) return true;
  }
  return false;
}

static void count_entry(legend_size *size, const char *label) {
  size->entries++;
  if (strlen(label) > size->longest) size->longest = strlen(label);
}

/* Measures the legend, and names its entries unless `script` is null. Rows name themselves. */
static legend_size list_legend(const plot *figure, FILE *script) {
  legend_size size = {0};
  const plot_panel *end = figure->panels + figure->count;
  for (const plot_panel *panel = figure->panels; panel < end; panel++) {
    for (size_t s = 0; panel->kind != PANEL_ROWS && s < panel->count; s++) {
      if (series_named_earlier(figure, &panel->series[s])) continue;
      count_entry(&size, panel->series[s].label);
      if (script) panel_name_series(&panel->series[s], script);
    }
  }
  for (const plot_panel *panel = figure->panels; panel < end; panel++) {
    if (!panel->guide || guide_named_earlier(figure, panel)) continue;
    count_entry(&size, panel->guide);
    if (script) panel_name_guide(panel, script);
  }
  return size;
}

/* The length of the first line of `text`, which breaks at a space if it must and can. */
static size_t line_length(const char *text, double width) {
  size_t length = strlen(text), most = (size_t)((width - 40) / LETTER);
  if (length <= most) return length;
  while (most > 0 && text[most] != ' ') most--;
  return most ? most : length;
}

typedef struct {
  size_t columns, rows, legend_lines;
  double width;
  double legend, panel, total; /* heights */
} layout;

static layout lay_out(const plot *figure, image_format format) {
  layout grid = {.columns = figure->count > 1 ? 2 : 1, .rows = (figure->count + 1) / 2};
  grid.width = grid.columns == 1 ? NARROW : WIDE;
  /* gnuplot's own layout of a legend runs into the axis label. */
  legend_size legend = list_legend(figure, NULL);
  double fitting = floor((grid.width - 20) / (LEGEND_LETTER * (double)(legend.longest + 6)));
  grid.legend_lines = (size_t)ceil((double)legend.entries / fmax(1, fitting));
  grid.legend = LINE * ((double)grid.legend_lines + 0.8);
  grid.panel = grid.columns == 1 ? 1.3 * PANEL_HEIGHT : PANEL_HEIGHT;
  if (figure->panels[0].kind == PANEL_ROWS) {
    grid.panel = 2 * FOOT + LINE * (double)(figure->panels[0].count + 1);
  }
  grid.total = grid.legend + (double)grid.rows * grid.panel;
  if (format == IMAGE_PDF) return grid;
  grid.total += TITLE;
  for (const char *rest = figure->note; *rest; rest += line_length(rest, grid.width)) {
    grid.total += LINE;
  }
  return grid;
}

static void place_panel(size_t index, layout grid, FILE *script) {
  size_t rows_below = grid.rows - 1 - index / grid.columns;
  double width = 1 / (double)grid.columns, left = (double)(index % grid.columns) * width;
  double bottom = grid.legend + (double)rows_below * grid.panel;
  fprintf(script, "set origin %g,%g\nset size %g,%g\nset bmargin at screen %g\n", left,
          bottom / grid.total, 0.985 * width, grid.panel / grid.total,
          (bottom + FOOT) / grid.total);
}

static void set_caption(const plot *figure, layout grid, FILE *script) {
  char place[64], line[sizeof figure->note];
  snprintf(place, sizeof place, "at screen 0.5,%g center font title_font", 1 - 20 / grid.total);
  set_text("label", figure->title, place, script);
  double depth = TITLE + 10;
  for (const char *rest = figure->note; *rest; rest += strlen(line)) {
    snprintf(line, line_length(rest, grid.width) + 1, "%s", rest);
    snprintf(place, sizeof place, "at screen 0.5,%g center tc '#444444'", 1 - depth / grid.total);
    set_text("label", line, place, script);
    depth += LINE;
  }
}

/* An empty plot carries the caption and the legend. */
static void draw_frame(const plot *figure, image_format format, layout grid, FILE *script) {
  if (format != IMAGE_PDF) set_caption(figure, grid, script);
  fprintf(script,
          "set key at screen 0.5,%g center top vertical maxrows %zu Left reverse samplen 3 width 1 "
          "spacing 1.1 noenhanced\nunset border\nunset tics\nplot [0:1][0:1] NaN notitle",
          (grid.legend - 0.4 * LINE) / grid.total, grid.legend_lines ? grid.legend_lines : 1);
  list_legend(figure, script);
  fputs("\nunset label\nunset key\nset border 3\n", script);
}

/* Each terminal has units of its own. These sizes give the three formats one layout. */
static void set_terminal(image_format format, layout grid, FILE *script) {
  static const struct {
    const char *name, *options;
    double pixel;
    int font, title_font;
  } TERMINALS[] = {[IMAGE_PNG] = {"pngcairo", "", 1, 11, 14},
                   [IMAGE_SVG] = {"svg", "", 1, 14, 18},
                   [IMAGE_PDF] = {"pdfcairo", "pointscale 0.55", 1.0 / 144, 11, 14}};
  fprintf(script,
          "set encoding utf8\nset terminal %s size %g,%g font 'DejaVu Sans,%d' background 'white' "
          "%s\ntitle_font = ',%d'\n",
          TERMINALS[format].name, grid.width * TERMINALS[format].pixel,
          grid.total * TERMINALS[format].pixel, TERMINALS[format].font, TERMINALS[format].options,
          TERMINALS[format].title_font);
}

void script_write(const plot *figure, image_format format, FILE *script) {
  layout grid = lay_out(figure, format);
  set_terminal(format, grid, script);
  fputs("set style fill transparent solid 0.18 noborder\nset multiplot\n", script);
  draw_frame(figure, format, grid, script);
  for (size_t p = 0; p < figure->count; p++) {
    place_panel(p, grid, script);
    if (figure->count > 1) set_text("title", figure->panels[p].title, "offset 0,-0.6", script);
    panel_draw(&figure->panels[p], script);
  }
  fputs("unset multiplot\n", script);
}
