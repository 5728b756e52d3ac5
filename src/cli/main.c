#include <stdio.h>

#include "aniso.h"
#include "cli/commands.h"

int main(int argc, char **argv) {
  static const io_command *const commands[] = {
      &cov_command,      &merge_command, &scale_command,    &sqrt_command,
      &matrix_command,   &draw_command,  &density_command,  &kl_command,
      &distance_command, &fid_command,   &spectrum_command, &noise_command,
      &bound_command,    &gap_command,   &descent_command,  NULL};
  char version[64];
  snprintf(version, sizeof version, "%s (%s back end)", aniso_version(), aniso_backend());
  const io_program program = {
      .name = "aniso",
      .version = version,
      .summary =
          "Covariances, matrix roots, Gaussian KL and the noise of SGLD.\n"
          "Inputs are CSV, NPY or FILE.npz:key, and - is standard input. Results are CSV.",
      .commands = commands};
  return io_main(&program, argc, argv);
}
