#include "cli/layered.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "program/memory.h"

enum { USUAL_RANK = 100 };

/* Reads "32x3x5x5" as 32 by 75, and "10" as 1 by 10. Returns where it ends, or null. */
static const char *read_layer(const char *text, aniso_layer *layer) {
  *layer = (aniso_layer){1, 1};
  for (bool first = true;; first = false, text++) {
    char *end;
    unsigned long long extent = strtoull(text, &end, 10);
    size_t *side = first && *end == 'x' ? &layer->rows : &layer->columns;
    if (!isdigit((unsigned char)*text) || extent == 0 ||
        (double)extent * cells(layer->rows, layer->columns) > (double)ANISO_MAX_CELLS) {
      return NULL;
    }
    *side *= (size_t)extent;
    text = end;
    if (*text != 'x') return text;
  }
}

bool layered_read(cli_job *job, cli_layered *layered) {
  const char *list = io_flag_text(job->arguments, "layers");
  *layered = (cli_layered){0};
  if (!list) return true;
  aniso_layout *layout = &layered->layout;
  aniso_layer *layers = io_allocate((double)strlen(list), sizeof *layers, "layers", job->error);
  if (!layers) return false;
  layout->layers = job_hold(job, layers);
  for (const char *next = list; (next = read_layer(next, layers + layout->layer_count++)); next++) {
    if (*next == '\0') return true;
    if (*next != ',') break;
  }
  return io_fail(job->error, "--layers takes positive shapes, as in 10x784,10, not '%s'", list);
}

bool layered_fit(cli_job *job, const cli_gradients *gradients, size_t rows, cli_layered *layered) {
  const cli_input *g = &gradients->g;
  aniso_layout *layout = &layered->layout;
  double total = 0;
  for (size_t i = 0; i < layout->layer_count; i++) {
    total += cells(layout->layers[i].rows, layout->layers[i].columns);
  }
  if (layout->layer_count > 0 && total != (double)g->columns) {
    return io_fail(job->error, "--layers has %.0f cells, but %s has %zu columns", total, g->name,
                   g->columns);
  }
  layout->d = g->columns;
  /* Directions that took all the variance would leave no floor. */
  layout->rank = gradients->fit.rank ? gradients->fit.rank : smaller(USUAL_RANK, g->columns / 2);
  size_t to_fit = aniso_layered_fit_workspace(*layout, g->rows);
  size_t to_use = aniso_layered_workspace(*layout, rows);
  layered->work_size = to_fit > to_use ? to_fit : to_use;
  return JOB_TAKE(job, "the layered noise",
                  {&layered->noise, cells(1, aniso_layered_size(*layout))},
                  {&layered->work, cells(1, layered->work_size)}) &&
         gradients_check(job, gradients,
                         aniso_layered_fit(*layout, g->rows, g->values, gradients->trace,
                                           layered->noise, layered->work, layered->work_size));
}
