#include "app/formats/character/surface.h"

#include <string.h>

// ---- Welding -----------------------------------------------------------------------------------

typedef struct listed_vertex {
    const rig *rig;
    uint32_t node, index;
} listed_vertex;

static int compare_numbers(const double *a, const double *b, int count)
{
    for (int k = 0; k < count; k++)
        if (a[k] != b[k])
            return a[k] < b[k] ? -1 : 1;
    return 0;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// Each part has joints and targets of its own, so it is their nodes and offsets that must agree.
static int compare_motion(const listed_vertex *left, const listed_vertex *right)
{
    const rig *r = left->rig;
    const rig_vertex *a = &r->vertices[left->index], *b = &r->vertices[right->index];
    int order = COMPARE(left->node, right->node);
    order = order ? order : compare_numbers(a->position, b->position, 3);
    order = order ? order : COMPARE(a->influence_count, b->influence_count);
    order = order ? order : COMPARE(a->offset_count, b->offset_count);
    for (uint32_t k = 0; !order && k < a->influence_count; k++) {
        const rig_influence i = a->influences[k], j = b->influences[k];
        order = COMPARE(r->joints[i.joint].node, r->joints[j.joint].node);
        order = order ? order : COMPARE(i.weight, j.weight);
    }
    for (uint32_t k = 0; !order && k < a->offset_count; k++)
        order = compare_numbers(a->offsets[k].by, b->offsets[k].by, 3);
    return order;
}

static int by_motion(const void *left, const void *right)
{
    const listed_vertex *a = left, *b = right;
    const int order = compare_motion(a, b);
    return order ? order : COMPARE(a->index, b->index);
}

// Returns the new number of each vertex, or NULL. They keep their order.
static uint32_t *weld(rig *r, const rig_part *parts, size_t part_count, arena *scratch)
{
    const uint32_t count = r->vertex_count;
    listed_vertex *all = ARENA_NEW(scratch, listed_vertex, count);
    uint32_t *numbers = ARENA_NEW(scratch, uint32_t, count);
    if (!all || !numbers)
        return NULL;
    for (const rig_part *p = parts; p < parts + part_count; p++)
        for (uint32_t k = p->first_vertex; k < p->first_vertex + p->vertex_count; k++)
            all[k] = (listed_vertex){r, p->node, k};
    qsort(all, count, sizeof *all, by_motion);
    for (uint32_t k = 0; k < count; k++)
        numbers[all[k].index] = k > 0 && compare_motion(&all[k - 1], &all[k]) == 0
                                    ? numbers[all[k - 1].index]
                                    : all[k].index;
    r->vertex_count = 0;
    for (uint32_t k = 0; k < count; k++) {
        r->vertices[r->vertex_count] = r->vertices[k];
        numbers[k] = numbers[k] == k ? r->vertex_count++ : numbers[numbers[k]];
    }
    return numbers;
}

// ---- Faces and groups --------------------------------------------------------------------------

typedef struct owned_face {
    uint32_t node, index; // that moves it most; and its place in its part
    uint32_t corners[3];
} owned_face;

static int by_owner(const void *left, const void *right)
{
    const owned_face *a = left, *b = right;
    return a->node != b->node ? COMPARE(a->node, b->node) : COMPARE(a->index, b->index);
}

static rig_influence strongest(const rig *r, const uint32_t corners[3])
{
    rig_influence best = {0};
    for (int k = 0; k < 3; k++) {
        const rig_vertex *v = &r->vertices[corners[k]];
        for (uint32_t n = 0; n < v->influence_count; n++)
            best = v->influences[n].weight > best.weight ? v->influences[n] : best;
    }
    return best;
}

typedef struct surface {
    obj_file *mesh;
    const rig *rig;
    const uint32_t *numbers;
    const bool *is_mirrored; // (joints)
    owned_face *faces;       // of one part
    uint32_t count;
} surface;

// Those that the weld has collapsed are left out, and those that a joint mirrors are turned back.
static void list_faces(surface *s, const rig_part *part)
{
    s->count = 0;
    for (uint32_t t = 0; t < part->triangle_count; t++) {
        uint32_t c[3];
        for (size_t k = 0; k < 3; k++)
            c[k] = s->numbers[part->first_vertex + part->corners[3 * (size_t)t + k]];
        const uint32_t joint = strongest(s->rig, c).joint;
        const int flip = s->is_mirrored[joint];
        if (c[0] != c[1] && c[1] != c[2] && c[2] != c[0])
            s->faces[s->count++] =
                (owned_face){s->rig->joints[joint].node, t, {c[0], c[1 + flip], c[2 - flip]}};
    }
    qsort(s->faces, s->count, sizeof *s->faces, by_owner);
}

// The part's first face whose node is this one or a later.
static uint32_t first_of_node(const surface *s, uint32_t node)
{
    uint32_t low = 0, high = s->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (s->faces[middle].node < node)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool add_group(const surface *s, const char *name, uint32_t first, uint32_t end,
                      char keyword)
{
    if (first == end || !*name)
        return true;
    obj_file *mesh = s->mesh;
    const obj_span span = {arena_copy_text(&mesh->memory, name), mesh->triangle_count + first,
                           mesh->triangle_count + end, keyword};
    return span.name && ARRAY_PUSH(&mesh->spans, span);
}

static bool add_part(surface *s, const rig_part *part)
{
    const rig_node *nodes = s->rig->nodes;
    list_faces(s, part);
    bool ok = add_group(s, nodes[part->node].name, 0, s->count, 'o') &&
              add_group(s, part->material, 0, s->count, 'g');
    for (uint32_t k = 1; ok && k < s->rig->node_count; k++)
        ok = add_group(s, nodes[k].name, first_of_node(s, k), first_of_node(s, nodes[k].end), 'g');
    for (uint32_t t = 0; t < s->count; t++)
        memcpy(s->mesh->triangles + 3 * s->mesh->triangle_count++, s->faces[t].corners,
               sizeof s->faces->corners);
    return ok;
}

bool surface_make(obj_file *mesh, rig *r, const rig_part *parts, size_t part_count)
{
    size_t triangles = 0;
    for (size_t k = 0; k < part_count; k++)
        triangles += parts[k].triangle_count;
    arena scratch = {0};
    bool *is_mirrored = ARENA_NEW(&scratch, bool, r->joint_count);
    surface s = {mesh,
                 r,
                 weld(r, parts, part_count, &scratch),
                 is_mirrored,
                 ARENA_NEW(&scratch, owned_face, triangles),
                 0};
    mesh->has_groups = true;
    mesh->triangles = ARENA_NEW(&mesh->memory, uint32_t, 3 * triangles);
    mesh->uv_triangles = ARENA_NEW(&mesh->memory, uint32_t, 3 * triangles);
    bool ok = is_mirrored && s.numbers && s.faces && mesh->triangles && mesh->uv_triangles &&
              ARRAY_RESERVE(&mesh->positions, 3 * (size_t)r->vertex_count) &&
              rig_pose(r, r->first_time, mesh->positions.items, is_mirrored);
    mesh->positions.count = ok ? 3 * (size_t)r->vertex_count : 0;
    for (size_t k = 0; ok && k < 3 * triangles; k++)
        mesh->uv_triangles[k] = TELA_NO_UV;
    for (size_t k = 0; ok && k < part_count; k++)
        ok = add_part(&s, &parts[k]);
    arena_free(&scratch);
    return ok;
}
