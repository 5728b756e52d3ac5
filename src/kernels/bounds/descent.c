/* Lemma 2 for gradients of any scale. The bound has a term for the mean, the covariance and the
   noise. Their scales are unrelated, so each is a product taken in an order that stays in range. */
#include "aniso/bounds.h"
#include "aniso/judge.h"
#include "kernels/common/arrays.h"
#include "kernels/common/divergence.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/rows.h"
#include "kernels/noise/step.h"

/* The product of factors that are not negative. While it can, it follows a product above 1 with the
   least factor left and one below 1 with the largest, so it leaves the range only to stay there. */
/*@ requires \valid(SPAN(factors, count));
    assigns *SPAN(factors, count); */
static double balanced_product(size_t count, double *factors) {
  double product = 1;
  /*@ loop invariant 0 <= left <= count;
      loop assigns left, product, *SPAN(factors, count);
      loop variant left; */
  for (size_t left = count; left > 0; left--) {
    size_t next = 0;
    /*@ loop invariant next < i <= left;
        loop assigns i, next;
        loop variant left - i; */
    for (size_t i = 1; i < left; i++)
      if ((factors[i] < factors[next]) == (product >= 1)) next = i;
    product *= factors[next];
    factors[next] = factors[left - 1];
  }
  return product;
}

/* Half of each coordinate of the mean, since a whole gap from the anchor can overflow. */
/*@ requires \valid_read(SPAN(anchor, d)) && \valid_read(SPAN(centre, d)) && \valid(SPAN(half, d));
    assigns *SPAN(half, d); */
static void halve_mean(size_t d, const double *anchor, const double *centre, double scale,
                       double *half) {
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, *SPAN(half, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) half[j] = anchor[j] / 2 + centre[j] / 2 / scale;
}

/*@ requires \valid_read(SPAN(x, d));
    assigns \nothing; */
static double scaled_squares(size_t d, const double *x, double scale) {
  double sum = 0;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j, sum;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) sum += x[j] * scale * (x[j] * scale);
  return sum;
}

/* (βη/2 - 1) η ‖mean‖². Past 2^64, the curvature βη/2 is the same double with or without the 1. */
/*@ requires is_sampler(s);
    assigns *SAMPLER_SCRATCH(s); */
static double mean_term(const aniso_sampler *s, double eta, double smoothness) {
  halve_mean(s->d, s->anchor, s->centre, s->scale, s->scratch);
  double scale = unit_scale(aniso_largest_magnitude(s->d, s->scratch));
  double squares = 4 * scaled_squares(s->d, s->scratch, scale), excess = smoothness * eta / 2 - 1;
  bool steep = excess > 0x1p64;
  double factors[] = {steep ? smoothness / 2 : real_abs(excess),
                      steep ? eta : 1,
                      eta,
                      squares,
                      1 / scale,
                      1 / scale};
  double size = balanced_product(6, factors);
  return excess < 0 ? -size : size;
}

/* β η² times `unit_term`, the term that the scaled rows have at β = η = 1. */
/*@ assigns \nothing; */
static double covariance_term(double eta, double smoothness, double unit_term, double scale) {
  double factors[] = {smoothness, eta, eta, unit_term, 1 / scale, 1 / scale};
  return balanced_product(6, factors);
}

aniso_status aniso_sampler_descent(aniso_sampler *sampler, aniso_step step, double smoothness,
                                   double trace, double *bound) {
  if (!sampler || !bound) return ANISO_NULL_POINTER;
  aniso_status status = aniso_check_step(step);
  status = unless_overlapping(status, sampler->anchor, sampler->work_size, bound, 1);
  status = first_fault(status, aniso_check_scalar(smoothness));
  status = first_fault(status, aniso_check_scalar(trace));
  if (status != ANISO_OK) return status;
  if (smoothness < 0 || trace < 0) return ANISO_BAD_ARGUMENT;
  double total = sampler->total * greater((double)step.group, 1), *unit_term = sampler->scratch;
  status = aniso_descent_bound(1, step.batch, step.samples, 1, 0, total, 0, unit_term);
  if (status != ANISO_OK) return ANISO_OVERFLOW;
  double noises =
      covariance_term(step.eta, smoothness, *unit_term, sampler->scale) + smoothness / 2 * trace;
  return aniso_store_finite(mean_term(sampler, step.eta, smoothness) + noises, bound);
}
