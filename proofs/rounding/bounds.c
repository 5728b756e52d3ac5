/* The rounding errors of the portable dot product and of Cholesky, wherever the result is finite.
   The shipped source is proved again here, and these two functions spell out what it gives. */
#include "linalg/portable/cholesky.c"  // NOLINT(bugprone-suspicious-include)

/* |fl(x·y) - x·y| ≤ γ(k + 1) (|x|·|y| + 2^-1020). */
/*@ requires shape(m, k) && shape(n, k) && i < m && j < n;
    requires \valid_read(a + CELLS(m, k)) && \valid_read(b + CELLS(n, k));
    assigns \nothing;
    ensures dot_error: in_range(\result) ==> mag(\result - row_dot(a, b, k, i, j, k)) <=
      gamma(k + 1) * (abs_row_dot(a, b, k, i, j, k) + ANISO_TINY); */
double rounded_dot(size_t m, size_t n, size_t k, const double *a, const double *b, size_t i,
                   size_t j) {
  return dot_rows(m, n, k, a, b, i, j, k);
}

#define ERROR(i, j) mag(INPUT(i, j) - row_dot(l, l, n, i, j, (j) + 1))
#define SIZE(i, j) with_underflow(abs_row_dot(l, l, n, i, j, (j) + 1), AT(l, n, j, j))
#define FINITE(i, j) (in_range(AT(l, n, i, j)) && in_range(AT(l, n, j, j)))
#define TERMS (n < 3 ? 3 : n)

/* |A - L Lᵀ| ≤ γ(max(n, 3)) (|L| |L|ᵀ + 2^-1020 (2 + l_jj)) in each cell (i, j), whenever the
   factorisation runs to its end. */
/*@ requires order(n) && \valid_read(a + CELLS(n, n)) && \valid(l + CELLS(n, n));
    requires \separated(a + CELLS(n, n), l + CELLS(n, n));
    assigns l[CELLS(n, n)];
    ensures lower: \result ==> lower_triangular(l, n) && positive_diagonal(l, n);
    ensures cholesky_error: \result ==> \forall integer i, j; 0 <= j <= i < n && FINITE(i, j) ==>
      ERROR(i, j) <= gamma(TERMS) * SIZE(i, j); */
bool rounded_cholesky(size_t n, const double *a, double *l) {
  if (factor(n, a, l) < n) return false;
  /*@ assert final: \forall integer i, j; 0 <= j <= i < n ==> is_final(l, n, j, j, INPUT(j, j)) &&
        is_final(l, n, i, j, INPUT(i, j)); */
  /*@ assert last: \forall integer i, j; 0 <= j <= i < n ==>
        row_dot(l, l, n, i, j, j + 1) ==
          mac(row_dot(l, l, n, i, j, j), AT(l, n, i, j), AT(l, n, j, j)) &&
        abs_row_dot(l, l, n, i, j, j + 1) ==
          with_term(abs_row_dot(l, l, n, i, j, j), AT(l, n, i, j), AT(l, n, j, j)); */
  /*@ assert sizes: \forall integer i, j; 0 <= j <= i < n ==>
        sized(abs_row_dot(l, l, n, i, j, j + 1), AT(l, n, j, j)); */
  /*@ assert cells: \forall integer i, j; 0 <= j <= i < n && FINITE(i, j) ==>
        SIZE(i, j) >= 0 && ERROR(i, j) <= column_gamma(j) * SIZE(i, j); */
  /*@ assert levels: \forall integer j; 0 <= j < n ==>
        counts(j < 2 ? 3 : j + 1, TERMS) ==> column_gamma(j) <= gamma(TERMS); */
  /*@ assert looser: \forall integer i, j; 0 <= j <= i < n ==>
        loosens(ERROR(i, j), SIZE(i, j), column_gamma(j), gamma(TERMS)) ==>
        ERROR(i, j) <= gamma(TERMS) * SIZE(i, j); */
  return true;
}
