#include "dynamics/single.h"

/* LAPACK's workspace for each row of the Gram matrix: room for its widest block. */
enum { SOLVER_WORK = 66 };

size_t single_workspace(size_t count, size_t dimension) {
  return (dimension + count * (dimension + count + 1 + SOLVER_WORK)) / 2 + 1;
}

#ifdef LAB_WITHOUT_LAPACK

bool single_spectrum(workbench *bench, size_t count, size_t group, size_t *rank) {
  (void)bench, (void)count, (void)group;
  *rank = 0;
  return false;
}

#else

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

static void centre(const float *rows, size_t count, size_t dimension, float *mean, float *centred) {
  memset(mean, 0, dimension * sizeof *mean);
  for (size_t r = 0; r < count; r++) {
    for (size_t i = 0; i < dimension; i++) mean[i] += rows[r * dimension + i];
  }
  for (size_t r = 0; r < count; r++) {
    for (size_t i = 0; i < dimension; i++) {
      centred[r * dimension + i] = rows[r * dimension + i] - mean[i] / (float)count;
    }
  }
}

bool single_spectrum(workbench *bench, size_t count, size_t group, size_t *rank) {
  /* The library shuns an OpenBLAS that is known to compute wrongly. */
  if (strcmp(aniso_backend(), "openblas") != 0) return false;
  float *centred = (float *)bench->work, *gram = centred + count * bench->dimension;
  float *values = gram + count * count, *mean = values + count, *work = mean + bench->dimension;
  int n = (int)count, d = (int)bench->dimension;
  centre(bench->chunk, count, bench->dimension, mean, centred);
  cblas_ssyrk(CblasColMajor, CblasLower, CblasTrans, n, d, (float)group / (float)(count - 1),
              centred, d, 0, gram, n);
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(gram[i * count + i])) return false;
  }
  if (LAPACKE_ssyev_work(LAPACK_COL_MAJOR, 'N', 'L', n, gram, n, values, work, n * SOLVER_WORK)) {
    return false;
  }
  *rank = 0;
  for (size_t i = 0; i < count; i++) {
    bench->values[i] = values[count - 1 - i];
    *rank += bench->values[i] > (double)count * FLT_EPSILON * bench->values[0];
  }
  return true;
}

#endif
