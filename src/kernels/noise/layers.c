#include "kernels/noise/layers.h"

#include "kernels/common/arrays.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/kronecker.acsl"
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

/*@ requires shape(r, c) && \valid_read(SPAN(a, side_cells(r, c))) && \valid_read(x + CELLS(r, c));
    requires \valid(to + CELLS(r, c));
    requires APART(to, ix(c, r, 0), a, side_cells(r, c)) && APART(to, ix(c, r, 0), x, ix(c, r, 0));
    assigns to[CELLS(r, c)];
    ensures turned: half_turned{Pre, Post}(a, x, r, c, back, to); */
static void turn_left(size_t r, size_t c, const double *a, bool back, const double *x, double *to) {
  if (!is_turned(r, c))
    aniso_copy(cells(r, c), x, to);
  else if (back)
    aniso_gemm_columns(r, c, r, a, x, ANISO_STORE, to);
  else
    aniso_gemm(r, c, r, a, x, ANISO_STORE, to);
}

/*@ requires shape(r, c) && \valid_read(SPAN(bases, side_cells(r, c) + side_cells(c, r)));
    requires \valid(x + CELLS(r, c)) && \valid(scratch + CELLS(r, c));
    requires \separated(SPAN(bases, side_cells(r, c) + side_cells(c, r)), x + CELLS(r, c),
                        scratch + CELLS(r, c));
    assigns x[CELLS(r, c)], scratch[CELLS(r, c)];
    ensures turned: \forall integer i, j; 0 <= i < r && 0 <= j < c ==>
      AT(x, c, i, j) == turned_cell{Pre}(bases, x, r, c, back, i, j); */
static void turn_layer(size_t r, size_t c, const double *bases, bool back, double *x,
                       double *scratch) {
  const double *b = bases + side_size(r, c);
  //@ assert side_cells(c, r) >= 0;
  turn_left(r, c, bases, back, x, scratch);
  //@ assert kept: basis_order(c, r) != 0 ==> unchanged{Pre, Here}(b, c, c);
  if (!is_turned(c, r))
    aniso_copy(cells(r, c), scratch, x);
  else if (back)
    aniso_gemm(r, c, c, scratch, b, ANISO_STORE, x);
  else
    aniso_gemm_rows(r, c, c, scratch, b, ANISO_STORE, x);
}

/*@ requires ACCEPTED(layout) && \valid_read(SPAN(bases, basis_cells(layout)));
    requires \valid(SPAN(x, layout.d)) && \valid(SPAN(scratch, layout.d));
    requires \separated(SPAN(bases, basis_cells(layout)), SPAN(x, layout.d),
                        SPAN(scratch, layout.d));
    assigns *SPAN(x, layout.d), *SPAN(scratch, layout.d); */
static void turn_row(aniso_layout layout, const double *bases, bool back, double *x,
                     double *scratch) {
  size_t start = 0, basis = 0;
  /*@ loop invariant 0 <= l <= layout.layer_count;
      loop invariant start == layer_start(layout.layers, l);
      loop invariant basis == basis_start(layout.layers, l);
      loop assigns l, start, basis, *SPAN(x, layout.d), *SPAN(scratch, layout.d);
      loop variant layout.layer_count - l; */
  for (size_t l = 0; l < layout.layer_count; l++) {
    size_t r = layout.layers[l].rows, c = layout.layers[l].columns;
    size_t both = side_size(r, c) + side_size(c, r);
    //@ assert layer_within(layout.layers, l, layout.d, basis_cells(layout));
    //@ assert start + ix(c, r, 0) == layer_start(layout.layers, l + 1) <= layout.d;
    //@ assert basis + both == basis_start(layout.layers, l + 1) <= basis_cells(layout);
    turn_layer(r, c, bases + basis, back, x + start, scratch);
    start += cells(r, c);
    basis += both;
  }
}

void aniso_turn_rows(aniso_layout layout, const double *bases, bool back, size_t m, double *x,
                     double *scratch) {
  if (layout.layer_count == 0) return;
  /*@ loop invariant 0 <= i <= m;
      loop assigns i, x[CELLS(m, layout.d)], *SPAN(scratch, layout.d);
      loop variant m - i; */
  for (size_t i = 0; i < m; i++)
    turn_row(layout, bases, back, x + row_start(m, layout.d, i), scratch);
}
