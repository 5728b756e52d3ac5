#include "proofs/theorems/turns.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/noise/modest_cost.acsl"
#endif

/*@ ghost
  double grown(double limit) { return 2 * ANISO_MAX_FACTOR * limit; }

  double bound_left_turn(size_t r, size_t c, const double *a, const double *x, double limit) {
    double most = grown(limit);
    if (r > ANISO_MAX_FACTOR || limit < 0) return most;
    bound_product(r, c, r, a, x, ANISO_MAX_FACTOR, 2, limit, most);
    bound_column_product(r, c, r, a, x, ANISO_MAX_FACTOR, 2, limit, most);
    return most;
  }

  double bound_right_turn(size_t r, size_t c, const double *x, const double *b, double limit) {
    double most = grown(limit);
    if (c > ANISO_MAX_FACTOR || limit < 0) return most;
    bound_product(r, c, c, x, b, ANISO_MAX_FACTOR, limit, 2, most);
    bound_row_product(r, c, c, x, b, ANISO_MAX_FACTOR, limit, 2, most);
    return most;
  }

  void bound_costs(size_t m, size_t d, size_t rank, const double *noise, const double *g) {
    /@ assert rows: modest_factors(noise, d, rank) && all_within(g, ix(d, m, 0), 0x1p122) ==>
         \forall integer i; 0 <= i < m ==> modest_row(noise, d, rank, g, i); @/
  }
*/
