/* What each call in aniso/precision.h needs, writes and may refuse. That header includes this. */

/*@ assigns \nothing;
    ensures order(d) ? \result == inspect_work(d) : \result == 0; */
ANISO_API size_t aniso_inspect_workspace(size_t d);

/*@ requires NULL_OR_READABLE(a, ix(d, d, 0)) && NULL_OR_WRITABLE(work, work_size);
    requires \separated(SQUARE(a, d), SPAN(work, work_size));
    requires FINDING_BESIDE(finding, \union(SQUARE(a, d), SPAN(work, work_size)));
    assigns *finding, work[0 .. work_size - 1];
    ensures accepted: \result == ANISO_OK ==> order(d) && !missing(a, d) && work != \null &&
      work_size >= inspect_work(d) && all_finite{Pre}(a, ix(d, d, 0));
    ensures cause: \result != ANISO_OK ==>
      square_refused{Pre}(\result, d, a, work, work_size, inspect_work(d)) ||
      (\result == ANISO_BAD_ARGUMENT && !is_precision(precision)) ||
      not_admitted{Pre}(\result, a, d, ANISO_DEFAULT_TOLERANCE); */
ANISO_API aniso_status aniso_inspect(size_t d, const double *a, aniso_precision precision,
                                     aniso_finding *finding, double *work, size_t work_size);
