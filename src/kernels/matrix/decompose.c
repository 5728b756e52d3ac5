#include "kernels/matrix/decompose.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/diagonal.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/eigenbasis_frame.acsl"
#include "proofs/theorems/roots.h"
#endif

/* Beyond this span of the diagonal, both back ends give each eigenvalue to relative accuracy. */
#define GRADED_SPAN 0x1p10

/* Scaling down costs the smallest cells of a graded matrix, so it goes no further than it must. */
double aniso_prescale(size_t d, const double *a) {
  double largest = aniso_largest_magnitude(cells(d, d), a);
  if (largest < 1) return unit_root_scale(largest);
  return largest > 0x1p1004 ? 0x1p-10 : 1;
}

/* Whether to keep an eigenvalue that is at most `cutoff`, with its direction in row p of v. In mixed
   units, rounding's cut may change no cell by more than rounding, and a wider one weighs the
   eigenvalue against the variances along its direction. */
/*@ requires order(d) && p < d && \valid_read(a + CELLS(d, d)) && \valid_read(v + CELLS(d, d));
    assigns \nothing; */
static bool is_significant(size_t d, const double *a, const double *v, size_t p, double value,
                           double scale, double cutoff, double top) {
  double largest = aniso_diagonal_range(d, a).largest;
  double noise = resolve_tolerance(ANISO_DEFAULT_TOLERANCE, d);
  double reach = 0;
  bool graded = false, shows = false;
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, reach, graded, shows;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double cell = a[idx(d, d, i, i)], component = v[idx(d, d, p, i)];
    reach += real_abs(cell) * component * component;
    if (cell > 0 && cell * GRADED_SPAN < largest) graded = true;
    if (cell > 0 && value * component * component > cell * scale * scale * noise) shows = true;
  }
  if (!graded && value <= noise * top) return false;
  return cutoff <= aniso_rounding_share(d) * top ? shows : value > cutoff / largest * reach;
}

/*@ requires value > 0 && scale > 0;
    assigns \nothing;
    ensures \result >= 0 && clamp_of(scale * scale, value, \result) == 0; */
static double unscaled_root(double value, double scale) { return real_sqrt(value) / scale; }

/*@ requires order(d) && scale > 0 && 0 <= limit && cutoff <= limit;
    requires \valid_read(a + CELLS(d, d)) && \valid_read(dd + CELLS(d, d));
    requires \valid_read(v + CELLS(d, d)) && \valid(roots + (0 .. d - 1));
    requires \separated(roots + (0 .. d - 1), dd + CELLS(d, d));
    requires \forall integer p; 0 <= p < d ==> AT(dd, d, p, p) >= -limit;
    assigns roots[0 .. d - 1];
    ensures coarse: clamped_roots(d, scale * scale, limit, dd, roots);
    ensures exact: exact_roots(d, scale * scale, cutoff, dd, roots);
    ensures fine: 0 <= cutoff <= rounding && \old(no_negative_diagonal(dd, d)) ==>
      clamped_roots(d, scale * scale, rounding, dd, roots); */
static void take_roots(size_t d, const double *a, const double *dd, const double *v, double scale,
                       double top, double cutoff, double *roots)
/*@ ghost (double limit, double rounding) */ {
  /*@ loop invariant 0 <= p <= d;
      loop invariant \forall integer q; 0 <= q < p ==>
        clamped_root(scale * scale, limit, \at(AT(dd, d, q, q), Pre), roots[q]);
      loop invariant \forall integer q; 0 <= q < p ==>
        exact_root(scale * scale, cutoff, \at(AT(dd, d, q, q), Pre), roots[q]);
      loop invariant 0 <= cutoff <= rounding && no_negative_diagonal{Pre}(dd, d) ==>
        \forall integer q; 0 <= q < p ==>
        clamped_root(scale * scale, rounding, \at(AT(dd, d, q, q), Pre), roots[q]);
      loop assigns p, roots[0 .. d - 1];
      loop variant d - p; */
  for (size_t p = 0; p < d; p++) {
    double value = dd[idx(d, d, p, p)], root = 0;
    if (value > 0 && (value > cutoff || is_significant(d, a, v, p, value, scale, cutoff, top)))
      root = unscaled_root(value, scale);
    //@ assert clamped_root(scale * scale, limit, value, root);
    /*@ assert 0 <= cutoff <= rounding && value >= 0 ==>
          clamped_root(scale * scale, rounding, value, root); */
    //@ assert exact_root(scale * scale, cutoff, value, root);
    roots[p] = root;
  }
}

/*@ requires order(d) && factor > 0 && \valid_read(a + CELLS(d, d));
    requires \valid(dd + CELLS(d, d)) && \valid(v + CELLS(d, d));
    requires \valid(work + (0 .. eigen_work(d) - 1));
    requires \separated(a + CELLS(d, d), dd + CELLS(d, d), v + CELLS(d, d),
                        work + (0 .. eigen_work(d) - 1));
    assigns dd[CELLS(d, d)], v[CELLS(d, d)], work[0 .. eigen_work(d) - 1];
    ensures basis: \result ==> eigenbasis(a, d, factor, dd, v);
    ensures sorted: \result ==> descending_diagonal(dd, d); */
static bool diagonalize(size_t d, const double *a, double factor, double *dd, double *v,
                        double *work) {
  aniso_copy_scaled(cells(d, d), a, factor, dd);
  /*@ assert copied: \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
        AT(dd, d, i, j) == factor * \at(AT(a, d, i, j), Pre); */
  aniso_mirror_lower(d, dd);
  /*@ assert mirrored: \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
        AT(dd, d, i, j) == factor * lower_cell{Pre}(a, d, i, j); */
  bool converged = aniso_eigen(d, dd, true, v, work);
  //@ assert input: unchanged{Pre, Here}(a, d, d);
  /*@ assert lower: \forall integer i, j; 0 <= i < d && 0 <= j < d ==>
        lower_cell(a, d, i, j) == lower_cell{Pre}(a, d, i, j); */
  return converged;
}

double aniso_rounding_share(size_t d) { return (4 + real_sqrt((double)d)) * ANISO_EPSILON; }

aniso_status aniso_decompose(size_t d, const double *a, double tolerance, double cut, double scale,
                             double *dd, double *v, double *roots, double *work) {
  //@ assert positive: scale * scale > 0;
  if (!diagonalize(d, a, scale * scale, dd, v, work)) return ANISO_NOT_CONVERGED;
  if (d == 0) return ANISO_OK;
  double top = dd[idx(d, d, 0, 0)], bottom = dd[idx(d, d, d - 1, d - 1)];
  double limit = tolerance * top, rounding = cut * top;
  if (bottom < -limit) {
    //@ ghost negative_eigenvalue(d, a, scale * scale, dd, v, tolerance);
    return ANISO_INDEFINITE;
  }
  //@ assert limit: within_tolerance(tolerance, top, bottom);
  //@ ghost Solved:;
  double cutoff = lesser(limit, rounding);
  //@ assert rounding: bottom >= 0 ==> rounding >= 0 && no_negative_diagonal(dd, d);
  take_roots(d, a, dd, v, scale, top, cutoff, roots) /*@ ghost (limit, rounding) */;
  //@ assert kept: same_basis{Solved, Here}(a, d, dd, v);
  //@ ghost clamping_residual(d, a, scale * scale, dd, v, roots, tolerance);
  return ANISO_OK;
}
