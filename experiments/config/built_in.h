/* Text files that the build puts into the program, so that it works from any folder. */
#ifndef LAB_BUILT_IN_H
#define LAB_BUILT_IN_H

typedef struct {
  const char *name, *text;
} built_in_file;

/* experiments/presets, and the report's template. Each list ends with a null name. */
extern const built_in_file BUILT_IN_PRESETS[], BUILT_IN_PAGES[];

#endif
