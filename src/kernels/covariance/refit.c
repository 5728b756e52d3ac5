#include "kernels/covariance/refit.h"

#define LOWERED(q)                                                                 \
  (is_positive(scale[q]) && scale[q] == scaled_by(\at(scale[q], Pre), sizes[q]) && \
   sums[q] == scaled_by(\at(sums[q], Pre), sizes[q]))

/*@ requires \valid(SPAN(sizes, d)) && \valid(SPAN(scale, d)) && \valid(SPAN(sums, d));
    requires \separated(SPAN(sizes, d), SPAN(scale, d), SPAN(sums, d));
    requires \forall integer j; 0 <= j < d ==> is_positive(scale[j]);
    assigns sizes[0 .. d - 1], scale[0 .. d - 1], sums[0 .. d - 1];
    ensures \forall integer q; 0 <= q < d ==> LOWERED(q); */
static void lower_scales(size_t d, double *sizes, double *scale, double *sums) {
  /*@ loop invariant 0 <= j <= d;
      loop invariant done: \forall integer q; 0 <= q < j ==> LOWERED(q);
      loop invariant kept: \forall integer q; j <= q < d ==>
        scale[q] == \at(scale[q], Pre) && sums[q] == \at(sums[q], Pre);
      loop assigns j, sizes[0 .. d - 1], scale[0 .. d - 1], sums[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double old = scale[j], lowered = is_outgrown(sizes[j], old) ? unit_scale(sizes[j]) : old;
    //@ assert old > 0 && lowered > 0;
    double ratio = lowered / old, sum = sums[j] * ratio;
    //@ assert lowered == scaled_by(old, ratio) && sum == scaled_by(sums[j], ratio);
    scale[j] = lowered;
    sizes[j] = ratio;
    sums[j] = sum;
  }
}

#define SCALED(p, q)                                                                             \
  (AT(products, d, p, q) == \at(scaled_by(scaled_by(AT(products, d, p, q), ratio[p]), ratio[q]), \
                                Pre))
#define KEPT(p, q) (AT(products, d, p, q) == \at(AT(products, d, p, q), Pre))

/*@ requires order(d) && \valid_read(SPAN(ratio, d)) && \valid(SQUARE(products, d));
    requires \separated(SPAN(ratio, d), SQUARE(products, d));
    assigns products[CELLS(d, d)];
    ensures \forall integer p, q; 0 <= q <= p < d ==> SCALED(p, q); */
ANISO_VECTORIZED
static void scale_products(size_t d, const double *ratio, double *restrict products) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant done: \forall integer p, q; 0 <= q <= p < i ==> SCALED(p, q);
      loop invariant kept: \forall integer p, q; i <= p < d && 0 <= q <= p ==> KEPT(p, q);
      loop assigns i, products[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant done: \forall integer p, q; 0 <= q <= p < d ==>
          p < i || (p == i && q < j) ==> SCALED(p, q);
        loop invariant kept: \forall integer p, q; 0 <= q <= p < d ==>
          p > i || (p == i && q >= j) ==> KEPT(p, q);
        loop assigns j, products[CELLS(d, d)];
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      size_t e = idx(d, d, i, j);
      products[e] = products[e] * ratio[i] * ratio[j];
    }
}

void aniso_refit(size_t d, double *sizes, double *scale, double *sums, double *products) {
  lower_scales(d, sizes, scale, sums);
  scale_products(d, sizes, products);
}
