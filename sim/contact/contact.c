#include "sim/contact/contact.h"

#include "sim/knob.h"
#include <string.h>

#define PUSH_ROUNDS KNOB(PUSH, 12)
enum { FREEZE_ROUNDS = 32, PATCHES_AT_ONCE = 16 };

typedef enum pass { PASS_PREDICT, PASS_REVIEW, PASS_VERIFY } pass;

typedef struct job {
    contact *c;
    const trial *t;
    pass pass;
} job;

static void swap_springs(spring_list *a, spring_list *b)
{
    const spring_list swapped = *a;
    *a = *b;
    *b = swapped;
}

static void pose_colliders(contact *c, const trial *t, instant from, instant to)
{
    for (size_t k = 0; k < t->scene->colliders.count; k++) {
        const collider *moving = &t->scene->colliders.items[k];
        sweep *s = &c->sweeps[k];
        s->from = collider_pose(moving, from);
        s->to = collider_pose(moving, to);
        s->still = pose_equal(&s->from, &s->to);
    }
}

static void find_tangles(contact *c, const trial *t)
{
    pose_colliders(c, t, t->to, t->to);
    c->out_of_memory |= !tangles_find(&c->tangles, &c->search, t, c->sweeps);
}

void contact_build(contact *c, const trial *t)
{
    *c = (contact){.possible = t->scene->colliders.count > 0 || t->scene->settings.self_contact};
    if (!c->possible) {
        return;
    }
    const uint32_t particles = t->model->particle_count;
    c->out_of_memory = !search_build(&c->search, t) || !links_build(&c->links, t) ||
                       !failsafe_build(&c->failsafe, t->model) ||
                       !tangles_build(&c->tangles, t->model, &c->search);
    c->sweeps = POOL_NEW(&c->memory, sweep, t->scene->colliders.count);
    c->supports = POOL_NEW(&c->memory, support, particles);
    c->last_supports = POOL_NEW(&c->memory, support, particles);
    c->loads = POOL_NEW(&c->memory, double, particles);
    c->misfits = POOL_NEW(&c->memory, misfit, t->system->chunks);
    c->patches = POOL_NEW(&c->memory, patch_contacts, c->search.patch_count);
    c->out_of_memory |= c->memory.failed;
    if (!c->out_of_memory) {
        find_tangles(c, t);
    }
}

void contact_free(contact *c)
{
    for (uint32_t k = 0; c->patches && k < c->search.patch_count; k++) {
        LIST_FREE(&c->patches[k].springs);
        LIST_FREE(&c->patches[k].solved);
        LIST_FREE(&c->patches[k].accepted);
        LIST_FREE(&c->patches[k].crossing);
    }
    LIST_FREE(&c->pulls);
    LIST_FREE(&c->crossing);
    tangles_free(&c->tangles);
    failsafe_free(&c->failsafe);
    links_free(&c->links);
    search_free(&c->search);
    pool_free(&c->memory);
}

// ---- Pairs -------------------------------------------------------------------------------------

// Both the search and the earlier springs are in order of key, so one walk matches them.
static const spring *earlier_spring(const job *j, patch_contacts *p, uint64_t key)
{
    const spring_list *earlier = j->pass == PASS_PREDICT ? &p->accepted : &p->solved;
    while (p->cursor < earlier->count && earlier->items[p->cursor].key < key) {
        p->cursor++;
    }
    const bool found = p->cursor < earlier->count && earlier->items[p->cursor].key == key;
    return found ? &earlier->items[p->cursor] : NULL;
}

static double nearby_load(const contact *c, const candidate *pair)
{
    double load = 0;
    for (int k = 0; k < 4; k++) {
        load =
            pair->particles[k] == NO_PARTICLE ? load : greater(load, c->loads[pair->particles[k]]);
    }
    return load;
}

// Two edges that are nearest at an end repeat what that vertex and a face say.
static bool repeats_a_vertex(const candidate *pair, const touch *found)
{
    const double *w = found->weight;
    return pair->first_side == EDGE_EDGE && pair->radius == 0 && w[0] * w[1] * w[2] * w[3] == 0;
}

