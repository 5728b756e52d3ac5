/* The eigenvalues of Σ for Figure 4, by several estimators. */
#ifndef LAB_SPECTRA_H
#define LAB_SPECTRA_H

#include "dynamics/state.h"
#include "dynamics/workbench.h"

enum { SPECTRA_MOST_ROWS = 4 };

typedef struct {
  size_t count;
  double rows[SPECTRA_MOST_ROWS][SPECTRUM_COLUMNS];
  table *eigenvalues; /* unless null, it gains each estimator's whole spectrum */
  bool failed;        /* memory ran out for that */
} spectra_rows;

void spectra_needs(const run_settings *settings, workbench_needs *needs);

/* One row for each estimator that is due at `step`. `measured` starts with no rows. */
aniso_status spectra_measure(workbench *bench, uint64_t step, spectra_rows *measured);

#endif
