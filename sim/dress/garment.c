#include "sim/dress/garment.h"

#include "sim/math/heap.h"
#include "sim/math/union_find.h"

#include <string.h>

static void place_vertices(garment *g, const cloth *c, uint32_t *counts)
{
    for (uint32_t i = 0; i < g->vertex_count; i++) {
        const uint32_t at = c->joint[i];
        g->x[at] =
            vec3_lerp(g->x[at], pose_apply(&c->placed, cloth_start(c)[i]), 1.0 / ++counts[at]);
    }
}

static void list_edges(garment *g, const cloth *c, const edge_table *table)
{
    for (uint32_t e = 0; e < g->edge_count; e++)
        g->edges[e] = (garment_edge){{table->edges[e].ends[0], table->edges[e].ends[1]}, INFINITY};
    for (uint32_t face = 0; face < c->mesh.face_count; face++) {
        const face_chart chart = cloth_shrunk(c, face, cloth_chart(c, face), 0, 1);
        for (uint32_t k = 0; k < 3; k++) {
            garment_edge *e = &g->edges[table->side_edge[3 * face + k]];
            e->length = min_d(e->length, chart_side(&chart, k));
        }
    }
    for (uint32_t k = 0; k < 2 * g->edge_count; k++) {
        g->first_link[g->edges[k / 2].ends[k % 2]]++;
        g->spacing += g->edges[k / 2].length / (2.0 * g->edge_count);
    }
    for (uint32_t i = 0; i < g->vertex_count; i++)
        g->first_link[i + 1] += g->first_link[i];
    for (uint32_t k = 2 * g->edge_count; k-- > 0;)
        g->links[--g->first_link[g->edges[k / 2].ends[k % 2]]] = k / 2;
}

// ---- Openings ----------------------------------------------------------------------------------

// Dijkstra's algorithm, along the edges.
static bool measure_distances(const garment *g, opening *o)
{
    heap open = {0};
    bool ok = true;
    for (uint32_t i = 0; i < g->vertex_count; i++)
        o->distances[i] = INFINITY;
    for (uint32_t k = 0; k < o->count; k++)
        ok &= heap_push(&open, (heap_item){o->distances[o->vertices[k]] = 0, o->vertices[k]});
    while (ok && open.count > 0) {
        const heap_item from = heap_pop(&open);
        for (uint32_t n = g->first_link[from.place]; n < g->first_link[from.place + 1]; n++) {
            const garment_edge *e = &g->edges[g->links[n]];
            const heap_item to = {from.cost + (float)e->length,
                                  e->ends[0] + e->ends[1] - from.place};
            if (to.cost < o->distances[to.place]) {
                o->distances[to.place] = to.cost;
                ok &= heap_push(&open, to);
            }
        }
    }
    LIST_FREE(&open);
    return ok;
}

// It faces the way that the edges at it point, but for those that span a gap between panels.
static void place_opening(const garment *g, opening *o)
{
    vec3 behind = {0, 0, 0};
    for (uint32_t k = 0; k < o->count; k++) {
        const uint32_t i = o->vertices[k];
        for (uint32_t n = g->first_link[i]; n < g->first_link[i + 1]; n++) {
            const garment_edge *e = &g->edges[g->links[n]];
            const vec3 edge = vec3_sub(g->x[i], g->x[e->ends[0] + e->ends[1] - i]);
            behind = vec3_length(edge) < 1.5 * e->length ? vec3_add(behind, edge) : behind;
        }
    }
    o->centre = opening_centre(o, g->x);
    o->outwards = vec3_unit(behind);
}

