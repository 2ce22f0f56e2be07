#include "sim/contact/untangle.h"

#include "sim/contact/last_load.h"
#include "sim/forces/fabric_laws.h"
#include "sim/math/union_find.h"
#include "solver/pass.h"

#include <string.h>

// Cloth that a collider has forced its way into lets it go on, once a thread has this strain or has
// reached its limit.
#define YIELD_STRAIN 0.1

static bool allocate_marks(untangler *g)
{
    tangle *known = &g->known;
    const model *m = known->trial->model;
    if (known->marks)
        return !g->memory.failed;
    known->marks = POOL_NEW(&g->memory, uint64_t, m->particle_count);
    known->forced = POOL_NEW(&g->memory, uint64_t, m->particle_count);
    known->yields = POOL_NEW(&g->memory, uint64_t, m->particle_count);
    for (int k = 0; k < 2; k++)
        if ((known->labels[k] = POOL_NEW(&g->memory, uint32_t, m->particle_count)))
            sets_start(known->labels[k], m->particle_count);
    g->cloth.marks = known->marks;
    g->cloth.particles = sparse_set_make(&g->memory, m->particle_count);
    parts_build(&g->parts, &m->edges, g->cloth.fans, m->particle_count, &g->memory);
    known->way_out = POOL_NEW(&g->memory, vec3, m->particle_count);
    known->strained = POOL_NEW(&g->memory, uint32_t, groups_of(32, m->face_count));
    known->yield_stress = pool_alloc(&g->memory, m->fabric_count, sizeof *known->yield_stress);
    for (uint32_t k = 0; !g->memory.failed && k < m->fabric_count; k++) {
        for (int thread = 0; thread < 2; thread++) {
            const thread_law law = fabric_thread_law(&m->fabrics[k], thread);
            const double strain = law.onset > 0 ? min_d(law.onset, YIELD_STRAIN) : YIELD_STRAIN;
            known->yield_stress[k][thread] = thread_response(law, strain, 0).stress;
        }
    }
    return !g->memory.failed;
}

void untangle_free(untangler *g)
{
    pool_free(&g->memory);
    LIST_FREE(&g->crossings);
    LIST_FREE(&g->penetrations);
    LIST_FREE(&g->passed);
    LIST_FREE(&g->unsent);
    LIST_FREE(&g->pulls);
    LIST_FREE(&g->penalties);
}

bool untangle_mirror(untangler *g, mirror *m)
{
    tangle *known = &g->known;
    const model *own = known->trial->model;
    if (!allocate_marks(g))
        return false;
    known->pulls = NULL;
    known->penalties = NULL;
    g->mirrored_pulls.capacity = g->mirrored_penalties.capacity = 0;
    mirror_add(m, known, sizeof *known, MIRROR_WATCHED);
    MIRROR_LINKS(m, &known->trial, &known->pulls, &known->penalties);
    MIRROR(m, known->marks, own->particle_count, MIRROR_TRACKED);
    MIRROR(m, known->forced, own->particle_count, MIRROR_TRACKED);
    MIRROR(m, known->yields, own->particle_count, MIRROR_TRACKED);
    for (int k = 0; k < 2; k++)
        MIRROR(m, known->labels[k], own->particle_count, MIRROR_TRACKED);
    MIRROR(m, known->way_out, own->particle_count, MIRROR_TRACKED);
    MIRROR(m, known->yield_stress, own->fabric_count, MIRROR_SENT);
    MIRROR(m, known->strained, groups_of(32, own->face_count), MIRROR_BLANK);
    return true;
}

// ---- Finding -----------------------------------------------------------------------------------

void untangle_forget(untangler *g)
{
    g->known.age = g->crossings.count > 0 ? g->known.age + g->known.trial->h : 0;
    g->known.is_marked = false;
    g->known.with = 0;
    g->pulls.count = g->collider_pulls = 0;
}

static bool note_unsent(untangler *g)
{
    const sparse_set *particles = &g->cloth.particles;
    bool ok = true;
    for (uint32_t n = 0; ok && g->known.trial->system->mirror && n < particles->count; n++)
        ok = LIST_PUSH(&g->unsent, particles->members[n]);
    return ok;
}

