#include "figures/quote.h"

#include <ctype.h>

/* gnuplot looks for backticks, macros and quotes in separate passes that disagree on where a string
   ends, so all punctuation goes in as octal escapes. One that starts with 0 takes four digits. */
void quote_as(const char *text, bool is_format, FILE *script) {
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

void quote(const char *text, FILE *script) { quote_as(text, false, script); }

void set_text(const char *what, const char *text, const char *options, FILE *script) {
  fprintf(script, "set %s ", what);
  quote(text, script);
  fprintf(script, " noenhanced %s\n", options);
}
