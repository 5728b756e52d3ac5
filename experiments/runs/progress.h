/* Progress and time left, on standard error: one line redrawn on a terminal, else a log. */
#ifndef LAB_PROGRESS_H
#define LAB_PROGRESS_H

#include <stdbool.h>

typedef struct {
  double started, shown; /* in seconds */
  double start_share;    /* what earlier jobs had done */
  bool terminal;
} progress;

progress progress_start(double share);

/* True if it is time for another line. */
bool progress_due(const progress *meter);

/* Prints "WHAT: 42%, about 3 min 10 s left". */
void progress_show(progress *meter, const char *what, double share);

/* Prints "WHAT: done in 7 min 5 s". */
void progress_finish(const progress *meter, const char *what);

#endif
