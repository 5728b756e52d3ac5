#include "kernels/spectrum/find.h"

#include "kernels/spectrum/offset.h"
#include "kernels/spectrum/report.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/spectrum/covariance.acsl"
#include "proofs/lemmas/spectrum/offset.acsl"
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

/*@ requires \valid_read(SPAN(eigenvalues, count)) && descending(eigenvalues, count) && divisor > 0;
    assigns \nothing; */
static bool falls_short(size_t count, const double *eigenvalues, double trace, double divisor,
                        double unit, double rounding, double dropped) {
  return aniso_check_eigenvalues(count, eigenvalues, trace, divisor, unit, rounding, dropped) ==
         ANISO_NOT_CONVERGED;
}

/* Nearly dependent pivots can pass on so much noise that real variance is dropped with it. The
   wary route keeps that noise too, so the rank stays unless the trace demands more. */
/*@ requires ARE_SAMPLES && is_route(route, n, d, m) && divisor > 0 && route.converged;
    requires route.refined ==> size >= fine_room(m, d);
    requires \valid(SPAN(eigenvalues, m)) && \valid(SPAN(room, size));
    requires APART(eigenvalues, m, room, size);
    requires descending(eigenvalues, route.count) && (k > 0 ==> LEFT_VECTORS(route));
    assigns *SPAN(eigenvalues, m), *SPAN(room, size);
    ensures route: is_route(\result, n, d, m) && \result.refined == route.refined;
    ensures trace: \result.gain == route.gain && \result.trace == route.trace;
    ensures sorted: \result.converged ==> descending(eigenvalues, \result.count);
    ensures vectors: k > 0 ==> LEFT_VECTORS(\result); */
static spectrum_route keep_the_trace(size_t n, size_t d, size_t m, samples x, spectrum_route route,
                                     double divisor, double unit, double dropped,
                                     double *eigenvalues, double *room)
/*@ ghost (size_t k, size_t size, framed_tables g) */ {
  double rounding = aniso_spectrum_rounding(n, d);
  size_t count = route.count;
  if (route.steps == 0 ||
      !falls_short(count, eigenvalues, route.trace, divisor, unit, rounding, dropped))
    return route;
  spectrum_route wary = aniso_wary_route(n, d, m, x, route, eigenvalues, room);
  bool suffices = wary.converged && count < wary.count &&
                  !falls_short(count, eigenvalues, route.trace, divisor, unit, rounding, dropped);
  return (spectrum_route){wary.converged, true,       suffices ? count : wary.count,
                          wary.steps,     wary.scale, wary.gain,
                          wary.trace};
}

#define SQUARED_MEAN squared_mean{Pre}(VIEW(x), n, d)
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
  double squares = aniso_squared_centre(d, room);
  //@ assert centre: squares == centre_in_frame(SQUARED_MEAN, scale);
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
  double offset = aniso_offset_ratio(n, squares, route.gain, route.trace);
  /*@ assert in_frame: frames_offset(offset, TRACE, n, SQUARED_MEAN, table_trace(g.scatter, d),
                                     n - ddof, scale, route.scale, route.gain); */
  //@ assert offset: offset == offset_ratio(n, SQUARED_MEAN, n - ddof, TRACE);
  double dropped = aniso_spectrum_dropped(precision, tolerance, offset);
  route = keep_the_trace(n, d, m, x, route, divisor, unit, dropped, work, room)
      /*@ ghost (k, size, g) */;
  //@ assert same_values: unchanged{Pre, Here}(values, m);
  //@ assert same_directions: unchanged{Pre, Here}(directions, ix(d, k, 0));
  if (!route.converged) return ANISO_NOT_CONVERGED;
  aniso_status status = aniso_report_route(n, d, m, x, route, work, divisor, unit, dropped, k,
                                           tolerance, values, directions, rank, room, size)
      /*@ ghost (g) */;
  //@ assert last: work[needed - 1] == room[size];
  //@ assert fine: route.refined ==> tolerance < coarse_tolerance(n, d);
  //@ assert whole: tolerance < coarse_tolerance(n, d) ==> needed == spectrum_work(n, d, k);
  /*@ assert cell: was_refined(work, n, d, k, tolerance) <==>
        tolerance < coarse_tolerance(n, d) && !is_zero(room[size]); */
  //@ assert noted: status == ANISO_OK && k > 0 ==> (is_zero(room[size]) <==> !route.refined);
  /*@ assert mark: status == ANISO_OK && k > 0 ==>
        (was_refined(work, n, d, k, tolerance) <==> route.refined); */
  /*@ assert pairs: status == ANISO_OK ==> spectrum_pairs{Pre, Here}(
        values, directions, smaller_side(k, *rank), VIEW(x), n, d, ddof, work, k, tolerance); */
  /*@ assert sum: status == ANISO_OK ==>
        sums_to_trace(value_sum(values, m), TRACE, spectrum_rounding(n, d), dropped); */
  return status;
}
