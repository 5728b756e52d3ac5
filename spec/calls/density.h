/* What each call in aniso/density.h needs, writes and may refuse. That header includes this. */

/*@ assigns \nothing;
    ensures order(d) ? \result == gaussian_size(d) : \result == 0; */
ANISO_API size_t aniso_gaussian_size(size_t d);

/*@ requires FACTOR_CALL(cov, gaussian, gaussian_size(d)) && NULL_OR_READABLE(mean, d);
    requires mean != \null ==> FINDING_BESIDE(finding, SPAN(mean, d)) &&
      \separated(SPAN(mean, d), SPAN(gaussian, gaussian_size(d)), SPAN(work, work_size));
    assigns *SPAN(gaussian, gaussian_size(d)), *finding, *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==>
      order(d) && all_finite{Pre}(cov, ix(d, d, 0)) && finite_mean{Pre}(mean, d);
    ensures cause: \result != ANISO_OK ==> (\result == ANISO_NULL_POINTER && gaussian == \null) ||
      (not_finite_status(\result) && !finite_mean{Pre}(mean, d)) ||
      factor_refused{Pre}(\result, d, cov, precision, tolerance, work, work_size);
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(gaussian, gaussian_size(d)); */
ANISO_API aniso_status aniso_gaussian_fit(size_t d, const double *mean, const double *cov,
                                          aniso_precision precision, double tolerance,
                                          double *gaussian, aniso_finding *finding, double *work,
                                          size_t work_size);

/*@ assigns \nothing;
    ensures order(d) && shape(n, d) ? \result == gaussian_work(n, d) : \result == 0; */
ANISO_API size_t aniso_gaussian_workspace(size_t n, size_t d);

/*@ requires GAUSSIAN_CALL(normals, draws, ix(d, n, 0));
    assigns *SPAN(draws, ix(d, n, 0)), *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> gaussian_accepted{Pre}(n, d, gaussian, normals);
    ensures cause: \result != ANISO_OK ==>
      gaussian_refused{Pre}(\result, n, d, gaussian, normals, draws, ix(d, n, 0),
                            work, work_size) ||
      (\result == ANISO_OVERFLOW && draw_overflows{Pre}(gaussian, normals, n, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(draws, ix(d, n, 0)); */
ANISO_API aniso_status aniso_gaussian_draw(size_t n, size_t d, const double *gaussian,
                                           const double *normals, double *draws, double *work,
                                           size_t work_size);

/*@ requires GAUSSIAN_CALL(x, white, ix(d, n, 0));
    assigns *SPAN(white, ix(d, n, 0)), *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> gaussian_accepted{Pre}(n, d, gaussian, x);
    ensures cause: \result != ANISO_OK ==>
      gaussian_refused{Pre}(\result, n, d, gaussian, x, white, ix(d, n, 0),
                            work, work_size) ||
      (\result == ANISO_OVERFLOW && whitening_overflows{Pre}(gaussian, x, n, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(white, ix(d, n, 0)); */
ANISO_API aniso_status aniso_gaussian_whiten(size_t n, size_t d, const double *gaussian,
                                             const double *x, double *white, double *work,
                                             size_t work_size);

/*@ requires GAUSSIAN_CALL(x, distances, n);
    assigns *SPAN(distances, n), *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> gaussian_accepted{Pre}(n, d, gaussian, x);
    ensures cause: \result != ANISO_OK ==>
      gaussian_refused{Pre}(\result, n, d, gaussian, x, distances, n,
                            work, work_size) ||
      (\result == ANISO_OVERFLOW && square_overflows{Pre}(gaussian, x, n, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(distances, n); */
ANISO_API aniso_status aniso_gaussian_mahalanobis(size_t n, size_t d, const double *gaussian,
                                                  const double *x, double *distances, double *work,
                                                  size_t work_size);

/*@ requires GAUSSIAN_CALL(x, log_densities, n);
    assigns *SPAN(log_densities, n), *SPAN(work, work_size);
    ensures accepted: \result == ANISO_OK ==> gaussian_accepted{Pre}(n, d, gaussian, x);
    ensures cause: \result != ANISO_OK ==>
      gaussian_refused{Pre}(\result, n, d, gaussian, x, log_densities, n,
                            work, work_size) ||
      (\result == ANISO_OVERFLOW && square_overflows{Pre}(gaussian, x, n, d));
    ensures untouched: \result != ANISO_OK ==> unchanged{Pre, Post}(log_densities, n); */
ANISO_API aniso_status aniso_gaussian_log_density(size_t n, size_t d, const double *gaussian,
                                                  const double *x, double *log_densities,
                                                  double *work, size_t work_size);
