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