static bool find_openings(garment *g, const edge_table *table, pool *memory)
{
    uint32_t *loops = POOL_NEW(memory, uint32_t, g->vertex_count);
    uint32_t *vertices = POOL_NEW(memory, uint32_t, g->vertex_count);
    uint32_t *edges = POOL_NEW(memory, uint32_t, g->edge_count);
    double *lengths = POOL_NEW(memory, double, g->vertex_count);
    if (memory->failed)
        return false;
    for (uint32_t i = 0; i < g->vertex_count; i++)
        loops[i] = i;
    for (uint32_t e = 0; e < g->edge_count; e++)
        if (table->edges[e].count == 1)
            set_union(loops, g->edges[e].ends[0], g->edges[e].ends[1]);
    for (uint32_t e = 0; e < g->edge_count; e++)
        if (table->edges[e].count == 1)
            lengths[set_find(loops, g->edges[e].ends[0])] += g->edges[e].length;
    while (g->opening_count < MAX_OPENINGS) {
        uint32_t longest = 0;
        for (uint32_t i = 0; i < g->vertex_count; i++)
            longest = lengths[i] > lengths[longest] ? i : longest;
        if (lengths[longest] == 0)
            break;
        opening *o = &g->openings[g->opening_count++];
        *o = (opening){vertices, edges, .length = lengths[longest],
                       .distances = POOL_NEW(memory, float, g->vertex_count)};
        lengths[longest] = 0;
        for (uint32_t i = 0; i < g->vertex_count; i++)
            if (set_find(loops, i) == longest)
                o->vertices[o->count++] = i;
        for (uint32_t e = 0; e < g->edge_count; e++)
            if (table->edges[e].count == 1 && set_find(loops, g->edges[e].ends[0]) == longest)
                o->edges[o->edge_count++] = e;
        vertices += o->count;
        edges += o->edge_count;
        if (!o->distances || !measure_distances(g, o))
            return false;
        place_opening(g, o);
    }
    return true;
}

bool garment_build(garment *g, const cloth *c, pool *memory)
{
    const uint32_t count = c->mesh.particle_count;
    const uint32_t *faces = renamed_faces(&c->mesh, c->joint, memory);
    edge_table table;
    if (!faces || !edge_table_build(faces, c->mesh.face_count, count, memory, &table))
        return false;
    *g = (garment){.vertex_count = count,
                   .edge_count = table.edge_count,
                   .x = POOL_NEW(memory, vec3, count),
                   .edges = POOL_NEW(memory, garment_edge, table.edge_count),
                   .faces = faces,
                   .face_count = c->mesh.face_count,
                   .first_link = POOL_NEW(memory, uint32_t, (size_t)count + 1),
                   .links = POOL_NEW(memory, uint32_t, (size_t)2 * table.edge_count)};
    uint32_t *counts = POOL_NEW(memory, uint32_t, count);
    if (memory->failed)
        return false;
    place_vertices(g, c, counts);
    list_edges(g, c, &table);
    return find_openings(g, &table, memory);
}

bool garment_close(const garment *g, collider_shape *closed, pool *memory)
{
    *closed = (collider_shape){
        .kind = TELA_MESH,
        .vertices = POOL_NEW(memory, vec3, (size_t)g->vertex_count + g->opening_count),
        .triangles = POOL_NEW(memory, uint32_t, 3 * ((size_t)g->face_count + g->edge_count)),
        .vertex_count = g->vertex_count + g->opening_count,
        .triangle_count = g->face_count};
    if (memory->failed)
        return false;
    memcpy(closed->vertices, g->x, g->vertex_count * sizeof *g->x);
    memcpy(closed->triangles, g->faces, (size_t)3 * g->face_count * sizeof *g->faces);
    for (uint32_t k = 0; k < g->opening_count; k++) {
        const opening *o = &g->openings[k];
        closed->vertices[g->vertex_count + k] = opening_centre(o, g->x);
        for (const uint32_t *e = o->edges; e < o->edges + o->edge_count; e++) {
            const uint32_t fan[3] = {g->edges[*e].ends[0], g->edges[*e].ends[1],
                                     g->vertex_count + k};
            memcpy(closed->triangles + (size_t)3 * closed->triangle_count++, fan, sizeof fan);
        }
    }
    return true;
}
