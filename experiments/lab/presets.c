/* The subcommands that act on a preset. */
#include <inttypes.h>
#include <stdlib.h>

#include "figures/figures.h"
#include "figures/gnuplot.h"
#include "lab/commands.h"
#include "program/memory.h"
#include "report/report.h"
#include "runs/campaign.h"
#include "runs/path.h"
#include "runs/record.h"
#include "tight/summary.h"

#define PRESET_FLAG \
  { "preset", "NAME", "smoke, quick, paper, study, tight, or an .ini file", IO_FLAG_REQUIRED }
#define JOBS_FLAG \
  { "jobs", "N", "runs at a time (default: enough to fill the cores)", 0 }
#define THREADS_FLAG \
  { "threads", "N", "threads in each run (default: 1)", 0 }

typedef int (*preset_action)(const io_arguments *arguments, const preset *plan, io_error *error);

static int exit_status(bool done) { return done ? IO_EXIT_DONE : IO_EXIT_REFUSED; }

static int with_preset(preset_action action, const io_arguments *arguments, io_error *error) {
  const char **overrides =
      io_allocate((double)arguments->setting_count + 1, sizeof *overrides, "the flags", error);
  if (!overrides) return IO_EXIT_REFUSED;
  int status = IO_EXIT_DONE;
  for (size_t i = 0; status == IO_EXIT_DONE && io_flag_nth(arguments, "set", i); i++) {
    overrides[i] = io_flag_nth(arguments, "set", i);
    if (!preset_check_override(overrides[i], error)) status = IO_EXIT_USAGE;
  }
  const char *source = io_flag_text(arguments, "preset");
  if (status == IO_EXIT_DONE && !preset_check_source(source, error)) status = IO_EXIT_USAGE;
  preset plan = {0};
  if (status == IO_EXIT_DONE) status = exit_status(preset_load(source, overrides, &plan, error));
  if (status == IO_EXIT_DONE) status = action(arguments, &plan, error);
  preset_free(&plan);
  free(overrides);
  return status;
}

static bool read_resources(const io_arguments *arguments, campaign_resources *resources,
                           io_error *error) {
  uint64_t workers = 0, threads = 1;
  if (!io_flag_count(arguments, "jobs", 1, MOST_THREADS, &workers, error) ||
      !io_flag_count(arguments, "threads", 1, MOST_THREADS, &threads, error)) {
    return false;
  }
  *resources = (campaign_resources){io_flag_text(arguments, "data"), (int)workers, (int)threads};
  return true;
}

static int list_runs(const io_arguments *arguments, const preset *plan, io_error *error) {
  const char *folder = io_flag_text(arguments, "runs");
  for (size_t i = 0; i < plan->count; i++) {
    const planned_run *run = &plan->runs[i];
    run_record record;
    bool found = false;
    if (folder && !record_inspect(path_in(folder, run->folder).text, &run->settings, &record,
                                  &found, error)) {
      return IO_EXIT_REFUSED;
    }
    printf("%zu\t%s", i, run->folder);
    if (folder) {
      printf("\t%s\t%" PRIu64, found ? record_status_name(record.status) : "new", record.step);
    }
    putchar('\n');
  }
  return IO_EXIT_DONE;
}

static int train_runs(const io_arguments *arguments, const preset *plan, io_error *error) {
  uint64_t first = 0;
  campaign_resources resources;
  if (!io_flag_count(arguments, "index", 0, plan->count - 1, &first, error) ||
      !read_resources(arguments, &resources, error)) {
    return IO_EXIT_USAGE;
  }
  size_t end = io_flag_text(arguments, "index") ? first + 1 : plan->count;
  return exit_status(
      campaign_train(plan, first, end, io_flag_text(arguments, "out"), resources, error));
}

static int merge_runs(const io_arguments *arguments, const preset *plan, io_error *error) {
  return exit_status(campaign_merge(plan, arguments->operands, arguments->operand_count,
                                    io_flag_text(arguments, "out"), error));
}

static int train_and_draw(const io_arguments *arguments, const preset *plan, io_error *error) {
  campaign_resources resources;
  if (!read_resources(arguments, &resources, error)) return IO_EXIT_USAGE;
  const char *out = io_flag_text(arguments, "out"), *runs = io_flag_text(arguments, "runs");
  path_text inside = path_in(out, "runs");
  if (!runs) runs = inside.text;
  results found = {0};
  bool done = figures_check_names(plan, error) && gnuplot_check(error) &&
              figures_check_folder(out, error) &&
              campaign_train(plan, 0, plan->count, runs, resources, error) &&
              results_load(plan, runs, &found, error) &&
              (tight_covers(plan) || figures_write(&found, out, NULL, error)) &&
              tight_write(&found, out, error);
  results_free(&found);
  return exit_status(done);
}

