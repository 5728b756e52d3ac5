#if defined(__GNUC__) && !defined(__clang__) && !defined(__FRAMAC__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

#include "kernels/batch/root_check.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/batch/groups.acsl"

#define SUMMED(u, k) (sum[u] == lane_dot{Pre}(b, u, i, j, k))
// clang-format off
#define STORED(condition) \
  (\forall integer u, p, q; IS_LANE(u) && 0 <= q <= p && (p < i || (p == i && (condition))) ==> \
   IN_LANE(s, p, q, u) == lane_dot{Pre}(b, u, p, q, d) && \
   IN_LANE(s, q, p, u) == lane_dot{Pre}(b, u, p, q, d))
// clang-format on
#endif

/*@ requires d <= LANE_ORDER && \valid_read(GROUP(b)) && \valid(GROUP(s));
    requires \separated(GROUP(b), GROUP(s));
    assigns *GROUP(s);
    ensures are_grams(s, b, d); */
ANISO_VECTORIZED static void gram_lanes(size_t d, const double *b, double *s) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant STORED(\false);
      loop assigns i, *GROUP(s);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant STORED(q < j);
        loop assigns j, *GROUP(s);
        loop variant i + 1 - j; */
    for (size_t j = 0; j < i + 1; j++) {
      double sum[LANES];
      /*@ loop invariant 0 <= l <= LANES;
          loop invariant \forall integer u; 0 <= u < l ==> is_zero(sum[u]);
          loop assigns l, sum[0 .. LANES - 1];
          loop variant LANES - l; */
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) sum[l] = 0;
      //@ assert input: same_group{Pre, Here}(b);
      /*@ loop invariant 0 <= k <= d;
          loop invariant \forall integer u; IS_LANE(u) ==> SUMMED(u, k);
          loop assigns k, sum[0 .. LANES - 1];
          loop variant d - k; */
      for (size_t k = 0; k < d; k++) {
        /*@ loop invariant 0 <= l <= LANES;
            loop invariant done: \forall integer u; 0 <= u < l ==> SUMMED(u, k + 1);
            loop invariant rest: \forall integer u; l <= u < LANES ==> SUMMED(u, k);
            loop assigns l, sum[0 .. LANES - 1];
            loop variant LANES - l; */
        ANISO_ROLLED
        for (size_t l = 0; l < LANES; l++) {
          sum[l] = plus_product(sum[l], b[spot_of(k, i, l)], b[spot_of(k, j, l)]);
          //@ assert step: SUMMED(l, k + 1);
        }
      }
      /*@ loop invariant 0 <= l <= LANES;
          loop invariant STORED(q < j || (q == j && u < l));
          loop assigns l, *GROUP(s);
          loop variant LANES - l; */
      ANISO_INDEPENDENT
      ANISO_ROLLED
      for (size_t l = 0; l < LANES; l++) {
        s[spot_of(i, j, l)] = sum[l];
        s[spot_of(j, i, l)] = sum[l];
      }
    }
  }
  //@ assert input: same_group{Pre, Here}(b);
}

void aniso_gram_lanes(size_t d, const double *b, double *s) { gram_lanes(d, b, s); }
