/* The seam forms L Lᵀ. No cell of |L| |L|ᵀ exceeds the largest on its diagonal, so that one bounds
   the product's error throughout. */
#include "kernels/certificate/gram_gap.h"

#include "kernels/candidate/scalar.h"
#include "kernels/certificate/outward.h"
#include "linalg/portable/portable.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/gap_squares.acsl"
#include "proofs/lemmas/certificate/gram_sizes.acsl"
#include "proofs/lemmas/linalg/frames.acsl"
#endif

/* |(x + y) / 2 - g - c|, short of a few roundings of the result. Subtracting g first keeps them
   small beside the gap, not just beside the cells. */
/*@ assigns \nothing;
    ensures in_range(\result) ==> in_range(g) && roughly_within(x, y, g, c, \result); */
ANISO_INLINE double rough_gap(double x, double y, double g, double c) {
  double first = fl_sub(x, g), second = fl_sub(y, g), sum = fl_add(first, second);
  double mean = fl_mul(sum, 0.5), gap = fl_sub(mean, c);
  double size = fl_add(magnitude(first), magnitude(second)), margin = fl_mul(size, 0x1p-52);
  double rough = fl_add(magnitude(gap), margin);
  //@ assert in_range(rough) ==> averages(x, y, g, first, second, sum, mean);
  //@ assert in_range(rough) ==> allows_for(mag(first) + mag(second), size, margin);
  //@ assert in_range(rough) ==> roughens(x, y, g, c, mean, margin, gap, rough);
  return rough;
}

/* Adds the square of scale·x, where `rough` is nearly |x|. The last factor makes up for every
   rounding, and with 2^-500 added none of them underflows. */
/*@ requires scale >= 0;
    assigns \nothing;
    ensures \forall real x; nearly_bounds(rough, x) ==> gains_square(sum, \result, scale, x); */
ANISO_INLINE double add_square(double sum, double scale, double rough) {
  double scaled = fl_mul(magnitude(rough), scale), padded = fl_add(scaled, 0x1p-500);
  double square = fl_mul(padded, padded), more = fl_add(sum, square);
  double next = fl_mul(more, 0x1.000000000008p0);
  //@ assert in_range(next) ==> pads(mag(rough), scale, scaled, padded);
  //@ assert in_range(next) && sum >= 0 ==> accumulates(sum, padded, square, more, next);
  //@ assert adds_square(sum, scale, rough, padded, next);
  return next;
}

#define NEAR_GRAM                                                                      \
  (order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SQUARE(g, n)) && scale >= 0 && \
   near_gram(g, l, n, radius))

/*@ requires NEAR_GRAM && j <= i < n && shift == (i == j ? c : 0.0);
    assigns \nothing;
    ensures gains_square(sum, \result, scale, gap_entry(a, l, n, c, i, j)); */
ANISO_INLINE double add_cell(double sum, size_t n, const double *a, const double *g, size_t i,
                             size_t j, double shift, double radius, double scale)
/*@ ghost (const double *l, double c) */ {
  size_t e = idx(n, n, i, j);
  double x = a[e], y = a[idx(n, n, j, i)], rough = rough_gap(x, y, g[e], shift);
  double reach = add_up(radius, 0x1p-1068), bound = fl_add(rough, reach);
  /*@ assert in_range(bound) ==>
        reaches_gap(x, y, g[e], shift, row_dot(l, l, n, i, j, n), radius, rough, reach, bound); */
  //@ assert nearly_bounds(bound, gap_entry(a, l, n, c, i, j));
  return add_square(sum, scale, bound);
}

/* Sums kept side by side, since the compiler will not reorder a single one. */
#define LANES 8
#define UP_TO(i, j)                                                                        \
  parts_hold(lane[0], lane[1], lane[2], lane[3], lane[4], lane[5], lane[6], lane[7], rest, \
             in_units(gap_triangle(a, l, n, c, i, j), scale))

/* The squares of the gap's lower triangle in units of 1 / scale, for a g that is near L Lᵀ. */
/*@ requires NEAR_GRAM;
    assigns \nothing;
    ensures holds_squares(\result, scale, gap_triangle(a, l, n, c, n, 0)); */
ANISO_VECTORIZED static double gap_squares(size_t n, const double *a, const double *g, double c,
                                           double radius, double scale)
