/* Calls each trusted function that the kernels use, and then runs a statement, so that a smoke test
   fails if its contract is contradictory. */
#include "linalg/scalar.h"
#ifdef __FRAMAC__
#include "spec/logarithm.acsl"
#endif

/*@ assigns \nothing; */
double call_trusted(double x, double y) {
  //@ ghost natural_logarithm();
  double sum = real_abs(x) + unit_scale(x) + unit_root_scale(x) + plus_infinity();
  if (x > -1) sum += x_minus_log1p(x);
  if (x >= 0) sum += with_sign_of(x, y) + real_sqrt(x);
  if (x > 0) sum += real_log(x) + real_pow(x, y);
  if (x > 0 && y > 0) sum += log_ratio(x, y);
  return sum;
}
