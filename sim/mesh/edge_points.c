#include "sim/mesh/edge_points.h"

#include <string.h>

bool edge_points_open(edge_points *p, const clean_mesh *mesh, pool *scratch)
{
    *p = (edge_points){0};
    return edge_table_build(mesh->face_particles, mesh->face_count, mesh->particle_count, scratch,
                            &p->edges) &&
           (p->first = POOL_NEW(scratch, uint32_t, p->edges.edge_count)) != NULL;
}

bool edge_points_add(edge_points *p, uint32_t edge, double along, double reach, uint32_t *index)
{
    if (!LIST_RESERVE(&p->list, p->list.count + 1))
        return false;
    uint32_t *link = &p->first[edge];
    while (*link && p->list.items[*link - 1].along < along - reach)
        link = &p->list.items[*link - 1].next;
    if (!*link || p->list.items[*link - 1].along > along + reach) {
        p->list.items[p->list.count++] = (edge_point){edge, along, *link};
        *link = (uint32_t)p->list.count;
    }
    *index = *link - 1;
    return true;
}

typedef struct splitter {
    const edge_points *points;
    const clean_mesh *old;
    clean_mesh *mesh;
    uint32_t vertex_count; // as it was
    uint32_t *origins;     // (sides)
    uint32_t *holders;     // (old sides) the face that has it now
} splitter;

// Returns the new face, which is a copy.
static uint32_t copy_face(const splitter *s, size_t face)
{
    clean_mesh *m = s->mesh;
    const size_t copy = m->face_count++;
    uint32_t *const arrays[] = {m->face_particles, m->face_vertices, m->face_uvs, s->origins};
    for (int k = 0; k < 4; k++)
        if (arrays[k])
            memcpy(arrays[k] + 3 * copy, arrays[k] + 3 * face, 3 * sizeof(uint32_t));
    m->face_sources[copy] = m->face_sources[face];
    m->warp[copy] = m->warp[face];
    return (uint32_t)copy;
}

static uint32_t add_uv(clean_mesh *m, size_t from, size_t to, double along)
{
    if (from == TELA_NO_UV || to == TELA_NO_UV)
        return TELA_NO_UV;
    for (size_t k = 0; k < 2; k++)
        m->uvs[(size_t)2 * m->uv_count + k] =
            (1 - along) * m->uvs[2 * from + k] + along * m->uvs[2 * to + k];
    return m->uv_count++;
}

// Each point cuts a face off at the edge's first end, which is at corner `near`.
static void split_side(const splitter *s, uint32_t side)
{
    const edge_points *p = s->points;
    const uint32_t edge = p->edges.side_edge[side], old = side - side % 3, face = s->holders[side];
    const bool ascends = s->old->face_particles[side_start(side)] == p->edges.edges[edge].ends[0];
    const uint32_t near = (ascends ? side_start(side) : side_end(side)) % 3;
    const uint32_t far = 3 - near - side % 3;
    clean_mesh *m = s->mesh;
    for (uint32_t n = p->first[edge]; n; n = p->list.items[n - 1].next) {
        const uint32_t part = copy_face(s, face), kept = 3 * face + near, cut = 3 * part + far;
        m->face_particles[kept] = m->face_particles[cut] = s->old->particle_count + n - 1;
        m->face_vertices[kept] = m->face_vertices[cut] = s->vertex_count + n - 1;
        if (m->uvs)
            m->face_uvs[kept] = m->face_uvs[cut] =
                add_uv(m, s->old->face_uvs[old + near], s->old->face_uvs[old + far],
                       p->list.items[n - 1].along);
        s->origins[3 * face + far] = s->origins[3 * part + near] = NO_SIDE;
        if (s->holders[old + far] == face)
            s->holders[old + far] = part;
    }
}

static void *grown(pool *memory, const void *items, size_t count, size_t more, size_t size)
{
    void *copy = items ? pool_alloc(memory, count + more, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static void make_room(clean_mesh *m, uint32_t vertex_count, size_t points, size_t faces,
                      pool *memory)
{
    const size_t index = sizeof(uint32_t);
    m->positions = grown(memory, m->positions, m->particle_count, points, sizeof(vec3));
    m->vertex_particle = grown(memory, m->vertex_particle, vertex_count, points, index);
    m->face_particles = grown(memory, m->face_particles, m->face_count, faces, 3 * index);
    m->face_vertices = grown(memory, m->face_vertices, m->face_count, faces, 3 * index);
    m->face_uvs = grown(memory, m->face_uvs, m->face_count, faces, 3 * index);
    m->face_sources = grown(memory, m->face_sources, m->face_count, faces, index);
    m->warp = grown(memory, m->warp, m->face_count, faces, sizeof(vec3));
    m->uvs = grown(memory, m->uvs, m->uv_count, faces, 2 * sizeof(double));
}

bool edge_points_split(const edge_points *p, clean_mesh *mesh, uint32_t vertex_count, pool *memory,
                       uint32_t **side_origins, pool *scratch)
{
    const clean_mesh old = *mesh;
    size_t faces = 0;
    for (size_t k = 0; k < p->list.count; k++)
        faces += p->edges.edges[p->list.items[k].edge].count;
    const splitter s = {p,
                        &old,
                        mesh,
                        vertex_count,
                        POOL_NEW(scratch, uint32_t, 3 * (old.face_count + faces)),
                        POOL_NEW(scratch, uint32_t, (size_t)3 * old.face_count)};
    if (faces > 0)
        make_room(mesh, vertex_count, p->list.count, faces, memory);
    if (scratch->failed || memory->failed)
        return false;
    for (size_t k = 0; k < p->list.count; k++) {
        const uint32_t *ends = p->edges.edges[p->list.items[k].edge].ends;
        mesh->vertex_particle[vertex_count + k] = mesh->particle_count;
        mesh->positions[mesh->particle_count++] =
            vec3_lerp(old.positions[ends[0]], old.positions[ends[1]], p->list.items[k].along);
    }
    for (uint32_t side = 0; side < 3 * old.face_count; side++) {
        s.origins[side] = side;
        s.holders[side] = side / 3;
    }
    for (uint32_t side = 0; side < 3 * old.face_count; side++)
        split_side(&s, side);
    *side_origins = s.origins;
    return true;
}
