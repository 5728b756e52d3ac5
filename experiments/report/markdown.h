/* Pieces of Markdown tables. A row is a run of cells and then markdown_end_row. */
#ifndef LAB_MARKDOWN_H
#define LAB_MARKDOWN_H

#include "analysis/statistics.h"

/* `names` is "First|Second|Third". */
void markdown_header(FILE *page, const char *names);

/* Text that Markdown shows as it is. */
void markdown_text(FILE *page, const char *text);

void markdown_cell(FILE *page, const char *format, ...) IO_PRINTF(2, 3);

/* The run's name, and its seeds as "3", "2 of 5" or "5, 1 diverged". */
void markdown_run_cells(FILE *page, const ensemble *runs);

/* "0.482 ± 0.021", the mean alone for one seed, or a dash for none. */
void markdown_estimate_cell(FILE *page, tally values);

void markdown_end_row(FILE *page);

#endif
