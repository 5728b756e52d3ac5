/* A stream comes back from its export. */
#include "aniso/stream.h"

/*@ requires order(d) && is_stream(state) && made_for(state, d);
    requires \valid_read(SPAN(state, stream_size(d))) && \valid(SPAN(restored, stream_size(d)));
    requires \valid(SPAN(stored, stored_size(d)));
    requires APART(stored, stored_size(d), state, stream_size(d));
    requires APART(stored, stored_size(d), restored, stream_size(d));
    assigns stored[0 .. stored_size(d) - 1], restored[0 .. stream_size(d) - 1];
    ensures restored: \result == ANISO_OK ==>
      is_stream(restored) && made_for(restored, d) && same_sums{Pre, Post}(state, restored, d);
    ensures cause: \result != ANISO_OK ==> \result == ANISO_DAMAGED; */
aniso_status import_undoes_export(size_t d, const double *state, double *stored, double *restored) {
  aniso_stream_export(d, state, stored);
  return aniso_stream_import(d, aniso_stream_export_size(d), stored, restored);
}
