#include "sim/contact/device_contact.h"

#include "sim/collision/device_rays.h"
#include "sim/contact/device_pairs.h"
#include "sim/math/sparse_set.h"

#include <stdlib.h>
#include <string.h>

struct device_contact {
    device_pairs pairs;
    device_search search;
    pairs *host;
    const trial *trial;
    mirror *mirror;
    sparse_set fetched; // the particles that the host has, of the trial or of the new state
    LIST(uint32_t) moved;
    penetration_list let_through; // since the last review
    pool memory;
};

static void link_table(const warm_table *table, mirror *m)
{
    MIRROR_LINKS(m, &table->contacts.items, &table->links.items, &table->buckets.items);
}

device_contact *device_contact_open(pairs *host, dynamic_blocks *blocks, mirror *m)
{
    device_contact *d = calloc(1, sizeof *d);
    if (!d)
        return NULL;
    const trial *t = host->rules.trial;
    const size_t particles = t->model->particle_count, pieces = t->model->piece_count;
    *d = (device_contact){.host = host, .trial = t, .mirror = m};
    d->fetched = sparse_set_make(&d->memory, particles);
    device_pairs *p = &d->pairs;
    *p = (device_pairs){.rules = &host->rules,
                        .search = &d->search,
                        .blocks = blocks->device,
                        .counts = POOL_NEW(&d->memory, pair_counts, 1),
                        .suspected = POOL_NEW(&d->memory, uint32_t, particles),
                        .was_crossed = host->suspects,
                        .suspects = POOL_NEW(&d->memory, bool, particles),
                        .old_tallies = POOL_NEW(&d->memory, piece_tally, pieces),
                        .new_tallies = POOL_NEW(&d->memory, piece_tally, pieces),
                        .supported = POOL_NEW(&d->memory, last_load, particles)};
    p->touching = pool_alloc(&d->memory, groups_of(32, particles), sizeof *p->touching);
    if (!device_search_open(&d->search, host->detection, &d->memory, m) ||
        !pairs_build_fans(host)) {
        device_contact_close(d);
        return NULL;
    }
    MIRROR(m, p->rules, 1, MIRROR_WATCHED);
    MIRROR_LINKS(m, &p->rules->trial, &p->rules->meshes, &p->rules->tangle);
    vertex_faces_mirror(&p->rules->fans, (uint32_t)particles, m);
    mirror_add(m, p, sizeof *p, MIRROR_WATCHED);
    MIRROR_LINKS(m, &p->search, &p->blocks, &p->table, &p->penalties.items, &p->hits.items,
                 &p->let_through.items, &p->doubts.items, &p->crossings.items);
    link_table(&p->accepted, m);
    link_table(&p->reviewed, m);
    MIRROR(m, p->counts, 1, MIRROR_BLANK);
    MIRROR(m, p->suspected, particles, MIRROR_BLANK);
    MIRROR(m, p->was_crossed, particles, MIRROR_TRACKED);
    MIRROR(m, p->suspects, particles, MIRROR_BLANK);
    MIRROR(m, p->old_tallies, pieces, MIRROR_BLANK);
    MIRROR(m, p->new_tallies, pieces, MIRROR_BLANK);
    MIRROR(m, p->supported, particles, MIRROR_BLANK);
    MIRROR(m, p->touching, groups_of(32, particles), MIRROR_BLANK);
    return d;
}

void device_contact_close(device_contact *d)
{
    if (!d)
        return;
    LIST_FREE(&d->moved);
    LIST_FREE(&d->let_through);
    pool_free(&d->memory);
    free(d);
}

// ---- Warm starts -------------------------------------------------------------------------------

// False if the mirror has failed.
static bool size_table(warm_table *table, uint32_t count, mirror *m)
{
    MIRROR_RESERVE(m, &table->contacts, count, MIRROR_BLANK);
    MIRROR_RESERVE(m, &table->links, count, MIRROR_BLANK);
    MIRROR_RESERVE(m, &table->buckets, count, MIRROR_BLANK);
    table->count = mirror_works(m) ? count : 0;
    return table->count == count;
}

