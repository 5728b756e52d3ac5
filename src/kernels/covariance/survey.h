/* A first look at the samples: where each column lies, and how wide it is. */
#ifndef ANISO_KERNELS_COVARIANCE_SURVEY_H
#define ANISO_KERNELS_COVARIANCE_SURVEY_H

#include "kernels/common/strided.h"
#include "kernels/covariance/samples.h"
#ifdef __FRAMAC__
#include "spec/scatter.acsl"
#endif

/* Measures each column from row `anchor`, in quarters: `shift` is the mean difference and `spread`
   the largest weighted one. `total` is the sum of the squared root weights. The heaviest row makes
   a safe anchor, since it lies within √n standard deviations of the mean.

   With `skim`, which suits equal weights, it reads only an eighth of many rows. The sum of squares
   about their mean is at most eight times that about the mean of all, whatever the rows are. */
/*@ requires usable_rows(ROWS, n, d) && anchor < n;
    requires \valid(SPAN(shift, d)) && \valid(SPAN(spread, d));
    requires \separated(SPAN(shift, d), SPAN(spread, d));
    requires clear_of_rows(shift, d, ROWS, n, d) && clear_of_rows(spread, d, ROWS, n, d);
    assigns shift[0 .. d - 1], spread[0 .. d - 1]; */
void aniso_survey(size_t n, size_t d, samples x, const double *weights, size_t anchor, double gain,
                  double total, bool skim, double *shift, double *spread);

/* For each column, the double nearest that mean and a power of two that undoes that spread. They
   serve accuracy alone: the results are proved for any centre and any positive scale. */
/*@ requires usable_rows(ROWS, n, d) && anchor < n;
    requires \valid(SPAN(centre, d)) && \valid(SPAN(scale, d));
    requires \separated(SPAN(centre, d), SPAN(scale, d));
    requires clear_of_rows(centre, d, ROWS, n, d) && clear_of_rows(scale, d, ROWS, n, d);
    assigns centre[0 .. d - 1], scale[0 .. d - 1];
    ensures positive: all_positive(scale, d); */
void aniso_choose_frame(size_t n, size_t d, samples x, const double *weights, size_t anchor,
                        double gain, double total, bool skim, double *centre, double *scale);

#endif
