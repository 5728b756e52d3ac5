/* A caller that proves its own use of aniso, from the contracts in the installed headers.
   Prove: ./prove.sh proved_caller.c */
#include <aniso.h>

#define N 100
#define D 3

/* EC noise for N gradients of D parameters: their covariance, scaled to a trace of `budget`.
   Frama-C shows that both calls meet their preconditions, and that the clauses below follow, over
   the reals. */
/*@ requires \valid_read(gradients + (0 .. N * D - 1));
    requires \valid(noise + (0 .. D * D - 1));
    requires \valid(work + (0 .. work_size - 1));
    requires \separated(gradients + (0 .. N * D - 1), noise + (0 .. D * D - 1),
                        work + (0 .. work_size - 1));
    assigns noise[0 .. D * D - 1], work[0 .. work_size - 1];
    ensures spends_the_budget: \result == ANISO_OK ==> noise[0] + noise[4] + noise[8] == budget;
    ensures saw_no_nan: \result == ANISO_OK ==> all_finite{Pre}(gradients, N * D);
    ensures keeps_the_old_noise: \result != ANISO_OK ==>
      \forall integer e; 0 <= e < D * D ==> noise[e] == \old(noise[e]); */
aniso_status refresh_noise(const double *gradients, double budget, double *noise, double *work,
                           size_t work_size) {
  double cov[D * D];
  aniso_status status = aniso_covariance(N, D, gradients, 0, cov, work, work_size);
  if (status != ANISO_OK) return status;
  return aniso_scale(D, cov, budget, ANISO_DEFAULT_TOLERANCE, noise, work, work_size);
}
