/* If W A Wᵀ is near I, so is its Cholesky factor N, and ln det N Nᵀ is near tr(N Nᵀ - I). Row by
   row: a cell of N Nᵀ - I is that of E, but for a product of two rows of E. */
#include "proofs/theorems/whitening.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/drift.acsl"
#include "proofs/lemmas/certificate/logarithm.acsl"
#include "proofs/lemmas/certificate/whitened_gram.acsl"
#include "proofs/lemmas/certificate/whitened_rows.acsl"
#endif

#define E(i, j) drift(w, l, n, i, j)
#define S(i, j) sandwich(w, a, n, i, j)
#define DOT(i, j, k) drift_dot(w, l, n, i, j, k)
#define MASS(k) drift_mass(w, l, n, k)
#define LOG_GAP(k) whitened_terms(w, a, l, n, k)

/*@ ghost
  /@ requires has_factor(a, l, n) && j < i < n;
     assigns \nothing;
     ensures cell_follows(E(i, j), S(i, j), DOT(i, i, i), DOT(j, j, j + 1)); @/
  static void drift_off_diagonal(size_t n, const double *w, const double *a, const double *l,
                                 size_t i, size_t j) {
    /@ assert gram: whitened_dot(w, l, n, i, j, j + 1, n) == S(i, j); @/
    /@ assert cross: DOT(i, j, n) == DOT(i, j, i); @/
    /@ assert row: DOT(j, j, i) == DOT(j, j, j + 1); @/
    /@ assert cell_splits(E(i, j), S(i, j), DOT(i, i, i), DOT(i, j, i), DOT(j, j, j + 1)); @/
  }

  /@ requires has_factor(a, l, n) && positive_diagonal(w, n) && i < n;
     assigns \nothing;
     ensures diagonal_splits(DOT(i, i, i), E(i, i), S(i, i)); @/
  static void drift_on_diagonal(size_t n, const double *w, const double *a, const double *l,
                                size_t i) {
    /@ assert gram: whitened_dot(w, l, n, i, i, i + 1, n) == S(i, i); @/
    /@ assert row: DOT(i, i, n) == mac(DOT(i, i, i), E(i, i), E(i, i)); @/
    /@ assert cell: whitened(w, l, n, i, i) == mac(0.0, AT(w, n, i, i), AT(l, n, i, i)); @/
    /@ assert signs: both_positive(AT(w, n, i, i), AT(l, n, i, i)); @/
    /@ assert squares: gram_pair(DOT(i, i, i), DOT(i, i, i), DOT(i, i, i)); @/
  }

  /@ requires has_factor(a, l, n) && i < n;
     assigns \nothing;
     ensures row_follows(DOT(i, i, i), row_misfit(w, a, n, i, i), DOT(i, i, i), MASS(i)); @/
  static void drift_before_diagonal(size_t n, const double *w, const double *a, const double *l,
                                    size_t i) {
    /@ loop invariant 0 <= j <= i;
       loop invariant row_follows(DOT(i, i, j), row_misfit(w, a, n, i, j), DOT(i, i, i), MASS(j));
       loop assigns j;
       loop variant i - j; @/
    for (size_t j = 0; j < i; j++) {
      drift_off_diagonal(n, w, a, l, i, j);
      /@ assert row_extends(DOT(i, i, j), row_misfit(w, a, n, i, j), DOT(i, i, i), MASS(j), E(i, j),
                            S(i, j), DOT(j, j, j + 1)); @/
    }
  }

  void drift_from_misfit(size_t n, const double *w, const double *a, const double *l) {
    natural_logarithm();
    /@ loop invariant 0 <= i <= n;
       loop invariant drift: drift_follows(MASS(i), misfit(w, a, n, i));
       loop invariant logs: logs_follow(LOG_GAP(i), MASS(i));
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      drift_before_diagonal(n, w, a, l, i);
      drift_on_diagonal(n, w, a, l, i);
      /@ assert closes: row_closes(MASS(i), misfit(w, a, n, i), DOT(i, i, i),
                                   row_misfit(w, a, n, i, i), E(i, i), S(i, i)); @/
      /@ assert offset: E(i, i) >= -0.5 ==> is_offset(E(i, i), whitened(w, l, n, i, i)); @/
      /@ assert extends: log_extends(LOG_GAP(i), MASS(i), DOT(i, i, i), E(i, i), S(i, i),
                                     \log(whitened(w, l, n, i, i))); @/
    }
  }
*/