void device_contact_start(device_contact *d)
{
    const cached_list *inherited = &d->host->inherited;
    warm_table *table = &d->pairs.accepted;
    size_table(table, (uint32_t)inherited->count, d->mirror);
    for (uint32_t n = 0; n < table->count; n++)
        warm_table_put(table, n, inherited->items[n], 0);
    MIRROR_SEND(d->mirror, table->contacts.items, table->count);
    MIRROR_SEND(d->mirror, table->links.items, table->count);
    MIRROR_SEND(d->mirror, table->buckets.items, table->count);
}

static void fill_table(device_contact *d, warm_table *table)
{
    size_table(table, d->pairs.penalty_count, d->mirror);
    d->pairs.table = table;
    MIRROR_RUN(d->mirror, clear_warm_table, table->count, &d->pairs);
    MIRROR_RUN(d->mirror, keep_penalties, table->count, &d->pairs);
}

// ---- A pass ------------------------------------------------------------------------------------

#define CLEAR(m, items, count)                                                                     \
    (memset(items, 0, (count) * sizeof *(items)), MIRROR_SEND(m, items, count))

// Runs the search and then a pass over its pairs, until no list overflows.
static void search_and_run(device_contact *d, const char *pass)
{
    device_pairs *p = &d->pairs;
    mirror *m = d->mirror;
    const bool reviews = !d->search.intersections && p->rules->pass == PASS_REVIEW;
    const size_t tallies = reviews ? d->trial->model->piece_count : 0;
    for (bool overflowed = true; overflowed;) {
        CLEAR(m, p->counts, 1);
        CLEAR(m, p->new_tallies, tallies);
        device_search_run(&d->search, m);
        mirror_run(m, pass, groups_of(CULL_THREADS, d->search.pairs.capacity), CULL_THREADS, p);
        if (d->search.intersections)
            MIRROR_RUN(m, find_particles_in_shapes, d->trial->model->particle_count, p);
        else
            mirror_run(m, "settle_doubts", groups_for(p->doubts.capacity), RAY_THREADS, p);
        MIRROR_FETCH(m, p->counts, 1);
        MIRROR_FETCH(m, p->new_tallies, tallies);
        mirror_wait(m);
        overflowed = device_search_overflowed(&d->search, m);
        overflowed |= MIRROR_RESERVE(m, &p->penalties, p->counts->penalties, MIRROR_BLANK);
        overflowed |= MIRROR_RESERVE(m, &p->hits, p->counts->hits, MIRROR_BLANK);
        overflowed |= MIRROR_RESERVE(m, &p->let_through, p->counts->let_through, MIRROR_BLANK);
        overflowed |= MIRROR_RESERVE(m, &p->doubts, p->counts->doubts, MIRROR_BLANK);
        overflowed |= MIRROR_RESERVE(m, &p->crossings, p->counts->crossings, MIRROR_BLANK);
    }
    if (!mirror_works(m))
        *p->counts = (pair_counts){0};
}

static void set_query(device_contact *d, const vec3 *to, pair_query q, bool intersections)
{
    d->search.from = d->trial->x;
    d->search.to = to;
    d->search.moved = q.moved;
    d->search.squeezed = q.squeezed;
    d->search.intersections = intersections;
    d->search.is_new_step = !intersections && q.pass == PASS_PREDICT;
}

