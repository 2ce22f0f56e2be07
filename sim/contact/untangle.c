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
        known->labels[k] = POOL_NEW(&g->memory, uint32_t, m->particle_count);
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

// A face that dips into a rounded shape between its vertices is left to its penalty.
static void mark_crossings(tangle *g, const crossing_list *all)
{
    const uint32_t particles = g->trial->model->particle_count;
    g->is_marked = true;
    memset(g->marks, 0, particles * sizeof *g->marks);
    memset(g->forced, 0, particles * sizeof *g->forced);
    memset(g->yields, 0, particles * sizeof *g->yields);
    for (int k = 0; k < 2; k++)
        sets_start(g->labels[k], particles);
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
static uint64_t find_passing(const untangler *g, const trial *t)
{
    uint64_t passed = g->passing, crossed = 0;
    for (size_t n = 0; n < g->penetrations.count; n++) {
        const penetration *p = &g->penetrations.items[n];
        if (p->forced && t->colliders[p->collider].shape->kind != TELA_MESH) {
            crossed |= mark_for(p->collider);
            passed |= penetration_has_passed(t, p) ? mark_for(p->collider) : 0;
        }
    }
    return passed & crossed;
}

static void spread_yielding(const tangle *g, const model *m, uint32_t face, uint64_t colliders)
{
    const uint32_t *f = m->faces + (size_t)3 * face;
    for (int k = 0; k < 3; k++)
        g->yields[f[k]] |= colliders & (g->forced[f[0]] | g->forced[f[1]] | g->forced[f[2]]);
}

// The rim of a pinch yields too. A round collider pushes that sideways, and would stretch the cloth
// that it has trapped.
static void find_yielding(untangler *g, const trial *t)
{
    const model *m = t->model;
    const tangle *known = &g->known;
    const uint64_t pinching = find_pinching(g, t) | g->passing;
    for (size_t n = 0; n < g->penetrations.count; n++) {
        const penetration *p = &g->penetrations.items[n];
        known->forced[p->particle] |= p->forced ? mark_for(p->collider) : 0;
    }
    for (uint32_t face = 0; pinching && face < m->face_count; face++)
        spread_yielding(known, m, face, pinching);
    const uint32_t words = groups_of(32, m->face_count);
    RUN_PASS(t->system, find_strained_faces, groups_of(CHUNK, words), known);
    FETCH_NOW(t->system, known->strained, words);
    for (uint32_t word = 0; word < words; word++)
        for (uint32_t bits = known->strained[word]; bits; bits &= bits - 1)
            spread_yielding(known, m, 32 * word + trailing_zeros(bits), UINT64_MAX);
}

static void send_marks(const tangle *g)
{
    mirror *m = g->trial->system->mirror;
    const uint32_t particles = g->trial->model->particle_count;
    MIRROR_UPDATE(m, g->marks, particles);
    MIRROR_UPDATE(m, g->forced, particles);
    MIRROR_UPDATE(m, g->yields, particles);
    for (int k = 0; k < 2; k++)
        MIRROR_UPDATE(m, g->labels[k], particles);
}

bool untangle_review(untangler *g)
{
    tangle *known = &g->known;
    const trial *t = known->trial;
    if (!penetrations_find_inside(&g->penetrations, &g->crossings, t))
        return false;
    if (g->crossings.count == 0) {
        g->passing = 0;
        return penetrations_review(&g->penetrations, &g->crossings, NULL, t, &g->passed);
    }
    if (!allocate_marks(g))
        return false;
    mark_crossings(known, &g->crossings);
    if (!pulls_from_colliders(&g->pulls, &g->crossings, t, known->marks, &g->penetrations) ||
        !penetrations_review(&g->penetrations, &g->crossings, known->marks, t, &g->passed))
        return false;
    g->collider_pulls = g->pulls.count;
    g->passing = find_passing(g, t);
    if (g->penetrations.count > 0)
        find_yielding(g, t);
    send_marks(known);
    return true;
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
