/* Roots, KLs and covariances of `count` items of one size, which lie one after another in each
   array. Every item gets the status that the single kernel gives it, and a result as accurate. A
   refused item leaves its output untouched, and no item changes a bit of another's result.

   The call returns the first status that is not ANISO_OK, if there is one. A fault of the call
   itself writes nothing, not even the statuses: ANISO_NULL_POINTER, ANISO_BAD_ARGUMENT,
   ANISO_TOO_LARGE, ANISO_WORKSPACE_TOO_SMALL, ANISO_OVERLAP or ANISO_ROUNDING_MODE. No workspace
   depends on `count`.

   From eight items, and up to d = 16, eight are computed at once. Those that are singular or nearly
   so, need repair or have variances beyond 2^±200 take the single kernel and its time. So do pairs
   with a KL under 1/(4√d), and tables of over 256 rows or with a mean beyond 2^26/n deviations. An
   item's last bits may depend on its place. */
#ifndef ANISO_BATCH_H
#define ANISO_BATCH_H

#include "aniso/covariance.h"
#include "aniso/kl.h"
#include "aniso/root.h"
#ifdef __FRAMAC__
#include "spec/batch.acsl"
#endif

ANISO_API size_t aniso_sqrt_batch_workspace(size_t d);

/* aniso_sqrt_rounded of each matrix in a (count×d×d). `roots` may be a itself. */
/*@ behavior promise:
    ensures square: batch_ran(\result) ==> \forall integer k; 0 <= k < count &&
      statuses[k] == ANISO_OK ==>
      is_root{Pre, Post}(MATRIX_AT(roots, d, k), MATRIX_AT(a, d, k), d, tolerance);
    ensures semidefinite: batch_ran(\result) ==> \forall integer k, double *v; 0 <= k < count &&
      statuses[k] == ANISO_OK && beside_batch(v, d, roots, count, work, work_size) ==>
      row_form(MATRIX_AT(roots, d, k), v, d, 0, d) >= 0; */
ANISO_API aniso_status aniso_sqrt_batch(size_t count, size_t d, const double *a,
                                        aniso_precision precision, double tolerance, double *roots,
                                        aniso_status *statuses, double *work, size_t work_size);

ANISO_API size_t aniso_kl_batch_workspace(size_t d);

/* aniso_kl_rounded of each pair of means (count×d, or null for zeros) and covariances (count×d×d).
   kls (count) may overlap no input. */
/*@ behavior promise:
    ensures value: batch_ran(\result) ==> \forall integer k; 0 <= k < count &&
      statuses[k] == ANISO_OK ==>
      kl_of{Pre}(kls[k], PAIR_AT(k), tolerance, precision_p.rounding + precision_q.rounding); */
ANISO_API aniso_status aniso_kl_batch(size_t count, size_t d, const double *mean_p,
                                      const double *cov_p, aniso_precision precision_p,
                                      const double *mean_q, const double *cov_q,
                                      aniso_precision precision_q, double tolerance, double *kls,
                                      aniso_status *statuses, double *work, size_t work_size);

ANISO_API size_t aniso_covariance_batch_workspace(size_t n, size_t d);

/* aniso_covariance of each table in x (count×n×d). covs (count×d×d) may not overlap x. */
/*@ behavior promise:
    ensures definition: batch_ran(\result) ==> \forall integer k; 0 <= k < count &&
      statuses[k] == ANISO_OK ==>
      covariance_of{Pre, Post}(MATRIX_AT(covs, d, k), TABLE_AT(x, n, d, k), n, d, ddof); */
ANISO_API aniso_status aniso_covariance_batch(size_t count, size_t n, size_t d, const double *x,
                                              size_t ddof, double *covs, aniso_status *statuses,
                                              double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/batch.h"
#endif

#endif
