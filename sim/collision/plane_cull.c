#include "sim/collision/plane_cull.h"

// The lists are short, so the narrowest vectors suit them best on any processor.
#define WIDE_BYTES 16
#define REAL_BYTES 4
#include "sim/collision/plane_bound.h"

INLINE wide bound_pairs(const patch_kdop *p, uint32_t points[4][LANES], bool edges)
{
    wide3 from[4], to[4];
    for (int k = 0; k < 4; k++) {
        from[k] = gather(p->from, points[k]).xyz;
        to[k] = gather(p->to, points[k]).xyz;
    }
    return least_distance(from, to, edges);
}

INLINE double cull(const patch_kdop *p, const kdop_overlap *s, feature own, float reach,
                   float margin, feature_pair *pairs, float *rooms, uint32_t *listed)
{
    const uint32_t count = *listed;
    wide least = splat(INFINITY);
    const feature other = (feature)(FACE - own);
    const uint32_t own_first = own == FACE; // the vertex goes before the face
    const uint32_t other_first = own == FACE ? 0 : own + 1;
    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        feature_pair batch[LANES];
        uint32_t points[4][LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            batch[lane] = pairs[first + lane < count ? first + lane : first];
            for (uint32_t k = 0; k <= own; k++) {
                points[own_first + k][lane] =
                    feature_corner(p->patch.shape, own, batch[lane].own, k);
            }
            for (uint32_t k = 0; k <= other; k++) {
                points[other_first + k][lane] =
                    PATCH_CORNERS + feature_corner(s->shape, other, batch[lane].other, k);
            }
        }
        const wide room = bound_pairs(p, points, own == EDGE) - reach;
        const wide_mask dropped = room > margin;
        least = wide_min(least, pick(dropped, room, splat(INFINITY)));
        const wide left = pick(room > 0, room, splat(0));
        for (uint32_t lane = 0; lane < LANES; lane++) {
            pairs[kept] = batch[lane];
            rooms[kept] = left[lane];
            kept += (first + lane < count) & !dropped[lane];
        }
    }
    *listed = kept;
    return min_d(min_d(least[0], least[1]), min_d(least[2], least[3]));
}

double plane_cull_pairs(const patch_kdop *p, const kdop_overlap *s, pairing kinds, double reach,
                        float margin, feature_pair *pairs, float *rooms, uint32_t *count)
{
    const float rounded = (float)reach + s->rounding;
    switch (kinds.own) { // so that each is compiled for its number of corners
    case VERTEX:
        return cull(p, s, VERTEX, rounded, margin, pairs, rooms, count);
    case EDGE:
        return cull(p, s, EDGE, rounded, margin, pairs, rooms, count);
    default:
        return cull(p, s, FACE, rounded, margin, pairs, rooms, count);
    }
}
