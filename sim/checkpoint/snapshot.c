#include "sim/checkpoint/snapshot.h"

#include "sim/checkpoint/version1.h"

#include <stdlib.h>
#include <string.h>

static bool code_size(codec *c, size_t size)
{
    return code_unsigned(c, size, 4) == size;
}

bool code_sizes(codec *c, const scene *s)
{
    bool same = code_size(c, s->cloths.count) && code_size(c, s->colliders.count);
    for (size_t k = 0; same && k < s->cloths.count; k++) {
        const cloth *own = &s->cloths.items[k];
        same = code_size(c, own->mesh.particle_count) && code_size(c, own->mesh.face_count) &&
               code_size(c, own->tree.node_count) && code_size(c, own->stitch_count);
    }
    for (size_t k = 0; same && k < s->colliders.count; k++) {
        const collider_shape *own = &s->colliders.items[k].shape;
        same = code_size(c, own->kind) && code_size(c, own->vertex_count);
    }
    return same;
}

static void code_points(codec *c, vec3 **points, size_t count)
{
    CODE_ARRAY(c, *points, count);
    for (size_t k = 0; codec_ok(c) && k < count; k++)
        code_vec3(c, &(*points)[k]);
}

static void code_not_negative(codec *c, double *value)
{
    code_real(c, value);
    codec_require(c, *value >= 0);
}

// ---- Topology ----------------------------------------------------------------------------------

static void code_presence(codec *c, bool *present, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += 8) {
        const uint32_t bits = count - first < 8 ? count - first : 8;
        uint64_t byte = 0;
        for (uint32_t k = 0; k < bits; k++)
            byte |= (uint64_t)present[first + k] << k;
        byte = code_unsigned(c, byte, 1);
        for (uint32_t k = 0; k < bits; k++)
            present[first + k] = byte >> k & 1;
    }
}

static void read_midpoint(codec *c, const bisection *tree, topology *t, uint32_t node)
{
    codec_require(c, bisection_is_midpoint(tree, node) && !node_map_get(&t->midpoints, node));
    c->out_of_memory |= codec_ok(c) && !node_map_set(&t->midpoints, node, true);
}

// A bit for each given node, which is missing only if it has been sewn. Version 1 goes on with one
// for each of the other `old_nodes`.
static void code_node_bits(codec *c, const cloth *own, const uint32_t *old_nodes, topology *t)
{
    const bisection *tree = &own->tree;
    const uint32_t count = old_nodes ? tree->node_count : tree->given_count;
    pool scratch = {0};
    bool *present = POOL_NEW(&scratch, bool, count);
    c->out_of_memory |= !present;
    for (uint32_t k = 0; present && c->written && k < count; k++)
        present[k] = t->welded_to[k] == k;
    if (present)
        code_presence(c, present, count);
    for (uint32_t k = 0; present && !c->written && codec_ok(c) && k < count; k++) {
        t->count += present[k];
        if (k < tree->given_count) {
            t->welded_to[k] = present[k] ? k : own->joint[k];
            codec_require(c, present[t->welded_to[k]]);
        } else if (present[k]) {
            read_midpoint(c, tree, t, old_nodes[k]);
        }
    }
    pool_free(&scratch);
}

// By name, in the order of their ranks.
static void code_midpoints(codec *c, const bisection *tree, topology *t)
{
    const uint32_t count = (uint32_t)code_unsigned(c, t->midpoints.count, 4);
    if (c->written) {
        ranking order;
        c->out_of_memory |= !ranking_make(&order, tree, &t->midpoints);
        for (uint32_t k = 0; codec_ok(c) && k < count; k++)
            code_u32(c, &order.midpoints.items[k].node);
        ranking_free(&order);
    } else {
        for (uint32_t k = 0; codec_ok(c) && k < count; k++, t->count++)
            read_midpoint(c, tree, t, (uint32_t)code_unsigned(c, 0, 4));
    }
}

static int by_node(const void *left, const void *right)
{
    const node_entry *a = left, *b = right;
    return (a->node > b->node) - (a->node < b->node);
}

