/* Noise with k leading directions over a diagonal floor, in each layer's Kronecker basis:

     C = Rᵀ S (I + FᵀF) S R.

   R is orthogonal, and turns a layer's part G of a gradient into A G Bᵀ. S is diagonal, and F is
   k×d. Time and memory are linear in d.

   The noise is a plain array of aniso_layered_size doubles, which may be copied or stored. Draws
   and costs only read it, so both are of the same C, and threads may share it. Outputs may be
   written over any input. */
#ifndef ANISO_LAYERED_H
#define ANISO_LAYERED_H

#include "aniso/status.h"

/* A longer side of a layer is not turned: its A or B is the identity. Nor is a vector. */
#define ANISO_MAX_FACTOR 1024

/* A row-major tensor, as its first extent by the product of the others. A bias is 1×n. */
typedef struct {
  size_t rows, columns;
} aniso_layer;

/* `rank` is k. The layers follow each other in a gradient, and with none R is the identity. It is a
   bad argument if d = 0, if k > d, or if there are layers and their cells do not add up to d. */
typedef struct {
  size_t d, rank, layer_count;
  const aniso_layer *layers;
} aniso_layout;

#ifdef __FRAMAC__
#include "spec/layered.acsl"
#endif

/* This and the workspace queries give 0 for a layout that is refused. */
ANISO_API size_t aniso_layered_size(aniso_layout layout);

/* A copy of the gradients, two of the noise, and the room for a spectrum. */
ANISO_API size_t aniso_layered_fit_workspace(aniso_layout layout, size_t n);

/* Noise of a positive `trace`, shaped by n ≥ 2 gradients (n×d) of any scale and offset. They may be
   the means of groups. A and B hold the eigenvectors of the sums of G Gᵀ and Gᵀ G about the mean.
   In that basis, let U and Ω be the leading eigenvectors and values of the covariance, and v the
   variances that they leave. Then

     C ∝ Uᵀ Ω^½ U + diag √(v + 0.03·mean v),

   with each sum under the root at least about 2^-66 of the largest squared gap between rows. U has
   at most (n - 1) / 2 rows, so that the gradients have something left to show of the floor. Rows
   that are all equal are ANISO_ZERO_TRACE. */
/*@ behavior promise:
    ensures definite: \result == ANISO_OK ==> has_floor(noise, layout.d);
    ensures trace: \result == ANISO_OK ==>
      layered_trace(noise, noise + layout.d, layout.d, layout.rank, layout.d) == trace; */
ANISO_API aniso_status aniso_layered_fit(aniso_layout layout, size_t n, const double *gradients,
                                         double trace, double *noise, double *work,
                                         size_t work_size);

/* For m draws, or m costs, a call. Many at once read the noise less often. */
ANISO_API size_t aniso_layered_workspace(aniso_layout layout, size_t m);

/* m draws (m×d) from the caller's standard normals, z (m×k) and z_floor (m×d). Each is
   Rᵀ S (z_floor + Fᵀz). Here and below, a `noise` whose S is not positive is ANISO_INDEFINITE, and
   a result that does not fit in a double is ANISO_OVERFLOW. */
/*@ behavior promise:
    ensures image: \result == ANISO_OK && layout.layer_count == 0 ==>
      \forall integer i, j; 0 <= i < m && 0 <= j < layout.d ==> AT(draws, layout.d, i, j) ==
        layered_image{Pre}(noise, layout.d, layout.rank, z, z_floor, i, j); */
ANISO_API aniso_status aniso_layered_draw(aniso_layout layout, const double *noise, size_t m,
                                          const double *z, const double *z_floor, double *draws,
                                          double *work, size_t work_size);

/* costs (m) = gᵀC⁻¹g for each row g of `gradients` (m×d), which is the least squared length of
   normals that draw g. It is computed as the length of such normals, so nothing cancels, and an
   error in choosing them can only raise it. */
/*@ behavior promise:
    ensures nonnegative: \result == ANISO_OK ==> all_at_least(costs, m, 0.0);
    ensures length: \result == ANISO_OK && layout.layer_count == 0 ==>
      \forall integer i; 0 <= i < m ==>
        costs[i] == layered_cost{Pre}(noise, layout.d, layout.rank, gradients, i); */
ANISO_API aniso_status aniso_layered_costs(aniso_layout layout, const double *noise, size_t m,
                                           const double *gradients, double *costs, double *work,
                                           size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/layered.h"
#endif

#endif
