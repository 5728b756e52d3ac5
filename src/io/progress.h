/* A line on the terminal for a file that takes over a second. */
#ifndef IO_PROGRESS_H
#define IO_PROGRESS_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
  bool wanted, shown;
  double due;
} io_progress;

/* Nothing is shown unless standard error is a terminal, and `stream` is not. */
io_progress io_progress_start(FILE *stream);

/* `done` of `total`, in any unit; or `done` bytes if the total is 0. */
void io_progress_show(io_progress *progress, const char *verb, double done, double total);

void io_progress_erase(io_progress *progress);

#endif
