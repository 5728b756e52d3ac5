/* Files that must not outlive the program: any signal that ends it, but SIGKILL, removes them. */
#ifndef IO_TEMPORARY_H
#define IO_TEMPORARY_H

#include <sys/types.h>

/* Creates `path`, which must not exist, for reading and writing. Returns its descriptor and sets
   `name` to a copy of the path, or returns -1 with errno set. */
int io_temporary_create(const char *path, mode_t mode, const char **name);

/* Each ends the care of a file, and is harmless on null. The first leaves the file system alone. */
void io_temporary_forget(const char *name);
void io_temporary_remove(const char *name);

/* A signal that arrives between these two takes effect at the second. */
void io_hold_signals(void);
void io_release_signals(void);

#endif
