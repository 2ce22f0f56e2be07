#include "tests/support/rig.h"

#include "sim/forces/creases.h"
#include "sim/forces/membrane.h"
#include "solver/entries.h"

vec3 *rig_vectors(rig *r)
{
    vec3 *vectors = POOL_NEW(&r->memory, vec3, r->count);
    assert_non_null(vectors);
    return vectors;
}

vec3 *rig_random_vectors(rig *r, rng *random, double reach)
{
    vec3 *vectors = rig_vectors(r);
    for (uint32_t i = 0; i < r->count; i++)
        vectors[i] = rng_vec3(random, reach);
    return vectors;
}

static void build_model(rig *r, const test_mesh *mesh, const tela_fabric *fabric)
{
    const tela_mesh view = mesh_view(mesh);
    vec3 *warp = POOL_NEW(&r->memory, vec3, view.triangle_count);
    assert_non_null(warp);
    rng random = {11};
    for (uint32_t f = 0; f < view.triangle_count; f++) {
        const vec3 normal = vec3_unit(mesh_face_area(&view, f));
        warp[f] = vec3_unit(vec3_reject(rng_vec3(&random, 1), normal));
    }
    r->cloth = (cloth){
        .mesh = {.particle_count = r->count,
                 .positions = pool_copy(&r->memory, mesh->positions.items, r->count, sizeof(vec3)),
                 .face_count = view.triangle_count,
                 .face_particles = pool_copy(&r->memory, mesh->triangles.items,
                                             mesh->triangles.count, sizeof(uint32_t)),
                 .warp = warp}};
    topology given;
    assert_true(cloth_prepare(&r->cloth, &(tela_cloth_def){0}, fabric, &r->memory));
    assert_true(topology_start(&given, &r->cloth, &r->memory));
    assert_true(model_build(
        &r->model, &(scene){.settings = tela_default_settings(), .cloths = {&r->cloth, 1, 1}},
        &(state){.topologies = {&given, 1, 1}}));
}

rig *rig_open(test_mesh mesh, tela_fabric fabric, simd_level simd, bool is_double)
{
    pool memory = {0};
    rig *r = POOL_NEW(&memory, rig, 1);
    assert_non_null(r);
    *r = (rig){.material = fabric.material,
               .count = (uint32_t)mesh.positions.count,
               .conditions.h = 1,
               .threads = team_create(1),
               .memory = memory};
    build_model(r, &mesh, &fabric);
    mesh_free(&mesh);
    r->x = pool_copy(&r->memory, r->model.rest, r->count, sizeof *r->x);
    r->v = rig_vectors(r);

    const worker_config config = {.threads = r->threads, .simd = simd, .is_double = is_double};
    assert_true(system_open(&r->system, &config) &&
                forces_build(&r->forces, &r->model, &r->system, &config) &&
                dynamic_blocks_build(&r->blocks, &r->forces));
    const size_t hinges = (size_t)groups_of(CHUNK, r->forces.hinges.count) * CHUNK;
    r->forces.bend = POOL_NEW(&r->memory, float, hinges);
    r->forces.next_bend = POOL_NEW(&r->memory, float, hinges);
    r->stress = POOL_NEW(&r->memory, float4, (size_t)r->forces.faces.count + CHUNK);
    r->forces.stress = r->stress;
    assert_false(r->memory.failed);
    return r;
}

void rig_close(rig *r)
{
    dynamic_blocks_free(&r->blocks);
    forces_free(&r->forces);
    system_close(&r->system);
    model_free(&r->model);
    cloth_free(&r->cloth);
    team_destroy(r->threads);
    pool memory = r->memory;
    pool_free(&memory);
}

void rig_deform(rig *r, double scale, double noise)
{
    const mat3 turn = {{{0.36, 0.48, -0.8}, {-0.8, 0.6, 0}, {0.48, 0.64, 0.6}}};
    rng random = {3};
    for (uint32_t i = 0; i < r->count; i++) {
        vec3 p = vec3_scale(scale, r->model.rest[i]);
        p.y += 10 * noise * sin(4 * p.x + 3 * p.z);
        r->x[i] = vec3_add(mat3_apply(turn, p), rng_vec3(&random, noise));
    }
}

vec3 *rig_evaluate(rig *r)
{
    const uint32_t *rows = r->model.rows;
    for (uint32_t i = 0; i < r->count; i++) {
        r->forces.points[rows[i]].position = r->x[i];
        for (int axis = 0; axis < 3; axis++)
            real_set(r->forces.velocities, (size_t)4 * rows[i] + (size_t)axis,
                     vec3_axis(r->v[i], axis));
        row_set(r->system.rhs, rows[i], xyz(0, 0, 0));
    }
    for (uint32_t face = 0; face < r->model.face_count; face++) {
        const vec3 s = membrane_response(&r->model, face, r->x, 0).stress;
        r->stress[face] = (float4){(float)s.x, (float)s.y, (float)s.z};
    }
    r->forces.conditions = r->conditions;
    forces_evaluate(&r->forces);
    const trial t = {.model = &r->model, .system = &r->system, .threads = r->threads};
    assert_true(creases_add_terms(&r->forces, &r->blocks) &&
                dynamic_blocks_assemble(&r->blocks, &t));
    vec3 *force = rig_vectors(r);
    for (uint32_t i = 0; i < r->count; i++)
        force[i] = vec3_scale(1 / r->conditions.h, row_get(r->system.rhs, rows[i]));
    return force;
}

vec3 *rig_multiply(rig *r, const vec3 *p)
{
    entry_list entries = {0};
    assert_true(system_matrix_entries(&r->system, r->model.rows, r->count, &entries));
    vec3 *q = rig_vectors(r);
    for (const matrix_entry *e = entries.items; e < entries.items + entries.count; e++)
        ((double *)q)[e->row] += e->value * ((const double *)p)[e->column];
    LIST_FREE(&entries);
    return q;
}

double rig_distance(const rig *r, const vec3 *a, const vec3 *b)
{
    double most = 0;
    for (uint32_t i = 0; i < r->count && !isnan(most); i++) {
        const double length = b ? vec3_distance(a[i], b[i]) : vec3_length(a[i]);
        most = length <= most ? most : length;
    }
    return most;
}

double rig_largest(const rig *r, const vec3 *a)
{
    return rig_distance(r, a, NULL);
}

test_mesh irregular_sheet(uint32_t nu, uint32_t nv, double relief)
{
    test_mesh mesh = {0};
    rng random = {5};
    for (uint32_t j = 0; j < nv; j++) {
        for (uint32_t i = 0; i < nu; i++) {
            vec3 p = vec3_add(xyz(0.1 * i, 0, 0.1 * j), rng_vec3(&random, 0.022));
            p.y = relief * sin(7 * p.x) * cos(5 * p.z);
            mesh_add_vertex(&mesh, p);
        }
    }
    for (uint32_t j = 0; j + 1 < nv; j++) {
        for (uint32_t i = 0; i + 1 < nu; i++) {
            const uint32_t at = j * nu + i;
            const uint32_t cell[4] = {at, at + nu, at + nu + 1, at + 1};
            const uint32_t k = rng_below(&random, 2);
            mesh_add_face(&mesh, cell[k], cell[k + 1], cell[k + 2]);
            mesh_add_face(&mesh, cell[k], cell[k + 2], cell[(k + 3) % 4]);
        }
    }
    return mesh;
}
