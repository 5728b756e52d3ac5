#include "kernels/gaussian/full_rank.h"

#include "kernels/gaussian/definite.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/gaussian/spared.acsl"
#endif

#define LANES 8
/* How far short of 1 / λ the estimate below may fall. */
#define UNDERESTIMATE 256

/*@ requires count <= ANISO_MAX_ORDER && \valid_read(SPAN(x, count)) && \valid_read(SPAN(y, count));
    assigns \nothing; */
ANISO_INLINE double dot_in_lanes(size_t count, const double *x, const double *y) {
  double lanes[LANES] = {0}, sum = 0;
  size_t done = 0;
  /*@ loop invariant 0 <= done <= count;
      loop assigns done, lanes[0 .. LANES - 1];
      loop variant count - done; */
  for (; done + LANES <= count; done += LANES)
    /*@ loop invariant 0 <= k <= LANES;
        loop assigns k, lanes[0 .. LANES - 1];
        loop variant LANES - k; */
    for (size_t k = 0; k < LANES; k++) lanes[k] += x[done + k] * y[done + k];
  if (done > 0)
    sum = ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) +
          ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
  /*@ loop invariant 0 <= done <= count;
      loop assigns done, sum;
      loop variant count - done; */
  for (; done < count; done++) sum += x[done] * y[done];
  return sum;
}

/* eᵀR⁻¹e for the correlations R of a = L Lᵀ, with each sign of e chosen to make it grow, as in
   LINPACK's estimate of a condition number. Large pivots alone do not rule out a small eigenvalue. */
/*@ requires order(d) && \valid_read(SQUARE(a, d)) && \valid_read(SPAN(units, d));
    requires \valid_read(SQUARE(l, d)) && \valid(SPAN(y, d));
    assigns *SPAN(y, d); */
ANISO_VECTORIZED static double inverse_size(size_t d, const double *a, const double *units,
                                            const double *l, double *y) {
  double squares = 0;
  /*@ loop invariant 0 <= i <= d;
      loop assigns i, squares, *SPAN(y, d);
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double deviation = real_sqrt(real_abs(a[idx(d, d, i, i)])) * units[i];
    double step = 1 / l[idx(d, d, i, i)], sum = dot_in_lanes(i, l + row_start(d, d, i), y);
    y[i] = -(sum + with_sign_of(real_abs(deviation), sum)) * step;
    squares += y[i] * y[i];
  }
  return squares;
}

/* `work` holds the witnesses of the KL `value`, and y is scratch. */
/*@ requires order(d) && \valid_read(SQUARE(p, d)) && \valid_read(SQUARE(q, d));
    requires \valid_read(SPAN(work, 2 * d + 2 * ix(d, d, 0))) && \valid(SPAN(y, d)) && \valid(kl);
    requires \separated(kl, SPAN(y, d));
    assigns *kl, *SPAN(y, d);
    ensures stored: \result == ANISO_OK ==> *kl == value && in_range(value);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_OVERFLOW && !in_range(value)) ||
      (\result == ANISO_INDEFINITE && noise > 0);
    ensures untouched: \result != ANISO_OK ==> *kl == \old(*kl); */
static aniso_status store_if_clear(size_t d, const double *p, const double *q, double noise,
                                   double value, const double *work, double *y, double *kl) {
  if (noise > 0) {
    const double *lp = work + 2 * d, *lq = lp + cells(d, d);
    double size_p = inverse_size(d, p, work, lp, y), size_q = inverse_size(d, q, work, lq, y);
    if (!((size_p + size_q) * noise * UNDERESTIMATE < 1)) return ANISO_INDEFINITE;
  }
  return aniso_store_finite(value, kl);
}

aniso_status aniso_kl_full_rank(size_t d, const double *mean_p, const double *p,
                                const double *mean_q, const double *q, double margin, double noise,
                                double *kl, double *work) {
  double value = aniso_kl_definite(d, mean_p, p, mean_q, q, margin, work);
  if (value < 0) return ANISO_INDEFINITE;
  //@ ghost Found:;
  size_t square = cells(d, d);
  double *y = work + d + d + square + square + square;
  aniso_status status = store_if_clear(d, p, q, noise, value, work, y, kl);
  /*@ assert apart: \separated(SPAN(work, 2 * d + 3 * ix(d, d, 0)), kl, SPAN(y, d)) &&
        \separated(PAIR_CELLS(d, mean_p, p, mean_q, q), SPAN(y, d)); */
  //@ assert wrote: only_wrote{Found, Here}(kl, kl, 1, y, d);
  /*@ assert kept: witnesses_spared{Found, Here}(d, mean_p, p, mean_q, q, WITNESSES(work, d),
                                                 kl, kl, 1, y, d); */
  //@ assert through: kl_through(value, d, mean_p, p, mean_q, q, WITNESSES(work, d));
  //@ assert found: is_kl(value, d, mean_p, p, mean_q, q);
  return status;
}
