/* A cell of W A. If W whitens an ill-conditioned A, its terms cancel, and a running radius is most
   of a KL's bound. Such a cell is summed again: each product is split into a whole number of units,
   which integers add exactly, and a small rest, which two fused multiply-adds find. */
#include "kernels/candidate/scalar.h"
#include "kernels/certificate/whitening.h"

#ifdef __FRAMAC__
/* Trusted. Its body is in linalg/scalar_bodies.h. */
/*@ assigns \nothing;
    ensures in_range(\result) ==> in_range(x) && in_range(y) && in_range(sum) &&
      near(\result, mac(sum, x, y)); */
double fl_fused(double x, double y, double sum);
#endif

typedef struct {
  int64_t units;
  enclosure rest;
} split_sum;

/* 2^37, for one term: the units of a whole sum are still a double. */
#define MOST_UNITS 137438953472
#define SPLITS(sum, unit, exact) ENCLOSES((sum).rest, less_units(exact, unit, (sum).units))
#define COUNTS(sum, k) (-MOST_UNITS * (k) <= (sum).units <= MOST_UNITS * (k))

/*@ logic real less_units(real x, real unit, real count) = x - unit * count; */

/*@ requires -MOST_UNITS * ANISO_MAX_ORDER <= count <= MOST_UNITS * ANISO_MAX_ORDER;
    assigns \nothing;
    ensures is_same(\result, count); */
ANISO_INLINE double count_as_double(int64_t count) {
  double size = fl_size((size_t)(count < 0 ? -count : count));
  return count < 0 ? -size : size;
}

/*@ requires k < ANISO_MAX_ORDER && COUNTS(sum, k);
    assigns \nothing;
    ensures COUNTS(\result, k + 1);
    ensures \forall real exact; SPLITS(sum, unit, exact) ==>
      SPLITS(\result, unit, mac(exact, x, y)); */
ANISO_INLINE split_sum split_mac(split_sum sum, double unit, double x,
                                 double y) /*@ ghost (size_t k) */ {
  double term = fl_mul(x, y);
  int64_t guess = aniso_guess_multiple(term, unit);
  int64_t count = -MOST_UNITS <= guess && guess <= MOST_UNITS ? guess : 0;
  double lost = fl_fused(x, y, -term), left = fl_fused(-unit, count_as_double(count), term);
  enclosure rest = plus_rounded(plus_rounded(sum.rest, lost), left);
  /*@ assert \forall real exact; less_units(mac(exact, x, y), unit, sum.units + count) ==
        less_units(exact, unit, sum.units) + mac(-term, x, y) + mac(term, -unit, count); */
  return (split_sum){sum.units + count, rest};
}

/*@ requires order(n) && \valid_read(SQUARE(w, n)) && \valid_read(SQUARE(a, n)) && j <= i < n;
    assigns \nothing;
    ensures ENCLOSES(\result, half_sandwich(w, a, n, i, j, i + 1)); */
static enclosure split_half_cell(size_t n, const double *w, const double *a, size_t i, size_t j,
                                 double unit) {
  split_sum sum = {0, exactly(0)};
  /*@ loop invariant 0 <= t <= i + 1 && COUNTS(sum, t);
      loop invariant SPLITS(sum, unit, half_sandwich(w, a, n, i, j, t));
      loop assigns t, sum;
      loop variant i + 1 - t; */
  for (size_t t = 0; t <= i; t++) {
    double cell = a[j <= t ? idx(n, n, t, j) : idx(n, n, j, t)];
    sum = split_mac(sum, unit, w[idx(n, n, i, t)], cell) /*@ ghost (t) */;
  }
  return enclosed_mac(sum.rest, unit, count_as_double(sum.units));
}

/* Whether a cell of W A has lost so many digits that it is worth summing again. If W whitens A,
   column j of W A has the length √a_jj. */
/*@ requires terms <= ANISO_MAX_ORDER;
    assigns \nothing; */
static bool is_coarse(double radius, size_t terms, double variance) {
  double reach = fl_div(fl_mul(radius, 0x1p43), fl_size(terms));
  return fl_less(variance, fl_mul(reach, reach));
}

enclosure aniso_enclose_half_cell(size_t n, const double *w, const double *a, size_t i, size_t j) {
  enclosure sum = exactly(0);
  /*@ loop invariant 0 <= t <= i + 1 && ENCLOSES(sum, half_sandwich(w, a, n, i, j, t));
      loop assigns t, sum;
      loop variant i + 1 - t; */
  for (size_t t = 0; t <= i; t++)
    sum = enclosed_mac(sum, w[idx(n, n, i, t)], a[j <= t ? idx(n, n, t, j) : idx(n, n, j, t)]);
  if (!is_coarse(sum.radius, i + 1, a[idx(n, n, j, j)])) return sum;
  /* No term exceeds 2^53 radii, which are 2^36 of these units. */
  return split_half_cell(n, w, a, i, j, fl_mul(sum.radius, 0x1p17));
}
