/* The fl_ functions. The pass `rounding` sees their contracts alone. */
#ifndef ANISO_LINALG_ARITHMETIC_H
#define ANISO_LINALG_ARITHMETIC_H

#include "linalg/arithmetic_contracts.h"
#ifndef ANISO_ROUNDING
#include "linalg/arithmetic_bodies.h"
#endif

#endif
