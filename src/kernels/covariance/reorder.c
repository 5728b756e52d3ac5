/* A stream with its columns in another order. */
#include "aniso/stream.h"
#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/covariance/summary.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/reordered.acsl"
#endif

/*@ requires \valid_read(SPAN(columns, d));
    assigns \nothing;
    ensures \result <==> are_columns(columns, d); */
static bool are_columns(size_t d, const size_t *columns) {
  /*@ loop invariant 0 <= j <= d && \forall integer q; 0 <= q < j ==> 0 <= columns[q] < d;
      loop assigns j;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++)
    if (columns[j] >= d) return false;
  return true;
}

/* clang-format off */
#define GATHERED(to, from, count) \
  (\forall integer q; 0 <= q < (count) ==> (to)[q] == \at((from)[columns[q]], Pre))
/* clang-format on */

/*@ requires \valid_read(SPAN(columns, d)) && are_columns(columns, d);
    requires \valid_read(SPAN(from, d)) && \valid(SPAN(to, d)) && APART(from, d, to, d);
    assigns to[0 .. d - 1];
    ensures GATHERED(to, from, d); */
static void gather(size_t d, const size_t *columns, const double *from, double *to) {
  /*@ loop invariant 0 <= j <= d && GATHERED(to, from, j);
      loop assigns j, to[0 .. d - 1];
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) to[j] = from[columns[j]];
}

#define TAKEN(p, q) (AT(to, d, p, q) == lower_cell{Pre}(from, d, columns[p], columns[q]))

/*@ requires order(d) && \valid_read(SPAN(columns, d)) && are_columns(columns, d);
    requires \valid_read(SQUARE(from, d)) && \valid(SQUARE(to, d));
    requires \separated(SQUARE(from, d), SQUARE(to, d));
    assigns to[CELLS(d, d)];
    ensures \forall integer p, q; 0 <= q <= p < d ==> TAKEN(p, q); */
static void gather_lower(size_t d, const size_t *columns, const double *from, double *to) {
  aniso_fill(cells(d, d), 0, to);
  /*@ loop invariant 0 <= i <= d;
      loop invariant \forall integer p, q; 0 <= q <= p < i ==> TAKEN(p, q);
      loop assigns i, to[CELLS(d, d)];
      loop variant d - i; */
  for (size_t i = 0; i < d; i++)
    /*@ loop invariant 0 <= j <= i + 1;
        loop invariant \forall integer p, q; 0 <= q <= p < d ==>
          p < i || (p == i && q < j) ==> TAKEN(p, q);
        loop assigns j, to[CELLS(d, d)];
        loop variant i + 1 - j; */
    for (size_t j = 0; j <= i; j++) {
      size_t row = columns[i], column = columns[j];
      double cell = from[row >= column ? idx(d, d, row, column) : idx(d, d, column, row)];
      //@ assert cell == lower_cell{Pre}(from, d, row, column);
      to[idx(d, d, i, j)] = cell;
    }
}

/*@ requires order(d) && \valid_read(SPAN(columns, d)) && are_columns(columns, d);
    requires \valid_read(SPAN(from, stream_size(d))) && \valid(SPAN(to, stream_size(d)));
    requires APART(from, stream_size(d), to, stream_size(d));
    assigns to[0 .. 3 + 3 * d];
    ensures weights: \forall integer e; 0 <= e < 4 ==> to[e] == \old(from[e]);
    ensures centres: GATHERED(CENTRE(to), CENTRE(from), d);
    ensures residuals: GATHERED(RESIDUAL(to, d), RESIDUAL(from, d), d);
    ensures units: GATHERED(UNIT(to, d), UNIT(from, d), d); */
static void move_columns(size_t d, const size_t *columns, const double *from, double *to) {
  aniso_copy(4, from, to);
  gather(d, columns, CENTRE(from), CENTRE(to));
  gather(d, columns, RESIDUAL(from, d), RESIDUAL(to, d));
  gather(d, columns, UNIT(from, d), UNIT(to, d));
}

aniso_status aniso_stream_reorder(size_t d, const size_t *columns, const double *state,
                                  double *reordered) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!state || !reordered || (!columns && d > 0)) return ANISO_NULL_POINTER;
  size_t size = summary_size(d);
  aniso_status status = unless_overlapping(check_dimension(d, state), state, size, reordered, size);
  if (status != ANISO_OK) return status;
  if (!are_columns(d, columns)) return ANISO_BAD_ARGUMENT;
  move_columns(d, columns, state, reordered);
  gather_lower(d, columns, SCATTER(state, d), SCATTER(reordered, d));
  //@ assert columns: columns_moved{Pre, Here}(state, reordered, columns, d);
  //@ assert scatter: scatter_moved{Pre, Here}(state, reordered, columns, d);
  return ANISO_OK;
}
