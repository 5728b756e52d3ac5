/* A compiled contender of the benchmark: worker.c runs one of the `works` linked with it. */
#ifndef ANISO_BENCH_WORKER_H
#define ANISO_BENCH_WORKER_H

#include <stddef.h>

#include "aniso/status.h"

/* inputs.py lays out each work's input, and says what n, d and k count. */
typedef struct {
  size_t n, d, k;
  const double *input;
  double *answer, *work;
  size_t answer_size, work_size;
} problem;

typedef struct {
  const char *name;
  void (*prepare)(problem *p);           /* sets the two sizes; not timed */
  aniso_status (*run)(const problem *p); /* timed */
  void (*finish)(const problem *p);      /* if not null, fills the answer; not timed */
} bench_work;

/* The work of that name, or null. */
ANISO_LINKAGE const bench_work *find_work(const char *name);

/* One line that names the libraries behind the works. */
ANISO_LINKAGE void print_version(void);

/* Zeroed memory that lasts until the program ends, which it does at once if there is none. */
ANISO_LINKAGE void *allocate(size_t count, size_t size);

#endif
