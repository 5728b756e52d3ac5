#include "kernels/noise/bases.h"

#include "kernels/common/arrays.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/layer_sides.acsl"
#endif

/* The eigenvectors of the sum of G Gᵀ over the rows if `left`, and else of Gᵀ G, where G is the
   side×other or other×side block at cell `start` of a row. */
/*@ requires shape(n, d) && \valid_read(rows + CELLS(n, d));
    requires (left ? shape(side, other) : shape(other, side)) && start + ix(other, side, 0) <= d;
    requires order(widest) && widest >= \min(d, ANISO_MAX_FACTOR);
    requires \valid(SPAN(basis, side_cells(side, other))) && \valid(SPAN(room, basis_room(widest)));
    requires \separated(rows + CELLS(n, d), SPAN(basis, side_cells(side, other)),
                        SPAN(room, basis_room(widest)));
    assigns *SPAN(basis, side_cells(side, other)), *SPAN(room, basis_room(widest)); */
static bool fit_side(size_t n, size_t d, const double *rows, size_t start, size_t side,
                     size_t other, bool left, size_t widest, double *basis, double *room) {
  (void)widest;
  if (!is_turned(side, other)) return true;
  //@ assert layer_side(side, other) && side <= widest;
  //@ assert smaller_square(side, widest) && ix(side, side, 0) <= ix(widest, widest, 0);
  aniso_fill(cells(side, side), 0, room);
  /*@ loop invariant 0 <= i <= n;
      loop assigns i, room[CELLS(side, side)];
      loop variant n - i; */
  for (size_t i = 0; i < n; i++) {
    const double *g = rows + row_start(n, d, i) + start;
    if (left)
      aniso_syrk_rows(side, other, g, ANISO_ADD, room);
    else
      aniso_syrk_columns(side, other, g, ANISO_ADD, room);
  }
  aniso_mirror_lower(side, room);
  return aniso_eigen(side, room, false, basis, room + cells(side, side));
}

bool aniso_fit_bases(aniso_layout layout, size_t n, const double *rows, size_t widest,
                     double *bases, double *room) {
  size_t start = 0, basis = 0;
  /*@ loop invariant 0 <= l <= layout.layer_count;
      loop invariant start == layer_start(layout.layers, l);
      loop invariant basis == basis_start(layout.layers, l);
      loop assigns l, start, basis, *SPAN(bases, basis_cells(layout)),
                   *SPAN(room, basis_room(widest));
      loop variant layout.layer_count - l; */
  for (size_t l = 0; l < layout.layer_count; l++) {
    size_t r = layout.layers[l].rows, c = layout.layers[l].columns;
    size_t first = side_size(r, c), both = first + side_size(c, r);
    //@ assert layer_within(layout.layers, l, layout.d, basis_cells(layout));
    //@ assert start + ix(c, r, 0) == layer_start(layout.layers, l + 1) <= layout.d;
    //@ assert basis + both == basis_start(layout.layers, l + 1) <= basis_cells(layout);
    //@ assert layer_side(r, c) && ix(r, c, 0) == ix(c, r, 0);
    double *a = bases + basis, *b = a + first;
    bool found = fit_side(n, layout.d, rows, start, r, c, true, widest, a, room) &&
                 fit_side(n, layout.d, rows, start, c, r, false, widest, b, room);
    if (!found) return false;
    start += cells(r, c);
    basis += both;
  }
  return true;
}
