/* The check of a group's proposed roots. Each is formed as S = Bᵀ B, and so is semidefinite, and
   is stored only if every cell of T = S S is within a few d·ε·√(aᵢᵢ aⱼⱼ) of A's. */
#ifndef ANISO_KERNELS_BATCH_ROOT_CHECK_H
#define ANISO_KERNELS_BATCH_ROOT_CHECK_H

#include "kernels/batch/lanes.h"
#ifdef __FRAMAC__
#include "spec/lane_roots.acsl"
#endif

/* s = bᵀ b in every lane. */
/*@ requires d <= LANE_ORDER && \valid_read(GROUP(b)) && \valid(GROUP(s));
    requires \separated(GROUP(b), GROUP(s));
    assigns *GROUP(s);
    ensures are_grams(s, b, d); */
void aniso_gram_lanes(size_t d, const double *b, double *s);

/* Stores lane l of s as the root of a, if it is one. */
/*@ requires 0 < d <= LANE_ORDER && l < LANES && \valid_read(SQUARE(a, d)) && \valid(SQUARE(root, d));
    requires \valid_read(GROUP(s)) && \valid_read(GROUP(t));
    requires \separated(SQUARE(root, d), \union(SQUARE(a, d), GROUP(s)));
    requires are_grams(s, b, d) && are_grams(t, s, d);
    assigns *SQUARE(root, d);
    ensures square: \result ==> is_root{Pre, Post}(root, a, d, tolerance);
    ensures semidefinite: \result ==> \forall double *v; row_form(root, v, d, 0, d) >= 0;
    ensures untouched: !\result ==> unchanged{Pre, Post}(root, ix(d, d, 0)); */
bool aniso_accept_root(size_t d, const double *a, double tolerance, const double *s,
                       const double *t, size_t l, double *root) /*@ ghost (const double *b) */;

#endif
