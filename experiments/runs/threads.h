/* The network's OpenMP threads and OpenBLAS's own take turns on the same cores. */
#ifndef LAB_THREADS_H
#define LAB_THREADS_H

/* OpenBLAS's idle threads spin for some 25 ms after each call, and only the environment that the
   program is loaded with can stop that. So this sets it and starts the program anew. It returns if
   that is already done or cannot be. */
void threads_restart_without_spinning(char **argv);

/* The cores to use: OMP_NUM_THREADS, or all that the process may run on. */
int threads_available(void);

/* Gives OpenBLAS `count` threads, or all available for 0, but no more than fit under a ulimit.
   Returns their number. */
int threads_use(int count);

#endif
