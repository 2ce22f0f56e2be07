#include "sim/contact/search.h"

#include "sim/contact/flatness.h"
#include "sim/contact/sieve.h"

#include <string.h>

enum { PATCHES_AT_ONCE = 8 };

// On an analytic shape the filter holds the vertices. Pairs have a smaller gap, so that they act
// only where it cannot: between the vertices of a coarse mesh, and where a second shape is touched.
#define ANALYTIC_GAP 0.5

// Room is looked for up to this share of a probe's size. More lasts longer, but has more pairs to
// sift.
#define ROOM_SOUGHT 0.03

typedef struct job {
    search *s;
    const trial *t;
    const query *q;
} job;

// One patch of cloth, searching one surface.
typedef struct seeker {
    const job *job;
    uint32_t patch, cloth; // its own
    patch_state *state;
    bool prepared;
    probe probe;
    vec3 from[PATCH_CORNERS], to[PATCH_CORNERS]; // its points in a collider's frame
    uint32_t places[PATCH_CORNERS];

    const patchwork *target;
    uint32_t target_cloth, collider; // the first counts only if there is no collider
    double radius, gap;
    bool keeps_leeway;
    size_t cursor; // into its last leeways
} seeker;

static bool is_fine(const trial *t, uint32_t index)
{
    return t->scene->settings.self_contact && flatness_matters(&t->scene->cloths.items[index]);
}

bool search_build(search *s, const trial *t)
{
    const model *m = t->model;
    *s = (search){0};
    s->cloths = POOL_NEW(&s->memory, patchwork, m->cloth_count);
    s->colliders = POOL_NEW(&s->memory, patchwork, t->scene->colliders.count);
    s->first_patch = POOL_NEW(&s->memory, uint32_t, m->cloth_count + 1);
    bool ok = !s->memory.failed;
    for (uint32_t k = 0; ok && k < m->cloth_count; k++) {
        ok = patchwork_build(&s->cloths[k], m->rest, m->particle_count,
                             m->faces + (size_t)3 * m->cloths[k].first_face,
                             m->cloths[k].face_count, &s->memory);
        ok = ok && (!is_fine(t, k) || patchwork_find_neighbours(&s->cloths[k], &s->memory));
        s->patch_count += s->cloths[k].patch_count;
        s->first_patch[k + 1] = s->patch_count;
    }
    for (size_t k = 0; ok && k < t->scene->colliders.count; k++) {
        const collider *c = &t->scene->colliders.items[k];
        ok = patchwork_build(&s->colliders[k], c->vertices, c->vertex_count, c->triangles,
                             c->triangle_count, &s->memory);
    }
    s->states = POOL_NEW(&s->memory, patch_state, s->patch_count);
    s->last_to = pool_copy(&s->memory, t->x, m->particle_count, sizeof *t->x);
    ok = ok && !s->memory.failed;
    for (uint32_t k = 0; ok && k < m->cloth_count; k++) {
        const bool fine = is_fine(t, k);
        for (uint32_t index = s->first_patch[k]; index < s->first_patch[k + 1]; index++) {
            s->states[index] = (patch_state){.cloth = k, .fine = fine};
        }
    }
    return ok;
}

void search_free(search *s)
{
    for (uint32_t k = 0; s->states && k < s->patch_count; k++) {
        LIST_FREE(&s->states[k].leeways);
        LIST_FREE(&s->states[k].last_leeways);
    }
    pool_free(&s->memory);
}

// ---- Before the search -------------------------------------------------------------------------

static box shift_of(const search *s, const query *q, const uint32_t *vertices, uint32_t count)
{
    const vec3 first = vec3_sub(q->to[vertices[0]], s->last_to[vertices[0]]);
    box b = {first, first};
    for (uint32_t k = 1; k < count; k++) {
        const vec3 shift = vec3_sub(q->to[vertices[k]], s->last_to[vertices[k]]);
        b = box_union(b, (box){shift, shift});
    }
    return b;
}

static void bound_patches(void *context, uint32_t group)
{
    const job *j = context;
    const span patches = span_of(group, PATCHES_AT_ONCE, j->s->patch_count);
    for (uint32_t index = patches.first; index < patches.end; index++) {
        patch_state *state = &j->s->states[index];
        const patchwork *own = &j->s->cloths[state->cloth];
        const uint32_t local = index - j->s->first_patch[state->cloth];
        const patch *p = &own->patches[local];
        const uint32_t *vertices = own->vertices + p->first_vertex;
        state->moved = !j->q->moved;
        for (uint32_t k = 0; k < p->vertex_count && !state->moved; k++) {
            state->moved = j->q->moved[vertices[k]];
        }
        state->shift = state->moved ? shift_of(j->s, j->q, vertices, p->vertex_count) : (box){0};
        if (state->moved) {
            state->from = box_around(j->q->from, vertices, p->vertex_count);
            state->to = box_around(j->q->to, vertices, p->vertex_count);
            own->levels[0][local] = moving_box_of(state->from, state->to, 0);
        }
        if (state->moved && state->fine) {
            flatness_measure(p, vertices, j->q, state);
        }
    }
}

