/* The rule, from the cheapest test on. One Cholesky factorisation of the correlations, lowered by
   the noise, shows full rank. A second, raised by the rounding of doubles, shows that nothing needs
   repair. Only then are the cells tidied, and the negative eigenvalues cut off, which gives the
   nearest semidefinite matrix in units of correlation (Higham 1988). */
#include "kernels/precision/mend.h"

#include "kernels/common/arrays.h"
#include "kernels/precision/allowance.h"
#include "kernels/precision/cells.h"
#include "kernels/precision/correlations.h"
#include "kernels/precision/directions.h"
#include "kernels/precision/rank.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/precision/kept.acsl"
#endif

#define MATRIX_AND_WORK \
  (order(d) && \valid_read(SQUARE(a, d)) && \valid(SQUARE(mended, d)) &&             \
   \valid(SPAN(work, mend_work(d))) &&                                               \
   \separated(SQUARE(a, d), SQUARE(mended, d), SPAN(work, mend_work(d))))

/*@ assigns \nothing;
    ensures \result.status == (rank <= d ? ANISO_OK : ANISO_NOT_CONVERGED);
    ensures \result.finding.rank == rank && !\result.finding.repaired;
    ensures \result.finding.flaw == ANISO_FLAW_NONE; */
static aniso_mending flawless(size_t d, size_t rank, double noise) {
  aniso_mending result = {rank <= d ? ANISO_OK : ANISO_NOT_CONVERGED, unflawed(rank), noise};
  return result;
}

/* A threshold of 1 would drop coordinates that are not even correlated. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid(SPAN(work, mend_work(d)));
    requires \separated(SQUARE(a, d), SPAN(work, mend_work(d)));
    assigns *SPAN(work, mend_work(d));
    ensures rounding == 0 ==> \result == double_noise(d); */
static double rank_noise(size_t d, const double *a, double rounding, double *work) {
  if (rounding <= 0) return noise_of_doubles(d);
  return greater(lesser(2 * rounding * aniso_longest_row(d, a, work), 0.5), noise_of_doubles(d));
}

/* A matrix that needs no repair, but whose rank is not full. */
/*@ requires MATRIX_AND_WORK && d > 0;
    assigns *SQUARE(mended, d), *SPAN(work, mend_work(d));
    ensures \result.status == ANISO_OK || \result.status == ANISO_NOT_CONVERGED;
    ensures \result.status == ANISO_OK ==> \result.finding.rank <= d;
    ensures depth != MEND_SUPPORT ==> !\result.finding.repaired;
    ensures \result.finding.flaw == ANISO_FLAW_NONE; */
static aniso_mending deficient(size_t d, const double *a, double noise, mend_depth depth,
                               double *mended, double *work) {
  if (depth == MEND_ONLY) return flawless(d, 0, noise);
  if (depth != MEND_SUPPORT) return flawless(d, aniso_count_rank(d, a, noise, work), noise);
  aniso_copy(cells(d, d), a, mended);
  size_t rank = aniso_mend_directions(d, mended, exact_doubles(), 0, noise, true, work).rank;
  aniso_mending result = flawless(d, rank, noise);
  result.finding.repaired = true;
  return result;
}

/* One attempt at a repair. `faint` and `all_faint` say which coordinates may be constants. */
/*@ requires MATRIX_AND_WORK && d > 0;
    assigns *SQUARE(mended, d), *SPAN(work, mend_work(d)); */
