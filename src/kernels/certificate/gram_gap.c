/* The seam forms L Lᵀ. No cell of |L| |L|ᵀ exceeds the largest on its diagonal, so that one bounds
   the product's error throughout. */
#include "kernels/certificate/gram_gap.h"

#include "kernels/candidate/scalar.h"
#include "kernels/certificate/outward.h"
#include "linalg/portable/portable.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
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

/* At least |(x + y) / 2 - exact - c|, for a g that is within `radius` of `exact`. */
/*@ assigns \nothing;
    ensures \forall real exact; in_range(\result) ==> in_range(radius) && in_range(g) &&
      (mag(g - exact) <= radius ==> mag(mean_gap(x, y, exact, c)) <= \result); */
ANISO_INLINE double cell_gap(double x, double y, double g, double c, double radius) {
  double rough = rough_gap(x, y, g, c), reach = add_up(rough, add_up(radius, 0x1p-1069));
  double bound = mul_up(reach, 0x1.0000000000004p0);
  /*@ assert \forall real exact; in_range(bound) && mag(g - exact) <= radius ==>
        reaches_gap(x, y, g, c, exact, radius, rough, bound); */
  return bound;
}

/*@ requires scale >= 0;
    assigns \nothing;
    ensures \forall real squares, x; holds_squares(sum, scale, squares) && bounds_size(bound, x) ==>
      holds_squares(\result, scale, mac(squares, x, x)); */
ANISO_INLINE double add_square(double sum, double scale, double bound) {
  double scaled = mul_up(bound, scale), next = add_up(sum, mul_up(scaled, scaled));
  //@ assert adds_square(sum, scale, bound, scaled, next);
  return next;
}

#define LINE(k) gap_line(a, l, n, c, i, k)

/* The squares of the gap's cells in units of 1 / scale, for a g that is near L Lᵀ. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SQUARE(g, n)) && scale >= 0;
    requires in_range(radius) ==> \forall integer p, q; 0 <= q <= p < n &&
      in_range(AT(g, n, p, q)) ==> mag(AT(g, n, p, q) - row_dot(l, l, n, p, q, n)) <= radius;
    assigns \nothing;
    ensures holds_squares(\result, scale, gap_block(a, l, n, c, n)); */
static double gap_squares(size_t n, const double *a, const double *g, double c, double radius,
                          double scale) /*@ ghost (const double *l) */ {
  double block = 0;
  /*@ loop invariant 0 <= i <= n && holds_squares(block, scale, gap_block(a, l, n, c, i));
      loop assigns i, block;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    double left = 0, row = 0;
    /*@ loop invariant 0 <= j <= i + 1 && holds_squares(row, scale, LINE(j));
        loop invariant left: j > 0 ==> holds_squares(left, scale, LINE(j - 1));
        loop assigns j, left, row;
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      size_t e = idx(n, n, i, j);
      double bound = cell_gap(a[e], a[idx(n, n, j, i)], g[e], i == j ? c : 0, radius);
      //@ assert cell: bounds_size(bound, gap_entry(a, l, n, c, i, j));
      left = row;
      row = add_square(row, scale, bound);
    }
    double both = add_up(left, row), next = add_up(block, both);
    //@ assert adds_sums(left, LINE(i), row, LINE(i + 1), scale, both);
    //@ assert adds_sums(block, gap_block(a, l, n, c, i), both, LINE(i) + LINE(i + 1), scale, next);
    block = next;
  }
  return block;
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
  double scale = magnitude(aniso_guess_unit(cells(n, n), a, larger(top, magnitude(c))));
  double sum = gap_squares(n, a, gram, c, radius, scale) /*@ ghost (l) */;
  double root = aniso_sqrt_up(sum), gap = div_up(root, scale);
  //@ assert in_range(gap) ==> takes_root(sum, scale, gap_block(a, l, n, c, n), root, gap);
  return gap;
}
