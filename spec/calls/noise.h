/* What each call in aniso/noise.h needs, writes and may refuse. Include it through that header. */

/*@ assigns \nothing;
    ensures \result == (k <= ANISO_MAX_CELLS ? 2 * k + 1 : 0); */
ANISO_API size_t aniso_noise_levels_workspace(size_t k);

/*@ requires values == \null || \valid_read(values + (0 .. k - 1));
    requires levels == \null || \valid(levels + (0 .. k - 1));
    requires floor_level == \null || \valid(floor_level);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(values + (0 .. k - 1), levels + (0 .. k - 1), floor_level,
                        work + (0 .. work_size - 1));
    assigns levels[0 .. k - 1], *floor_level, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> k <= d && finite(trace) && trace >= 0 &&
      finite_variances{Pre}(values, k, rest) && nonnegative_variances{Pre}(values, k, rest);
    ensures untouched: \result != ANISO_OK ==>
      unchanged{Pre, Post}(levels, k) && *floor_level == \old(*floor_level);
    ensures refusals: \result == ANISO_OK ||
      (\result == ANISO_TOO_LARGE && d > ANISO_MAX_CELLS) ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || shape > ANISO_NOISE_SREC || trace < 0)) ||
      (\result == ANISO_NULL_POINTER && (floor_level == \null || work == \null ||
                                         (k > 0 && (values == \null || levels == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 2 * k + 1) ||
      (not_finite_status(\result) && !(finite_variances{Pre}(values, k, rest) && finite(trace))) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances{Pre}(values, k, rest)) ||
      (\result == ANISO_ZERO_TRACE && trace > 0 &&
       is_zero(total_weight{Pre}(shape, d, k, values, rest))); */
ANISO_API aniso_status aniso_noise_levels(aniso_noise_shape shape, size_t d, size_t k,
                                          const double *values, double rest, double trace,
                                          double *levels, double *floor_level, double *work,
                                          size_t work_size);

/*@ requires variances == \null || \valid_read(variances + (0 .. d - 1));
    requires levels == \null || \valid(levels + (0 .. d - 1));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(variances + (0 .. d - 1), levels + (0 .. d - 1),
                        work + (0 .. work_size - 1));
    assigns levels[0 .. d - 1], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> finite(trace) && trace >= 0 &&
      all_finite{Pre}(variances, d) && all_at_least{Pre}(variances, d, 0.0);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(levels, d);
    ensures refusals: \result == ANISO_OK ||
      (\result == ANISO_TOO_LARGE && d > ANISO_MAX_CELLS) ||
      (\result == ANISO_BAD_ARGUMENT && trace < 0) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || (d > 0 && (variances == \null || levels == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 2 * d + 1) ||
      (not_finite_status(\result) && !(all_finite{Pre}(variances, d) && finite(trace))) ||
      (\result == ANISO_INDEFINITE && !all_at_least{Pre}(variances, d, 0.0)) ||
      (\result == ANISO_ZERO_TRACE && trace > 0 &&
       is_zero(shaped_sum{Pre}(ANISO_NOISE_SREC, variances, 0.0, d))); */
ANISO_API aniso_status aniso_noise_diagonal(size_t d, const double *variances, double trace,
                                            double *levels, double *work, size_t work_size);

/*@ requires values == \null || \valid_read(values + (0 .. k - 1));
    requires levels == \null || \valid(levels + (0 .. k - 1));
    requires floor_level == \null || \valid(floor_level);
    requires multiplier == \null || \valid(multiplier);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(values + (0 .. k - 1), levels + (0 .. k - 1), floor_level, multiplier,
                        work + (0 .. work_size - 1));
    assigns levels[0 .. k - 1], *floor_level, *multiplier, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> k <= d && kappa >= 0 && sigma > 0 && trace > 0 &&
      finite(kappa) && finite(sigma) && finite(trace) &&
      finite_variances{Pre}(values, k, rest) && nonnegative_variances{Pre}(values, k, rest);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(levels, k) &&
      *floor_level == \old(*floor_level) && *multiplier == \old(*multiplier);
    ensures refusals: \result == ANISO_OK ||
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_TOO_LARGE && d > ANISO_MAX_CELLS) ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || kappa < 0 || sigma <= 0 || trace <= 0)) ||
      (\result == ANISO_NULL_POINTER && (floor_level == \null || work == \null ||
                                         (k > 0 && (values == \null || levels == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 2 * k + 1) ||
      (not_finite_status(\result) && !(finite_variances{Pre}(values, k, rest) &&
                                       finite(kappa) && finite(sigma) && finite(trace))) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances{Pre}(values, k, rest)) ||
      (\result == ANISO_TRACE_OUT_OF_RANGE &&
       trace > total_load{Pre}(kappa, sigma, d, k, values, rest)); */