// Takes the marks off the cloth that was crossed, and lists what is crossed now.
static bool start_review(untangler *g)
{
    const tangle *known = &g->known;
    sparse_set *particles = &g->cloth.particles;
    const bool ok = note_unsent(g);
    while (particles->count > 0) {
        const uint32_t i = particles->members[--particles->count];
        known->marks[i] = known->forced[i] = known->yields[i] = 0;
        known->labels[0][i] = known->labels[1][i] = i;
    }
    for (size_t n = 0; n < g->penetrations.count; n++)
        sparse_set_add(particles, g->penetrations.items[n].particle);
    for (size_t n = 0; n < g->crossings.count; n++) {
        const swept_pair *c = &g->crossings.items[n].pair;
        for (uint32_t k = 0; k < c->point_count; k++)
            if (c->particles[k] != NO_PARTICLE)
                sparse_set_add(particles, c->particles[k]);
    }
    return ok;
}

// A face that dips into a rounded shape between its vertices is left to its penalty.
static void mark_crossings(tangle *g, const crossing_list *all)
{
    g->is_marked = true;
    for (size_t n = 0; n < all->count; n++) {
        const swept_pair *c = &all->items[n].pair;
        g->with |= c->point_count == EDGE_THROUGH_FACE ? mark_for(c->collider) : 0;
        for (uint32_t k = 0; c->point_count != WITHIN_RADIUS && k < c->point_count; k++) {
            if (c->particles[k] != NO_PARTICLE)
                g->marks[c->particles[k]] |= mark_for(c->collider);
            if (c->collider == NO_COLLIDER)
                set_union(tangle_labels(g, c), c->particles[0], c->particles[k]);
        }
    }
    for (size_t n = 0; n < all->count; n++) {
        const swept_pair *c = &all->items[n].pair;
        for (uint32_t k = 0; c->collider == NO_COLLIDER && k < c->point_count; k++)
            tangle_labels(g, c)[c->particles[k]] = set_find(tangle_labels(g, c), c->particles[k]);
    }
}

static void mark_cut_off(untangler *g)
{
    const sparse_set *reached = &g->parts.reached;
    for (const uint32_t *i = reached->members; i < reached->members + reached->count; i++) {
        g->known.marks[*i] |= parts_marks(&g->parts, *i);
        if (g->known.marks[*i])
            sparse_set_add(&g->cloth.particles, *i);
    }
}

// The marks of the analytic colliders that hold some particle against another collider.
static uint64_t find_pinching(const untangler *g, const trial *t)
{
    uint64_t pinching = 0;
    for (const crossing *c = g->crossings.items; c < g->crossings.items + g->crossings.count; c++) {
        if (c->pair.point_count != PARTICLE_INSIDE || !c->forced)
            continue;
        const last_load *b = &t->state->last_loads[c->pair.particles[0]];
        if (last_load_leans(b) && b->on.collider != c->pair.collider)
            pinching |= mark_for(c->pair.collider);
    }
    return pinching;
}

// Once a pinch has taken some cloth to a collider's far side, to push the rest back out would only
// stretch what lies between. So that collider goes on through, until it is clear.
static uint64_t find_passing(const untangler *g, const trial *t, uint64_t passed)
{
    uint64_t crossed = 0;
    for (size_t n = 0; n < g->penetrations.count; n++) {
        const penetration *p = &g->penetrations.items[n];
        if (p->forced && t->colliders[p->collider].shape->kind != TELA_MESH) {
            crossed |= mark_for(p->collider);
            passed |= penetration_has_passed(t, p) ? mark_for(p->collider) : 0;
        }
    }
    return passed & crossed;
}

// The faces round a particle yield to what has penetrated it: all to those that pinch, and those
// that are strained to any.
static void spread_yielding(untangler *g, const penetration *p, uint64_t pinching)
{
    const tangle *known = &g->known;
    const vertex_faces *fans = g->cloth.fans;
    const uint64_t mark = mark_for(p->collider);
    for (uint32_t n = fans->first[p->particle]; n < fans->first[p->particle + 1]; n++) {
        const uint32_t face = fans->faces[n], *f = known->trial->model->faces + (size_t)3 * face;
        const bool yields = pinching & mark || known->strained[face / 32] >> face % 32 & 1;
        for (int k = 0; yields && k < 3; k++) {
            known->yields[f[k]] |= mark;
            sparse_set_add(&g->cloth.particles, f[k]);
        }
    }
}

