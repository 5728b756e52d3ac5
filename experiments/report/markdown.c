#include "report/markdown.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void markdown_header(FILE *page, const char *names) {
  fputs("| ", page);
  for (const char *c = names; *c; c++) {
    if (*c == '|') {
      fputs(" | ", page);
    } else {
      fputc(*c, page);
    }
  }
  fputs(" |\n|---|", page);
  for (const char *c = strchr(names, '|'); c; c = strchr(c + 1, '|')) fputs("---|", page);
  fputc('\n', page);
}

void markdown_text(FILE *page, const char *text) {
  for (; *text; text++) {
    if (strchr("\\`*_[]<>|&~$!#", *text)) fputc('\\', page);
    fputc((unsigned char)*text < ' ' ? ' ' : *text, page);
  }
}

void markdown_cell(FILE *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("| ", page);
  vfprintf(page, format, arguments);
  fputc(' ', page);
  va_end(arguments);
}

void markdown_run_cells(FILE *page, const ensemble *runs) {
  fputs("| ", page);
  markdown_text(page, runs->name);
  fprintf(page, " | %zu", runs->count);
  if (runs->count < runs->planned) fprintf(page, " of %zu", runs->planned);
  if (ensemble_diverged(runs)) fprintf(page, ", %zu diverged", ensemble_diverged(runs));
  fputc(' ', page);
}

void markdown_estimate_cell(FILE *page, tally values) {
  double margin = tally_margin(&values), size = fabs(values.mean);
  int decimals = size >= 100 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : size >= 0.01 ? 3 : 4;
  if (values.count == 0) {
    markdown_cell(page, "–");
  } else if (size >= 1e6 || (size > 0 && size < 1e-3 && !(margin >= 1e-3))) {
    markdown_cell(page, "%.2e", values.mean);
    if (!isnan(margin)) fprintf(page, margin > 0 ? "± %.1e " : "± %.0f ", margin);
  } else {
    markdown_cell(page, "%.*f", decimals, values.mean);
    if (!isnan(margin)) fprintf(page, "± %.*f ", decimals, margin);
  }
}

void markdown_end_row(FILE *page) { fputs("|\n", page); }
