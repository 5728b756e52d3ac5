/* The checks for NaN and infinity. This file is proved over the reals and in IEEE arithmetic. */
#include "kernels/common/guards.h"

/*@ requires limits <= 2;
    assigns \nothing;
    ensures \result == (limits == 2 ? ANISO_OK : limits == 1 ? ANISO_INFINITE : ANISO_NAN); */
static aniso_status status_for(size_t limits) {
  /* Arithmetic tells the two refusals apart: a branch for NaN would be dead over the reals. */
  return limits == 2 ? ANISO_OK : (aniso_status)(ANISO_NAN + limits);
}

aniso_status aniso_check_scalar(double x) { return status_for(limits_met(x)); }

/*@ requires \valid_read(x + (0 .. count - 1));
    assigns \nothing;
    ensures \result <==> all_finite(x, count); */
ANISO_VECTORIZED static bool scan_finite(size_t count, const double *x) {
  size_t above = 0, below = 0;
  /*@ loop invariant 0 <= above <= i <= count && 0 <= below <= i;
      loop invariant above == i && below == i <==> all_finite(x, i);
      loop assigns i, above, below;
      loop variant count - i; */
  ANISO_UNROLLED
  for (size_t i = 0; i < count; i++) {
    above += (size_t)(x[i] >= -ANISO_MAX_DOUBLE);
    below += (size_t)(x[i] <= ANISO_MAX_DOUBLE);
  }
  return above == count && below == count;
}

aniso_status aniso_check_finite(size_t count, const double *x) {
  if (scan_finite(count, x)) return ANISO_OK;
  size_t fewest = 2;
  /*@ loop invariant 0 <= i <= count && 0 <= fewest <= 2;
      loop invariant finite: fewest == 2 <==> all_finite(x, i);
      loop invariant nan: fewest == 0 <==> has_nan(x, i);
      loop assigns i, fewest;
      loop variant count - i; */
  for (size_t i = 0; i < count; i++) {
    size_t limits = limits_met(x[i]);
    if (limits < fewest) fewest = limits;
  }
  return status_for(fewest);
}