ANISO_API aniso_status aniso_noise_fixed_prior(size_t d, size_t k, const double *values,
                                               double rest, double kappa, double sigma,
                                               double trace, double *levels, double *floor_level,
                                               double *multiplier, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures order(d) && shape(k, d) ? \result == ix(d, d, 0) + ix(d, k, 0) + d + 1
                                    : \result == 0; */
ANISO_API size_t aniso_noise_dense_workspace(size_t d, size_t k);

/*@ requires directions == \null || \valid_read(directions + CELLS(k, d));
    requires levels == \null || \valid_read(levels + (0 .. k - 1));
    requires cov == \null || \valid(cov + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(cov + CELLS(d, d), work + (0 .. work_size - 1), directions + CELLS(k, d));
    requires \separated(cov + CELLS(d, d), work + (0 .. work_size - 1), levels + (0 .. k - 1));
    assigns cov[CELLS(d, d)], work[0 .. work_size - 1];
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(cov, ix(d, d, 0));
    ensures refusals: \result == ANISO_OK || \result == ANISO_OVERFLOW ||
      (\result == ANISO_TOO_LARGE && !(order(d) && shape(k, d))) ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || !all_at_least{Pre}(levels, k, floor_level))) ||
      (\result == ANISO_NULL_POINTER && (work == \null || (d > 0 && cov == \null) ||
                                         (k > 0 && (directions == \null || levels == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < ix(d, d, 0) + ix(d, k, 0) + d + 1) ||
      (not_finite_status(\result) && !(finite_variances{Pre}(levels, k, floor_level) &&
                                       all_finite{Pre}(directions, ix(d, k, 0)))) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances{Pre}(levels, k, floor_level)); */
ANISO_API aniso_status aniso_noise_dense(size_t d, size_t k, const double *directions,
                                         const double *levels, double floor_level, double *cov,
                                         double *work, size_t work_size);

/*@ assigns \nothing;
    ensures shape(m, k) ? \result == ix(k, m, 0) + 1 : \result == 0; */
ANISO_API size_t aniso_noise_draw_workspace(size_t m, size_t k);

/*@ requires directions == \null || \valid_read(directions + CELLS(k, d));
    requires levels == \null || \valid_read(levels + (0 .. k - 1));
    requires z_directions == \null || \valid_read(z_directions + CELLS(m, k));
    requires z_floor == \null || \valid_read(z_floor + CELLS(m, d));
    requires draws == \null || \valid(draws + CELLS(m, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(draws + CELLS(m, d), work + (0 .. work_size - 1), directions + CELLS(k, d));
    requires \separated(draws + CELLS(m, d), work + (0 .. work_size - 1), levels + (0 .. k - 1));
    requires \separated(draws + CELLS(m, d), work + (0 .. work_size - 1),
                        z_directions + CELLS(m, k));
    requires \separated(draws + CELLS(m, d), work + (0 .. work_size - 1), z_floor + CELLS(m, d));
    assigns draws[CELLS(m, d)], work[0 .. work_size - 1];
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(draws, ix(d, m, 0));
    ensures refusals: \let floors = floor_level > 0 ? ix(d, m, 0) : 0; \result == ANISO_OK ||
      (\result == ANISO_TOO_LARGE && !(shape(m, d) && shape(k, d) && shape(m, k))) ||
      (\result == ANISO_BAD_ARGUMENT && (k > d || !all_at_least{Pre}(levels, k, floor_level))) ||
      (\result == ANISO_NULL_POINTER && (work == \null ||
         (k > 0 && (directions == \null || levels == \null)) ||
         (ix(k, m, 0) > 0 && z_directions == \null) || (floors > 0 && z_floor == \null) ||
         (ix(d, m, 0) > 0 && draws == \null))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < ix(k, m, 0) + 1) ||
      (not_finite_status(\result) && !(finite_variances{Pre}(levels, k, floor_level) &&
         all_finite{Pre}(directions, ix(d, k, 0)) && all_finite{Pre}(z_directions, ix(k, m, 0)) &&
         all_finite{Pre}(z_floor, floors))) ||
      (\result == ANISO_INDEFINITE && !nonnegative_variances{Pre}(levels, k, floor_level)) ||
      (\result == ANISO_OVERFLOW && !(all_within{Pre}(directions, ix(d, k, 0), ANISO_MAX_NORMAL) &&
         all_within{Pre}(z_directions, ix(k, m, 0), ANISO_MAX_NORMAL) &&
         all_within{Pre}(z_floor, floors, ANISO_MAX_NORMAL))); */
ANISO_API aniso_status aniso_noise_draw(size_t m, size_t d, size_t k, const double *directions,
                                        const double *levels, double floor_level,
                                        const double *z_directions, const double *z_floor,
                                        double *draws, double *work, size_t work_size);

/*@ requires levels == \null || \valid_read(levels + (0 .. d - 1));
    requires z == \null || \valid_read(z + CELLS(m, d));
    requires draws == \null || \valid(draws + CELLS(m, d));
    requires \separated(draws + CELLS(m, d), levels + (0 .. d - 1));
    requires \separated(draws + CELLS(m, d), z + CELLS(m, d));
    assigns draws[CELLS(m, d)];
    ensures accepted: \result == ANISO_OK ==> all_at_least{Pre}(levels, d, 0.0);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(draws, ix(d, m, 0));
    ensures refusals: \result == ANISO_OK ||
      (\result == ANISO_TOO_LARGE && !shape(m, d)) ||
      (\result == ANISO_NULL_POINTER && ((d > 0 && levels == \null) ||
                                         (ix(d, m, 0) > 0 && (z == \null || draws == \null)))) ||
      (not_finite_status(\result) &&
       !(all_finite{Pre}(levels, d) && all_finite{Pre}(z, ix(d, m, 0)))) ||
      (\result == ANISO_INDEFINITE && !all_at_least{Pre}(levels, d, 0.0)) ||
      (\result == ANISO_OVERFLOW && !all_within{Pre}(z, ix(d, m, 0), ANISO_MAX_NORMAL)); */
ANISO_API aniso_status aniso_noise_draw_diagonal(size_t m, size_t d, const double *levels,
                                                 const double *z, double *draws);
