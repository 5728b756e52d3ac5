/* A figure as data: panels of series. gnuplot.h draws it. */
#ifndef LAB_PLOT_H
#define LAB_PLOT_H

#include <stdio.h>

#include "config/settings.h"
#include "dynamics/table.h"

enum { PLOT_MOST_PANELS = 4, PLOT_MOST_SERIES = 256, PLOT_TEXT = 256 };

/* A point has a band from LOW to HIGH. */
enum { POINT_X, POINT_Y, POINT_LOW, POINT_HIGH, POINT_SEEDS, POINT_MARK, POINT_COLUMNS };
enum { MARK_NONE, MARK_ROUNDOFF, MARK_DIVERGED };

/* A method keeps its colour and its symbol in every figure. */
typedef enum {
  METHOD_SGD,
  METHOD_ISO,
  METHOD_ISO_H,
  METHOD_EC,
  METHOD_SREC,
  METHOD_KRONECKER,
  METHOD_FIXED_PRIOR
} plot_method;

typedef struct {
  char label[PLOT_TEXT];
  plot_method method;
  bool dashed;
  size_t variant; /* above 0, another symbol and dash in the method's colour */
  table points;
} plot_series;

typedef enum {
  PANEL_CURVES,
  PANEL_POINTS, /* sparse curves, with a symbol at every point */
  PANEL_ROWS    /* a row for each series, with its one point's Y along the horizontal axis */
} panel_kind;

typedef struct {
  char title[PLOT_TEXT];
  const char *x_label, *y_label;
  panel_kind kind;
  bool log_x, log_y;
  double y_low, y_high; /* both 0 to fit the data */
  const char *guide;    /* the label of a grey line or band of Y, or null */
  double guide_low, guide_high;
  double guide_from, guide_to; /* its reach in X; both 0 for the whole axis */
  size_t count;
  plot_series series[PLOT_MOST_SERIES];
} plot_panel;

typedef struct {
  char title[2 * PLOT_TEXT], note[2 * PLOT_TEXT];
  size_t count;
  plot_panel panels[PLOT_MOST_PANELS];
  bool failed; /* memory ran out for some point */
} plot;

plot_method method_of(const run_settings *settings);
const char *method_name(plot_method method);

/* Past the limits above, these return the last panel or series again. */
plot_panel *plot_add_panel(plot *figure, const char *title, const char *x_label,
                           const char *y_label);
plot_series *plot_add_series(plot_panel *panel, const char *label, plot_method method);
void plot_add_point(plot *figure, plot_series *series, const double point[POINT_COLUMNS]);

bool plot_is_empty(const plot *figure);
void plot_write_csv(const plot *figure, FILE *stream);

/* One cell of a CSV file, which stays text in a spreadsheet. */
void plot_write_text(const char *text, FILE *stream);

/* Frees the points, and leaves the figure ready for use again. */
void plot_clear(plot *figure);

#endif
