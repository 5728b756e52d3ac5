/* kl(train‖p) rises with p from p = train on, so bisection inverts it. The upper end of the bracket
   is returned, and it moves only to rates whose kl passes the target by a margin. */
#include "kernels/bounds/binary_kl.h"

enum { MOST_HALVINGS = 1074 };

double aniso_outcome_kl(double x, double y, double difference) {
  if (x <= 0) return y;
  double relative = difference / x;
  //@ assert ratio: 1 + relative == y / x && x * relative == difference;
  if (real_abs(relative) <= 0.5) return x * x_minus_log1p(relative);
  return difference - x * log_ratio(y, x);
}

double aniso_largest_rate(double train, double kl) {
  double low = train, high = kl > 0 ? 1 : train, target = with_margin(kl);
  /*@ loop invariant 0 <= i <= MOST_HALVINGS && high - low <= halved(i);
      loop invariant bracket: brackets(train, kl, low, high) && (kl == 0 ==> high == train);
      loop assigns i, low, high;
      loop variant MOST_HALVINGS - i; */
  for (size_t i = 0; i < MOST_HALVINGS && high - low > ANISO_EPSILON * high; i++) {
    double middle = (low + high) / 2;
    double found = aniso_outcome_kl(train, middle, middle - train) +
                   aniso_outcome_kl(1 - train, 1 - middle, train - middle);
    if (found >= target) {
      high = middle;
    } else {
      low = middle;
    }
  }
  //@ assert narrow: brackets(train, kl, low, high) && adjacent(low, high);
  return high;
}
