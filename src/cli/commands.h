#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "program/flags.h"

extern const io_command cov_command, merge_command, scale_command, sqrt_command, kl_command,
    distance_command, fid_command, spectrum_command, noise_command, bound_command, gap_command,
    descent_command, matrix_command, draw_command, density_command;

#endif
