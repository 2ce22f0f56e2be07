// The broad phase of device_search.h.
#include "sim/collision/device_search.h"

PASS(unpack_vertices)
{
    const collider_geometry *o = CONTEXT(collider_geometry);
    FOR_EACH (k, span_of(GROUP, CHUNK, o->shape->vertex_count)) {
        GLOBAL const float *x = o->packed.items + (size_t)3 * k;
        ((GLOBAL vec3 *)o->mesh.next_vertices)[k] = (vec3){x[0], x[1], x[2]};
    }
}

PASS(refit_collider_tree)
{
    bvh_refit(&CONTEXT(collider_geometry)->surface);
}

// ---- The cloths' bounds ------------------------------------------------------------------------

HELPER bool any_is_set(GLOBAL const bool *flags, const placed_patch *p)
{
    bool found = false;
    for (uint32_t k = 0; k < p->shape->vertex_count; k++)
        found |= flags[p->vertices[k]];
    return found;
}

HELPER void bound_patch(const device_search *s, uint32_t index, const placed_patch *p)
{
    GLOBAL patch_place *place = &s->places[index];
    const swept_aabb box =
        swept_aabb_of(aabb_of_points(s->from, p->vertices, p->shape->vertex_count),
                      aabb_of_points(s->to, p->vertices, p->shape->vertex_count), 0);
    const bool moved = !s->moved || any_is_set(s->moved, p);
    const bool squeezed = s->squeezed && any_is_set(s->squeezed, p);
    s->cloths[place->cloth].levels[0][index - s->first_patch[place->cloth]] = box;
    place->moved = moved;
    place->squeezed = squeezed;
    s->shifts[index] = aabb_of_shifts(s->last_to, s->to, p->vertices, p->shape->vertex_count);
}

// Patches are too few to fill a GPU, so boxes, cones and the rest each have groups of their own.
PASS(bound_cloth_patches)
{
    const device_search *s = CONTEXT(device_search);
    const uint32_t groups = groups_of(CULL_THREADS, s->patch_count), job = GROUP / groups;
    if (GROUP == 0 && THREAD == 0)
        *s->counts = (search_counts){0, 0, 0, 0};
    FOR_EACH (index, span_of(GROUP % groups, CULL_THREADS, s->patch_count)) {
        const placed_patch p = place_own_patch(s, index);
        if (job == 0)
            bound_patch(s, index, &p);
        else if (job == 1)
            s->cones[index] = normal_cone_fit(p.shape, p.vertices, s->from, s->to);
        else if (s->meshes->cloths[s->places[index].cloth].is_fine)
            s->fits[index] = rigid_fit_patch(&p, s->meshes->rest);
        else
            s->altitudes[index] = patch_least_altitude(p.shape, p.vertices, s->from, s->to);
    }
}

// Nothing reads the levels above.
PASS(refit_cloth_subtrees)
{
    const device_search *s = CONTEXT(device_search);
    const body_node own = s->subtrees[GROUP];
    const patch_bvh *w = &s->cloths[own.body];
    bvh_refit_levels(w, (span){1, min_u32(SUBTREE_LEVEL + 1, w->level_count)}, own.index);
}

// m by which a pair of two patches may have come nearer to its gap. In a fine mesh, motion widens
// the gap as well.
HELPER float room_used(const device_search *s, uint32_t index, clearance c)
{
    const uint32_t own = s->places[index].cloth;
    const aabb shift = s->shifts[index];
    aabb other = {{0, 0, 0}, {0, 0, 0}};
    if (c.body < s->meshes->cloth_count)
        other = s->shifts[s->first_patch[c.body] + c.index];
    return (c.body == own && s->meshes->cloths[own].is_fine ? 2.0002F : 1.0001F) *
           (float)aabb_farthest(&shift, &other);
}

HELPER void age_clearances(const device_search *s, uint32_t index)
{
    GLOBAL clearance_list *list = &s->clearances[index];
    const uint32_t count = s->is_new_step ? 0 : min_u32(list->count, MAX_CLEARANCES);
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        clearance c = list->items[k];
        c.room -= room_used(s, index, c);
        list->items[kept] = c;
        kept += c.room > 0;
    }
    list->count = kept;
    const placed_patch p = place_own_patch(s, index);
    for (uint32_t k = 0; k < p.shape->own_vertex_count; k++)
        s->last_to[p.vertices[k]] = s->to[p.vertices[k]];
}

// A patch that stops being flat has pairs that were not tested before.
HELPER void test_flatness(const device_search *s, uint32_t index)
{
    GLOBAL patch_place *place = &s->places[index];
    const uint32_t own = place->cloth, first = s->first_patch[own];
    const bool flat =
        normal_cone_is_flat(&s->cloths[own], s->cones + first,
                            s->meshes->cloths[own].is_fine ? NULL : s->altitudes + first,
                            body_gap(s->meshes, own, own, false), index - first);
    place->moved |= place->flat && !flat;
    place->flat = flat;
}

// These go by other patches' bounds. Each has groups of its own, as above.
PASS(review_patches)
{
    const device_search *s = CONTEXT(device_search);
    const uint32_t groups = groups_of(CULL_THREADS, s->patch_count);
    FOR_EACH (index, span_of(GROUP % groups, CULL_THREADS, s->patch_count))
        if (GROUP < groups)
            age_clearances(s, index);
        else
            test_flatness(s, index);
}

// ---- Clusters ----------------------------------------------------------------------------------

