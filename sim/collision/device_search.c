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

bool device_search_open(device_search *s, const broad_phase *host, pool *memory, mirror *m)
{
    *s = (device_search){.meshes = &host->meshes,
                         .cloths = host->cloths,
                         .first_patch = host->first_patch,
                         .patch_count = host->patch_count,
                         .places = POOL_NEW(memory, patch_place, host->patch_count),
                         .counts = POOL_NEW(memory, search_counts, 1)};
    if (memory->failed)
        return false;
    for (uint32_t index = 0; index < s->patch_count; index++)
        s->places[index].cloth = host->states[index].cloth;
    mirror_add(m, s, sizeof *s, MIRROR_WATCHED);
    MIRROR_LINKS(m, &s->from, &s->to, &s->moved, &s->squeezed, &s->patch_pairs.items,
                 &s->pairs.items);
    MIRROR(m, s->meshes, 1, MIRROR_SENT);
    mirror_meshes(s->meshes, m);
    MIRROR(m, s->cloths, s->meshes->cloth_count, MIRROR_SENT);
    for (uint32_t k = 0; k < s->meshes->cloth_count; k++)
        bvh_mirror(&s->cloths[k], m);
    MIRROR(m, s->first_patch, (size_t)s->meshes->cloth_count + 1, MIRROR_SENT);
    MIRROR(m, s->places, s->patch_count, MIRROR_SENT);
    MIRROR(m, s->counts, 1, MIRROR_BLANK);
    return true;
}

// The host does not know how many patches have met, so there is a group for all that could.
void device_search_run(device_search *s, mirror *m)
{
    MIRROR_RUN(m, refit_cloth_patches, s->patch_count, s);
    if (s->meshes->self_contact)
        mirror_run(m, "refit_cloth_trees", s->meshes->cloth_count, CHUNK, s);
    mirror_run(m, "find_patch_pairs", groups_of(CULL_THREADS, s->patch_count), CULL_THREADS, s);
    mirror_run(m, "cull_features", s->patch_pairs.capacity, CULL_THREADS, s);
    MIRROR_FETCH(m, s->counts, 1);
}

bool device_search_overflowed(device_search *s, mirror *m)
{
    const bool first = MIRROR_RESERVE(m, &s->patch_pairs, s->counts->patch_pairs, MIRROR_BLANK);
    return MIRROR_RESERVE(m, &s->pairs, s->counts->pairs, MIRROR_BLANK) || first;
}
