// The broad and mid phases on a device. They list the pairs that broad_phase.h would, and some
// more, in no fixed order.
//
// The BVHs are taken 16 nodes at a time, so that no thread has far to go. First each cluster of 16
// patches of cloth meets the clusters of every body. A group then takes each two that have met, and
// pairs their patches, but not neighbours where the cloth is flat. A thread screens each two
// patches by their whole k-DOPs. A group takes each two that are left, and culls their features by
// k-DOPs and separating planes, in floats.
//
// It does so with a margin. For the rest of the step, two patches that have no pair are passed over
// until their relative motion has used up their room.
#pragma once

#include "sim/collision/features.h"
#include "sim/collision/normal_cone.h"
#include "sim/collision/rigid_cull.h"

// A patch of cloth, and one of a body.
typedef struct patch_pair {
    uint32_t patch, body, index;
} patch_pair;

// Row k has component k of each axis. No axis is longer than 1.
typedef struct kdop_axes {
    float4 row[3];
} kdop_axes;

typedef struct screened_pair {
    kdop_axes axes; // the own patch's
    patch_pair patches;
    float widest; // m that a gap between them can be
} screened_pair;

typedef struct listed_pair {
    uint32_t patch, body, index;
    uint8_t pairing;
    feature_pair features;
} listed_pair;

typedef struct patch_place {
    uint32_t cloth;
    bool moved, squeezed, flat;
} patch_place;

// Of a patch from another.
typedef struct clearance {
    uint32_t body, index;
    float room; // m beyond its gap, at the least, for any pair
} clearance;

// Those that do not fit are compared again.
enum { MAX_CLEARANCES = 16 };

typedef struct clearance_list {
    uint32_t count; // it may be more than there are
    clearance items[MAX_CLEARANCES];
} clearance_list;

// The levels of a cluster and of 16 of those. In a small BVH, the root is both.
enum { CLUSTER_LEVEL = 4, SUBTREE_LEVEL = 2 * CLUSTER_LEVEL, CLUSTER = 1 << CLUSTER_LEVEL };

INLINE swept_aabb node_box(const patch_bvh *w, uint32_t level, uint32_t index)
{
    return w->levels[min_u32(level, w->level_count - 1)][index];
}

typedef struct body_node {
    uint32_t body, index; // on its level
} body_node;

typedef struct cluster_pair {
    body_node own, other;
} cluster_pair;

// Each may be more than its list holds.
typedef struct search_counts {
    uint32_t cluster_pairs, patch_pairs, screened, pairs;
} search_counts;

typedef GLOBAL struct device_search {
    GLOBAL const struct collision_meshes *meshes;
    GLOBAL const struct patch_bvh *cloths;
    GLOBAL const uint32_t *first_patch; // (cloths + 1)
    uint32_t patch_count;
    GLOBAL patch_place *places;        // (patches)
    GLOBAL normal_cone *cones;         // (patches)
    GLOBAL rigid_fit *fits;            // (patches) in fine cloth
    GLOBAL double *altitudes;          // (patches) in other cloth
    GLOBAL clearance_list *clearances; // (patches)
    GLOBAL aabb *shifts;  // (patches) around the changes of its points' ends since the last query
    GLOBAL vec3 *last_to; // (particles)
    GLOBAL body_node *clusters; // of the cloths
    GLOBAL body_node *subtrees; // of those, and then of the colliders
    uint32_t cluster_count, cloth_subtrees, subtree_count;

    // As in a `query`:
    GLOBAL const vec3 *from, *to;
    GLOBAL const bool *moved, *squeezed;
    bool intersections;
    bool is_new_step; // else only `to` and `moved` have changed

    GLOBAL search_counts *counts;
    MIRROR_LIST(cluster_pair) cluster_pairs;
    MIRROR_LIST(patch_pair) patch_pairs;
    MIRROR_LIST(screened_pair) screened;
    MIRROR_LIST(listed_pair) pairs;
} device_search;

// Threads for each two patches, which have about as many features each.
enum { CULL_THREADS = 64 };

// The host does not know how long a list will be, and to start a group is not free. So there are
// only enough to fill a large GPU, and each may take several items.
INLINE uint32_t groups_for(uint32_t capacity)
{
    return min_u32(capacity, 4096);
}

INLINE bool uses_cones(const device_search *s)
{
    return s->meshes->self_contact && !s->intersections;
}

// Adds an item to a MIRROR_LIST if there is room, and counts it in any case.
#define DEVICE_PUSH(list, count, item)                                                             \
    do {                                                                                           \
        const uint32_t pushed_at = word_add(count, 1U);                                            \
        if (pushed_at < (list)->capacity)                                                          \
            (list)->items[pushed_at] = item;                                                       \
    } while (0)

INLINE placed_patch place_own_patch(const device_search *s, uint32_t index)
{
    const uint32_t own = s->places[index].cloth;
    return place_patch(&s->cloths[own], index - s->first_patch[own], s->from, s->to);
}

INLINE const patch_bvh *body_bvh(const device_search *s, uint32_t body)
{
    return s->meshes->bodies[body].bvh;
}

INLINE double patch_gap(const device_search *s, uint32_t index, uint32_t body)
{
    const patch_place own = s->places[index];
    return s->intersections ? 0 : body_gap(s->meshes, own.cloth, body, own.squeezed);
}

INLINE primitive_pair primitive_pair_of(const device_search *s, listed_pair listed)
{
    const collision_meshes *m = s->meshes;
    const collider_geometry *o = body_collider(m, listed.body);
    const pairing kinds = pairing_of(listed.pairing);
    primitive_pair pair = {.key = pair_key(listed.body, listed.index, kinds.own, listed.features),
                           .gap = feature_gap(m, s->places[listed.patch].cloth, o, kinds.own,
                                              patch_gap(s, listed.patch, listed.body)),
                           .collider = o ? listed.body - m->cloth_count : NO_COLLIDER};
    const placed_patch own = place_own_patch(s, listed.patch);
    const placed_patch other = place_patch(body_bvh(s, listed.body), listed.index, NULL, NULL);
    if (o && o->shape->kind == TELA_PLANE)
        add_vertex_and_plane(&pair, own.vertices[listed.features.own]);
    else
        add_primitives(&pair, &own, &other, kinds, listed.features);
    return pair;
}

struct broad_phase;

// For the meshes and BVHs of the host's. False if there is no memory.
bool device_search_open(device_search *s, struct broad_phase *host, pool *memory, mirror *m);

// Queues the query that has been set. After mirror_wait, the second says whether a list was too
// short. It has then grown, and the query is to be run again.
void device_search_run(device_search *s, mirror *m);
bool device_search_overflowed(device_search *s, mirror *m);