void device_contact_find(device_contact *d, pair_query q)
{
    device_pairs *p = &d->pairs;
    const size_t pieces = d->trial->model->piece_count;
    d->host->rules.pass = q.pass;
    if (q.pass != PASS_VERIFY) {
        p->round++;
        memset(d->host->suspects, 0, d->trial->model->particle_count * sizeof *d->host->suspects);
    }
    p->table = q.pass == PASS_PREDICT ? &p->accepted : NULL;
    if (q.pass == PASS_REVIEW) {
        CLEAR(d->mirror, p->old_tallies, pieces);
        fill_table(d, &p->reviewed);
        MIRROR_FETCH(d->mirror, p->old_tallies, pieces);
    }
    set_query(d, d->trial->next_x, q, false);
    search_and_run(d, "respond_to_pairs");
    if (q.pass != PASS_VERIFY) {
        p->penalty_count = p->counts->penalties;
        d->host->may_intersect = false;
        d->let_through.count = 0;
        d->fetched.count = 0;
    }
    d->host->may_intersect |= p->counts->may_intersect;
    d->host->crossing.count = 0;
    d->host->out_of_memory |= !LIST_RESIZE(&d->host->crossing, p->counts->hits);
}

void device_contact_add_residuals(const device_contact *d, contact_residual *of_pieces)
{
    const model *m = d->trial->model;
    for (uint32_t k = 0; k < m->piece_count; k++) {
        const piece_tally old = d->pairs.old_tallies[k], made = d->pairs.new_tallies[k];
        of_pieces[k].impulse +=
            m->pieces[k].mass * (fixed_value(old.misapplied) + fixed_value(made.misapplied));
        of_pieces[k].closing_work += m->pieces[k].mass * fixed_value(old.closing_work);
        of_pieces[k].sticks |= old.sticks;
    }
}

const penalty *device_contact_penalties(const device_contact *d, uint32_t *count)
{
    *count = d->pairs.penalty_count;
    return d->pairs.penalties.items;
}

// ---- For the host's own work -------------------------------------------------------------------

static void want_particle(device_contact *d, uint32_t i)
{
    if (i != NO_PARTICLE)
        sparse_set_add(&d->fetched, i);
}

// Of those that were wanted after the first so many.
#define FETCH_WANTED(d, array, known)                                                              \
    mirror_fetch_some((d)->mirror, array, sizeof *(array), (d)->fetched.members + (known),         \
                      (d)->fetched.count - (known))

static int compare_words(const uint32_t *a, const uint32_t *b, int count)
{
    for (int k = 0; k < count; k++)
        if (a[k] != b[k])
            return a[k] < b[k] ? -1 : 1;
    return 0;
}

static int by_points(const void *left, const void *right)
{
    const contact_point *a = left, *b = right;
    const uint32_t *v = a->on.vertices, *w = b->on.vertices;
    const int order = compare_words(a->particles, b->particles, 4);
    return order ? order
                 : compare_words((uint32_t[]){a->kind, a->on.collider, v[0], v[1], v[2]},
                                 (uint32_t[]){b->kind, b->on.collider, w[0], w[1], w[2]}, 5);
}

// One whose push is known comes first, as that is the one to keep.
static int by_particle(const void *left, const void *right)
{
    const penetration *a = left, *b = right;
    const int order =
        compare_words((uint32_t[]){a->particle, a->collider, vec3_dot(a->push, a->push) == 0},
                      (uint32_t[]){b->particle, b->collider, vec3_dot(b->push, b->push) == 0}, 3);
    return order ? order : memcmp(&a->push, &b->push, sizeof a->push); // NOLINT: any order will do
}

void device_contact_fetch_hits(device_contact *d)
{
    const device_pairs *p = &d->pairs;
    contact_point_list *hits = &d->host->crossing;
    const uint32_t let_through = p->counts->let_through;
    MIRROR_FETCH(d->mirror, p->hits.items, hits->count);
    MIRROR_FETCH(d->mirror, p->let_through.items, let_through);
    if (hits->count + let_through == 0 || !mirror_wait(d->mirror)) {
        hits->count = 0;
        return;
    }
    if (let_through > 0)
        qsort(p->let_through.items, let_through, sizeof(penetration), by_particle);
    for (uint32_t n = 0; n < let_through; n++)
        d->host->out_of_memory |= !LIST_PUSH(&d->let_through, p->let_through.items[n]);
    if (hits->count == 0)
        return;
    memcpy(hits->items, p->hits.items, hits->count * sizeof *hits->items);
    qsort(hits->items, hits->count, sizeof *hits->items, by_points);
    const size_t known = d->fetched.count;
    for (size_t n = 0; n < 4 * hits->count; n++)
        want_particle(d, hits->items[n / 4].particles[n % 4]);
    FETCH_WANTED(d, d->trial->x, known);
    FETCH_WANTED(d, d->trial->next_x, known);
    FETCH_WANTED(d, d->trial->next_v, known);
    if (d->fetched.count > known)
        mirror_wait(d->mirror);
}