// In the order of their keys.
static void code_torn_corners(codec *c, tears *torn)
{
    pool scratch = {0};
    const uint32_t count = (uint32_t)code_unsigned(c, torn->corners.count, 4);
    node_entry *sorted = POOL_NEW(&scratch, node_entry, torn->corners.count);
    c->out_of_memory |= !sorted;
    for (size_t k = 0, n = 0; sorted && k < torn->corners.slot_count; k++)
        if (torn->corners.slots[k].value)
            sorted[n++] = torn->corners.slots[k];
    if (sorted)
        qsort(sorted, torn->corners.count, sizeof *sorted, by_node);
    for (uint32_t k = 0; k < count && codec_ok(c); k++) {
        node_entry e = c->written ? sorted[k] : (node_entry){0};
        code_index(c, &e.node, NO_NODE);
        code_index(c, &e.value, torn->sources.count + 1);
        c->out_of_memory |=
            !c->written && codec_ok(c) && !node_map_set(&torn->corners, e.node, e.value);
    }
    pool_free(&scratch);
}

static void code_tears(codec *c, const bisection *tree, topology *t)
{
    const uint32_t count = (uint32_t)code_unsigned(c, t->tears.sources.count, 4);
    for (uint32_t k = 0; k < count && codec_ok(c); k++) {
        uint32_t source = c->written ? t->tears.sources.items[k] : 0;
        code_index(c, &source, FIRST_COPY + k);
        codec_require(c, source < tree->given_count
                             ? t->welded_to[source] == source
                             : node_is_copy(source) || node_map_get(&t->midpoints, source));
        c->out_of_memory |= !c->written && !LIST_PUSH(&t->tears.sources, source);
        t->count += !c->written;
    }
    code_torn_corners(c, &t->tears);
}

static void code_topology(codec *c, const cloth *own, const uint32_t *old_nodes, topology *t)
{
    const bisection *tree = &own->tree;
    if (!c->written) {
        *t = (topology){.welded_to = POOL_NEW(c->memory, uint32_t, tree->given_count),
                        .layout = cloth_start(own),
                        .is_wrapped = own->info.is_wrapped && c->version >= 2};
        c->out_of_memory |= c->memory->failed;
    }
    code_u32(c, &t->version);
    code_node_bits(c, own, old_nodes, t);
    if (!old_nodes) {
        code_midpoints(c, tree, t);
        code_tears(c, tree, t);
    }
    for (size_t k = 0; !c->written && k < t->midpoints.slot_count; k++) {
        const node_entry e = t->midpoints.slots[k];
        codec_require(c,
                      !e.value || bisection_missing_need(tree, &t->midpoints, e.node) == NO_NODE);
    }
    if (own->stitch_count > 0)
        code_points(c, &t->layout, tree->given_count);
}

// ---- Attributes and contacts -------------------------------------------------------------------

static void code_filter_contact(codec *c, const scene *described, filter_contact *s)
{
    const uint64_t mode = code_unsigned(c, s->mode, 1);
    codec_require(c, mode <= FILTER_SLIDES);
    if (mode == FILTER_FREE || !codec_ok(c))
        return;
    s->mode = (filter_mode)mode;
    code_index(c, &s->collider, described->colliders.count);
    codec_require(c,
                  codec_ok(c) && described->colliders.items[s->collider].shape.kind != TELA_MESH);
    code_vec3(c, &s->slip);
    code_not_negative(c, &s->normal_force);
    code_not_negative(c, &s->stick_hysteresis);
    if (c->version >= 2) {
        code_vec3(c, &s->normal);
        code_vec3(c, &s->velocity);
    }
}

static void code_last_load(codec *c, const scene *described, last_load *b)
{
    bool on_collider = vec3_dot(b->normal, b->normal) > 0;
    code_not_negative(c, &b->normal_force);
    code_bool(c, &on_collider);
    if (!on_collider)
        return;
    code_vec3(c, &b->normal);
    if (c->version > 1)
        b->layers = (uint32_t)code_unsigned(c, b->layers, 4);
    for (int axis = 0; c->version > 1 && axis < 3; axis++)
        code_float(c, &b->velocity[axis]);
    code_index(c, &b->on.collider, described->colliders.count);
    for (int k = 0; k < 3 && codec_ok(c); k++) {
        double weight = b->on.weight[k];
        code_index(c, &b->on.vertices[k],
                   described->colliders.items[b->on.collider].shape.vertex_count);
        code_real(c, &weight);
        b->on.weight[k] = codec_ok(c) ? (float)weight : 0;
    }
}

static void code_value(codec *c, const scene *described, attribute_type type, void *value)
{
    switch (type) {
    case TYPE_BYTE:
        *(uint8_t *)value = (uint8_t)code_unsigned(c, *(uint8_t *)value, 1);
        break;
    case TYPE_INDEX:
        code_u32(c, value);
        break;
    case TYPE_REAL:
        code_real(c, value);
        break;
    case TYPE_VEC3:
        code_vec3(c, value);
        break;
    case TYPE_FLOAT:
    case TYPE_FLOAT4:
        for (int k = 0; k < (type == TYPE_FLOAT ? 1 : 4); k++)
            code_float(c, (float *)value + k);
        break;
    case TYPE_FILTER_CONTACT:
        code_filter_contact(c, described, value);
        break;
    case TYPE_LAST_LOAD:
        code_last_load(c, described, value);
        break;
    }
}

