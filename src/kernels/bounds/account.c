/* The accountant. By Lemma 1 a run's KL is the sum of its steps', each a mean over examples. A
   sample of examples estimates the steps that it is charged for. Its errors at those steps move
   together, so they are summed example by example first; only independent samples add variances. */
#include "aniso/account.h"

#include "kernels/bounds/binary_kl.h"
#include "kernels/bounds/poisson.h"
#include "kernels/common/misuse.h"

/*@ assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> x >= 0;
    ensures cause: \result != ANISO_OK ==> amount_fault(\result, x); */
static aniso_status check_amount(double x) {
  return x >= 0 ? ANISO_OK : first_fault(aniso_check_scalar(x), ANISO_BAD_ARGUMENT);
}

/*@ requires \valid_read(SPAN(x, count));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> no_negative(x, count);
    ensures cause: \result != ANISO_OK ==> amounts_fault(\result, x, count); */
static aniso_status check_amounts(size_t count, const double *x) {
  /*@ loop invariant 0 <= i <= count && no_negative(x, i);
      loop assigns i;
      loop variant count - i; */
  for (size_t i = 0; i < count; i++) {
    aniso_status status = check_amount(x[i]);
    if (status != ANISO_OK) return status;
  }
  return ANISO_OK;
}

/*@ assigns \nothing;
    ensures \result <==> is_direction(direction); */
static bool is_known(aniso_kl_direction direction) {
  return direction == ANISO_POSTERIOR_FROM_PRIOR || direction == ANISO_PRIOR_FROM_POSTERIOR;
}

/*@ assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> valid_poisson(direction, eta, batch, samples);
    ensures cause: \result != ANISO_OK ==>
      poisson_fault(\result, direction, eta, batch, samples); */
static aniso_status check_step(aniso_kl_direction direction, double eta, size_t batch,
                               size_t samples) {
  bool valid = is_known(direction) && eta > 0 && batch >= 1 && batch <= samples;
  return first_fault(aniso_check_scalar(eta), valid ? ANISO_OK : ANISO_BAD_ARGUMENT);
}

/*@ requires valid_step(eta, batch, samples) && cost >= 0;
    assigns \nothing;
    ensures value: \result == poisson_step(direction, eta, batch, samples, cost);
    ensures range:
      0 <= \result <= known_batch_kl(batch_rate(batch, samples), separation(eta, batch, cost)); */
static double step_kl(aniso_kl_direction direction, double eta, size_t batch, size_t samples,
                      double cost) {
  double stride = eta / (double)batch, s = is_finite(cost) ? stride * (stride * cost) : cost;
  double q = (double)batch / (double)samples, absent = (double)(samples - batch) / (double)samples;
  //@ assert separation: s >= 0 && s == separation(eta, batch, cost);
  //@ assert rate: 0 < q <= 1 && absent == 1 - q && q == batch_rate(batch, samples);
  return aniso_mixture_kl(direction, q, absent, s);
}

aniso_status aniso_poisson_step_kl(aniso_kl_direction direction, double eta, size_t batch,
                                   size_t samples, double cost, double *kl) {
  if (kl == NULL) return ANISO_NULL_POINTER;
  aniso_status status = first_fault(check_step(direction, eta, batch, samples), check_amount(cost));
  status = unless_directed_rounding(status);
  if (status != ANISO_OK) return status;
  *kl = step_kl(direction, eta, batch, samples, cost);
  return ANISO_OK;
}

aniso_status aniso_invert_binary_kl(double train_error, double kl, double *risk) {
  if (risk == NULL) return ANISO_NULL_POINTER;
  aniso_status status = first_fault(aniso_check_scalar(train_error), check_amount(kl));
  status = unless_directed_rounding(status);
  if (status != ANISO_OK) return status;
  if (train_error < 0 || train_error > 1) return ANISO_BAD_ARGUMENT;
  *risk = aniso_largest_rate(train_error, kl);
  return ANISO_OK;
}

