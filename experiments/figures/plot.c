#include "figures/plot.h"

#include <string.h>

enum { FORMAT = 1 };

plot_method method_of(const run_settings *settings) {
  static const plot_method METHODS[] = {[NOISE_NONE] = METHOD_SGD,
                                        [NOISE_ISO] = METHOD_ISO,
                                        [NOISE_EC] = METHOD_EC,
                                        [NOISE_SREC] = METHOD_SREC,
                                        [NOISE_FIXED_PRIOR] = METHOD_FIXED_PRIOR,
                                        [NOISE_KRONECKER] = METHOD_KRONECKER};
  bool curved = settings->noise == NOISE_ISO && settings->trace == TRACE_HESSIAN;
  return curved ? METHOD_ISO_H : METHODS[settings->noise];
}

const char *method_name(plot_method method) {
  static const char *const NAMES[] = {"SGD",      "Iso", "Iso (H)", "EC", "SREC", "Kronecker SREC",
                                      "Theorem 3"};
  return NAMES[method];
}

plot_panel *plot_add_panel(plot *figure, const char *title, const char *x_label,
                           const char *y_label) {
  if (figure->count == PLOT_MOST_PANELS) return &figure->panels[figure->count - 1];
  plot_panel *panel = &figure->panels[figure->count++];
  snprintf(panel->title, sizeof panel->title, "%s", title);
  panel->x_label = x_label;
  panel->y_label = y_label;
  return panel;
}

plot_series *plot_add_series(plot_panel *panel, const char *label, plot_method method) {
  if (panel->count == PLOT_MOST_SERIES) return &panel->series[panel->count - 1];
  plot_series *series = &panel->series[panel->count++];
  *series = (plot_series){.method = method, .points = {.columns = POINT_COLUMNS}};
  snprintf(series->label, sizeof series->label, "%s", label);
  return series;
}

void plot_add_point(plot *figure, plot_series *series, const double point[POINT_COLUMNS]) {
  io_error ignored;
  if (!table_append(&series->points, 1, point, &ignored)) figure->failed = true;
}

bool plot_is_empty(const plot *figure) {
  for (size_t p = 0; p < figure->count; p++) {
    if (figure->panels[p].count > 0) return false;
  }
  return true;
}

/* A spreadsheet takes a cell that starts with one of these for a formula, even in quotes. */
void plot_write_text(const char *text, FILE *stream) {
  fputs(*text && strchr("=+-@", *text) ? "\"'" : "\"", stream);
  for (; *text; text++) {
    if (*text == '"') fputc('"', stream);
    fputc(*text, stream);
  }
  fputc('"', stream);
}

static void write_series(const plot_panel *panel, const plot_series *series, FILE *stream) {
  static const char *const MARKS[] = {"", "round-off", "diverged"};
  for (size_t r = 0; r < series->points.rows; r++) {
    const double *point = table_row(&series->points, r);
    fprintf(stream, "%d,", FORMAT);
    plot_write_text(panel->title, stream);
    fputc(',', stream);
    plot_write_text(series->label, stream);
    fprintf(stream, ",%.9g,%.6g,%.6g,%.6g,%.0f,%s\n", point[POINT_X], point[POINT_Y],
            point[POINT_LOW], point[POINT_HIGH], point[POINT_SEEDS], MARKS[(int)point[POINT_MARK]]);
  }
}

void plot_write_csv(const plot *figure, FILE *stream) {
  fputs("format,panel,series,x,y,low,high,seeds,mark\n", stream);
  for (const plot_panel *panel = figure->panels; panel < figure->panels + figure->count; panel++) {
    for (size_t s = 0; s < panel->count; s++) write_series(panel, &panel->series[s], stream);
  }
}

void plot_clear(plot *figure) {
  for (plot_panel *panel = figure->panels; panel < figure->panels + figure->count; panel++) {
    for (size_t s = 0; s < panel->count; s++) table_free(&panel->series[s].points);
  }
  memset(figure, 0, sizeof *figure);
}
