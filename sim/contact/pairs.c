#include "sim/contact/pairs.h"

#include "sim/collision/inside_test.h"

#include <string.h>

typedef struct accepted_contact {
    uint64_t key;
    cached_contact contact;
} accepted_contact;

// Of the patch that a group is working on, in order of key.
typedef struct warm_starts {
    _Alignas(64) LIST(warm_start) list;
    size_t cursor;
} warm_starts;

// What one patch of cloth has found. Only one thread at a time works on it.
typedef struct patch_pairs {
    _Alignas(64) penalty_list penalties; // for next_x
    LIST(accepted_contact) accepted;     // those of the last step
    contact_point_list crossing;
    penetration_list let_through;
    bool sticks;
    penalty_error error; // the sum of its penalties'
    uint32_t piece;      // the lightest that has a part in that
    bool may_intersect;
    bool failed;
} patch_pairs;

typedef struct job {
    pairs *p;
    const trial *t;
    pair_query q;
    bool needs_fans;
} job;

bool pairs_build(pairs *p, broad_phase *detection, const tangle *known)
{
    *p = (pairs){.detection = detection,
                 .rules = {.trial = known->trial, .meshes = &detection->meshes, .tangle = known}};
    p->patches = POOL_NEW(&p->memory, patch_pairs, detection->patch_count);
    p->suspects = POOL_NEW(&p->memory, bool, detection->meshes.particle_count);
    p->groups = POOL_NEW(&p->memory, warm_starts, patch_groups(detection));
    p->patch_count = !p->memory.failed ? detection->patch_count : 0;
    return !p->memory.failed;
}

bool pairs_build_fans(pairs *p)
{
    const model *m = p->rules.trial->model;
    return p->rules.fans.first || vertex_faces_build(&p->rules.fans, m->faces, m->face_count,
                                                     m->particle_count, &p->memory);
}

void pairs_free(pairs *p)
{
    for (uint32_t k = 0; k < p->patch_count; k++) {
        LIST_FREE(&p->patches[k].penalties);
        if (k % PATCH_GROUP == 0)
            LIST_FREE(&p->groups[k / PATCH_GROUP].list);
        LIST_FREE(&p->patches[k].accepted);
        LIST_FREE(&p->patches[k].crossing);
        LIST_FREE(&p->patches[k].let_through);
    }
    LIST_FREE(&p->inherited);
    LIST_FREE(&p->crossing);
    pool_free(&p->memory);
}

static void note_error(const trial *t, patch_pairs *own, const penalty *s, penalty_error e)
{
    const model *m = t->model;
    if (e.impulse <= 0 && e.closing_work == 0)
        return;
    const uint32_t lighter = penalty_piece(m, s);
    if (own->piece == NO_PIECE || m->pieces[lighter].mass < m->pieces[own->piece].mass)
        own->piece = lighter;
    own->error.impulse += e.impulse;
    own->error.closing_work += e.closing_work;
}

// ---- One pair ----------------------------------------------------------------------------------

// The pairs are in order of key too, so one walk matches them.
static const warm_start *find_warm_start(warm_starts *all, uint64_t key)
{
    for (; all->cursor < all->list.count; all->cursor++)
        if (all->list.items[all->cursor].key >= key)
            return all->list.items[all->cursor].key == key ? &all->list.items[all->cursor] : NULL;
    return NULL;
}

static void respond(const job *j, patch_pairs *own, const primitive_pair *listed,
                    const warm_start *previous)
{
    swept_pair pair;
    pair_sweep(j->p->rules.meshes, j->t->x, j->t->next_x, listed, &pair);
    warm_start inherited;
    if (j->q.pass == PASS_PREDICT && j->p->inherited.count > 0)
        previous = cache_find(&j->p->inherited, &pair, &inherited) ? &inherited : NULL;
    contact_point found;
    penalty made;
    pair_response done = respond_to_pair(&j->p->rules, &pair, previous, &found, &made);
    if (done.may_be_inside && surface_point_is_inside(j->t->colliders, found.on, found.gap))
        done = response_inside_body(done);
    for (int k = 0; k < 4 && done.is_suspect; k++)
        if (found.particles[k] != NO_PARTICLE)
            __atomic_store_n(&j->p->suspects[found.particles[k]], true, __ATOMIC_RELAXED);
    own->may_intersect |= done.may_intersect;
    own->failed |=
        done.is_let_through && !penetrations_add(&own->let_through, &found, done.is_pinched, true);
    own->failed |= done.would_cross && !LIST_PUSH(&own->crossing, found);
    if (done.has_penalty) {
        made.term.key = listed->key;
        own->failed |= !LIST_PUSH(&own->penalties, made);
        note_error(j->t, own, &made,
                   (penalty_error){previous ? 0 : j->t->h * made.normal_force, 0});
    }
}

