/* The way into OpenBLAS. Every call of it stands between these two, and they do not nest. */
#ifndef ANISO_LINALG_OPENBLAS_ENTRY_H
#define ANISO_LINALG_OPENBLAS_ENTRY_H

#include <stdbool.h>

/* Waits until OpenBLAS has room for this caller. Returns false, and takes no room, if the OpenBLAS
   that is loaded must not be used. */
bool aniso_enter_blas(void);
void aniso_leave_blas(void);

#endif
