/* The subcommands of aniso-lab, and the flags that they share. */
#ifndef LAB_COMMANDS_H
#define LAB_COMMANDS_H

#include "program/flags.h"

extern const io_command TRAIN_COMMAND, GRADIENTS_COMMAND;
extern const io_command FIGURES_COMMAND, LIST_COMMAND, RUN_COMMAND, MERGE_COMMAND, REPORT_COMMAND;

enum { MOST_THREADS = 1024 };

#define DATA_FLAG \
  { "data", "DIR", "a folder of IDX files (default: $ANISO_DATA, or Debian's Fashion-MNIST)", 0 }
#define SET_FLAG \
  { "set", "key=value", "change a setting; may be repeated", IO_FLAG_REPEATS }
#define ALL_THREADS_FLAG \
  { "threads", "N", "threads to use (default: all cores)", 0 }

#endif
