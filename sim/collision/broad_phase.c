#include "sim/collision/broad_phase.h"

#include "sim/collision/bvh_query.h"

#include <string.h>

typedef struct job {
    broad_phase *s;
    const query *q;
} job;

static const body_entry *list_bodies(broad_phase *s)
{
    const collision_meshes *m = &s->meshes;
    body_entry *all = POOL_NEW(&s->memory, body_entry, (size_t)m->cloth_count + m->collider_count);
    if (s->memory.failed)
        return NULL;
    for (uint32_t k = 0; k < m->cloth_count; k++)
        all[k] = (body_entry){NULL, &s->cloths[k]};
    for (uint32_t k = 0; k < m->collider_count; k++)
        all[m->cloth_count + k] = (body_entry){&m->colliders[k], &m->colliders[k].surface};
    return all;
}

bool broad_phase_build(broad_phase *s, const collision_meshes *m, const vec3 *x)
{
    *s = (broad_phase){.meshes = *m};
    s->cloths = POOL_NEW(&s->memory, patch_bvh, m->cloth_count);
    s->first_patch = POOL_NEW(&s->memory, uint32_t, m->cloth_count + 1);
    s->cloth_boxes = POOL_NEW(&s->memory, sweep_box, m->cloth_count);
    s->first_near = POOL_NEW(&s->memory, uint32_t, m->cloth_count + 1);
    bool ok = !s->memory.failed;
    for (uint32_t k = 0; ok && k < m->cloth_count; k++) {
        const cloth_surface *c = &m->cloths[k];
        const bvh_mesh mesh = {m->rest, c->faces, m->particle_count, c->face_count,
                               PATCHES_CONNECTED};
        ok = bvh_build(&s->cloths[k], &mesh, &s->memory) &&
             (!c->is_fine || bvh_find_neighbours(&s->cloths[k], &s->memory));
        s->patch_count += s->cloths[k].patch_count;
        s->first_patch[k + 1] = s->patch_count;
    }
    s->states = POOL_NEW(&s->memory, patch_state, s->patch_count);
    s->cones = POOL_NEW(&s->memory, normal_cone, s->patch_count);
    s->placings = POOL_NEW(&s->memory, collider_placing, m->collider_count);
    s->last_to = pool_copy(&s->memory, x, m->particle_count, sizeof *x);
    s->meshes.bodies = list_bodies(s);
    ok = ok && !s->memory.failed;
    for (uint32_t k = 0; ok && k < m->cloth_count; k++)
        for (uint32_t index = s->first_patch[k]; index < s->first_patch[k + 1]; index++)
            s->states[index].cloth = k;
    return ok;
}

void broad_phase_free(broad_phase *s)
{
    for (uint32_t k = 0; s->states && k < s->patch_count; k++) {
        LIST_FREE(&s->states[k].separations.patches);
        LIST_FREE(&s->states[k].separations.candidates);
        LIST_FREE(&s->states[k].last_separations.patches);
        LIST_FREE(&s->states[k].last_separations.candidates);
        LIST_FREE(&s->states[k].pairs);
    }
    LIST_FREE(&s->near_cloths);
    pool_free(&s->memory);
}

void broad_phase_forget(broad_phase *s)
{
    for (patch_state *p = s->states; p != s->states + s->patch_count; p++)
        p->separations.patches.count = p->separations.candidates.count = 0;
}

// ---- Refitting ---------------------------------------------------------------------------------

static void bound_patches(void *context, uint32_t group)
{
    const job *j = context;
    const span patches = patch_group(j->s, group);
    for (uint32_t index = patches.first; index < patches.end; index++) {
        patch_state *state = &j->s->states[index];
        const patch_bvh *own = &j->s->cloths[state->cloth];
        const uint32_t local = index - j->s->first_patch[state->cloth];
        const patch *p = &own->patches[local];
        const uint32_t *vertices = own->vertices + p->first_vertex;
        state->moved = !j->q->moved;
        for (uint32_t k = 0; k < p->vertex_count && !state->moved; k++)
            state->moved = j->q->moved[vertices[k]];
        state->squeezed = false;
        for (uint32_t k = 0; j->q->squeezed && k < p->vertex_count; k++)
            state->squeezed |= j->q->squeezed[vertices[k]];
        const bool shifted = state->moved || j->q->all_shifted;
        state->shift = shifted ? aabb_of_shifts(j->s->last_to, j->q->to, vertices, p->vertex_count)
                               : (aabb){0};
        if (shifted) {
            state->from = aabb_of_points(j->q->from, vertices, p->vertex_count);
            state->to = aabb_of_points(j->q->to, vertices, p->vertex_count);
            own->levels[0][local] = swept_aabb_of(state->from, state->to, 0);
        }
        if (shifted && j->s->meshes.cloths[state->cloth].is_fine)
            j->s->cones[index] = normal_cone_fit(p, vertices, j->q->from, j->q->to);
    }
}

