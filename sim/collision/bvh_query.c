#include "sim/collision/bvh_query.h"

#include "sim/collision/mid_phase.h"

// Visits the target's patches from `first` on, in order.
static void descend(bvh_query *k, aabb from, aabb to, uint32_t first)
{
    const patch_bvh *w = k->target;
    const swept_aabb own = swept_aabb_of(from, to, k->radius + k->gap);
    for (bvh_node n = bvh_node_from(w, first); n.first < w->patch_count;) {
        const bool near = box_is_near(&own, bvh_box(w, n), k->geometry);
        if (near && n.level == 0)
            mid_phase_run(k, n.first);
        n = bvh_node_after(w, n, near);
    }
}

static void query_plane(bvh_query *k, const collider_shape *plane, aabb to)
{
    if (k->query->intersections || !k->state->moved || lowest_over(plane, to) >= k->gap)
        return;
    const placed_patch *p = &k->kdop.patch;
    mid_phase_place_own(k);
    for (uint8_t vertex = 0; vertex < p->shape->own_vertex_count; vertex++) {
        if (plane_height(plane, p->to[vertex]) >= k->gap)
            continue;
        primitive_pair pair = {pair_key(k->body, 0, VERTEX, (feature_pair){.own = vertex}), k->gap,
                               .collider = k->collider};
        add_vertex_and_plane(&pair, p->vertices[vertex]);
        k->state->out_of_memory |= !LIST_PUSH(&k->state->pairs, pair);
    }
}

static void query_cloths(bvh_query *k)
{
    const broad_phase *s = k->broad;
    k->collider = NO_COLLIDER;
    k->geometry = NULL;
    k->has_kdop = false;
    k->radius = 0;
    k->caches_separation = k->trusts_cache = !k->query->intersections;
    for (uint32_t n = s->first_near[k->cloth]; n < s->first_near[k->cloth + 1]; n++) {
        k->body = s->near_cloths.items[n].second;
        k->target = &s->cloths[k->body];
        k->gap = k->query->intersections ? 0 : body_gap(&s->meshes, k->cloth, k->body, false);
        descend(k, k->state->from, k->state->to,
                k->body == k->cloth ? k->patch - s->first_patch[k->cloth] : 0);
    }
}

static void query_colliders(bvh_query *k)
{
    const collision_meshes *m = &k->broad->meshes;
    for (k->collider = 0; k->collider < m->collider_count; k->collider++) {
        const collider_geometry *o = k->geometry = &m->colliders[k->collider];
        if (k->query->intersections && !k->state->moved)
            return;
        const aabb to = aabb_in_frame(&o->to, k->state->to);
        k->target = &o->surface;
        k->has_kdop = false;
        k->radius = o->shape->radius;
        const bool widened = k->state->squeezed && o->shape->kind != TELA_MESH;
        k->caches_separation = !k->query->intersections && !widened;
        k->trusts_cache = k->caches_separation && k->broad->placings[k->collider].is_unchanged;
        k->body = m->cloth_count + k->collider;
        k->gap = k->query->intersections ? 0 : body_gap(m, k->cloth, k->body, widened);
        if (o->shape->kind == TELA_PLANE)
            query_plane(k, o->shape, to);
        else
            descend(k, aabb_in_frame(&o->from, k->state->from), to, 0);
    }
}

void bvh_query_run(const broad_phase *s, const query *q, uint32_t index)
{
    bvh_query k; // too large to clear
    k.broad = s;
    k.query = q;
    k.patch = index;
    k.state = &s->states[index];
    k.cloth = k.state->cloth;
    k.cursor = k.candidate_cursor = 0;
    if (s->meshes.self_contact)
        query_cloths(&k);
    query_colliders(&k);
}
