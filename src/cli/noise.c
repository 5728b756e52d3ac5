/* aniso noise. */
#include <math.h>

#include "cli/commands.h"
#include "cli/layered.h"
#include "cli/seed.h"
#include "program/random.h"

enum { BLOCK_CELLS = 1 << 20, FEWEST_BLOCK_ROWS = 8 };
enum { DIRECTIONS_STREAM, FLOOR_STREAM };

typedef struct {
  aniso_noise_shape shape;
  bool spectral; /* whether the shape follows Σ's eigenvectors */
  bool is_layered;
  cli_layered layered;
  size_t draws, block;
  uint64_t seed;
} noise_request;

static bool write_covariance(cli_job *job, const cli_gradients *gradients) {
  const aniso_sampler *s = &gradients->sampler;
  size_t d = s->d, work_size = s->diagonal ? 0 : aniso_noise_dense_workspace(d, s->k);
  double *cov, *work;
  if (!JOB_TAKE(job, "the noise covariance", {&cov, cells(d, d)}, {&work, cells(1, work_size)})) {
    return false;
  }
  aniso_status status = ANISO_OK;
  if (s->diagonal) {
    for (size_t i = 0; i < d; i++) cov[i * d + i] = s->levels[i];
  } else {
    status =
        aniso_noise_dense(d, s->k, s->directions, s->levels, s->floor_level, cov, work, work_size);
  }
  return job_check(job, gradients->g.name, status) &&
         job_write_labelled(job, d, d, cov, (io_labels){gradients->g.names, gradients->g.names});
}

static aniso_status draw(cli_gradients *gradients, const noise_request *request, size_t m,
                         const double *z, double *draws) {
  const cli_layered *layered = &request->layered;
  return request->is_layered ? aniso_layered_draw(layered->layout, layered->noise, m, z, draws,
                                                  draws, layered->work, layered->work_size)
                             : aniso_sampler_draw(&gradients->sampler, m, z, draws, draws);
}

/* Draws are linear in their normals. So normals that run through the axes, both ways and with unit
   covariance, give draws whose covariance is the noise's. */
static bool write_layered_covariance(cli_job *job, cli_gradients *gradients,
                                     const noise_request *request) {
  const cli_input *g = &gradients->g;
  size_t d = g->columns, k = request->layered.layout.rank, n = 2 * (d + k);
  size_t work_size = aniso_covariance_workspace(n, d);
  double *z, *draws, *cov, *work, length = sqrt((double)(d + k));
  if (!JOB_TAKE(job, "the noise covariance", {&z, cells(n, k)}, {&draws, cells(n, d)},
                {&cov, cells(d, d)}, {&work, cells(1, work_size)})) {
    return false;
  }
  for (size_t row = 0; row < n; row++) {
    size_t axis = row / 2;
    *(axis < d ? draws + row * d + axis : z + row * k + axis - d) = row % 2 ? -length : length;
    if (!job_check(job, g->name, draw(gradients, request, 1, z + row * k, draws + row * d))) {
      return false;
    }
  }
  return job_check(job, g->name, aniso_covariance(n, d, draws, 0, cov, work, work_size)) &&
         job_write_labelled(job, d, d, cov, (io_labels){g->names, g->names});
}

static bool put_draws(cli_job *job, cli_gradients *gradients, const noise_request *request,
                      io_writer *writer) {
  const aniso_sampler *s = &gradients->sampler;
  size_t d = gradients->g.columns, k = request->is_layered ? request->layered.layout.rank : s->k;
  size_t floor_columns = request->is_layered || s->floor_level > 0 ? d : 0;
  double *z, *draws;
  if (!JOB_TAKE(job, "a block of draws", {&z, cells(request->block, k)},
                {&draws, cells(request->block, d)})) {
    return false;
  }
  for (size_t done = 0, m; done < request->draws; done += m) {
    m = smaller(request->block, request->draws - done);
    io_random_normals(request->seed, DIRECTIONS_STREAM, (uint64_t)done * k, m * k, z);
    io_random_normals(request->seed, FLOOR_STREAM, (uint64_t)done * d, m * floor_columns, draws);
    if (!job_check(job, gradients->g.name, draw(gradients, request, m, z, draws)) ||
        !io_writer_put(writer, m, draws, job->error)) {
      return false;
    }
  }
  return true;
}

static bool write_draws(cli_job *job, cli_gradients *gradients, noise_request *request) {
  const cli_input *g = &gradients->g;
  io_writer writer;
  if (!seed_choose(job, &request->seed)) return false;
  bool done = job_open_writer(job, job->out, request->draws, g->columns,
                              (io_labels){NULL, g->names}, &writer) &&
              put_draws(job, gradients, request, &writer) && io_writer_commit(&writer, job->error);
  io_writer_discard(&writer);
  return done;
}

static bool read_layered(cli_job *job, noise_request *request) {
  static const char *const unused[] = {"cross-validated", "population", "tolerance", NULL};
  for (const char *const *flag = unused; *flag; flag++) {
    if (job_has(job, *flag)) io_note("--%s has no effect on layered noise", *flag);
  }
  double trace;
  return job_positive(job, "trace", &trace) && layered_read(job, &request->layered);
}

