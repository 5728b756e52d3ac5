#include "kernels/certificate/covariance_cells.h"

#include "kernels/certificate/balls.h"
#include "kernels/certificate/bordered_gram.h"
#include "linalg/layout.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/bordered.acsl"
#endif

/*@ assigns \nothing;
    ensures \forall real Z; within_reach(cell, reach, other_reach, Z) ==> ENCLOSES(\result, Z); */
static enclosure gram_cell(double cell, double reach, double other_reach) {
  return (enclosure){cell, is_finite(cell) ? mul_up(reach, other_reach) : plus_infinity()};
}

/*@ requires count > 0 && divisor > 0 && scale_i > 0 && scale_j > 0;
    assigns \nothing;
    ensures \forall real Z, Ti, Tj;
      ENCLOSES(product, Z) && ENCLOSES(sum_i, Ti) && ENCLOSES(sum_j, Tj) ==>
      ENCLOSES(\result, from_gram(Z, Ti, Tj, count, divisor, scale_i, scale_j)); */
static enclosure covariance_cell(enclosure product, enclosure sum_i, enclosure sum_j, double count,
                                 double divisor, double scale_i, double scale_j) {
  enclosure off_centre = aniso_ball_product(aniso_ball_quotient(sum_i, count), sum_j);
  enclosure scaled = aniso_ball_quotient(aniso_ball_difference(product, off_centre), divisor);
  return aniso_ball_quotient(aniso_ball_quotient(scaled, scale_i), scale_j);
}

/*@ // The value and radius enclose cell (i, j) for any Gram matrix within reach of the rounded one.
    predicate reads_out(real value, real radius, real g, real gi, real gj, real ri, real rj,
                        real rd, real count, real divisor, real si, real sj) =
      \forall real Z, Ti, Tj; within_reach(g, ri, rj, Z) &&
        within_reach(gi, rd, ri, Ti) && within_reach(gj, rd, rj, Tj) ==>
        encloses(value, radius, from_gram(Z, Ti, Tj, count, divisor, si, sj)); */

#define AT_PRE(x) \at(x, Pre)
#define GRAM(i, j) AT_PRE(AT(gram, d + 1, i, j))
#define SOURCES(i, j)                                                                              \
  GRAM(i, j), GRAM(d, i), GRAM(d, j), AT_PRE(reach[i]), AT_PRE(reach[j]), AT_PRE(reach[d]), count, \
      divisor, AT_PRE(scale[i]), AT_PRE(scale[j])
#define READ_OUT(i, j) reads_out(AT(values, d, i, j), AT(radii, d, i, j), SOURCES(i, j))

/*@ requires order(d + 1) && j <= i < d && count > 0 && divisor > 0;
    requires \valid_read(SQUARE(gram, d + 1)) && \valid_read(reach + (0 .. d));
    requires \valid_read(SPAN(scale, d)) && usable_scale(scale[i]) && usable_scale(scale[j]);
    assigns \nothing;
    ensures reads_out(\result.value, \result.radius, SOURCES(i, j)); */
static enclosure read_cell(size_t d, const double *gram, const double *reach, const double *scale,
                           double count, double divisor, size_t i, size_t j) {
  return covariance_cell(gram_cell(gram[idx(d + 1, d + 1, i, j)], reach[i], reach[j]),
                         gram_cell(gram[idx(d + 1, d + 1, d, i)], reach[d], reach[i]),
                         gram_cell(gram[idx(d + 1, d + 1, d, j)], reach[d], reach[j]), count,
                         divisor, scale[i], scale[j]);
}

/*@ requires order(d) && order(d + 1) && count > 0 && divisor > 0;
    requires \valid_read(SQUARE(gram, d + 1)) && \valid_read(reach + (0 .. d));
    requires \valid_read(SPAN(scale, d)) && \forall integer j; 0 <= j < d ==>
      usable_scale(scale[j]);
    requires \valid(SQUARE(values, d)) && \valid(SQUARE(radii, d));
    requires \separated(SQUARE(values, d), SQUARE(radii, d),
                        \union(SQUARE(gram, d + 1), reach + (0 .. d), SPAN(scale, d)));
    assigns values[CELLS(d, d)], radii[CELLS(d, d)];
    ensures \forall integer p, q; 0 <= q <= p < d ==> READ_OUT(p, q); */
static void read_lower(size_t d, const double *gram, const double *reach, const double *scale,
                       double count, double divisor, double *values, double *radii) {
  /*@ loop invariant 0 <= i <= d;
      loop invariant rows: \forall integer p, q; 0 <= q <= p < i ==> READ_OUT(p, q);
      loop assigns i, values[CELLS(d, d)], radii[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant cells: \forall integer p, q; 0 <= q <= p ==>
          p < i || (p == i && q < j) ==> READ_OUT(p, q);
        loop assigns j, values[CELLS(d, d)], radii[CELLS(d, d)];
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      enclosure cell = read_cell(d, gram, reach, scale, count, divisor, i, j);
      //@ assert cell: \let p = i; \let q = j; reads_out(cell.value, cell.radius, SOURCES(p, q));
      size_t e = idx(d, d, i, j);
      values[e] = cell.value;
      radii[e] = cell.radius;
    }
  }
}

#define COLUMN(j) j, \at(centre[j], Summed), \at(scale[j], Summed)
#define DOT(i, j) bordered_dot{Pre}(x, d, COLUMN(i), COLUMN(j), n)
/* clang-format off */
#define LOWER_ENCLOSE(exact) \
  (\forall integer i, j; 0 <= j <= i < d ==> \
   encloses(AT(values, d, i, j), AT(radii, d, i, j), exact))
/* clang-format on */

bool aniso_enclose_covariance(size_t n, size_t d, const double *x, size_t ddof, double *values,
                              double *radii, double *work) {
  double *centre = work, *scale = centre + (d + 1), *reach = scale + (d + 1);
  double *gram = reach + (d + 1), *block = gram + cells(d + 1, d + 1);
  if (!aniso_bordered_gram(n, d, x, centre, scale, reach, gram, block)) return false;
  //@ ghost Summed:;
  double count = fl_size(n), divisor = fl_size(n - ddof);
  read_lower(d, gram, reach, scale, count, divisor, values, radii);
  /*@ assert read: LOWER_ENCLOSE(from_gram(DOT(i, j), DOT(d, i), DOT(d, j), count, divisor,
                                           \at(scale[i], Summed), \at(scale[j], Summed))); */
  //@ assert defined: LOWER_ENCLOSE(sample_covariance{Pre}(x, \null, n, d, ddof, i, j));
  aniso_mirror_lower(d, values);
  aniso_mirror_lower(d, radii);
  //@ assert kept: LOWER_ENCLOSE(sample_covariance{Pre}(x, \null, n, d, ddof, i, j));
  //@ assert mirrored: symmetric(values, d);
  return true;
}
