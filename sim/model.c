#include "sim/model.h"

#include "sim/mesh/order.h"

static bool place_particles(model *m, uint32_t index, const clean_mesh *mesh, pool *scratch)
{
    const cloth_range *range = &m->cloths[index];
    uint32_t *order = POOL_NEW(scratch, uint32_t, mesh->particle_count);
    if (!order ||
        !order_by_bisection(mesh->positions, mesh->particle_count, range->first_particle, order)) {
        return false;
    }
    for (uint32_t k = 0; k < mesh->particle_count; k++) {
        const uint32_t particle = range->first_particle + k;
        range->particle_of[order[k]] = particle;
        m->rest[particle] = mesh->positions[order[k]];
        m->particle_cloth[particle] = index;
    }
    return true;
}

// The least of a face's particles, counted from the cloth's first.
static uint32_t least_corner(const cloth_range *range, const uint32_t *corners)
{
    uint32_t least = UINT32_MAX;
    for (int k = 0; k < 3; k++) {
        least = range->particle_of[corners[k]] < least ? range->particle_of[corners[k]] : least;
    }
    return least - range->first_particle;
}

static bool place_faces(model *m, uint32_t index, const clean_mesh *mesh, pool *scratch)
{
    const cloth_range *range = &m->cloths[index];
    uint32_t *next = POOL_NEW(scratch, uint32_t, (size_t)mesh->particle_count + 1);
    if (!next) {
        return false;
    }
    for (size_t f = 0; f < mesh->face_count; f++) {
        next[least_corner(range, mesh->face_particles + 3 * f) + 1]++;
    }
    for (uint32_t k = 0; k < mesh->particle_count; k++) {
        next[k + 1] += next[k];
    }
    for (size_t f = 0; f < mesh->face_count; f++) {
        const uint32_t *corners = mesh->face_particles + 3 * f;
        const size_t face = range->first_face + next[least_corner(range, corners)]++;
        for (size_t k = 0; k < 3; k++) {
            m->faces[3 * face + k] = range->particle_of[corners[k]];
        }
        m->warp[face] = mesh->warp[f];
    }
    return true;
}

// Each corner carries a third of its face.
static void weigh(model *m)
{
    for (uint32_t face = 0; face < m->face_count; face++) {
        const uint32_t *corners = m->faces + (size_t)3 * face;
        const double mass = particle_material(m, corners[0])->density * model_chart(m, face).area;
        for (int k = 0; k < 3; k++) {
            m->mass[corners[k]] += mass / 3;
        }
        m->total_mass += mass;
    }
}

bool model_build(model *m, const scene *s)
{
    *m = (model){.cloth_count = (uint32_t)s->cloths.count};
    m->cloths = POOL_NEW(&m->memory, cloth_range, m->cloth_count);
    for (uint32_t k = 0; m->cloths && k < m->cloth_count; k++) {
        const cloth *c = &s->cloths.items[k];
        m->cloths[k] = (cloth_range){m->particle_count,
                                     c->mesh.particle_count,
                                     m->face_count,
                                     c->mesh.face_count,
                                     POOL_NEW(&m->memory, uint32_t, c->mesh.particle_count),
                                     &c->material};
        m->particle_count += c->mesh.particle_count;
        m->face_count += c->mesh.face_count;
    }
    m->rest = POOL_NEW(&m->memory, vec3, m->particle_count);
    m->mass = POOL_NEW(&m->memory, double, m->particle_count);
    m->particle_cloth = POOL_NEW(&m->memory, uint32_t, m->particle_count);
    m->faces = POOL_NEW(&m->memory, uint32_t, (size_t)3 * m->face_count);
    m->warp = POOL_NEW(&m->memory, vec3, m->face_count);

    bool ok = !m->memory.failed;
    for (uint32_t k = 0; ok && k < m->cloth_count; k++) {
        pool scratch = {0};
        const clean_mesh *mesh = &s->cloths.items[k].mesh;
        ok = place_particles(m, k, mesh, &scratch) && place_faces(m, k, mesh, &scratch);
        pool_free(&scratch);
    }
    if (ok) {
        weigh(m);
    }
    return ok &&
           edge_table_build(m->faces, m->face_count, m->particle_count, &m->memory, &m->edges);
}

void model_free(model *m)
{
    pool_free(&m->memory);
}

face_chart model_chart(const model *m, uint32_t face)
{
    const uint32_t *corners = m->faces + (size_t)3 * face;
    const vec3 e1 = vec3_sub(m->rest[corners[1]], m->rest[corners[0]]);
    const vec3 e2 = vec3_sub(m->rest[corners[2]], m->rest[corners[0]]);
    const vec3 normal = vec3_unit(vec3_cross(e1, e2));
    const vec3 weft = vec3_unit(vec3_cross(normal, m->warp[face]));
    const vec3 warp = vec3_cross(weft, normal);

    const double u1 = vec3_dot(e1, warp);
    const double v1 = vec3_dot(e1, weft);
    const double u2 = vec3_dot(e2, warp);
    const double v2 = vec3_dot(e2, weft);
    const double doubled = u1 * v2 - u2 * v1;
    return (face_chart){.du = {(v1 - v2) / doubled, v2 / doubled, -v1 / doubled},
                        .dv = {(u2 - u1) / doubled, -u2 / doubled, u1 / doubled},
                        .area = doubled / 2};
}
