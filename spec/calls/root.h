/* What each call in aniso/root.h needs, writes and may refuse. Include it through that header. */

/*@ assigns \nothing;
    ensures order(d) ? \result == 3 * ix(d, d, 0) + 65 * d + 1 : \result == 0; */
ANISO_API size_t aniso_power_workspace(size_t d);

/*@ requires a == \null || \valid_read(a + CELLS(d, d));
    requires root == \null || \valid(root + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(a + CELLS(d, d), root + CELLS(d, d), work + (0 .. work_size - 1));
    assigns root[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> all_finite{Pre}(a, ix(d, d, 0)) &&
      nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(root, ix(d, d, 0));
    ensures refusals: \result == ANISO_OK || \result == ANISO_NOT_CONVERGED ||
      (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || (d > 0 && (a == \null || root == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 3 * ix(d, d, 0) + 65 * d + 1) ||
      (not_finite_status(\result) && !finite(tolerance)) ||
      (not_finite_status(\result) && !all_finite{Pre}(a, ix(d, d, 0))) ||
      (\result == ANISO_ASYMMETRIC && !nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d))) ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance_for(tolerance, d))); */
ANISO_API aniso_status aniso_sqrt(size_t d, const double *a, double tolerance, double *root,
                                  double *work, size_t work_size);

/*@ requires a == \null || \valid_read(a + CELLS(d, d));
    requires result == \null || \valid(result + CELLS(d, d));
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(a + CELLS(d, d), result + CELLS(d, d), work + (0 .. work_size - 1));
    assigns result[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> finite(power) && all_finite{Pre}(a, ix(d, d, 0)) &&
      nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0));
    ensures refusals: \result == ANISO_OK ||
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || (d > 0 && (a == \null || result == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 3 * ix(d, d, 0) + 65 * d + 1) ||
      (not_finite_status(\result) && !finite(tolerance)) ||
      (not_finite_status(\result) && !(finite(power) && all_finite{Pre}(a, ix(d, d, 0)))) ||
      (\result == ANISO_ASYMMETRIC && !nearly_symmetric{Pre}(a, d, tolerance_for(tolerance, d))) ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance_for(tolerance, d))); */
ANISO_API aniso_status aniso_power(size_t d, const double *a, double power, double tolerance,
                                   double *result, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures order(d) ? \result == 9 * ix(d, d, 0) + 82 * d + 1 : \result == 0; */
ANISO_API size_t aniso_distance_workspace(size_t d);

/*@ requires mean_p == \null || \valid_read(mean_p + (0 .. d - 1));
    requires mean_q == \null || \valid_read(mean_q + (0 .. d - 1));
    requires cov_p == \null || \valid_read(cov_p + CELLS(d, d));
    requires cov_q == \null || \valid_read(cov_q + CELLS(d, d));
    requires distance == \null || \valid(distance);
    requires work == \null || \valid(work + (0 .. work_size - 1));
    requires \separated(distance, work + (0 .. work_size - 1), cov_p + CELLS(d, d));
    requires \separated(distance, work + (0 .. work_size - 1), cov_q + CELLS(d, d));
    requires \separated(distance, work + (0 .. work_size - 1), mean_p + (0 .. d - 1));
    requires \separated(distance, work + (0 .. work_size - 1), mean_q + (0 .. d - 1));
    assigns *distance, work[0 .. work_size - 1];
    ensures untouched: \result != ANISO_OK ==> *distance == \old(*distance);
    ensures refusals: \let applied = tolerance_for(tolerance, d); \result == ANISO_OK ||
      \result == ANISO_NOT_CONVERGED || \result == ANISO_OVERFLOW ||
      (\result == ANISO_TOO_LARGE && !order(d)) ||
      (\result == ANISO_NULL_POINTER &&
       (work == \null || distance == \null || (d > 0 && (cov_p == \null || cov_q == \null)))) ||
      (\result == ANISO_WORKSPACE_TOO_SMALL && work_size < 9 * ix(d, d, 0) + 82 * d + 1) ||
      (not_finite_status(\result) && !finite(tolerance)) ||
      (not_finite_status(\result) &&
       !(all_finite{Pre}(cov_p, ix(d, d, 0)) && (mean_p == \null || all_finite{Pre}(mean_p, d)) &&
         all_finite{Pre}(cov_q, ix(d, d, 0)) && (mean_q == \null || all_finite{Pre}(mean_q, d)))) ||
      (\result == ANISO_ASYMMETRIC &&
       !(nearly_symmetric{Pre}(cov_p, d, applied) && nearly_symmetric{Pre}(cov_q, d, applied))) ||
      (\result == ANISO_INDEFINITE &&
       (indefinite_beyond(cov_p, d, applied) || indefinite_beyond(cov_q, d, applied))); */
ANISO_API aniso_status aniso_distance(size_t d, const double *mean_p, const double *cov_p,
                                      const double *mean_q, const double *cov_q, double tolerance,
                                      double *distance, double *work, size_t work_size);