// A patch that stops being flat has pairs that were not searched before.
static void judge_flatness(void *context, uint32_t group)
{
    const job *j = context;
    const span patches = span_of(group, PATCHES_AT_ONCE, j->s->patch_count);
    for (uint32_t index = patches.first; index < patches.end; index++) {
        patch_state *state = &j->s->states[index];
        const uint32_t first = j->s->first_patch[state->cloth];
        const bool flat = state->fine && flatness_holds(&j->s->cloths[state->cloth],
                                                        j->s->states + first, index - first);
        state->moved |= state->flat && !flat;
        state->flat = flat;
    }
}

// ---- Two patches -------------------------------------------------------------------------------

static placed_patch place_patch(const patchwork *w, uint32_t index, const vec3 *from,
                                const vec3 *to)
{
    const uint32_t *vertices = w->vertices + w->patches[index].first_vertex;
    return (placed_patch){&w->patches[index], vertices, vertices, from, to};
}

static void place_own_patch(seeker *k)
{
    const search *s = k->job->s;
    const query *q = k->job->q;
    placed_patch *own = &k->probe.patch;
    *own = place_patch(&s->cloths[k->cloth], k->patch - s->first_patch[k->cloth], q->from, q->to);
    if (k->collider != NO_COLLIDER) {
        for (uint32_t v = 0; v < own->shape->vertex_count; v++) {
            k->from[v] = pose_undo(&q->sweeps[k->collider].from, q->from[own->vertices[v]]);
            k->to[v] = pose_undo(&q->sweeps[k->collider].to, q->to[own->vertices[v]]);
            k->places[v] = v;
        }
        *own = (placed_patch){own->shape, own->vertices, k->places, k->from, k->to};
    }
}

static void add_side(candidate *c, const placed_patch *p, feature kind, uint8_t index,
                     bool is_cloth)
{
    const uint8_t *corners = feature_corners(p->shape, kind, &index);
    c->first_side = c->point_count;
    for (uint32_t k = 0; k <= kind; k++, c->point_count++) {
        c->particles[c->point_count] = is_cloth ? p->vertices[corners[k]] : NO_PARTICLE;
        c->vertices[c->point_count] = p->vertices[corners[k]];
        c->from[c->point_count] = p->from[p->places[corners[k]]];
        c->to[c->point_count] = p->to[p->places[corners[k]]];
    }
}

// Cloths come before colliders.
static uint64_t pair_key(const seeker *k, uint32_t index, feature own, feature_pair pair)
{
    const uint64_t body =
        k->collider == NO_COLLIDER ? k->target_cloth : k->job->t->model->cloth_count + k->collider;
    return body << 40 | (uint64_t)index << 14 | (uint64_t)own << 12 | (uint64_t)pair.other << 6 |
           pair.own;
}

static void visit_pairs(const seeker *k, const placed_patch *other, uint32_t index, pairing kinds,
                        const feature_pair *pairs, uint32_t count)
{
    const bool is_cloth = k->collider == NO_COLLIDER;
    candidate c;
    c.collider = k->collider;
    c.radius = k->radius;
    c.gap = k->gap;
    for (uint32_t n = 0; n < count; n++) {
        c.key = pair_key(k, index, kinds.own, pairs[n]);
        c.point_count = 0;
        if (kinds.own <= kinds.other) {
            add_side(&c, &k->probe.patch, kinds.own, pairs[n].own, true);
            add_side(&c, other, kinds.other, pairs[n].other, is_cloth);
        } else {
            add_side(&c, other, kinds.other, pairs[n].other, is_cloth);
            add_side(&c, &k->probe.patch, kinds.own, pairs[n].own, true);
        }
        k->job->q->visit(k->job->q->context, k->patch, &c);
    }
}

