/* The covariances of a group of tables. */
#ifndef ANISO_KERNELS_BATCH_LANE_COVARIANCES_H
#define ANISO_KERNELS_BATCH_LANE_COVARIANCES_H

#include "kernels/batch/lanes.h"

/* The last row of w receives the means. */
/*@ requires READABLE_TABLES(x, n) && ddof < n && \valid(GROUP(w));
    assigns *GROUP(w);
    ensures \forall integer l; IS_LANE(l) ==>
      holds_covariance{Pre, Post}(w, l, LANE_TABLE(x, n, l), n, d, ddof); */
void aniso_covariance_lanes(size_t n, size_t d, const double *x, size_t ddof, double *w);

#endif
