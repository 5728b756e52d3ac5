/* The layers of a layout, and the turn R into their Kronecker bases. */
#ifndef ANISO_KERNELS_NOISE_LAYERS_H
#define ANISO_KERNELS_NOISE_LAYERS_H

#include "aniso/layered.h"
#include "kernels/common/guards.h"

#ifdef __FRAMAC__
#include "spec/kronecker.acsl"

#define ACCEPTED(layout) (is_layout(layout) && LAYERS_READABLE(layout))
/* On entry, so many cells of the bases are within 2, and so many of x within the ghost `limit`. */
#define MODEST(basis_count, count) \
  \at(limit >= 0 && all_within(bases, basis_count, 2.0) && all_within(x, count, limit), Pre)
#endif

/*@ assigns \nothing;
    ensures \result <==> basis_order(side, other) != 0; */
ANISO_INLINE bool is_turned(size_t side, size_t other) {
  return side > 1 && side <= ANISO_MAX_FACTOR && other > 1;
}

/*@ assigns \nothing;
    ensures \result == side_cells(side, other);
    ensures \result <= ANISO_MAX_FACTOR * ANISO_MAX_FACTOR; */
ANISO_INLINE size_t side_size(size_t side, size_t other) {
  return is_turned(side, other) ? cells(side, side) : 0;
}

/*@ requires layout_small(layout);
    assigns \nothing;
    ensures \result == bases_offset(layout.d, layout.rank); */
ANISO_INLINE size_t first_basis(aniso_layout layout) {
  return layout.d + cells(layout.rank, layout.d) + layout.rank;
}

/*@ requires LAYERS_READABLE(layout);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK <==> is_layout(layout);
    ensures cause: \result != ANISO_OK ==> layers_refused(\result, layout); */
aniso_status aniso_check_layers(aniso_layout layout);

/* Replaces each row of x (m×d) by R times it, or `back` by Rᵀ times it. */
/*@ requires ACCEPTED(layout) && shape(m, layout.d);
    requires \valid_read(SPAN(bases, basis_cells(layout)));
    requires \valid(x + CELLS(m, layout.d)) && \valid(SPAN(scratch, layout.d));
    requires \separated(SPAN(bases, basis_cells(layout)), x + CELLS(m, layout.d),
                        SPAN(scratch, layout.d));
    assigns x[CELLS(m, layout.d)], *SPAN(scratch, layout.d);
    ensures no_layers: layout.layer_count == 0 ==> unchanged{Pre, Post}(x, ix(layout.d, m, 0));
    ensures within: MODEST(basis_cells(layout), ix(layout.d, m, 0)) ==>
      all_within(x, ix(layout.d, m, 0), side_growth(side_growth(limit))); */
void aniso_turn_rows(aniso_layout layout, const double *bases, bool back, size_t m, double *x,
                     double *scratch) /*@ ghost (double limit) */;

#endif
