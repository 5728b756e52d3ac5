/* gcc would fuse two steps of the sum over terms, and then fail to keep the sums in vectors. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "linalg/portable/update.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/frames.acsl"
#endif
#ifdef ANISO_ROUNDING
#include "proofs/lemmas/linalg/size_frames.acsl"
#endif

/* Four AVX-512 registers: enough independent sums to hide the latency of an addition. */
#define WIDEST 32

#define PRODUCT(L, j, t) product{L}(flip, m, n, k, a, b, i, j, t)
#define SIZE(L, j, t) product_size{L}(flip, m, n, k, a, b, i, j, t)
#define HOLDS(j, t) SUMMED(sum[(j)-first], PRODUCT(Pre, j, t), SIZE(Pre, j, t), t)
#define UPDATED(j) TOOK_PRODUCT(i, j, terms)

/* `width` is a constant at every call, so the sums stay in registers. */
/*@ requires product_shapes(flip, m, n, k) && i < m && terms <= k;
    requires width <= WIDEST && first + width <= n;
    requires \valid_read(a + (0 .. left_cells(flip, m, k) - 1));
    requires \valid_read(b + CELLS(k, n)) && \valid(c + CELLS(m, n));
    assigns c[CELLS(m, n)];
    ensures kept: kept_outside{Pre, Post}(c, m, n, i, first, first + width);
    ensures strip: \forall integer j; first <= j < first + width ==> UPDATED(j); */
ANISO_INLINE void update_strip(bool flip, size_t m, size_t n, size_t k, const double *a,
                               const double *b, size_t i, size_t first, size_t width, size_t terms,
                               int mode, double *c) {
  double sum[WIDEST];
  /*@ loop invariant 0 <= l <= width;
      loop invariant \forall integer u; 0 <= u < l ==> is_zero(sum[u]);
      loop assigns l, sum[0 .. WIDEST - 1];
      loop variant width - l; */
  for (size_t l = 0; l < width; l++) sum[l] = 0;
  /*@ loop invariant 0 <= t <= terms;
      loop invariant sums: \forall integer j; first <= j < first + width ==> HOLDS(j, t);
      loop assigns t, sum[0 .. WIDEST - 1];
      loop variant terms - t; */
  for (size_t t = 0; t < terms; t++) {
    double weight = a[flip ? idx(k, m, t, i) : idx(m, k, i, t)];
    /*@ assert step: \forall integer j;
          PRODUCT(Here, j, t + 1) == mac(PRODUCT(Here, j, t), weight, AT(b, n, t, j)); */
    /*@ assert size: IF_ROUNDED(\forall integer j;
          SIZE(Here, j, t + 1) == with_term(SIZE(Here, j, t), weight, AT(b, n, t, j))); */
    /*@ loop invariant 0 <= l <= width;
        loop invariant done: \forall integer j; first <= j < first + l ==> HOLDS(j, t + 1);
        loop invariant rest: \forall integer j; first + l <= j < first + width ==> HOLDS(j, t);
        loop assigns l, sum[0 .. WIDEST - 1];
        loop variant width - l; */
    ANISO_ROLLED
    for (size_t l = 0; l < width; l++)
      sum[l] = add_product(sum[l], weight, b[idx(k, n, t, first + l)]);
  }
  /*@ loop invariant 0 <= l <= width;
      loop invariant kept: kept_outside{Pre, Here}(c, m, n, i, first, first + l);
      loop invariant done: \forall integer j; first <= j < first + l ==> UPDATED(j);
      loop assigns l, c[CELLS(m, n)];
      loop variant width - l; */
  ANISO_ROLLED
  for (size_t l = 0; l < width; l++) {
    size_t e = idx(m, n, i, first + l);
    c[e] = update_cell(mode, c[e], sum[l]);
  }
}

/* Updates the widest strip that starts at `first` and stays before `end`, and returns its end. */
/*@ requires product_shapes(flip, m, n, k) && i < m && terms <= k && first < end <= n;
    requires \valid_read(a + (0 .. left_cells(flip, m, k) - 1));
    requires \valid_read(b + CELLS(k, n)) && \valid(c + CELLS(m, n));
    assigns c[CELLS(m, n)];
    ensures first < \result <= end;
    ensures kept: kept_outside{Pre, Post}(c, m, n, i, first, \result);
    ensures strip: \forall integer j; first <= j < \result ==> UPDATED(j); */
ANISO_VECTORIZED static size_t update_widest(bool flip, size_t m, size_t n, size_t k,
                                             const double *a, const double *b, size_t i,
                                             size_t first, size_t end, size_t terms, int mode,
                                             double *c) {
#define TRY_STRIP(width)                                                \
  if (end - first >= (width)) {                                         \
    update_strip(flip, m, n, k, a, b, i, first, width, terms, mode, c); \
    return first + (width);                                             \
  }
  TRY_STRIP(WIDEST)
  TRY_STRIP(24)
  TRY_STRIP(16)
  TRY_STRIP(8)
  TRY_STRIP(4)
  update_strip(flip, m, n, k, a, b, i, first, 1, terms, mode, c);
  return first + 1;
}

void aniso_update_row(bool flip, size_t m, size_t n, size_t k, const double *a, const double *b,
                      size_t i, size_t end, size_t terms, int mode, double *c) {
  /*@ loop invariant 0 <= first <= end;
      loop invariant kept: kept_outside{Pre, Here}(c, m, n, i, 0, first);
      loop invariant done: \forall integer j; 0 <= j < first ==> UPDATED(j);
      loop assigns first, c[CELLS(m, n)];
      loop variant end - first; */
  for (size_t first = 0; first < end;) {
    //@ assert a_kept: flip ? unchanged{Pre, Here}(a, k, m) : unchanged{Pre, Here}(a, m, k);
    //@ assert b_kept: unchanged{Pre, Here}(b, terms, n);
    /*@ assert same: \forall integer j; 0 <= j < n ==>
          PRODUCT(Here, j, terms) == PRODUCT(Pre, j, terms); */
    /*@ assert sizes: IF_ROUNDED(\forall integer j; 0 <= j < n ==>
          SIZE(Here, j, terms) == SIZE(Pre, j, terms)); */
    first = update_widest(flip, m, n, k, a, b, i, first, end, terms, mode, c);
  }
}
