#include "sim/world/attributes.h"

#include "sim/contact/contact_cache.h"

#include <stdlib.h>
#include <string.h>

// ---- The table ---------------------------------------------------------------------------------

void blend_reals(void *out, const void *a, const void *b)
{
    *(double *)out = (*(const double *)a + *(const double *)b) / 2;
}

// For a new particle this leaves the surface and the velocity over it as they were, and so the
// stretch energy and the momentum. The kinetic energy of lumped masses can only fall.
void blend_vectors(void *out, const void *a, const void *b)
{
    *(vec3 *)out = vec3_lerp(*(const vec3 *)a, *(const vec3 *)b, 0.5);
}

static void blend_floats(void *out, const void *a, const void *b)
{
    *(float *)out = (*(const float *)a + *(const float *)b) / 2;
}

static void blend_quads(void *out, const void *a, const void *b)
{
    *(float4 *)out = (*(const float4 *)a + *(const float4 *)b) / 2;
}

// Between two particles on one collider, a new one is on it too. They still bear all the load.
static void blend_filter_contacts(void *out, const void *first, const void *second)
{
    const filter_contact *a = first, *b = second;
    filter_contact *between = out;
    if (a->mode != FILTER_FREE && b->mode != FILTER_FREE && a->collider == b->collider) {
        *between = a->mode == FILTER_SLIDES ? *a : *b;
        between->normal_force = 0;
    }
}

static void blend_last_loads(void *out, const void *a, const void *b)
{
    (void)b;
    *(last_load *)out = *(const last_load *)a;
}

#define IN_STATE(member) offsetof(state, member)

// Checkpoints follow this order, so a new row goes at the end.
static const attribute rows[] = {
    {IN_STATE(x), PER_VERTEX, TYPE_VEC3, 1, blend_vectors, USED_BY_PASSES},
    {IN_STATE(v), PER_VERTEX, TYPE_VEC3, 1, blend_vectors, USED_BY_PASSES},
    {IN_STATE(acceleration), PER_VERTEX, TYPE_VEC3, 1, blend_vectors, USED_BY_PASSES},
    {IN_STATE(coarsen_votes), PER_VERTEX, TYPE_BYTE, 1, NULL, USED_BY_HOST},
    {IN_STATE(filter_contacts), PER_VERTEX, TYPE_FILTER_CONTACT, 1, blend_filter_contacts,
     USED_BY_CONTACT},
    {IN_STATE(last_loads), PER_VERTEX, TYPE_LAST_LOAD, 1, blend_last_loads, USED_BY_CONTACT},
    {IN_STATE(roughness), PER_VERTEX, TYPE_FLOAT, 2, blend_floats, USED_BY_PASSES},
    {IN_STATE(last_holds), PER_VERTEX, TYPE_BYTE, 2, NULL, USED_BY_PASSES},
    {IN_STATE(stress), PER_FACE, TYPE_FLOAT4, 2, blend_quads, USED_BY_PASSES},
    {IN_STATE(bend), PER_HINGE, TYPE_FLOAT, 2, blend_floats, USED_BY_PASSES},
    {IN_STATE(shear_friction), PER_FACE, TYPE_FLOAT4, 2, blend_quads, USED_WITH_HYSTERESIS},
    {IN_STATE(bend_friction), PER_FACE, TYPE_FLOAT4, 2, blend_quads, USED_WITH_HYSTERESIS},
    {IN_STATE(plastic_curvature), PER_FACE, TYPE_FLOAT4, 2, blend_quads, USED_WITH_PLASTICITY},
    {IN_STATE(next_stress), PER_FACE, TYPE_FLOAT4, 0, NULL, USED_BY_PASSES},
    {IN_STATE(next_bend), PER_HINGE, TYPE_FLOAT, 0, NULL, USED_BY_PASSES},
    {IN_STATE(next_x), PER_VERTEX, TYPE_VEC3, 0, NULL, USED_BY_PASSES},
    {IN_STATE(next_v), PER_VERTEX, TYPE_VEC3, 0, NULL, USED_BY_PASSES},
    {IN_STATE(next_filter_contacts), PER_VERTEX, TYPE_FILTER_CONTACT, 0, NULL, USED_BY_PASSES},
    {IN_STATE(pin_index), PER_VERTEX, TYPE_INDEX, 0, NULL, USED_BY_HOST},
    {IN_STATE(theta), PER_VERTEX, TYPE_FLOAT, 0, NULL, USED_BY_PASSES},
    {IN_STATE(holds), PER_VERTEX, TYPE_BYTE, 0, NULL, USED_BY_PASSES},
    {IN_STATE(pinned), PER_VERTEX, TYPE_BYTE, 0, NULL, SET_BY_HOST},
};

