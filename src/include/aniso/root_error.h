/* Bounds on a matrix's least eigenvalue and on the error of its root, which are proved in floating
   point, through underflow and overflow. Both speak of H = (A + Aᵀ) / 2, for the very doubles in a
   (d×d), and neither asks it to be semidefinite. A bound that overflows is ANISO_NO_BOUND, and a
   thread that flushes subnormal numbers gets ANISO_FLUSH_TO_ZERO. */
#ifndef ANISO_ROOT_ERROR_H
#define ANISO_ROOT_ERROR_H

#include "aniso/precision.h"
#ifdef __FRAMAC__
#include "spec/root_error.acsl"
#endif

/* About 2 d² doubles. */
ANISO_API size_t aniso_least_eigenvalue_workspace(size_t d);

/* No eigenvalue of H is below *least, so a positive one proves H definite. It falls short of the
   least eigenvalue by about d²·ε/2 times the largest cell. */
/*@ behavior promise:
    ensures below: \result == ANISO_OK ==>
      finite(*least) && eigenvalues_at_least{Pre}(a, d, *least); */
ANISO_API aniso_status aniso_least_eigenvalue(size_t d, const double *a, double *least,
                                              double *work, size_t work_size);

/* About 3 d² doubles. */
ANISO_API size_t aniso_root_error_workspace(size_t d);

/* No cell of `root` (d×d) is further than *error from the root of H's positive part, which is the
   root of A itself if that is symmetric and semidefinite. `root` may come from anywhere.

   For a root from aniso_sqrt and ‖A‖₂ = 1, the bound is about d²·ε / √λ, where λ is the least
   eigenvalue, and at most about 2·d·√(d·ε). It counts a repair of A as an error. */
/*@ behavior promise:
    ensures near: \result == ANISO_OK ==> finite(*error) && near_root{Pre}(root, a, d, *error); */
ANISO_API aniso_status aniso_root_error(size_t d, const double *a, const double *root,
                                        double *error, double *work, size_t work_size);

#ifdef __FRAMAC__
#include "spec/calls/root_error.h"
#endif

#endif
