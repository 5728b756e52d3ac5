/* A stream in the format that aniso/stream.h documents. Format 1 is a header and then the summary
   itself, so a new layout of the summary must be converted here. */
#include "aniso/stream.h"
#include "kernels/common/arrays.h"
#include "kernels/common/guards.h"
#include "kernels/common/misuse.h"
#include "kernels/covariance/checksum.h"
#include "kernels/covariance/summary.h"
#ifdef __FRAMAC__
#define CONCLUSIONS_ONLY
#include "proofs/lemmas/covariance/copied_stream.acsl"
#endif

enum { AT_SIGNATURE, AT_FORMAT, AT_DIMENSION, AT_CHECKSUM, HEADER };
#define SIGNATURE 418464232303.0
#define FORMAT 1.0

/* No count of rows takes a scaled sum this far, and below it no merge overflows. */
#define LARGEST_SUM 0x1p128
/* What rounding and underflow may add to a sum that an inequality bounds. */
#define SLACK (1 + 0x1p-10)
#define UNDERFLOW 0x1p-500

size_t aniso_stream_export_size(size_t d) { return order_fits(d) ? HEADER + summary_size(d) : 0; }

aniso_status aniso_stream_export(size_t d, const double *state, double *stored) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!state || !stored) return ANISO_NULL_POINTER;
  size_t size = summary_size(d);
  aniso_status status = check_dimension(d, state);
  status = unless_overlapping(status, state, size, stored, HEADER + size);
  if (status != ANISO_OK) return status;
  double *summary = stored + HEADER;
  aniso_copy(size, state, summary);
  DIMENSION(summary) = 0;
  stored[AT_SIGNATURE] = SIGNATURE;
  stored[AT_FORMAT] = FORMAT;
  stored[AT_DIMENSION] = (double)d;
  stored[AT_CHECKSUM] = aniso_checksum(size, summary);
  //@ assert copied: stream_copied{Pre, Here}(state, summary, d);
  return ANISO_OK;
}

/*@ requires NULL_OR_READABLE(stored, count);
    assigns \nothing;
    ensures accepted: \result == ANISO_OK ==> stored != \null && known_format(stored, count);
    ensures cause: \result != ANISO_OK ==> format_refused(\result, stored, count); */
static aniso_status check_format(size_t count, const double *stored) {
  if (is_missing(stored, count)) return ANISO_NULL_POINTER;
  bool known = count >= HEADER && stored[AT_SIGNATURE] == SIGNATURE && stored[AT_FORMAT] == FORMAT;
  return known ? ANISO_OK : ANISO_UNKNOWN_FORMAT;
}

aniso_status aniso_stream_stored_dimension(size_t count, const double *stored, size_t *d) {
  if (!d) return ANISO_NULL_POINTER;
  aniso_status status = check_format(count, stored);
  if (status != ANISO_OK) return status;
  double claimed = stored[AT_DIMENSION];
  if (!(claimed >= 0 && claimed <= ANISO_MAX_ORDER)) return ANISO_DAMAGED;
  size_t found = (size_t)claimed;
  //@ assert whole: \forall integer m; is_same(claimed, m) ==> m == found;
  if ((double)found != claimed || count != aniso_stream_export_size(found)) return ANISO_DAMAGED;
  *d = found;
  return ANISO_OK;
}

/* Whether row i of the scatter obeys the inequality of Cauchy and Schwarz, and ends in zeros. */
/*@ requires order(d) && i < d && \valid_read(SQUARE(scatter, d));
    assigns \nothing; */
static bool row_is_possible(size_t d, size_t i, const double *scatter) {
  double square = scatter[idx(d, d, i, i)];
  if (square < 0 || square > LARGEST_SUM) return false;
  /*@ loop invariant 0 <= j <= d;
      loop assigns j;
      loop variant d - j; */
  for (size_t j = 0; j < d; j++) {
    double cell = scatter[idx(d, d, i, j)];
    if (j > i && cell != 0) return false;
    if (j < i && cell * cell > SLACK * square * scatter[idx(d, d, j, j)] + UNDERFLOW) return false;
  }
  return true;
}

/* Whether some rows may have this summary. */
/*@ requires order(d) && \valid_read(SPAN(summary, stream_size(d)));
    assigns \nothing;
    ensures \result ==> is_stream(summary); */
static bool is_possible(size_t d, const double *summary) {
  size_t size = summary_size(d);
  if (aniso_check_finite(size, summary) != ANISO_OK || DIMENSION(summary) != 0) return false;
  double total = TOTAL(summary), pairs = PAIRS(summary);
  if (ROOT_UNIT(summary) <= 0) {
    return ROOT_UNIT(summary) == 0 && total == 0 && aniso_largest_magnitude(size, summary) == 0;
  }
  /* The unit of weight is at most the heaviest row's weight. */
  if (total < 1 || total > LARGEST_SUM || pairs < 0 || pairs > SLACK * total * total) return false;
  /*@ loop invariant 0 <= i <= d;
      loop assigns i;
      loop variant d - i; */
  for (size_t i = 0; i < d; i++) {
    double centre = CENTRE(summary)[i], residual = RESIDUAL(summary, d)[i];
    if (!is_finite(4 * (centre + residual)) || !is_finite(2 * centre)) return false;
    if (UNIT(summary, d)[i] <= 0 || !row_is_possible(d, i, SCATTER(summary, d))) return false;
  }
  return true;
}

aniso_status aniso_stream_import(size_t d, size_t count, const double *stored, double *state) {
  if (!order_fits(d)) return ANISO_TOO_LARGE;
  if (!state) return ANISO_NULL_POINTER;
  size_t found = 0, size = summary_size(d);
  aniso_status status = aniso_stream_stored_dimension(count, stored, &found);
  if (status == ANISO_OK && found != d) return ANISO_OTHER_DIMENSION;
  status = unless_overlapping(status, stored, count, state, size);
  if (status != ANISO_OK) return status;
  const double *summary = stored + HEADER;
  if (stored[AT_CHECKSUM] != aniso_checksum(size, summary)) return ANISO_DAMAGED;
  if (!is_possible(d, summary)) return ANISO_DAMAGED;
  aniso_copy(size, summary, state);
  DIMENSION(state) = (double)d;
  //@ assert copied: stream_copied{Pre, Here}(summary, state, d);
  return ANISO_OK;
}
