/* What each call in aniso/batch.h needs, writes and may refuse. That header includes this. */

/*@ assigns \nothing;
    ensures order(d) ? \result == sqrt_batch_work(d) > 0 : \result == 0; */
ANISO_API size_t aniso_sqrt_batch_workspace(size_t d);

/*@ requires NULL_OR_READABLE(a, MATRICES(count, d)) && NULL_OR_WRITABLE(roots, MATRICES(count, d));
    requires NULL_OR_WRITABLE(statuses, count) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(SPAN(a, MATRICES(count, d)), SPAN(roots, MATRICES(count, d)),
                        SPAN(work, work_size));
    assigns *SPAN(roots, MATRICES(count, d)), *SPAN(statuses, count), *SPAN(work, work_size);
    ensures accepted: batch_ran(\result) ==> is_first_refusal(\result, statuses, count);
    ensures cause: !batch_ran(\result) ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_BAD_ARGUMENT && !is_precision(precision)) ||
      batch_refused(\result, count, a, ix(d, d, 0), roots, ix(d, d, 0), statuses, work, work_size,
                    sqrt_batch_work(d));
    ensures untouched: !batch_ran(\result) ==> unchanged{Pre, Post}(roots, MATRICES(count, d));
    ensures refused_items: batch_ran(\result) ==> \forall integer k; 0 <= k < count &&
      statuses[k] != ANISO_OK ==> unchanged{Pre, Post}(MATRIX_AT(roots, d, k), ix(d, d, 0)) &&
      root_refused{Pre}(statuses[k], MATRIX_AT(a, d, k), d, tolerance); */
ANISO_API aniso_status aniso_sqrt_batch(size_t count, size_t d, const double *a,
                                        aniso_precision precision, double tolerance, double *roots,
                                        aniso_status *statuses, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures order(d) ? \result == kl_batch_work(d) > 0 : \result == 0; */
ANISO_API size_t aniso_kl_batch_workspace(size_t d);

/*@ requires NULL_OR_READABLE(mean_p, ix(d, count, 0)) && NULL_OR_READABLE(mean_q, ix(d, count, 0));
    requires NULL_OR_READABLE(cov_p, MATRICES(count, d));
    requires NULL_OR_READABLE(cov_q, MATRICES(count, d)) && NULL_OR_WRITABLE(kls, count);
    requires NULL_OR_WRITABLE(statuses, count) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(ALL_PAIRS, SPAN(kls, count), SPAN(work, work_size));
    assigns *SPAN(kls, count), *SPAN(statuses, count), *SPAN(work, work_size);
    ensures accepted: batch_ran(\result) ==> is_first_refusal(\result, statuses, count);
    ensures cause: !batch_ran(\result) ==> (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_BAD_ARGUMENT &&
       !(is_precision(precision_p) && is_precision(precision_q))) ||
      (\result == ANISO_NULL_POINTER && missing(cov_q, MATRICES(count, d))) ||
      batch_refused(\result, count, cov_p, ix(d, d, 0), kls, 1, statuses, work, work_size,
                    kl_batch_work(d));
    ensures untouched: !batch_ran(\result) ==> unchanged{Pre, Post}(kls, count);
    ensures refused_items: batch_ran(\result) ==> \forall integer k; 0 <= k < count &&
      statuses[k] != ANISO_OK ==> kls[k] == \old(kls[k]) &&
      kl_item_refused{Pre}(statuses[k], PAIR_AT(k), tolerance); */
ANISO_API aniso_status aniso_kl_batch(size_t count, size_t d, const double *mean_p,
                                      const double *cov_p, aniso_precision precision_p,
                                      const double *mean_q, const double *cov_q,
                                      aniso_precision precision_q, double tolerance, double *kls,
                                      aniso_status *statuses, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures order(d) && shape(n, d) ? \result == covariance_batch_work(d) > 0 : \result == 0; */
ANISO_API size_t aniso_covariance_batch_workspace(size_t n, size_t d);

/*@ requires NULL_OR_READABLE(x, TABLES(count, n, d)) && NULL_OR_WRITABLE(covs, MATRICES(count, d));
    requires NULL_OR_WRITABLE(statuses, count) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(SPAN(x, TABLES(count, n, d)), SPAN(covs, MATRICES(count, d)),
                        SPAN(work, work_size));
    assigns *SPAN(covs, MATRICES(count, d)), *SPAN(statuses, count), *SPAN(work, work_size);
    ensures accepted: batch_ran(\result) ==> is_first_refusal(\result, statuses, count);
    ensures cause: !batch_ran(\result) ==>
      (\result == ANISO_TOO_LARGE && !(order(d) && shape(n, d))) ||
      batch_refused(\result, count, x, ix(d, n, 0), covs, ix(d, d, 0), statuses, work, work_size,
                    covariance_batch_work(d));
    ensures untouched: !batch_ran(\result) ==> unchanged{Pre, Post}(covs, MATRICES(count, d));
    ensures refused_items: batch_ran(\result) ==> \forall integer k; 0 <= k < count &&
      statuses[k] != ANISO_OK ==> unchanged{Pre, Post}(MATRIX_AT(covs, d, k), ix(d, d, 0)) &&
      table_refused{Pre}(statuses[k], TABLE_AT(x, n, d, k), n, d, ddof); */
ANISO_API aniso_status aniso_covariance_batch(size_t count, size_t n, size_t d, const double *x,
                                              size_t ddof, double *covs, aniso_status *statuses,
                                              double *work, size_t work_size);
