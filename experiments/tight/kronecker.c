#include "tight/kronecker.h"

#include "aniso/layered.h"

static aniso_layout layout_of(const run_settings *s) {
  size_t d = s->model->parameter_count;
  return (aniso_layout){d, s->rank < d ? s->rank : d, s->model->layer_count, s->model->layers};
}

size_t kronecker_size(const run_settings *s, size_t block) {
  aniso_layout layout = layout_of(s);
  size_t fit = aniso_layered_fit_workspace(layout, s->means);
  size_t use = aniso_layered_workspace(layout, block);
  return aniso_layered_size(layout) + (fit > use ? fit : use);
}

aniso_status kronecker_fit(const workbench *bench, double trace, double *memory) {
  aniso_layout layout = layout_of(bench->settings);
  size_t n = bench->settings->means;
  return aniso_layered_fit(layout, n, bench->rows, trace, memory,
                           memory + aniso_layered_size(layout),
                           aniso_layered_fit_workspace(layout, n));
}

aniso_status kronecker_draw(const workbench *bench, size_t count, const double *normals,
                            double *draws, double *memory) {
  aniso_layout layout = layout_of(bench->settings);
  return aniso_layered_draw(layout, memory, count, normals, draws, draws,
                            memory + aniso_layered_size(layout),
                            aniso_layered_workspace(layout, count));
}

aniso_status kronecker_costs(workbench *bench, size_t count, const double *centre, double *costs,
                             double *memory) {
  aniso_layout layout = layout_of(bench->settings);
  for (size_t i = 0; centre && i < count; i++) {
    for (size_t j = 0; j < layout.d; j++) bench->rows[i * layout.d + j] -= centre[j];
  }
  return aniso_layered_costs(layout, memory, count, bench->rows, costs,
                             memory + aniso_layered_size(layout),
                             aniso_layered_workspace(layout, count));
}