static bool read_request(cli_job *job, noise_request *request) {
  size_t choice = 0;
  *request = (noise_request){0};
  if (!io_flag_choice(job->arguments, "shape", SHAPE_NAMES, &choice, job->error) ||
      !job_count(job, "draws", 1, SIZE_MAX, &request->draws) || !job_needs(job, "seed", "draws") ||
      !seed_read(job, &request->seed)) {
    return false;
  }
  request->is_layered = choice == ANISO_NOISE_SHAPES;
  if (request->is_layered && !read_layered(job, request)) return false;
  if (!request->is_layered && job_has(job, "layers")) {
    return io_fail(job->error, "--layers needs --shape layered");
  }
  aniso_noise_shape shape = request->shape =
      request->is_layered ? ANISO_NOISE_SREC : SHAPES[choice];
  request->spectral = shape != ANISO_NOISE_ISOTROPIC && shape != ANISO_NOISE_DIAGONAL;
  if (!request->spectral && job_has(job, "rank")) {
    io_note("--rank has no effect on %s noise", SHAPE_NAMES[choice]);
  }
  static const char *const prior_flags[] = {"eta", "batch", "samples", "group", "sigma", NULL};
  for (const char *const *flag = prior_flags; *flag; flag++) {
    if (shape != ANISO_NOISE_FIXED_PRIOR && job_has(job, *flag))
      io_note("--%s has no effect on %s noise", *flag, SHAPE_NAMES[choice]);
  }
  bool has_prior = job_has(job, "eta") && job_has(job, "batch") && job_has(job, "sigma");
  return shape != ANISO_NOISE_FIXED_PRIOR || has_prior ||
         io_fail(job->error, "--shape fixed-prior needs --eta, --batch and --sigma");
}

static bool find_noise(cli_job *job, cli_gradients *gradients, const noise_request *request) {
  cli_input *g = &gradients->g;
  aniso_fit *fit = &gradients->fit;
  const aniso_sampler *s = &gradients->sampler;
  if (!request->spectral) fit->extent = ANISO_FIT_AXES;
  if (request->shape == ANISO_NOISE_ISOTROPIC) {
    g->rows = 1;
    fit->floor = ANISO_FLOOR_NONE;
  }
  if (!gradients_reserve(job, gradients,
                         aniso_sampler_workspace(g->rows, g->columns, *fit, request->block)) ||
      !gradients_fit(job, gradients, request->spectral && job_has(job, "floor")) ||
      !gradients_shape(job, gradients, request->shape)) {
    return false;
  }
  if (!request->spectral) return true;
  gradients_note_rank(gradients, request->shape != ANISO_NOISE_FIXED_PRIOR);
  if (fit->floor == ANISO_FLOOR_VALIDATED) {
    io_note("the noise has rank %zu, and a floor of %.9g", s->k, s->floor_level);
  }
  return true;
}

static bool noise(cli_job *job) {
  noise_request request;
  cli_gradients gradients;
  if (!read_request(job, &request) || !gradients_read(job, &gradients)) return false;
  if (!request.draws && !job_check_order(job, gradients.g.name, gradients.g.columns)) {
    return io_fail(job->error, "%s (--draws has none)", job->error->text);
  }
  request.block = smaller(request.draws, BLOCK_CELLS / gradients.g.columns + FEWEST_BLOCK_ROWS);
  if (request.is_layered) {
    return layered_fit(job, &gradients, request.draws ? request.block : 1, &request.layered) &&
           (request.draws ? write_draws(job, &gradients, &request)
                          : write_layered_covariance(job, &gradients, &request));
  }
  return find_noise(job, &gradients, &request) &&
         (request.draws ? write_draws(job, &gradients, &request)
                        : write_covariance(job, &gradients));
}

JOB_ENTRY(noise)

const io_command noise_command = {
    .name = "noise",
    .usage = "G --shape SHAPE --trace C [--rank K [--floor]] [--draws M [--seed S]]",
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
        "  layered      srec along --rank directions (by default up to 100) over a diagonal\n"
        "               floor, which --layers puts in each layer's Kronecker basis\n"
        "--cross-validated gives the noise that 'aniso bound' judges.\n"
        "Draws never form a d by d matrix when G has fewer rows than columns.",
    .example = "aniso noise gradients.npy --shape srec --trace 0.1 --rank 100 --draws 5 --seed 1",
    .flags =
        (const io_flag[]){{"shape", "SHAPE", "one of the shapes above", IO_FLAG_REQUIRED},
                          TRACE_FLAG,
                          RANK_FLAGS,
                          LAYERS_FLAG,
                          {"draws", "M", "print M draws, one a row, in place of the covariance", 0},
                          SEED_FLAG,
                          STEP_FLAGS(0),
                          SIGMA_FLAG,
                          JOB_FLAGS},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_noise};
