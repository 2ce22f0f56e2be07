#include "sim/mesh/repair/repair.h"

#include <string.h>

#include "sim/mesh/repair/repair_mesh.h"
#include "sim/mesh/winding.h"

// UVs whose area is less than this part of their squared size have collapsed to a line.
static const double COLLAPSED_UVS = 1e-6;

// An axis whose projection on a face is shorter than this stands on it, and gives no direction.
static const double SHORTEST_PROJECTION = 1e-3;

// It spoils the edges' sides.
static bool unify_winding(repair_mesh *d)
{
    pool scratch = {0};
    const bool *reversed = winding_find_reversed(&d->edges, d->particles, d->face_count, &scratch);
    for (uint32_t face = 0; reversed && face < d->face_count; face++) {
        if (reversed[face]) {
            reverse_face(d->particles, face);
            reverse_face(d->vertices, face);
            reverse_face(d->uvs, face);
            d->report->reversed_faces++;
        }
    }
    pool_free(&scratch);
    return reversed != NULL;
}

// With sides e1 and e2 that span (u1, v1) and (u2, v2) of the texture,
//   dx/du = (v2 e1 - v1 e2) / (u1 v2 - u2 v1).
// The sign of the determinant takes care of mirrored UVs.
static bool warp_from_uvs(const repair_mesh *d, uint32_t face, vec3 e1, vec3 e2, vec3 *warp)
{
    const uint32_t *uvs = &d->uvs[3 * face];
    if (uvs[0] == TELA_NO_UV || uvs[1] == TELA_NO_UV || uvs[2] == TELA_NO_UV)
        return false;
    const uv_point a = repair_uv(d, uvs[0]), b = repair_uv(d, uvs[1]), c = repair_uv(d, uvs[2]);
    const double u1 = b.u - a.u, v1 = b.v - a.v, u2 = c.u - a.u, v2 = c.v - a.v;
    const double determinant = u1 * v2 - u2 * v1, size = u1 * u1 + v1 * v1 + u2 * u2 + v2 * v2;
    if (!(fabs(determinant) > COLLAPSED_UVS * size))
        return false;
    const double scale = copysign(1 / sqrt(size), determinant);
    *warp = vec3_unit(vec3_mad(vec3_scale(scale * v2, e1), -scale * v1, e2));
    return true;
}

static vec3 warp_from_axes(vec3 e1, vec3 e2)
{
    const vec3 normal = vec3_unit(vec3_cross(e1, e2));
    const vec3 x = vec3_reject((vec3){1, 0, 0}, normal);
    const bool x_serves = vec3_length(x) > SHORTEST_PROJECTION;
    return vec3_unit(x_serves ? x : vec3_reject((vec3){0, 0, 1}, normal));
}

static void find_warp(const repair_mesh *d, vec3 *warp)
{
    for (uint32_t f = 0; f < d->face_count; f++) {
        const uint32_t *p = &d->particles[3 * f];
        const vec3 e1 = vec3_sub(repair_position(d, p[1]), repair_position(d, p[0]));
        const vec3 e2 = vec3_sub(repair_position(d, p[2]), repair_position(d, p[0]));
        if (!d->uvs || !warp_from_uvs(d, f, e1, e2, &warp[f])) {
            warp[f] = warp_from_axes(e1, e2);
            d->report->faces_without_warp += d->uvs != NULL;
        }
    }
}

// Numbers the particles that are in a face, in the order of their first vertices.
static uint32_t number_particles(repair_mesh *d, uint32_t *vertex_particle)
{
    const uint32_t unnumbered = NO_PARTICLE - 1;
    for (uint32_t v = 0; v < d->input->vertex_count; v++)
        vertex_particle[v] = NO_PARTICLE;
    for (uint32_t corner = 0; corner < 3 * d->face_count; corner++)
        vertex_particle[d->particles[corner]] = unnumbered;
    uint32_t count = 0;
    for (uint32_t v = 0; v < d->input->vertex_count; v++) {
        uint32_t *number = &vertex_particle[repair_particle(d, v)];
        if (*number == unnumbered)
            *number = count++;
        vertex_particle[v] = *number;
        d->report->unused_vertices += *number == NO_PARTICLE;
    }
    return count;
}

static bool publish_particles(repair_mesh *d, pool *memory, clean_mesh *result)
{
    result->vertex_particle = POOL_NEW(memory, uint32_t, d->input->vertex_count);
    if (!result->vertex_particle)
        return false;
    result->particle_count = number_particles(d, result->vertex_particle);
    result->positions = POOL_NEW(memory, vec3, result->particle_count);
    if (!result->positions)
        return false;
    for (uint32_t v = 0; v < d->input->vertex_count; v++)
        if (d->joined_to[v] == v && result->vertex_particle[v] != NO_PARTICLE)
            result->positions[result->vertex_particle[v]] = repair_position(d, v);
    return true;
}

// Hands the repaired corners over to the result, renumbering its particles in place.
static bool publish_faces(repair_mesh *d, pool *memory, clean_mesh *result)
{
    result->warp = POOL_NEW(memory, vec3, d->face_count);
    if (!result->warp)
        return false;
    find_warp(d, result->warp);
    for (uint32_t corner = 0; corner < 3 * d->face_count; corner++)
        d->particles[corner] = result->vertex_particle[d->particles[corner]];
    result->face_count = d->face_count;
    result->face_particles = d->particles;
    result->face_vertices = d->vertices;
    result->face_sources = d->sources;
    result->face_uvs = d->uvs;
    return true;
}

static bool publish_uvs(const repair_mesh *d, pool *memory, clean_mesh *result)
{
    if (!d->uvs)
        return true;
    result->uv_count = d->input->uv_count + (uint32_t)d->added_uvs.count;
    result->uvs = POOL_NEW(memory, double, 2 * (size_t)result->uv_count);
    if (!result->uvs)
        return false;
    for (uint32_t i = 0; i < result->uv_count; i++) {
        const uv_point uv = repair_uv(d, i);
        memcpy(&result->uvs[2 * (size_t)i], &uv, sizeof uv);
    }
    return true;
}

static bool publish(repair_mesh *d, pool *memory, clean_mesh *result)
{
    for (uint32_t e = 0; e < d->edges.edge_count; e++)
        d->report->branching_edges += d->edges.edges[e].count > 2;
    pool_free(&d->edge_memory); // before the result grows, for a lower peak
    return publish_particles(d, memory, result) && publish_faces(d, memory, result) &&
           publish_uvs(d, memory, result);
}

bool mesh_repair(const tela_mesh *input, bool weld, pool *memory, clean_mesh *result,
                 tela_cloth_info *report)
{
    *result = (clean_mesh){0};
    repair_mesh d;
    const bool ok = repair_open(&d, input, memory, report) && collapse_empty_edges(&d) &&
                    (!weld || weld_borders(&d)) && remove_slivers(&d) && unify_winding(&d) &&
                    publish(&d, memory, result);
    repair_close(&d);
    return ok;
}
