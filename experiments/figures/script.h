/* A figure as a gnuplot script. The script holds its own data and draws to standard output, so it
   names no file. */
#ifndef LAB_SCRIPT_H
#define LAB_SCRIPT_H

#include "figures/plot.h"

typedef enum { IMAGE_PNG, IMAGE_SVG } image_format;

void script_write(const plot *figure, image_format format, FILE *script);

#endif