// Returns the room that their pairs have to spare.
static double compare_patches(seeker *k, uint32_t index)
{
    enum { APPROACHES = 3, PIERCINGS = 2 };
    static const pairing pairings[] = {
        {VERTEX, FACE}, {EDGE, EDGE}, {FACE, VERTEX}, {EDGE, FACE}, {FACE, EDGE}};
    const query *q = k->job->q;
    const bool is_cloth = k->collider == NO_COLLIDER;
    const vec3 *fixed = is_cloth ? NULL : k->job->t->scene->colliders.items[k->collider].vertices;
    if (!k->prepared) {
        place_own_patch(k);
        probe_prepare(&k->probe);
        k->prepared = true;
    }
    const placed_patch other =
        place_patch(k->target, index, is_cloth ? q->from : fixed, is_cloth ? q->to : fixed);
    const double sought =
        k->keeps_leeway ? lesser(2 * k->gap, ROOM_SOUGHT * (double)k->probe.size) : 0;
    sighting seen;
    if (!probe_sight(&k->probe, &other, is_cloth && k->target_cloth == k->cloth,
                     k->radius + k->gap + sought, &seen)) {
        return sought;
    }
    double room = sought;
    // Whatever comes within a radius has crossed it, but a thin rod can go through a face
    // unnoticed.
    const int first = q->piercings && k->radius == 0 ? APPROACHES : 0;
    for (int n = first; n < (q->piercings ? APPROACHES + PIERCINGS : APPROACHES); n++) {
        feature_pair pairs[MOST_FEATURE_PAIRS];
        uint32_t count = probe_pairs(&k->probe, &seen, pairings[n], pairs);
        if (n < APPROACHES && count > 0) {
            room = lesser(room, sieve_pairs(&k->probe, &seen, pairings[n], k->radius + k->gap,
                                            pairs, &count));
        }
        visit_pairs(k, &other, index, pairings[n], pairs, count);
    }
    return room;
}

static bool too_flat_to_touch(const seeker *k, uint32_t index)
{
    if (k->job->q->piercings || k->collider != NO_COLLIDER || k->target_cloth != k->cloth) {
        return false;
    }
    const uint32_t first = k->job->s->first_patch[k->cloth];
    const patch_state *states = k->job->s->states + first;
    const patch *p = &k->target->patches[k->patch - first];
    if ((!states[k->patch - first].flat && !states[index].flat) ||
        (p->on_border && k->target->patches[index].on_border)) {
        return false;
    }
    for (uint32_t n = 0; n < p->neighbour_count; n++) {
        if (k->target->neighbours[p->first_neighbour + n] == index) {
            return true;
        }
    }
    return false;
}

static double room_left(seeker *k, uint64_t key, const patch_state *own, const patch_state *other)
{
    const leeway_list *last = &own->last_leeways;
    while (k->cursor < last->count && last->items[k->cursor].key < key) {
        k->cursor++;
    }
    if (!k->keeps_leeway || k->cursor == last->count || last->items[k->cursor].key != key) {
        return 0;
    }
    const box both = box_union(own->shift, other->shift);
    return last->items[k->cursor].room - vec3_distance(both.low, both.high);
}

static void meet_patch(seeker *k, uint32_t index)
{
    static const patch_state still = {0};
    const search *s = k->job->s;
    if (too_flat_to_touch(k, index)) {
        return;
    }
    patch_state *own = k->state;
    const patch_state *other =
        k->collider == NO_COLLIDER ? &s->states[s->first_patch[k->target_cloth] + index] : &still;
    const uint64_t key = pair_key(k, index, VERTEX, (feature_pair){0});
    double room = room_left(k, key, own, other);
    if (room <= 0 && (own->moved || other->moved)) {
        room = compare_patches(k, index);
    }
    if (room > 0 && k->keeps_leeway) {
        (void)LIST_PUSH(&own->leeways,
                        ((leeway){key, room})); // without memory they are compared again
    }
}

// ---- The trees ---------------------------------------------------------------------------------

// Visits the target's patches from `first` on, in order.
static void descend(seeker *k, box from, box to, uint32_t first)
{
    const patchwork *w = k->target;
    const moving_box own = moving_box_of(from, to, k->radius + k->gap);
    for (uint32_t index = first; index < w->patch_count;) {
        uint32_t level = index > 0 ? (uint32_t)__builtin_ctz(index) : w->level_count - 1;
        while (moving_boxes_meet(&own, &w->levels[level][index >> level])) {
            if (level == 0) {
                meet_patch(k, index);
                break;
            }
            level--;
        }
        index += 1U << level;
    }
}

static box box_in_frame(const pose *frame, box b)
{
    const vec3 half = vec3_scale(0.5, vec3_sub(b.high, b.low));
    const vec3 centre = pose_undo(frame, vec3_add(b.low, half));
    vec3 reach = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        const vec3 row = frame->rotation.row[axis];
        reach =
            vec3_mad(reach, vec3_axis(half, axis), (vec3){fabs(row.x), fabs(row.y), fabs(row.z)});
    }
    return (box){vec3_sub(centre, reach), vec3_add(centre, reach)};
}

static double height_over(const collider *plane, vec3 p)
{
    return vec3_dot(vec3_sub(p, plane->ends[0]), plane->ends[1]);
}

static double lowest_over(const collider *plane, box b)
{
    const vec3 n = plane->ends[1];
    return height_over(plane, (vec3){n.x > 0 ? b.low.x : b.high.x, n.y > 0 ? b.low.y : b.high.y,
                                     n.z > 0 ? b.low.z : b.high.z});
}

