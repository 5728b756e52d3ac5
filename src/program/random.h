/* Random numbers from the counter-based generator Philox. There is no state: number `index` of a
   (seed, stream) is the same however the calls are cut, in any thread, so a job resumes by
   remembering its step. Use a stream for one purpose and one of these functions. */
#ifndef PROGRAM_RANDOM_H
#define PROGRAM_RANDOM_H

#include <stddef.h>
#include <stdint.h>

uint64_t io_random_bits(uint64_t seed, uint64_t stream, uint64_t index);

/* Uniform on 0 to bound - 1, without bias. The bound must be positive. */
uint64_t io_random_below(uint64_t seed, uint64_t stream, uint64_t index, uint64_t bound);

/* Standard normals number `first` to first + count - 1. */
void io_random_normals(uint64_t seed, uint64_t stream, uint64_t first, size_t count,
                       double *normals);

#endif
