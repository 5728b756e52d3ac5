/* The table and the figure of the runs whose seeds estimate a bound. */
#ifndef LAB_SUMMARY_H
#define LAB_SUMMARY_H

#include "analysis/results.h"

/* Whether every run of the preset is one, so that the paper's figures have nothing to show. */
bool tight_covers(const preset *plan);

/* Writes tight.csv and the figure tight-bound in `folder`, if any such run has ended. */
bool tight_write(const results *found, const char *folder, io_error *error);

#endif