// To each vertex, a plane is a face that is wide enough for its whole path.
static void search_plane(seeker *k, const collider *plane, box to)
{
    if (k->job->q->piercings || !k->state->moved || lowest_over(plane, to) >= k->gap) {
        return;
    }
    const vec3 n = plane->ends[1];
    const vec3 u = vec3_unit(vec3_cross(n, fabs(n.x) < 0.7 ? (vec3){1, 0, 0} : (vec3){0, 1, 0}));
    const vec3 v = vec3_cross(n, u);
    const placed_patch *p = &k->probe.patch;
    place_own_patch(k);
    for (uint8_t vertex = 0; vertex < p->shape->own_vertex_count; vertex++) {
        if (height_over(plane, p->to[vertex]) >= k->gap) {
            continue;
        }
        candidate c = {.key = pair_key(k, 0, VERTEX, (feature_pair){.own = vertex}),
                       .collider = k->collider,
                       .gap = k->gap};
        add_side(&c, p, VERTEX, vertex, true);
        const double size = 1 + 4 * vec3_distance(c.from[0], c.to[0]);
        const vec3 foot = vec3_mad(c.to[0], -height_over(plane, c.to[0]), n);
        const vec3 corners[3] = {u, vec3_sub(v, u), vec3_scale(-1, vec3_add(u, v))};
        for (c.first_side = VERTEX_FACE; c.point_count < 4; c.point_count++) {
            c.particles[c.point_count] = NO_PARTICLE;
            c.from[c.point_count] = c.to[c.point_count] =
                vec3_mad(foot, size, corners[c.point_count - 1]);
        }
        k->job->q->visit(k->job->q->context, k->patch, &c);
    }
}

static void search_cloths(seeker *k)
{
    const search *s = k->job->s;
    const model *m = k->job->t->model;
    k->collider = NO_COLLIDER;
    k->prepared = false;
    k->radius = 0;
    k->keeps_leeway = !k->job->q->piercings;
    for (k->target_cloth = k->cloth; k->target_cloth < m->cloth_count; k->target_cloth++) {
        k->target = &s->cloths[k->target_cloth];
        k->gap = k->job->q->piercings ? 0
                                      : (m->cloths[k->cloth].material->thickness +
                                         m->cloths[k->target_cloth].material->thickness) /
                                            2;
        descend(k, k->state->from, k->state->to,
                k->target_cloth == k->cloth ? k->patch - s->first_patch[k->cloth] : 0);
    }
}

static void search_colliders(seeker *k)
{
    const trial *t = k->job->t;
    for (k->collider = 0; k->collider < t->scene->colliders.count; k->collider++) {
        const collider *c = &t->scene->colliders.items[k->collider];
        const sweep *frames = &k->job->q->sweeps[k->collider];
        const box to = box_in_frame(&frames->to, k->state->to);
        k->target = &k->job->s->colliders[k->collider];
        k->prepared = false;
        k->radius = c->radius;
        k->keeps_leeway = !k->job->q->piercings && frames->still;
        k->gap = k->job->q->piercings ? 0
                                      : collider_gap(c, t->model->cloths[k->cloth].material) *
                                            (c->shape == TELA_MESH ? 1 : ANALYTIC_GAP);
        if (c->shape == TELA_PLANE) {
            search_plane(k, c, to);
        } else {
            descend(k, box_in_frame(&frames->from, k->state->from), to, 0);
        }
    }
}

static void search_patches(void *context, uint32_t group)
{
    seeker k;
    k.job = context;
    const search *s = k.job->s;
    const span patches = span_of(group, PATCHES_AT_ONCE, s->patch_count);
    for (k.patch = patches.first; k.patch < patches.end; k.patch++) {
        patch_state *state = &s->states[k.patch];
        if (!k.job->q->piercings) {
            const leeway_list spare = state->last_leeways;
            state->last_leeways = state->leeways;
            state->leeways = (leeway_list){spare.items, 0, spare.capacity};
        }
        k.cursor = 0;
        k.cloth = state->cloth;
        k.state = state;
        if (k.job->t->scene->settings.self_contact) {
            search_cloths(&k);
        }
        search_colliders(&k);
    }
}

void search_run(search *s, const trial *t, const query *q)
{
    job j = {s, t, q};
    const uint32_t groups = groups_of(PATCHES_AT_ONCE, s->patch_count);
    team_for(t->threads, groups, bound_patches, &j);
    if (t->scene->settings.self_contact) {
        team_for(t->threads, groups, judge_flatness, &j);
        for (uint32_t k = 0; k < t->model->cloth_count; k++) {
            patchwork_refit(&s->cloths[k]);
        }
    }
    team_for(t->threads, groups, search_patches, &j);
    if (!q->piercings) {
        memcpy(s->last_to, q->to, t->model->particle_count * sizeof *q->to);
    }
}
