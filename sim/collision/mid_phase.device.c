// The mid phase of device_search.h.
#include "sim/collision/device_kdop.h"
#include "sim/collision/plane_bound.h"

enum { OWN_FEATURES = 2 * PATCH_CORNERS + PATCH_FACES, MAX_QUEUED = 512 };

// The margin is measured in so many parts.
enum { MARGIN_PARTS = 256 };

// In its mesh. A vertex or an edge repeats its last.
typedef struct feature_vertices {
    uint32_t of[3];
} feature_vertices;

typedef struct queued_pair {
    uint8_t pairing;
    feature_pair features;
} queued_pair;

typedef struct patch_points {
    // The own patch's points, and from PATCH_CORNERS on those of the other.
    point_path paths[2 * PATCH_CORNERS];
    kdop of_paths[2 * PATCH_CORNERS];
    // The own patch's features by first_of_kind, and then all of it.
    kdop own[OWN_FEATURES], whole;
    feature_vertices vertices[OWN_FEATURES];
    // Threads find unequal numbers of pairs, and share out the longer test of them.
    uint32_t queued;
    queued_pair queue[MAX_QUEUED];
    uint32_t intrusion; // the most parts of the margin that any pair takes up
} patch_points;

HELPER uint32_t first_of_kind(GLOBAL const patch *p, feature kind)
{
    return (kind > VERTEX ? p->own_vertex_count : 0U) + (kind > EDGE ? p->edge_count : 0U);
}

typedef struct bounded_feature {
    kdop bound;
    feature_vertices vertices;
} bounded_feature;

// The patch's points start at `first`.
INLINE bounded_feature bound_feature(LOCAL const patch_points *points, uint32_t first,
                                     GLOBAL const patch *p, feature kind, uint32_t index)
{
    const uint32_t a = first + feature_corner(p, kind, index, 0);
    const uint32_t b = first + feature_corner(p, kind, index, kind > VERTEX);
    const uint32_t c = first + feature_corner(p, kind, index, kind);
    return (bounded_feature){
        kdop_union(kdop_union(points->of_paths[a], points->of_paths[b]), points->of_paths[c]),
        {{points->paths[a].vertex, points->paths[b].vertex, points->paths[c].vertex}}};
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
    const bounded_feature own = bound_feature(points, 0, p, kind, place - first_of_kind(p, kind));
    points->own[place] = own.bound;
    points->vertices[place] = own.vertices;
}

INLINE bool share_a_vertex(feature_vertices a, feature_vertices b)
{
    bool any = false;
    for (int k = 0; k < 9; k++)
        any |= a.of[k / 3] == b.of[k % 3];
    return any;
}

typedef struct comparison {
    patch_pair two;
    GLOBAL const patch *own, *other;
    bool is_same_mesh;
    span pairings;
    float reach, edge_reach; // m; the second for the own patch's edges
    float margin;            // m
} comparison;

INLINE float reach_for(const comparison *c, pairing kinds)
{
    return kinds.own == EDGE ? c->edge_reach : c->reach;
}

// m beyond its reach, at the least. A vertex goes before a face.
HELPER float room_of(const comparison *c, LOCAL const point_path *paths, queued_pair pair)
{
    const pairing kinds = pairing_of(pair.pairing);
    const uint32_t own_count = (uint32_t)kinds.own + 1;
    wide3 from[4], to[4];
    float size = reach_for(c, kinds) + c->margin;
    for (uint32_t k = 0; k < 4; k++) {
        const uint32_t n = kinds.own == FACE ? 3 - k : k;
        const point_path x =
            paths[n < own_count
                      ? feature_corner(c->own, kinds.own, pair.features.own, n)
                      : PATCH_CORNERS + feature_corner(c->other, kinds.other, pair.features.other,
                                                       n - own_count)];
        from[k] = to_wide3(x.from);
        to[k] = to_wide3(x.to);
        size += x.size;
    }
    return (float)least_distance(from, to, kinds.own == EDGE) - reach_for(c, kinds) -
           FLOAT_ROUNDING * size;
}

// One that may intersect has no test but its k-DOPs. PoCL 3.1 crashes unless this is inlined.
INLINE void test_pair(const device_search *s, const comparison *c, LOCAL patch_points *points,
                      queued_pair pair)
{
    const float room = pair.pairing < PROXIMITIES ? room_of(c, points->paths, pair) : 0;
    const listed_pair listed = {c->two.patch, c->two.body, c->two.index, pair.pairing,
                                pair.features};
    if (!(room > 0))
        DEVICE_PUSH(&s->pairs, &s->counts->pairs, listed);
    if (!(room >= c->margin))
        word_max(&points->intrusion,
                 MARGIN_PARTS - (room > 0 ? (uint32_t)(room / c->margin * (MARGIN_PARTS - 1)) : 0));
}

// One that finds the queue full is tested at once.
HELPER void take_pair(const device_search *s, const comparison *c, LOCAL patch_points *points,
                      queued_pair pair)
{
    const uint32_t at = pair.pairing < PROXIMITIES ? word_add(&points->queued, 1U) : MAX_QUEUED;
    if (at < MAX_QUEUED)
        points->queue[at] = pair;
    else
        test_pair(s, c, points, pair);
}