/*@ ghost (const double *l) */ {
  double lane[LANES] = {0}, rest = 0;
  /*@ loop invariant 0 <= i <= n && UP_TO(i, 0);
      loop assigns i, lane[0 .. LANES - 1], rest;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t j = 0;
    /*@ loop invariant 0 <= j <= i && UP_TO(i, j);
        loop assigns j, lane[0 .. LANES - 1];
        loop variant i - j; */
    for (; i - j >= LANES; j += LANES) {
      /*@ loop invariant 0 <= k <= LANES && UP_TO(i, j + k);
          loop assigns k, lane[0 .. LANES - 1];
          loop variant LANES - k; */
      ANISO_ROLLED
      for (size_t k = 0; k < LANES; k++) {
        //@ assert triangle_grows(a, l, n, c, i, j + k, scale);
        lane[k] = add_cell(lane[k], n, a, g, i, j + k, 0, radius, scale) /*@ ghost (l, c) */;
      }
    }
    /*@ loop invariant 0 <= j <= i + 1 && UP_TO(i, j);
        loop assigns j, rest;
        loop variant i + 1 - j; */
    for (; j <= i; j++) {
      //@ assert triangle_grows(a, l, n, c, i, j, scale);
      rest = add_cell(rest, n, a, g, i, j, i == j ? c : 0, radius, scale) /*@ ghost (l, c) */;
    }
    //@ assert gap_triangle(a, l, n, c, i + 1, 0) == gap_triangle(a, l, n, c, i, j);
  }
  double first = add_up(add_up(lane[0], lane[1]), add_up(lane[2], lane[3]));
  double second = add_up(add_up(lane[4], lane[5]), add_up(lane[6], lane[7]));
  return add_up(add_up(first, second), rest);
}

/*@ requires order(n) && \valid_read(SQUARE(g, n));
    assigns \nothing;
    ensures in_range(\result) ==> \result >= 0 &&
      \forall integer p; 0 <= p < n ==> in_range(AT(g, n, p, p)) && AT(g, n, p, p) <= \result; */
static double largest_on_diagonal(size_t n, const double *g) {
  double top = 0;
  /*@ loop invariant 0 <= i <= n;
      loop invariant in_range(top) ==> top >= 0 &&
        \forall integer p; 0 <= p < i ==> in_range(AT(g, n, p, p)) && AT(g, n, p, p) <= top;
      loop assigns i, top;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) top = larger(top, g[idx(n, n, i, i)]);
  return top;
}

#define EXACT(p, q) row_dot{Pre}(l, l, n, p, q, n)
#define SIZE(p, q) abs_row_dot{Pre}(l, l, n, p, q, n)

/* The back end's own threads may flush subnormal numbers, unseen by the caller's guard. If a cell
   of L reaches 2^-450, the two spare roundings of the radius outweigh that. A smaller L stays in
   this thread. */
/*@ requires order(n) && \valid_read(SQUARE(l, n)) && \valid(SQUARE(gram, n));
    requires \separated(SQUARE(gram, n), SQUARE(l, n));
    assigns gram[CELLS(n, n)];
    ensures \forall integer p, q; 0 <= q <= p < n ==>
      rounded_update(0, \old(AT(gram, n, p, q)), EXACT(p, q), SIZE(p, q), n, AT(gram, n, p, q)); */
static void store_gram(size_t n, const double *l, double *gram) {
  if (fl_less(0x1p450, aniso_guess_unit(cells(n, n), l, 0))) {
    aniso_portable_syrk_rows(n, n, l, ANISO_STORE, gram);
  } else {
    aniso_syrk_rows(n, n, l, ANISO_STORE, gram);
  }
}

double aniso_gram_gap(size_t n, const double *a, const double *l, double c, double *gram) {
  store_gram(n, l, gram);
  double top = largest_on_diagonal(n, gram);
  double size = add_up(mul_up(top, 0x1.00000008p0), 0x1p-1020);
  double radius = aniso_product_radius(n, size);
  //@ assert room: in_range(radius) ==> exceeds_diagonal(top, size);
  /*@ assert diagonal: in_range(radius) ==> \forall integer p; 0 <= p < n ==>
        diagonal_stored(\at(AT(gram, n, p, p), Pre), EXACT(p, p), SIZE(p, p), n, AT(gram, n, p, p),
                        top, size); */
  //@ assert rows: in_range(radius) ==> rows_no_longer{Pre}(l, n, size);
  /*@ assert product: in_range(radius) ==> \forall integer p, q; 0 <= q <= p < n &&
        in_range(AT(gram, n, p, q)) ==> mag(AT(gram, n, p, q) - EXACT(p, q)) <= radius; */
  //@ assert factor: unchanged{Pre, Here}(l, n, n);
  /*@ assert same: \forall integer p, q; 0 <= q <= p < n ==>
        row_dot(l, l, n, p, q, n) == EXACT(p, q); */
  //@ assert near: near_gram(gram, l, n, radius);
  double scale = magnitude(aniso_guess_unit(cells(n, n), a, larger(top, magnitude(c))));
  double sum = gap_squares(n, a, gram, c, radius, scale) /*@ ghost (l) */;
  double both = add_up(sum, sum), root = aniso_sqrt_up(both), gap = div_up(root, scale);
  /*@ assert in_range(gap) ==>
        mirrors(gap_triangle(a, l, n, c, n, 0), gap_block(a, l, n, c, n), scale, sum, both); */
  //@ assert in_range(gap) ==> takes_root(both, scale, gap_block(a, l, n, c, n), root, gap);
  return gap;
}