aniso_status aniso_account_charge(aniso_kl_direction direction, double eta, size_t batch,
                                  size_t samples, size_t steps, size_t n, const double *costs,
                                  double *totals) {
  if (n > ANISO_MAX_CELLS) return ANISO_TOO_LARGE;
  if (is_missing(costs, n) || is_missing(totals, n)) return ANISO_NULL_POINTER;
  aniso_status status = check_step(direction, eta, batch, samples);
  status = unless_directed_rounding(unless_overlapping(status, totals, n, costs, n));
  status = first_fault(status, first_fault(check_amounts(n, costs), check_amounts(n, totals)));
  /* No steps cost nothing, even at an infinite cost. */
  if (status != ANISO_OK || steps == 0) return status;
  /*@ loop invariant 0 <= i <= n && unchanged{Pre, Here}(costs, n);
      loop invariant waiting: \forall integer e; i <= e < n ==> totals[e] == \at(totals[e], Pre);
      loop invariant charged: \forall integer e; 0 <= e < i ==> totals[e] == \at(
        mac(totals[e], steps, poisson_step(direction, eta, batch, samples, costs[e])), Pre);
      loop assigns i, totals[0 .. n - 1];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++)
    totals[i] += (double)steps * step_kl(direction, eta, batch, samples, costs[i]);
  return ANISO_OK;
}

/*@ requires n >= 2 && \valid_read(SPAN(totals, n));
    assigns \nothing;
    ensures value: \result == mean_total(totals, n); */
static double mean_of(size_t n, const double *totals) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= n && sum == kl_total(totals, i);
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) sum += totals[i];
  return sum / (double)n;
}

/*@ requires n >= 2 && \valid_read(SPAN(totals, n));
    assigns \nothing;
    ensures value: \result == variance_of_mean(totals, mean, n); */
static double squared_error(size_t n, const double *totals, double mean) {
  if (!is_finite(mean)) return mean;
  double sum = 0;
  /*@ loop invariant 0 <= i <= n && sum == squared_deviations(totals, mean, i);
      loop assigns i, sum;
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) sum += (totals[i] - mean) * (totals[i] - mean);
  return sum / (double)n / (double)(n - 1);
}

aniso_status aniso_account_add(aniso_account *account, size_t n, const double *totals) {
  if (n > ANISO_MAX_CELLS) return ANISO_TOO_LARGE;
  if (account == NULL || is_missing(totals, n)) return ANISO_NULL_POINTER;
  if (n < 2) return ANISO_TOO_FEW_SAMPLES;
  aniso_status status = first_fault(check_amount(account->kl), check_amount(account->variance));
  status = unless_directed_rounding(first_fault(status, check_amounts(n, totals)));
  if (status != ANISO_OK) return status;
  double mean = mean_of(n, totals), variance = squared_error(n, totals, mean);
  account->kl += mean;
  account->variance += variance;
  return ANISO_OK;
}

/*@ requires kl >= 0;
    assigns \nothing;
    ensures value: \result == unit_gap(kl); */
static double gap_for(double kl) { return is_finite(kl) ? real_sqrt(kl / 2) : kl; }

/*@ requires 0 <= train <= 1 && kl >= 0;
    assigns \nothing;
    ensures value: unit_risk(direction, train, kl, \result); */
static double risk_for(aniso_kl_direction direction, double train, double kl) {
  if (direction == ANISO_POSTERIOR_FROM_PRIOR) return aniso_largest_rate(train, kl);
  return lesser(1, train + gap_for(kl));
}

/*@ assigns \nothing;
    ensures value: \result == rise(low, high); */
static double rise_to(double low, double high) {
  return is_finite(high) ? greater(high - low, 0) : high;
}

aniso_status aniso_account_bounds(aniso_account account, aniso_kl_direction direction,
                                  double loss_range, double train_loss, aniso_bounds *bounds) {
  if (bounds == NULL) return ANISO_NULL_POINTER;
  aniso_status status = first_fault(check_amount(account.kl), check_amount(account.variance));
  status = first_fault(status, aniso_check_scalar(loss_range));
  status = unless_directed_rounding(first_fault(status, aniso_check_scalar(train_loss)));
  if (status != ANISO_OK) return status;
  if (!is_known(direction) || loss_range <= 0 || train_loss < 0 || train_loss > loss_range)
    return ANISO_BAD_ARGUMENT;
  double raised = account.kl + real_sqrt(account.variance), train = train_loss / loss_range;
  double gap = gap_for(account.kl), risk = risk_for(direction, train, account.kl);
  double gap_error = rise_to(gap, gap_for(raised));
  double risk_error = rise_to(risk, risk_for(direction, train, raised));
  /*@ assert risk: risk_with_error(direction, loss_range, train, account.kl, raised,
                                   loss_range * risk, loss_range * risk_error); */
  bounds->gap = loss_range * gap;
  bounds->gap_error = loss_range * gap_error;
  bounds->risk = loss_range * risk;
  bounds->risk_error = loss_range * risk_error;
  return ANISO_OK;
}
