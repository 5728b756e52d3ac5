/* An upper bound on the KL between N(0, 1) and (1 - q) N(0, 1) + q N(a, 1), with a = √s.

   Either KL is the mean of φ(L) for x ~ N(0, 1). Here L = exp(ax - s/2) and r = 1 - q + qL, and φ
   is r ln r - r + 1 or r - 1 - ln r: convex in L, and not negative.

   Small s. φ = q²(L - 1)² ∫ w(t) / (1 - tq + tqL) dt over [0, 1], with w = 1 - t or t. The quotient
   is at most 1 - tq + tq/L, and (L - 1)² and (L - 1)²/L both have the mean eˢ - 1 ≤ 2s/(2 - s).

   The grid. Between nodes h apart, φ lies under its chords in L, so the mean is at most
   Σ φ(node) · (the mean of that node's hat function). The normal density n lies under its
   logarithm's tangent at the node x, which bounds that weight by
     h n(x) S(xh/2) S((x - a)h/2) / S(ah/2),   where 1 + z²/6 ≤ S(z) = sinh(z)/z ≤ exp(z²/6).
   So this is the trapezoidal rule, with weights that are raised by under 1%.

   The tails. x < -5 has a probability under 2⁻²¹, and there φ ≤ φ(0). Past a + √(24 - 2 ln q),
   φ ≤ qL ln L, whose mean there is under 2⁻¹⁸ q² (s + a).

   Large s. KL(mixture‖normal) is qs/2 less the information that x holds about the example's
   presence, which only grows with s. The other KL is at most -ln(1 - q), since r ≥ 1 - q. */
#include "kernels/bounds/poisson.h"

#include "kernels/bounds/binary_kl.h"

#define EULER 0x1.5bf0a8b145769p1
#define NORMAL_PEAK 0x1.9884533d43651p-2
#define SMALL_S 0x1p-7
#define LARGE_S 400

/*@ requires 0 < q < 1 && absent == 1 - q && ratio >= 0;
    assigns \nothing;
    ensures value: \result == mixture_kl(direction, q, ratio);
    ensures nonnegative: \result >= 0; */
static double integrand(aniso_kl_direction direction, double q, double absent, double ratio) {
  double r = absent + q * ratio, excess = q * (ratio - 1);
  return direction == ANISO_POSTERIOR_FROM_PRIOR ? aniso_outcome_kl(r, 1, -excess)
                                                 : aniso_outcome_kl(1, r, excess);
}

/*@ requires 0 < q < 1 && absent == 1 - q;
    assigns \nothing;
    ensures value: \result == node_term(direction, q, a, h, x);
    ensures nonnegative: \result >= 0; */
static double at_node(aniso_kl_direction direction, double q, double absent, double a, double h,
                      double x) {
  double weight = real_pow(EULER, h * h * (x * x + (x - a) * (x - a)) / 24 - x * x / 2);
  return weight * integrand(direction, q, absent, real_pow(EULER, a * (x - a / 2)));
}

/*@ requires 0 < q < 1 && absent == 1 - q && h >= 0 && cells <= 1024;
    assigns \nothing;
    ensures value: \result == chord_sum(direction, q, a, h, cells);
    ensures nonnegative: \result >= 0; */
static double over_grid(aniso_kl_direction direction, double q, double absent, double a, double h,
                        size_t cells) {
  double sum = 0;
  /*@ loop invariant 0 <= i <= cells + 1 && sum >= 0 && sum == node_sum(direction, q, a, h, i);
      loop assigns i, sum;
      loop variant cells + 1 - i; */
  for (size_t i = 0; i <= cells; i++) sum += at_node(direction, q, absent, a, h, (double)i * h - 5);
  double scale = NORMAL_PEAK * h / (1 + a * h * (a * h) / 24);
  //@ assert scale: scale >= 0 && scale == weight_scale(a, h);
  return scale * sum;
}

/*@ requires 0 < q < 1 && absent == 1 - q && s >= 0 && a >= 0;
    assigns \nothing;
    ensures value: \result == grid_tails(direction, q, s, a);
    ensures nonnegative: \result >= 0; */
static double over_tails(aniso_kl_direction direction, double q, double absent, double s,
                         double a) {
  return 0x1p-21 * integrand(direction, q, absent, 0) + 0x1p-18 * (q * q * (s + a));
}

/*@ requires 0 < q < 1 && absent == 1 - q && s >= 0;
    assigns \nothing;
    ensures value: \result == chord_bound(direction, q, s);
    ensures nonnegative: \result >= 0; */
static double by_chords(aniso_kl_direction direction, double q, double absent, double s) {
  size_t cells = s <= 1 ? 128 : s <= 16 ? 512 : 1024;
  double a = real_sqrt(s), length = 5 + a + real_sqrt(24 - 2 * real_log(q));
  //@ assert grid: cells == grid_cells(s) && length == grid_length(q, \sqrt(s));
  return over_tails(direction, q, absent, s, a) +
         over_grid(direction, q, absent, a, length / (double)cells, cells);
}

/*@ requires 0 < q < 1 && absent == 1 - q && s >= 0;
    assigns \nothing;
    ensures value: \result == hidden_batch_kl(direction, q, s);
    ensures nonnegative: \result >= 0; */
static double hidden_batch(aniso_kl_direction direction, double q, double absent, double s) {
  if (s <= SMALL_S) return q * q * s / (2 - s);
  if (s <= LARGE_S) return by_chords(direction, q, absent, s);
  if (direction != ANISO_POSTERIOR_FROM_PRIOR) return q + aniso_outcome_kl(1, absent, -q);
  return by_chords(direction, q, absent, LARGE_S) + q * (s - LARGE_S) / 2;
}

double aniso_mixture_kl(aniso_kl_direction direction, double q, double absent, double s) {
  bool finite = is_finite(s);
  double known = finite ? q * s / 2 : s;
  //@ assert known: known >= 0 && known == known_batch_kl(q, s);
  if (absent <= 0 || (!finite && direction == ANISO_POSTERIOR_FROM_PRIOR)) return known;
  return lesser(known, with_margin(hidden_batch(direction, q, absent, s)));
}
