/* What each call in aniso/factor.h needs, writes and may refuse. That header includes this. */

/*@ assigns \nothing;
    ensures order(d) ? \result == factor_work(d) : \result == 0; */
ANISO_API size_t aniso_factor_workspace(size_t d);

/*@ requires FACTOR_CALL(a, l, ix(d, d, 0));
    assigns *SPAN(l, ix(d, d, 0)), *finding, *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> order(d) && all_finite{Pre}(a, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NULL_POINTER && missing(l, d)) ||
      factor_refused{Pre}(\result, d, a, precision, tolerance, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(l, ix(d, d, 0)); */
ANISO_API aniso_status aniso_cholesky_factor(size_t d, const double *a, aniso_precision precision,
                                             double tolerance, double *l, aniso_finding *finding,
                                             double *work, size_t work_size);

/*@ requires FACTOR_CALL(a, log_determinant, 1);
    assigns *SPAN(log_determinant, 1), *finding, *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> order(d) && all_finite{Pre}(a, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==>
      (\result == ANISO_NULL_POINTER && log_determinant == \null) ||
      factor_refused{Pre}(\result, d, a, precision, tolerance, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(log_determinant, 1); */
ANISO_API aniso_status aniso_log_determinant(size_t d, const double *a, aniso_precision precision,
                                             double tolerance, double *log_determinant,
                                             aniso_finding *finding, double *work,
                                             size_t work_size);

/*@ requires FACTOR_CALL(a, r, ix(d, d, 0));
    assigns *SPAN(r, ix(d, d, 0)), *finding, *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> order(d) && all_finite{Pre}(a, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NULL_POINTER && missing(r, d)) ||
      factor_refused{Pre}(\result, d, a, precision, tolerance, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(r, ix(d, d, 0)); */
ANISO_API aniso_status aniso_correlation(size_t d, const double *a, aniso_precision precision,
                                         double tolerance, double *r, aniso_finding *finding,
                                         double *work, size_t work_size);
