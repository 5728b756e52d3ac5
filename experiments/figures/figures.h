/* The figures. Each finds its runs by name, and is left out if none of them has ended. */
#ifndef LAB_FIGURES_H
#define LAB_FIGURES_H

#include "analysis/results.h"
#include "figures/plot.h"

enum { FIGURE_COUNT = 12 };

/* Figures 1 to 4 have the paper's layout, and our panels beside each are in NAME-extra. */
typedef struct {
  const char *name; /* of its files */
  const char *caption;
  void (*build)(const results *found, plot *figure);
} figure_entry;

extern const figure_entry FIGURES[FIGURE_COUNT];

/* The range that the paper's Figure 1 shows, and over which steps. */
#define PAPER_GAP_LOW 0.11
#define PAPER_GAP_HIGH 0.16
#define PAPER_FIRST_STEP 10000
#define PAPER_LAST_STEP 20000

/* Figures and pages are UTF-8, so the names that they show must be. */
bool figures_check_names(const preset *plan, io_error *error);

/* Whether the figures could be written in `folder`, which is made if it is missing. */
bool figures_check_folder(const char *folder, io_error *error);

/* Writes NAME.csv, NAME.svg, NAME.pdf and NAME.png in `folder`. */
bool figure_write(const plot *figure, const char *folder, const char *name, io_error *error);

/* Writes those of FIGURES that have runs. `drawn`, unless null, tells which they are. */
bool figures_write(const results *found, const char *folder, bool drawn[FIGURE_COUNT],
                   io_error *error);

void figure_gaps(const results *found, plot *figure);
void figure_training_error(const results *found, plot *figure);
void figure_root_traces(const results *found, plot *figure);
void figure_spectra(const results *found, plot *figure);
void figure_gaps_extra(const results *found, plot *figure);
void figure_training_error_extra(const results *found, plot *figure);
void figure_root_traces_extra(const results *found, plot *figure);
void figure_eigenvalues(const results *found, plot *figure);
void figure_readings(const results *found, plot *figure);
void figure_bounds(const results *found, plot *figure);
void figure_matched_loss(const results *found, plot *figure);
void figure_final_values(const results *found, plot *figure);

#endif
