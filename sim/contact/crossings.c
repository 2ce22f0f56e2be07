#include "sim/contact/crossings.h"

// ---- Finding -----------------------------------------------------------------------------------

typedef struct group_crossings {
    _Alignas(64) crossing_list list;
    bool failed;
} group_crossings;

typedef struct job {
    const broad_phase *s;
    const trial *t;
    group_crossings *groups;
} job;

static void test_pairs(void *context, uint32_t group)
{
    const job *j = context;
    group_crossings *found = &j->groups[group];
    FOR_SPAN (k, patch_group(j->s, group)) {
        const pair_list *pairs = &j->s->states[k].pairs;
        for (size_t n = 0; n < pairs->count; n++) {
            crossing c;
            c.forced = false;
            pair_sweep(&j->s->meshes, j->t->x, j->t->x, &pairs->items[n], &c.pair);
            found->failed |=
                pair_is_crossed(j->t, &c.pair, c.weight) && !LIST_PUSH(&found->list, c);
        }
    }
}

static bool find_particles_inside(crossing_list *all, const trial *t)
{
    for (uint32_t index = 0; index < t->scene->colliders.count; index++) {
        const collider_geometry *o = &t->colliders[index];
        for (uint32_t i = 0; o->shape->kind != TELA_MESH && i < t->model->particle_count; i++)
            if (is_in_shape(o, t->x[i]) && !LIST_PUSH(all, crossing_inside(i, index)))
                return false;
    }
    return true;
}

bool crossings_find(crossing_list *all, broad_phase *s, const trial *t, const bool *suspects)
{
    pool scratch = {0};
    job j = {s, t, POOL_NEW(&scratch, group_crossings, patch_groups(s))};
    const query q = {
        .from = t->x, .to = t->x, .intersections = true, .moved = suspects, .all_shifted = true};
    all->count = 0;
    bool ok = j.groups && broad_phase_run(s, &q, t->threads) && find_particles_inside(all, t);
    const uint32_t groups = ok ? patch_groups(s) : 0;
    team_for(t->threads, groups, test_pairs, &j);
    for (group_crossings *found = j.groups; found != j.groups + groups; found++) {
        ok = ok && !found->failed;
        for (size_t n = 0; ok && n < found->list.count; n++)
            ok = LIST_PUSH(all, found->list.items[n]);
        LIST_FREE(&found->list);
    }
    pool_free(&scratch);
    return ok;
}

// ---- Naming one --------------------------------------------------------------------------------

// The first face that has all of some particles.
static uint32_t face_with(const model *m, const uint32_t *particles, uint32_t count)
{
    for (uint32_t face = 0; face < m->face_count; face++) {
        const uint32_t *f = m->faces + (size_t)3 * face;
        bool has_all = true;
        for (const uint32_t *i = particles; i < particles + count; i++)
            has_all &= f[0] == *i || f[1] == *i || f[2] == *i;
        if (has_all)
            return face;
    }
    return 0;
}

static void name_side(const model *m, const uint32_t *particles, uint32_t count, int side,
                      tela_frame_stats *stats)
{
    stats->crossing_cloths[side] = m->particle_cloth[particles[0]];
    stats->crossing_triangles[side] = m->origins[face_with(m, particles, count)].face;
}

void crossings_name(const crossing *c, const trial *t, tela_frame_stats *stats)
{
    const swept_pair *p = &c->pair;
    const uint32_t first = p->point_count == PARTICLE_INSIDE ? 1 : p->kind;
    int side = 0;
    if (p->particles[0] != NO_PARTICLE)
        name_side(t->model, p->particles, first, side++, stats);
    if (first < p->point_count && p->particles[first] != NO_PARTICLE)
        name_side(t->model, p->particles + first, p->point_count - first, side, stats);
    stats->crossing_collider = p->collider;
    vec3_store(stats->crossing_place, vec3_add(t->scene->origin, t->x[crossing_particle(c)]));
}
