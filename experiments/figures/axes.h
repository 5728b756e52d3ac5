/* The ranges and tics of a panel's axes. */
#ifndef LAB_AXES_H
#define LAB_AXES_H

#include "figures/plot.h"

typedef struct {
  double low, high;
} extent;

bool axis_can_show(double value, bool logarithmic);

/* Ranges that hold the panel's points. A band far wider than the curves runs off the edge. */
void axes_fit(const plot_panel *panel, extent *x, extent *y);

/* `axis` is 'x' or 'y'. */
void axis_set(char axis, extent span, bool logarithmic, FILE *script);

#endif
