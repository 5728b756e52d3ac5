/* The address space that OpenBLAS takes. It retries for ever when it cannot get it.
   A program that links this starts with threads that fit, and kernels that suit the processor. */
#ifndef PROGRAM_BLAS_ROOM_H
#define PROGRAM_BLAS_ROOM_H

/* An allowance for the loaded libraries. */
#define IO_LIBRARY_BYTES (64.0 * 1024 * 1024)
/* For each thread: a buffer of 128 MiB, and a stack. */
#define IO_BLAS_THREAD_BYTES (137.0 * 1024 * 1024)

/* The smaller of ulimit -v and ulimit -d in bytes, or infinity. */
double io_address_limit(void);

/* The most threads that take no more than a third of that limit, and at least one. */
int io_threads_within_limit(void);

/* How many threads OpenBLAS is using: 0 if it is not linked. */
int io_blas_threads(void);

#endif
