/* aniso noise. */
#include <math.h>
#include <stdint.h>

#include "cli/commands.h"
#include "cli/gradients.h"
#include "program/random.h"

enum { BLOCK_CELLS = 1 << 20, FEWEST_BLOCK_ROWS = 8 };
enum { DIRECTIONS_STREAM, FLOOR_STREAM };

typedef struct {
  cli_shape shape;
  size_t draws;
  uint64_t seed;
} noise_request;

static bool write_covariance(cli_job *job, const cli_gradients *gradients, cli_shape shape,
                             const cli_noise *noise) {
  size_t d = gradients->g.columns;
  size_t work_size = shape == SHAPE_DIAGONAL ? 0 : aniso_noise_dense_workspace(d, noise->k);
  double *cov, *work;
  if (!JOB_TAKE(job, "the noise covariance", {&cov, cells(d, d)}, {&work, cells(1, work_size)})) {
    return false;
  }
  aniso_status status = ANISO_OK;
  if (shape == SHAPE_DIAGONAL) {
    for (size_t i = 0; i < d; i++) cov[i * d + i] = noise->levels[i];
  } else {
    status = aniso_noise_dense(d, noise->k, gradients->directions, noise->levels,
                               noise->floor_level, cov, work, work_size);
  }
  return job_check(job, gradients->g.name, status) && job_write(job, d, d, cov);
}

static bool put_draws(cli_job *job, const cli_gradients *gradients, const noise_request *request,
                      const cli_noise *noise, io_writer *writer) {
  size_t d = gradients->g.columns, k = noise->k;
  size_t block = smaller(request->draws, BLOCK_CELLS / d + FEWEST_BLOCK_ROWS);
  size_t floor_columns = noise->floor_level > 0 ? d : 0;
  bool diagonal = request->shape == SHAPE_DIAGONAL;
  size_t work_size = diagonal ? 0 : aniso_noise_draw_workspace(block, k);
  double *z_directions, *z_floor, *draws, *work;
  if (!JOB_TAKE(job, "a block of draws", {&z_directions, cells(block, k)},
                {&z_floor, cells(block, floor_columns)}, {&draws, cells(block, d)},
                {&work, cells(1, work_size)})) {
    return false;
  }
  for (size_t done = 0, m; done < request->draws; done += m) {
    m = smaller(block, request->draws - done);
    io_random_normals(request->seed, DIRECTIONS_STREAM, (uint64_t)done * k, m * k, z_directions);
    io_random_normals(request->seed, FLOOR_STREAM, (uint64_t)done * d, m * floor_columns, z_floor);
    aniso_status status =
        diagonal ? aniso_noise_draw_diagonal(m, d, noise->levels, z_directions, draws)
                 : aniso_noise_draw(m, d, k, gradients->directions, noise->levels,
                                    noise->floor_level, z_directions,
                                    floor_columns ? z_floor : NULL, draws, work, work_size);
    if (!job_check(job, gradients->g.name, status) ||
        !io_writer_put(writer, m, draws, job->error)) {
      return false;
    }
  }
  return true;
}

static bool write_draws(cli_job *job, const cli_gradients *gradients, const noise_request *request,
                        const cli_noise *noise) {
  io_writer writer;
  bool done = io_writer_open(&writer, job->out, IO_FLOAT64, request->draws, gradients->g.columns,
                             job->error) &&
              put_draws(job, gradients, request, noise, &writer) &&
              io_writer_commit(&writer, job->error);
  io_writer_discard(&writer);
  return done;
}

