/* The square root of a semidefinite matrix: diagonalise A = Vᵀ Λ V, and assemble Vᵀ Λ^½ V, with the
   negative eigenvalues as zero (Higham, Functions of Matrices, 2008, chapter 6). A definite one
   first tries checked.c, which needs no eigenvectors. */
#include "aniso/root.h"

#include "kernels/common/assemble.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/checked.h"
#include "kernels/matrix/decompose.h"
#include "kernels/precision/admit.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/eigenbasis_frame.acsl"
#include "proofs/lemmas/matrix/residual_order.acsl"
#include "proofs/lemmas/precision/kept.acsl"
#include "proofs/lemmas/precision/repair.acsl"
#include "proofs/theorems/roots.h"
#endif

/*@ requires order(d) && tolerance >= 0 && cut >= 0 && \valid_read(a + CELLS(d, d));
    requires \valid(root + CELLS(d, d)) && \valid(dd + CELLS(d, d)) && \valid(v + CELLS(d, d));
    requires \valid(roots + (0 .. d - 1)) && \valid(work + (0 .. eigen_work(d) - 1));
    requires \separated(a + CELLS(d, d), root + CELLS(d, d), dd + CELLS(d, d), v + CELLS(d, d),
                        roots + (0 .. d - 1), work + (0 .. eigen_work(d) - 1));
    assigns root[CELLS(d, d)], dd[CELLS(d, d)], v[CELLS(d, d)], roots[0 .. d - 1],
            work[0 .. eigen_work(d) - 1];
    ensures symmetric: \result == ANISO_OK ==> symmetric(root, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(root, d);
    ensures square: \result == ANISO_OK ==> squares_to(root, a, d, tolerance);
    ensures tight: \result == ANISO_OK && no_negative_form(a, d) ==>
      squares_to(root, a, d, cut);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(root, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
static aniso_status square_root(size_t d, const double *a, double tolerance, double cut,
                                double *root, double *dd, double *v, double *roots, double *work) {
  double scale = aniso_prescale(d, a);
  aniso_status status = aniso_decompose(d, a, tolerance, cut, scale, dd, v, roots, work);
  if (status != ANISO_OK) return status;
  //@ ghost Solved:;
  aniso_assemble(d, d, v, roots, 0, root, work);
  //@ assert input: unchanged{Solved, Here}(a, d, d);
  //@ assert values: unchanged{Solved, Here}(dd, d, d);
  //@ assert vectors: unchanged{Solved, Here}(v, d, d);
  //@ assert basis: same_basis{Solved, Here}(a, d, dd, v);
  //@ assert spectrum: same_spectrum{Solved, Here}(v, d, roots);
  //@ ghost clamping_residual(d, a, scale * scale, dd, v, roots, tolerance);
  //@ ghost semidefinite_residual(d, a, scale * scale, dd, v, roots, cut);
  //@ ghost assembled_square(d, root, v, roots);
  //@ ghost assembled_semidefinite(d, root, v, roots);
  return ANISO_OK;
}

/*@ requires order(d) && tolerance >= 0 && cut >= 0 && \valid_read(SQUARE(a, d));
    requires \valid(SQUARE(root, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SQUARE(root, d), SPAN(work, mend_work(d)));
    assigns *SQUARE(root, d), *SPAN(work, mend_work(d));
    ensures symmetric: \result == ANISO_OK ==> symmetric(root, d);
    ensures semidefinite: \result == ANISO_OK ==> no_negative_form(root, d);
    ensures square: \result == ANISO_OK ==> squares_to(root, a, d, tolerance);
    ensures tight: \result == ANISO_OK && no_negative_form(a, d) ==> squares_to(root, a, d, cut);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(root, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance)); */
static aniso_status quickest_root(size_t d, const double *a, double tolerance, double cut,
                                  bool definite, double *root, double *work) {
  if (definite && aniso_checked_root(d, a, root, work)) return ANISO_OK;
  //@ assert spared: unchanged{Pre, Here}(root, ix(d, d, 0));
  double *dd = work, *v = dd + cells(d, d), *roots = v + cells(d, d);
  return square_root(d, a, tolerance, cut, root, dd, v, roots, roots + d);
}

/* A symmetric matrix with a checked root needs no repair, so the rule has nothing to add but its
   finding. Up to this order, trying the root first costs a singular matrix less than a sixth, and
   spares a definite one as much. */
#define LARGEST_UNJUDGED 96

/*@ requires order(d) && \valid_read(SQUARE(a, d));
    assigns \nothing;
    ensures \result ==> tolerance < 0; */
static bool may_precede_the_rule(size_t d, const double *a, double tolerance,
                                 const aniso_finding *finding) {
  return !finding && tolerance < 0 && d <= LARGEST_UNJUDGED &&
         aniso_is_symmetric(d, a, resolve_tolerance(tolerance, d));
}

aniso_status aniso_sqrt_rounded(size_t d, const double *a, aniso_precision precision,
                                double tolerance, double *root, aniso_finding *finding,
                                double *work, size_t work_size) {
  aniso_status status =
      aniso_check_matrix(d, a, tolerance, root, work, work_size, aniso_power_workspace(d));
  status = aniso_check_precision(status, precision);
  if (status != ANISO_OK) return status;
  double *mended = work, *rest = mended + cells(d, d);
  bool tried = may_precede_the_rule(d, a, tolerance, finding);
  if (tried && aniso_checked_root(d, a, root, rest)) return ANISO_OK;
  //@ assert spared: unchanged{Pre, Here}(root, ix(d, d, 0));
  //@ assert cells: unchanged{Pre, Here}(a, d, d);
  //@ assert verdict: verdict_kept{Pre, Here}(a, d, tolerance);
  aniso_mending admitted =
      aniso_admit(d, a, precision, tolerance, MEND_ONLY, finding, mended, rest);
  if (admitted.status != ANISO_OK) return admitted.status;
  //@ ghost Admitted:;
  const double *matrix = admitted.finding.repaired ? mended : a;
  bool definite = admitted.finding.rank == d;
  double cut = definite ? 0 : aniso_rounding_share(d);
  status = quickest_root(d, matrix, resolve_tolerance(tolerance, d), cut, definite && !tried, root,
                         rest);
  //@ assert input: unchanged{Admitted, Here}(a, d, d);
  //@ assert repair: unchanged{Admitted, Here}(mended, d, d);
  //@ assert kept: both_unchanged{Admitted, Here}(mended, a, d);
  return status;
}

aniso_status aniso_sqrt(size_t d, const double *a, double tolerance, double *root, double *work,
                        size_t work_size) {
  return aniso_sqrt_rounded(d, a, exact_doubles(), tolerance, root, NULL, work, work_size);
}
