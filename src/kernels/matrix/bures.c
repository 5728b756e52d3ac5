/* The Bures-Wasserstein distance. With P = FᵀF and Q = GᵀG, the covariances are ‖F - W G‖ apart,
   W being the polar factor of F Gᵀ (Bhatia, Jain and Lim, "On the Bures-Wasserstein distance
   between positive definite matrices", 2019). Unlike the trace formula, this does not cancel before
   it is squared, so its error is of order ε‖F‖. For a near pair even that is too much, and near.c
   finds the distance again from Q - P itself. The factors come from eigenvectors or, for most
   definite pairs, from Cholesky's method, and then far.c may spare the polar factor. */
#include "kernels/matrix/bures.h"

#include "kernels/common/arrays.h"
#include "kernels/common/divergence.h"
#include "kernels/matrix/decompose.h"
#include "kernels/matrix/far.h"
#include "kernels/matrix/misfit.h"
#include "kernels/matrix/near.h"
#include "kernels/matrix/norms.h"
#include "kernels/matrix/triangular.h"
#include "linalg/polar.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/decomposed.acsl"
#include "proofs/lemmas/matrix/distance_kept.acsl"
#endif

/* The squares of the workspace: F, G, W, the polar factor's witnesses, and four of scratch. */
#define D2 ix(d, d, 0)
#define F (work)
#define G (work + D2)
#define W (work + 2 * D2)
#define TURNS (work + 3 * D2)
#define ROWS (work + 4 * D2)
#define SCRATCH_WORK (4 * D2 + 64 * d)
#define FACTOR_WORK (9 * D2 + 80 * d)
#define COVARIANCES (order(d) && \valid_read(SQUARE(p, d)) && \valid_read(SQUARE(q, d)))
#define ARRAYS \
  (COVARIANCES && \valid(SPAN(roots, 2 * d)) && \valid(SPAN(work, FACTOR_WORK)) && \
   \separated(SQUARE(p, d), SPAN(roots, 2 * d), SPAN(work, FACTOR_WORK)) && \
   \separated(SQUARE(q, d), SPAN(roots, 2 * d), SPAN(work, FACTOR_WORK)))
#define FACTORS(unit) \
  (is_scaled_factor(F, unit, p, d, tolerance) && is_scaled_factor(G, unit, q, d, tolerance))
#define APART_BY(value, unit) bures_through(value, unit, d, p, q, tolerance, F, G, W, TURNS, ROWS)

/* Stands for the roots of a definite matrix's eigenvalues, which near.c takes only as floors. */
#define LEAST_ROOT 0x1p-100

/* Two covariances are value / unit apart. */
typedef struct {
  aniso_status status;
  double value, unit;
} separation;

/*@ requires order(d) && \valid_read(SQUARE(f, d)) && \valid_read(SQUARE(g, d));
    requires \valid(SQUARE(w, d)) && \valid(SPAN(work, polar_work(d)));
    requires \separated(\union(SQUARE(f, d), SQUARE(g, d)), SQUARE(w, d),
                        SPAN(work, polar_work(d)));
    assigns *SQUARE(w, d), *SPAN(work, polar_work(d));
    ensures \result ==> aligns(w, f, g, d, work, work + D2); */
static bool align(size_t d, const double *f, const double *g, double *w, double *work) {
  aniso_gemm_rows(d, d, d, f, g, ANISO_STORE, w);
  bool converged = aniso_polar(d, w, work);
  //@ assert kept: cells_kept{Pre, Here}(f, g, d);
  return converged;
}

/* How far rounding can move a misfit, for factors whose largest root is about 1. */
/*@ requires order(d);
    assigns \nothing;
    ensures \result <= near_doubt(d, size); */
static double doubt_for(size_t d, double size) {
  return 0x1p-23 * real_sqrt((double)d) * lesser(size, 1);
}

/* A clamped eigenvalue is in Q - P but in neither factor, so the misfit stands if the distance of a
   near pair differs from it by more than rounding could explain. */
