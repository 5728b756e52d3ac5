/* ‖N x‖² is near ‖x‖², since each entry of E x is at most ‖x‖ times the length of a row of E. */
#include "proofs/theorems/whitening.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/stretch.acsl"
#include "proofs/lemmas/certificate/whitened_rows.acsl"
#endif

#define AFTER(k) image_squares(w, l, n, x, m, c, k)
#define BEFORE(k) col_dot(x, m, x, m, c, c, k)
#define MASS(k) drift_mass(w, l, n, k)
#define ENTRY \
  whitened_image(w, l, n, x, m, i, c, i + 1, n), AT(x, m, i, c), drift_dot(w, l, n, i, i, i + 1)

/*@ ghost
  void stretch_of_length(size_t n, const double *w, const double *l, size_t m, const double *x,
                         size_t c, double norm) {
    /@ loop invariant 0 <= i <= n;
       loop invariant rows_stretch(AFTER(i), BEFORE(i), MASS(i), BEFORE(n), norm);
       loop assigns i;
       loop variant n - i; @/
    for (size_t i = 0; i < n; i++) {
      /@ assert row: drift_dot(w, l, n, i, i, n) == drift_dot(w, l, n, i, i, i + 1); @/
      /@ assert entry_moves(ENTRY, drift_image(w, l, n, x, m, i, c, n), BEFORE(n), norm); @/
      /@ assert stretch_extends(AFTER(i), BEFORE(i), MASS(i), BEFORE(n), norm, ENTRY); @/
    }
    /@ assert closes: stretch_closes(AFTER(n), BEFORE(n), MASS(n), norm); @/
  }
*/
