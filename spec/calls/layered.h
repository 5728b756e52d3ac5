/* What each call in aniso/layered.h needs, writes and may refuse. Include it through that
   header. */

/*@ requires LAYERS_READABLE(layout);
    assigns \nothing;
    ensures is_layout(layout) ? \result == layered_size(layout) : \result == 0; */
ANISO_API size_t aniso_layered_size(aniso_layout layout);

/*@ requires LAYERS_READABLE(layout);
    assigns \nothing;
    ensures is_layout(layout) && layered_fit_fits(layout, n) ?
      \result == layered_fit_work(layout, n) : \result == 0; */
ANISO_API size_t aniso_layered_fit_workspace(aniso_layout layout, size_t n);

/*@ requires LAYERS_READABLE(layout) && NULL_OR_READABLE(gradients, ix(layout.d, n, 0));
    requires NULL_OR_WRITABLE(noise, layered_size(layout)) && NULL_OR_WRITABLE(work, work_size);
    requires APART(work, work_size, gradients, ix(layout.d, n, 0));
    requires APART(work, work_size, noise, layered_size(layout));
    assigns *SPAN(noise, layered_size(layout)), *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> is_layout{Pre}(layout) && n >= 2 && trace > 0 &&
      all_finite{Pre}(gradients, ix(layout.d, n, 0));
    ensures cause: \result != ANISO_OK ==>
      layered_fit_refused{Pre}(\result, layout, n, gradients, trace, noise, work, work_size) ||
      \result == ANISO_ZERO_TRACE || \result == ANISO_NOT_CONVERGED;
    ensures untouched: \result != ANISO_OK ==>
      unchanged{Pre, Post}(noise, layered_size{Pre}(layout)); */
ANISO_API aniso_status aniso_layered_fit(aniso_layout layout, size_t n, const double *gradients,
                                         double trace, double *noise, double *work,
                                         size_t work_size);

/*@ requires LAYERS_READABLE(layout);
    assigns \nothing;
    ensures is_layout(layout) && block_fits(layout, m) ? \result == layered_work(layout, m)
                                                       : \result == 0; */
ANISO_API size_t aniso_layered_workspace(aniso_layout layout, size_t m);

/*@ requires LAYERS_READABLE(layout) && NULL_OR_READABLE(noise, layered_size(layout));
    requires NULL_OR_READABLE(z, ix(layout.rank, m, 0));
    requires NULL_OR_READABLE(z_floor, ix(layout.d, m, 0));
    requires NULL_OR_WRITABLE(draws, ix(layout.d, m, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires APART(work, work_size, noise, layered_size(layout));
    requires APART(work, work_size, z, ix(layout.rank, m, 0));
    requires APART(work, work_size, z_floor, ix(layout.d, m, 0));
    requires APART(work, work_size, draws, ix(layout.d, m, 0));
    assigns draws[CELLS(m, layout.d)], *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> is_layout{Pre}(layout) &&
      has_floor{Pre}(noise, layout.d) && all_finite(draws, ix(layout.d, m, 0));
    ensures cause: \result != ANISO_OK ==>
      block_refused{Pre}(\result, layout, noise, m, z_floor, work, work_size) ||
      (\result == ANISO_NULL_POINTER &&
       (missing(z, ix(layout.rank, m, 0)) || missing(draws, ix(layout.d, m, 0)))) ||
      (not_finite_status(\result) && !all_finite{Pre}(z, ix(layout.rank, m, 0))) ||
      (\result == ANISO_OVERFLOW && !layered_draws_fit{Pre}(layout, noise, m, z, z_floor));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(draws, ix(layout.d, m, 0)); */
ANISO_API aniso_status aniso_layered_draw(aniso_layout layout, const double *noise, size_t m,
                                          const double *z, const double *z_floor, double *draws,
                                          double *work, size_t work_size);

/*@ requires LAYERS_READABLE(layout) && NULL_OR_READABLE(noise, layered_size(layout));
    requires NULL_OR_READABLE(gradients, ix(layout.d, m, 0));
    requires NULL_OR_WRITABLE(costs, m) && NULL_OR_WRITABLE(work, work_size);
    requires APART(work, work_size, noise, layered_size(layout));
    requires APART(work, work_size, gradients, ix(layout.d, m, 0));
    requires APART(work, work_size, costs, m);
    assigns *SPAN(costs, m), *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> is_layout{Pre}(layout) &&
      has_floor{Pre}(noise, layout.d) && all_finite(costs, m);
    ensures cause: \result != ANISO_OK ==>
      block_refused{Pre}(\result, layout, noise, m, gradients, work, work_size) ||
      (\result == ANISO_NULL_POINTER && missing(costs, m)) ||
      (\result == ANISO_OVERFLOW && !layered_costs_fit{Pre}(layout, noise, m, gradients));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(costs, m); */
ANISO_API aniso_status aniso_layered_costs(aniso_layout layout, const double *noise, size_t m,
                                           const double *gradients, double *costs, double *work,
                                           size_t work_size);
