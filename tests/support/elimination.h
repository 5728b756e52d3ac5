/* Gauss-Jordan elimination in MPFR, with digits enough for any spread of units. */
#ifndef TESTS_SUPPORT_ELIMINATION_H
#define TESTS_SUPPORT_ELIMINATION_H

#include "support/exact.h"

enum { ELIMINATION_BITS = 2560 };

/* Stores the inverse of a (n×n), which it destroys. Returns ln |det a|, which is -inf if there is
   no inverse. */
wide invert_exactly(size_t n, mpfr_ptr a, mpfr_ptr inverse);

#endif
