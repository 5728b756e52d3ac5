/* The sizes of a group of small matrices. */
#ifndef ANISO_KERNELS_BATCH_SIZES_H
#define ANISO_KERNELS_BATCH_SIZES_H

#define LANES 8
#define LANE_ORDER 16
/* A longer sum would need blocks, to keep its accuracy. */
#define LANE_SAMPLES 256
/* A group has one more row, for means, or for the inverses of a factor's diagonal. */
#define LAST_ROW LANE_ORDER
#define GROUP_CELLS 2176

#endif
