#include "kernels/spectrum/find.h"

#include "kernels/spectrum/report.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/covariance.acsl"
#include "proofs/theorems/found.h"
#endif

/*@ requires MAY_ROUTE(size) && 1 + m + size == spectrum_work_at(tolerance, n, d, k);
    assigns *SPAN(eigenvalues, m), *SPAN(room, size);
    ensures route: is_route(\result, n, d, m);
    ensures coarse: tolerance >= coarse_tolerance(n, d) ==> !\result.refined;
    ensures trace: has_trace(\result, scale, table_trace(g.scatter, d));
    ensures sorted: \result.converged ==> descending(eigenvalues, \result.count);
    ensures vectors: \result.converged && k > 0 ==> LEFT_VECTORS(\result); */
static spectrum_route take_route(size_t n, size_t d, size_t m, samples x, double scale,
                                 double precision, size_t k, size_t leading, double tolerance,
                                 double *eigenvalues, double *room, size_t size)
/*@ ghost (framed_tables g) */ {
  if (is_coarse_tolerance(tolerance, n, d))
    return aniso_coarse_route(n, d, m, x, scale, k > 0, false, eigenvalues, room, size)
        /*@ ghost (g) */;
  double stored = precision > DOUBLE_PRECISION ? precision : DOUBLE_PRECISION;
  size_t wanted = leading > k ? leading : k;
  size_t enough = tolerance < 0 && leading > 0 && wanted < m ? wanted + 1 : m;
  return aniso_fine_route(n, d, m, x, scale, tolerance < 0 ? stored : 0, enough, k > 0, eigenvalues,
                          room) /*@ ghost (g) */;
}

#define FACTOR frame_factor(n - ddof, scale)

aniso_status aniso_find_spectrum(size_t n, size_t d, size_t m, samples x, double precision,
                                 size_t ddof, size_t k, size_t leading, double tolerance,
                                 double *values, double *directions, size_t *rank, double *work,
                                 size_t needed) {
  double *room = work + m;
  size_t size = needed - m - 1;
  double scale = aniso_survey_frame(n, d, x, room);
  //@ ghost framed_tables g = tables_of(n, d, x.doubles, x.floats, x.stride, room);
  //@ assert framed: frames_samples{Pre, Here}(g, room, scale, VIEW(x), n, d, ddof);
  //@ assert scatter: is_scatter{Pre}(g.scatter, FACTOR, VIEW(x), n, d, ddof);
  spectrum_route route = take_route(n, d, m, x, scale, precision, k, leading, tolerance, work, room,
                                    size) /*@ ghost (g) */;
  //@ assert values: unchanged{Pre, Here}(values, m);
  //@ assert directions: unchanged{Pre, Here}(directions, ix(d, k, 0));
  if (!route.converged) return ANISO_NOT_CONVERGED;
  double divisor = (double)(n - ddof) * (QUARTER * QUARTER), unit = 1 / route.scale;
  //@ assert undoes_frame(divisor, unit, n - ddof, route.gain, scale, route.scale);
  //@ assert positive: divisor > 0;
  //@ assert gain: UNSCALED(route.gain) == FACTOR;
  //@ assert total: TRACE == product_of(FACTOR, table_trace(g.scatter, d));
  //@ assert trace: UNSCALED(route.trace) == TRACE;
  double dropped = aniso_spectrum_dropped(n, d, precision, tolerance);
  aniso_status status = aniso_report_route(n, d, m, x, route, work, divisor, unit, dropped, k,
                                           tolerance, values, directions, rank, room, size)
      /*@ ghost (g) */;
  /*@ assert mark: status == ANISO_OK && k > 0 ==>
        (was_refined(work, n, d, k, tolerance) <==> route.refined); */
  return status;
}