static aniso_mending try_repair(size_t d, const double *a, aniso_precision precision, double faint,
                                bool all_faint, mend_depth depth, double *mended, double *work) {
  aniso_finding cell = aniso_tidy(d, a, precision, faint, all_faint, mended, work);
  aniso_mending result = {ANISO_OK, cell, 0};
  if (is_refused(cell)) return result;
  double asymmetry = cell.flaw == ANISO_FLAW_ASYMMETRY ? cell.violation : 0;
  result.noise = greater(rank_noise(d, mended, precision.rounding, work), 4 * asymmetry);
  result.finding.rank = aniso_count_varying(d, mended);
  if (aniso_correlations_are_definite(d, mended, -result.noise, work)) return result;
  aniso_finding direction =
      aniso_mend_directions(d, mended, precision, faint, result.noise, depth == MEND_SUPPORT, work);
  if (is_refused(direction) || direction.violation > asymmetry) result.finding = direction;
  result.finding.rank = direction.rank;
  result.noise = greater(result.noise, 4 * direction.violation);
  return result;
}

/* A faint coordinate with a positive variance is a constant only if the matrix shows conditioning,
   or fails with it. */
/*@ requires MATRIX_AND_WORK && d > 0;
    assigns *SQUARE(mended, d), *SPAN(work, mend_work(d));
    ensures \result.status == ANISO_OK || \result.status == ANISO_NOT_CONVERGED ||
      \result.status == ANISO_INDEFINITE || (\result.status == ANISO_ASYMMETRIC && !symmetric);
    ensures \result.status == ANISO_OK ==> \result.finding.rank <= d;
    ensures \result.status == ANISO_OK && depth != MEND_SUPPORT ==>
      is_repair(mended, a, d, precision.rounding + precision.leeway); */
static aniso_mending repair(size_t d, const double *a, aniso_precision precision, bool symmetric,
                            mend_depth depth, double *mended, double *work) {
  size_t widest = aniso_widest_coordinate(d, a);
  double faint = noise_of_doubles(d) * greater(a[idx(d, d, widest, widest)], 0);
  bool conditioned = aniso_shows_conditioning(d, a, faint);
  aniso_mending result = try_repair(d, a, precision, faint, conditioned, depth, mended, work);
  if (is_refused(result.finding) && !conditioned && aniso_has_faint_variance(d, a, faint)) {
    conditioned = true;
    result = try_repair(d, a, precision, faint, conditioned, depth, mended, work);
  }
  if (is_refused(result.finding)) {
    bool asymmetric = result.finding.flaw == ANISO_FLAW_ASYMMETRY && !symmetric;
    result.status = asymmetric ? ANISO_ASYMMETRIC : ANISO_INDEFINITE;
    return result;
  }
  /* The eigensolver's proposal is held to the distance that the contracts promise. */
  double coarseness = precision.rounding + precision.leeway;
  bool close = depth == MEND_SUPPORT || aniso_is_repair(d, mended, a, coarseness);
  if (!close) {
    /* A small variance was excused more than a large one may move, so it must bear the repair. */
    aniso_tidy(d, a, precision, faint, conditioned, mended, work);
    close = aniso_share_repair(d, mended, precision, faint, work) &&
            aniso_is_repair(d, mended, a, coarseness);
  }
  result.status = close && result.finding.rank <= d ? ANISO_OK : ANISO_NOT_CONVERGED;
  return result;
}

aniso_mending aniso_mend(size_t d, const double *a, aniso_precision precision, mend_depth depth,
                         double *mended, double *work) {
  if (d == 0) return flawless(0, 0, 0);
  bool symmetric = aniso_is_symmetric(d, a, noise_of_doubles(d));
  if (symmetric && aniso_has_sound_variances(d, a)) {
    size_t varying = aniso_count_varying(d, a);
    double noise = rank_noise(d, a, precision.rounding, work);
    //@ assert measured: unchanged{Pre, Here}(a, d, d);
    if (aniso_correlations_are_definite(d, a, -noise, work)) return flawless(d, varying, noise);
    //@ assert factored: unchanged{Pre, Here}(a, d, d);
    if (aniso_correlations_are_definite(d, a, (double)d * 0x1p-49, work))
      return deficient(d, a, noise, depth, mended, work);
  }
  return repair(d, a, precision, symmetric, depth, mended, work);
}
