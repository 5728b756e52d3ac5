/* A semidefinite matrix has no eigenvalue to clamp, so its root loses only those that are cut. */
#include "proofs/theorems/roots.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/common/index.acsl"
#endif

/*@
  predicate is_magnified_form(real value, real factor, real form) =
    factor > 0 && value == factor * form;
  lemma negative_value_negative_form: \forall real value, factor, form;
    is_magnified_form(value, factor, form) && value < 0 ==> form < 0;
*/

/*@ ghost
  void semidefinite_residual(size_t n, const double *a, double factor, const double *dd,
                             const double *v, const double *roots, double tolerance) {
    if (n == 0 || dd[n * n - 1] >= 0) {
      clamping_residual(n, a, factor, dd, v, roots, tolerance);
    } else {
      rayleigh_quotients(n, a, factor, dd, v);
      /@ assert last: is_magnified_form(AT(dd, n, n - 1, n - 1), factor,
                                        row_form(a, v, n, n - 1, n)); @/
    }
  }
*/
