/* The checksum of a stored stream. */
#ifndef ANISO_KERNELS_COVARIANCE_CHECKSUM_H
#define ANISO_KERNELS_COVARIANCE_CHECKSUM_H

#include "linalg/scalar.h"

/* The CRC-32 of zlib and PNG, over the little-endian bytes of x. A real number has no bytes, so
   only the tests say that the value is right. */
/*@ requires \valid_read(SPAN(x, count));
    assigns \nothing; */
uint32_t aniso_checksum(size_t count, const double *x);

#endif
