#include "sim/collision/bvh.h"

#include "sim/mesh/edges.h"

typedef struct patch_builder {
    const uint32_t *faces;
    uint32_t least, span; // the range of vertices that the faces use
    edge_table edges;     // of vertices counted from `least`
    bool *vertex_taken, *edge_taken, *on_border;
    uint32_t vertex_total;
} patch_builder;

static uint8_t find_or_add(uint32_t *list, uint8_t *count, uint32_t value)
{
    uint8_t k = 0;
    while (k < *count && list[k] != value)
        k++;
    list[k] = value;
    *count = k == *count ? (uint8_t)(k + 1) : *count;
    return k;
}

static void find_incidence(const patch *p, uint64_t *of_vertices)
{
    for (uint32_t f = 0; f < p->face_count; f++)
        for (int k = 0; k < 3; k++)
            of_vertices[p->faces[f][k]] |= (uint64_t)1 << f;
    for (uint32_t e = 0; e < p->edge_count; e++)
        for (int k = 0; k < 2; k++)
            of_vertices[p->edges[e][k]] |= (uint64_t)1 << (PATCH_FACES + e);
}

static void cut_patch(patch_builder *c, patch_bvh *s, patch *p, const uint32_t *faces)
{
    uint32_t *vertices = s->vertices + c->vertex_total;
    p->first_vertex = c->vertex_total;
    for (uint32_t k = 0; k < 3U * p->face_count; k++) {
        const uint32_t vertex = c->faces[3 * faces[k / 3] + k % 3];
        if (!c->vertex_taken[vertex - c->least]) {
            c->vertex_taken[vertex - c->least] = true;
            vertices[p->vertex_count++] = vertex;
        }
    }
    p->own_vertex_count = p->vertex_count;
    for (uint32_t f = 0; f < p->face_count; f++) {
        for (uint32_t k = 0; k < 3; k++)
            p->faces[f][k] = find_or_add(vertices, &p->vertex_count, c->faces[3 * faces[f] + k]);
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t edge = c->edges.side_edge[3 * faces[f] + k];
            if (!c->edge_taken[edge]) {
                c->edge_taken[edge] = true;
                p->edges[p->edge_count][0] = p->faces[f][(k + 1) % 3];
                p->edges[p->edge_count++][1] = p->faces[f][(k + 2) % 3];
            }
            p->on_border |= c->on_border[c->faces[3 * faces[f] + k] - c->least];
        }
    }
    find_incidence(p, s->incidence + p->first_vertex);
    c->vertex_total += p->vertex_count;
}

static bool allocate_patches(patch_bvh *s, uint32_t count, size_t corners, pool *memory)
{
    *s = (patch_bvh){.patch_count = count};
    s->patches = POOL_NEW(memory, patch, count);
    s->vertices = POOL_NEW(memory, uint32_t, corners);
    s->incidence = POOL_NEW(memory, uint64_t, corners);
    return !memory->failed;
}

static bool cut_faces(patch_bvh *s, const bvh_mesh *mesh, const patching *groups, pool *scratch)
{
    const uint32_t *faces = mesh->faces, face_count = mesh->face_count;
    patch_builder c = {.faces = faces, .least = UINT32_MAX};
    const size_t corner_count = (size_t)3 * face_count;
    for (size_t k = 0; k < corner_count; k++)
        c.least = faces[k] < c.least ? faces[k] : c.least;
    uint32_t *counted = POOL_NEW(scratch, uint32_t, corner_count);
    for (size_t k = 0; !scratch->failed && k < corner_count; k++) {
        counted[k] = faces[k] - c.least;
        c.span = counted[k] >= c.span ? counted[k] + 1 : c.span;
    }
    c.vertex_taken = POOL_NEW(scratch, bool, c.span);
    c.on_border = POOL_NEW(scratch, bool, c.span);
    c.edge_taken = POOL_NEW(scratch, bool, corner_count);
    if (scratch->failed || !edge_table_build(counted, face_count, c.span, scratch, &c.edges))
        return false;
    for (const mesh_edge *e = c.edges.edges; e < c.edges.edges + c.edges.edge_count; e++) {
        // Where the winding flips, as it may at a seam, the normals say as little as at a border.
        const uint32_t *sides = c.edges.sides + e->first;
        const bool border =
            e->count != 2 || faces[side_start(sides[0])] == faces[side_start(sides[1])];
        c.on_border[e->ends[0]] |= border;
        c.on_border[e->ends[1]] |= border;
    }
    for (uint32_t index = 0; index < s->patch_count; index++) {
        const span own = groups->patches[index];
        s->patches[index].face_count = (uint8_t)(own.end - own.first);
        cut_patch(&c, s, &s->patches[index], groups->faces + own.first);
    }
    s->least_vertex = c.least;
    s->vertex_span = c.span;
    return true;
}

