/* The matrix is BᵀB, with each row of B a direction times the root of its level: half the work of a
   general product. Its diagonal is summed from the levels themselves, so that the root of
   diag(4, 9) is diag(2, 3) to the last bit. */
#include "kernels/common/assemble.h"

#include "kernels/common/arrays.h"
#include "linalg/scalar.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/assemble.acsl"
#endif

/*@ requires shape(k, n) && all_at_least(levels, k, base);
    requires \valid_read(u + CELLS(k, n)) && \valid_read(levels + (0 .. k - 1));
    requires \valid(b + CELLS(k, n));
    requires \separated(b + CELLS(k, n), u + CELLS(k, n));
    requires \separated(b + CELLS(k, n), levels + (0 .. k - 1));
    assigns b[CELLS(k, n)];
    ensures root_scaled{Pre, Post}(u, n, levels, base, b, k); */
ANISO_VECTORIZED static void scale_directions(size_t k, size_t n, const double *u,
                                              const double *levels, double base, double *b) {
  /*@ loop invariant 0 <= t <= k && root_scaled{Pre, Here}(u, n, levels, base, b, t);
      loop assigns t, b[CELLS(k, n)];
      loop variant k - t; */
  for (size_t t = 0; t < k; t++) {
    double root = real_sqrt(levels[t] - base);
    //@ assert \let p = t; root == \sqrt(\at(levels[p], Pre) - base);
    /*@ loop invariant 0 <= j <= n;
        loop invariant \forall integer p, q; 0 <= p && 0 <= q < n ==> p < t || (p == t && q < j) ==>
          times_root(\at(levels[p], Pre) - base, \at(AT(u, n, p, q), Pre), AT(b, n, p, q));
        loop assigns j, b[CELLS(k, n)];
        loop variant n - j; */
    for (size_t j = 0; j < n; j++) {
      size_t e = idx(k, n, t, j);
      b[e] = root * u[e];
    }
  }
}

/*@ requires shape(k, n) && \valid_read(u + CELLS(k, n)) && \valid_read(levels + (0 .. k - 1));
    requires \valid(sums + (0 .. n - 1));
    requires \separated(sums + (0 .. n - 1), u + CELLS(k, n));
    requires \separated(sums + (0 .. n - 1), levels + (0 .. k - 1));
    assigns sums[0 .. n - 1];
    ensures \forall integer q; 0 <= q < n ==>
      sums[q] == spectral_sum{Pre}(u, n, levels, base, q, q, k); */
ANISO_VECTORIZED static void diagonal_sums(size_t k, size_t n, const double *u,
                                           const double *levels, double base, double *sums) {
  aniso_fill(n, 0, sums);
  /*@ loop invariant 0 <= t <= k;
      loop invariant \forall integer q; 0 <= q < n ==>
        sums[q] == spectral_sum{Pre}(u, n, levels, base, q, q, t);
      loop assigns t, sums[0 .. n - 1];
      loop variant k - t; */
  for (size_t t = 0; t < k; t++) {
    double weight = levels[t] - base;
    /*@ loop invariant 0 <= j <= n;
        loop invariant done: \forall integer q; 0 <= q < j ==>
          sums[q] == spectral_sum{Pre}(u, n, levels, base, q, q, t + 1);
        loop invariant waiting: \forall integer q; j <= q < n ==>
          sums[q] == spectral_sum{Pre}(u, n, levels, base, q, q, t);
        loop assigns j, sums[0 .. n - 1];
        loop variant n - j; */
    for (size_t j = 0; j < n; j++) {
      double x = u[idx(k, n, t, j)];
      /*@ assert step: spectral_sum{Pre}(u, n, levels, base, j, j, t + 1) ==
            mac(spectral_sum{Pre}(u, n, levels, base, j, j, t), weight * x, x); */
      sums[j] += weight * x * x;
    }
  }
}

/*@ requires shape(n, n) && \valid(out + CELLS(n, n)) && \valid_read(sums + (0 .. n - 1));
    requires \separated(out + CELLS(n, n), sums + (0 .. n - 1));
    assigns out[CELLS(n, n)];
    ensures \forall integer p, q; 0 <= p < n && 0 <= q < n ==>
      AT(out, n, p, q) == (p == q ? \old(sums[p]) + base : \old(AT(out, n, p, q))); */
static void set_diagonal(size_t n, const double *sums, double base, double *out) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant \forall integer p, q; 0 <= p < n && 0 <= q < n ==> AT(out, n, p, q) ==
        (p == q && p < i ? \at(sums[p], Pre) + base : \at(AT(out, n, p, q), Pre));
      loop assigns i, out[CELLS(n, n)];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) out[idx(n, n, i, i)] = sums[i] + base;
}

void aniso_assemble(size_t k, size_t n, const double *u, const double *levels, double base,
                    double *out, double *work) {
  double *sums = work + cells(k, n);
  diagonal_sums(k, n, u, levels, base, sums);
  //@ ghost Summed:;
  scale_directions(k, n, u, levels, base, work);
  //@ assert kept: unchanged{Pre, Summed}(u, k, n) && unchanged{Pre, Summed}(levels, k);
  //@ assert scaled: root_scaled{Pre, Here}(u, n, levels, base, work, k);
  aniso_syrk_columns(n, k, work, ANISO_STORE, out);
  /*@ assert lower: \forall integer i, j; 0 <= j <= i < n ==>
        AT(out, n, i, j) == spectral_sum{Pre}(u, n, levels, base, i, j, k); */
  set_diagonal(n, sums, base, out);
  /*@ assert with_base: \forall integer i, j; 0 <= j <= i < n ==>
        AT(out, n, i, j) == spectral_cell{Pre}(u, n, levels, base, i, j, k); */
  aniso_mirror_lower(n, out);
}
