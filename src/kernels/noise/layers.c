#include "kernels/noise/layers.h"

#include "kernels/common/arrays.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/kronecker.acsl"
#include "proofs/theorems/turns.h"

#define MODEST_LAYER MODEST(side_cells(r, c) + side_cells(c, r), ix(c, r, 0))
#define TURNED side_growth(side_growth(limit))
#endif

/* The cells of all the bases, or SIZE_MAX if the layers do not fit. */
/*@ requires layout.d <= ANISO_MAX_CELLS && \valid_read(SPAN(layout.layers, layout.layer_count));
    assigns \nothing;
    ensures layers_fit(layout) ? \result == basis_cells(layout) : \result == SIZE_MAX; */
static size_t bases_size(aniso_layout layout) {
  size_t start = 0, bases = 0;
  /*@ loop invariant 0 <= l <= layout.layer_count;
      loop invariant start == layer_start(layout.layers, l) <= layout.d;
      loop invariant bases == basis_start(layout.layers, l) <= ANISO_MAX_CELLS;
      loop invariant \forall integer p; 0 <= p < l ==>
        shape(layout.layers[p].rows, layout.layers[p].columns);
      loop invariant \forall integer p; 0 <= p <= l ==> layer_start(layout.layers, p) <= start;
      loop invariant \forall integer p; 0 <= p <= l ==> basis_start(layout.layers, p) <= bases;
      loop assigns l, start, bases;
      loop variant layout.layer_count - l; */
  for (size_t l = 0; l < layout.layer_count; l++) {
    size_t r = layout.layers[l].rows, c = layout.layers[l].columns;
    //@ assert layers_fit(layout) ==> layer_within(layout.layers, l, layout.d, basis_cells(layout));
    if (!aniso_fits(r, c)) return SIZE_MAX;
    start += cells(r, c);
    bases += side_size(r, c) + side_size(c, r);
    //@ assert start == layer_start(layout.layers, l + 1);
    //@ assert bases == basis_start(layout.layers, l + 1);
    if (start > layout.d || bases > ANISO_MAX_CELLS) return SIZE_MAX;
  }
  return layout.layer_count == 0 || start == layout.d ? bases : SIZE_MAX;
}

aniso_status aniso_check_layers(aniso_layout layout) {
  if (!order_fits(layout.rank) || !aniso_fits(layout.rank, layout.d)) return ANISO_TOO_LARGE;
  if (layout.layer_count > 0 && !layout.layers) return ANISO_NULL_POINTER;
  bool agrees = layout.d > 0 && layout.rank <= layout.d && bases_size(layout) != SIZE_MAX;
  return agrees ? ANISO_OK : ANISO_BAD_ARGUMENT;
}

size_t aniso_layered_size(aniso_layout layout) {
  return aniso_check_layers(layout) == ANISO_OK ? first_basis(layout) + bases_size(layout) : 0;
}

/*@ requires shape(r, c) && \valid_read(SPAN(bases, side_cells(r, c)));
    requires \valid_read(x + CELLS(r, c)) && \valid(to + CELLS(r, c));
    requires APART(to, ix(c, r, 0), bases, side_cells(r, c));
    requires APART(to, ix(c, r, 0), x, ix(c, r, 0));
    assigns to[CELLS(r, c)];
    ensures turned: half_turned{Pre, Post}(bases, x, r, c, back, to);
    ensures within: MODEST(side_cells(r, c), ix(c, r, 0)) ==>
      all_within(to, ix(c, r, 0), side_growth(limit)); */
static void turn_left(size_t r, size_t c, const double *bases, bool back, const double *x,
                      double *to) /*@ ghost (double limit) */ {
  //@ ghost double most = bound_left_turn(r, c, bases, x, limit);
  if (!is_turned(r, c))
    aniso_copy(cells(r, c), x, to);
  else if (back)
    aniso_gemm_columns(r, c, r, bases, x, ANISO_STORE, to);
  else
    aniso_gemm(r, c, r, bases, x, ANISO_STORE, to);
  //@ ghost bound_cells(r, c, to, most);
}

/*@ requires shape(r, c) && \valid_read(SPAN(bases, side_cells(r, c) + side_cells(c, r)));
    requires \valid(x + CELLS(r, c)) && \valid(scratch + CELLS(r, c));
    requires \separated(SPAN(bases, side_cells(r, c) + side_cells(c, r)), x + CELLS(r, c),
                        scratch + CELLS(r, c));
    assigns x[CELLS(r, c)], scratch[CELLS(r, c)];
    ensures turned: \forall integer i, j; 0 <= i < r && 0 <= j < c ==>
      AT(x, c, i, j) == turned_cell{Pre}(bases, x, r, c, back, i, j);
    ensures within: MODEST_LAYER ==> all_within(x, ix(c, r, 0), TURNED); */
