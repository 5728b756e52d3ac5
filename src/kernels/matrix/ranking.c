#include "kernels/matrix/ranking.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"

/* How far the root of each eigenvalue stands out from the deviations along its direction. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid_read(SQUARE(v, d));
    requires \valid_read(SPAN(roots, d)) && \valid(SPAN(deviations, d)) && \valid(SPAN(scores, d));
    requires \separated(\union(SQUARE(a, d), SQUARE(v, d), SPAN(roots, d)), SPAN(deviations, d),
                        SPAN(scores, d));
    assigns *SPAN(deviations, d), *SPAN(scores, d);
    ensures scores: \forall integer p; 0 <= p < d ==>
      is_same(scores[p], prominence_of{Pre}(a, v, roots, d, p)); */
static void score_directions(size_t d, const double *a, const double *v, const double *roots,
                             double *deviations, double *scores) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer q; 0 <= q < i ==>
        is_same(deviations[q], deviation_of{Pre}(a, d, q));
      loop assigns i, *SPAN(deviations, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) deviations[i] = real_sqrt(real_abs(a[idx(d, d, i, i)]));
  /*@ loop invariant 0 <= p <= d;
      loop invariant \forall integer q; 0 <= q < p ==>
        is_same(scores[q], prominence_of{Pre}(a, v, roots, d, q));
      loop assigns p, *SPAN(scores, d);
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    double reach = 0, on_constants = 0;
    /*@ loop invariant 0 <= i <= d;
        loop invariant reach: reach == deviation_met{Pre}(a, v, d, p, i);
        loop invariant constants: on_constants == weight_on_constants{Pre}(a, v, d, p, i);
        loop assigns i, reach, on_constants;
        loop variant d - i; */
    for (size_t i = 0; i < d; i++) {
      double component = v[idx(d, d, p, i)], deviation = deviations[i];
      //@ assert \let s = p; \let t = i; component == \at(AT(v, d, s, t), Pre);
      //@ assert deviation == deviation_of{Pre}(a, d, i);
      reach = greater(reach, real_abs(component) * deviation);
      if (deviation <= 0) on_constants += component * component;
    }
    //@ assert \let s = p; roots[p] == \at(roots[s], Pre);
    scores[p] = on_constants < 0.5 ? roots[p] / reach : 0;
  }
}

void aniso_keep_support(size_t d, const double *a, const double *v, const double *roots,
                        size_t rank, double *kept, double *scores) {
  if (rank >= d) {
    aniso_copy(d, roots, kept);
    return;
  }
  double faint = (double)d * 0x1p-24 * roots[0];
  //@ assert faint == faint_root(d, roots[0]);
  score_directions(d, a, v, roots, kept, scores);
  /*@ loop invariant 0 <= p <= d;
      loop invariant \forall integer q; 0 <= q < p ==>
        is_same(kept[q], kept_root{Pre}(a, v, roots, d, rank, q));
      loop assigns p, *SPAN(kept, d);
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    size_t ahead = 0;
    /*@ loop invariant 0 <= ahead <= q <= d;
        loop invariant ahead: ahead == more_prominent{Pre}(a, v, roots, d, p, q);
        loop assigns q, ahead;
        loop variant d - q; */
    for (size_t q = 0; q < d; q++)
      if (scores[q] > scores[p]) ahead++;
    //@ assert \let s = p; roots[p] == \at(roots[s], Pre);
    kept[p] = ahead >= rank && roots[p] <= faint ? 0 : roots[p];
  }
}

bool aniso_support_can_overflow(size_t d, const double *a, double power) {
  /*@ loop invariant 0 <= i <= d;
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double variance = a[idx(d, d, i, i)];
    if (variance > 0 && real_pow(0x1p-26 * real_sqrt(variance), power) > 0x1p500) return true;
  }
  return false;
}
