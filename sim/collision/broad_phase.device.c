// The broad phase of device_search.h.
#include "sim/collision/device_search.h"
#include "sim/collision/rigid_cull.h"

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

HELPER bool any_is_set(GLOBAL const bool *flags, const placed_patch *p)
{
    bool found = false;
    for (uint32_t k = 0; k < p->shape->vertex_count; k++)
        found = found || flags[p->vertices[k]];
    return found;
}

PASS(refit_cloth_patches)
{
    const device_search *s = CONTEXT(device_search);
    FOR_EACH (index, span_of(GROUP, CHUNK, s->patch_count)) {
        if (index == 0)
            *s->counts = (search_counts){0, 0};
        GLOBAL patch_place *place = &s->places[index];
        const placed_patch p = place_own_patch(s, index);
        place->moved = !s->moved || any_is_set(s->moved, &p);
        place->squeezed = s->squeezed && any_is_set(s->squeezed, &p);
        s->cloths[place->cloth].levels[0][index - s->first_patch[place->cloth]] =
            swept_aabb_of(aabb_of_points(s->from, p.vertices, p.shape->vertex_count),
                          aabb_of_points(s->to, p.vertices, p.shape->vertex_count), 0);
    }
}

PASS(refit_cloth_trees)
{
    bvh_refit(&CONTEXT(device_search)->cloths[GROUP]);
}

// A patch of cloth on its way through the BVHs.
typedef struct searcher {
    uint32_t patch;
    placed_patch own;
    aabb from, to;
} searcher;

HELPER void meet_plane(const device_search *s, const searcher *k, uint32_t body)
{
    const collider_geometry *o = body_collider(s->meshes, body);
    const double gap = patch_gap(s, k->patch, body);
    if (s->intersections || lowest_over(o->shape, aabb_in_frame(&o->to, k->to)) >= gap)
        return;
    for (uint8_t vertex = 0; vertex < k->own.shape->own_vertex_count; vertex++) {
        const listed_pair pair = {k->patch, body, 0, 0, {vertex, 0}};
        if (plane_height(o->shape, pose_undo(&o->to, s->to[k->own.vertices[vertex]])) < gap)
            DEVICE_PUSH(&s->pairs, &s->counts->pairs, pair);
    }
}

HELPER void meet_patches(const device_search *s, const searcher *k, uint32_t body)
{
    const collision_meshes *m = s->meshes;
    const collider_geometry *o = body_collider(m, body);
    const patch_bvh *w = body_bvh(s, body);
    const patch_place place = s->places[k->patch];
    const double gap = patch_gap(s, k->patch, body);
    const swept_aabb own = o ? swept_aabb_of(aabb_in_frame(&o->from, k->from),
                                             aabb_in_frame(&o->to, k->to), o->shape->radius + gap)
                             : swept_aabb_of(k->from, k->to, gap);
    const bool is_own = body == place.cloth, is_fine = is_own && m->cloths[body].is_fine && gap > 0;
    const rigid_fit fit = is_fine ? rigid_fit_patch(&k->own, m->rest) : (rigid_fit){0};
    bool near;
    for (bvh_node n = bvh_node_from(w, is_own ? k->patch - s->first_patch[body] : 0);
         n.first < w->patch_count; n = bvh_node_after(w, n, near)) {
        near = box_is_near(&own, bvh_box(w, n), o);
        if (!near || n.level > 0 ||
            !(place.moved || o || s->places[s->first_patch[body] + n.first].moved))
            continue;
        const placed_patch other = place_patch(w, n.first, s->from, s->to);
        const patch_pair pair = {k->patch, body, n.first,
                                 (float)rigid_reach(&fit, &other, m->rest, gap)};
        DEVICE_PUSH(&s->patch_pairs, &s->counts->patch_pairs, pair);
    }
}

// A cloth meets itself and the later ones.
PASS(find_patch_pairs)
{
    const device_search *s = CONTEXT(device_search);
    const collision_meshes *m = s->meshes;
    FOR_EACH (index, span_of(GROUP, CULL_THREADS, s->patch_count)) {
        const placed_patch own = place_own_patch(s, index);
        const searcher k = {index, own,
                            aabb_of_points(s->from, own.vertices, own.shape->vertex_count),
                            aabb_of_points(s->to, own.vertices, own.shape->vertex_count)};
        const span bodies = {m->self_contact ? s->places[index].cloth : m->cloth_count,
                             m->cloth_count + (s->places[index].moved ? m->collider_count : 0)};
        FOR_SPAN (body, bodies) {
            const collider_geometry *o = body_collider(m, body);
            if (o && o->shape->kind == TELA_PLANE)
                meet_plane(s, &k, body);
            else
                meet_patches(s, &k, body);
        }
    }
}
