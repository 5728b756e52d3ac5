/* The product of matrices is associative. */
#include "proofs/theorems/tables.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/regroup.acsl"
#endif

/*@ ghost
  void regroup(size_t m, size_t k, size_t l, size_t n, table a, table b, table c, table ab,
               table bc, table r) {
    /@ assert left: \forall integer i, j; 0 <= i < m ==>
         inner(ab, c, i, j, l) == triple(a, b, c, i, j, k, l); @/
    /@ assert right: \forall integer i, j; 0 <= j < n ==>
         inner(a, bc, i, j, k) == triple(a, b, c, i, j, k, l); @/
  }
*/