void device_contact_send_moved(device_contact *d, const bool *moved)
{
    const trial *t = d->trial;
    d->moved.count = 0;
    for (size_t n = 0; n < d->fetched.count; n++)
        if (moved[d->fetched.members[n]])
            d->host->out_of_memory |= !LIST_PUSH(&d->moved, d->fetched.members[n]);
    mirror_send_some(d->mirror, t->next_x, sizeof(vec3), d->moved.items, d->moved.count);
    mirror_send_some(d->mirror, t->next_v, sizeof(vec3), d->moved.items, d->moved.count);
    MIRROR_UPDATE(d->mirror, moved, t->model->particle_count);
}

bool device_contact_add_let_through(const device_contact *d, penetration_list *all)
{
    bool ok = true;
    for (size_t n = 0; ok && n < d->let_through.count; n++)
        ok = LIST_PUSH(all, d->let_through.items[n]);
    return ok;
}

// ---- After the step ----------------------------------------------------------------------------

void device_contact_accept(device_contact *d)
{
    device_pairs *p = &d->pairs;
    fill_table(d, &p->accepted);
    if (p->penalty_count == 0)
        return;
    device_blocks_add(p->blocks, &p->penalties.items->term, p->penalty_count, sizeof(penalty));
    device_blocks_index(p->blocks);
    MIRROR_RUN(d->mirror, gather_loads, d->trial->system->rows, p);
}

bool device_contact_pass_support(device_contact *d)
{
    device_pairs *p = &d->pairs;
    if (p->penalty_count == 0)
        return false;
    CLEAR(d->mirror, p->counts, 1);
    MIRROR_RUN(d->mirror, gather_support, d->trial->model->particle_count, p);
    MIRROR_RUN(d->mirror, keep_support, d->trial->model->particle_count, p);
    MIRROR_FETCH(d->mirror, p->counts, 1);
    return mirror_wait(d->mirror) && p->counts->has_news;
}

uint32_t device_contact_count(const device_contact *d)
{
    return d->pairs.accepted.count;
}

// ---- Crossings ---------------------------------------------------------------------------------

// As the host's search lists them, since a checkpoint's are found by that.
static int in_search_order(const void *left, const void *right)
{
    uint32_t keys[2][7];
    for (int k = 0; k < 2; k++) {
        const listed_pair *p = k ? right : left;
        const bool inside = p->pairing == INSIDE_SHAPE;
        memcpy(keys[k],
               (uint32_t[]){!inside, inside ? p->body : p->patch, inside ? p->patch : p->body,
                            p->index, p->pairing, p->features.other, p->features.own},
               sizeof keys[k]);
    }
    return compare_words(keys[0], keys[1], 7);
}

// Contours also look at the faces along an edge that goes through cloth.
static void want_crossing(device_contact *d, const primitive_pair *pair)
{
    const model *m = d->trial->model;
    for (uint32_t k = 0; k < pair->point_count; k++)
        want_particle(d, pair->on_cloth >> k & 1 ? pair->vertices[k] : NO_PARTICLE);
    if (pair->collider != NO_COLLIDER)
        return;
    const mesh_edge *e =
        &m->edges.edges[edge_table_find(&m->edges, pair->vertices[0], pair->vertices[1])];
    for (uint32_t n = e->first; n < e->first + e->count; n++)
        want_particle(d, m->faces[m->edges.sides[n]]);
}

