/* What each call in aniso/root_error.h needs, writes and may refuse. That header includes this. */

/*@ assigns \nothing;
    ensures order(d) ? \result == least_work(d) : \result == 0; */
ANISO_API size_t aniso_least_eigenvalue_workspace(size_t d);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && (least == \null || \valid(least));
    requires NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), least, SPAN(work, work_size));
    assigns *least, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> all_finite{Pre}(a, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NO_BOUND ||
      square_refused{Pre}(\result, d, a, work, work_size, least_work(d)) ||
      (\result == ANISO_NULL_POINTER && least == \null);
    ensures untouched: \result != ANISO_OK ==> *least == \old(*least); */
ANISO_API aniso_status aniso_least_eigenvalue(size_t d, const double *a, double *least,
                                              double *work, size_t work_size);

/*@ assigns \nothing;
    ensures order(d) ? \result == root_error_work(d) : \result == 0; */
ANISO_API size_t aniso_root_error_workspace(size_t d);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_READABLE(root, ix(d, d, 0));
    requires (error == \null || \valid(error)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), error, SPAN(work, work_size));
    requires \separated(SQUARE(root, d), error, SPAN(work, work_size));
    assigns *error, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==>
      all_finite{Pre}(a, ix(d, d, 0)) && all_finite{Pre}(root, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==> \result == ANISO_NO_BOUND ||
      square_refused{Pre}(\result, d, a, work, work_size, root_error_work(d)) ||
      square_refused{Pre}(\result, d, root, work, work_size, root_error_work(d)) ||
      (\result == ANISO_NULL_POINTER && error == \null);
    ensures untouched: \result != ANISO_OK ==> *error == \old(*error); */
ANISO_API aniso_status aniso_root_error(size_t d, const double *a, const double *root,
                                        double *error, double *work, size_t work_size);
