/* A lock that keeps two jobs from sharing a folder. */
#ifndef IO_LOCK_H
#define IO_LOCK_H

#include "program/error.h"

typedef struct {
  int descriptor;
  const char *claim; /* the file that stands for the lock where flock is unsupported, or null */
} io_lock;

/* If another job holds the folder, waits or fails as `wait` says. The lock lasts until
   io_unlock_folder or the end of the process. A failure leaves nothing to unlock. */
bool io_lock_folder(const char *path, bool wait, io_lock *lock, io_error *error);
void io_unlock_folder(io_lock *lock);

#endif