// A patch that stops being flat has pairs that were not tested before.
static void test_normal_cones(void *context, uint32_t group)
{
    const job *j = context;
    const span patches = patch_group(j->s, group);
    for (uint32_t index = patches.first; index < patches.end; index++) {
        patch_state *state = &j->s->states[index];
        const uint32_t first = j->s->first_patch[state->cloth];
        const bool flat = j->s->meshes.cloths[state->cloth].is_fine &&
                          normal_cone_is_flat(&j->s->cloths[state->cloth], j->s->cones + first,
                                              NULL, 0, index - first);
        state->moved |= state->flat && !flat;
        state->flat = flat;
    }
}

// Each is paired with itself, so it has a run of its own.
static bool pair_cloths(broad_phase *s)
{
    for (uint32_t k = 0; k < s->meshes.cloth_count; k++) {
        const swept_aabb *root = s->cloths[k].levels[s->cloths[k].level_count - 1];
        const float margin = (float)s->meshes.cloths[k].thickness; // twice its share of any gap
        s->cloth_boxes[k] = (sweep_box){min4(root->low[0], root->low[1]) - margin,
                                        max4(root->high[0], root->high[1]) + margin, .index = k};
    }
    if (!sweep_and_prune(s->cloth_boxes, s->meshes.cloth_count, &s->near_cloths))
        return false;
    for (uint32_t n = 0; n < s->near_cloths.count; n++)
        s->first_near[s->near_cloths.items[n].first + 1] = n + 1;
    return true;
}

// ---- The queries -------------------------------------------------------------------------------

static void pass_on_list(patch_state *from, patch_state *to)
{
    LIST_FREE(to ? &to->pairs : &from->pairs);
    if (to)
        to->pairs = from->pairs;
    from->pairs = (pair_list){0};
}

static void query_patches(void *context, uint32_t group)
{
    const job *j = context;
    const span patches = patch_group(j->s, group);
    for (uint32_t index = patches.first; index < patches.end; index++) {
        patch_state *state = &j->s->states[index];
        if (!j->q->intersections) {
            const separation_cache spare = state->last_separations;
            state->last_separations = state->separations;
            state->separations = spare;
            state->separations.patches.count = state->separations.candidates.count = 0;
        }
        state->pairs.count = 0;
        bvh_query_run(j->s, j->q, index);
        if (j->q->visit) {
            j->q->visit(j->q->context, index);
            pass_on_list(state, index + 1 < patches.end ? state + 1 : NULL);
        }
    }
}

// A collider that moves is unchanged only while the same step is asked about.
static void note_placings(broad_phase *s)
{
    for (uint32_t k = 0; k < s->meshes.collider_count; k++) {
        const collider_geometry *o = &s->meshes.colliders[k];
        const collider_placing *last = &s->placings[k];
        const bool same_step = last->progress[AT_START] == o->progress[AT_START] &&
                               last->progress[AT_END] == o->progress[AT_END];
        const bool is_unchanged =
            pose_equal(&last->from, &o->from) && pose_equal(&last->to, &o->to) &&
            !memcmp(last->revisions, o->mesh.revisions, sizeof last->revisions) &&
            (o->still || same_step);
        s->placings[k] =
            (collider_placing){o->from,
                               o->to,
                               {o->progress[AT_START], o->progress[AT_END]},
                               {o->mesh.revisions[AT_START], o->mesh.revisions[AT_END]},
                               is_unchanged};
    }
}

bool broad_phase_run(broad_phase *s, const query *q, team *threads)
{
    job j = {s, q};
    if (!q->intersections)
        note_placings(s);
    team_for(threads, patch_groups(s), bound_patches, &j);
    if (s->meshes.self_contact) {
        team_for(threads, patch_groups(s), test_normal_cones, &j);
        for (uint32_t k = 0; k < s->meshes.cloth_count; k++)
            bvh_refit(&s->cloths[k]);
        if (!pair_cloths(s))
            return false;
    }
    team_for(threads, patch_groups(s), query_patches, &j);
    if (!q->intersections)
        memcpy(s->last_to, q->to, s->meshes.particle_count * sizeof *q->to);
    bool ok = true;
    for (uint32_t index = 0; index < s->patch_count; index++)
        ok &= !s->states[index].out_of_memory;
    return ok;
}
