// The passes of device_pairs.h.
#include "sim/collision/device_rays.h"
#include "sim/collision/inside_test.h"
#include "sim/contact/device_pairs.h"
#include "sim/contact/filter_contact.h"
#include "sim/contact/intersection.h"

// ---- Warm starts -------------------------------------------------------------------------------

PASS(clear_warm_table)
{
    const warm_table *table = CONTEXT(device_pairs)->table;
    FOR_EACH (n, span_of(GROUP, CHUNK, table->count))
        table->buckets.items[n] = 0;
}

HELPER void add_error(const trial *t, GLOBAL piece_tally *tallies, const penalty *s,
                      penalty_error e)
{
    const uint32_t k = penalty_piece(t->model, s);
    fixed_add(&tallies[k].misapplied, e.impulse / t->model->pieces[k].mass);
    fixed_add_within(&tallies[k].closing_work, e.closing_work / t->model->pieces[k].mass, 1000);
}

// For the next step, or else after a solve for the next pass.
PASS(keep_penalties)
{
    const device_pairs *d = CONTEXT(device_pairs);
    const trial *t = d->rules->trial;
    FOR_EACH (n, span_of(GROUP, CHUNK, d->table->count)) {
        penalty s = d->penalties.items[n];
        if (d->table == &d->accepted) {
            s.gap_kept = 0;
        } else {
            add_error(t, d->old_tallies, &s, penalty_review(t, &s));
            if (penalty_sticks(&s))
                word_swap(&d->old_tallies[penalty_piece(t->model, &s)].sticks, 1U);
            s.friction_force = s.anchor;
        }
        warm_table_put(d->table, n, cached_contact_of(&s), s.gap_kept);
    }
}

HELPER bool find_in_table(const warm_table *table, const swept_pair *pair, warm_start *found)
{
    if (!table || table->count == 0)
        return false;
    cached_contact name = cached_contact_for(pair);
    const double sign = cached_contact_normalise(&name);
    for (uint32_t n = *warm_bucket(table, &name); n; n = table->links.items[n - 1].next) {
        GLOBAL const cached_contact *kept = &table->contacts.items[n - 1];
        bool same = kept->collider == name.collider && kept->kind == name.kind;
        for (int k = 0; k < 4; k++)
            same = same && kept->points[k] == name.points[k];
        if (same) {
            *found = warm_start_of(*kept, sign);
            found->gap_kept = table->links.items[n - 1].gap_kept;
            return true;
        }
    }
    return false;
}

// ---- The narrow phase --------------------------------------------------------------------------

HELPER span listed_pairs(const device_search *s, uint32_t index)
{
    return span_of(index, CULL_THREADS, min_u32(s->counts->pairs, s->pairs.capacity));
}

INLINE void list_outcome(device_pairs *d, pair_response done, bool is_old,
                         const contact_point *found, const penalty *made)
{
    const trial *t = d->rules->trial;
    if (done.may_intersect)
        word_swap(&d->counts->may_intersect, 1U);
    for (int k = 0; k < 4 && done.is_let_through && d->rules->pass != PASS_PREDICT; k++)
        if (is_penetrated(found, k))
            DEVICE_PUSH(&d->let_through, &d->counts->let_through,
                        penetration_at(found, k, done.is_pinched, true));
    if (done.would_cross)
        DEVICE_PUSH(&d->hits, &d->counts->hits, *found);
    if (done.has_penalty) {
        DEVICE_PUSH(&d->penalties, &d->counts->penalties, *made);
        if (!is_old && d->rules->pass == PASS_REVIEW)
            add_error(t, d->new_tallies, made, (penalty_error){t->h * made->normal_force, 0});
    }
}

PASS(respond_to_pairs)
{
    device_pairs *d = CONTEXT(device_pairs);
    const trial *t = d->rules->trial;
    FOR_EACH (n, listed_pairs(d->search, GROUP)) {
        const primitive_pair listed = primitive_pair_of(d->search, d->search->pairs.items[n]);
        swept_pair pair;
        pair_sweep(d->rules->meshes, t->x, t->next_x, &listed, &pair);
        warm_start previous;
        const bool is_old = find_in_table(d->table, &pair, &previous);
        contact_point found;
        penalty made;
        const pair_response done =
            respond_to_pair(d->rules, &pair, is_old ? &previous : NULL, &found, &made);
        made.term.key = listed.key;
        for (int k = 0; k < 4 && done.is_suspect; k++)
            if (found.particles[k] != NO_PARTICLE)
                word_swap(&d->suspected[found.particles[k]], d->round);
        if (done.may_be_inside)
            DEVICE_PUSH(&d->doubts, &d->counts->doubts,
                        ((pair_outcome){done, is_old, found, made}));
        else
            list_outcome(d, done, is_old, &found, &made);
    }
}

