/* The error of a root S from its residual. Let r bound the Frobenius norm of H - S², and σ the
   eigenvalues of S from below. Along each eigenvector of H, S strays from the exact root by at most
   the residual over σ, and, however small σ is, by the root of 6r + 4·min(σ, 0)².
   proofs/lemmas/certificate/root_*.acsl derive both. */
#include "aniso/root_error.h"

#include "kernels/certificate/gram_gap.h"
#include "kernels/certificate/least.h"
#include "kernels/certificate/outward.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/certificate/root_steps.acsl"
#endif

/* From this order on, a σ that is up to half too small is worth the eigensolver that it saves. */
#define ROUGH_ORDER 32

/*@ assigns \nothing;
    ensures in_range(\result) ==> in_range(least) && in_range(r) &&
      \result >= flat_drift(least, r); */
static double flat_drift_up(double least, double r) {
  double below = larger(-least, 0);
  return add_up(mul_up(6, r), mul_up(4, mul_up(below, below)));
}

/*@ requires order(n);
    assigns \nothing;
    ensures in_range(\result) ==> in_range(r) && in_range(least) &&
      covers_drift(\result, least, r, n); */
static double drift_bound(size_t n, double r, double least) {
  double drift = flat_drift_up(least, r), flat = aniso_sqrt_up(mul_up(fl_size(n), drift));
  double steep = div_up(magnitude(r), least);
  //@ assert in_range(flat) ==> flat_covers(flat, least, r, n, drift);
  if (!fl_less(0, least) || !is_finite(steep)) return flat;
  //@ assert steep_covers(steep, least, r, n);
  return smaller_of(flat, steep);
}

/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SQUARE(s, n)) && symmetric(s, n);
    requires \valid(SPAN(work, least_work(n))) && APART(a, ix(n, n, 0), work, least_work(n));
    requires APART(s, ix(n, n, 0), work, least_work(n));
    assigns work[0 .. least_work(n) - 1];
    ensures in_range(\result) ==> near_root{Pre}(s, a, n, \result); */
static double symmetric_error(size_t n, const double *a, const double *s, double *work) {
  double gap = aniso_gram_gap(n, a, s, 0, work);
  //@ assert input: unchanged{Pre, Here}(a, n, n) && unchanged{Pre, Here}(s, n, n);
  //@ assert symmetric(s, n) && cells_near{Pre, Here}(s, s, n, 0.0);
  //@ ghost Squared:;
  double least = aniso_bound_least(n, s, n >= ROUGH_ORDER, work);
  double error = drift_bound(n, gap, least);
  //@ assert in_range(error) ==> proves_root{Squared}(s, a, n, gap, least, error);
  //@ assert in_range(error) ==> moved_root{Pre, Squared}(s, s, a, n, error, 0.0, error);
  return error;
}

/*@ requires order(n) && \valid_read(SQUARE(s, n)) && all_finite(s, ix(n, n, 0));
    assigns \nothing;
    ensures \result ==> symmetric(s, n); */
ANISO_VECTORIZED static bool equals_transpose(size_t n, const double *s) {
  /*@ loop invariant 0 <= i <= n;
      loop invariant rows: \forall integer p, q; 0 <= q < p < i ==>
        AT(s, n, p, q) == AT(s, n, q, p);
      loop assigns i;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    size_t unequal = 0;
    /*@ loop invariant 0 <= j <= i && 0 <= unequal <= 2 * j;
        loop invariant cells: unequal == 0 ==>
          \forall integer q; 0 <= q < j ==> AT(s, n, i, q) == AT(s, n, q, i);
        loop assigns j, unequal;
        loop variant i - j; */
    for (size_t j = 0; j < i; j++) {
      double x = s[idx(n, n, i, j)], y = s[idx(n, n, j, i)];
      unequal += (size_t)fl_less(x, y) + (size_t)fl_less(y, x);
    }
    if (unequal > 0) return false;
  }
  return true;
}

#define ROUGHLY(p, q) (least_rounded(AT(s, n, p, q) - AT(s, n, q, p)) <= worst)

