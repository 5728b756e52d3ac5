/* What each call in aniso/kl.h needs, writes and may refuse. Include it through that header. */

/*@ assigns \nothing;
    ensures order(d) ? \result == kl_work(d) : \result == 0; */
ANISO_API size_t aniso_kl_workspace(size_t d);

/*@ requires PAIR_CALL(kl);
    assigns *kl, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> pair_accepted{Pre}(d, mean_p, cov_p, mean_q, cov_q,
      tolerance, kl, work, work_size, kl_work(d)) && (tolerance >= 0 ==>
      nearly_symmetric{Pre}(cov_p, d, tolerance) && nearly_symmetric{Pre}(cov_q, d, tolerance));
    ensures cause: \result != ANISO_OK ==>
      pair_refused{Pre}(\result, d, mean_p, cov_p, mean_q, cov_q, tolerance, kl, work, work_size,
                        kl_work(d)) ||
      kl_refused{Pre}(\result, cov_p, cov_q, d, tolerance);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
ANISO_API aniso_status aniso_kl(size_t d, const double *mean_p, const double *cov_p,
                                const double *mean_q, const double *cov_q, double tolerance,
                                double *kl, double *work, size_t work_size);

/*@ requires PAIR_CALL(kl);
    requires FINDINGS_BESIDE(\union(kl, SPAN(work, work_size),
                                    PAIR_CELLS(d, mean_p, cov_p, mean_q, cov_q)));
    requires supports == \null || \valid(supports);
    assigns *kl, work[0 .. work_size - 1], *finding_p, *finding_q, *supports;
    ensures accepted: \result == ANISO_OK ==> pair_accepted{Pre}(d, mean_p, cov_p, mean_q, cov_q,
      tolerance, kl, work, work_size, kl_work(d)) && (tolerance >= 0 ==>
      nearly_symmetric{Pre}(cov_p, d, tolerance) && nearly_symmetric{Pre}(cov_q, d, tolerance));
    ensures cause: \result != ANISO_OK ==>
      pair_refused{Pre}(\result, d, mean_p, cov_p, mean_q, cov_q, tolerance, kl, work, work_size,
                        kl_work(d)) ||
      (\result == ANISO_BAD_ARGUMENT && !(is_precision(precision_p) && is_precision(precision_q))) ||
      kl_refused{Pre}(\result, cov_p, cov_q, d, tolerance);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
ANISO_API aniso_status aniso_kl_rounded(size_t d, const double *mean_p, const double *cov_p,
                                        aniso_precision precision_p, const double *mean_q,
                                        const double *cov_q, aniso_precision precision_q,
                                        double tolerance, double *kl, aniso_finding *finding_p,
                                        aniso_finding *finding_q, aniso_supports *supports,
                                        double *work, size_t work_size);

/*@ requires d <= ANISO_MAX_CELLS ==>
      NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(variances_p, d) &&
      NULL_OR_READABLE(mean_q, d) && NULL_OR_READABLE(variances_q, d);
    requires kl == \null || \valid(kl);
    assigns *kl;
    ensures accepted: \result == ANISO_OK ==> d <= ANISO_MAX_CELLS && kl != \null &&
      !missing(variances_p, d) && !missing(variances_q, d) &&
      valid_lines{Pre}(d, mean_p, variances_p) && valid_lines{Pre}(d, mean_q, variances_q) &&
      !lines_overflow{Pre}(mean_p, variances_p, mean_q, variances_q, d);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_TOO_LARGE && d > ANISO_MAX_CELLS) ||
      (\result == ANISO_NULL_POINTER && kl == \null) ||
      lines_refused{Pre}(\result, d, mean_p, variances_p) ||
      lines_refused{Pre}(\result, d, mean_q, variances_q) ||
      (\result == ANISO_OVERFLOW && lines_overflow{Pre}(mean_p, variances_p, mean_q, variances_q, d));
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
ANISO_API aniso_status aniso_kl_diagonal(size_t d, const double *mean_p, const double *variances_p,
                                         const double *mean_q, const double *variances_q,
                                         double *kl);
