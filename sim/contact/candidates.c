#include "sim/contact/candidates.h"

typedef int32_t axes_mask __attribute__((vector_size(16)));

static axes_vector axes_min(axes_vector a, axes_vector b)
{
    axes_vector least;
    for (int k = 0; k < 4; k++) {
        least[k] = a[k] < b[k] ? a[k] : b[k];
    }
    return least;
}

static axes_vector axes_max(axes_vector a, axes_vector b)
{
    axes_vector most;
    for (int k = 0; k < 4; k++) {
        most[k] = a[k] > b[k] ? a[k] : b[k];
    }
    return most;
}

static extent extent_union(extent a, extent b)
{
    return (extent){axes_min(a.low, b.low), axes_max(a.high, b.high)};
}

static bool extents_meet(extent a, extent b)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    const halves apart = (halves)((a.low > b.high) | (b.low > a.high));
    return (apart[0] | apart[1]) == 0;
}

static axes_vector project(const probe *p, vec3 offset)
{
    return p->axes[0] * (float)offset.x + p->axes[1] * (float)offset.y +
           p->axes[2] * (float)offset.z;
}

// The margin also covers the rounding to float, which grows with the distance from the origin.
static extent vertex_extents(const probe *p, const placed_patch *placed, double reach,
                             extent *extents)
{
    for (uint32_t k = 0; k < placed->shape->vertex_count; k++) {
        const vec3 start = vec3_sub(placed->from[k], p->origin[0]);
        const vec3 end = vec3_sub(placed->to[k], p->origin[1]);
        const double size =
            fabs(start.x) + fabs(start.y) + fabs(start.z) + fabs(end.x) + fabs(end.y) + fabs(end.z);
        const float margin = (float)(reach + 5e-7 * (reach + size));
        const axes_vector a = project(p, start);
        const axes_vector b = project(p, end);
        extents[k] = (extent){axes_min(a, b) - margin, axes_max(a, b) + margin};
    }
    extent whole = extents[0];
    for (uint32_t k = 1; k < placed->shape->vertex_count; k++) {
        whole = extent_union(whole, extents[k]);
    }
    return whole;
}

static void keep_if_near(feature_set *set, uint32_t index, extent e, uint64_t vertices, extent near)
{
    set->index[set->count] = (uint8_t)index;
    set->extents[set->count] = e;
    set->vertices[set->count] = vertices;
    set->count += extents_meet(e, near);
}

static void collect_features(const patch *shape, const extent *e, const uint64_t *bits, extent near,
                             feature_set sets[FEATURE_KINDS])
{
    sets[VERTEX].count = sets[EDGE].count = sets[FACE].count = 0;
    for (uint32_t k = 0; k < shape->own_vertex_count; k++) {
        keep_if_near(&sets[VERTEX], k, e[k], bits[k], near);
    }
    for (uint32_t k = 0; k < shape->edge_count; k++) {
        const uint8_t *v = shape->edges[k];
        keep_if_near(&sets[EDGE], k, extent_union(e[v[0]], e[v[1]]), bits[v[0]] | bits[v[1]], near);
    }
    for (uint32_t k = 0; k < shape->face_count; k++) {
        const uint8_t *v = shape->faces[k];
        keep_if_near(&sets[FACE], k, extent_union(extent_union(e[v[0]], e[v[1]]), e[v[2]]),
                     bits[v[0]] | bits[v[1]] | bits[v[2]], near);
    }
}

void probe_prepare(probe *p)
{
    const patch *shape = p->patch.shape;
    const uint8_t *face = shape->faces[shape->face_count / 2];
    const vec3 *x = p->patch.to;
    const vec3 normal =
        vec3_unit(vec3_cross(vec3_sub(x[face[1]], x[face[0]]), vec3_sub(x[face[2]], x[face[0]])));
    for (int k = 0; k < 4; k++) {
        const vec3 axis =
            k == 3 ? normal
                   : vec3_unit(vec3_cross(normal, vec3_sub(x[face[(k + 1) % 3]], x[face[k]])));
        p->axes[0][k] = (float)axis.x;
        p->axes[1][k] = (float)axis.y;
        p->axes[2][k] = (float)axis.z;
    }
    p->origin[0] = p->patch.from[face[0]];
    p->origin[1] = p->patch.to[face[0]];

    extent extents[PATCH_CORNERS];
    uint64_t bits[PATCH_CORNERS];
    for (uint32_t k = 0; k < shape->vertex_count; k++) {
        bits[k] = (uint64_t)1 << k;
    }
    p->whole = vertex_extents(p, &p->patch, 0, extents);
    collect_features(shape, extents, bits, p->whole, p->features);
}

static uint64_t shared_bit(const placed_patch *own, uint32_t vertex)
{
    uint64_t bit = 0;
    for (uint32_t k = 0; k < own->shape->vertex_count; k++) {
        bit |= (uint64_t)(own->vertices[k] == vertex) << k;
    }
    return bit;
}

uint32_t probe_compare(const probe *p, const placed_patch *other, bool same_mesh, double reach,
                       const pairing *pairings, uint32_t pairing_count, feature_pair *pairs)
{
    extent extents[PATCH_CORNERS];
    const extent whole = vertex_extents(p, other, reach, extents);
    if (!extents_meet(whole, p->whole)) {
        return 0;
    }
    uint64_t bits[PATCH_CORNERS];
    for (uint32_t k = 0; k < other->shape->vertex_count; k++) {
        bits[k] = same_mesh && extents_meet(extents[k], p->whole)
                      ? shared_bit(&p->patch, other->vertices[k])
                      : 0;
    }
    feature_set sets[FEATURE_KINDS];
    collect_features(other->shape, extents, bits, p->whole, sets);

    const bool itself = other->shape == p->patch.shape;
    uint32_t count = 0;
    for (uint32_t which = 0; which < pairing_count; which++) {
        const pairing kinds = pairings[which];
        const feature_set *a = &p->features[kinds.own];
        const feature_set *b = &sets[kinds.other];
        for (uint32_t i = 0; i < a->count && !(itself && kinds.own > kinds.other); i++) {
            if (!extents_meet(a->extents[i], whole)) {
                continue;
            }
            for (uint32_t j = itself && kinds.own == kinds.other ? i + 1 : 0; j < b->count; j++) {
                pairs[count] = (feature_pair){(uint8_t)which, a->index[i], b->index[j]};
                count +=
                    extents_meet(a->extents[i], b->extents[j]) & !(a->vertices[i] & b->vertices[j]);
            }
        }
    }
    return count;
}
