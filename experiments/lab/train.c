#include "config/config.h"
#include "lab/commands.h"
#include "runs/pool.h"

static int train(const io_arguments *arguments, io_error *error) {
  uint64_t threads = 0;
  if (!io_flag_count(arguments, "threads", 1, MOST_THREADS, &threads, error)) return IO_EXIT_USAGE;
  run_settings settings = settings_defaults();
  if (!config_read(arguments->operands[0], &settings, error)) return IO_EXIT_REFUSED;
  for (size_t i = 0; io_flag_nth(arguments, "set", i); i++) {
    if (!config_override(io_flag_nth(arguments, "set", i), &settings, error)) return IO_EXIT_USAGE;
  }
  dataset data;
  if (!settings_resolve(&settings, error) ||
      !dataset_load(io_flag_text(arguments, "data"), &data, error)) {
    return IO_EXIT_REFUSED;
  }
  run_job job = {io_flag_text(arguments, "out"), &settings, NULL};
  bool done = pool_execute(&job, 1, &data, 1, (int)threads, error);
  dataset_free(&data);
  return done ? IO_EXIT_DONE : IO_EXIT_REFUSED;
}

const io_command TRAIN_COMMAND = {
    .name = "train",
    .usage = "CONFIG.ini [--set key=value]... --out DIR",
    .summary = "train the network once, by SGD or Langevin dynamics",
    .details =
        "CONFIG.ini has a [run] section with keys such as noise (none, iso, ec, srec or\n"
        "fixed-prior), steps, batch and seed; aniso-lab(1) lists them all. A key left out takes\n"
        "the paper preset's value. The same command resumes a run that was interrupted.",
    .example =
        "printf '[run]\\nnoise = srec\\n' > srec.ini\n"
        "aniso-lab train srec.ini --set steps=2000 --out srec-run",
    .flags = (const io_flag[]){{"out", "DIR", "the run's folder", IO_FLAG_REQUIRED},
                               SET_FLAG,
                               DATA_FLAG,
                               ALL_THREADS_FLAG,
                               {0}},
    .min_operands = 1,
    .max_operands = 1,
    .run = train};
