#include "sim/collision/mid_phase.h"

#include "sim/collision/capsule_cull.h"
#include "sim/collision/plane_cull.h"

// Patches that are apart have their separation measured up to this share of a k-DOP's size.
#define MAX_SEPARATION 0.03

enum { MAX_CANDIDATES = MAX_FEATURE_PAIRS + 4 * PATCH_CORNERS * PATCH_FACES };

// The places of points that have been gathered for one patch.
static const uint32_t in_order[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
                                    32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47};
_Static_assert(sizeof in_order == PATCH_CORNERS * sizeof *in_order, "one for each corner");

void mid_phase_place_own(bvh_query *k)
{
    const broad_phase *s = k->broad;
    const query *q = k->query;
    placed_patch *own = &k->kdop.patch;
    *own = place_patch(&s->cloths[k->cloth], k->patch - s->first_patch[k->cloth], q->from, q->to);
    if (k->collider != NO_COLLIDER) {
        for (uint32_t v = 0; v < own->shape->vertex_count; v++) {
            k->from[v] = pose_undo(&k->geometry->from, q->from[own->vertices[v]]);
            k->to[v] = pose_undo(&k->geometry->to, q->to[own->vertices[v]]);
        }
        *own = (placed_patch){own->shape, own->vertices, in_order, k->from, k->to};
    }
}

// The points of a collider that deforms are kept in `between`.
static placed_patch place_other(const bvh_query *k, uint32_t index, vec3 between[2][PATCH_CORNERS])
{
    if (k->collider == NO_COLLIDER)
        return place_patch(k->target, index, k->query->from, k->query->to);
    const collider_geometry *o = k->geometry;
    const placed_patch p = place_patch(k->target, index, o->mesh.vertices, o->mesh.vertices);
    if (!o->mesh.deforms)
        return p;
    collider_patch_paths(o, index, between[AT_START], between[AT_END]);
    return (placed_patch){p.shape, p.vertices, in_order, between[AT_START], between[AT_END]};
}

static double gap_for(const bvh_query *k, pairing kinds)
{
    return feature_gap(&k->broad->meshes, k->cloth, k->geometry, kinds.own, k->gap);
}

// Lists those with no more than this room.
static void add_pairs(const bvh_query *k, uint32_t index, const candidate *all, uint32_t count,
                      uint32_t room)
{
    const broad_phase *s = k->broad;
    const placed_patch own =
        place_patch(&s->cloths[k->cloth], k->patch - s->first_patch[k->cloth], NULL, NULL);
    const placed_patch other = place_patch(k->target, index, NULL, NULL);
    pair_list *list = &k->state->pairs;
    for (const candidate *c = all; c < all + count; c++) {
        if (c->room > room)
            continue;
        if (!LIST_RESIZE(list, list->count + 1)) {
            k->state->out_of_memory = true;
            return;
        }
        const pairing kinds = pairing_of(c->pairing);
        primitive_pair *pair = &list->items[list->count - 1];
        const feature_pair features = {c->own, c->other};
        *pair = (primitive_pair){pair_key(k->body, index, kinds.own, features), gap_for(k, kinds),
                                 .collider = k->collider};
        add_primitives(pair, &own, &other, kinds, features);
    }
}

static bool is_in_fine_mesh(const bvh_query *k)
{
    return !k->geometry && k->body == k->cloth && k->broad->meshes.cloths[k->cloth].is_fine;
}

// Returns how much nearer it can come to a sphere or capsule, if that is any.
static double prepare_kdop(bvh_query *k)
{
    if (k->has_kdop)
        return 0;
    mid_phase_place_own(k);
    const double clearance =
        k->radius > 0 ? capsule_clearance(k->geometry->shape, &k->kdop.patch) : 0;
    if (clearance > k->gap)
        return clearance - k->gap;
    kdop_build(&k->kdop, k->broad->cloths[k->cloth].incidence + k->kdop.patch.shape->first_vertex);
    if (is_in_fine_mesh(k))
        k->fit = rigid_fit_patch(&k->kdop.patch, k->broad->meshes.rest);
    k->has_kdop = true;
    return 0;
}

