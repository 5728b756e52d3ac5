/* Draws of noise: linear maps of the caller's standard normals. */
#include "aniso/noise.h"
#include "kernels/common/arrays.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/checks.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#include "proofs/lemmas/noise/draw.acsl"
#endif

size_t aniso_noise_draw_workspace(size_t m, size_t k) {
  return aniso_fits(m, k) ? cells(m, k) + 1 : 0;
}

/* One pass rules out NaN, infinity and overflow at once: these arrays are the bulk of the input. */
/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures \result <==> all_within(x, count, ANISO_MAX_NORMAL); */
ANISO_VECTORIZED static bool is_moderate(size_t count, const double *x) {
  size_t within = 0;
  /*@ loop invariant 0 <= within <= e <= count;
      loop invariant within == e <==> all_within(x, e, ANISO_MAX_NORMAL);
      loop assigns e, within;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) within += real_abs(x[e]) <= ANISO_MAX_NORMAL ? 1U : 0U;
  return within == count;
}

/*@ requires x == \null || \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> count == 0 || x != \null;
    ensures cause: \result != ANISO_OK ==> factor_refused(\result, x, count); */
static aniso_status check_moderate(size_t count, const double *x) {
  if (count > 0 && !x) return ANISO_NULL_POINTER;
  if (is_moderate(count, x)) return ANISO_OK;
  aniso_status status = aniso_check_finite(count, x);
  return status == ANISO_OK ? ANISO_OVERFLOW : status;
}

/* out (m×n) = z with column j scaled by √(levels[j] - base). */
/*@ requires shape(m, n) && all_at_least(levels, n, base);
    requires \valid_read(z + CELLS(m, n)) && \valid_read(levels + (0 .. n - 1));
    requires \valid(out + CELLS(m, n));
    requires \separated(out + CELLS(m, n), z + CELLS(m, n));
    requires \separated(out + CELLS(m, n), levels + (0 .. n - 1));
    assigns out[CELLS(m, n)];
    ensures amplified{Pre, Post}(z, m, n, levels, base, out); */
ANISO_VECTORIZED static void amplify(size_t m, size_t n, const double *z, const double *levels,
                                     double base, double *out) {
  /*@ loop invariant 0 <= i <= m && amplified{Pre, Here}(z, i, n, levels, base, out);
      loop assigns i, out[CELLS(m, n)];
      loop variant m - i; */
  for (size_t i = 0; i < m; i++)
    /*@ loop invariant 0 <= j <= n;
        loop invariant \forall integer p, q; 0 <= p && 0 <= q < n ==> p < i || (p == i && q < j) ==>
          AT(out, n, p, q) == \sqrt(\at(levels[q], Pre) - base) * \at(AT(z, n, p, q), Pre);
        loop assigns j, out[CELLS(m, n)];
        loop variant n - j; */
    for (size_t j = 0; j < n; j++) {
      size_t e = idx(m, n, i, j);
      out[e] = real_sqrt(levels[j] - base) * z[e];
    }
}

/*@ requires base >= 0 && (base > 0 ==> \valid_read(z + (0 .. count - 1)));
    requires \valid(out + (0 .. count - 1));
    requires \separated(out + (0 .. count - 1), z + (0 .. count - 1));
    assigns out[0 .. count - 1];
    ensures \forall integer e; 0 <= e < count ==> out[e] == \sqrt(base) * \old(z[e]); */
static void draw_floor(size_t count, double base, const double *z, double *out) {
  double deviation = real_sqrt(base);
  //@ assert base == 0 ==> deviation == 0;
  if (base > 0)
    aniso_copy_scaled(count, z, deviation, out);
  else
    aniso_fill(count, 0, out);
}

/*@ requires shape(m, d) && shape(k, d) && shape(m, k);
    requires base >= 0 && all_at_least(levels, k, base);
    requires \valid_read(u + CELLS(k, d)) && \valid_read(levels + (0 .. k - 1));
    requires \valid_read(z + CELLS(m, k)) && (base > 0 ==> \valid_read(z_floor + CELLS(m, d)));
    requires \valid(draws + CELLS(m, d)) && \valid(work + CELLS(m, k));
    requires \separated(draws + CELLS(m, d), work + CELLS(m, k), u + CELLS(k, d));
    requires \separated(work + CELLS(m, k), levels + (0 .. k - 1));
    requires \separated(work + CELLS(m, k), z + CELLS(m, k));
    requires \separated(draws + CELLS(m, d), work + CELLS(m, k), z_floor + CELLS(m, d));
    assigns draws[CELLS(m, d)], work[CELLS(m, k)];
    ensures image: \forall integer i, j; 0 <= i < m && 0 <= j < d ==>
      AT(draws, d, i, j) == \sqrt(base) * \old(AT(z_floor, d, i, j)) +
        factor_image{Pre}(u, d, levels, base, z, k, i, j, k); */
static void draw_block(size_t m, size_t d, size_t k, const double *u, const double *levels,
                       double base, const double *z, const double *z_floor, double *draws,
                       double *work) {
  amplify(m, k, z, levels, base, work);
  draw_floor(cells(m, d), base, z_floor, draws);
  /*@ assert floor: \forall integer i, j; 0 <= i < m && 0 <= j < d ==>
        AT(draws, d, i, j) == \sqrt(base) * \at(AT(z_floor, d, i, j), Pre); */
  //@ assert kept: amplified{Pre, Here}(z, m, k, levels, base, work);
  //@ assert directions: unchanged{Pre, Here}(u, k, d);
  /*@ assert product: \forall integer i, j; 0 <= i < m && 0 <= j < d ==>
        mat_dot(work, k, u, d, i, j, k) == factor_image{Pre}(u, d, levels, base, z, k, i, j, k); */
  aniso_gemm(m, d, k, work, u, ANISO_ADD, draws);
}

/* Each draw replaces its own normal, so the two arrays may be the same. */
/*@ requires APART(draws, count, z, count);
    assigns \nothing;
    ensures \result == status; */
static aniso_status unless_shifted(aniso_status status, const double *draws, const double *z,
                                   size_t count) {
  return unless_overlapping(status, draws, count, z, count * (size_t)(draws != z));
}

aniso_status aniso_noise_draw(size_t m, size_t d, size_t k, const double *directions,
                              const double *levels, double floor_level, const double *z_directions,
                              const double *z_floor, double *draws, double *work,
                              size_t work_size) {
  if (!aniso_fits(m, d) || !aniso_fits(k, d) || !aniso_fits(m, k)) return ANISO_TOO_LARGE;
  if (!work || (cells(m, d) > 0 && !draws)) return ANISO_NULL_POINTER;
  size_t needed = aniso_noise_draw_workspace(m, k), floors = floor_level > 0 ? cells(m, d) : 0;
  if (work_size < needed) return ANISO_WORKSPACE_TOO_SMALL;
  aniso_status status = aniso_check_noise(d, k, directions, levels, floor_level);
  status = unless_overlapping(status, work, needed, directions, cells(k, d));
  status = unless_overlapping(status, work, needed, levels, k);
  status = unless_overlapping(status, work, needed, z_directions, cells(m, k));
  status = unless_overlapping(status, work, needed, z_floor, floors);
  status = unless_overlapping(status, work, needed, draws, cells(m, d));
  status = unless_overlapping(status, draws, cells(m, d), directions, cells(k, d));
  status = unless_shifted(status, draws, z_floor, floors);
  if (status == ANISO_OK) status = check_moderate(cells(k, d), directions);
  if (status == ANISO_OK) status = check_moderate(cells(m, k), z_directions);
  if (status == ANISO_OK && floor_level > 0) status = check_moderate(cells(m, d), z_floor);
  if (status != ANISO_OK) return status;
  draw_block(m, d, k, directions, levels, floor_level, z_directions, z_floor, draws, work);
  return ANISO_OK;
}

aniso_status aniso_noise_draw_diagonal(size_t m, size_t d, const double *levels, const double *z,
                                       double *draws) {
  if (!aniso_fits(m, d)) return ANISO_TOO_LARGE;
  if ((d > 0 && !levels) || (cells(m, d) > 0 && !draws)) return ANISO_NULL_POINTER;
  aniso_status status = unless_directed_rounding(aniso_check_variances(d, levels, 0));
  status = unless_overlapping(status, draws, cells(m, d), levels, d);
  status = unless_shifted(status, draws, z, cells(m, d));
  if (status == ANISO_OK) status = check_moderate(cells(m, d), z);
  if (status != ANISO_OK) return status;
  amplify(m, d, z, levels, 0, draws);
  return ANISO_OK;
}
