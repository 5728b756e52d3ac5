#include "kernels/spectrum/cholesky_qr.h"

#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/failure.acsl"
#include "proofs/lemmas/spectrum/held.acsl"
#include "proofs/lemmas/spectrum/mixtures.acsl"
#endif

bool aniso_cholesky_qr(size_t k, size_t d, double *rows, double *gram, double *factor)
/*@ ghost (bool paired, table s, table dd, size_t m, size_t passes) */ {
  //@ ghost table x = stored_table(k, d, rows);
  //@ assert near: paired ==> near_pairs(x, s, dd, k, d, pass_limit(passes, m, TOP));
  aniso_syrk_rows(k, d, rows, ANISO_STORE, gram);
  //@ assert gram: holds_gram_of(gram, x, k, d);
  bool factored = aniso_cholesky(k, gram, factor);
  //@ ghost table l = stored_table(k, k, factor);
  //@ ghost if (paired && !factored) only_zero_rows_fail(k, d, x, l);
  if (!factored) return false;
  /*@ assert product: \forall integer i, j; 0 <= j <= i < k ==>
        dots(l, i, j, k) == row_dot(factor, factor, k, i, j, k) &&
        dots(x, i, j, d) == row_dot{Pre}(rows, rows, d, i, j, d); */
  //@ assert factored: is_triangle(l, k) && factors_gram(l, x, k, d) && holds_table(rows, x, k, d);
  aniso_solve(k, d, factor, rows);
  //@ ghost table u = stored_table(k, d, rows);
  //@ assert kept: holds_table(factor, l, k, k);
  /*@ assert solved: \forall integer i, j; 0 <= i < k && 0 <= j < d ==>
        inner(l, u, i, j, k) == mat_dot(factor, k, rows, d, i, j, k); */
  //@ ghost qr_is_orthonormal(k, d, x, l, u);
  //@ ghost if (paired) qr_keeps_eigenpairs(m, k, d, x, l, u, s, dd, passes);
  return true;
}
