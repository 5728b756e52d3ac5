/* Output folders, and a lock that keeps two jobs from sharing one. */
#ifndef IO_FOLDER_H
#define IO_FOLDER_H

#include "program/error.h"

/* As mkdir -p. */
bool io_make_folder(const char *path, io_error *error);

/* Locks the file `.lock` in a folder. If another job holds it, waits or fails as `wait` says. The
   lock lasts until io_unlock_folder or the end of the process, however it ends. */
bool io_lock_folder(const char *path, bool wait, int *lock, io_error *error);
void io_unlock_folder(int lock);

#endif