const attribute_table state_attributes = {rows, sizeof rows / sizeof *rows};

static const size_t sizes[] = {
    [TYPE_BYTE] = 1,
    [TYPE_INDEX] = sizeof(uint32_t),
    [TYPE_REAL] = sizeof(double),
    [TYPE_VEC3] = sizeof(vec3),
    [TYPE_FLOAT] = sizeof(float),
    [TYPE_FLOAT4] = sizeof(float4),
    [TYPE_FILTER_CONTACT] = sizeof(filter_contact),
    [TYPE_LAST_LOAD] = sizeof(last_load),
};

// ---- Arrays ------------------------------------------------------------------------------------

uint32_t domain_size(const model *m, attribute_domain domain)
{
    return domain == PER_VERTEX ? m->particle_count
           : domain == PER_FACE ? m->face_count
                                : m->edges.edge_count;
}

void *attribute_at(const attribute *a, const void *owner, size_t index)
{
    char *array;
    memcpy(&array, (const char *)owner + a->offset, sizeof array);
    return array + index * sizes[a->type];
}

static size_t padded_size(const attribute *a, const model *m)
{
    return CHUNK + (a->domain == PER_HINGE ? (size_t)3 * m->face_count : domain_size(m, a->domain));
}

bool attributes_allocate(attribute_table table, void *owner, const model *m, pool *memory)
{
    for (const attribute *a = table.rows; a < table.rows + table.count; a++) {
        void *array =
            attribute_exists(a, m) ? pool_alloc(memory, padded_size(a, m), sizes[a->type]) : NULL;
        memcpy((char *)owner + a->offset, &array, sizeof array);
    }
    return !memory->failed;
}

void attributes_mirror(attribute_table table, const void *owner, const model *m, mirror *to)
{
    for (const attribute *a = table.rows; a < table.rows + table.count; a++) {
        if (!attribute_exists(a, m) || a->use == USED_BY_HOST)
            continue;
        mirror_link(to, (const char *)owner + a->offset);
        mirror_add(to, attribute_at(a, owner, 0), padded_size(a, m) * sizes[a->type],
                   a->use == SET_BY_HOST ? MIRROR_TRACKED
                   : a->since > 0        ? MIRROR_SENT
                                         : MIRROR_BLANK);
    }
}

void attributes_fetch(attribute_table table, const void *owner, const model *m, mirror *from)
{
    for (const attribute *a = table.rows; a < table.rows + table.count; a++)
        if (a->since > 0 && attribute_exists(a, m) && a->use <= USED_WITH_PLASTICITY)
            mirror_fetch(from, attribute_at(a, owner, 0), domain_size(m, a->domain),
                         sizes[a->type]);
}

// ---- Names that outlast a model ----------------------------------------------------------------

typedef struct placed_face {
    uint32_t place, face;
} placed_face;

static int by_place(const void *left, const void *right)
{
    const placed_face *a = left, *b = right;
    return (a->place > b->place) - (a->place < b->place);
}

// The faces by cloth, by the given face that they are part of, and by their place in that.
typedef struct face_lookup {
    const model *m;
    uint32_t *first_given; // (cloths + 1)
    uint32_t *start;       // (given faces + 1) into `faces`
    placed_face *faces;
} face_lookup;

static uint32_t given_face(const face_lookup *x, uint32_t face)
{
    return x->first_given[x->m->particle_cloth[x->m->faces[(size_t)3 * face]]] +
           x->m->origins[face].face;
}

