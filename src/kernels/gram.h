#ifndef ANISO_KERNELS_GRAM_H
#define ANISO_KERNELS_GRAM_H

#include "kernels/summary.h"

double aniso_centred_gram(size_t n, size_t d, const double *x, double *shift, double *spread,
                          double *gram, double *block);

void aniso_combine_samples(size_t n, size_t d, const double *x, const double *shift, double scale,
                           size_t k, const double *mix, double *rows, double *work);

bool aniso_orthonormalise(size_t k, size_t d, double *rows, double *gram, double *factor);

#endif
