#include "program/choice.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 48 };

static int folded(char c) { return c == '_' ? '-' : tolower((unsigned char)c); }

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Edits from one word to the other, a swap of neighbours counting as one. */
static size_t edit_distance(const char *a, size_t m, const char *b, size_t n) {
  size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
  for (size_t i = 0; i <= m; i++) cost[i][0] = i;
  for (size_t j = 0; j <= n; j++) cost[0][j] = j;
  for (size_t i = 1; i <= m; i++) {
    for (size_t j = 1; j <= n; j++) {
      size_t best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                            cost[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
      bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      cost[i][j] = swapped ? smaller(best, cost[i - 2][j - 2] + 1) : best;
    }
  }
  return cost[m][n];
}

const char *io_suggest(const char *word, const char *const *choices) {
  const char *closest = NULL;
  size_t least = LONGEST_WORD + 1, m = strlen(word);
  for (; *choices; choices++) {
    size_t n = strlen(*choices), shorter = smaller(m, n);
    if (m > LONGEST_WORD || n > LONGEST_WORD) continue;
    size_t distance = edit_distance(word, m, *choices, n);
    bool abbreviated = shorter >= 3 && strncmp(word, *choices, shorter) == 0;
    if ((abbreviated || distance <= (shorter + 2) / 3) && distance < least) {
      least = distance;
      closest = *choices;
    }
  }
  return closest;
}

bool io_choose(const char *what, const char *word, const char *const *choices, size_t *index,
               io_error *error) {
  for (size_t i = 0; choices[i]; i++) {
    if (strcmp(word, choices[i]) == 0) {
      *index = i;
      return true;
    }
  }
  const char *closest = io_suggest(word, choices);
  if (closest) return io_fail(error, "unknown %s '%s'; did you mean '%s'?", what, word, closest);
  io_describe(error, "unknown %s '%.100s'; the choices are", what, word);
  for (size_t i = 0; choices[i]; i++) {
    io_describe(error, "%s%s %s", error->text, i ? "," : "", choices[i]);
  }
  return false;
}
