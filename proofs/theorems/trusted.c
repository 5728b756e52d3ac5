/* Calls each function of proofs/trusted.txt that the kernels use, so that a smoke test fails if its
   contract is contradictory. The rounding pass does the same for its own. */
#include "linalg/scalar.h"

/*@ assigns \nothing; */
void call_trusted(double x, double y) {
  real_abs(x);
  unit_scale(x);
  unit_root_scale(x);
  plus_infinity();
  if (x > -1) x_minus_log1p(x);
  if (x < 0) return;
  with_sign_of(x, y);
  real_sqrt(x);
  if (x == 0) return;
  real_log(x);
  real_pow(x, y);
  if (y > 0) log_ratio(x, y);
}