static bool is_stored(const codec *c, const attribute *a, const model *m, attribute_domain domain,
                      bool has_contact)
{
    return a->domain == domain && a->since > 0 && a->since <= c->version &&
           attribute_exists(a, m) &&
           (has_contact || (a->type != TYPE_FILTER_CONTACT && a->type != TYPE_LAST_LOAD));
}

void code_attributes(codec *c, attribute_table table, void *owner, const scene *described,
                     const model *m, bool has_contact)
{
    const attribute *end = table.rows + table.count;
    pool scratch = {0};
    for (attribute_domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        const uint32_t *order = NULL;
        for (const attribute *a = table.rows; a < end && !order; a++)
            order =
                is_stored(c, a, m, domain, has_contact) ? domain_order(m, domain, &scratch) : NULL;
        for (uint32_t k = 0; order && codec_ok(c) && k < domain_size(m, domain); k++)
            for (const attribute *a = table.rows; a < end; a++)
                if (is_stored(c, a, m, domain, has_contact))
                    code_value(c, described, a->type, attribute_at(a, owner, order[k]));
    }
    c->out_of_memory |= scratch.failed;
    pool_free(&scratch);
}

// A collider's points are only ever compared, so any will do.
static void code_cached_contacts(codec *c, cached_list *contacts, uint32_t particles)
{
    const size_t count = code_unsigned(c, contacts->count, 4);
    for (size_t n = 0; n < count && codec_ok(c); n++) {
        cached_contact s = c->written ? contacts->items[n] : (cached_contact){0};
        code_u32(c, &s.collider);
        code_u32(c, &s.kind);
        codec_require(c, s.kind == VERTEX_FACE || s.kind == EDGE_EDGE);
        for (int k = 0; k < 4; k++) {
            code_u32(c, &s.points[k]);
            codec_require(c, s.points[k] < particles ||
                                 (s.points[k] & COLLIDER_POINT && s.collider != NO_COLLIDER));
        }
        if (c->version == 1)
            code_not_negative(c, &(double){0}); // a stiffness, which the load now gives
        code_not_negative(c, &s.normal_force);
        code_vec3(c, &s.friction_force);
        c->out_of_memory |= !c->written && !LIST_PUSH(contacts, s);
    }
}

static void code_penetrations(codec *c, penetration_list *all, uint32_t particles, size_t colliders)
{
    const size_t count = code_unsigned(c, all->count, 4);
    for (size_t n = 0; n < count && codec_ok(c); n++) {
        penetration p = c->written ? all->items[n] : (penetration){0};
        code_index(c, &p.particle, particles);
        code_index(c, &p.collider, colliders);
        code_vec3(c, &p.push);
        code_bool(c, &p.forced);
        c->out_of_memory |= !c->written && !LIST_PUSH(all, p);
    }
}

// Its particles go by their ranks in the stored order.
static void code_cache(codec *c, const scene *described, const model *m, contact_cache *cache)
{
    pool scratch = {0};
    const uint32_t *order = domain_order(m, PER_VERTEX, &scratch);
    uint32_t *ranks = POOL_NEW(&scratch, uint32_t, m->particle_count);
    c->out_of_memory |= scratch.failed;
    if (codec_ok(c) && c->written) {
        for (uint32_t k = 0; k < m->particle_count; k++)
            ranks[order[k]] = k;
        cache_renumber(cache, ranks);
    }
    code_cached_contacts(c, &cache->contacts, m->particle_count);
    if (c->version > 1) {
        code_penetrations(c, &cache->penetrations, m->particle_count, described->colliders.count);
        cache->passing = code_unsigned(c, cache->passing, 8);
    }
    if (codec_ok(c) && !c->written)
        cache_renumber(cache, order);
    code_bool(c, &cache->known_clear);
    code_not_negative(c, &cache->tangle_age);
    pool_free(&scratch);
}

// ---- Pins and colliders ------------------------------------------------------------------------

