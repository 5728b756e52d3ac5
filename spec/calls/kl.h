/* What each call in aniso/kl.h needs, writes and may refuse. Include it through that header. */

/*@ assigns \nothing;
    ensures order(d) ? \result == kl_work(d) : \result == 0; */
ANISO_API size_t aniso_kl_workspace(size_t d);

/*@ requires order(d) ==> NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(cov_p, ix(d, d, 0));
    requires order(d) ==> NULL_OR_READABLE(mean_q, d) && NULL_OR_READABLE(cov_q, ix(d, d, 0));
    requires (kl == \null || \valid(kl)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(kl, SPAN(work, work_size), PAIR_CELLS(d, mean_p, cov_p, mean_q, cov_q));
    assigns *kl, work[0 .. work_size - 1];
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      !order(d) ? \result == ANISO_TOO_LARGE :
      kl == \null || work == \null || missing(cov_p, d) || missing(cov_q, d)
        ? \result == ANISO_NULL_POINTER :
      work_size < kl_work(d) ? \result == ANISO_WORKSPACE_TOO_SMALL :
      !(finite(tolerance) && finite_gaussian{Pre}(d, mean_p, cov_p, ix(d, d, 0)) &&
        finite_gaussian{Pre}(d, mean_q, cov_q, ix(d, d, 0))) ? not_finite_status(\result) :
      !(nearly_symmetric{Pre}(cov_p, d, tolerance_for(tolerance, d)) &&
        nearly_symmetric{Pre}(cov_q, d, tolerance_for(tolerance, d)))
        ? \result == ANISO_ASYMMETRIC :
      \result == ANISO_OK || \result == ANISO_OVERFLOW ||
      (\result == ANISO_INDEFINITE &&
       !clearly_definite{Pre}(cov_p, cov_q, d, tolerance_for(tolerance, d))); */
ANISO_API aniso_status aniso_kl(size_t d, const double *mean_p, const double *cov_p,
                                const double *mean_q, const double *cov_q, double tolerance,
                                double *kl, double *work, size_t work_size);

/*@ requires d <= ANISO_MAX_CELLS ==>
      NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(variances_p, d) &&
      NULL_OR_READABLE(mean_q, d) && NULL_OR_READABLE(variances_q, d);
    requires kl == \null || \valid(kl);
    assigns *kl;
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      d > ANISO_MAX_CELLS ? \result == ANISO_TOO_LARGE :
      kl == \null || missing(variances_p, d) || missing(variances_q, d)
        ? \result == ANISO_NULL_POINTER :
      !(finite_gaussian{Pre}(d, mean_p, variances_p, d) &&
        finite_gaussian{Pre}(d, mean_q, variances_q, d)) ? not_finite_status(\result) :
      !(no_negative{Pre}(variances_p, d) && no_negative{Pre}(variances_q, d))
        ? \result == ANISO_INDEFINITE :
      !same_lines{Pre}(mean_p, variances_p, mean_q, variances_q, d) ? \result == ANISO_OK :
      stored(\result, line_terms{Pre}(mean_p, variances_p, mean_q, variances_q, d) / 2); */
ANISO_API aniso_status aniso_kl_diagonal(size_t d, const double *mean_p, const double *variances_p,
                                         const double *mean_q, const double *variances_q,
                                         double *kl);

/*@ assigns \nothing;
    ensures low_rank_fits(d, k_p, k_q) ? \result == low_rank_work(k_p + k_q + 1) : \result == 0; */
ANISO_API size_t aniso_kl_low_rank_workspace(size_t d, size_t k_p, size_t k_q);

/*@ requires low_rank_fits(d, k_p, k_q) ==>
      NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(factor_p, ix(d, k_p, 0)) &&
      NULL_OR_READABLE(mean_q, d) && NULL_OR_READABLE(factor_q, ix(d, k_q, 0));
    requires (kl == \null || \valid(kl)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(kl, SPAN(work, work_size));
    assigns *kl, work[0 .. work_size - 1];
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl);
    ensures status:
      !low_rank_fits(d, k_p, k_q) ? \result == ANISO_TOO_LARGE :
      kl == \null || work == \null ? \result == ANISO_NULL_POINTER :
      work_size < low_rank_work(k_p + k_q + 1) ? \result == ANISO_WORKSPACE_TOO_SMALL :
      !valid_low_rank{Pre}(d, mean_p, k_p, factor_p, floor_p)
        ? low_rank_fault{Pre}(\result, d, mean_p, k_p, factor_p, floor_p) :
      !valid_low_rank{Pre}(d, mean_q, k_q, factor_q, floor_q)
        ? low_rank_fault{Pre}(\result, d, mean_q, k_q, factor_q, floor_q) :
      \result == ANISO_OK || \result == ANISO_OVERFLOW || \result == ANISO_INDEFINITE; */
ANISO_API aniso_status aniso_kl_low_rank(size_t d, const double *mean_p, size_t k_p,
                                         const double *factor_p, double floor_p,
                                         const double *mean_q, size_t k_q, const double *factor_q,
                                         double floor_q, double *kl, double *work,
                                         size_t work_size);
