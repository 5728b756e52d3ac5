/* What each call in aniso/account.h needs, writes and may refuse. Include it through that header. */

/*@ requires kl == \null || \valid(kl);
    assigns *kl;
    ensures accepted: \result == ANISO_OK ==>
      kl != \null && valid_poisson(direction, eta, batch, samples) && cost >= 0;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NULL_POINTER && kl == \null) ||
      poisson_fault(\result, direction, eta, batch, samples) || amount_fault(\result, cost);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
ANISO_API aniso_status aniso_poisson_step_kl(aniso_kl_direction direction, double eta, size_t batch,
                                             size_t samples, double cost, double *kl);

/*@ requires risk == \null || \valid(risk);
    assigns *risk;
    ensures accepted: \result == ANISO_OK ==> risk != \null && 0 <= train_error <= 1 && kl >= 0;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NULL_POINTER && risk == \null) ||
      (not_finite_status(\result) && !finite(train_error)) || amount_fault(\result, kl) ||
      (\result == ANISO_BAD_ARGUMENT && !(0 <= train_error <= 1));
    ensures untouched: \result != ANISO_OK ==> *risk == \old(*risk); */
ANISO_API aniso_status aniso_invert_binary_kl(double train_error, double kl, double *risk);

/*@ requires n <= ANISO_MAX_CELLS ==> NULL_OR_READABLE(costs, n) && NULL_OR_WRITABLE(totals, n) &&
      (costs == \null || totals == \null || APART(totals, n, costs, n));
    assigns totals[0 .. n - 1];
    ensures accepted: \result == ANISO_OK ==> n <= ANISO_MAX_CELLS && !missing(costs, n) &&
      !missing(totals, n) && valid_poisson(direction, eta, batch, samples) &&
      \old(no_negative(costs, n) && no_negative(totals, n));
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && n > ANISO_MAX_CELLS) ||
      (\result == ANISO_NULL_POINTER && (missing(costs, n) || missing(totals, n))) ||
      poisson_fault(\result, direction, eta, batch, samples) ||
      \old(amounts_fault(\result, costs, n) || amounts_fault(\result, totals, n));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(totals, n); */
ANISO_API aniso_status aniso_account_charge(aniso_kl_direction direction, double eta, size_t batch,
                                            size_t samples, size_t steps, size_t n,
                                            const double *costs, double *totals);

/*@ requires account == \null || \valid(account);
    requires n <= ANISO_MAX_CELLS ==> NULL_OR_READABLE(totals, n);
    assigns account->kl, account->variance;
    ensures accepted: \result == ANISO_OK ==> account != \null && totals != \null &&
      2 <= n <= ANISO_MAX_CELLS &&
      \old(no_negative(totals, n) && account->kl >= 0 && account->variance >= 0);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && n > ANISO_MAX_CELLS) ||
      (\result == ANISO_NULL_POINTER && (account == \null || missing(totals, n))) ||
      (\result == ANISO_TOO_FEW_SAMPLES && n < 2) || \old(amounts_fault(\result, totals, n) ||
        amount_fault(\result, account->kl) || amount_fault(\result, account->variance));
    ensures untouched: \result != ANISO_OK ==>
      account->kl == \old(account->kl) && account->variance == \old(account->variance); */
ANISO_API aniso_status aniso_account_add(aniso_account *account, size_t n, const double *totals);

/*@ requires bounds == \null || \valid(bounds);
    assigns bounds->gap, bounds->gap_error, bounds->risk, bounds->risk_error;
    ensures accepted: \result == ANISO_OK ==> bounds != \null && account.kl >= 0 &&
      account.variance >= 0 && is_direction(direction) && finite(loss_range) && loss_range > 0 &&
      0 <= train_loss <= loss_range;
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NULL_POINTER && bounds == \null) ||
      amount_fault(\result, account.kl) || amount_fault(\result, account.variance) ||
      (not_finite_status(\result) && !(finite(loss_range) && finite(train_loss))) ||
      (\result == ANISO_BAD_ARGUMENT &&
       !(is_direction(direction) && loss_range > 0 && 0 <= train_loss <= loss_range));
    ensures untouched: \result != ANISO_OK ==>
      bounds->gap == \old(bounds->gap) && bounds->gap_error == \old(bounds->gap_error) &&
      bounds->risk == \old(bounds->risk) && bounds->risk_error == \old(bounds->risk_error); */
ANISO_API aniso_status aniso_account_bounds(aniso_account account, aniso_kl_direction direction,
                                            double loss_range, double train_loss,
                                            aniso_bounds *bounds);
