#include "kernels/certificate/bordered_gram.h"

#include "kernels/candidate/frame.h"
#include "kernels/certificate/bordered_rows.h"
#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/certificate/blocks.acsl"
#include "proofs/lemmas/certificate/reach.acsl"
#include "proofs/lemmas/certificate/tracking.acsl"
#endif

/* clang-format off */
#define LOWER_CELLS(...) (\forall integer i, j; 0 <= j <= i <= d ==> (__VA_ARGS__))
/* clang-format on */
#define COLUMN(j) j, \at(centre[j], Framed), \at(scale[j], Framed)
#define DOT(i, j, rows) bordered_dot{Pre}(x, d, COLUMN(i), COLUMN(j), rows)
#define SIZE(i, j, rows) bordered_size{Pre}(x, d, COLUMN(i), COLUMN(j), rows)
#define GRAM(i, j) AT(gram, d + 1, i, j)
#define BLOCK_COLUMNS block, d + 1, block, d + 1, i, j, count
#define BLOCK_SUMS col_dot{Filled}(BLOCK_COLUMNS), abs_col_dot{Filled}(BLOCK_COLUMNS)
#define EXACT_SUMS \
  DOT(i, j, first), DOT(i, j, first + count), SIZE(i, j, first), SIZE(i, j, first + count)

bool aniso_bordered_gram(size_t n, size_t d, const double *x, double *centre, double *scale,
                         double *reach, double *gram, double *block) {
  aniso_guess_frame(n, d, x, centre, scale);
  aniso_limit_scales(d, scale);
  //@ ghost Framed:;
  aniso_fill(cells(d + 1, d + 1), 0, gram);
  //@ ghost size_t roundings = 0;
  /*@ loop invariant 0 <= first <= n && roundings == (first < n ? first : n + 2);
      loop invariant tracked:
        LOWER_CELLS(tracks(GRAM(i, j), DOT(i, j, first), SIZE(i, j, first), roundings));
      loop assigns first, roundings, gram[CELLS(d + 1, d + 1)],
                   block[0 .. GRAM_BLOCK * (d + 1) - 1];
      loop variant n - first; */
  for (size_t first = 0; first < n;) {
    size_t count = n - first < GRAM_BLOCK ? n - first : GRAM_BLOCK;
    //@ ghost size_t later = first + count < n ? first + count : n + 2;
    //@ assert advances(roundings, count, later);
    //@ assert fits: 0 <= ix(d + 1, count, 0) <= GRAM_BLOCK * (d + 1);
    //@ assert samples: unchanged{Pre, Here}(x, n, d);
    /*@ assert frame: \forall integer j; 0 <= j <= d ==>
          centre[j] == \at(centre[j], Framed) && scale[j] == \at(scale[j], Framed); */
    if (!aniso_border_rows(n, d, x, centre, scale, first, count, block)) return false;
    //@ ghost Filled:;
    //@ assert block_follows{Pre, Framed, Here}(block, x, d, centre, scale, first, count);
    /*@ assert sums: LOWER_CELLS(
          columns_follow{Pre, Framed, Here}(block, x, d, centre, scale, first, i, j, count) &&
          sums_follow(BLOCK_SUMS, EXACT_SUMS) &&
          outweighs_underflow(SIZE(i, j, first), SIZE(i, j, first + count))); */
    /*@ assert kept:
          LOWER_CELLS(tracks(GRAM(i, j), DOT(i, j, first), SIZE(i, j, first), roundings)); */
    aniso_syrk_columns(d + 1, count, block, ANISO_ADD, gram);
    /*@ assert added:
          LOWER_CELLS(rounded_update(1, \at(GRAM(i, j), Filled), BLOCK_SUMS, count, GRAM(i, j))); */
    /*@ assert taken: LOWER_CELLS(takes_block(\at(GRAM(i, j), Filled), BLOCK_SUMS, EXACT_SUMS,
                                              GRAM(i, j), roundings, count, later)); */
    first += count;
    //@ ghost roundings = later;
  }
  aniso_find_reaches(n, d, gram, reach);
  //@ assert summed: LOWER_CELLS(tracks(GRAM(i, j), DOT(i, j, n), SIZE(i, j, n), n + 2));
  /*@ assert found: \forall integer j; 0 <= j <= d ==>
        reach_found(reach[j], GRAM(j, j), DOT(j, j, n), SIZE(j, j, n), n, n + 2); */
  /*@ assert covered: \forall integer j; 0 <= j <= d ==>
        covers_size(reach[j], SIZE(j, j, n), n + 2); */
  //@ assert within: LOWER_CELLS(within_reach(GRAM(i, j), reach[i], reach[j], DOT(i, j, n)));
  /*@ assert framed: \forall integer j; 0 <= j <= d ==>
        centre[j] == \at(centre[j], Framed) && scale[j] == \at(scale[j], Framed); */
  return true;
}