// ---- A pass ------------------------------------------------------------------------------------

// From the last step's penalties, or from the last solve's, which are reviewed.
static void list_warm_starts(const job *j, patch_pairs *own, warm_starts *earlier)
{
    const pair_pass pass = j->q.pass;
    const size_t count = pass == PASS_PREDICT  ? own->accepted.count
                         : pass == PASS_REVIEW ? own->penalties.count
                                               : 0;
    earlier->list.count = earlier->cursor = 0;
    own->failed |= !LIST_RESIZE(&earlier->list, count);
    for (size_t n = 0; n < earlier->list.count; n++) {
        if (pass == PASS_PREDICT) {
            const accepted_contact *a = &own->accepted.items[n];
            earlier->list.items[n] =
                (warm_start){a->key, a->contact.normal_force, a->contact.friction_force, 0};
        } else {
            penalty *s = &own->penalties.items[n];
            note_error(j->t, own, s, penalty_review(j->t, s));
            own->sticks |= penalty_sticks(s);
            earlier->list.items[n] =
                (warm_start){s->term.key, s->normal_force, s->anchor, s->gap_kept};
        }
    }
}

static void respond_in_patch(void *context, uint32_t index)
{
    job *j = context;
    const pair_list *found = &j->p->detection->states[index].pairs;
    if (found->count > 0 && !j->p->rules.fans.first) {
        __atomic_store_n(&j->needs_fans, true, __ATOMIC_RELAXED);
        return;
    }
    warm_starts *earlier = &j->p->groups[index / PATCH_GROUP];
    patch_pairs *own = &j->p->patches[index];
    own->crossing.count = 0;
    own->error = (penalty_error){0, 0};
    own->sticks = false;
    own->piece = NO_PIECE;
    own->may_intersect = false;
    list_warm_starts(j, own, earlier);
    if (j->q.pass != PASS_VERIFY)
        own->penalties.count = own->let_through.count = 0;
    for (const primitive_pair *pair = found->items; pair < found->items + found->count; pair++)
        respond(j, own, pair, find_warm_start(earlier, pair->key));
}

// Cloth that touches nothing is spared the fans' memory, so the first pair makes it start again.
static bool respond_to_all(job *j)
{
    const trial *t = j->t;
    pairs *p = j->p;
    const query q = {.from = t->x,
                     .to = t->next_x,
                     .moved = j->q.moved,
                     .squeezed = j->q.squeezed,
                     .visit = respond_in_patch,
                     .context = j};
    return broad_phase_run(p->detection, &q, t->threads) &&
           (!j->needs_fans ||
            (pairs_build_fans(p) && broad_phase_run(p->detection, &q, t->threads)));
}

void pairs_find(pairs *p, pair_query q)
{
    const trial *t = p->rules.trial;
    p->rules.pass = q.pass;
    if (q.pass != PASS_VERIFY)
        memset(p->suspects, 0, t->model->particle_count * sizeof *p->suspects);
    p->out_of_memory |= !respond_to_all(&(job){p, t, q, false});
    p->crossing.count = 0;
    p->may_intersect &= q.pass == PASS_VERIFY;
    for (uint32_t k = 0; k < p->patch_count; k++) {
        const patch_pairs *own = &p->patches[k];
        p->may_intersect |= own->may_intersect;
        p->out_of_memory |= own->failed;
        for (size_t n = 0; n < own->crossing.count; n++)
            p->out_of_memory |= !LIST_PUSH(&p->crossing, own->crossing.items[n]);
    }
}