static int write_report(const io_arguments *arguments, const preset *plan, io_error *error) {
  results found = {0};
  bool done = figures_check_names(plan, error) && gnuplot_check(error) &&
              results_load(plan, io_flag_text(arguments, "runs"), &found, error) &&
              report_write(&found, io_flag_text(arguments, "out"), error);
  results_free(&found);
  return exit_status(done);
}

static int figures(const io_arguments *arguments, io_error *error) {
  return with_preset(train_and_draw, arguments, error);
}

static int report(const io_arguments *arguments, io_error *error) {
  return with_preset(write_report, arguments, error);
}

static int list(const io_arguments *arguments, io_error *error) {
  return with_preset(list_runs, arguments, error);
}

static int run(const io_arguments *arguments, io_error *error) {
  return with_preset(train_runs, arguments, error);
}

static int merge(const io_arguments *arguments, io_error *error) {
  return with_preset(merge_runs, arguments, error);
}

const io_command LIST_COMMAND = {
    .name = "list",
    .usage = "--preset NAME [--runs DIR]",
    .summary = "list a preset's runs, with the index of each",
    .example = "aniso-lab list --preset paper --runs runs",
    .flags = (const io_flag[]){PRESET_FLAG,
                               {"runs", "DIR", "add each run's status and step in this folder", 0},
                               SET_FLAG,
                               {0}},
    .run = list};

const io_command RUN_COMMAND = {
    .name = "run",
    .usage = "--preset NAME [--index I] --out DIR",
    .summary = "train a preset's runs, or one of them",
    .details = "Each run has a subfolder. Finished runs are skipped, and interrupted ones resume.",
    .example =
        "aniso-lab run --preset paper --index 0 --out runs\n"
        "aniso-lab list --preset paper | cut -f1 | "
        "parallel aniso-lab run --preset paper --index {} --out runs",
    .flags = (const io_flag[]){PRESET_FLAG,
                               {"out", "DIR", "the folder of runs", IO_FLAG_REQUIRED},
                               {"index", "I", "only this run, counting from 0", 0},
                               SET_FLAG,
                               DATA_FLAG,
                               JOBS_FLAG,
                               THREADS_FLAG,
                               {0}},
    .run = run};

const io_command MERGE_COMMAND = {
    .name = "merge",
    .usage = "RUNS... --preset NAME --out DIR",
    .summary = "gather the metrics of finished runs from several folders",
    .details = "Checkpoints and parameters stay behind. Results already in DIR are never replaced.",
    .example = "aniso-lab merge first/runs second/runs --preset paper --out metrics",
    .flags = (const io_flag[]){PRESET_FLAG,
                               {"out", "DIR", "the folder to gather them in", IO_FLAG_REQUIRED},
                               SET_FLAG,
                               {0}},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = merge};

const io_command FIGURES_COMMAND = {
    .name = "figures",
    .usage = "--preset NAME --out DIR",
    .summary = "train a preset's runs and draw the figures",
    .details =
        "Figure N is figN.png, .svg and .pdf, beside its data in figN.csv. The preset tight\n"
        "writes tight.csv and the figure tight-bound. Finished runs are not redone, and the same\n"
        "command resumes a job that was interrupted.",
    .example = "aniso-lab figures --preset quick --out figures",
    .flags = (const io_flag[]){PRESET_FLAG,
                               {"out", "DIR", "the folder for the figures", IO_FLAG_REQUIRED},
                               {"runs", "DIR", "the folder of runs (default: runs, in --out)", 0},
                               SET_FLAG,
                               DATA_FLAG,
                               JOBS_FLAG,
                               THREADS_FLAG,
                               {0}},
    .run = figures};

const io_command REPORT_COMMAND = {
    .name = "report",
    .usage = "--preset NAME --runs DIR --out DIR",
    .summary = "write the reproduction report from the runs that are finished",
    .details =
        "Trains nothing. Writes reproduction.md, and its figures in reproduction/ beside it.",
    .example = "aniso-lab report --preset quick --runs figures/runs --out report",
    .flags = (const io_flag[]){PRESET_FLAG,
                               {"runs", "DIR", "a folder of runs, or of merged metrics",
                                IO_FLAG_REQUIRED},
                               {"out", "DIR", "the folder for the report", IO_FLAG_REQUIRED},
                               SET_FLAG,
                               {0}},
    .run = report};