// A group takes each.
PASS(settle_doubts)
{
    SHARED ray_queue queue;
    device_pairs *d = CONTEXT(device_pairs);
    const uint32_t count = min_u32(d->counts->doubts, d->doubts.capacity);
    for (uint32_t n = GROUP; n < count; n += groups_for(d->doubts.capacity)) {
        GLOBAL const pair_outcome *doubt = &d->doubts.items[n];
        const collider_geometry *o = &d->rules->trial->colliders[doubt->found.on.collider];
        const probe p = surface_point_probe(o, doubt->found.on, doubt->found.gap);
        const bool is_inside = group_finds_inside(o, &p, &queue);
        if (THREAD == 0) {
            const pair_outcome own = *doubt;
            list_outcome(d, is_inside ? response_inside_body(own.done) : own.done, own.is_old,
                         &own.found, &own.made);
        }
    }
}

// ---- Crossings ---------------------------------------------------------------------------------

PASS(find_suspects)
{
    const device_pairs *d = CONTEXT(device_pairs);
    FOR_EACH (i, span_of(GROUP, CHUNK, d->rules->trial->model->particle_count))
        d->suspects[i] = d->was_crossed[i] || d->suspected[i] == d->round;
}

PASS(find_crossed_pairs)
{
    device_pairs *d = CONTEXT(device_pairs);
    const trial *t = d->rules->trial;
    FOR_EACH (n, listed_pairs(d->search, GROUP)) {
        const primitive_pair listed = primitive_pair_of(d->search, d->search->pairs.items[n]);
        swept_pair pair;
        pair_sweep(d->rules->meshes, t->x, t->x, &listed, &pair);
        double weight[3];
        if (pair_is_crossed(t, &pair, weight))
            DEVICE_PUSH(&d->crossings, &d->counts->crossings, d->search->pairs.items[n]);
    }
}

PASS(find_particles_in_shapes)
{
    device_pairs *d = CONTEXT(device_pairs);
    const trial *t = d->rules->trial;
    FOR_EACH (i, span_of(GROUP, CHUNK, t->model->particle_count)) {
        for (uint32_t k = 0; k < t->collider_count; k++) {
            const listed_pair inside = {i, k, 0, INSIDE_SHAPE, {0, 0}};
            if (t->colliders[k].shape->kind != TELA_MESH && is_in_shape(&t->colliders[k], t->x[i]))
                DEVICE_PUSH(&d->crossings, &d->counts->crossings, inside);
        }
    }
}

// ---- The last loads ----------------------------------------------------------------------------
//
// The blocks' index has the penalties alone, so an entry's term is a place among them.

PASS(gather_loads)
{
    const device_pairs *d = CONTEXT(device_pairs);
    const trial *t = d->rules->trial;
    FOR_EACH (row, span_of(GROUP, CHUNK, t->system->rows)) {
        FOR_SPAN (n, d->blocks->runs[row]) {
            const uint32_t entry = d->blocks->entries.items[n];
            last_load_add(t, &d->penalties.items[entry / 4], (int)(entry % 4));
        }
    }
}

PASS(gather_support)
{
    const device_pairs *d = CONTEXT(device_pairs);
    const trial *t = d->rules->trial;
    FOR_EACH (i, span_of(GROUP, CHUNK, t->model->particle_count)) {
        d->supported[i] = t->state->last_loads[i];
        FOR_SPAN (n, d->blocks->runs[t->model->rows[i]]) {
            const uint32_t entry = d->blocks->entries.items[n];
            if (last_load_take_support(t, &d->penalties.items[entry / 4], (int)(entry % 4),
                                       &d->supported[i]))
                word_swap(&d->counts->has_news, 1U);
        }
    }
}

PASS(keep_support)
{
    const device_pairs *d = CONTEXT(device_pairs);
    const trial *t = d->rules->trial;
    FOR_EACH (i, span_of(GROUP, CHUNK, t->model->particle_count))
        t->state->last_loads[i] = d->supported[i];
}

PASS(find_touching)
{
    const device_pairs *d = CONTEXT(device_pairs);
    const state *s = d->rules->trial->state;
    const uint32_t count = d->rules->trial->model->particle_count;
    FOR_EACH (word, span_of(GROUP, CHUNK, groups_of(32, count))) {
        uint32_t held = 0, loaded = 0;
        FOR_SPAN (i, span_of(word, 32, count)) {
            held |= (uint32_t)(s->filter_contacts[i].mode != FILTER_FREE) << i % 32;
            loaded |= (uint32_t)last_load_is_any(&s->last_loads[i]) << i % 32;
        }
        d->touching[word][0] = held;
        d->touching[word][1] = loaded;
    }
}