/*@ requires COVARIANCES && \valid(SPAN(roots, 2 * d)) && \valid(SPAN(work, SCRATCH_WORK));
    requires \valid_read(SQUARE(f, d)) && \valid_read(SQUARE(g, d)) && \valid_read(SQUARE(w, d));
    requires \separated(\union(SQUARE(f, d), SQUARE(g, d), SQUARE(w, d)), SPAN(work, SCRATCH_WORK));
    assigns *SPAN(roots, 2 * d), *SPAN(work, SCRATCH_WORK);
    ensures \result >= 0 && measures{Pre}(\result, f, g, w, d); */
static double measure(size_t d, const double *p, const double *q, double unit, const double *f,
                      const double *g, const double *w, double *roots, double *work) {
  double *sum = work, *gap = sum + cells(d, d), *rest = gap + cells(d, d);
  double size = aniso_norm_of(d, d, f), misfit = aniso_misfit(d, f, g, w, sum, gap, rest);
  if (32 * misfit >= lesser(size, 1)) return misfit;
  double near =
      aniso_near_distance(d, p, q, unit, roots, roots + d, sum, rest, gap, rest + cells(d, d));
  return near >= 0 && real_abs(near - misfit) <= doubt_for(d, size) ? near : misfit;
}

/* The distance of the factors, or a negative number if the polar factor is not found. */
/*@ requires ARRAYS;
    assigns *SPAN(roots, 2 * d), *SPAN(W, FACTOR_WORK - 2 * D2);
    ensures \result >= 0 ==> aligns(W, F, G, d, TURNS, ROWS) && measures(\result, F, G, W, d); */
static double aligned_distance(size_t d, const double *p, const double *q, double unit,
                               double *roots, double *work) {
  size_t square = cells(d, d);
  double *f = work, *g = work + square, *w = work + 2 * square;
  if (!align(d, f, g, w, work + 3 * square)) return -1;
  //@ ghost Aligned:;
  double value = measure(d, p, q, unit, f, g, w, roots, work + 5 * square);
  //@ assert f_kept: unchanged{Aligned, Here}(F, D2);
  //@ assert g_kept: unchanged{Aligned, Here}(G, D2);
  //@ assert w_kept: unchanged{Aligned, Here}(W, D2);
  //@ assert factors: alignment_kept{Aligned, Here}(F, G, W, d);
  //@ assert witnesses: cells_kept{Aligned, Here}(TURNS, ROWS, d);
  return value;
}

#define DECOMPOSED \
  (decomposes(F, roots, p, d, tolerance) && decomposes(G, roots + d, q, d, tolerance))

/* Turns both sets of eigenvectors into factors, and returns the unit that they share. */
/*@ requires ARRAYS && DECOMPOSED;
    assigns *SPAN(work, 2 * D2);
    ensures \result > 0 && FACTORS(\result); */
static double make_factors(size_t d, double *roots, double *work)
/*@ ghost (const double *p, const double *q, double tolerance) */ {
  double unit = unit_scale(aniso_largest_magnitude(2 * d, roots));
  aniso_to_factor(d, roots, unit, work) /*@ ghost (p, tolerance) */;
  //@ ghost First:;
  //@ assert cells: cells_kept{Pre, Here}(G, q, d) && unchanged{Pre, Here}(roots + d, d);
  //@ assert second: same_decomposition{Pre, Here}(G, roots + d, q, d);
  aniso_to_factor(d, roots + d, unit, work + cells(d, d)) /*@ ghost (q, tolerance) */;
  //@ assert first: cells_kept{First, Here}(F, p, d);
  return unit;
}

/* Only `triangular` factors show at a glance whether they are far apart. */
/*@ requires ARRAYS;
    assigns *SPAN(roots, 2 * d), *SPAN(W, FACTOR_WORK - 2 * D2);
    ensures \result >= 0 ==> factors_apart(\result, F, G, W, d, TURNS, ROWS); */
static double quickest_distance(size_t d, const double *p, const double *q, double unit,
                                bool triangular, double *roots, double *work) {
  size_t square = cells(d, d);
  if (triangular) {
    double value =
        aniso_far_distance(d, work, work + square, work + 2 * square, roots, work + 3 * square);
    if (value >= 0) return value;
    aniso_fill(2 * d, LEAST_ROOT / unit, roots);
  }
  return aligned_distance(d, p, q, unit, roots, work);
}

