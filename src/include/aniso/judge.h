/* The KL of one SGLD step under a sampler's noise. Noise that is judged on the rows that shaped it
   looks better than it is, so these calls judge it on others. */
#ifndef ANISO_JUDGE_H
#define ANISO_JUDGE_H

#include "aniso/sampler.h"

/* The KLs of a step, as in aniso/bounds.h. The last two are +inf without a fixed prior. */
enum { ANISO_KL_GREEDY, ANISO_KL_POSTERIOR_FROM_PRIOR, ANISO_KL_PRIOR_FROM_POSTERIOR, ANISO_KLS };

#ifdef __FRAMAC__
#include "spec/judge.acsl"
#endif

/* `kls` (ANISO_KLS) for the sampler's noise, averaged over the rows `held_out` (h×d), each taken
   about the fit's mean. With h = 0 it averages over the rows of the fit, which is right only if
   they are all the gradients there are. ANISO_OVERFLOW is proved to need a number beyond the sizes
   of spec/modest.acsl, such as a cell above 2^30 or a variance outside 2^±128. */
/*@ behavior promise:
    ensures signs: \result == ANISO_OK ==> step_kls(kls, step.sigma); */
ANISO_API aniso_status aniso_sampler_kls(aniso_sampler *sampler, aniso_step step, size_t h,
                                         const double *held_out, double *kls);

/* aniso_descent_bound for noise of this trace, with the fit's mean as the full gradient. Any scale
   of the gradients serves, as long as each of the bound's three terms is a double. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==>
      *bound == sampler_descent{Pre}(sampler, step, smoothness, trace); */
ANISO_API aniso_status aniso_sampler_descent(aniso_sampler *sampler, aniso_step step,
                                             double smoothness, double trace, double *bound);

/* That of the sampler, and one more copy of the gradients. */
ANISO_API size_t aniso_cross_validate_workspace(size_t n, size_t d, aniso_fit fit);

/* `kls` (ANISO_NOISE_SHAPES × ANISO_KLS) for the noise that `fit` gives on `gradients` (n×d), on
   gradients it has not seen. Each of five folds is judged under a whole fit to the other four, with
   that fit's own choice of rank and floor. Noise from all n rows does a little better than this.
   Repeated rows share a fold. It refuses what such a fit does, and ANISO_FIT_VALUES; a validated
   fit needs n ≥ 3. Without a fixed prior, the row of ANISO_NOISE_FIXED_PRIOR is +inf.
   ANISO_OVERFLOW is proved to need a number beyond the sizes of spec/folds.acsl: in the step, in
   the trace, or in the refused fold's rows, fit and noise, which stay in `work`. */
/*@ behavior promise:
    ensures nonnegative: \result == ANISO_OK ==>
      no_negative(kls, ANISO_NOISE_SHAPES * ANISO_KLS); */
ANISO_API aniso_status aniso_cross_validate(size_t n, size_t d, const double *gradients,
                                            aniso_fit fit, double tolerance, aniso_step step,
                                            double trace, double *kls, double *work,
                                            size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/judge.h"
#endif

#endif