// `found` has room for MAX_CANDIDATES.
static separation compare_patches(bvh_query *k, uint32_t index, bool touched, candidate *found)
{
    separation s = {.room = (float)prepare_kdop(k)};
    if (s.room > 0)
        return s;
    if (k->caches_separation) {
        const double sought = min_d(2 * k->gap, MAX_SEPARATION * (double)k->kdop.size);
        s.margin = (float)min_d(CACHE_MARGIN * k->gap, sought);
        s.room = touched || (k->geometry && !k->geometry->still) ? s.margin : (float)sought;
    }
    vec3 between[2][PATCH_CORNERS];
    const placed_patch other = place_other(k, index, between);
    const double widest = is_in_fine_mesh(k) && k->gap > 0
                              ? rigid_reach(&k->fit, &other, k->broad->meshes.rest, k->gap)
                              : INFINITY;
    kdop_overlap seen;
    if (!kdop_test(&k->kdop, &other, k->target->incidence + other.shape->first_vertex,
                   !k->geometry && k->body == k->cloth, k->radius + min_d(k->gap, widest) + s.room,
                   &seen))
        return s;
    FOR_SPAN (n, pairings_for(k->query->intersections, k->radius)) {
        feature_pair pairs[MAX_FEATURE_PAIRS];
        float rooms[MAX_FEATURE_PAIRS];
        uint32_t count = kdop_list_pairs(&k->kdop, &seen, pairing_of(n), pairs);
        if (n < PROXIMITIES && count > 0) {
            s.room = (float)min_d(
                s.room, plane_cull_pairs(&k->kdop, &seen, pairing_of(n),
                                         k->radius + min_d(gap_for(k, pairing_of(n)), widest),
                                         s.margin, pairs, rooms, &count));
        }
        const float scale = s.margin > 0 ? 255 / s.margin : 0;
        for (uint32_t c = 0; c < count; c++) {
            const uint8_t room = n < PROXIMITIES ? (uint8_t)(rooms[c] * scale) : 0;
            found[s.count++] = (candidate){pairs[c].own, pairs[c].other, (uint8_t)n, room};
        }
    }
    return s;
}

static bool is_culled_by_normal_cone(const bvh_query *k, uint32_t index)
{
    if (k->query->intersections || k->collider != NO_COLLIDER || k->body != k->cloth)
        return false;
    const uint32_t first = k->broad->first_patch[k->cloth];
    const patch_state *states = k->broad->states + first;
    return (states[k->patch - first].flat || states[index].flat) &&
           normal_cone_culls(k->target, k->patch - first, index);
}

// What the last query knew of the two patches, or NULL.
static const separation *last_separation(bvh_query *k, uint64_t key)
{
    const separation_cache *last = &k->state->last_separations;
    for (; k->cursor < last->patches.count; k->cursor++) {
        const separation *s = &last->patches.items[k->cursor];
        if (s->key >= key)
            return s->key == key ? s : NULL;
        k->candidate_cursor += s->count;
    }
    return NULL;
}

// Without memory they are compared again.
static void keep_separation(separation_cache *cache, separation s, const candidate *candidates)
{
    if (!LIST_RESERVE(&cache->candidates, cache->candidates.count + s.count) ||
        !LIST_PUSH(&cache->patches, s))
        return;
    for (uint32_t n = 0; n < s.count; n++)
        cache->candidates.items[cache->candidates.count++] = candidates[n];
}

void mid_phase_run(bvh_query *k, uint32_t index)
{
    static const patch_state still = {0};
    const broad_phase *b = k->broad;
    if (is_culled_by_normal_cone(k, index))
        return;
    patch_state *own = k->state;
    const patch_state *other =
        k->collider == NO_COLLIDER ? &b->states[b->first_patch[k->body] + index] : &still;
    const uint64_t key = pair_key(k->body, index, VERTEX, (feature_pair){0});
    const separation *last = k->trusts_cache ? last_separation(k, key) : NULL;
    separation s = last ? *last : (separation){0};
    // In a fine mesh, motion widens the gap as well.
    if (last)
        s.moved += (is_in_fine_mesh(k) ? 2.0002F : 1.0001F) *
                   (float)aabb_farthest(&own->shift, &other->shift);
    const bool is_wanted = own->moved || other->moved;
    candidate found[MAX_CANDIDATES];
    const candidate *candidates = found;
    if (s.moved < s.room && s.count > 0)
        candidates = own->last_separations.candidates.items + k->candidate_cursor;
    else if (s.moved >= s.room && is_wanted)
        s = compare_patches(k, index, s.count > 0, found);
    s.key = key;
    if (is_wanted && s.count > 0)
        add_pairs(k, index, candidates, s.count,
                  s.moved > 0 ? (uint32_t)(255 * min_d(s.moved / s.margin, 1)) : 0);
    if (s.moved < s.room && k->caches_separation)
        keep_separation(&own->separations, s, candidates);
}
