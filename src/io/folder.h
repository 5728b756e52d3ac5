/* Output folders. */
#ifndef IO_FOLDER_H
#define IO_FOLDER_H

#include "program/error.h"

/* As mkdir -p. */
bool io_make_folder(const char *path, io_error *error);

#endif