static bool build_tree(patch_bvh *s, const vec3 *points, pool *memory)
{
    do {
        s->levels[s->level_count] = POOL_NEW(memory, swept_aabb, bvh_level_size(s, s->level_count));
    } while (bvh_level_size(s, s->level_count++) > 1);
    if (memory->failed)
        return false;
    for (uint32_t index = 0; index < s->patch_count; index++) {
        const patch *p = &s->patches[index];
        const aabb b = aabb_of_points(points, s->vertices + p->first_vertex, p->vertex_count);
        s->levels[0][index] = swept_aabb_of(b, b, 0);
    }
    bvh_refit(s);
    return true;
}

static bool make_point_or_edge(patch_bvh *s, uint8_t count, pool *memory)
{
    if (!allocate_patches(s, 1, 2, memory))
        return false;
    s->patches[0] = (patch){.vertex_count = count,
                            .own_vertex_count = count,
                            .edge_count = (uint8_t)(count - 1),
                            .edges = {{0, 1}}};
    s->vertices[1] = 1;
    find_incidence(s->patches, s->incidence);
    return true;
}

bool bvh_build(patch_bvh *s, const bvh_mesh *mesh, pool *memory)
{
    pool scratch = {0};
    patching groups;
    const bool ok =
        mesh->face_count == 0
            ? make_point_or_edge(s, (uint8_t)mesh->point_count, memory)
            : patching_find(&groups, mesh, &scratch) &&
                  allocate_patches(s, groups.patch_count, (size_t)3 * mesh->face_count, memory) &&
                  cut_faces(s, mesh, &groups, &scratch);
    pool_free(&scratch);
    return ok && build_tree(s, mesh->points, memory);
}

static size_t listed_vertices(const patch_bvh *s)
{
    const patch *last = &s->patches[s->patch_count - 1];
    return (size_t)last->first_vertex + last->vertex_count;
}

void bvh_mirror(const patch_bvh *s, mirror *m)
{
    const patch *last = &s->patches[s->patch_count - 1];
    MIRROR(m, s->patches, s->patch_count, MIRROR_SENT);
    MIRROR(m, s->vertices, listed_vertices(s), MIRROR_SENT);
    if (s->neighbours)
        MIRROR(m, s->neighbours, (size_t)last->first_neighbour + last->neighbour_count,
               MIRROR_SENT);
    for (uint32_t level = 0; level < s->level_count; level++)
        MIRROR(m, s->levels[level], bvh_level_size(s, level), MIRROR_BLANK);
}

bool bvh_find_neighbours(patch_bvh *s, pool *memory)
{
    pool scratch = {0};
    const size_t places = listed_vertices(s) + 1;
    // The patches at each vertex, as linked lists through the places in s->vertices, from 1.
    uint32_t *head = POOL_NEW(&scratch, uint32_t, s->vertex_span);
    uint32_t *next = POOL_NEW(&scratch, uint32_t, places);
    uint32_t *patch_at = POOL_NEW(&scratch, uint32_t, places);
    uint32_t *seen_by = POOL_NEW(&scratch, uint32_t, s->patch_count);
    LIST(uint32_t) all = {0};
    bool ok = !scratch.failed;
    for (uint32_t index = 0, place = 1; ok && index < s->patch_count; index++) {
        for (uint32_t k = 0; k < s->patches[index].vertex_count; k++, place++) {
            next[place] = head[s->vertices[place - 1] - s->least_vertex];
            head[s->vertices[place - 1] - s->least_vertex] = place;
            patch_at[place] = index;
        }
    }
    for (uint32_t index = 0; ok && index < s->patch_count; index++) {
        patch *p = &s->patches[index];
        p->first_neighbour = (uint32_t)all.count;
        for (uint32_t k = 0; k < p->vertex_count; k++) {
            for (uint32_t at = head[s->vertices[p->first_vertex + k] - s->least_vertex]; at;
                 at = next[at]) {
                if (seen_by[patch_at[at]] != index + 1) {
                    seen_by[patch_at[at]] = index + 1;
                    ok = ok && LIST_PUSH(&all, patch_at[at]);
                }
            }
        }
        p->neighbour_count = (uint32_t)all.count - p->first_neighbour;
    }
    s->neighbours = pool_copy(memory, all.items, all.count, sizeof *all.items);
    LIST_FREE(&all);
    pool_free(&scratch);
    return ok && s->neighbours;
}
