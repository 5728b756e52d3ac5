/* The module's private copy of OpenBLAS. With the portable back end, these do nothing. */
#ifndef ANISO_PYTHON_OWN_BLAS_H
#define ANISO_PYTHON_OWN_BLAS_H

void own_blas_start(void);

/* Returns the number of threads before the call. 0 changes nothing. */
int own_blas_set_threads(int threads);

#endif
