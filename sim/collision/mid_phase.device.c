// The mid phase of device_search.h. The k-DOP's axes are those of kdop_cull.h.
#include "sim/collision/device_search.h"
#include "sim/collision/plane_bound.h"

// Of a distance in floats, over the size of the coordinates that went into it.
#define FLOAT_ROUNDING 2e-6F

enum { KDOP_AXES = 4, OWN_FEATURES = 2 * PATCH_CORNERS + PATCH_FACES };

// From the own patch's first point, at each end of the step.
typedef struct point_path {
    float4 from, to;
    float size;      // m, at least that of either
    uint32_t vertex; // in its mesh
} point_path;

typedef struct kdop {
    float4 low, high;
} kdop;

// Row k has component k of each axis. No axis is longer than 1.
typedef struct kdop_axes {
    float4 row[3];
} kdop_axes;

// The own patch's points, and from PATCH_CORNERS on those of the other.
typedef struct patch_points {
    point_path paths[2 * PATCH_CORNERS];
    kdop_axes axes;
    kdop of_paths[2 * PATCH_CORNERS];
    kdop own[OWN_FEATURES], whole; // of the own patch: by first_of_kind, and all of it
} patch_points;

HELPER uint32_t first_of_kind(GLOBAL const patch *p, feature kind)
{
    return (kind > VERTEX ? p->own_vertex_count : 0U) + (kind > EDGE ? p->edge_count : 0U);
}

HELPER wide3 to_wide3(float4 a)
{
    return (wide3){a[0], a[1], a[2]};
}

// In the collider's frame, if there is one.
HELPER vec3 cloth_point(const device_search *s, const collider_geometry *o, uint32_t i,
                        step_end when)
{
    const vec3 x = when == AT_START ? s->from[i] : s->to[i];
    return o ? pose_undo(when == AT_START ? &o->from : &o->to, x) : x;
}

HELPER point_path path_of(const device_search *s, const collider_geometry *o, uint32_t origin,
                          uint32_t vertex, bool is_own)
{
    float4 ends[2];
    for (int k = 0; k < 2; k++) {
        const step_end when = (step_end)k;
        const vec3 x =
            o && !is_own ? collider_vertex_at(o, vertex, when) : cloth_point(s, o, vertex, when);
        ends[k] = to_float4(vec3_sub(x, cloth_point(s, o, origin, when)));
    }
    const float4 size = max4(max4(ends[0], -ends[0]), max4(ends[1], -ends[1]));
    return (point_path){ends[0], ends[1], size[0] + size[1] + size[2], vertex};
}

HELPER wide3 at_most_unit(wide3 a)
{
    return scale3(1 / wide_sqrt(dot3(a, a) + 1e-36F), a);
}

HELPER kdop_axes axes_of(LOCAL const point_path *paths, GLOBAL const patch *p)
{
    wide3 x[3], axes[KDOP_AXES];
    for (uint32_t k = 0; k < 3; k++)
        x[k] = to_wide3(paths[feature_corner(p, FACE, p->face_count / 2U, k)].to);
    axes[3] = at_most_unit(cross3(sub3(x[1], x[0]), sub3(x[2], x[0])));
    for (int k = 0; k < 3; k++)
        axes[k] = at_most_unit(cross3(axes[3], sub3(x[(k + 1) % 3], x[k])));
    return (kdop_axes){{{(float)axes[0].x, (float)axes[1].x, (float)axes[2].x, (float)axes[3].x},
                        {(float)axes[0].y, (float)axes[1].y, (float)axes[2].y, (float)axes[3].y},
                        {(float)axes[0].z, (float)axes[1].z, (float)axes[2].z, (float)axes[3].z}}};
}

HELPER kdop kdop_of_path(LOCAL const kdop_axes *a, point_path x)
{
    const float4 start = a->row[0] * x.from[0] + a->row[1] * x.from[1] + a->row[2] * x.from[2];
    const float4 end = a->row[0] * x.to[0] + a->row[1] * x.to[1] + a->row[2] * x.to[2];
    const float rounding = FLOAT_ROUNDING * x.size;
    return (kdop){min4(start, end) - rounding, max4(start, end) + rounding};
}

INLINE kdop kdop_union(kdop a, kdop b)
{
    return (kdop){min4(a.low, b.low), max4(a.high, b.high)};
}

INLINE bool kdops_overlap(kdop a, kdop b)
{
    return !any4((a.high < b.low) | (b.high < a.low));
}

INLINE kdop kdop_of_feature(LOCAL const kdop *of_paths, GLOBAL const patch *p, feature kind,
                            uint32_t index)
{
    return kdop_union(kdop_union(of_paths[feature_corner(p, kind, index, 0)],
                                 of_paths[feature_corner(p, kind, index, kind > VERTEX)]),
                      of_paths[feature_corner(p, kind, index, kind)]);
}

// The last place stands for the whole.
HELPER void bound_own_feature(LOCAL patch_points *points, GLOBAL const patch *p, uint32_t place)
{
    if (place == first_of_kind(p, FACE) + p->face_count) {
        kdop all = points->of_paths[0];
        for (uint32_t k = 1; k < p->vertex_count; k++)
            all = kdop_union(all, points->of_paths[k]);
        points->whole = all;
        return;
    }
    const feature kind = place < first_of_kind(p, EDGE)   ? VERTEX
                         : place < first_of_kind(p, FACE) ? EDGE
                                                          : FACE;
    points->own[place] = kdop_of_feature(points->of_paths, p, kind, place - first_of_kind(p, kind));
}

// Two patches, and one kind of pair between them.
typedef struct comparison {
    GLOBAL const patch *own, *other;
    bool is_same_mesh, is_proximity;
    pairing kinds;
    float reach;
} comparison;

