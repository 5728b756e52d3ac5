/* What each call in aniso/kl_low_rank.h needs, writes and may refuse. Include it through that
   header. */

/*@ assigns \nothing;
    ensures low_rank_fits(d, k_p, k_q) ? \result == low_rank_work(k_p + k_q + 1) : \result == 0; */
ANISO_API size_t aniso_kl_low_rank_workspace(size_t d, size_t k_p, size_t k_q);

/*@ requires low_rank_fits(d, k_p, k_q) ==>
      NULL_OR_READABLE(mean_p, d) && NULL_OR_READABLE(factor_p, ix(d, k_p, 0)) &&
      NULL_OR_READABLE(mean_q, d) && NULL_OR_READABLE(factor_q, ix(d, k_q, 0));
    requires (kl == \null || \valid(kl)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(SPAN(work, work_size),
                        \union(kl, SPAN(mean_p, d), factor_p + CELLS(k_p, d), SPAN(mean_q, d),
                               factor_q + CELLS(k_q, d)));
    assigns *kl, *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==>
      low_rank_fits(d, k_p, k_q) && kl != \null && work != \null &&
      work_size >= low_rank_work(k_p + k_q + 1) &&
      valid_low_rank{Pre}(d, mean_p, k_p, factor_p, floor_p) &&
      valid_low_rank{Pre}(d, mean_q, k_q, factor_q, floor_q);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_TOO_LARGE && !low_rank_fits(d, k_p, k_q)) ||
      (\result == ANISO_NULL_POINTER && (kl == \null || work == \null)) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < low_rank_work(k_p + k_q + 1)) ||
      low_rank_fault{Pre}(\result, d, mean_p, k_p, factor_p, floor_p) ||
      low_rank_fault{Pre}(\result, d, mean_q, k_q, factor_q, floor_q) ||
      (\result == ANISO_OVERFLOW && valid_low_rank{Pre}(d, mean_p, k_p, factor_p, floor_p) &&
       valid_low_rank{Pre}(d, mean_q, k_q, factor_q, floor_q) &&
       low_rank_overflows{Pre}(LOW_RANK_ROWS, floor_p, floor_q));
    ensures untouched: \result != ANISO_OK && kl != \null ==> *kl == \old(*kl); */
ANISO_API aniso_status aniso_kl_low_rank(size_t d, const double *mean_p, size_t k_p,
                                         const double *factor_p, double floor_p,
                                         const double *mean_q, size_t k_q, const double *factor_q,
                                         double floor_q, double *kl, double *work,
                                         size_t work_size);
