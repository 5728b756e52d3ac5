/* x^-½ is 2/π times the integral of dt / (x + t²) over t > 0. Zolotarev's approximation is the
   midpoint rule once t is an elliptic function of y (Hale, Higham and Trefethen, "Computing A^α,
   log(A), and related matrix functions by contour integrals", 2008). With the nome q and z = e^2y,

     t = 4 √q sinh y · Π (1 - q^2m z) (1 - q^2m / z) / ((1 - q^(2m-1) z) (1 - q^(2m-1) / z)).

   The rule errs by 4 exp(-π² / h). The step h = ⅜ ln 2 makes that 1.3e-16, and makes q and each z a
   power of two with an exact exponent. The second half of the nodes mirrors the first. */
#include "kernels/matrix/zolotarev.h"

#define BITS_PER_STEP 0.375
/* 2h / π */
#define WEIGHT 0.1654767001144887
/* The nome is at most 2^-9, and q z at most its root. */
#define FACTORS 8

/* t, and the derivative of ln t. */
typedef struct {
  double t, slope;
} node;

/*@ requires q > 0 && z > 0;
    assigns \nothing; */
static node node_at(double q, double z) {
  node found = {2 * real_sqrt(q) * (z - 1) / real_sqrt(z), (z + 1) / (z - 1)};
  double rising = q * z, falling = q / z;
  /*@ loop invariant 0 <= m <= FACTORS;
      loop assigns m, found, rising, falling;
      loop variant FACTORS - m; */
  for (int m = 0; m < FACTORS && rising > 0x1p-56; m++) {
    double factor = (1 - rising) * (1 - falling), slope = 2 * (falling - rising) / factor;
    found.t = m % 2 ? found.t * factor : found.t / factor;
    found.slope += m % 2 ? slope : -slope;
    rising *= q;
    falling *= q;
  }
  return found;
}

void aniso_zolotarev(size_t groups, double top, double *shifts, double *weights) {
  size_t count = POLE_GROUP * groups;
  double q = real_pow(2, -2 * BITS_PER_STEP * (double)count), size = real_sqrt(real_abs(top));
  /*@ loop invariant 0 <= j <= count / 2;
      loop assigns j, *SPAN(shifts, count), *SPAN(weights, count);
      loop variant count - j; */
  for (size_t j = 0; j < count / 2; j++) {
    node near = node_at(q, real_pow(2, BITS_PER_STEP * (double)(2 * j + 1)));
    double low = size * near.t, high = size * (4 * real_sqrt(q) / near.t);
    shifts[j] = low * low;
    weights[j] = WEIGHT * near.slope * low;
    shifts[count - 1 - j] = high * high;
    weights[count - 1 - j] = WEIGHT * near.slope * high;
  }
}
