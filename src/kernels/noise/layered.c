/* Draws and costs of layered noise, C = B Bᵀ with B = Rᵀ S [Fᵀ, I]. A draw is B times normals, and
   gᵀC⁻¹g is the least squared length of normals that B maps to g. With y = S⁻¹R g, Woodbury's
   identity gives them as z = (I + F Fᵀ)⁻¹ F y and z_floor = y - Fᵀz. The fit makes F Fᵀ
   diagonal. */
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/layers.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/layered_cost.acsl"
#include "proofs/theorems/turns.h"

#define NOISE_CELLS SPAN(noise, bases_offset(d, k))
#define DRAWS_FIT layered_draws_fit{Pre}(layout, noise, m, z, z_floor)
#define COSTS_FIT layered_costs_fit{Pre}(layout, noise, m, gradients)
#define DONE(p, q, n) (0 <= (p) && 0 <= (q) < (n) && ((p) < i || ((p) == i && (q) < j)))
#endif

size_t aniso_layered_workspace(aniso_layout layout, size_t m) {
  if (aniso_check_layers(layout) != ANISO_OK) return 0;
  if (!aniso_fits(m, layout.d) || !aniso_fits(m, layout.rank)) return 0;
  return 2 * cells(m, layout.d) + 2 * cells(m, layout.rank) + m + layout.d;
}

/*@ requires \valid_read(SPAN(x, count));
    assigns \nothing;
    ensures \result <==> has_floor(x, count); */
