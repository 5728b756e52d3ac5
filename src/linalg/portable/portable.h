/* The portable routines, as aniso_portable_NAME, under the contracts of the seam. */
#ifndef ANISO_LINALG_PORTABLE_PORTABLE_H
#define ANISO_LINALG_PORTABLE_PORTABLE_H

#include "linalg/linalg.h"

#define SEAM(name) aniso_portable_##name
#include "linalg/routines.h"
#undef SEAM

#endif
