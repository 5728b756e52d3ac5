/* Drawing through the gnuplot program. */
#ifndef LAB_GNUPLOT_H
#define LAB_GNUPLOT_H

#include "figures/script.h"

/* Fails if gnuplot cannot draw, so that a job can find out before it trains. */
bool gnuplot_check(io_error *error);

bool gnuplot_draw(const plot *figure, image_format format, const char *path, io_error *error);

#endif
