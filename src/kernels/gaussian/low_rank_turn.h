/* Any rotation of a factor's rows gives the same covariance. Two factors of nearly the same one
   must be brought into line before their difference shows in inner products. */
#ifndef ANISO_KERNELS_GAUSSIAN_LOW_RANK_TURN_H
#define ANISO_KERNELS_GAUSSIAN_LOW_RANK_TURN_H

#include "kernels/common/divergence.h"
#include "linalg/polar.h"

/* The rotation (k×k) that brings the k rows of P's factor closest to the k of Q's, from the Gram
   matrix and signs of kl_gram.h and the KL that they gave. Returns false if turning would cost more
   digits than it saves, or if there is no such rotation. */
/*@ requires order(n) && order(k) && k + k < n && kl >= 0 && \valid_read(SQUARE(gram, n)) &&
      \valid_read(SPAN(signs, k)) && \valid(SQUARE(turn, k)) && \valid(SPAN(work, polar_work(k))) &&
      APART(turn, ix(k, k, 0), work, polar_work(k));
    assigns *SQUARE(turn, k), *SPAN(work, polar_work(k)); */
bool aniso_find_turn(size_t n, size_t k, const double *gram, const double *signs, double floor_q,
                     double kl, double *turn, double *work);

#endif