static void code_keys(codec *c, motion *m)
{
    code_u32(c, &m->key_count);
    tela_key *read = c->written ? NULL : code_array(c, NULL, m->key_count, sizeof *read);
    for (uint32_t k = 0; k < m->key_count && codec_ok(c); k++) {
        tela_key key = read ? read[k] : m->keys[k];
        code_real(c, &key.time);
        for (int axis = 0; axis < 3; axis++) {
            code_real(c, &key.translate[axis]);
            code_real(c, &key.rotate[axis]);
        }
        if (read) {
            codec_require(c, k == 0 || key.time > read[k - 1].time);
            read[k] = key;
        }
    }
    m->keys = read ? read : m->keys;
    bool *eased = (bool *)m->eased;
    CODE_ARRAY(c, eased, m->key_count);
    for (uint32_t k = 0; c->version >= 2 && k < m->key_count && codec_ok(c); k++)
        code_bool(c, &eased[k]);
    m->eased = eased;
    code_vec3(c, &m->pivot);
}

static void code_steering(codec *c, steering *s)
{
    for (int end = 0; end < 2; end++)
        code_vec3(c, &s->offset[end]);
    for (int end = 0; end < 2 && c->version >= 2; end++)
        code_vec3(c, &s->turn[end]);
}

static void code_move(codec *c, rigid_move *m)
{
    code_vec3(c, &m->shift);
    code_vec3(c, &m->turn);
}

static void code_binding(codec *c, const collider_shape *on, binding *b)
{
    code_index(c, &b->frame_vertex_count, MAX_FRAME_VERTICES + 1);
    for (uint32_t k = 0; k < b->frame_vertex_count; k++) {
        code_index(c, &b->frame_vertices[k], on->vertex_count);
        code_real(c, &b->along[k][0]);
        code_real(c, &b->along[k][1]);
    }
    for (int k = 0; k < 3; k++) {
        code_real(c, &b->weight[k]);
        code_vec3(c, &b->axes.row[k]);
    }
}

static void code_attachment(codec *c, const scene *described, pin *p)
{
    code_bool(c, &p->attached);
    if (!p->attached)
        return;
    code_bool(c, &p->unbound);
    code_index(c, &p->collider, described->colliders.count);
    if (codec_ok(c) && described->colliders.items[p->collider].shape.kind == TELA_MESH) {
        CODE_ARRAY(c, p->bindings, p->count);
        for (uint32_t k = 0; k < p->count && codec_ok(c); k++)
            code_binding(c, &described->colliders.items[p->collider].shape, &p->bindings[k]);
    }
}

static void code_control(codec *c, pin *p)
{
    bool has_weights = p->weights, deforms = p->next_anchors;
    code_move(c, &p->last_move);
    code_not_negative(c, &p->start);
    code_not_negative(c, &p->max_distance);
    code_bool(c, &p->has_pivot);
    code_bool(c, &p->unbound);
    code_bool(c, &has_weights);
    code_bool(c, &deforms);
    if (has_weights)
        CODE_ARRAY(c, p->weights, p->count);
    for (uint32_t k = 0; has_weights && k < p->count && codec_ok(c); k++) {
        code_not_negative(c, &p->weights[k]);
        codec_require(c, p->weights[k] <= 1);
    }
    if (deforms)
        code_points(c, &p->next_anchors, p->count);
}

static void code_node(codec *c, const bisection *tree, const uint32_t *old_nodes, uint32_t *node)
{
    code_index(c, node, old_nodes ? tree->node_count : NO_NODE);
    *node = old_nodes ? old_nodes[*node] : *node;
    codec_require(c, *node < tree->given_count || bisection_is_midpoint(tree, *node) ||
                         node_is_copy(*node));
}

static void code_pin(codec *c, const scene *described, uint32_t *const *old_nodes, const model *m,
                     double time, pin *p)
{
    code_index(c, &p->cloth, described->cloths.count);
    code_u32(c, &p->count);
    code_unbounded(c, &p->release);
    code_not_negative(c, &p->stiffness);
    code_keys(c, &p->motion);
    code_steering(c, &p->steering);
    code_attachment(c, described, p);
    if (c->version >= 2)
        code_control(c, p);
    code_points(c, &p->anchors, p->count);
    CODE_ARRAY(c, p->nodes, p->count);
    for (uint32_t k = 0; k < p->count && codec_ok(c); k++) {
        code_node(c, &described->cloths.items[p->cloth].tree,
                  old_nodes ? old_nodes[p->cloth] : NULL, &p->nodes[k]);
        codec_require(c, !pin_needs_particles(p, time) || pin_particle(m, p, k) != NO_PARTICLE);
    }
}