static bool are_positive(size_t count, const double *x) {
  /*@ loop invariant 0 <= e <= count && has_floor(x, e);
      loop assigns e;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++)
    if (!(x[e] > 0)) return false;
  return true;
}

/*@ requires LAYERS_READABLE(layout) && NULL_OR_READABLE(noise, layered_size(layout));
    requires NULL_OR_READABLE(rows, ix(layout.d, m, 0));
    requires APART(work, work_size, noise, layered_size(layout));
    requires APART(work, work_size, rows, ix(layout.d, m, 0));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> is_layout(layout) && block_fits(layout, m) &&
      noise != \null && work != \null && !missing(rows, ix(layout.d, m, 0)) &&
      work_size >= layered_work(layout, m) && has_floor(noise, layout.d);
    ensures cause: \result != ANISO_OK ==>
      block_refused(\result, layout, noise, m, rows, work, work_size); */
static aniso_status check_block(aniso_layout layout, const double *noise, size_t m,
                                const double *rows, const double *work, size_t work_size) {
  aniso_status status = aniso_check_layers(layout);
  if (status != ANISO_OK) return status;
  size_t needed = aniso_layered_workspace(layout, m), size = aniso_layered_size(layout);
  if (needed == 0) return ANISO_TOO_LARGE;
  if (!noise || !work || is_missing(rows, cells(m, layout.d))) return ANISO_NULL_POINTER;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  status = unless_overlapping(unless_directed_rounding(status), work, needed, noise, size);
  status = unless_overlapping(status, work, needed, rows, cells(m, layout.d));
  status = first_fault(status, aniso_check_finite(size, noise));
  status = first_fault(status, aniso_check_finite(cells(m, layout.d), rows));
  return first_fault(status, are_positive(layout.d, noise) ? ANISO_OK : ANISO_INDEFINITE);
}

/* Results are made in the workspace, and handed over only if all of them are finite. */
/*@ requires \valid_read(SPAN(from, count)) && \valid(SPAN(to, count));
    requires APART(from, count, to, count);
    assigns *SPAN(to, count);
    ensures cause: \result != ANISO_OK ==>
      \result == ANISO_OVERFLOW && !all_within{Pre}(from, count, ANISO_SPEC_MAX_DOUBLE);
    ensures copied: \result == ANISO_OK ==> all_finite(to, count) &&
      \forall integer e; 0 <= e < count ==> to[e] == \old(from[e]);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(to, count); */
static aniso_status deliver(size_t count, const double *from, double *to) {
  if (aniso_check_finite(count, from) != ANISO_OK) return ANISO_OVERFLOW;
  aniso_copy(count, from, to);
  return ANISO_OK;
}

/* out = S (z_floor + Fᵀz), row by row. `lead` is scratch. */
/*@ requires shape(m, d) && shape(k, d) && shape(m, k) && \valid_read(NOISE_CELLS);
    requires \valid_read(z + CELLS(m, k)) && \valid_read(z_floor + CELLS(m, d));
    requires \valid(out + CELLS(m, d)) && \valid(lead + CELLS(m, d));
    requires \separated(\union(NOISE_CELLS, z + CELLS(m, k), z_floor + CELLS(m, d)),
                        out + CELLS(m, d), lead + CELLS(m, d));
    assigns out[CELLS(m, d)], lead[CELLS(m, d)];
    ensures image: \forall integer i, j; 0 <= i < m && 0 <= j < d ==>
      AT(out, d, i, j) == layered_image{Pre}(noise, d, k, z, z_floor, i, j); */
ANISO_VECTORIZED static void colour(size_t m, size_t d, size_t k, const double *noise,
                                    const double *z, const double *z_floor, double *out,
                                    double *lead) {
  aniso_gemm(m, d, k, z, noise + d, ANISO_STORE, lead);
  /*@ loop invariant 0 <= i <= m;
      loop invariant \forall integer p, q; 0 <= p < i && 0 <= q < d ==>
        AT(out, d, p, q) == layered_image{Pre}(noise, d, k, z, z_floor, p, q);
      loop assigns i, out[CELLS(m, d)];
      loop variant m - i; */
  for (size_t i = 0; i < m; i++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant \forall integer p, q; DONE(p, q, d) ==>
          AT(out, d, p, q) == layered_image{Pre}(noise, d, k, z, z_floor, p, q);
        loop assigns j, out[CELLS(m, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      size_t e = idx(m, d, i, j);
      //@ assert lead[e] == mat_dot{Pre}(z, k, noise + d, d, i, j, k);
      //@ assert noise[j] == \at(noise[\at(j, Here)], Pre);
      //@ assert z_floor[e] == \at(z_floor[\at(e, Here)], Pre);
      double cell = noise[j] * (z_floor[e] + lead[e]);
      //@ assert cell == layered_image{Pre}(noise, d, k, z, z_floor, i, j);
      out[e] = cell;
    }
}

aniso_status aniso_layered_draw(aniso_layout layout, const double *noise, size_t m, const double *z,
                                const double *z_floor, double *draws, double *work,
                                size_t work_size) {
  aniso_status status = check_block(layout, noise, m, z_floor, work, work_size);
  if (status != ANISO_OK) return status;
  size_t count = cells(m, layout.d), leads = cells(m, layout.rank);
  if (is_missing(z, leads) || is_missing(draws, count)) return ANISO_NULL_POINTER;
  size_t needed = aniso_layered_workspace(layout, m);
  status = unless_overlapping(status, work, needed, z, leads);
  status = unless_overlapping(status, work, needed, draws, count);
  status = first_fault(status, aniso_check_finite(leads, z));
  if (status != ANISO_OK) return status;

  colour(m, layout.d, layout.rank, noise, z, z_floor, work, work + count);
  //@ ghost double limit = layout.layer_count == 0 ? ANISO_MAX_DOUBLE : 0x1p1000;
  //@ assert images: DRAWS_FIT ==> cells_within(work, m, layout.d, limit);
  //@ ghost bound_cells(m, layout.d, work, limit);
  //@ assert bases: modest_bases{Pre}(layout, noise) ==> modest_bases(layout, noise);
  aniso_turn_rows(layout, noise + first_basis(layout), true, m, work, work + count)
      /*@ ghost (0x1p1000) */;
  //@ assert turned: DRAWS_FIT ==> all_within(work, count, ANISO_SPEC_MAX_DOUBLE);
  return deliver(count, work, draws);
}

/*@ requires shape(m, d) && \valid_read(SPAN(noise, d)) && has_floor(noise, d);
    requires \valid_read(g + CELLS(m, d)) && \valid(y + CELLS(m, d));
    requires APART(y, ix(d, m, 0), noise, d) && APART(y, ix(d, m, 0), g, ix(d, m, 0));
    assigns y[CELLS(m, d)];
    ensures whitened: holds_whitened{Pre, Post}(noise, d, g, m, y); */
ANISO_VECTORIZED static void whiten(size_t m, size_t d, const double *noise, const double *g,
                                    double *y) {
  /*@ loop invariant 0 <= i <= m && holds_whitened{Pre, Here}(noise, d, g, i, y);
      loop assigns i, y[CELLS(m, d)];
      loop variant m - i; */
  for (size_t i = 0; i < m; i++)
    /*@ loop invariant 0 <= j <= d;
        loop invariant \forall integer p, q; DONE(p, q, d) ==>
          AT(y, d, p, q) == whitened_cell{Pre}(noise, d, g, p, q);
        loop assigns j, y[CELLS(m, d)];
        loop variant d - j; */
    for (size_t j = 0; j < d; j++) {
      size_t e = idx(m, d, i, j);
      y[e] = g[e] / noise[j];
    }
}

/*@ requires shape(m, k) && \valid_read(SPAN(weights, k)) && \valid_read(x + CELLS(m, k));
    requires \valid(z + CELLS(m, k));
    requires APART(z, ix(k, m, 0), weights, k) && APART(z, ix(k, m, 0), x, ix(k, m, 0));
    assigns z[CELLS(m, k)];
    ensures weighed: \forall integer p, q; 0 <= p < m && 0 <= q < k ==>
      AT(z, k, p, q) == \old(weights[q] * AT(x, k, p, q)); */
static void weigh_columns(size_t m, size_t k, const double *weights, const double *x, double *z) {
  /*@ loop invariant 0 <= i <= m;
      loop invariant \forall integer p, q; 0 <= p < i && 0 <= q < k ==>
        AT(z, k, p, q) == \at(weights[q] * AT(x, k, p, q), Pre);
      loop assigns i, z[CELLS(m, k)];
      loop variant m - i; */
  for (size_t i = 0; i < m; i++)
    /*@ loop invariant 0 <= j <= k;
        loop invariant \forall integer p, q; DONE(p, q, k) ==>
          AT(z, k, p, q) == \at(weights[q] * AT(x, k, p, q), Pre);
        loop assigns j, z[CELLS(m, k)];
        loop variant k - j; */
    for (size_t j = 0; j < k; j++) {
      size_t e = idx(m, k, i, j);
      z[e] = weights[j] * x[e];
    }
}

/* The shortest normals z and z_floor that draw each row of g. `products` is scratch. */
/*@ requires shape(m, d) && shape(k, d) && shape(m, k) && \valid_read(NOISE_CELLS);
    requires has_floor(noise, d) && \valid_read(g + CELLS(m, d));
    requires \valid(z + CELLS(m, k)) && \valid(z_floor + CELLS(m, d));
    requires \valid(products + CELLS(m, k));
    requires \separated(\union(NOISE_CELLS, g + CELLS(m, d)), z + CELLS(m, k),
                        z_floor + CELLS(m, d), products + CELLS(m, k));
    assigns z[CELLS(m, k)], z_floor[CELLS(m, d)], products[CELLS(m, k)];
    ensures leads: holds_leads{Pre, Post}(noise, d, k, g, m, z);
    ensures floors: holds_floors{Pre, Post}(noise, d, k, g, m, z_floor); */
static void find_normals(size_t m, size_t d, size_t k, const double *noise, const double *g,
                         double *z, double *z_floor, double *products) {
  const double *f = noise + d, *weights = f + cells(k, d);
  whiten(m, d, noise, g, z_floor);
  //@ assert factor: unchanged{Pre, Here}(f, k, d);
  aniso_gemm_rows(m, k, d, z_floor, f, ANISO_STORE, products);
  /*@ assert projected: \forall integer i, t; 0 <= i < m && 0 <= t < k ==>
        AT(products, k, i, t) == lead_product{Pre}(noise, d, g, i, t, d); */
  //@ assert weights: unchanged{Pre, Here}(weights, k);
  weigh_columns(m, k, weights, products, z);
  //@ assert leads: holds_leads{Pre, Here}(noise, d, k, g, m, z);
  //@ assert same_factor: unchanged{Pre, Here}(f, k, d);
  //@ assert whitened: holds_whitened{Pre, Here}(noise, d, g, m, z_floor);
  /*@ assert image: \forall integer i, j; 0 <= i < m && 0 <= j < d ==>
        mat_dot(z, k, f, d, i, j, k) == lead_image{Pre}(noise, d, k, g, i, j, k); */
  aniso_gemm(m, d, k, z, f, ANISO_SUBTRACT, z_floor);
}

/*@ requires shape(m, n) && i < m && \valid_read(x + CELLS(m, n));
    assigns \nothing;
    ensures \result == row_dot(x, x, n, i, i, n) && \result >= 0; */
static double row_square(size_t m, size_t n, const double *x, size_t i) {
  double sum = 0;
  /*@ loop invariant 0 <= j <= n && sum == row_dot(x, x, n, i, i, j) && sum >= 0;
      loop assigns j, sum;
      loop variant n - j; */
  for (size_t j = 0; j < n; j++) sum += x[idx(m, n, i, j)] * x[idx(m, n, i, j)];
  return sum;
}

/* The costs of rows that are already turned. */
/*@ requires shape(m, d) && shape(k, d) && shape(m, k) && \valid_read(NOISE_CELLS);
    requires has_floor(noise, d) && \valid_read(g + CELLS(m, d));
    requires \valid(SPAN(costs, m)) && \valid(SPAN(work, ix(d, m, 0) + 2 * ix(k, m, 0)));
    requires \separated(\union(NOISE_CELLS, g + CELLS(m, d)), SPAN(costs, m),
                        SPAN(work, ix(d, m, 0) + 2 * ix(k, m, 0)));
    assigns *SPAN(costs, m), *SPAN(work, ix(d, m, 0) + 2 * ix(k, m, 0));
    ensures nonnegative: all_at_least(costs, m, 0.0);
    ensures length: \forall integer i; 0 <= i < m ==>
      costs[i] == layered_cost{Pre}(noise, d, k, g, i); */
static void measure(size_t m, size_t d, size_t k, const double *noise, const double *g,
                    double *costs, double *work) {
  double *z_floor = work, *z = z_floor + cells(m, d);
  find_normals(m, d, k, noise, g, z, z_floor, z + cells(m, k));
  /*@ loop invariant 0 <= i <= m && all_at_least(costs, i, 0.0);
      loop invariant \forall integer p; 0 <= p < i ==>
        costs[p] == layered_cost{Pre}(noise, d, k, g, p);
      loop assigns i, *SPAN(costs, m);
      loop variant m - i; */
  for (size_t i = 0; i < m; i++) {
    //@ assert leads: holds_leads{Pre, Here}(noise, d, k, g, m, z);
    //@ assert floors: holds_floors{Pre, Here}(noise, d, k, g, m, z_floor);
    costs[i] = row_square(m, k, z, i) + row_square(m, d, z_floor, i);
  }
}

/*@ requires ACCEPTED(layout) && shape(m, layout.d) && \valid(SPAN(scratch, layout.d));
    requires \valid_read(g + CELLS(m, layout.d)) && \valid(turned + CELLS(m, layout.d));
    requires \valid_read(SPAN(bases, basis_cells(layout)));
    requires \separated(\union(SPAN(bases, basis_cells(layout)), g + CELLS(m, layout.d)),
                        turned + CELLS(m, layout.d), SPAN(scratch, layout.d));
    assigns turned[CELLS(m, layout.d)], *SPAN(scratch, layout.d);
    ensures all_within{Pre}(bases, basis_cells(layout), 2.0) &&
      all_within{Pre}(g, ix(layout.d, m, 0), 0x1p100) ==>
      all_within(turned, ix(layout.d, m, 0), 0x1p122); */
static void turn_copy(aniso_layout layout, const double *bases, size_t m, const double *g,
                      double *turned, double *scratch) {
  aniso_copy(cells(m, layout.d), g, turned);
  //@ assert kept: unchanged{Pre, Here}(bases, basis_cells(layout));
  aniso_turn_rows(layout, bases, false, m, turned, scratch) /*@ ghost (0x1p100) */;
}

aniso_status aniso_layered_costs(aniso_layout layout, const double *noise, size_t m,
                                 const double *gradients, double *costs, double *work,
                                 size_t work_size) {
  size_t needed = aniso_layered_workspace(layout, m);
  aniso_status status = check_block(layout, noise, m, gradients, work, work_size);
  if (status == ANISO_OK && is_missing(costs, m)) status = ANISO_NULL_POINTER;
  if (status == ANISO_OK) status = unless_overlapping(status, work, needed, costs, m);
  if (status != ANISO_OK) return status;

  size_t count = cells(m, layout.d);
  double *turned = work + m, *scratch = turned + count;
  if (layout.layer_count == 0) {
    measure(m, layout.d, layout.rank, noise, gradients, work, scratch);
  } else {
    turn_copy(layout, noise + first_basis(layout), m, gradients, turned, scratch);
    //@ assert turned: COSTS_FIT ==> all_within(turned, count, 0x1p122);
    //@ assert factors: COSTS_FIT ==> modest_factors(noise, layout.d, layout.rank);
    //@ ghost bound_costs(m, layout.d, layout.rank, noise, turned);
    measure(m, layout.d, layout.rank, noise, turned, work, scratch);
  }
  //@ assert costs: COSTS_FIT ==> all_within(work, m, ANISO_SPEC_MAX_DOUBLE);
  return deliver(m, work, costs);
}
