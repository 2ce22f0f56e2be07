#include "sim/contact/search.h"

#include "sim/contact/flatness.h"

enum { PATCHES_AT_ONCE = 8 };

// On an analytic shape the filter holds the vertices. Pairs have a smaller gap, so that they act
// only where it cannot: between the vertices of a coarse mesh, and where a second shape is touched.
#define ANALYTIC_GAP 0.5

typedef struct job {
    search *s;
    const trial *t;
    const query *q;
} job;

// One patch of cloth, searching one surface.
typedef struct seeker {
    const job *job;
    uint32_t patch, cloth; // its own
    moving_box box;
    bool prepared;
    probe probe;

    const patchwork *target;
    uint32_t target_cloth, collider; // the first counts only if there is no collider
    double radius, gap;
} seeker;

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
        s->patch_count += s->cloths[k].patch_count;
        s->first_patch[k + 1] = s->patch_count;
    }
    for (size_t k = 0; ok && k < t->scene->colliders.count; k++) {
        const collider *c = &t->scene->colliders.items[k];
        ok = patchwork_build(&s->colliders[k], c->vertices, c->vertex_count, c->triangles,
                             c->triangle_count, &s->memory);
    }
    s->states = POOL_NEW(&s->memory, patch_state, s->patch_count);
    ok = ok && s->states;
    for (uint32_t index = 0, k = 0; ok && index < s->patch_count; index++) {
        k += index == s->first_patch[k + 1];
        s->states[index].cloth = k;
    }
    return ok;
}

void search_free(search *s)
{
    pool_free(&s->memory);
}

// ---- Before the search -------------------------------------------------------------------------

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
        if (state->moved) {
            own->levels[0][local] = (moving_box){box_around(j->q->from, vertices, p->vertex_count),
                                                 box_around(j->q->to, vertices, p->vertex_count)};
        }
        if (state->moved && j->t->scene->settings.self_contact) {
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
        const bool flat =
            flatness_holds(&j->s->cloths[state->cloth], j->s->states + first, index - first);
        state->moved |= state->flat && !flat;
        state->flat = flat;
    }
}

// ---- Two patches -------------------------------------------------------------------------------

static void place_patch(placed_patch *placed, const patchwork *s, uint32_t index, const vec3 *from,
                        const vec3 *to)
{
    placed->shape = &s->patches[index];
    placed->vertices = s->vertices + placed->shape->first_vertex;
    for (uint32_t k = 0; k < placed->shape->vertex_count; k++) {
        placed->from[k] = from[placed->vertices[k]];
        placed->to[k] = to[placed->vertices[k]];
    }
}

static void place_own_patch(seeker *k)
{
    const search *s = k->job->s;
    const query *q = k->job->q;
    placed_patch *own = &k->probe.patch;
    place_patch(own, &s->cloths[k->cloth], k->patch - s->first_patch[k->cloth], q->from, q->to);
    for (uint32_t v = 0; k->collider != NO_COLLIDER && v < own->shape->vertex_count; v++) {
        own->from[v] = pose_undo(&q->sweeps[k->collider].from, own->from[v]);
        own->to[v] = pose_undo(&q->sweeps[k->collider].to, own->to[v]);
    }
}

static void add_side(candidate *c, const placed_patch *p, feature kind, uint8_t index,
                     bool is_cloth)
{
    uint8_t corners[3] = {0};
    feature_corners(p->shape, kind, index, corners);
    c->first_side = c->point_count;
    for (uint32_t k = 0; k <= kind; k++, c->point_count++) {
        c->particles[c->point_count] = is_cloth ? p->vertices[corners[k]] : NO_PARTICLE;
        c->from[c->point_count] = p->from[corners[k]];
        c->to[c->point_count] = p->to[corners[k]];
    }
}

// Cloths come before colliders.
static uint64_t pair_key(const seeker *k, uint32_t index, feature_pair pair)
{
    const uint64_t body =
        k->collider == NO_COLLIDER ? k->target_cloth : k->job->t->model->cloth_count + k->collider;
    return body << 40 | (uint64_t)index << 14 | (uint64_t)pair.pairing << 12 |
           (uint64_t)pair.own << 6 | pair.other;
}

static void compare_patches(seeker *k, uint32_t index)
{
    static const pairing approaches[] = {{VERTEX, FACE}, {EDGE, EDGE}, {FACE, VERTEX}};
    static const pairing piercings[] = {{EDGE, FACE}, {FACE, EDGE}};
    const query *q = k->job->q;
    const bool is_cloth = k->collider == NO_COLLIDER;
    const vec3 *fixed = is_cloth ? NULL : k->job->t->scene->colliders.items[k->collider].vertices;
    if (!k->prepared) {
        place_own_patch(k);
        probe_prepare(&k->probe);
        k->prepared = true;
    }
    placed_patch other;
    place_patch(&other, k->target, index, is_cloth ? q->from : fixed, is_cloth ? q->to : fixed);

    const bool pierce = q->piercings && k->radius == 0;
    const pairing *pairings = pierce ? piercings : approaches;
    feature_pair pairs[MOST_FEATURE_PAIRS];
    const uint32_t count = probe_compare(&k->probe, &other, is_cloth && k->target_cloth == k->cloth,
                                         k->radius + k->gap, pairings, pierce ? 2 : 3, pairs);
    candidate c;
    c.collider = k->collider;
    c.radius = k->radius;
    c.gap = k->gap;
    for (uint32_t n = 0; n < count; n++) {
        const pairing kinds = pairings[pairs[n].pairing];
        c.key = pair_key(k, index, pairs[n]);
        c.point_count = 0;
        if (kinds.own <= kinds.other) {
            add_side(&c, &k->probe.patch, kinds.own, pairs[n].own, true);
            add_side(&c, &other, kinds.other, pairs[n].other, is_cloth);
        } else {
            add_side(&c, &other, kinds.other, pairs[n].other, is_cloth);
            add_side(&c, &k->probe.patch, kinds.own, pairs[n].own, true);
        }
        q->visit(q->context, k->patch, &c);
    }
}

