/* What each call in aniso/root.h needs, writes and may refuse. That header includes this. */

/*@ assigns \nothing;
    ensures order(d) ? \result == power_work(d) : \result == 0; */
ANISO_API size_t aniso_power_workspace(size_t d);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_WRITABLE(root, ix(d, d, 0));
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), SQUARE(root, d), SPAN(work, work_size));
    assigns root[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> all_finite{Pre}(a, ix(d, d, 0)) &&
      (tolerance >= 0 ==> nearly_symmetric{Pre}(a, d, tolerance));
    ensures cause: \result != ANISO_OK ==>
      matrix_refused{Pre}(\result, d, a, tolerance, root, work, work_size, power_work(d)) ||
      not_admitted{Pre}(\result, a, d, tolerance) ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance_for(tolerance, d)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(root, ix(d, d, 0)); */
ANISO_API aniso_status aniso_sqrt(size_t d, const double *a, double tolerance, double *root,
                                  double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_WRITABLE(root, ix(d, d, 0));
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), SQUARE(root, d), SPAN(work, work_size));
    requires FINDING_BESIDE(finding, \union(SQUARE(a, d), SQUARE(root, d), SPAN(work, work_size)));
    assigns root[CELLS(d, d)], work[0 .. work_size - 1], *finding;
    ensures accepted: \result == ANISO_OK ==> all_finite{Pre}(a, ix(d, d, 0)) &&
      (tolerance >= 0 ==> nearly_symmetric{Pre}(a, d, tolerance));
    ensures cause: \result != ANISO_OK ==>
      matrix_refused{Pre}(\result, d, a, tolerance, root, work, work_size, power_work(d)) ||
      (\result == ANISO_BAD_ARGUMENT && !is_precision(precision)) ||
      not_admitted{Pre}(\result, a, d, tolerance) ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance_for(tolerance, d)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(root, ix(d, d, 0)); */
ANISO_API aniso_status aniso_sqrt_rounded(size_t d, const double *a, aniso_precision precision,
                                          double tolerance, double *root, aniso_finding *finding,
                                          double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_WRITABLE(result, ix(d, d, 0));
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), SQUARE(result, d), SPAN(work, work_size));
    assigns result[CELLS(d, d)], work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> finite(power) && all_finite{Pre}(a, ix(d, d, 0)) &&
      (tolerance >= 0 ==> nearly_symmetric{Pre}(a, d, tolerance));
    ensures cause: \result != ANISO_OK ==>
      matrix_refused{Pre}(\result, d, a, tolerance, result, work, work_size, power_work(d)) ||
      (not_finite_status(\result) && !finite(power)) || \result == ANISO_OVERFLOW ||
      not_admitted{Pre}(\result, a, d, tolerance) ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance_for(tolerance, d)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
ANISO_API aniso_status aniso_power(size_t d, const double *a, double power, double tolerance,
                                   double *result, double *work, size_t work_size);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_WRITABLE(result, ix(d, d, 0));
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), SQUARE(result, d), SPAN(work, work_size));
    requires FINDING_BESIDE(finding, \union(SQUARE(a, d), SQUARE(result, d), SPAN(work, work_size)));
    assigns result[CELLS(d, d)], work[0 .. work_size - 1], *finding;
    ensures accepted: \result == ANISO_OK ==> finite(power) && all_finite{Pre}(a, ix(d, d, 0)) &&
      (tolerance >= 0 ==> nearly_symmetric{Pre}(a, d, tolerance));
    ensures cause: \result != ANISO_OK ==>
      matrix_refused{Pre}(\result, d, a, tolerance, result, work, work_size, power_work(d)) ||
      (\result == ANISO_BAD_ARGUMENT && !is_precision(precision)) ||
      (not_finite_status(\result) && !finite(power)) || \result == ANISO_OVERFLOW ||
      not_admitted{Pre}(\result, a, d, tolerance) ||
      (\result == ANISO_INDEFINITE && indefinite_beyond(a, d, tolerance_for(tolerance, d)));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(result, ix(d, d, 0)); */
ANISO_API aniso_status aniso_power_rounded(size_t d, const double *a, aniso_precision precision,
                                           double power, double tolerance, double *result,
                                           aniso_finding *finding, double *work, size_t work_size);

/*@ assigns \nothing;
    ensures order(d) ? \result == distance_work(d) : \result == 0; */
ANISO_API size_t aniso_distance_workspace(size_t d);

/*@ requires PAIR_CALL(distance);
    assigns *distance, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> pair_accepted{Pre}(d, mean_p, cov_p, mean_q, cov_q,
      tolerance, distance, work, work_size, distance_work(d));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW ||
      pair_refused{Pre}(\result, d, mean_p, cov_p, mean_q, cov_q, tolerance, distance, work,
                        work_size, distance_work(d)) ||
      not_admitted{Pre}(\result, cov_p, d, tolerance) ||
      not_admitted{Pre}(\result, cov_q, d, tolerance) ||
      (\result == ANISO_INDEFINITE && (indefinite_beyond(cov_p, d, tolerance_for(tolerance, d)) ||
                                       indefinite_beyond(cov_q, d, tolerance_for(tolerance, d))));
    ensures untouched: \result != ANISO_OK ==> *distance == \old(*distance); */
ANISO_API aniso_status aniso_distance(size_t d, const double *mean_p, const double *cov_p,
                                      const double *mean_q, const double *cov_q, double tolerance,
                                      double *distance, double *work, size_t work_size);

/*@ requires PAIR_CALL(distance);
    requires FINDINGS_BESIDE(\union(distance, SPAN(work, work_size),
                                    PAIR_CELLS(d, mean_p, cov_p, mean_q, cov_q)));
    assigns *distance, work[0 .. work_size - 1], *finding_p, *finding_q;
    ensures accepted: \result == ANISO_OK ==> pair_accepted{Pre}(d, mean_p, cov_p, mean_q, cov_q,
      tolerance, distance, work, work_size, distance_work(d));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_OVERFLOW ||
      pair_refused{Pre}(\result, d, mean_p, cov_p, mean_q, cov_q, tolerance, distance, work,
                        work_size, distance_work(d)) ||
      (\result == ANISO_BAD_ARGUMENT && !(is_precision(precision_p) && is_precision(precision_q))) ||
      not_admitted{Pre}(\result, cov_p, d, tolerance) ||
      not_admitted{Pre}(\result, cov_q, d, tolerance) ||
      (\result == ANISO_INDEFINITE && (indefinite_beyond(cov_p, d, tolerance_for(tolerance, d)) ||
                                       indefinite_beyond(cov_q, d, tolerance_for(tolerance, d))));
    ensures untouched: \result != ANISO_OK ==> *distance == \old(*distance); */
ANISO_API aniso_status aniso_distance_rounded(size_t d, const double *mean_p, const double *cov_p,
                                              aniso_precision precision_p, const double *mean_q,
                                              const double *cov_q, aniso_precision precision_q,
                                              double tolerance, double *distance,
                                              aniso_finding *finding_p, aniso_finding *finding_q,
                                              double *work, size_t work_size);
