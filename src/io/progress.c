#include "io/progress.h"

#include <time.h>
#include <unistd.h>

static const double FIRST_DELAY = 1, INTERVAL = 0.2;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

io_progress io_progress_start(FILE *stream) {
  return (io_progress){.wanted = isatty(STDERR_FILENO) && !isatty(fileno(stream)),
                       .due = now() + FIRST_DELAY};
}

void io_progress_show(io_progress *progress, const char *verb, double done, double total) {
  if (!progress->wanted || now() < progress->due) return;
  progress->due = now() + INTERVAL;
  progress->shown = true;
  /* The cursor goes back, so that a note replaces the line. */
  fprintf(stderr, "%s: %.0f%s\033[K\r", verb, total > 0 ? 100 * done / total : done / 1e6,
          total > 0 ? "%" : " MB");
}

void io_progress_erase(io_progress *progress) {
  if (progress->shown) fputs("\033[K", stderr);
  progress->shown = false;
}
