/* What each call in aniso/kl_error.h needs, writes and may refuse. That header includes it. */

/*@ assigns \nothing;
    ensures order(d) ? \result == kl_error_work(d) : \result == 0; */
ANISO_API size_t aniso_kl_error_workspace(size_t d);

/*@ requires PAIR_CALL(error);
    requires witnessed: units != \null ==> WITNESSED(d, cov_p, cov_q) &&
      \separated(SPAN(work, work_size), WITNESS_CELLS(d));
    assigns *error, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> pair_accepted{Pre}(d, mean_p, cov_p, mean_q, cov_q,
      kl, error, work, work_size, kl_error_work(d));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NO_BOUND ||
      pair_refused{Pre}(\result, d, mean_p, cov_p, mean_q, cov_q, kl, error, work, work_size,
                        kl_error_work(d));
    ensures untouched: \result != ANISO_OK ==> *error == \old(*error); */
ANISO_API aniso_status aniso_kl_error(size_t d, const double *mean_p, const double *cov_p,
                                      const double *mean_q, const double *cov_q, double kl,
                                      double *error, double *work, size_t work_size)
    /*@ ghost (KL_WITNESSES) */;