static void visit_pair(void *context, uint32_t owner, const candidate *pair)
{
    const job *j = context;
    patch_contacts *p = &j->c->patches[owner];
    const spring *previous = j->pass == PASS_VERIFY ? NULL : earlier_spring(j, p, pair->key);
    touch found;
    if (tangles_excuse(&j->c->tangles, pair) ||
        !touch_examine(j->t, j->c->sweeps, pair, previous && previous->load > 0 && KNOB(KEEP, 0.25),
                       &found)) {
        return;
    }
    p->touching |= found.passage == STARTS_TOUCHING;
    if (found.passage == PASSES_THROUGH && j->pass != PASS_PREDICT) {
        p->failed |= !LIST_PUSH(&p->crossing, found);
    }
    // Only a sphere or capsule has a known outside when it is touched.
    if (j->pass == PASS_VERIFY || (found.passage == STARTS_TOUCHING && pair->radius == 0)) {
        return;
    }
    const spring_history history = {previous, j->pass == PASS_PREDICT, nearby_load(j->c, pair)};
    spring s;
    if ((history.previous || !repeats_a_vertex(pair, &found)) &&
        spring_make(j->t, &found, history, &s)) {
        s.key = pair->key;
        p->misfit.impulse += history.previous ? 0 : j->t->h * s.load;
        p->failed |= !LIST_PUSH(&p->springs, s);
    }
}

static void begin_patches(void *context, uint32_t group)
{
    const job *j = context;
    const span patches = span_of(group, PATCHES_AT_ONCE, j->c->search.patch_count);
    for (patch_contacts *p = j->c->patches + patches.first; p < j->c->patches + patches.end; p++) {
        p->crossing.count = 0;
        p->cursor = 0;
        p->misfit = (misfit){0};
        p->touching = false;
        if (j->pass == PASS_REVIEW) {
            swap_springs(&p->springs, &p->solved);
            for (size_t n = 0; n < p->solved.count; n++) {
                p->misfit.impulse += spring_review(j->t, &p->solved.items[n]);
            }
        }
        p->springs.count = j->pass == PASS_VERIFY ? p->springs.count : 0;
    }
}

// Leaves the pairs that cross in c->crossing.
static misfit search_pairs(contact *c, const trial *t, pass which)
{
    job j = {c, t, which};
    team_for(t->threads, groups_of(PATCHES_AT_ONCE, c->search.patch_count), begin_patches, &j);
    search_run(&c->search, t,
               &(query){.from = t->x,
                        .to = t->next_x,
                        .sweeps = c->sweeps,
                        .moved = which == PASS_VERIFY ? c->failsafe.moved : NULL,
                        .visit = visit_pair,
                        .context = &j});
    misfit total = {0};
    c->crossing.count = 0;
    for (const patch_contacts *p = c->patches; p < c->patches + c->search.patch_count; p++) {
        total.impulse += p->misfit.impulse;
        c->in_doubt |= p->touching;
        c->out_of_memory |= p->failed;
        for (size_t n = 0; n < p->crossing.count; n++) {
            c->out_of_memory |= !LIST_PUSH(&c->crossing, p->crossing.items[n]);
        }
    }
    total.urgent = c->crossing.count > 0;
    return total;
}

static void make_pulls(contact *c, const trial *t)
{
    c->pulls.count = 0;
    for (size_t n = 0; n < c->tangles.pulls.count; n++) {
        touch pull = c->tangles.pulls.items[n];
        for (int k = 0; k < 4; k++) {
            const uint32_t i = pull.particles[k];
            if (i != NO_PARTICLE) {
                const vec3 start = pull.collider == NO_COLLIDER
                                       ? t->x[i]
                                       : sweep_carry(&c->sweeps[pull.collider], t->x[i]);
                pull.motion = vec3_mad(pull.motion, pull.weight[k], vec3_sub(t->next_x[i], start));
            }
        }
        pull.end += vec3_dot(pull.normal, pull.motion);
        spring s;
        if (spring_make(t, &pull, (spring_history){0}, &s)) {
            c->out_of_memory |= !LIST_PUSH(&c->pulls, s);
        }
    }
}

