/* Text in a gnuplot script, which stays text whatever it holds. */
#ifndef LAB_QUOTE_H
#define LAB_QUOTE_H

#include <stdbool.h>
#include <stdio.h>

void quote(const char *text, FILE *script);

/* gnuplot takes the label of a tic for a format. */
void quote_as(const char *text, bool is_format, FILE *script);

/* Writes "set WHAT TEXT OPTIONS". */
void set_text(const char *what, const char *text, const char *options, FILE *script);

#endif
