#include "kernels/certificate/bordered_rows.h"

#include "kernels/certificate/outward.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/recast.acsl"
#endif

void aniso_limit_scales(size_t d, double *scale) {
  /*@ loop invariant 0 <= j <= d && \forall integer q; 0 <= q < j ==> usable_scale(scale[q]);
      loop assigns j, scale[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double s = scale[j];
    scale[j] = is_finite(s) && fl_less(0, s) && fl_less(s, 0x1p500) ? s : 0x1p500;
  }
}

/*@ requires usable_scale(scale);
    assigns \nothing;
    ensures in_range(\result) ==> follows(\result, recast(x, centre, scale)); */
ANISO_INLINE double recast_cell(double x, double centre, double scale) {
  double gap = fl_sub(x, centre), y = fl_mul(gap, scale);
  //@ assert in_range(y) ==> is_recast(x, centre, scale, gap, y);
  return y;
}

#define Y(p, q) AT(block, d + 1, p, q)
#define EXACT(p, q) \at(bordered(x, d, first + (p), q, centre[q], scale[q]), Pre)
/* clang-format off */
#define ROUNDED(p, q) (in_range(Y(p, q)) ==> follows(Y(p, q), EXACT(p, q)))
/* clang-format on */

bool aniso_border_rows(size_t n, size_t d, const double *x, const double *centre,
                       const double *scale, size_t first, size_t count, double *block) {
  /*@ loop invariant 0 <= k <= count;
      loop invariant rows: \forall integer p, q; 0 <= p < k && 0 <= q <= d ==> ROUNDED(p, q);
      loop assigns k, block[CELLS(count, d + 1)];
      loop variant count - k; */
  for (size_t k = 0; k < count; k++) {
    /*@ loop invariant 0 <= j <= d;
        loop invariant cells: \forall integer p, q; 0 <= p && 0 <= q <= d ==>
          p < k || (p == k && q < j) ==> ROUNDED(p, q);
        loop assigns j, block[CELLS(count, d + 1)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      double y = recast_cell(x[idx(n, d, first + k, j)], centre[j], scale[j]);
      //@ assert cell: \let p = k; \let q = j; in_range(y) ==> follows(y, EXACT(p, q));
      block[idx(count, d + 1, k, j)] = y;
    }
    //@ assert border: \let p = k; follows(1.0, EXACT(p, d));
    block[idx(count, d + 1, k, d)] = 1;
  }
  return aniso_check_finite(cells(count, d + 1), block) == ANISO_OK;
}

/*@ requires n <= ANISO_MAX_CELLS;
    assigns \nothing;
    ensures is_reach(\result, diagonal, n + 2); */
static double reach_of(size_t n, double diagonal) {
  double rate = mul_up(fl_size(9 * (n + 2) + 40), 0x1p-56);
  double size = add_up(mul_up(1.0625, magnitude(diagonal)), 0x1p-940);
  double square = mul_up(rate, size), reach = aniso_sqrt_up(square);
  /*@ assert in_range(reach) ==> 0 <= error_rate(n + 2) <= rate &&
        0 <= size_above(diagonal) <= size; */
  //@ assert in_range(reach) ==> factors_grow(error_rate(n + 2), rate, size_above(diagonal), size);
  return reach;
}

void aniso_find_reaches(size_t n, size_t d, const double *gram, double *reach) {
  /*@ loop invariant 0 <= j <= d + 1;
      loop invariant \forall integer q; 0 <= q < j ==>
        is_reach(reach[q], \at(AT(gram, d + 1, q, q), Pre), n + 2);
      loop assigns j, reach[0 .. d];
      loop variant d + 1 - j; */
  for (size_t j = 0; j <= d; j++) reach[j] = reach_of(n, gram[idx(d + 1, d + 1, j, j)]);
}
