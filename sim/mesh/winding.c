#include "sim/mesh/winding.h"

// A face's winding, relative to the first face of its piece.
enum { UNSEEN = 0, ALIKE = 1, OPPOSED = -1 };

// Lists the piece that `seed` is in and returns its size. Neighbours agree when they run along
// their common edge in opposite directions. Each face is decided once, so a piece with only one
// side, such as a Moebius strip, is left with a seam where the flood meets itself.
static uint32_t flood_piece(const edge_table *edges, const uint32_t *faces, uint32_t seed,
                            int *sense, uint32_t *piece)
{
    uint32_t count = 0;
    piece[count++] = seed;
    sense[seed] = ALIKE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t face = piece[i];
        for (uint32_t side = 3 * face; side < 3 * face + 3; side++) {
            const uint32_t twin = side_twin(edges, side);
            if (twin == NO_SIDE || sense[twin / 3] != UNSEEN)
                continue;
            const bool agree = faces[side_start(side)] == faces[side_end(twin)];
            sense[twin / 3] = agree ? sense[face] : -sense[face];
            piece[count++] = twin / 3;
        }
    }
    return count;
}

const bool *winding_find_reversed(const edge_table *edges, const uint32_t *faces,
                                  uint32_t face_count, pool *memory)
{
    bool *reversed = POOL_NEW(memory, bool, face_count);
    int *sense = POOL_NEW(memory, int, face_count);
    uint32_t *piece = POOL_NEW(memory, uint32_t, face_count);
    for (uint32_t seed = 0; !memory->failed && seed < face_count; seed++) {
        const uint32_t count =
            sense[seed] == UNSEEN ? flood_piece(edges, faces, seed, sense, piece) : 0;
        int64_t vote = 0;
        for (uint32_t i = 0; i < count; i++)
            vote += sense[piece[i]];
        for (uint32_t i = 0; i < count; i++)
            reversed[piece[i]] = sense[piece[i]] == (vote >= 0 ? OPPOSED : ALIKE);
    }
    return memory->failed ? NULL : reversed;
}