static bool read_request(cli_job *job, noise_request *request) {
  size_t shape = SHAPE_ISO;
  *request = (noise_request){0};
  if (!io_flag_choice(job->arguments, "shape", SHAPE_NAMES, &shape, job->error) ||
      !job_count(job, "draws", 1, SIZE_MAX, &request->draws) || !job_needs(job, "seed", "draws") ||
      !io_flag_count(job->arguments, "seed", 0, UINT64_MAX, &request->seed, job->error)) {
    return false;
  }
  request->shape = (cli_shape)shape;
  if (shape <= SHAPE_DIAGONAL && job_has(job, "rank")) {
    io_note("--rank has no effect on %s noise", SHAPE_NAMES[shape]);
  }
  for (const char *const *flag = (const char *const[]){"eta", "batch", "samples", "sigma", NULL};
       *flag; flag++) {
    if (shape != SHAPE_FIXED_PRIOR && job_has(job, *flag))
      io_note("--%s has no effect on %s noise", *flag, SHAPE_NAMES[shape]);
  }
  bool has_prior = job_has(job, "eta") && job_has(job, "batch") && job_has(job, "sigma");
  return shape != SHAPE_FIXED_PRIOR || has_prior ||
         io_fail(job->error, "--shape fixed-prior needs --eta, --batch and --sigma");
}

static bool find_noise(cli_job *job, cli_gradients *gradients, cli_shape shape, cli_noise *noise) {
  if ((shape != SHAPE_ISO && !gradients_normalise(job, gradients)) ||
      (shape == SHAPE_DIAGONAL &&
       !gradients_find_variances(job, &gradients->g, &gradients->variances)) ||
      (shape > SHAPE_DIAGONAL && !gradients_decompose(job, true, gradients)) ||
      (shape == SHAPE_FIXED_PRIOR && !gradients_balance(job, gradients)) ||
      !gradients_shape_noise(job, gradients, shape, noise)) {
    return false;
  }
  for (size_t i = 0; i < noise->k; i++) {
    noise->levels[i] = ldexp(noise->levels[i], gradients->noise_exponent);
  }
  noise->floor_level = ldexp(noise->floor_level, gradients->noise_exponent);
  if (shape > SHAPE_DIAGONAL) gradients_note_rank(gradients);
  return true;
}

static bool noise(cli_job *job) {
  noise_request request;
  cli_gradients gradients;
  cli_noise shaped;
  if (!read_request(job, &request) || !gradients_read(job, &gradients)) return false;
  if (!request.draws && !job_check_order(job, gradients.g.name, gradients.g.columns)) {
    return io_fail(job->error, "%s (--draws has none)", job->error->text);
  }
  return find_noise(job, &gradients, request.shape, &shaped) &&
         (request.draws ? write_draws(job, &gradients, &request, &shaped)
                        : write_covariance(job, &gradients, request.shape, &shaped));
}

JOB_ENTRY(noise)

const io_command noise_command = {
    .name = "noise",
    .usage = "G --shape SHAPE --trace C [--rank K [--floor]] [--draws M --seed S]",
    .summary = "A noise covariance of a given trace, or draws from it.",
    .details =
        "G holds one gradient a row, and its covariance has divisor N. The shapes are:\n"
        "  iso          the same in every direction\n"
        "  diagonal     the best along the axes: in proportion to each standard deviation\n"
        "  ec           in proportion to the gradients' covariance\n"
        "  srec         in proportion to its square root, the optimum for the greedy prior\n"
        "  fixed-prior  the optimum for a fixed prior; needs --eta, --batch and --sigma, and "
        "always\n"
        "               has a floor\n"
        "Draws never form a d by d matrix when G has fewer rows than columns.",
    .example = "aniso noise gradients.npy --shape srec --trace 0.1 --rank 100 --draws 5 --seed 1",
    .flags =
        (const io_flag[]){{"shape", "SHAPE", "one of the shapes above", IO_FLAG_REQUIRED},
                          TRACE_FLAG,
                          RANK_FLAGS,
                          {"draws", "M", "print M draws, one a row, in place of the covariance", 0},
                          {"seed", "S", "the seed of the draws (default 0)", 0},
                          STEP_FLAGS(0),
                          SIGMA_FLAG,
                          JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_noise};
