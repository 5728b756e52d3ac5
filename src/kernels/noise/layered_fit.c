/* The fit of layered noise. Centre the gradients, and turn each layer into the eigenbases of its
   row and column covariances, as in George et al., Fast Approximate Natural Gradient Descent in a
   Kronecker-factored Eigenbasis (2018). There, take the leading eigenpairs U, Ω and the variances v
   that they leave, and put S = diag (v + 0.03·mean v)^¼ and F = Q Ω^¼ U S⁻¹. The orthogonal Q makes
   F's rows orthogonal, and leaves FᵀF as it is. Last, scale S to the trace. */
#include "aniso/spectrum.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/bases.h"
#include "kernels/noise/floor.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/rows.acsl"
#endif

/*@ assigns \nothing;
    ensures \result == \min(a, b); */
static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/*@ requires layout_small(layout);
    assigns \nothing;
    ensures \result == widest_basis(layout) && order(\result); */
static size_t widest_order(aniso_layout layout) {
  size_t side = least(layout.d, ANISO_MAX_FACTOR);
  //@ assert part_of(side, side, ANISO_MAX_FACTOR, ANISO_MAX_FACTOR);
  return layout.rank > side ? layout.rank : side;
}

/*@ requires layout_small(layout) && layered_fit_fits(layout, n);
    assigns \nothing;
    ensures \result == shaping_room(layout, n); */
static size_t room_size(aniso_layout layout, size_t n) {
  size_t widest = widest_order(layout);
  return 3 * cells(widest, widest) + 64 * widest + aniso_spectrum_coarse_workspace(n, layout.d, 1);
}

size_t aniso_layered_fit_workspace(aniso_layout layout, size_t n) {
  size_t size = aniso_layered_size(layout), d = layout.d;
  if (size == 0 || !aniso_fits(n, d) || !order_fits(least(n, d))) return 0;
  return size + cells(n, d) + cells(layout.rank, d) + d + room_size(layout, n);
}

/* The eigenpairs that the Gram matrix resolves. `values` has d cells. */
/*@ requires 2 <= n && 0 < d && shape(n, d) && shape(k, d) && \valid_read(rows + CELLS(n, d));
    requires \valid(SPAN(values, d)) && \valid(u + CELLS(k, d)) && \valid(SPAN(room, size));
    requires \separated(rows + CELLS(n, d), SPAN(values, d), u + CELLS(k, d), SPAN(room, size));
    assigns *SPAN(values, d), u[CELLS(k, d)], *SPAN(room, size); */
static bool find_pairs(size_t n, size_t d, const double *rows, size_t k, double *values, double *u,
                       double *room, size_t size) {
  size_t rank = 0;
  double tolerance = (double)(n + d + 16) * ANISO_EPSILON;
  return aniso_spectrum(n, d, rows, 0, k, tolerance, values, u, &rank, room, size) == ANISO_OK;
}

/* f = Q u, with orthogonal rows, and the weight 1 / (1 + ‖row‖²) of each. */
/*@ requires order(k) && shape(k, d) && \valid_read(u + CELLS(k, d)) && \valid(f + CELLS(k, d));
    requires \valid(SPAN(weights, k)) && \valid(SPAN(room, basis_room(k)));
    requires \separated(u + CELLS(k, d), f + CELLS(k, d), SPAN(room, basis_room(k)));
    assigns f[CELLS(k, d)], *SPAN(weights, k), *SPAN(room, basis_room(k)); */
static bool orthogonalise(size_t k, size_t d, const double *u, double *f, double *weights,
                          double *room) {
  double *gram = room, *q = gram + cells(k, k);
  aniso_syrk_rows(k, d, u, ANISO_STORE, gram);
  aniso_mirror_lower(k, gram);
  if (!aniso_eigen(k, gram, false, q, q + cells(k, k))) return false;
  aniso_gemm(k, d, k, q, u, ANISO_STORE, f);
  /*@ loop invariant 0 <= t <= k;
      loop assigns t, *SPAN(weights, k);
      loop variant k - t; */
  for (size_t t = 0; t < k; t++) weights[t] = 1 / (1 + greater(gram[idx(k, k, t, t)], 0));
  return true;
}

/* S, F and the weights from turned rows, at no particular trace. F's rows from k on are left. */
/*@ requires 2 <= n && 0 < d && k <= rank <= d && k < n && shape(n, d) && shape(rank, d);
    requires order(k) && basis_room(k) <= size && \valid_read(rows + CELLS(n, d));
    requires \valid(SPAN(noise, bases_offset(d, rank))) && \valid(SPAN(room, size));
    requires \valid(SPAN(values, d + ix(d, rank, 0)));
    requires \separated(rows + CELLS(n, d), SPAN(noise, bases_offset(d, rank)),
                        SPAN(values, d + ix(d, rank, 0)), SPAN(room, size));
    assigns *SPAN(noise, bases_offset(d, rank)), *SPAN(values, d + ix(d, rank, 0)),
            *SPAN(room, size);
    ensures \result ==> has_floor(noise, d); */
