#include "sim/collision/device_search.h"

#include "sim/collision/broad_phase.h"

static void mirror_meshes(const collision_meshes *c, mirror *m)
{
    MIRROR(m, c->cloths, c->cloth_count, MIRROR_SENT);
    MIRROR(m, c->particle_cloth, c->particle_count, MIRROR_SENT);
    MIRROR(m, c->rest, c->particle_count, MIRROR_SENT);
    MIRROR(m, c->thickness, c->particle_count, MIRROR_SENT);
    MIRROR(m, c->seam, c->particle_count, MIRROR_SENT);
    if (c->collider_count > 0)
        mirror_link(m, &c->colliders);
    const size_t bodies = (size_t)c->cloth_count + c->collider_count;
    MIRROR(m, c->bodies, bodies, MIRROR_SENT);
    for (const body_entry *b = c->bodies; b < c->bodies + bodies; b++)
        MIRROR_LINKS(m, &b->collider, &b->bvh);
}

// Returns how many there are; `all` may be NULL.
static uint32_t list_nodes(const collision_meshes *m, uint32_t bodies, uint32_t level,
                           body_node *all)
{
    uint32_t count = 0;
    for (uint32_t body = 0; body < bodies; body++)
        for (uint32_t index = 0; index < bvh_level_size(m->bodies[body].bvh, level);
             index++, count++)
            if (all)
                all[count] = (body_node){body, index};
    return count;
}

static bool list_all_nodes(device_search *s, pool *memory)
{
    const collision_meshes *m = s->meshes;
    const uint32_t bodies = m->cloth_count + m->collider_count;
    s->clusters = POOL_NEW(memory, body_node, list_nodes(m, m->cloth_count, CLUSTER_LEVEL, NULL));
    s->subtrees = POOL_NEW(memory, body_node, list_nodes(m, bodies, SUBTREE_LEVEL, NULL));
    s->cluster_count = list_nodes(m, m->cloth_count, CLUSTER_LEVEL, s->clusters);
    s->cloth_subtrees = list_nodes(m, m->cloth_count, SUBTREE_LEVEL, NULL);
    s->subtree_count = list_nodes(m, bodies, SUBTREE_LEVEL, s->subtrees);
    return !memory->failed;
}

static bool find_neighbours(broad_phase *host)
{
    bool ok = true;
    for (uint32_t k = 0; ok && host->meshes.self_contact && k < host->meshes.cloth_count; k++)
        ok = host->cloths[k].neighbours || bvh_find_neighbours(&host->cloths[k], &host->memory);
    return ok;
}

bool device_search_open(device_search *s, broad_phase *host, pool *memory, mirror *m)
{
    const uint32_t patches = host->patch_count;
    uint32_t fine_patches = 0;
    for (uint32_t k = 0; k < host->meshes.cloth_count; k++)
        fine_patches = host->meshes.cloths[k].is_fine ? host->first_patch[k + 1] : fine_patches;
    *s = (device_search){.meshes = &host->meshes,
                         .cloths = host->cloths,
                         .first_patch = host->first_patch,
                         .patch_count = patches,
                         .places = POOL_NEW(memory, patch_place, patches),
                         .cones = POOL_NEW(memory, normal_cone, patches),
                         .fits = POOL_NEW(memory, rigid_fit, fine_patches),
                         .altitudes = POOL_NEW(memory, double, patches),
                         .clearances = POOL_NEW(memory, clearance_list, patches),
                         .shifts = POOL_NEW(memory, aabb, patches),
                         .last_to = POOL_NEW(memory, vec3, host->meshes.particle_count),
                         .counts = POOL_NEW(memory, search_counts, 1)};
    if (!list_all_nodes(s, memory) || !find_neighbours(host))
        return false;
    for (uint32_t index = 0; index < patches; index++)
        s->places[index].cloth = host->states[index].cloth;
    mirror_add(m, s, sizeof *s, MIRROR_WATCHED);
    MIRROR_LINKS(m, &s->from, &s->to, &s->moved, &s->squeezed, &s->cluster_pairs.items,
                 &s->patch_pairs.items, &s->screened.items, &s->pairs.items);
    MIRROR(m, s->meshes, 1, MIRROR_SENT);
    mirror_meshes(s->meshes, m);
    MIRROR(m, s->cloths, s->meshes->cloth_count, MIRROR_SENT);
    for (uint32_t k = 0; k < s->meshes->cloth_count; k++)
        bvh_mirror(&s->cloths[k], m);
    MIRROR(m, s->first_patch, (size_t)s->meshes->cloth_count + 1, MIRROR_SENT);
    MIRROR(m, s->places, s->patch_count, MIRROR_SENT);
    MIRROR(m, s->cones, s->patch_count, MIRROR_BLANK);
    MIRROR(m, s->fits, fine_patches, MIRROR_BLANK);
    MIRROR(m, s->altitudes, s->patch_count, MIRROR_BLANK);
    MIRROR(m, s->clearances, s->patch_count, MIRROR_BLANK);
    MIRROR(m, s->shifts, s->patch_count, MIRROR_BLANK);
    MIRROR(m, s->last_to, s->meshes->particle_count, MIRROR_BLANK);
    MIRROR(m, s->clusters, s->cluster_count, MIRROR_SENT);
    MIRROR(m, s->subtrees, s->subtree_count, MIRROR_SENT);
    MIRROR(m, s->counts, 1, MIRROR_BLANK);
    return true;
}

void device_search_run(device_search *s, mirror *m)
{
    const uint32_t groups = groups_of(CULL_THREADS, s->patch_count);
    mirror_run(m, "bound_cloth_patches", (uses_cones(s) ? 3 : 1) * groups, CULL_THREADS, s);
    mirror_run(m, "refit_cloth_subtrees", s->cloth_subtrees, CHUNK / 2, s);
    mirror_run(m, "review_patches", (uses_cones(s) ? 2 : !s->intersections) * groups, CULL_THREADS,
               s);
    mirror_run(m, "find_cluster_pairs",
               s->cluster_count * groups_of(CULL_THREADS, s->subtree_count), CULL_THREADS, s);
    mirror_run(m, "find_patch_pairs", groups_for(s->cluster_pairs.capacity), CULL_THREADS, s);
    mirror_run(m, "screen_patch_pairs", groups_of(CULL_THREADS, s->patch_pairs.capacity),
               CULL_THREADS, s);
    mirror_run(m, "cull_features", groups_for(s->screened.capacity), CULL_THREADS, s);
    MIRROR_FETCH(m, s->counts, 1);
}

bool device_search_overflowed(device_search *s, mirror *m)
{
    bool any = MIRROR_RESERVE(m, &s->cluster_pairs, s->counts->cluster_pairs, MIRROR_BLANK);
    any |= MIRROR_RESERVE(m, &s->patch_pairs, s->counts->patch_pairs, MIRROR_BLANK);
    any |= MIRROR_RESERVE(m, &s->screened, s->counts->screened, MIRROR_BLANK);
    return MIRROR_RESERVE(m, &s->pairs, s->counts->pairs, MIRROR_BLANK) || any;
}
