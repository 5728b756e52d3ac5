/* What rows that did not shape a sampler's fit look like from it. */
#ifndef ANISO_KERNELS_NOISE_MOMENTS_H
#define ANISO_KERNELS_NOISE_MOMENTS_H

#include "aniso/sampler.h"
#ifdef __FRAMAC__
#include "spec/modest.acsl"
#endif

#define MOMENTS(s, moments) \
  SPAN(moments, 2 * (s)->d + moments_work((s)->block, (s)->d, (s)->capacity))

/* The mean squares of δ = (row - the fit's mean)·scale, over the rows of x (n×d) from `first` on.
   `moments` receives those along the first k directions, and from cell d on those of each
   coordinate of what the directions leave of δ. The cells after these 2d are scratch. */
/*@ requires laid_out(s) && k <= s->capacity && first <= n && shape(n, s->d);
    requires \valid_read(x + CELLS(n, s->d));
    requires \valid(MOMENTS(s, moments)) && \separated(MOMENTS(s, moments), x + CELLS(n, s->d));
    requires \separated(MOMENTS(s, moments), SPAN(s->anchor, sampler_state(s->d, s->capacity)));
    assigns *MOMENTS(s, moments);
    ensures modest: scale == 1 && first < n && modest_rows{Pre}(s, k, n, x) ==>
      all_up_to(moments, 2 * s->d, 0x1p262); */
void aniso_held_out_moments(const aniso_sampler *s, size_t n, const double *x, size_t first,
                            double scale, size_t k, double *moments);

#endif
