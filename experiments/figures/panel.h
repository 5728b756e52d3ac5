/* One panel as gnuplot commands, and the legend that goes with such panels. */
#ifndef LAB_PANEL_H
#define LAB_PANEL_H

#include "figures/plot.h"

void panel_draw(const plot_panel *panel, FILE *script);

/* Each adds an entry for the legend to a `plot` command, and draws nothing else. */
void panel_name_series(const plot_series *series, FILE *script);
void panel_name_guide(const plot_panel *panel, FILE *script);

#endif