// A counting sort by the given face comes first. False if there is no memory.
static bool index_faces(face_lookup *x, const model *m, pool *memory)
{
    *x = (face_lookup){.m = m, .first_given = POOL_NEW(memory, uint32_t, m->cloth_count + 1)};
    for (uint32_t k = 0; x->first_given && k < m->cloth_count; k++)
        x->first_given[k + 1] = x->first_given[k] + m->cloths[k].cloth->mesh.face_count;
    const uint32_t given = x->first_given ? x->first_given[m->cloth_count] : 0;
    x->start = POOL_NEW(memory, uint32_t, (size_t)given + 2);
    x->faces = POOL_NEW(memory, placed_face, m->face_count);
    if (memory->failed)
        return false;
    for (uint32_t face = 0; face < m->face_count; face++)
        x->start[given_face(x, face) + 2]++;
    for (uint32_t k = 0; k < given; k++)
        x->start[k + 2] += x->start[k + 1];
    for (uint32_t face = 0; face < m->face_count; face++)
        x->faces[x->start[given_face(x, face) + 1]++] = (placed_face){m->origins[face].place, face};
    for (uint32_t k = 0; k < given; k++)
        qsort(x->faces + x->start[k], x->start[k + 1] - x->start[k], sizeof *x->faces, by_place);
    return true;
}

static void order_vertices(const model *m, uint32_t *next)
{
    for (const cloth_range *r = m->cloths; r < m->cloths + m->cloth_count; r++)
        for (uint32_t rank = 0; rank < r->nodes.count; rank++)
            if (m->particle_node[r->particle_of[rank]] == ranked_node(&r->nodes, rank))
                *next++ = r->particle_of[rank];
}

// Hinges come in the order in which the faces' sides first meet them.
static bool order_elements(const model *m, attribute_domain domain, uint32_t *next)
{
    pool scratch = {0};
    face_lookup x;
    bool *met = POOL_NEW(&scratch, bool, m->edges.edge_count);
    const bool ok = index_faces(&x, m, &scratch);
    for (uint32_t k = 0; ok && k < m->face_count; k++) {
        if (domain == PER_FACE)
            *next++ = x.faces[k].face;
        for (size_t side = 0; domain == PER_HINGE && side < 3; side++) {
            const uint32_t edge = m->edges.side_edge[(size_t)3 * x.faces[k].face + side];
            if (!met[edge])
                *next++ = edge;
            met[edge] = true;
        }
    }
    pool_free(&scratch);
    return ok;
}

uint32_t *domain_order(const model *m, attribute_domain domain, pool *memory)
{
    uint32_t *order = POOL_NEW(memory, uint32_t, domain_size(m, domain));
    if (order && domain == PER_VERTEX)
        order_vertices(m, order);
    else if (order)
        memory->failed |= !order_elements(m, domain, order);
    return memory->failed ? NULL : order;
}

// ---- A change of topology ----------------------------------------------------------------------

#define NO_ELEMENT UINT32_MAX

// One attribute on its way.
typedef struct transfer {
    const attribute *attribute;
    const void *from;
    void *to;
    const model *before, *after;
    const uint32_t *numbers;
} transfer;

static void copy_value(const transfer *t, uint32_t index, uint32_t was)
{
    if (index != NO_ELEMENT && was != NO_ELEMENT)
        memcpy(attribute_at(t->attribute, t->to, index), attribute_at(t->attribute, t->from, was),
               sizes[t->attribute->type]);
}

static void blend_value(const transfer *t, uint32_t index, const void *owner, uint32_t a,
                        uint32_t b)
{
    if (t->attribute->blend && index != NO_ELEMENT && a != NO_ELEMENT && b != NO_ELEMENT)
        t->attribute->blend(attribute_at(t->attribute, t->to, index),
                            attribute_at(t->attribute, owner, a),
                            attribute_at(t->attribute, owner, b));
}

static void transfer_vertices(const transfer *t)
{
    const model *m = t->after;
    for (uint32_t was = 0; was < t->before->particle_count; was++)
        copy_value(t, t->numbers[was], was);
    for (const midpoint *mid = m->midpoints; mid < m->midpoints + m->midpoint_count; mid++) {
        const cloth_range *range = &t->before->cloths[m->particle_cloth[mid->particle]];
        if (range_particle(range, m->particle_node[mid->particle]) == NO_PARTICLE)
            blend_value(t, mid->particle, t->to, mid->ends.a, mid->ends.b);
    }
}

