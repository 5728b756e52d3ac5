/* Nested cross-validation. Each fit is handed a copy of the rows outside one fold, so that neither
   its directions nor its choice of rank and floor can see the rows it is judged on. */
#include "aniso/judge.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/estimate.h"
#include "kernels/noise/rows.h"
#include "kernels/noise/step.h"
#include "kernels/noise/validate.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/extent.acsl"
#include "proofs/lemmas/noise/rows.acsl"
#endif

/* The workspace starts with the table of sums, and the KLs of one shape on one fold. */
enum { TABLE = ANISO_NOISE_SHAPES * ANISO_KLS, SUMS = TABLE + ANISO_KLS };

size_t aniso_cross_validate_workspace(size_t n, size_t d, aniso_fit fit) {
  size_t sampler = aniso_sampler_workspace(n, d, fit, 0);
  return sampler == 0 ? 0 : SUMS + d + cells(n, d) + sampler;
}

/*@ requires weight >= 0 && kl >= 0;
    assigns \nothing;
    ensures \result >= 0; */
static double weighted(double weight, double kl) { return weight * kl; }

/*@ requires shape < ANISO_NOISE_SHAPES && \valid(SPAN(sums, TABLE)) && no_negative(sums, TABLE);
    requires weight >= 0 && greedy >= 0 && posterior >= 0 && prior >= 0;
    assigns *SPAN(sums, TABLE);
    ensures no_negative(sums, TABLE); */
static void add_kls(size_t shape, double weight, double greedy, double posterior, double prior,
                    double *sums) {
  sums[ANISO_KLS * shape + ANISO_KL_GREEDY] += weighted(weight, greedy);
  sums[ANISO_KLS * shape + ANISO_KL_POSTERIOR_FROM_PRIOR] += weighted(weight, posterior);
  sums[ANISO_KLS * shape + ANISO_KL_PRIOR_FROM_POSTERIOR] += weighted(weight, prior);
}

/* Judges every shape on the h rows x, out of n. */
/*@ requires is_sampler(s) && \valid_read(x + CELLS(h, s->d)) && \valid(SPAN(sums, SUMS));
    requires h <= n && APART(s->anchor, s->work_size, x, ix(s->d, h, 0));
    requires APART(s->anchor, s->work_size, sums, SUMS) && \separated(s, SPAN(sums, SUMS));
    requires no_negative(sums, TABLE);
    assigns s->shaped, s->diagonal, s->k, s->floor_level, *SAMPLER_CELLS(s), *SPAN(sums, SUMS);
    ensures \result == ANISO_OK ==> no_negative(sums, TABLE); */
static aniso_status judge_shapes(aniso_sampler *s, aniso_step step, double trace, size_t n,
                                 size_t h, const double *x, double *sums) {
  /* About the mean of r other rows, a row has the second moment Σ (r + 1) / r. */
  double others = (double)(n - h), weight = greater((double)h / (double)n, 0);
  double *kls = sums + TABLE;
  aniso_step shortened = step;
  shortened.eta = step.eta * real_sqrt(greater(others / (others + 1), 0));
  size_t shapes = step.sigma > 0 ? ANISO_NOISE_SHAPES : ANISO_NOISE_FIXED_PRIOR;
  /*@ loop invariant 0 <= shape <= shapes && is_sampler(s) && no_negative(sums, TABLE);
      loop assigns shape, s->shaped, s->diagonal, s->k, s->floor_level, *SAMPLER_CELLS(s),
        *SPAN(sums, SUMS);
      loop variant shapes - shape; */
  for (size_t shape = 0; shape < shapes; shape++) {
    aniso_status status = shape == ANISO_NOISE_FIXED_PRIOR
                              ? aniso_sampler_shape_for_prior(s, step, trace)
                              : aniso_sampler_shape(s, (aniso_noise_shape)shape, trace);
    if (status == ANISO_OK) status = aniso_sampler_kls(s, shortened, h, x, kls);
    if (status != ANISO_OK) return status;
    add_kls(shape, weight, kls[0], kls[1], kls[2], sums);
  }
  return ANISO_OK;
}