static void code_collider(codec *c, const collider_shape *shape, collider_state *own)
{
    deformation *mesh = &own->mesh;
    vec3 *points[2] = {(vec3 *)mesh->vertices, (vec3 *)mesh->next_vertices};
    code_steering(c, &own->steering);
    if (c->version >= 2)
        code_move(c, &own->last_move);
    code_bool(c, &mesh->has_deformed);
    if (mesh->has_deformed) {
        codec_require(c, shape->kind == TELA_MESH);
        code_points(c, &points[0], shape->vertex_count);
        code_bool(c, &mesh->deforms);
    }
    if (mesh->deforms)
        code_points(c, &points[1], shape->vertex_count);
    if (!c->written) {
        memcpy(own->buffers, points, sizeof points);
        mesh->vertices = mesh->has_deformed ? points[0] : shape->vertices;
        mesh->next_vertices = points[1];
    }
}

// ---- The whole ---------------------------------------------------------------------------------

static void code_clock(codec *c, const scene *described, state *s)
{
    code_index(c, &s->frame, UINT32_MAX);
    code_index(c, &s->lead_in, (size_t)described->sew_frames + described->settle_frames + 1);
    code_real(c, &s->step_size);
    codec_require(c, s->step_size > 1e-9 && (s->frame == 0 || s->lead_in == 0));
    if (c->version >= 2) {
        code_not_negative(c, &s->last_step);
        code_vec3(c, &s->drift);
    } else { // a correction of the spin, which is of the size of a solve's error
        code_vec3(c, &(vec3){0});
        code_vec3(c, &(vec3){0});
    }
    code_vec3(c, &s->wind);
}

// When reading, it adds a zeroed item to the list. False once the codec has failed.
#define NEXT_ITEM(c, list, type)                                                                   \
    ((c)->out_of_memory |= !(c)->written && codec_ok(c) && !LIST_PUSH(list, (type){0}), codec_ok(c))

// The part that a model is built from. `old_nodes` are those of version1_nodes, or else NULL.
static void code_head(codec *c, const scene *described, uint32_t *const *old_nodes, state *s)
{
    code_clock(c, described, s);
    for (size_t k = 0; k < described->cloths.count && NEXT_ITEM(c, &s->topologies, topology); k++)
        code_topology(c, &described->cloths.items[k], old_nodes ? old_nodes[k] : NULL,
                      &s->topologies.items[k]);
}

static void code_body(codec *c, const scene *described, uint32_t *const *old_nodes, state *s,
                      const model *m, contact_cache *cache, bool has_contact)
{
    code_bool(c, &has_contact);
    code_attributes(c, state_attributes, s, described, m, has_contact);
    code_cache(c, described, m, cache);
    const size_t pin_count = code_unsigned(c, s->pins.count, 4);
    for (size_t k = 0; k < pin_count && NEXT_ITEM(c, &s->pins, pin); k++)
        code_pin(c, described, old_nodes, m, state_instant(s, described, 0).time,
                 &s->pins.items[k]);
    for (size_t k = 0;
         k < described->colliders.count && NEXT_ITEM(c, &s->colliders, collider_state); k++)
        code_collider(c, &described->colliders.items[k].shape, &s->colliders.items[k]);
    for (size_t k = 0; k < described->cloths.count && NEXT_ITEM(c, &s->gases, gas_state); k++) {
        if (c->version >= 2) {
            code_real(c, &s->gases.items[k].amount);
            code_real(c, &s->gases.items[k].pressure);
        }
    }
}

void snapshot_write(codec *c, const world *w)
{
    state s = w->state;
    contact_cache cache;
    c->out_of_memory |= !contact_save_cache(&w->contact, &cache);
    code_head(c, w->scene, NULL, &s);
    code_body(c, w->scene, NULL, &s, &w->model, &cache, w->contact.possible);
    cache_free(&cache);
}

void snapshot_read(codec *c, const scene *described, state *s, model *m, contact_cache *cache)
{
    c->memory = &s->memory;
    pool scratch = {0};
    uint32_t *const *old_nodes = c->version == 1 ? version1_nodes(described, &scratch) : NULL;
    c->out_of_memory |= c->version == 1 && !old_nodes;
    code_head(c, described, old_nodes, s);
    if (codec_ok(c))
        c->out_of_memory = !model_build(m, described, s) ||
                           !attributes_allocate(state_attributes, s, m, &s->attribute_memory);
    for (uint32_t i = 0; codec_ok(c) && m->is_torn && i < m->particle_count; i++)
        codec_require(c, m->mass[i] > 0); // so it is in some face
    if (codec_ok(c))
        code_body(c, described, old_nodes, s, m, cache, false);
    pool_free(&scratch);
}
