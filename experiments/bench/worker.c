/* worker WORK N D K INPUT ANSWER

   For each count on standard input, runs WORK that often and prints the seconds taken. At the end
   of the input it writes the answer. Both files hold raw doubles. */
#include "bench/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

static _Noreturn void fail(const char *what, const char *why) {
  fprintf(stderr, "worker: %s: %s\n", what, why);
  exit(1);
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (!memory) fail("allocation", "out of memory");
  return memory;
}

static double *read_doubles(const char *path) {
  struct stat facts;
  FILE *file = fopen(path, "rb");
  if (!file || fstat(fileno(file), &facts) != 0) fail(path, "cannot be opened");
  size_t count = (size_t)facts.st_size / sizeof(double);
  double *values = allocate(count, sizeof *values);
  if (fread(values, sizeof *values, count, file) != count) fail(path, "cannot be read");
  fclose(file);
  return values;
}

static void write_doubles(const char *path, const double *values, size_t count) {
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(values, sizeof *values, count, file) != count || fclose(file) != 0) {
    fail(path, "cannot be written");
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void serve(const bench_work *work, const problem *p) {
  char line[32];
  while (fgets(line, sizeof line, stdin)) {
    size_t repeats = strtoul(line, NULL, 10);
    double start = now();
    for (size_t i = 0; i < repeats; i++) {
      aniso_status status = work->run(p);
      if (status != ANISO_OK) fail(work->name, aniso_strerror(status));
    }
    printf("%.9f\n", now() - start);
    fflush(stdout);
  }
}

int main(int argc, char **argv) {
  if (argc == 1) {
    print_version();
    return 0;
  }
  if (argc != 7) fail("usage", "worker WORK N D K INPUT ANSWER");
  const bench_work *work = find_work(argv[1]);
  if (!work) fail(argv[1], "no such work");
  static problem p;
  p.n = strtoul(argv[2], NULL, 10);
  p.d = strtoul(argv[3], NULL, 10);
  p.k = strtoul(argv[4], NULL, 10);
  p.input = read_doubles(argv[5]);
  work->prepare(&p);
  p.answer = allocate(p.answer_size, sizeof(double));
  p.work = allocate(p.work_size, sizeof(double));
  serve(work, &p);
  if (work->finish) work->finish(&p);
  write_doubles(argv[6], p.answer, p.answer_size);
  return 0;
}
