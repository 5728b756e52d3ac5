#ifndef PROGRAM_BLAS_KERNELS_H
#define PROGRAM_BLAS_KERNELS_H

/* An OPENBLAS_CORETYPE that suits the processor better than the kernels in use, or null. */
const char *io_better_blas_kernels(void);

#endif
