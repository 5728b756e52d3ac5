/* The pivots' rows of F, padded with the identity, form a triangle T. W solves T W = P, where P
   picks the pivots' coordinates. */
#include "kernels/density/inverse.h"

#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/density/inverse.acsl"

#define ARRAYS(out)                                                         \
  (order(d) && \valid_read(SPAN(pivots, d)) && \valid_read(SQUARE(f, d)) && \
   has_pivots(f, pivots, rank, d) && \valid(SQUARE(out, d)) &&                               \
   \separated(\union(SPAN(pivots, d), SQUARE(f, d)), SQUARE(out, d)))
#define GATHERED(p, q) (AT(triangle, d, p, q) == triangle_cell{Pre}(f, pivots, rank, d, p, q))
#define PICKED(p, q) (AT(w, d, p, q) == picking_cell{Pre}(pivots, rank, p, q))
#define INVERTED(p, q) \
  is_delta(as_index(pivots[p]), q, mat_dot(f, d, w, d, as_index(pivots[p]), q, d))
#endif

/*@ requires ARRAYS(triangle);
    assigns *SQUARE(triangle, d);
    ensures \forall integer p, q; 0 <= p < d && 0 <= q < d ==> GATHERED(p, q); */
static void gather(size_t d, size_t rank, const double *pivots, const double *f, double *triangle) {
  /*@ loop invariant 0 <= s <= d;
      loop invariant \forall integer p, q; 0 <= p < s && 0 <= q < d ==> GATHERED(p, q);
      loop assigns s, *SQUARE(triangle, d);
      loop variant d - s; */
  for (size_t s = 0; s < d; s++) {
    //@ assert \let p = s; s < rank ==> pivots[s] == \at(pivots[p], Pre);
    size_t row = s < rank ? to_index(pivots[s], d) : 0;
    /*@ loop invariant 0 <= t <= d;
        loop invariant \forall integer p, q; 0 <= p <= s && 0 <= q < (p < s ? d : t) ==>
          GATHERED(p, q);
        loop assigns t, *SQUARE(triangle, d);
        loop variant d - t; */
    for (size_t t = 0; t < d; t++) {
      double cell = s < rank ? f[idx(d, d, row, t)] : s == t ? 1.0 : 0.0;
      //@ assert \let p = s; \let q = t; cell == triangle_cell{Pre}(f, pivots, rank, d, p, q);
      triangle[idx(d, d, s, t)] = cell;
    }
  }
}

/*@ requires ARRAYS(w);
    assigns *SQUARE(w, d);
    ensures \forall integer p, q; 0 <= p < d && 0 <= q < d ==> PICKED(p, q); */
static void pick(size_t d, size_t rank, const double *pivots, double *w)
/*@ ghost (const double *f) */ {
  /*@ loop invariant 0 <= s <= d;
      loop invariant \forall integer p, q; 0 <= p < s && 0 <= q < d ==> PICKED(p, q);
      loop assigns s, *SQUARE(w, d);
      loop variant d - s; */
  for (size_t s = 0; s < d; s++) {
    //@ assert \let p = s; s < rank ==> pivots[s] == \at(pivots[p], Pre);
    size_t column = s < rank ? to_index(pivots[s], d) : d;
    /*@ loop invariant 0 <= j <= d;
        loop invariant \forall integer p, q; 0 <= p <= s && 0 <= q < (p < s ? d : j) ==>
          PICKED(p, q);
        loop assigns j, *SQUARE(w, d);
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) w[idx(d, d, s, j)] = j == column ? 1.0 : 0.0;
  }
}

/*@ ghost
  /@ requires order(d) && is_gathered(triangle, f, pivots, rank, d);
     requires solves_picking(triangle, w, pivots, rank, d);
     assigns \nothing;
     ensures inverts(w, f, pivots, rank, d); @/
  static void solution_inverts(size_t d, size_t rank, const double *pivots, const double *f,
                               const double *w, const double *triangle) {
    /@ loop invariant 0 <= s <= d;
       loop invariant \forall integer p, q; 0 <= p < s && p < rank && 0 <= q < d ==> INVERTED(p, q);
       loop invariant \forall integer p, q; rank <= p < s && 0 <= q < d ==> is_zero(AT(w, d, p, q));
       loop assigns s;
       loop variant d - s; @/
    for (size_t s = 0; s < d; s++)
      /@ loop invariant 0 <= j <= d;
         loop invariant \forall integer q; s < rank && 0 <= q < j ==> INVERTED(s, q);
         loop invariant \forall integer q; rank <= s && 0 <= q < j ==> is_zero(AT(w, d, s, q));
         loop assigns j;
         loop variant d - j; @/
      for (size_t j = 0; j < d; j++) {
        /@ assert mat_dot(triangle, d, w, d, s, j, d) == picking_cell(pivots, rank, s, j); @/
        /@ assert s < rank ==> mat_dot(triangle, d, w, d, s, j, d) ==
                               mat_dot(f, d, w, d, as_index(pivots[s]), j, d); @/
        /@ assert s < rank ==> INVERTED(s, j); @/
        /@ assert rank <= s ==> is_zero(AT(w, d, s, j)); @/
      }
  }
*/

void aniso_invert_factor(size_t d, size_t rank, const double *pivots, const double *f, double *w,
                         double *triangle) {
  pick(d, rank, pivots, w) /*@ ghost (f) */;
  //@ ghost Picked:;
  //@ assert first: same_pivots{Pre, Here}(f, pivots, f, pivots, rank, d);
  gather(d, rank, pivots, f, triangle);
  //@ ghost Gathered:;
  //@ assert second: same_pivots{Picked, Here}(f, pivots, f, pivots, rank, d);
  //@ assert gathered: is_gathered(triangle, f, pivots, rank, d);
  //@ assert picked: unchanged{Picked, Here}(w, d, d);
  aniso_solve(d, d, triangle, w);
  //@ assert third: same_pivots{Gathered, Here}(f, pivots, f, pivots, rank, d);
  //@ assert kept: unchanged{Gathered, Here}(triangle, d, d);
  //@ assert still: is_gathered(triangle, f, pivots, rank, d);
  //@ ghost solution_inverts(d, rank, pivots, f, w, triangle);
}
