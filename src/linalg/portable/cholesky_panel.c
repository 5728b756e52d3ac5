#include "linalg/portable/cholesky_panel.h"

#include "linalg/portable/panels.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/linalg/frames.acsl"
#include "proofs/lemmas/linalg/operands.acsl"
#include "proofs/lemmas/linalg/size_frames.acsl"
#endif

void aniso_start_columns(size_t n, size_t from, size_t end, double *l) {
  operand rows = {l, n, n, false};
  aniso_multiply_blocked(rows, rows, from, true, from, n, from, end, ANISO_STORE, n, n, l);
  /*@ assert kept: \forall integer p, q; 0 <= p < n && 0 <= q < from ==>
        AT(l, n, p, q) == \at(AT(l, n, p, q), Pre); */
  /*@ assert summed: \forall integer p, q; from <= q < end && q <= p < n ==>
        SUMMED(AT(l, n, p, q), row_dot{Pre}(l, l, n, p, q, from),
               abs_row_dot{Pre}(l, l, n, p, q, from), from); */
  /*@ assert same: \forall integer p, q; 0 <= p < n && 0 <= q < n ==>
        row_dot(l, l, n, p, q, from) == row_dot{Pre}(l, l, n, p, q, from); */
  /*@ assert sizes: \forall integer p, q; 0 <= p < n && 0 <= q < n ==> IF_ROUNDED(
        abs_row_dot(l, l, n, p, q, from) == abs_row_dot{Pre}(l, l, n, p, q, from)); */
}