// ---- Supports ----------------------------------------------------------------------------------

static void predict_supports(void *context, uint32_t chunk)
{
    const job *j = context;
    const span rows = span_of(chunk, CHUNK, j->t->model->particle_count);
    uint64_t near = 0;
    for (uint32_t i = rows.first; i < rows.end; i++) {
        near = i % SLICE
                   ? near
                   : supports_within_reach(j->t, j->c->sweeps, span_of(i / SLICE, SLICE, rows.end));
        j->c->supports[i] = support_predict(j->t, j->c->sweeps, near, i, &j->c->last_supports[i]);
    }
}

static void constrain_supports(void *context, uint32_t chunk)
{
    const job *j = context;
    const span rows = span_of(chunk, CHUNK, j->t->model->particle_count);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        if (j->c->supports[i].mode != SUPPORT_NONE) {
            support_constrain(j->t, i, &j->c->supports[i]);
        }
    }
}

static void review_supports(void *context, uint32_t chunk)
{
    const job *j = context;
    const span rows = span_of(chunk, CHUNK, j->t->model->particle_count);
    misfit m = {0};
    uint64_t near = 0;
    for (uint32_t i = rows.first; i < rows.end; i++) {
        near = i % SLICE
                   ? near
                   : supports_within_reach(j->t, j->c->sweeps, span_of(i / SLICE, SLICE, rows.end));
        support_review(j->t, j->c->sweeps, near, i, &j->c->supports[i], &m);
    }
    j->c->misfits[chunk] = m;
}

static void for_supports(contact *c, const trial *t, team_task *task)
{
    if (t->scene->colliders.count > 0) {
        team_for(t->threads, t->system->chunks, task, &(job){.c = c, .t = t});
    }
}

// ---- The step ----------------------------------------------------------------------------------

void contact_predict(contact *c, const trial *t)
{
    if (c->possible) {
        c->in_doubt = false;
        pose_colliders(c, t, t->from, t->to);
        for_supports(c, t, predict_supports);
        search_pairs(c, t, PASS_PREDICT);
    }
}

void contact_constrain(contact *c, const trial *t)
{
    if (!c->possible) {
        return;
    }
    for_supports(c, t, constrain_supports);
    make_pulls(c, t);
    links_begin(&c->links);
    bool ok = links_add(&c->links, &c->pulls);
    for (uint32_t k = 0; k < c->search.patch_count; k++) {
        ok = ok && links_add(&c->links, &c->patches[k].springs);
    }
    c->out_of_memory |= !ok || !links_assemble(&c->links, t);
}

misfit contact_review(contact *c, const trial *t)
{
    if (!c->possible) {
        return (misfit){0};
    }
    for_supports(c, t, review_supports);
    misfit total = search_pairs(c, t, PASS_REVIEW);
    for (uint32_t chunk = 0; chunk < t->system->chunks; chunk++) {
        total.impulse += c->misfits[chunk].impulse;
        total.urgent |= c->misfits[chunk].urgent;
    }
    return total;
}

bool contact_enforce(contact *c, const trial *t, bool last_resort)
{
    failsafe_reset(&c->failsafe);
    if (KNOB(TRACE, 0))
        fprintf(stderr, "  hits");
    for (int round = 0; c->crossing.count > 0 && round < PUSH_ROUNDS; round++) {
        if (KNOB(TRACE, 0))
            fprintf(stderr, " %zu", c->crossing.count);
        c->out_of_memory |= !failsafe_push(&c->failsafe, t, &c->crossing);
        search_pairs(c, t, PASS_VERIFY);
    }
    for (int round = 0; last_resort && c->crossing.count > 0 && round < FREEZE_ROUNDS; round++) {
        if (KNOB(TRACE, 0))
            fprintf(stderr, " z%zu", c->crossing.count);
        c->out_of_memory |= !failsafe_freeze(&c->failsafe, t, c->sweeps, &c->crossing);
        search_pairs(c, t, PASS_VERIFY);
    }
    c->in_doubt |= c->crossing.count > 0;
    return last_resort || c->crossing.count == 0;
}

