/* What each call in aniso/noise.h needs, writes and may refuse. Include it through that header. */

/*@
  // Why a kernel from a spectrum to levels refuses the arguments that all of them take.
  predicate spectrum_refused{L}(integer status, integer d, integer k, double *values, real rest,
                                double trace, double *levels, double *work, integer work_size) =
    (status == ANISO_TOO_LARGE && d > ANISO_MAX_CELLS) ||
    (status == ANISO_BAD_ARGUMENT && (k > d || trace < 0)) ||
    (status == ANISO_NULL_POINTER && (work == \null || missing(values, k) || missing(levels, k))) ||
    (status == ANISO_WORKSPACE_TOO_SMALL && work_size < noise_levels_work(k)) ||
    (not_finite_status(status) && !(finite_variances(values, k, rest) && finite(trace))) ||
    (status == ANISO_INDEFINITE && !nonnegative_variances(values, k, rest));

  // Why the levels and the floor of a noise are refused.
  predicate levels_refused{L}(integer status, integer k, double *levels, real base) =
    (status == ANISO_BAD_ARGUMENT && !all_at_least(levels, k, base)) ||
    (not_finite_status(status) && !finite_variances(levels, k, base)) ||
    (status == ANISO_INDEFINITE && !nonnegative_variances(levels, k, base));
  predicate noise_refused{L}(integer status, integer d, integer k, double *directions,
                             double *levels, real base) =
    (status == ANISO_BAD_ARGUMENT && k > d) ||
    (status == ANISO_NULL_POINTER && (missing(directions, k) || missing(levels, k))) ||
    levels_refused(status, k, levels, base);

  // Why normals or directions are refused.
  predicate factor_refused{L}(integer status, double *x, integer count) =
    (status == ANISO_NULL_POINTER && missing(x, count)) ||
    (not_finite_status(status) && !all_finite(x, count)) ||
    (status == ANISO_OVERFLOW && !all_within(x, count, ANISO_MAX_NORMAL));
*/

/*@ assigns \nothing;
    ensures \result == (k <= ANISO_MAX_CELLS ? noise_levels_work(k) : 0); */
ANISO_API size_t aniso_noise_levels_workspace(size_t k);

/*@ requires NULL_OR_READABLE(values, k) && NULL_OR_WRITABLE(levels, k);
    requires floor_level == \null || \valid(floor_level);
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SPAN(values, k), SPAN(levels, k), floor_level, SPAN(work, work_size));
    assigns levels[0 .. k - 1], *floor_level, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> k <= d && finite(trace) && trace >= 0 &&
      finite_variances{Pre}(values, k, rest) && nonnegative_variances{Pre}(values, k, rest);
    ensures cause: \result != ANISO_OK ==>
      spectrum_refused{Pre}(\result, d, k, values, rest, trace, levels, work, work_size) ||
      (\result == ANISO_BAD_ARGUMENT && shape > ANISO_NOISE_SREC) ||
      (\result == ANISO_NULL_POINTER && floor_level == \null) ||
      (\result == ANISO_ZERO_TRACE && trace > 0 &&
       is_zero(total_weight{Pre}(shape, d, k, values, rest)));
    ensures untouched: \result != ANISO_OK ==>
      unchanged{Pre, Post}(levels, k) && *floor_level == \old(*floor_level); */
ANISO_API aniso_status aniso_noise_levels(aniso_noise_shape shape, size_t d, size_t k,
                                          const double *values, double rest, double trace,
                                          double *levels, double *floor_level, double *work,
                                          size_t work_size);

/*@ requires NULL_OR_READABLE(variances, d) && NULL_OR_WRITABLE(levels, d);
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SPAN(variances, d), SPAN(levels, d), SPAN(work, work_size));
    assigns levels[0 .. d - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> finite(trace) && trace >= 0 &&
      all_finite{Pre}(variances, d) && all_at_least{Pre}(variances, d, 0.0);
    ensures cause: \result != ANISO_OK ==>
      spectrum_refused{Pre}(\result, d, d, variances, 0.0, trace, levels, work, work_size) ||
      (\result == ANISO_ZERO_TRACE && trace > 0 &&
       is_zero(shaped_sum{Pre}(ANISO_NOISE_SREC, variances, 0.0, d)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(levels, d); */
ANISO_API aniso_status aniso_noise_diagonal(size_t d, const double *variances, double trace,
                                            double *levels, double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(values, k) && NULL_OR_WRITABLE(levels, k);
    requires floor_level == \null || \valid(floor_level);
    requires multiplier == \null || \valid(multiplier);
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SPAN(values, k), SPAN(levels, k), floor_level, multiplier,
                        SPAN(work, work_size));
    assigns levels[0 .. k - 1], *floor_level, *multiplier, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> k <= d && kappa >= 0 && sigma > 0 && trace > 0 &&
      finite(kappa) && finite(sigma) && finite(trace) &&
      finite_variances{Pre}(values, k, rest) && nonnegative_variances{Pre}(values, k, rest);
    ensures cause: \result != ANISO_OK ==>
      spectrum_refused{Pre}(\result, d, k, values, rest, trace, levels, work, work_size) ||
      (\result == ANISO_BAD_ARGUMENT && (kappa < 0 || sigma <= 0 || trace <= 0)) ||
      (\result == ANISO_NULL_POINTER && floor_level == \null) ||
      (not_finite_status(\result) && !(finite(kappa) && finite(sigma))) ||
      (\result == ANISO_TRACE_OUT_OF_RANGE &&
       trace > total_load{Pre}(kappa, sigma, d, k, values, rest)) ||
      (\result == ANISO_OVERFLOW && \let mean = rest_mean(d, k, rest);
       load_overflows{Pre}(kappa, sigma, k, values, mean) || (multiplier != \null &&
       multiplier_overflows{Pre, Post}(kappa, sigma, d, k, values, mean, trace, work + k))) ||
      \result == ANISO_NOT_CONVERGED;
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(levels, k) &&
      *floor_level == \old(*floor_level) && *multiplier == \old(*multiplier); */
