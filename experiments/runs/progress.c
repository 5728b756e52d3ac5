#include "runs/progress.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

#include "program/error.h"

progress progress_start(double share) {
  double now = omp_get_wtime();
  return (progress){now, now, share, isatty(STDERR_FILENO) == 1};
}

bool progress_due(const progress *meter) {
  /* A log gets a line after a second, and then ever more rarely, down to one a minute. */
  double pause = meter->terminal ? 0.5 : fmin(60, 1 + (meter->shown - meter->started) / 4);
  return omp_get_wtime() - meter->shown >= pause;
}

static void progress_duration(double seconds, char *text, size_t size) {
  long whole = lround(fmin(seconds, 1e9));
  if (whole >= 3600) {
    snprintf(text, size, "%ld h %ld min", whole / 3600, whole % 3600 / 60);
  } else if (whole >= 60) {
    snprintf(text, size, "%ld min %ld s", whole / 60, whole % 60);
  } else {
    snprintf(text, size, "%ld s", whole);
  }
}

void progress_show(progress *meter, const char *what, double share) {
  meter->shown = omp_get_wtime();
  double gained = share - meter->start_share;
  char duration[64], left[96] = "";
  if (gained > 0) {
    progress_duration((meter->shown - meter->started) * (1 - share) / gained, duration,
                      sizeof duration);
    snprintf(left, sizeof left, ", about %s left", duration);
  }
  if (meter->terminal) {
    /* The cursor returns to the start, so that the next message replaces this line. */
    fprintf(stderr, "\033[K%s: %.0f%%%s\r", what, floor(100 * share), left);
  } else {
    io_note("%s: %.0f%%%s", what, floor(100 * share), left);
  }
}

void progress_finish(const progress *meter, const char *what) {
  char taken[64];
  progress_duration(omp_get_wtime() - meter->started, taken, sizeof taken);
  if (meter->terminal) fputs("\033[K", stderr);
  io_note("%s: done in %s", what, taken);
}
