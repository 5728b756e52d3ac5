#include "kernels/covariance/checksum.h"

#define REFLECTED_POLYNOMIAL 0xEDB88320U
#define BYTES 256

/*@ assigns \nothing; */
ANISO_TRUSTED uint64_t bits_of(double x);

#ifndef __FRAMAC__
ANISO_INLINE uint64_t bits_of(double x) { return (double_bits){.value = x}.bits; }
#endif

/*@ assigns \nothing; */
static uint32_t remainder_of(uint32_t byte) {
  /*@ loop invariant 0 <= bit <= 8;
      loop assigns bit, byte;
      loop variant 8 - bit; */
  for (int bit = 0; bit < 8; bit++) byte = byte / 2 ^ (byte % 2 ? REFLECTED_POLYNOMIAL : 0);
  return byte;
}

uint32_t aniso_checksum(size_t count, const double *x) {
  uint32_t remainders[BYTES] = {0};
  /*@ loop invariant 0 <= byte <= BYTES;
      loop assigns byte, remainders[0 .. BYTES - 1];
      loop variant BYTES - byte; */
  for (uint32_t byte = 0; byte < BYTES; byte++) remainders[byte] = remainder_of(byte);
  uint64_t sum = UINT32_MAX;
  /*@ loop invariant 0 <= e <= count;
      loop assigns e, sum;
      loop variant count - e; */
  for (size_t e = 0; e < count; e++) {
    sum ^= bits_of(x[e]);
    /*@ loop invariant 0 <= step <= 8;
        loop assigns step, sum;
        loop variant 8 - step; */
    for (int step = 0; step < 8; step++) sum = sum / BYTES ^ remainders[sum % BYTES];
  }
  return (uint32_t)sum ^ UINT32_MAX;
}