// A vertex goes before a face.
HELPER bool may_come_near(const comparison *c, LOCAL const point_path *paths, feature_pair pair)
{
    const uint32_t own_count = (uint32_t)c->kinds.own + 1, count = own_count + c->kinds.other + 1;
    uint32_t places[5];
    for (uint32_t k = 0; k < 5; k++)
        places[k] = k < own_count ? feature_corner(c->own, c->kinds.own, pair.own, k)
                    : k < count   ? PATCH_CORNERS + feature_corner(c->other, c->kinds.other,
                                                                   pair.other, k - own_count)
                                  : 0;
    bool shares = false;
    for (uint32_t a = 0; a < 3; a++)
        for (uint32_t b = a + 1; b < 5; b++)
            shares = shares || (a < own_count && b >= own_count && b < count &&
                                paths[places[a]].vertex == paths[places[b]].vertex);
    if ((shares && c->is_same_mesh) || !c->is_proximity)
        return !(shares && c->is_same_mesh);
    wide3 from[4], to[4];
    float size = c->reach;
    for (uint32_t k = 0; k < 4; k++) {
        const point_path x = paths[c->kinds.own == FACE ? places[3 - k] : places[k]];
        from[k] = to_wide3(x.from);
        to[k] = to_wide3(x.to);
        size += x.size;
    }
    return !(least_distance(from, to, c->kinds.own == EDGE) > c->reach + FLOAT_ROUNDING * size);
}

// The k-DOPs come first, so that threads have the longer test together.
HELPER void list_for_feature(const device_search *s, const comparison *c,
                             LOCAL const patch_points *points, kdop other, listed_pair pair)
{
    LOCAL const kdop *own = points->own + first_of_kind(c->own, c->kinds.own);
    const bool is_itself = c->own == c->other;
    const uint32_t count = !is_itself || c->kinds.own < c->kinds.other
                               ? feature_count(c->own, c->kinds.own)
                           : c->kinds.own == c->kinds.other ? pair.features.other
                                                            : 0;
    for (uint32_t first = 0; first < count; first += 32) {
        uint32_t near = 0;
        for (uint32_t k = first; k < min_u32(first + 32, count); k++)
            near |= (uint32_t)kdops_overlap(own[k], other) << k % 32;
        for (; near; near &= near - 1) {
            pair.features.own = (uint8_t)(first + trailing_zeros(near));
            if (may_come_near(c, points->paths, pair.features))
                DEVICE_PUSH(&s->pairs, &s->counts->pairs, pair);
        }
    }
}

// Each thread takes a feature of the other patch.
HELPER void list_pairs(const device_search *s, patch_pair two, comparison c,
                       LOCAL const patch_points *points)
{
    const collider_geometry *o = body_collider(s->meshes, two.body);
    const double radius = o ? o->shape->radius : 0, gap = patch_gap(s, two.patch, two.body);
    const span pairings = pairings_for(s->intersections, radius);
    uint32_t count = 0;
    FOR_SPAN (n, pairings)
        count += feature_count(c.other, pairing_of(n).other);
    FOR_EACH (place, ((span){0, count})) {
        uint32_t n = pairings.first, index = place;
        for (; index >= feature_count(c.other, pairing_of(n).other); n++)
            index -= feature_count(c.other, pairing_of(n).other);
        c.kinds = pairing_of(n);
        c.is_proximity = n < PROXIMITIES;
        const double own_gap =
            feature_gap(s->meshes, s->places[two.patch].cloth, o, c.kinds.own, gap);
        c.reach = (float)(radius + min_d(own_gap, two.widest));
        const listed_pair pair = {two.patch, two.body, two.index, (uint8_t)n, {0, (uint8_t)index}};
        const kdop bare =
            kdop_of_feature(points->of_paths + PATCH_CORNERS, c.other, c.kinds.other, index);
        const float margin = (1 + FLOAT_ROUNDING) * c.reach;
        const kdop reached = {bare.low - margin, bare.high + margin};
        if (kdops_overlap(reached, points->whole))
            list_for_feature(s, &c, points, reached, pair);
    }
}

PASS(cull_features)
{
    SHARED patch_points points;
    const device_search *s = CONTEXT(device_search);
    if (GROUP >= s->counts->patch_pairs)
        return;
    const patch_pair two = s->patch_pairs.items[GROUP];
    const collider_geometry *o = body_collider(s->meshes, two.body);
    const placed_patch own = place_own_patch(s, two.patch);
    const placed_patch other = place_patch(body_bvh(s, two.body), two.index, NULL, NULL);
    const uint32_t own_count = own.shape->vertex_count;
    const span all = {0, own_count + other.shape->vertex_count};
    FOR_EACH (k, all) {
        const bool is_own = k < own_count;
        points.paths[is_own ? k : PATCH_CORNERS + k - own_count] =
            path_of(s, o, own.vertices[0], is_own ? own.vertices[k] : other.vertices[k - own_count],
                    is_own);
    }
    SYNC();
    if (THREAD == 0)
        points.axes = axes_of(points.paths, own.shape);
    SYNC();
    FOR_EACH (k, all) {
        const uint32_t place = k < own_count ? k : PATCH_CORNERS + k - own_count;
        points.of_paths[place] = kdop_of_path(&points.axes, points.paths[place]);
    }
    SYNC();
    const span features = {0, first_of_kind(own.shape, FACE) + own.shape->face_count + 1};
    FOR_EACH (k, features)
        bound_own_feature(&points, own.shape, k);
    SYNC();
    const comparison c = {.own = own.shape,
                          .other = other.shape,
                          .is_same_mesh = two.body == s->places[two.patch].cloth};
    list_pairs(s, two, c, &points);
}