/*@ requires ARRAYS && unit > 0 && FACTORS(unit);
    assigns *SPAN(roots, 2 * d), *SPAN(work, FACTOR_WORK);
    ensures \result.status == ANISO_OK || \result.status == ANISO_NOT_CONVERGED;
    ensures value: \result.status == ANISO_OK ==> APART_BY(\result.value, \result.unit); */
static separation factor_distance(size_t d, const double *p, const double *q, double unit,
                                  bool triangular, double *roots, double *work)
/*@ ghost (double tolerance) */ {
  double value = quickest_distance(d, p, q, unit, triangular, roots, work);
  //@ assert first: cells_kept{Pre, Here}(F, p, d);
  //@ assert second: cells_kept{Pre, Here}(G, q, d);
  //@ assert factors: FACTORS(unit);
  separation found = {value >= 0 ? ANISO_OK : ANISO_NOT_CONVERGED, value, unit};
  return found;
}

/*@ requires \valid_read(x + (0 .. count - 1)) && \valid_read(y + (0 .. count - 1));
    assigns \nothing;
    ensures \result <==> same_cells(x, y, count); */
static bool are_equal(size_t count, const double *x, const double *y) {
  /*@ loop invariant 0 <= e <= count && same_cells(x, y, e);
      loop assigns e;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++)
    if (x[e] != y[e]) return false;
  return true;
}

#define REFUSED(status)               \
  ((status) == ANISO_NOT_CONVERGED || \
   ((status) == ANISO_INDEFINITE &&   \
    (indefinite_beyond(p, d, tolerance) || indefinite_beyond(q, d, tolerance))))

/*@ requires order(d) && tolerance >= 0 && \valid_read(SQUARE(a, d)) && \valid(SQUARE(v, d));
    requires \valid(SPAN(roots, d)) && \valid(SPAN(work, D2 + eigen_work(d)));
    requires \separated(SQUARE(a, d), SQUARE(v, d), SPAN(roots, d), SPAN(work, D2 + eigen_work(d)));
    assigns *SQUARE(v, d), *SPAN(roots, d), *SPAN(work, D2 + eigen_work(d));
    ensures decomposed: \result == ANISO_OK ==> decomposes(v, roots, a, d, tolerance);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
static aniso_status decompose(size_t d, const double *a, double tolerance, double *v, double *roots,
                              double *work) {
  return aniso_decompose(d, a, tolerance, aniso_rounding_share(d), aniso_prescale(d, a), work, v,
                         roots, work + cells(d, d));
}

/* Q is spared if it equals P. */
/*@ requires ARRAYS && tolerance >= 0;
    assigns *SPAN(roots, 2 * d), *SPAN(work, FACTOR_WORK);
    ensures decomposed: \result == ANISO_OK && !equal ==> DECOMPOSED;
    ensures cause: \result != ANISO_OK ==> REFUSED(\result); */
static aniso_status decompose_both(size_t d, const double *p, const double *q, bool equal,
                                   double tolerance, double *roots, double *work) {
  size_t square = cells(d, d);
  aniso_status status = decompose(d, p, tolerance, work, roots, work + 2 * square);
  if (status != ANISO_OK || equal) return status;
  //@ ghost First:;
  status = decompose(d, q, tolerance, work + square, roots + d, work + 2 * square);
  //@ assert vectors: unchanged{First, Here}(F, D2);
  //@ assert input: unchanged{First, Here}(p, D2);
  //@ assert roots: unchanged{First, Here}(roots, d);
  //@ assert first: same_decomposition{First, Here}(F, roots, p, d);
  return status;
}

/*@ requires ARRAYS && tolerance >= 0;
    assigns *SPAN(roots, 2 * d), *SPAN(work, FACTOR_WORK);
    ensures value: \result.status == ANISO_OK ==> APART_BY(\result.value, \result.unit);
    ensures equal: \result.status == ANISO_OK && same_cells{Pre}(p, q, D2) ==>
      is_zero(\result.value);
    ensures cause: \result.status != ANISO_OK ==> REFUSED(\result.status); */
static separation covariance_distance(size_t d, const double *p, const double *q, double tolerance,
                                      bool definite, double *roots, double *work) {
  bool equal = are_equal(cells(d, d), p, q);
  double unit =
      definite && !equal ? aniso_triangular_factors(d, p, q, work) /*@ ghost (tolerance) */ : 0;
  if (unit > 0) return factor_distance(d, p, q, unit, true, roots, work) /*@ ghost (tolerance) */;
  separation none = {decompose_both(d, p, q, equal, tolerance, roots, work), 0, 1};
  //@ assert kept: cells_kept{Pre, Here}(p, q, d);
  if (none.status != ANISO_OK || equal) return none;
  unit = make_factors(d, roots, work) /*@ ghost (p, q, tolerance) */;
  return factor_distance(d, p, q, unit, false, roots, work) /*@ ghost (tolerance) */;
}

/*@ requires order(d) && NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d);
    requires \valid(SPAN(gap, d));
    requires \separated(\union(SPAN(mean_p, d), SPAN(mean_q, d)), SPAN(gap, d));
    assigns *SPAN(gap, d);
    ensures holds_gap{Post, Pre}(gap, mean_p, mean_q, d); */
static void subtract_means(size_t d, const double *mean_p, const double *mean_q, double *gap) {
  /*@ loop invariant 0 <= i <= d && holds_gap{Here, Pre}(gap, mean_p, mean_q, i);
      loop assigns i, *SPAN(gap, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double cell = read_mean(mean_p, i) - read_mean(mean_q, i);
    //@ assert cell == mean_gap{Pre}(mean_p, mean_q, i);
    gap[i] = cell;
  }
}

/* Adds the distance of the means to that of the covariances, and stores the total. */
/*@ requires order(d) && NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(mean_q, d);
    requires \valid(SPAN(gap, d)) && \valid(distance);
    requires \separated(\union(SPAN(mean_p, d), SPAN(mean_q, d)), SPAN(gap, d), distance);
    assigns *SPAN(gap, d), *distance;
    ensures value: \result == ANISO_OK ==> is_nonnegative(*distance) && finite(*distance) &&
      *distance == hypotenuse(\sqrt(squared_gap(mean_p, mean_q, d)), apart);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW &&
      *distance == \old(*distance) && (!gap_in_range(mean_p, mean_q, d) ||
      !in_range(hypotenuse(\sqrt(squared_gap(mean_p, mean_q, d)), apart))); */
static aniso_status add_means(size_t d, const double *mean_p, const double *mean_q, double apart,
                              double *gap, double *distance) {
  subtract_means(d, mean_p, mean_q, gap);
  //@ ghost Subtracted:;
  //@ assert gap: holds_gap{Here, Here}(gap, mean_p, mean_q, d);
  if (aniso_check_finite(d, gap) != ANISO_OK) return ANISO_OVERFLOW;
  aniso_status status =
      aniso_store_finite(aniso_hypotenuse(aniso_norm_of(1, d, gap), apart), distance);
  //@ assert kept: holds_gap{Subtracted, Here}(gap, mean_p, mean_q, d);
  return status;
}

aniso_status aniso_bures(size_t d, const double *mean_p, const double *p, const double *mean_q,
                         const double *q, double tolerance, bool definite, double *distance,
                         double *work) {
  double *roots = work + 9 * cells(d, d) + 80 * d;
  separation found = covariance_distance(d, p, q, tolerance, definite, roots, work);
  if (found.status != ANISO_OK) return found.status;
  //@ ghost Found:;
  aniso_status status = add_means(d, mean_p, mean_q, found.value / found.unit, roots, distance);
  //@ assert first: cells_kept{Found, Here}(F, p, d);
  //@ assert second: cells_kept{Found, Here}(G, q, d);
  //@ assert both: cells_kept{Found, Here}(F, G, d);
  //@ assert factors: alignment_kept{Found, Here}(F, G, W, d);
  //@ assert witnesses: cells_kept{Found, Here}(TURNS, ROWS, d);
  //@ assert apart: APART_BY(found.value, found.unit);
  /*@ assert total: is_distance(
        hypotenuse(\sqrt(squared_gap(mean_p, mean_q, d)), found.value / found.unit),
        d, mean_p, p, mean_q, q, tolerance); */
  return status;
}
