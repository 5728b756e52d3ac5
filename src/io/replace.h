/* Giving a file new contents while it keeps its owner, group, mode and ACL. Both functions take
   the descriptor of a file that holds, or will hold, those contents. */
#ifndef IO_REPLACE_H
#define IO_REPLACE_H

#include <stdbool.h>
#include <sys/stat.h>

/* Gives the new file the attributes of `path`, so that a rename can replace it. False if this user
   may not, as when the file is a colleague's. */
bool io_copy_attributes(const char *path, const struct stat *file, int descriptor);

/* Copies the contents into `path` itself. Neither a signal nor a full disk cuts that short. On
   failure sets errno. */
bool io_copy_contents(int descriptor, const char *path);

#endif