static bool fit_turned(size_t n, size_t d, size_t rank, size_t k, const double *rows, double *noise,
                       double *values, double *room, size_t size) {
  double *u = values + d, *f = noise + d;
  //@ assert part_of(k, d, rank, d) && ix(d, k, 0) <= ix(d, rank, 0) && shape(k, d);
  if (!find_pairs(n, d, rows, k, values, u, room, size)) return false;
  aniso_fit_floor(n, d, rows, k, values, u, noise);
  return orthogonalise(k, d, u, f, f + cells(rank, d), room);
}

/*@ requires ACCEPTED(layout) && 2 <= n && layered_fit_fits(layout, n);
    requires \valid(rows + CELLS(n, layout.d)) && \valid(SPAN(noise, layered_size(layout)));
    requires \valid(SPAN(work, shaping_work(layout, n)));
    requires \separated(rows + CELLS(n, layout.d), SPAN(noise, layered_size(layout)),
                        SPAN(work, shaping_work(layout, n)));
    assigns rows[CELLS(n, layout.d)], *SPAN(noise, layered_size(layout)),
            *SPAN(work, shaping_work(layout, n));
    ensures \result ==> has_floor(noise, layout.d); */
static bool fit_centred(aniso_layout layout, size_t n, double *rows, double *noise, double *work) {
  size_t d = layout.d, k = least(layout.rank, (n - 1) / 2), widest = widest_order(layout);
  size_t size = room_size(layout, n);
  double *bases = noise + first_basis(layout), *room = work + d + cells(layout.rank, d);
  //@ assert part_of(k, k, widest, widest) && 0 <= ix(k, k, 0) <= ix(widest, widest, 0);
  //@ assert basis_room(k) <= basis_room(widest) <= size;
  aniso_fill(first_basis(layout), 0, noise);
  if (!aniso_fit_bases(layout, n, rows, widest, bases, room)) return false;
  aniso_turn_rows(layout, bases, false, n, rows, work) /*@ ghost (0) */;
  return fit_turned(n, d, layout.rank, k, rows, noise, work, room, size);
}

/*@ requires LAYERS_READABLE(layout) && NULL_OR_READABLE(gradients, ix(layout.d, n, 0));
    requires APART(work, work_size, gradients, ix(layout.d, n, 0));
    requires APART(work, work_size, noise, layered_size(layout));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> is_layout(layout) && n >= 2 && trace > 0 &&
      layered_fit_fits(layout, n) && gradients != \null && noise != \null && work != \null &&
      work_size >= layered_fit_work(layout, n) && all_finite(gradients, ix(layout.d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      layered_fit_refused(\result, layout, n, gradients, trace, noise, work, work_size); */
static aniso_status check_fit(aniso_layout layout, size_t n, const double *gradients, double trace,
                              const double *noise, const double *work, size_t work_size) {
  aniso_status status = aniso_check_layers(layout);
  if (status != ANISO_OK) return status;
  size_t needed = aniso_layered_fit_workspace(layout, n);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (n < 2) return ANISO_TOO_FEW_SAMPLES;
  if (!gradients || !noise || !work) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  status = unless_directed_rounding(aniso_check_scalar(trace));
  status = first_fault(status, trace > 0 ? ANISO_OK : ANISO_BAD_ARGUMENT);
  status = unless_overlapping(status, work, needed, gradients, cells(n, layout.d));
  status = unless_overlapping(status, work, needed, noise, aniso_layered_size(layout));
  return first_fault(status, aniso_check_finite(cells(n, layout.d), gradients));
}

aniso_status aniso_layered_fit(aniso_layout layout, size_t n, const double *gradients, double trace,
                               double *noise, double *work, size_t work_size) {
  aniso_status status = check_fit(layout, n, gradients, trace, noise, work, work_size);
  if (status != ANISO_OK) return status;
  size_t d = layout.d, size = aniso_layered_size(layout);
  double *rows = work + size, *rest = rows + cells(n, d);
  //@ assert shaping_work(layout, n) >= d;
  if (!aniso_standardise(n, d, gradients, rows, rest)) return ANISO_ZERO_TRACE;
  if (!fit_centred(layout, n, rows, work, rest)) return ANISO_NOT_CONVERGED;
  aniso_copy(size, work, noise);
  aniso_set_trace(d, layout.rank, noise + d, trace, noise);
  return ANISO_OK;
}
