/* The generalisation bound of a run whose batches stay hidden. Each of `samples` examples joins a
   batch independently, with probability q = batch/samples, and a step is
     W ← W - eta/batch · (the sum of the batch's gradients) + N(0, C),
   the divisor being the constant `batch`, whatever the batch holds. The prior is the same run
   without one example. C may depend on the weights, but not otherwise on the training set.

   An example's cost is gᵀC⁻¹g, g being its gradient as it is, not centred. Proposition 1 takes
   ANISO_POSTERIOR_FROM_PRIOR and the costs of training examples; Theorem 1 takes
   ANISO_PRIOR_FROM_POSTERIOR and those of held-out ones. Both bound an expectation over training
   sets and runs, for a last step that was fixed beforehand, and an account estimates that bound.

   Costs, KLs and variances may be +inf, and a result beyond the largest double is +inf. A negative
   one is ANISO_BAD_ARGUMENT, as are eta ≤ 0 and a batch outside 1..samples. */
#ifndef ANISO_ACCOUNT_H
#define ANISO_ACCOUNT_H

#include "aniso/bounds.h"

/* The KL of a run so far, and the variance of that estimate. It starts as {0}, and may be stored. */
typedef struct {
  double kl, variance;
} aniso_account;

/* Each error is the rise of that bound when the KL rises by one standard error. */
typedef struct {
  double gap, gap_error, risk, risk_error;
} aniso_bounds;

#ifdef __FRAMAC__
#include "spec/account.acsl"
#endif

/* A bound on the KL of one step, for one example. With s = (eta/batch)² · cost and the mixture
   M = (1 - q) N(0, 1) + q N(√s, 1), it is at least KL(M‖N(0, 1)), or KL(N(0, 1)‖M) in the other
   direction, and at most 1% more. It never passes qs/2, the KL given the batches; where it equals
   that, as for q = 1, it has the rounding of that product. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> *kl == poisson_step(direction, eta, batch, samples, cost);
    ensures range: \result == ANISO_OK ==>
      0 <= *kl <= known_batch_kl(batch_rate(batch, samples), separation(eta, batch, cost)); */
ANISO_API aniso_status aniso_poisson_step_kl(aniso_kl_direction direction, double eta, size_t batch,
                                             size_t samples, double cost, double *kl);

/* The largest p with kl(train_error‖p) ≤ kl, for two coins, rounded up by about 10⁻⁹ of the KL.
   A train_error outside [0, 1] is ANISO_BAD_ARGUMENT. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> inverts(train_error, kl, *risk); */
ANISO_API aniso_status aniso_invert_binary_kl(double train_error, double kl, double *risk);

/* Charges a sample of n examples for `steps` steps at these costs. `totals` (n) holds each example's
   KL so far: zeros for a new sample, and the same array for as long as its examples are reused. */
/*@ behavior promise:
    ensures value: \result == ANISO_OK ==> \forall integer i; 0 <= i < n ==> totals[i] ==
      mac(\old(totals[i]), steps, poisson_step(direction, eta, batch, samples, \old(costs[i]))); */
ANISO_API aniso_status aniso_account_charge(aniso_kl_direction direction, double eta, size_t batch,
                                            size_t samples, size_t steps, size_t n,
                                            const double *costs, double *totals);

/* Adds a sample that is independent of those before it: the mean of its `totals`, and the variance
   of that mean. Add each sample once, when it is last used; to look sooner, add it to a copy.
   Adding the KLs of several runs to an empty account averages them, as the bounds need, before
   the root. n < 2 is ANISO_TOO_FEW_SAMPLES. */
/*@ behavior promise:
    ensures kl: \result == ANISO_OK ==> account->kl == \old(account->kl + mean_total(totals, n));
    ensures variance: \result == ANISO_OK ==> account->variance ==
      \old(account->variance + variance_of_mean(totals, mean_total(totals, n), n)); */
ANISO_API aniso_status aniso_account_add(aniso_account *account, size_t n, const double *totals);

/* The bounds for a loss in [0, loss_range], such as the error rate in [0, 1]. The gap is
   loss_range · √(KL/2). The risk bounds the true loss: by inverting the binary kl under
   Proposition 1, and as train_loss plus the gap, up to loss_range, under Theorem 1.
   It needs loss_range > 0, and train_loss within the range. */
/*@ behavior promise:
    ensures gap: \result == ANISO_OK ==> bounds->gap == loss_range * unit_gap(account.kl);
    ensures gap_error: \result == ANISO_OK ==> bounds->gap_error ==
      loss_range * rise(unit_gap(account.kl), unit_gap(raised_kl(account.kl, account.variance)));
    ensures risk: \result == ANISO_OK ==>
      risk_with_error(direction, loss_range, train_loss / loss_range, account.kl,
                      raised_kl(account.kl, account.variance), bounds->risk, bounds->risk_error); */
ANISO_API aniso_status aniso_account_bounds(aniso_account account, aniso_kl_direction direction,
                                            double loss_range, double train_loss,
                                            aniso_bounds *bounds);

#ifdef __FRAMAC__
#include "spec/calls/account.h"
#endif

#endif
