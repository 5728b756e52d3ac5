#include "kernels/spectrum/gram.h"

#include "kernels/common/arrays.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/basis.acsl"
#include "proofs/lemmas/spectrum/orthonormal.acsl"
#endif

/*@ requires order(r) && \valid_read(SQUARE(a, r)) && descending_diagonal(a, r);
    requires \valid(SPAN(diagonal, r)) && \separated(SQUARE(a, r), SPAN(diagonal, r));
    assigns *SPAN(diagonal, r);
    ensures sorted: descending(diagonal, r);
    ensures read: is_diagonal_of(diagonal, a, r); */
static void read_diagonal(size_t r, const double *a, double *diagonal) {
  /*@ loop invariant 0 <= i <= r;
      loop invariant \forall integer p; 0 <= p < i ==> diagonal[p] == \at(AT(a, r, p, p), Pre);
      loop assigns i, *SPAN(diagonal, r);
      loop variant r - i; */
  for (size_t i = 0; i < r; i++) diagonal[i] = a[idx(r, r, i, i)];
}

bool aniso_gram_eigen(size_t m, size_t d, size_t r, bool relative, double *eigenvalues,
                      double *room) {
  //@ assert lies_within(r, r, m, m);
  double *matrix = MATRIX, *vectors = VECTORS, *work = EIGEN_WORK;
  aniso_mirror_lower(r, matrix);
  /*@ assert mirrored: \forall table a;
        holds_lower{Pre}(matrix, a, r) && is_transpose(a, a, r, r) ==>
        holds_table(matrix, a, r, r); */
  if (!aniso_eigen(r, matrix, relative, vectors, work)) return false;
  //@ ghost Solved:;
  /*@ assert solved: \forall table a; holds_lower{Pre}(matrix, a, r) && is_transpose(a, a, r, r) ==>
        solved_for(vectors, matrix, a, r); */
  read_diagonal(r, matrix, eigenvalues);
  //@ assert still: rows_copied{Solved, Here}(matrix, matrix, r, r);
  //@ assert kept: rows_copied{Solved, Here}(vectors, vectors, r, r);
  return true;
}

void aniso_copy_rows(size_t k, size_t d, const double *from, double *to) {
  aniso_copy(cells(k, d), from, to);
}

size_t aniso_possible_rank(size_t n, size_t d, const double *room) {
  size_t varying = 0;
  /*@ loop invariant 0 <= varying <= j <= d;
      loop assigns j, varying;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++)
    if (SPREADS[j] > 0) varying++;
  return varying < n ? varying : n - 1;
}

/* The squared length of the mean, without the constant columns. */
/*@ requires d <= ANISO_MAX_CELLS && \valid_read(FRAME);
    assigns \nothing; */
static double mean_squares(size_t d, const double *room) {
  double sum = 0;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, sum;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double mean = SPREADS[j] > 0 ? (ORIGINS[j] + SHIFTS[j]) * SCALES[j] : 0;
    sum += mean * mean;
  }
  return sum;
}

bool aniso_gram_resolves(size_t n, size_t d, size_t m, size_t count, double precision,
                         const double *eigenvalues, const double *room) {
  if (count == 0) return true;
  double trace = 0, last = eigenvalues[count - 1], spread = 8 * (double)m;
  /*@ loop invariant 0 <= i <= count;
      loop assigns i, trace;
      loop variant count - i; */
  for (size_t i = 0; i < count; i++) trace += eigenvalues[i];
  double offset = real_sqrt(real_abs((double)n * mean_squares(d, room)));
  double noise = aniso_rounding_noise(n, m, precision, real_sqrt(real_abs(trace)), offset);
  return last * spread * spread >= eigenvalues[0] && last > noise * noise;
}

void aniso_restore_units(size_t m, const double *units, double *a) {
  /*@ loop invariant 0 <= i <= m;
      loop assigns i, *SQUARE(a, m);
      loop variant m - i; */
  for (size_t i = 0; i < m; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop assigns j, *SQUARE(a, m);
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) a[idx(m, m, i, j)] *= units[i] * units[j];
}