/* Rounding each difference up would make a subnormal number, which is slow, of every zero. */
/*@ requires order(n) && \valid_read(SQUARE(s, n));
    assigns \nothing;
    ensures in_range(\result) ==> \result >= 0 && \forall integer p, q; 0 <= q < p < n ==>
      mag(AT(s, n, p, q) - AT(s, n, q, p)) <= \result; */
static double asymmetry_up(size_t n, const double *s) {
  double worst = 0;
  /*@ loop invariant 0 <= i <= n;
      loop invariant rows: in_range(worst) ==> worst >= 0 &&
        \forall integer p, q; 0 <= q < p < i ==> ROUGHLY(p, q);
      loop assigns i, worst;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    /*@ loop invariant 0 <= j <= i;
        loop invariant cells: in_range(worst) ==> worst >= 0 && \forall integer p, q;
          0 <= q < p && (p < i || (p == i && q < j)) ==> ROUGHLY(p, q);
        loop assigns j, worst;
        loop variant i - j; */
    for (size_t j = 0; j < i; j++)
      worst = larger(worst, magnitude(fl_sub(s[idx(n, n, i, j)], s[idx(n, n, j, i)])));
  double asymmetry = add_up(mul_up(worst, 0x1.0000000000002p0), 0x1p-1070);
  //@ assert in_range(asymmetry) ==> unrounds(worst, asymmetry);
  return asymmetry;
}

/* The bound for the lower triangle's mirror image, plus the distance of `root` from that. */
/*@ requires order(n) && \valid_read(SQUARE(a, n)) && \valid_read(SQUARE(root, n));
    requires \valid(SPAN(work, root_error_work(n)));
    requires APART(a, ix(n, n, 0), work, root_error_work(n));
    requires APART(root, ix(n, n, 0), work, root_error_work(n));
    assigns work[0 .. root_error_work(n) - 1];
    ensures in_range(\result) ==> near_root{Pre}(root, a, n, \result); */
static double any_error(size_t n, const double *a, const double *root, double *work) {
  double *s = work, asymmetry = asymmetry_up(n, root);
  aniso_copy(cells(n, n), root, s);
  /*@ assert copied: \forall integer i, j; 0 <= i < n && 0 <= j < n ==>
        AT(s, n, i, j) == \at(AT(root, n, i, j), Pre); */
  aniso_mirror_lower(n, s);
  //@ assert input: unchanged{Pre, Here}(a, n, n);
  //@ assert mirrored: in_range(asymmetry) ==> cells_near{Pre, Here}(root, s, n, asymmetry);
  //@ ghost Mirrored:;
  double own = symmetric_error(n, a, s, work + cells(n, n)), error = add_up(own, asymmetry);
  //@ assert in_range(error) ==> moved_root{Pre, Mirrored}(root, s, a, n, own, asymmetry, error);
  return error;
}

size_t aniso_root_error_workspace(size_t d) {
  return order_fits(d) ? cells(d, d) + aniso_least_eigenvalue_workspace(d) : 0;
}

aniso_status aniso_root_error(size_t d, const double *a, const double *root, double *error,
                              double *work, size_t work_size) {
  size_t needed = aniso_root_error_workspace(d);
  aniso_status status = unless_flushing(aniso_check_square(d, a, work, work_size, needed));
  if (status == ANISO_OK) status = aniso_check_square(d, root, work, work_size, needed);
  if (status != ANISO_OK) return status;
  status = unless_overlapping(status, error, 1, work, needed);
  status = unless_overlapping(status, error, 1, a, cells(d, d));
  status = unless_overlapping(status, error, 1, root, cells(d, d));
  if (!error) status = ANISO_NULL_POINTER;
  if (status != ANISO_OK) return status;
  double bound =
      equals_transpose(d, root) ? symmetric_error(d, a, root, work) : any_error(d, a, root, work);
  if (!is_finite(bound)) return ANISO_NO_BOUND;
  *error = bound;
  return ANISO_OK;
}
