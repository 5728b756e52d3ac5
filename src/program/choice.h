/* A word from a fixed list, with a suggestion when it is misspelt. */
#ifndef PROGRAM_CHOICE_H
#define PROGRAM_CHOICE_H

#include <stddef.h>

#include "program/error.h"

/* The closest of `choices`, which ends with null, or null if none is close. */
const char *io_suggest(const char *word, const char *const *choices);

/* Finds `word` in `choices`. Fails with "unknown WHAT 'word'; did you mean 'choice'?", or with the
   list if none is close. */
bool io_choose(const char *what, const char *word, const char *const *choices, size_t *index,
               io_error *error);

#endif