void pairs_add_residuals(const pairs *p, contact_residual *of_pieces)
{
    for (const patch_pairs *own = p->patches; own < p->patches + p->patch_count; own++)
        if (own->piece != NO_PIECE) {
            of_pieces[own->piece].impulse += own->error.impulse;
            of_pieces[own->piece].closing_work += own->error.closing_work;
            of_pieces[own->piece].sticks |= own->sticks;
        }
}

const penalty *pairs_penalties(const pairs *p, uint32_t index, uint32_t *count)
{
    *count = (uint32_t)p->patches[index].penalties.count;
    return p->patches[index].penalties.items;
}

bool pairs_add_let_through(const pairs *p, penetration_list *all)
{
    bool ok = true;
    for (const patch_pairs *own = p->patches; own < p->patches + p->patch_count; own++)
        for (size_t n = 0; ok && n < own->let_through.count; n++)
            ok = LIST_PUSH(all, own->let_through.items[n]);
    return ok;
}

// ---- After the step ----------------------------------------------------------------------------

static void accept_patches(void *context, uint32_t group)
{
    const pairs *p = context;
    FOR_SPAN (k, patch_group(p->detection, group)) {
        patch_pairs *own = &p->patches[k];
        own->accepted.count = 0;
        own->failed |= !LIST_RESIZE(&own->accepted, own->penalties.count);
        for (size_t n = 0; n < own->accepted.count; n++) {
            const penalty *s = &own->penalties.items[n];
            own->accepted.items[n] = (accepted_contact){s->term.key, cached_contact_of(s)};
        }
    }
}

void pairs_accept(pairs *p)
{
    const trial *t = p->rules.trial;
    p->inherited.count = 0;
    team_for(t->threads, patch_groups(p->detection), accept_patches, p);
    for (const patch_pairs *own = p->patches; own < p->patches + p->patch_count; own++) {
        p->out_of_memory |= own->failed;
        for (size_t n = 0; n < own->penalties.count; n++)
            for (int k = 0; k < 4; k++)
                if (term_row(t, &own->penalties.items[n].term, k) != NO_PARTICLE)
                    last_load_add(t, &own->penalties.items[n], k);
    }
}

bool pairs_pass_support(const pairs *p)
{
    const trial *t = p->rules.trial;
    bool changed = false;
    for (const patch_pairs *own = p->patches; own < p->patches + p->patch_count; own++) {
        for (size_t n = 0; n < own->penalties.count; n++) {
            const penalty *s = &own->penalties.items[n];
            for (int j = 0; j < 4 && s->on.collider == NO_COLLIDER; j++)
                changed |=
                    last_load_take_support(t, s, j, &t->state->last_loads[s->term.particles[j]]);
        }
    }
    return changed;
}

bool pairs_to_cache(const pairs *p, cached_list *contacts)
{
    if (!LIST_RESERVE(contacts, (size_t)pairs_count(p)))
        return false;
    for (size_t n = 0; n < p->inherited.count; n++)
        contacts->items[contacts->count++] = p->inherited.items[n];
    for (uint32_t k = 0; k < p->patch_count; k++)
        for (size_t n = 0; n < p->patches[k].accepted.count; n++)
            contacts->items[contacts->count++] = p->patches[k].accepted.items[n].contact;
    return true;
}

uint32_t pairs_count(const pairs *p)
{
    size_t count = p->inherited.count;
    for (uint32_t k = 0; k < p->patch_count; k++)
        count += p->patches[k].accepted.count;
    return (uint32_t)count;
}

void pairs_flag_cloth(const pairs *p, const vec3 *x, uint8_t *flags)
{
    for (size_t n = 0; n < p->inherited.count; n++)
        cached_contact_flag(p->inherited.items[n], x, flags);
    for (uint32_t k = 0; k < p->patch_count; k++)
        for (size_t n = 0; n < p->patches[k].accepted.count; n++)
            cached_contact_flag(p->patches[k].accepted.items[n].contact, x, flags);
}
