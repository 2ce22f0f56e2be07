// The public function that reads a cloth with its seams merged.
#include "sim/api/sim.h"
#include "sim/mesh/winding.h"

static bool unify_winding(welded_view *w, uint32_t face_count)
{
    pool scratch = {0};
    edge_table edges;
    const bool *reversed = edge_table_build(w->faces, face_count, w->vertex_count, &scratch, &edges)
                               ? winding_find_reversed(&edges, w->faces, face_count, &scratch)
                               : NULL;
    for (uint32_t face = 0; reversed && face < face_count; face++) {
        if (reversed[face]) {
            reverse_face(w->faces, face);
            reverse_face(w->uv_faces, face);
        }
    }
    pool_free(&scratch);
    return reversed != NULL;
}

// Each joint and midpoint goes by the first of its vertices. `numbers` counts from 1.
static bool merge_vertices(const cloth *c, cloth_view *v, const tela_mesh *mesh, node_map *numbers)
{
    welded_view *w = &v->welded;
    uint32_t *merged = POOL_NEW(&w->memory, uint32_t, mesh->vertex_count);
    bool ok = merged != NULL;
    for (uint32_t k = 0; ok && k < mesh->vertex_count; k++) {
        uint32_t node = view_node(c, v, k);
        if (node == NO_PARTICLE)
            continue;
        node = node < c->tree.given_count ? c->joint[node] : node;
        if (!node_map_get(numbers, node)) {
            w->sources[w->vertex_count++] = k;
            ok = node_map_set(numbers, node, w->vertex_count);
        }
        merged[k] = node_map_get(numbers, node) - 1;
    }
    for (size_t k = 0; ok && k < (size_t)3 * mesh->triangle_count; k++)
        w->faces[k] = merged[mesh->triangles[k]];
    return ok;
}

static bool weld(const cloth *c, cloth_view *v, const tela_mesh *mesh)
{
    welded_view *w = &v->welded;
    const size_t corners = (size_t)3 * mesh->triangle_count;
    pool_free(&w->memory);
    *w = (welded_view){0};
    w->sources = POOL_NEW(&w->memory, uint32_t, mesh->vertex_count);
    w->positions = POOL_NEW(&w->memory, vec3, mesh->vertex_count);
    w->velocities = POOL_NEW(&w->memory, vec3, mesh->vertex_count);
    w->faces = POOL_NEW(&w->memory, uint32_t, corners);
    if (mesh->uv_triangles)
        w->uv_faces = pool_copy(&w->memory, mesh->uv_triangles, corners, sizeof(uint32_t));
    node_map numbers = {0};
    const bool ok = !w->memory.failed && merge_vertices(c, v, mesh, &numbers) &&
                    unify_winding(w, mesh->triangle_count);
    node_map_free(&numbers);
    w->version = ok ? v->version : 0;
    return ok;
}

tela_status tela_read_welded_cloth(tela_sim *sim, tela_id id, bool finest, tela_cloth_view *view)
{
    tela_cloth_view ours = TELA_SIZED(ours);
    TRY(finest ? tela_read_finest_cloth(sim, id, &ours) : tela_read_cloth(sim, id, &ours));
    cloth_views *views = &sim->cloth_views.items[id];
    cloth_view *v = finest ? &views->finest : &views->current;
    const welded_view *w = &v->welded;
    if (w->version != v->version && !weld(&sim->scene.cloths.items[id], v, &ours.mesh))
        return sim_out_of_memory(sim);
    for (uint32_t k = 0; k < w->vertex_count; k++) {
        w->positions[k] = v->positions.items[w->sources[k]];
        w->velocities[k] = v->velocities.items[w->sources[k]];
    }
    ours.mesh.positions = (const double *)w->positions;
    ours.mesh.vertex_count = w->vertex_count;
    ours.mesh.triangles = w->faces;
    ours.mesh.uv_triangles = w->uv_faces;
    ours.velocities = (const double *)w->velocities;
    return sim_copy_sized(sim, view, &ours);
}