static bool fetch_particles(device_contact *d, uint32_t count, const penetration_list *penetrations)
{
    const listed_pair *listed = d->pairs.crossings.items;
    d->fetched.count = 0;
    for (size_t n = 0; n < penetrations->count; n++)
        if (vec3_dot(penetrations->items[n].push, penetrations->items[n].push) > 0)
            want_particle(d, penetrations->items[n].particle);
    for (uint32_t n = 0; n < count && listed[n].pairing == INSIDE_SHAPE; n++)
        want_particle(d, listed[n].patch);
    FETCH_WANTED(d, d->trial->state->last_loads, 0);
    for (uint32_t n = 0; n < count; n++) {
        if (listed[n].pairing != INSIDE_SHAPE) {
            const primitive_pair pair = primitive_pair_of(&d->search, listed[n]);
            want_crossing(d, &pair);
        }
    }
    FETCH_WANTED(d, d->trial->x, 0);
    return d->fetched.count == 0 || mirror_wait(d->mirror);
}

bool device_contact_find_crossings(device_contact *d, crossing_list *all,
                                   const penetration_list *penetrations, bool has_suspects)
{
    const trial *t = d->trial;
    if (has_suspects) {
        MIRROR_UPDATE(d->mirror, d->pairs.was_crossed, t->model->particle_count);
        MIRROR_RUN(d->mirror, find_suspects, t->model->particle_count, &d->pairs);
    }
    set_query(d, t->x, (pair_query){.moved = has_suspects ? d->pairs.suspects : NULL}, true);
    search_and_run(d, "find_crossed_pairs");
    const uint32_t count = d->pairs.counts->crossings;
    listed_pair *listed = d->pairs.crossings.items;
    all->count = 0;
    if (count > 0) {
        MIRROR_FETCH(d->mirror, listed, count);
        if (!mirror_wait(d->mirror))
            return true;
        qsort(listed, count, sizeof *listed, in_search_order);
    }
    bool ok = true;
    for (uint32_t n = fetch_particles(d, count, penetrations) ? 0 : count; ok && n < count; n++) {
        crossing c = crossing_inside(listed[n].patch, listed[n].body);
        if (listed[n].pairing != INSIDE_SHAPE) {
            const primitive_pair pair = primitive_pair_of(&d->search, listed[n]);
            pair_sweep(d->search.meshes, t->x, t->x, &pair, &c.pair);
            pair_is_crossed(t, &c.pair, c.weight);
        }
        ok = LIST_PUSH(all, c);
    }
    return ok;
}

// ---- Between frames ----------------------------------------------------------------------------

// Most particles touch nothing, and their records need not cross the bus.
static void fetch_touching(device_contact *d)
{
    const state *s = d->trial->state;
    const uint32_t count = d->trial->model->particle_count;
    MIRROR_RUN(d->mirror, find_touching, groups_of(32, count), &d->pairs);
    MIRROR_FETCH(d->mirror, d->pairs.touching, groups_of(32, count));
    mirror_wait(d->mirror);
    for (uint32_t i = 0; i < count; i++) {
        s->filter_contacts[i] = (filter_contact){0};
        s->last_loads[i] = (last_load){.on.collider = NO_COLLIDER};
    }
    for (int k = 0; k < 2; k++) {
        d->fetched.count = 0;
        for (uint32_t i = 0; i < count; i++)
            if (d->pairs.touching[i / 32][k] >> i % 32 & 1)
                want_particle(d, i);
        if (k == 0)
            FETCH_WANTED(d, s->filter_contacts, 0);
        else
            FETCH_WANTED(d, s->last_loads, 0);
    }
}

void device_contact_fetch(device_contact *d)
{
    const warm_table *table = &d->pairs.accepted;
    cached_list *inherited = &d->host->inherited;
    fetch_touching(d);
    MIRROR_FETCH(d->mirror, table->contacts.items, table->count);
    inherited->count = 0;
    if (!mirror_wait(d->mirror) || table->count == 0)
        return;
    d->host->out_of_memory |= !LIST_RESIZE(inherited, table->count);
    if (inherited->count > 0)
        memcpy(inherited->items, table->contacts.items, table->count * sizeof *inherited->items);
}
