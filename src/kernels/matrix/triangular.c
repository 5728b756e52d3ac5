#include "kernels/matrix/triangular.h"

#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/matrix/diagonal.h"
#include "linalg/linalg.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/matrix/distance_kept.acsl"
#include "proofs/lemmas/matrix/upper_factor.acsl"
#endif

/* Below this order the eigenvectors cost little. */
#define LEAST_ORDER 16
/* Beyond this span of the variances, the polar factor needs the eigenvectors' graded product to
   resolve the small coordinates. */
#define WIDEST_SPAN 0x1p20

/*@ assigns \nothing; */
static bool suits(diagonal_range range) {
  return is_moderate(range) && range.largest <= WIDEST_SPAN * range.least;
}

/*@ requires order(d) && unit > 0 && tolerance >= 0 && \valid_read(SQUARE(a, d));
    requires \valid(SQUARE(f, d)) && \valid(SQUARE(l, d));
    requires \separated(SQUARE(a, d), SQUARE(f, d), SQUARE(l, d));
    assigns *SQUARE(f, d), *SQUARE(l, d);
    ensures \result ==> is_scaled_factor(f, unit, a, d, tolerance); */
static bool upper_factor(size_t d, const double *a, double unit, double *f, double *l)
/*@ ghost (double tolerance) */ {
  aniso_copy_scaled(cells(d, d), a, unit * unit, f);
  /*@ assert scaled: \forall integer i, j; 0 <= j <= i < d ==>
        is_in_unit(AT(f, d, i, j), unit, \at(AT(a, d, i, j), Pre)); */
  if (!aniso_cholesky(d, f, l)) return false;
  //@ ghost Factored:;
  aniso_transpose(d, d, l, f);
  //@ assert input: unchanged{Pre, Here}(a, d, d);
  //@ assert made: made_upper_factor{Factored, Here}(f, l, unit, a, d);
  return true;
}

double aniso_triangular_factors(size_t d, const double *p, const double *q, double *work)
/*@ ghost (double tolerance) */ {
  diagonal_range of_p = aniso_diagonal_range(d, p), of_q = aniso_diagonal_range(d, q);
  if (d < LEAST_ORDER || !suits(of_p) || !suits(of_q)) return 0;
  double unit = unit_root_scale(greater(of_p.largest, of_q.largest));
  double *g = work + cells(d, d), *l = g + cells(d, d);
  bool first = upper_factor(d, p, unit, work, l) /*@ ghost (tolerance) */;
  //@ ghost First:;
  bool second = upper_factor(d, q, unit, g, l) /*@ ghost (tolerance) */;
  //@ assert kept: cells_kept{First, Here}(work, p, d);
  return first && second ? unit : 0;
}