// The k-DOPs come first, so that threads go on together.
HELPER void pair_with_own(const device_search *s, const comparison *c, LOCAL patch_points *points,
                          bounded_feature other, queued_pair pair)
{
    const pairing kinds = pairing_of(pair.pairing);
    const uint32_t own = first_of_kind(c->own, kinds.own);
    const uint32_t count = c->own != c->other || kinds.own < kinds.other
                               ? feature_count(c->own, kinds.own)
                           : kinds.own == kinds.other ? pair.features.other
                                                      : 0;
    for (uint32_t first = 0; first < count; first += 32) {
        uint32_t near = 0;
        for (uint32_t k = first; k < min_u32(first + 32, count); k++)
            near |= (uint32_t)kdops_overlap(points->own[own + k], other.bound) << k % 32;
        for (; near; near &= near - 1) {
            pair.features.own = (uint8_t)(first + trailing_zeros(near));
            if (!c->is_same_mesh ||
                !share_a_vertex(points->vertices[own + pair.features.own], other.vertices))
                take_pair(s, c, points, pair);
        }
    }
}

// Each thread takes a feature of the other patch.
HELPER void pair_features(const device_search *s, const comparison *c, LOCAL patch_points *points)
{
    uint32_t count = 0;
    FOR_SPAN (n, c->pairings)
        count += feature_count(c->other, pairing_of(n).other);
    FOR_EACH (place, ((span){0, count})) {
        uint32_t n = c->pairings.first, index = place;
        for (; index >= feature_count(c->other, pairing_of(n).other); n++)
            index -= feature_count(c->other, pairing_of(n).other);
        bounded_feature other =
            bound_feature(points, PATCH_CORNERS, c->other, pairing_of(n).other, index);
        other.bound = kdop_widened(other.bound, reach_for(c, pairing_of(n)) + c->margin);
        if (kdops_overlap(other.bound, points->whole))
            pair_with_own(s, c, points, other, (queued_pair){(uint8_t)n, {0, (uint8_t)index}});
    }
}

HELPER comparison comparison_of(const device_search *s, const screened_pair *screened,
                                const compared_patches *both)
{
    const patch_pair two = screened->patches;
    const collider_geometry *o = both->collider;
    const uint32_t own = s->places[two.patch].cloth;
    const double radius = o ? o->shape->radius : 0, gap = patch_gap(s, two.patch, two.body);
    const double edge_gap = feature_gap(s->meshes, own, o, EDGE, gap);
    return (comparison){two,
                        both->own.shape,
                        both->other.shape,
                        two.body == own,
                        pairings_for(s->intersections, radius),
                        (float)(radius + screened->widest),
                        (float)(radius + min_d(edge_gap, screened->widest)),
                        (float)CACHE_MARGIN * screened->widest};
}

HELPER void keep_clearance(const device_search *s, const comparison *c, uint32_t intrusion)
{
    GLOBAL clearance_list *list = &s->clearances[c->two.patch];
    const float room = c->margin * (float)(MARGIN_PARTS - intrusion) / MARGIN_PARTS;
    const uint32_t at = room > 0 ? word_add(&list->count, 1U) : MAX_CLEARANCES;
    if (at < MAX_CLEARANCES)
        list->items[at] = (clearance){c->two.body, c->two.index, room};
}

PASS(cull_features)
{
    SHARED patch_points points;
    const device_search *s = CONTEXT(device_search);
    const uint32_t count = min_u32(s->counts->screened, s->screened.capacity);
    for (uint32_t n = GROUP; n < count; n += groups_for(s->screened.capacity)) {
        const screened_pair screened = s->screened.items[n];
        const compared_patches both = place_both(s, screened.patches);
        const comparison c = comparison_of(s, &screened, &both);
        const uint32_t own_count = c.own->vertex_count;
        FOR_EACH (k, ((span){0, own_count + c.other->vertex_count})) {
            const bool is_own = k < own_count;
            const uint32_t place = is_own ? k : k - own_count;
            const point_path path = path_of(s, &both, is_own, place);
            points.paths[is_own ? place : PATCH_CORNERS + place] = path;
            points.of_paths[is_own ? place : PATCH_CORNERS + place] =
                kdop_of_path(&screened.axes, path);
        }
        if (THREAD == 0)
            points.queued = points.intrusion = 0;
        SYNC();
        FOR_EACH (k, ((span){0, first_of_kind(c.own, FACE) + c.own->face_count + 1}))
            bound_own_feature(&points, c.own, k);
        SYNC();
        pair_features(s, &c, &points);
        SYNC();
        FOR_EACH (k, ((span){0, min_u32(points.queued, MAX_QUEUED)}))
            test_pair(s, &c, &points, points.queue[k]);
        SYNC();
        if (THREAD == 0)
            keep_clearance(s, &c, points.intrusion);
    }
}