void contact_accept(contact *c, const trial *t)
{
    if (!c->possible) {
        return;
    }
    support *accepted = c->supports;
    c->supports = c->last_supports;
    c->last_supports = accepted;
    memset(c->loads, 0, t->model->particle_count * sizeof *c->loads);
    for (patch_contacts *p = c->patches; p < c->patches + c->search.patch_count; p++) {
        swap_springs(&p->springs, &p->accepted);
        for (const spring *s = p->accepted.items; s != p->accepted.items + p->accepted.count; s++) {
            for (int k = 0; k < 4; k++) {
                if (s->particles[k] != NO_PARTICLE) {
                    c->loads[s->particles[k]] =
                        greater(c->loads[s->particles[k]], s->load * fabs(s->weight[k]));
                }
            }
        }
    }
    if (KNOB(TRACE, 0) == 2) { /*DBG*/
        double L = 0, M = 0;
        vec3 G = {0}, V = {0};
        int n = 0, sl = 0, z = 0;
        double tilt = 0, kmax = 0;
        for (uint32_t k = 0; k < c->search.patch_count; k++)
            for (size_t q = 0; q < c->patches[k].accepted.count; q++) {
                const spring *s = &c->patches[k].accepted.items[q];
                L += s->load;
                n++;
                sl += s->slides;
                z += s->load == 0;
                G.x += fabs(s->grip.x);
                tilt = greater(tilt, fabs(s->normal.x));
                kmax = greater(kmax, s->stiffness);
            }
        double top = 0;
        uint32_t at = 0;
        for (uint32_t i = 0; i < t->model->particle_count; i++)
            if (!t->pinned[i]) {
                M += t->model->mass[i];
                V = vec3_mad(V, t->model->mass[i], t->v[i]);
                if (vec3_length(t->v[i]) > top)
                    top = vec3_length(t->v[at = i]);
            }
        fprintf(stderr,
                " n %d sl %d z %d load %.2f grip %.2f tilt %.2f k %.1f v %.4f %.4f top %.4f @%u", n,
                sl, z, L / M, G.x / M, tilt, kmax, V.x / M, V.y / M, top, at);
    } /*END*/
    if (c->in_doubt || c->tangles.count > 0) {
        find_tangles(c, t);
    }
}

uint32_t contact_count(const contact *c, const model *m)
{
    size_t count = 0;
    for (uint32_t i = 0; c->possible && i < m->particle_count; i++) {
        count += c->last_supports[i].mode != SUPPORT_NONE;
    }
    for (uint32_t k = 0; k < c->search.patch_count; k++) {
        count += c->patches[k].accepted.count;
    }
    return (uint32_t)count;
}

void contact_flag(const contact *c, const model *m, uint8_t *flags)
{
    for (uint32_t i = 0; c->possible && i < m->particle_count; i++) {
        flags[i] |= c->last_supports[i].mode != SUPPORT_NONE ? TELA_TOUCHES_COLLIDER : 0;
    }
    for (uint32_t owner = 0; owner < c->search.patch_count; owner++) {
        const spring_list *springs = &c->patches[owner].accepted;
        for (size_t n = 0; n < 4 * springs->count; n++) {
            const spring *s = &springs->items[n / 4];
            if (s->particles[n % 4] != NO_PARTICLE && s->weight[n % 4] != 0) {
                flags[s->particles[n % 4]] |=
                    s->on_collider ? TELA_TOUCHES_COLLIDER : TELA_TOUCHES_CLOTH;
            }
        }
    }
}