static uint32_t find_face(const face_lookup *x, uint32_t given, uint32_t place)
{
    const placed_face *found =
        bsearch(&(placed_face){.place = place}, x->faces + x->start[given],
                x->start[given + 1] - x->start[given], sizeof *found, by_place);
    return found ? found->face : NO_ELEMENT;
}

static void transfer_faces(const transfer *t, const face_lookup *before)
{
    const face_lookup after = {.m = t->after, .first_given = before->first_given};
    for (uint32_t face = 0; face < t->after->face_count; face++) {
        const uint32_t given = given_face(&after, face), place = t->after->origins[face].place;
        uint32_t was = NO_ELEMENT;
        for (uint32_t ancestor = place; ancestor > 0 && was == NO_ELEMENT; ancestor /= 2)
            was = find_face(before, given, ancestor);
        copy_value(t, face, was);
        if (was == NO_ELEMENT)
            blend_value(t, face, t->from, find_face(before, given, 2 * place),
                        find_face(before, given, 2 * place + 1));
    }
}

// The edge that lay between two nodes, or that this one is a part of. A midpoint's node is greater
// than those of its ends.
static uint32_t find_whole_edge(const model *m, const cloth_range *range, uint32_t a, uint32_t b)
{
    const uint32_t older = a < b ? a : b, newer = a < b ? b : a;
    const uint32_t edge =
        edge_table_find(&m->edges, range_particle(range, a), range_particle(range, b));
    if (edge != NO_EDGE || newer < range->cloth->tree.given_count || node_is_copy(newer))
        return edge;
    const node_pair ends = bisection_ends(&range->cloth->tree, newer);
    return ends.a == older || ends.b == older ? find_whole_edge(m, range, ends.a, ends.b) : NO_EDGE;
}

// A new copy goes by the node that it has left.
static uint32_t node_before(const transfer *t, uint32_t particle)
{
    const model *m = t->after;
    const cloth_range *range = &t->before->cloths[m->particle_cloth[particle]];
    const uint32_t node = m->particle_node[particle];
    return node_is_copy(node) && range_particle(range, node) == NO_PARTICLE
               ? m->particle_node[particle_ends(m, particle).a]
               : node;
}

static void transfer_hinges(const transfer *t)
{
    const model *m = t->before;
    for (uint32_t edge = 0; edge < t->after->edges.edge_count; edge++) {
        const uint32_t *ends = t->after->edges.edges[edge].ends;
        const cloth_range *range = &m->cloths[t->after->particle_cloth[ends[0]]];
        copy_value(t, edge,
                   find_whole_edge(m, range, node_before(t, ends[0]), node_before(t, ends[1])));
    }
    for (const midpoint *mid = m->midpoints; mid < m->midpoints + m->midpoint_count; mid++)
        if (t->numbers[mid->particle] == NO_PARTICLE)
            blend_value(
                t,
                edge_table_find(&t->after->edges, t->numbers[mid->ends.a], t->numbers[mid->ends.b]),
                t->from, edge_table_find(&m->edges, mid->ends.a, mid->particle),
                edge_table_find(&m->edges, mid->ends.b, mid->particle));
}

bool attributes_transfer(attribute_table table, const void *from, const model *before, void *to,
                         const model *after, const uint32_t *numbers)
{
    pool scratch = {0};
    face_lookup faces = {0};
    for (const attribute *a = table.rows; a < table.rows + table.count; a++) {
        const transfer t = {a, from, to, before, after, numbers};
        if (!a->since || !attribute_exists(a, after))
            continue;
        if (a->domain == PER_VERTEX)
            transfer_vertices(&t);
        else if (a->domain == PER_HINGE)
            transfer_hinges(&t);
        else if (!scratch.failed && (faces.faces || index_faces(&faces, before, &scratch)))
            transfer_faces(&t, &faces);
    }
    const bool ok = !scratch.failed;
    pool_free(&scratch);
    return ok;
}
