#include "sim/collision/kdop_cull.h"

#include <string.h>

// The range that each point of a patch sweeps along the axes, and that all of them do.
typedef struct ranges {
    float4 low[PATCH_CORNERS], high[PATCH_CORNERS];
    float4 least, most;
    float size;
} ranges;

static void sweep_points(patch_kdop *p, const placed_patch *placed, size_t first, ranges *r)
{
    const float4 x = p->axes[0];
    const float4 y = p->axes[1];
    const float4 z = p->axes[2];
    float4 least = {INFINITY, INFINITY, INFINITY, INFINITY};
    float4 most = -least;
    for (uint32_t k = 0; k < placed->shape->vertex_count; k++) {
        const float4 a = to_float4(vec3_sub(placed->from[placed->places[k]], p->origin[0]));
        const float4 b = to_float4(vec3_sub(placed->to[placed->places[k]], p->origin[1]));
        const float4 start = x * a[0] + y * a[1] + z * a[2];
        const float4 end = x * b[0] + y * b[1] + z * b[2];
        p->from[first + k] = a;
        p->to[first + k] = b;
        r->low[k] = min4(start, end);
        r->high[k] = max4(start, end);
        least = min4(least, r->low[k]);
        most = max4(most, r->high[k]);
    }
    const float4 size = max4(most, -least);
    r->least = least;
    r->most = most;
    r->size = size[0] + size[1] + size[2] + size[3];
}

// Bin 0 is below all of the patch, and bin BINS + 1 above it.
static int4 bin_of(const patch_kdop *p, float4 height)
{
    const float4 zero = {0, 0, 0, 0};
    const float4 bin = (height - p->low) * p->bins_per_metre + 1;
    return __builtin_convertvector(min4(max4(bin, zero), zero + (BINS + 1)), int4);
}

static uint64_t features_of_kind(feature_set set, feature kind)
{
    return kind == VERTEX ? set[1]
           : kind == EDGE ? set[0] >> PATCH_FACES
                          : set[0] % (1 << PATCH_FACES);
}

static void choose_axes(patch_kdop *p)
{
    const uint8_t *face = p->patch.shape->faces[p->patch.shape->face_count / 2];
    vec3 x[3];
    for (int k = 0; k < 3; k++)
        x[k] = p->patch.to[p->patch.places[face[k]]];
    const vec3 normal = vec3_unit(vec3_cross(vec3_sub(x[1], x[0]), vec3_sub(x[2], x[0])));
    for (int k = 0; k < AXES; k++) {
        const vec3 axis =
            k == 3 ? normal : vec3_unit(vec3_cross(normal, vec3_sub(x[(k + 1) % 3], x[k])));
        p->axes[0][k] = (float)axis.x;
        p->axes[1][k] = (float)axis.y;
        p->axes[2][k] = (float)axis.z;
    }
    p->origin[0] = p->patch.from[p->patch.places[face[0]]];
    p->origin[1] = x[0];
}

static void note_features_at_vertices(patch_kdop *p, const uint64_t *incidence)
{
    const patch *shape = p->patch.shape;
    p->vertex_bits = 0;
    for (uint32_t k = 0; k < shape->vertex_count; k++) {
        p->at_vertex[k] = (feature_set){incidence[k], (uint64_t)(k < shape->own_vertex_count) << k};
        p->vertex_bits |= (uint64_t)1 << p->patch.vertices[k] % 64;
    }
}

// A feature reaches as far as any of its vertices does.
void kdop_build(patch_kdop *p, const uint64_t *incidence)
{
    ranges r;
    choose_axes(p);
    note_features_at_vertices(p, incidence);
    sweep_points(p, &p->patch, 0, &r);
    p->low = r.least;
    p->high = r.most;
    p->size = r.size;
    p->bins_per_metre = (BINS - 0.01F) / (r.most - r.least + 1e-9F);

    memset(p->reach_down_to, 0, sizeof p->reach_down_to);
    memset(p->reach_up_to, 0, sizeof p->reach_up_to);
    for (uint32_t k = 0; k < p->patch.shape->vertex_count; k++) {
        const int4 low = bin_of(p, r.low[k]);
        const int4 high = bin_of(p, r.high[k]);
        for (int axis = 0; axis < AXES; axis++) {
            p->reach_down_to[axis][low[axis]] |= p->at_vertex[k];
            p->reach_up_to[axis][high[axis]] |= p->at_vertex[k];
        }
    }
    for (int axis = 0; axis < AXES; axis++) {
        feature_set down = {0, 0};
        feature_set up = {0, 0};
        for (int bin = 0; bin < BINS + 2; bin++) {
            p->reach_down_to[axis][bin] = down |= p->reach_down_to[axis][bin];
            p->reach_up_to[axis][BINS + 1 - bin] = up |= p->reach_up_to[axis][BINS + 1 - bin];
        }
    }
}

