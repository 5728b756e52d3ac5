/* The processor that computes a run. */
#ifndef LAB_PROCESSOR_H
#define LAB_PROCESSOR_H

#include <stddef.h>

/* The model's name, or its architecture where the kernel names no model, as on Arm. */
void processor_name(char *name, size_t size);

#endif
