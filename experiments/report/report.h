/* The reproduction report: template.md, with its @lines replaced by tables and figures. */
#ifndef LAB_REPORT_H
#define LAB_REPORT_H

#include "analysis/results.h"

/* Writes reproduction.md in `folder`, and its figures in the subfolder reproduction. A summary.md
   and a findings.md among the runs become part of the page. */
bool report_write(const results *found, const char *folder, io_error *error);

#endif