HELPER aabb aabb_at(swept_aabb box, step_end when)
{
    const float4 low = box.low[when], high = box.high[when];
    return (aabb){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

// All that is within a gap of a box of cloth, in the frame of a body.
HELPER swept_aabb reach_of(swept_aabb box, const collider_geometry *o, double gap)
{
    const aabb from = aabb_at(box, AT_START), to = aabb_at(box, AT_END);
    return o ? swept_aabb_of(aabb_in_frame(&o->from, from), aabb_in_frame(&o->to, to),
                             o->shape->radius + gap)
             : swept_aabb_of(from, to, gap);
}

HELPER bool is_plane(const collider_geometry *o)
{
    return o && o->shape->kind == TELA_PLANE;
}

// A cloth meets what comes later in itself, the later cloths, and the colliders.
HELPER void meet_subtree(const device_search *s, body_node own, body_node subtree)
{
    const collider_geometry *o = body_collider(s->meshes, subtree.body);
    if (!o && (subtree.body < own.body || !s->meshes->self_contact))
        return;
    const patch_bvh *w = body_bvh(s, subtree.body);
    const swept_aabb box = node_box(&s->cloths[own.body], CLUSTER_LEVEL, own.index);
    const double gap = s->intersections ? 0 : body_gap(s->meshes, own.body, subtree.body, true);
    uint32_t near = 0;
    const span all = span_of(subtree.index, CLUSTER, bvh_level_size(w, CLUSTER_LEVEL));
    if (is_plane(o)) {
        near = !s->intersections &&
               lowest_over(o->shape, aabb_in_frame(&o->to, aabb_at(box, AT_END))) < gap;
    } else {
        const swept_aabb reach = reach_of(box, o, gap);
        if (!box_is_near(&reach, node_box(w, SUBTREE_LEVEL, subtree.index), o))
            return;
        FOR_SPAN (k, all)
            near |= (uint32_t)box_is_near(&reach, node_box(w, CLUSTER_LEVEL, k), o) << k % CLUSTER;
    }
    for (; near; near &= near - 1) {
        const cluster_pair pair = {own, {subtree.body, all.first + trailing_zeros(near)}};
        if (subtree.body != own.body || pair.other.index >= own.index)
            DEVICE_PUSH(&s->cluster_pairs, &s->counts->cluster_pairs, pair);
    }
}

PASS(find_cluster_pairs)
{
    const device_search *s = CONTEXT(device_search);
    FOR_EACH (k, span_of(GROUP / s->cluster_count, CULL_THREADS, s->subtree_count))
        meet_subtree(s, s->clusters[GROUP % s->cluster_count], s->subtrees[k]);
}

// ---- Patches -----------------------------------------------------------------------------------

// It takes every CLUSTER-th vertex from the first.
HELPER void meet_plane(const device_search *s, uint32_t index, uint32_t body, uint32_t first)
{
    const collider_geometry *o = body_collider(s->meshes, body);
    const placed_patch own = place_own_patch(s, index);
    for (uint32_t vertex = first; vertex < own.shape->own_vertex_count; vertex += CLUSTER) {
        const listed_pair pair = {index, body, 0, 0, {(uint8_t)vertex, 0}};
        if (plane_height(o->shape, pose_undo(&o->to, s->to[own.vertices[vertex]])) <
            patch_gap(s, index, body))
            DEVICE_PUSH(&s->pairs, &s->counts->pairs, pair);
    }
}

HELPER bool is_known_clear(const device_search *s, patch_pair two)
{
    GLOBAL const clearance_list *list = &s->clearances[two.patch];
    bool found = false;
    for (uint32_t k = 0, count = s->intersections ? 0 : list->count; k < count; k++)
        found |= (list->items[k].body == two.body) & (list->items[k].index == two.index);
    return found;
}

// Each is numbered within its body.
HELPER void meet_patch(const device_search *s, body_node own, body_node other)
{
    const patch_bvh *cloth_bvh = &s->cloths[own.body], *w = body_bvh(s, other.body);
    const collider_geometry *o = body_collider(s->meshes, other.body);
    const patch_pair pair = {s->first_patch[own.body] + own.index, other.body, other.index};
    const bool is_own = own.body == other.body;
    if (own.index >= cloth_bvh->patch_count)
        return;
    const patch_place place = s->places[pair.patch];
    if (is_plane(o) && place.moved)
        meet_plane(s, pair.patch, other.body, other.index);
    if (is_plane(o) || other.index >= w->patch_count || (is_own && other.index < own.index))
        return;
    const patch_place met = o ? place : s->places[s->first_patch[other.body] + other.index];
    if (!place.moved && !met.moved)
        return;
    const swept_aabb reach =
        reach_of(cloth_bvh->levels[0][own.index], o, patch_gap(s, pair.patch, other.body));
    if (box_is_near(&reach, w->levels[0][other.index], o) &&
        !(is_own && uses_cones(s) && (place.flat || met.flat) &&
          normal_cone_culls(w, own.index, other.index)) &&
        !is_known_clear(s, pair))
        DEVICE_PUSH(&s->patch_pairs, &s->counts->patch_pairs, pair);
}

PASS(find_patch_pairs)
{
    const device_search *s = CONTEXT(device_search);
    const uint32_t count = min_u32(s->counts->cluster_pairs, s->cluster_pairs.capacity);
    for (uint32_t n = GROUP; n < count; n += groups_for(s->cluster_pairs.capacity)) {
        const cluster_pair two = s->cluster_pairs.items[n];
        FOR_EACH (k, ((span){0, CLUSTER * CLUSTER}))
            meet_patch(s, (body_node){two.own.body, CLUSTER * two.own.index + k / CLUSTER},
                       (body_node){two.other.body, CLUSTER * two.other.index + k % CLUSTER});
    }
}
