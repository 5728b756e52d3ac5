/* A figure as a gnuplot script. The script holds its own data and draws to standard output, so it
   names no file. */
#ifndef LAB_SCRIPT_H
#define LAB_SCRIPT_H

#include "figures/plot.h"

/* A PDF leaves out the title and the note, which in a paper are the caption's. */
typedef enum { IMAGE_PNG, IMAGE_SVG, IMAGE_PDF } image_format;

void script_write(const plot *figure, image_format format, FILE *script);

#endif
