// Orients faces by flood fill, so that neighbours agree on which side is the front.
#pragma once

#include "sim/mesh/edges.h"

// Flags the faces to reverse: the fewer, in each piece. NULL if there is no memory.
const bool *winding_find_reversed(const edge_table *edges, const uint32_t *faces,
                                  uint32_t face_count, pool *memory);

// `corners` may be NULL.
static inline void reverse_face(uint32_t *corners, size_t face)
{
    if (corners) {
        const uint32_t second = corners[3 * face + 1];
        corners[3 * face + 1] = corners[3 * face + 2];
        corners[3 * face + 2] = second;
    }
}