static feature_set features_at(const patch_kdop *p, uint32_t vertex)
{
    for (uint32_t k = 0; k < p->patch.shape->vertex_count; k++)
        if (p->patch.vertices[k] == vertex)
            return p->at_vertex[k];
    return (feature_set){0, 0};
}

// A feature reaches the k-DOP if, on each side, one of its vertices is not beyond it.
static feature_set features_reaching(const patch_kdop *p, const patch *other, const ranges *r,
                                     const uint64_t *incidence, float margin)
{
    int4 sides[2][2] = {0}; // the low and the high half of a set, for each axis
    uint64_t vertices = 0;
    for (uint32_t k = 0; k < other->vertex_count; k++) {
        const int4 within[2] = {r->low[k] - margin <= p->high, r->high[k] + margin >= p->low};
        for (int side = 0; side < 2; side++)
            for (int half = 0; half < 2; half++)
                sides[side][half] |= within[side] & (int32_t)(uint32_t)(incidence[k] >> 32 * half);
        vertices |= (uint64_t)!any4(~(within[0] & within[1])) << k;
    }
    uint64_t others = 0;
    for (int half = 0; half < 2; half++) {
        const int4 both = sides[0][half] & sides[1][half];
        others |= (uint64_t)(uint32_t)(both[0] & both[1] & both[2] & both[3]) << 32 * half;
    }
    return (feature_set){others, vertices & (((uint64_t)1 << other->own_vertex_count) - 1)};
}

bool kdop_test(patch_kdop *p, const placed_patch *other, const uint64_t *incidence, bool same_mesh,
               double reach, kdop_overlap *s)
{
    ranges r;
    sweep_points(p, other, PATCH_CORNERS, &r);
    s->shape = other->shape;
    s->rounding = 2e-6F * ((float)reach + r.size + p->size);
    const float margin = (float)reach + s->rounding;
    if (any4((r.least - margin > p->high) | (r.most + margin < p->low)))
        return false;
    s->reaching = features_reaching(p, other->shape, &r, incidence, margin);
    uint64_t needed = s->reaching[1];
    for (uint32_t k = 0; k < other->shape->vertex_count; k++)
        needed |= (uint64_t)((incidence[k] & s->reaching[0]) != 0) << k;
    if (!needed)
        return false;
    for (; needed; needed &= needed - 1) {
        const int k = __builtin_ctzll(needed);
        const int4 low = bin_of(p, r.low[k] - margin);
        const int4 high = bin_of(p, r.high[k] + margin);
        struct vertex_overlap *v = &s->vertices[k];
        for (int axis = 0; axis < AXES; axis++) {
            v->sides[axis] = p->reach_down_to[axis][high[axis]];
            v->sides[AXES + axis] = p->reach_up_to[axis][low[axis]];
        }
        const bool may_share = same_mesh && p->vertex_bits >> other->vertices[k] % 64 & 1;
        v->joined = other->shape == p->patch.shape ? p->at_vertex[k]
                    : may_share                    ? features_at(p, other->vertices[k])
                                                   : (feature_set){0, 0};
    }
    return true;
}

// Two features are apart if, on some side of some axis, all of one is beyond all of the other.
static inline uint32_t list_pairs(const patch_kdop *p, const kdop_overlap *s, feature own,
                                  feature other, feature_pair *pairs)
{
    const bool itself = s->shape == p->patch.shape;
    uint32_t count = 0;
    for (uint64_t others = features_of_kind(s->reaching, other); others; others &= others - 1) {
        const uint8_t index = (uint8_t)__builtin_ctzll(others);
        const struct vertex_overlap *a = &s->vertices[feature_corner(s->shape, other, index, 0)];
        const struct vertex_overlap *b =
            &s->vertices[feature_corner(s->shape, other, index, other > VERTEX)];
        const struct vertex_overlap *c =
            &s->vertices[feature_corner(s->shape, other, index, other)];
        feature_set near = ~(a->joined | b->joined | c->joined);
        for (int side = 0; side < 2 * AXES; side++)
            near &= a->sides[side] | b->sides[side] | c->sides[side];
        uint64_t bits = features_of_kind(near, own);
        bits &= itself && own == other ? ((uint64_t)1 << index) - 1 : UINT64_MAX;
        for (; bits; bits &= bits - 1)
            pairs[count++] = (feature_pair){(uint8_t)__builtin_ctzll(bits), index};
    }
    return count;
}

uint32_t kdop_list_pairs(const patch_kdop *p, const kdop_overlap *s, pairing kinds,
                         feature_pair *pairs)
{
    if (s->shape == p->patch.shape && kinds.own > kinds.other)
        return 0;
    switch (kinds.other) { // so that each is compiled for its number of corners
    case VERTEX:
        return list_pairs(p, s, kinds.own, VERTEX, pairs);
    case EDGE:
        return list_pairs(p, s, kinds.own, EDGE, pairs);
    default:
        return list_pairs(p, s, kinds.own, FACE, pairs);
    }
}
