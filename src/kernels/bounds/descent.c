/* Lemma 2 for gradients of any scale. The bound has a term for the mean, the covariance and the
   noise. Their scales are unrelated, so each is a product taken in an order that stays in range. */
#include "aniso/bounds.h"
#include "aniso/judge.h"
#include "kernels/common/arrays.h"
#include "kernels/common/divergence.h"
#include "kernels/common/misuse.h"
#include "kernels/noise/rows.h"
#include "kernels/noise/step.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/bounds/descent.acsl"
#endif

/* The product of factors that are not negative. While it can, it follows a product above 1 with the
   least factor left and one below 1 with the largest, so it leaves the range only to stay there. */
/*@ requires \valid(SPAN(factors, count));
    assigns *SPAN(factors, count);
    ensures \result == cells_product{Pre}(factors, count); */
static double balanced_product(size_t count, double *factors) {
  double product = 1;
  /*@ loop invariant 0 <= left <= count;
      loop invariant times(product, cells_product(factors, left)) ==
        cells_product{Pre}(factors, count);
      loop assigns left, product, *SPAN(factors, count);
      loop variant left; */
  for (size_t left = count; left > 0; left--) {
    size_t next = 0;
    /*@ loop invariant next < i <= left;
        loop assigns i, next;
        loop variant left - i; */
    for (size_t i = 1; i < left; i++)
      if ((factors[i] < factors[next]) == (product >= 1)) next = i;
    double factor = factors[next];
    factors[next] = factors[left - 1];
    //@ assert moved: last_moved{LoopCurrent, Here}(factors, next, left);
    //@ assert taken: takes_factor(product, factor, cells_product(factors, left - 1));
    product *= factor;
  }
  return product;
}

/* Half of each coordinate of the mean, since a whole gap from the anchor can overflow. */
/*@ requires \valid_read(SPAN(anchor, d)) && \valid_read(SPAN(centre, d)) && \valid(SPAN(half, d));
    requires APART(half, d, anchor, d) && APART(half, d, centre, d);
    assigns *SPAN(half, d);
    ensures holds_halves{Pre, Post}(half, anchor, centre, scale, d); */
static void halve_mean(size_t d, const double *anchor, const double *centre, double scale,
                       double *half) {
  /*@ loop invariant 0 <= j <= d && holds_halves{Pre, Here}(half, anchor, centre, scale, j);
      loop assigns j, *SPAN(half, d);
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) half[j] = anchor[j] / 2 + centre[j] / 2 / scale;
}

/*@ requires \valid_read(SPAN(x, d));
    assigns \nothing;
    ensures \result == scaled_squares(x, scale, d); */
static double scaled_squares(size_t d, const double *x, double scale) {
  double sum = 0;
  /*@ loop invariant 0 <= j <= d && sum == scaled_squares(x, scale, j);
      loop assigns j, sum;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) sum += x[j] * scale * (x[j] * scale);
  return sum;
}

/*@ assigns \nothing;
    ensures \result == product_of_six(a, b, c, d, e, f); */
static double product_of_six(double a, double b, double c, double d, double e, double f) {
  double factors[] = {a, b, c, d, e, f};
  return balanced_product(6, factors);
}

/* (βη/2 - 1) η ‖mean‖², from the squares of its halves times `unit`. Past 2^64, the curvature βη/2
   is the same double with or without the 1. */
/*@ requires unit > 0;
    assigns \nothing;
    ensures \forall real whole; squares == times_square(whole, unit) ==>
      \result == mean_descent(eta, smoothness, whole); */
static double curved_squares(double eta, double smoothness, double squares, double unit) {
  double excess = smoothness * eta / 2 - 1;
  bool steep = excess > 0x1p64;
  double first = steep ? smoothness / 2 : real_abs(excess), second = steep ? eta : 1;
  double size = product_of_six(first, second, eta, 4 * squares, 1 / unit, 1 / unit);
  /*@ assert size: \forall real whole; squares == times_square(whole, unit) ==>
        mean_factors(first, second, eta, whole, unit); */
  return excess < 0 ? -size : size;
}

/*@ requires is_sampler(s);
    assigns *SAMPLER_SCRATCH(s);
    ensures \result ==
      mean_descent(eta, smoothness, \old(half_squares(s->anchor, s->centre, s->scale, s->d))); */
static double mean_term(const aniso_sampler *s, double eta, double smoothness) {
  halve_mean(s->d, s->anchor, s->centre, s->scale, s->scratch);
  double unit = unit_scale(aniso_largest_magnitude(s->d, s->scratch));
  return curved_squares(eta, smoothness, scaled_squares(s->d, s->scratch, unit), unit);
}

/* β η² times `unit_term`, the term that the scaled rows have at β = η = 1. */
/*@ assigns \nothing;
    ensures \result == spread_descent(eta, smoothness, unit_term, scale); */
static double covariance_term(double eta, double smoothness, double unit_term, double scale) {
  return product_of_six(smoothness, eta, eta, unit_term, 1 / scale, 1 / scale);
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
  double from_mean = mean_term(sampler, step.eta, smoothness);
  double total = sampler->total * greater((double)step.group, 1), *unit_term = sampler->scratch;
  //@ assert total: total == grouped_total{Pre}(sampler, step);
  /*@ assert spread:
        descent(1, step.batch, step.samples, 1, 0, total, 0) == spread_term{Pre}(sampler, step); */
  status = aniso_descent_bound(1, step.batch, step.samples, 1, 0, total, 0, unit_term);
  if (status != ANISO_OK) return ANISO_OVERFLOW;
  double noises =
      covariance_term(step.eta, smoothness, *unit_term, sampler->scale) + smoothness / 2 * trace;
  return aniso_store_finite(from_mean + noises, bound);
}