ANISO_API aniso_status aniso_noise_fixed_prior(size_t d, size_t k, const double *values,
                                               double rest, double kappa, double sigma,
                                               double trace, double *levels, double *floor_level,
                                               double *multiplier, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures order(d) && shape(k, d) ? \result == noise_dense_work(d, k) : \result == 0; */
ANISO_API size_t aniso_noise_dense_workspace(size_t d, size_t k);

/*@ requires NULL_OR_READABLE(directions, ix(d, k, 0)) && NULL_OR_READABLE(levels, k);
    requires NULL_OR_WRITABLE(cov, ix(d, d, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(cov, d), SPAN(work, work_size), directions + CELLS(k, d));
    requires \separated(SQUARE(cov, d), SPAN(work, work_size), SPAN(levels, k));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures cause: \result != ANISO_OK ==>
      noise_refused{Pre}(\result, d, k, directions, levels, floor_level) ||
      (\result == ANISO_TOO_LARGE && !(order(d) && shape(k, d))) ||
      (\result == ANISO_NULL_POINTER && (work == \null || missing(cov, d))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < noise_dense_work(d, k)) ||
      (not_finite_status(\result) && !all_finite{Pre}(directions, ix(d, k, 0))) ||
      (\result == ANISO_OVERFLOW && \exists integer i, j; 0 <= i < d && 0 <= j < d &&
       !in_range(spectral_cell{Pre}(directions, d, levels, floor_level, i, j, k)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0)); */
ANISO_API aniso_status aniso_noise_dense(size_t d, size_t k, const double *directions,
                                         const double *levels, double floor_level, double *cov,
                                         double *work, size_t work_size);

/*@ assigns \nothing;
    ensures shape(m, k) ? \result == noise_draw_work(m, k) : \result == 0; */
ANISO_API size_t aniso_noise_draw_workspace(size_t m, size_t k);

/*@ requires NULL_OR_READABLE(directions, ix(d, k, 0)) && NULL_OR_READABLE(levels, k);
    requires NULL_OR_READABLE(z_directions, ix(k, m, 0)) && NULL_OR_READABLE(z_floor, ix(d, m, 0));
    requires NULL_OR_WRITABLE(draws, ix(d, m, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(draws + CELLS(m, d), SPAN(work, work_size), directions + CELLS(k, d));
    requires \separated(draws + CELLS(m, d), SPAN(work, work_size), SPAN(levels, k));
    requires \separated(draws + CELLS(m, d), SPAN(work, work_size), z_directions + CELLS(m, k));
    requires \separated(draws + CELLS(m, d), SPAN(work, work_size), z_floor + CELLS(m, d));
    assigns draws[CELLS(m, d)], work[0 .. work_size - 1];
    ensures cause: \result != ANISO_OK ==>
      noise_refused{Pre}(\result, d, k, directions, levels, floor_level) ||
      (\result == ANISO_TOO_LARGE && !(shape(m, d) && shape(k, d) && shape(m, k))) ||
      (\result == ANISO_NULL_POINTER && (work == \null || missing(draws, ix(d, m, 0)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < noise_draw_work(m, k)) ||
      factor_refused{Pre}(\result, directions, ix(d, k, 0)) ||
      factor_refused{Pre}(\result, z_directions, ix(k, m, 0)) ||
      (floor_level > 0 && factor_refused{Pre}(\result, z_floor, ix(d, m, 0)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(draws, ix(d, m, 0)); */
ANISO_API aniso_status aniso_noise_draw(size_t m, size_t d, size_t k, const double *directions,
                                        const double *levels, double floor_level,
                                        const double *z_directions, const double *z_floor,
                                        double *draws, double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(levels, d) && NULL_OR_READABLE(z, ix(d, m, 0));
    requires NULL_OR_WRITABLE(draws, ix(d, m, 0));
    requires APART(draws, ix(d, m, 0), levels, d) && APART(draws, ix(d, m, 0), z, ix(d, m, 0));
    assigns draws[CELLS(m, d)];
    ensures accepted: \result == ANISO_OK ==> all_at_least{Pre}(levels, d, 0.0);
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_TOO_LARGE && !shape(m, d)) ||
      (\result == ANISO_NULL_POINTER && (missing(levels, d) || missing(draws, ix(d, m, 0)))) ||
      (not_finite_status(\result) && !all_finite{Pre}(levels, d)) ||
      (\result == ANISO_INDEFINITE && !all_at_least{Pre}(levels, d, 0.0)) ||
      factor_refused{Pre}(\result, z, ix(d, m, 0));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(draws, ix(d, m, 0)); */
ANISO_API aniso_status aniso_noise_draw_diagonal(size_t m, size_t d, const double *levels,
                                                 const double *z, double *draws);
