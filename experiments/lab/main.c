#include "aniso/status.h"
#include "lab/commands.h"
#include "runs/threads.h"

int main(int argc, char **argv) {
  static const io_command *const COMMANDS[] = {
      &TRAIN_COMMAND, &FIGURES_COMMAND, &GRADIENTS_COMMAND, &LIST_COMMAND,
      &RUN_COMMAND,   &MERGE_COMMAND,   &REPORT_COMMAND,    NULL};
  static const io_program PROGRAM = {
      "aniso-lab", ANISO_VERSION,
      "Experiments on anisotropic noise in SGLD, after Wang et al. (NeurIPS 2021)", COMMANDS};
  threads_restart_without_spinning(argv);
  return io_main(&PROGRAM, argc, argv);
}