// The rim of a pinch yields too. A round collider pushes that sideways, and would stretch the cloth
// that it has trapped.
static void find_yielding(untangler *g, const trial *t)
{
    const tangle *known = &g->known;
    const uint64_t pinching = find_pinching(g, t) | g->passing;
    const uint32_t words = groups_of(32, t->model->face_count);
    RUN_PASS(t->system, find_strained_faces, groups_of(CHUNK, words), known);
    FETCH_NOW(t->system, known->strained, words);
    for (size_t n = 0; n < g->penetrations.count; n++) {
        const penetration *p = &g->penetrations.items[n];
        if (p->forced) {
            known->forced[p->particle] |= mark_for(p->collider);
            spread_yielding(g, p, pinching);
        }
    }
}

static bool send_marks(untangler *g)
{
    const tangle *known = &g->known;
    mirror *m = known->trial->system->mirror;
    const bool ok = note_unsent(g);
    MIRROR_UPDATE_SOME(m, known->marks, &g->unsent);
    MIRROR_UPDATE_SOME(m, known->forced, &g->unsent);
    MIRROR_UPDATE_SOME(m, known->yields, &g->unsent);
    for (int k = 0; k < 2; k++)
        MIRROR_UPDATE_SOME(m, known->labels[k], &g->unsent);
    g->unsent.count = 0;
    return ok;
}

bool untangle_review(untangler *g)
{
    const trial *t = g->known.trial;
    const uint64_t passing = g->passing;
    g->passing = 0;
    if (!untangle_has_work(g))
        return true;
    if (!allocate_marks(g) || !start_review(g) ||
        !penetrations_find_inside(&g->penetrations, &g->crossings, &g->cloth, t))
        return false;
    if (g->crossings.count == 0)
        return penetrations_review(&g->penetrations, &g->crossings, &g->cloth, t, &g->passed) &&
               send_marks(g);
    mark_crossings(&g->known, &g->crossings);
    if (!pulls_from_colliders(&g->pulls, &g->crossings, t, &g->parts, &g->penetrations))
        return false;
    mark_cut_off(g);
    if (!penetrations_review(&g->penetrations, &g->crossings, &g->cloth, t, &g->passed))
        return false;
    g->collider_pulls = g->pulls.count;
    g->passing = find_passing(g, t, passing);
    if (g->penetrations.count > 0)
        find_yielding(g, t);
    return send_marks(g);
}

// ---- The way out -------------------------------------------------------------------------------

bool untangle_predict(untangler *g)
{
    const trial *t = g->known.trial;
    vec3 *way_out = g->known.way_out;
    g->pulls.count = g->collider_pulls;
    if (!(g->known.with & mark_for(NO_COLLIDER)))
        return true;
    if (!pulls_from_cloth(&g->pulls, &g->crossings, t))
        return false;
    memset(way_out, 0, t->model->particle_count * sizeof *way_out);
    for (size_t n = g->collider_pulls; n < g->pulls.count; n++) {
        const contact_point *pair = &g->pulls.items[n].pair;
        for (int k = 0; k < 4; k++)
            way_out[pair->particles[k]] =
                vec3_mad(way_out[pair->particles[k]], k == 0 ? 1 : -1, pair->normal);
    }
    MIRROR_UPDATE(t->system->mirror, way_out, t->model->particle_count);
    return true;
}

bool untangle_add_terms(untangler *g, dynamic_blocks *blocks)
{
    tangle *known = &g->known;
    const linear_system *s = known->trial->system;
    const uint32_t count = known->pull_count = (uint32_t)g->pulls.count;
    if (count == 0)
        return true;
    if (s->mirror)
        MIRROR_RESERVE(s->mirror, &g->mirrored_penalties, count, MIRROR_BLANK);
    else if (!LIST_RESERVE(&g->penalties, count))
        return false;
    known->pulls = MIRROR_SHARE(s->mirror, &g->mirrored_pulls, &g->pulls);
    known->penalties = s->mirror ? g->mirrored_penalties.items : g->penalties.items;
    RUN_PASS(s, make_pull_penalties, groups_of(CHUNK, count), known);
    dynamic_blocks_add(blocks, &known->penalties->term, count, sizeof(penalty));
    return true;
}