static bool worth_comparing(const seeker *k, uint32_t index)
{
    if (k->collider != NO_COLLIDER) {
        return true;
    }
    const search *s = k->job->s;
    const patch_state *own = &s->states[k->patch];
    const patch_state *other = &s->states[s->first_patch[k->target_cloth] + index];
    if (!own->moved && !other->moved) {
        return false;
    }
    if (k->target_cloth != k->cloth) {
        return true;
    }
    const patch *p = &k->target->patches[k->patch - s->first_patch[k->cloth]];
    if ((!own->flat && !other->flat) || (p->on_border && k->target->patches[index].on_border)) {
        return true;
    }
    for (uint32_t n = 0; n < p->neighbour_count; n++) {
        if (k->target->neighbours[p->first_neighbour + n] == index) {
            return false;
        }
    }
    return true;
}

// ---- The trees ---------------------------------------------------------------------------------

// Apart along one axis at both ends of the step, and so throughout.
static bool stays_below(const moving_box *a, const moving_box *b)
{
    return ((a->from.high.x < b->from.low.x) & (a->to.high.x < b->to.low.x)) |
           ((a->from.high.y < b->from.low.y) & (a->to.high.y < b->to.low.y)) |
           ((a->from.high.z < b->from.low.z) & (a->to.high.z < b->to.low.z));
}

static box widened(box b, double margin)
{
    const vec3 m = {margin, margin, margin};
    return (box){vec3_sub(b.low, m), vec3_add(b.high, m)};
}

// Visits the target's patches from `first` on, in order.
static void descend(seeker *k, moving_box own, uint32_t first)
{
    const patchwork *s = k->target;
    const double reach = k->radius + k->gap;
    own = (moving_box){widened(own.from, reach), widened(own.to, reach)};
    uint32_t level = s->level_count - 1;
    for (uint32_t index = 0; index < s->patch_count;) {
        const moving_box *node = &s->levels[level][index >> level];
        const bool near =
            index + (1U << level) > first && !stays_below(&own, node) && !stays_below(node, &own);
        if (near && level > 0) {
            level--;
            continue;
        }
        if (near && worth_comparing(k, index)) {
            compare_patches(k, index);
        }
        index += 1U << level;
        level = (uint32_t)__builtin_ctz(index);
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
static void search_plane(seeker *k, const collider *plane, moving_box own)
{
    if (k->job->q->piercings || lowest_over(plane, own.to) >= k->gap) {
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
        candidate c = {.key = pair_key(k, 0, (feature_pair){.own = vertex}),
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
    for (k->target_cloth = k->cloth; k->target_cloth < m->cloth_count; k->target_cloth++) {
        k->target = &s->cloths[k->target_cloth];
        k->gap = k->job->q->piercings ? 0
                                      : (m->cloths[k->cloth].material->thickness +
                                         m->cloths[k->target_cloth].material->thickness) /
                                            2;
        descend(k, k->box, k->target_cloth == k->cloth ? k->patch - s->first_patch[k->cloth] : 0);
    }
}

static void search_colliders(seeker *k)
{
    const trial *t = k->job->t;
    for (k->collider = 0; k->collider < t->scene->colliders.count; k->collider++) {
        const collider *c = &t->scene->colliders.items[k->collider];
        const sweep *frames = &k->job->q->sweeps[k->collider];
        const moving_box own = {box_in_frame(&frames->from, k->box.from),
                                box_in_frame(&frames->to, k->box.to)};
        k->target = &k->job->s->colliders[k->collider];
        k->prepared = false;
        k->radius = c->radius;
        k->gap = k->job->q->piercings ? 0
                                      : collider_gap(c, t->model->cloths[k->cloth].material) *
                                            (c->shape == TELA_MESH ? 1 : ANALYTIC_GAP);
        if (c->shape == TELA_PLANE) {
            search_plane(k, c, own);
        } else {
            descend(k, own, 0);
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
        k.cloth = s->states[k.patch].cloth;
        k.box = s->cloths[k.cloth].levels[0][k.patch - s->first_patch[k.cloth]];
        if (k.job->t->scene->settings.self_contact) {
            search_cloths(&k);
        }
        if (s->states[k.patch].moved) {
            search_colliders(&k);
        }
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
}
