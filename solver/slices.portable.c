#include "solver/system.h"

// The centres are from the piece's first, so that floats will do.
PASS(start_slices)
{
    const linear_system *s = CONTEXT(linear_system);
    const uint32_t used = s->pieces[s->piece_count - 1].slices.end;
    FOR_EACH (slice, span_of(GROUP, CHUNK, s->slices)) {
        real_set(s->slice_scalars, (size_t)slice * SLICE_FIELDS + SLICE_ALPHA, 1);
        real_set(s->slice_scalars, (size_t)slice * SLICE_FIELDS + SLICE_DONE, slice >= used);
        const uint32_t first = s->pieces[s->slice_piece[slice]].slices.first;
        if (!s->tree_centres.data)
            continue;
        for (size_t axis = 0; slice < used && axis < 3; axis++)
            real_set(s->tree_centres, (size_t)4 * slice + axis,
                     s->centres[slice][axis] - s->centres[first][axis]);
        real_set(s->tree_centres, (size_t)4 * slice + 3, slice < used ? slice - first : 0);
    }
}