/* After the sums and d cells, `work` holds the n rows, of which the first `fitted` shape the noise,
   and then the sampler. */
/*@ requires shape(n, d) && fitted <= n && \valid(SPAN(work, work_size));
    requires work_size > SUMS + d + ix(d, n, 0) && no_negative(work, TABLE);
    assigns *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> no_negative(work, TABLE); */
static aniso_status judge_fold(size_t n, size_t d, size_t fitted, aniso_fit fit, double tolerance,
                               aniso_step step, double trace, double *work, size_t work_size) {
  //@ assert part_of(fitted, d, n, d);
  size_t used = SUMS + d + cells(n, d);
  double *rows = work + SUMS + d;
  if (fit.floor == ANISO_FLOOR_VALIDATED) tolerance = aniso_fold_tolerance(n, d, tolerance);
  aniso_sampler sampler;
  aniso_status status =
      aniso_sampler_fit(&sampler, fitted, d, rows, fit, tolerance, work + used, work_size - used);
  if (status != ANISO_OK) return status;
  return judge_shapes(&sampler, step, trace, n, n - fitted, rows + cells(fitted, d), work);
}

/*@ requires shape(n, d) && \valid_read(x + CELLS(n, d)) && \valid(SPAN(work, work_size));
    requires work_size > SUMS + d + ix(d, n, 0) && APART(work, work_size, x, ix(d, n, 0));
    assigns *SPAN(work, work_size);
    ensures \result == ANISO_OK ==> no_negative(work, TABLE);
    ensures cause: \result != ANISO_OK ==> fold_status(\result); */
static aniso_status judge_folds(size_t n, size_t d, const double *x, aniso_fit fit,
                                double tolerance, aniso_step step, double trace, double *work,
                                size_t work_size) {
  double *ones = work + SUMS;
  aniso_fill(d, 1, ones);
  aniso_fill(TABLE, plus_infinity(), work);
  aniso_fill(step.sigma > 0 ? TABLE : TABLE - ANISO_KLS, 0, work);
  /*@ loop invariant 0 <= fold <= FOLDS && no_negative(work, TABLE);
      loop assigns fold, *SPAN(work, work_size);
      loop variant FOLDS - fold; */
  for (size_t fold = 0; fold < FOLDS; fold++) {
    size_t fitted = aniso_split_rows(n, d, double_samples(x, d), ones, fold, ones + d);
    if (fitted == n) continue;
    aniso_status status = judge_fold(n, d, fitted, fit, tolerance, step, trace, work, work_size);
    /* The arguments were sound, so any other refusal comes from the range of doubles. */
    bool told = status == ANISO_ZERO_TRACE || status == ANISO_TRACE_OUT_OF_RANGE;
    if (status != ANISO_OK) return told || status == ANISO_NOT_CONVERGED ? status : ANISO_OVERFLOW;
  }
  return ANISO_OK;
}

aniso_status aniso_cross_validate(size_t n, size_t d, const double *gradients, aniso_fit fit,
                                  double tolerance, aniso_step step, double trace, double *kls,
                                  double *work, size_t work_size) {
  size_t needed = aniso_cross_validate_workspace(n, d, fit);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (!kls || !work || is_missing(gradients, cells(n, d))) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  if (fit.extent == ANISO_FIT_VALUES || trace < 0 || (step.sigma > 0 && trace <= 0))
    return ANISO_BAD_ARGUMENT;
  aniso_status status = aniso_check_fit(n - (n + FOLDS - 1) / FOLDS, d, fit);
  status = first_fault(status, aniso_check_step(step));
  status = first_fault(status, aniso_check_scalar(tolerance));
  status = first_fault(status, aniso_check_scalar(trace));
  status = unless_overlapping(status, work, needed, gradients, cells(n, d));
  status = unless_overlapping(status, work, needed, kls, TABLE);
  if (status == ANISO_OK) status = aniso_check_finite(cells(n, d), gradients);
  if (status == ANISO_OK)
    status = judge_folds(n, d, gradients, fit, tolerance, step, trace, work, needed);
  if (status != ANISO_OK) return status;
  aniso_copy(TABLE, work, kls);
  return ANISO_OK;
}
