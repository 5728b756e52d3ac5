/* The root without eigenvectors. Reduce A = Q T Qᵀ to tridiagonal form, and sum shifted inverses of
   T to its root (poles.c). A^½ is Q T^½ Qᵀ or, with a Cholesky factor U Uᵀ of T^½, (Q U) (Q U)ᵀ.
   Nothing is proved of the values: checked.c judges them. */
#include "kernels/matrix/rational.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/diagonal.h"
#include "kernels/matrix/poles.h"
#include "linalg/linalg.h"
#include "linalg/reflectors.h"

/* The sum of the squares below the diagonal. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(columns, d));
    requires \separated(SQUARE(a, d), SPAN(columns, d));
    assigns *SPAN(columns, d); */
ANISO_VECTORIZED static double lower_squares(size_t d, const double *a, double *restrict columns) {
  double sum = 0;
  aniso_fill(d, 0, columns);
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, *SPAN(columns, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= j <= i;
        loop assigns j, *SPAN(columns, d);
        loop variant i - j; */
    for (size_t j = 0; j < i; j++) columns[j] += a[idx(d, d, i, j)] * a[idx(d, d, i, j)];
  }
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, sum;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) sum += columns[j];
  return sum;
}

/* A cell of the residual can be a few times ε‖A‖, and must pass beside the least variance. The
   eigenvectors give a diagonal matrix its root exactly. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, d));
    requires \separated(SQUARE(a, d), SPAN(work, d));
    assigns *SPAN(work, d); */
static bool suits(size_t d, const double *a, diagonal_range range, double *work) {
  double below = lower_squares(d, a, work);
  double most = lesser((double)d / 4, 4) * (double)d * range.least;
  return below > 0 && 2 * below + range.squares <= most * most;
}

proposal aniso_propose_root(size_t d, const double *a, double *work) {
  double *x = work, *s = x + cells(d, d), *rest = s + cells(d, d);
  double *bands = rest + 200 * d, *tau = bands + 2 * d, *reflectors = tau + d;
  diagonal_range range = aniso_diagonal_range(d, a);
  if (!is_moderate(range) || !suits(d, a, range, rest)) return NO_PROPOSAL;
  aniso_copy(cells(d, d), a, reflectors);
  aniso_mirror_lower(d, reflectors);
  aniso_tridiagonalize(d, reflectors, range.largest, bands, s);
  if (!aniso_tridiagonal_root(d, bands, x, rest)) return NO_PROPOSAL;
  if (aniso_reflect_both_sides(d, reflectors, tau, x, s, rest)) return PROPOSED_ROOT;
  if (!aniso_cholesky(d, x, s)) return NO_PROPOSAL;
  aniso_reflect_factor(d, reflectors, tau, s, x, rest);
  return PROPOSED_FACTOR;
}