static void turn_layer(size_t r, size_t c, const double *bases, bool back, double *x,
                       double *scratch) /*@ ghost (double limit) */ {
  size_t first = side_size(r, c);
  const double *b = bases + first;
  //@ assert side_cells(c, r) >= 0 && side_cells(r, c) >= 0;
  //@ ghost bound_span(bases, first, c <= ANISO_MAX_FACTOR ? c * c : 0, 2);
  //@ assert modest: MODEST_LAYER && basis_order(c, r) != 0 ==> all_within(b, ix(c, c, 0), 2.0);
  turn_left(r, c, bases, back, x, scratch) /*@ ghost (limit) */;
  //@ assert kept: basis_order(c, r) != 0 ==> unchanged{Pre, Here}(b, c, c);
  //@ assert still: MODEST_LAYER && basis_order(c, r) != 0 ==> all_within(b, ix(c, c, 0), 2.0);
  //@ assert half: MODEST_LAYER ==> all_within(scratch, ix(c, r, 0), side_growth(limit));
  //@ ghost double most = bound_right_turn(r, c, scratch, b, grown(limit));
  if (!is_turned(c, r))
    aniso_copy(cells(r, c), scratch, x);
  else if (back)
    aniso_gemm(r, c, c, scratch, b, ANISO_STORE, x);
  else
    aniso_gemm_rows(r, c, c, scratch, b, ANISO_STORE, x);
  //@ ghost bound_cells(r, c, x, most);
}

/*@ requires ACCEPTED(layout) && \valid_read(SPAN(bases, basis_cells(layout)));
    requires \valid(SPAN(x, layout.d)) && \valid(SPAN(scratch, layout.d));
    requires \separated(SPAN(bases, basis_cells(layout)), SPAN(x, layout.d),
                        SPAN(scratch, layout.d));
    assigns *SPAN(x, layout.d), *SPAN(scratch, layout.d);
    ensures within: MODEST(basis_cells(layout), layout.d) ==> all_within(x, layout.d, TURNED); */
static void turn_row(aniso_layout layout, const double *bases, bool back, double *x,
                     double *scratch) /*@ ghost (double limit) */ {
  size_t start = 0, basis = 0;
  /*@ loop invariant 0 <= l <= layout.layer_count;
      loop invariant start == layer_start(layout.layers, l);
      loop invariant basis == basis_start(layout.layers, l);
      loop invariant done: MODEST(basis_cells(layout), layout.d) ==>
        all_within(x, layout.d, TURNED) && span_within(x, start, layout.d, limit);
      loop assigns l, start, basis, *SPAN(x, layout.d), *SPAN(scratch, layout.d);
      loop variant layout.layer_count - l; */
  for (size_t l = 0; l < layout.layer_count; l++) {
    size_t r = layout.layers[l].rows, c = layout.layers[l].columns;
    size_t both = side_size(r, c) + side_size(c, r);
    //@ assert layer_within(layout.layers, l, layout.d, basis_cells(layout));
    //@ assert start + ix(c, r, 0) == layer_start(layout.layers, l + 1) <= layout.d;
    //@ assert basis + both == basis_start(layout.layers, l + 1) <= basis_cells(layout);
    //@ ghost bound_span(x, start, r * c, limit);
    //@ ghost bound_span(bases, basis, both, 2);
    /*@ assert modest: MODEST(basis_cells(layout), layout.d) ==>
          all_within(bases + basis, both, 2.0) && all_within(x + start, ix(c, r, 0), limit); */
    turn_layer(r, c, bases + basis, back, x + start, scratch) /*@ ghost (limit) */;
    //@ ghost bound_span(x, start, r * c, grown(grown(limit)));
    start += cells(r, c);
    basis += both;
  }
}

void aniso_turn_rows(aniso_layout layout, const double *bases, bool back, size_t m, double *x,
                     double *scratch) /*@ ghost (double limit) */ {
  if (layout.layer_count == 0) return;
  /*@ loop invariant 0 <= i <= m;
      loop invariant done: MODEST(basis_cells(layout), ix(layout.d, m, 0)) ==>
        all_within(x, ix(layout.d, m, 0), TURNED) &&
        span_within(x, ix(layout.d, i, 0), ix(layout.d, m, 0), limit);
      loop assigns i, x[CELLS(m, layout.d)], *SPAN(scratch, layout.d);
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) {
    size_t start = row_start(m, layout.d, i);
    //@ ghost bound_span(x, start, layout.d, limit);
    /*@ assert modest: MODEST(basis_cells(layout), ix(layout.d, m, 0)) ==>
          all_within(bases, basis_cells(layout), 2.0) && all_within(x + start, layout.d, limit); */
    turn_row(layout, bases, back, x + start, scratch) /*@ ghost (limit) */;
    //@ ghost bound_span(x, start, layout.d, grown(grown(limit)));
  }
}
