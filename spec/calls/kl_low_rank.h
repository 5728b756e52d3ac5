/* What each call in aniso/kl_low_rank.h needs, writes and may refuse. Include it through that
   header. */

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
