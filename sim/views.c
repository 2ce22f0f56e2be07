// The public functions that read a simulation, in the caller's own order of vertices.
#include "sim/sim.h"

#include "sim/pins.h"

_Static_assert(sizeof(vec3) == 3 * sizeof(double), "arrays of vec3 are handed out as doubles");
_Static_assert(sizeof(matrix_entry) == sizeof(tela_entry), "entries are handed out as they are");

vec3 sim_position(const tela_sim *sim, uint32_t cloth_index, uint32_t particle)
{
    const cloth *c = &sim->scene.cloths.items[cloth_index];
    return sim->started ? sim->state.x[sim->model.cloths[cloth_index].particle_of[particle]]
                        : pose_apply(&c->placed, c->mesh.positions[particle]);
}

tela_status tela_get_cloth_info(tela_sim *sim, tela_id id, tela_cloth_info *info)
{
    REQUIRE_ID(sim, cloths, id);
    return sim_copy_sized(sim, info, &sim->scene.cloths.items[id].info);
}

tela_status tela_read_cloth(tela_sim *sim, tela_id id, tela_cloth_view *view)
{
    REQUIRE_ID(sim, cloths, id);
    const cloth *c = &sim->scene.cloths.items[id];
    for (uint32_t k = 0; k < c->vertex_count; k++) {
        const uint32_t particle = c->mesh.vertex_particle[k];
        if (particle == NO_PARTICLE) {
            c->view_positions[k] = vec3_add(sim->scene.origin, c->vertex_start[k]);
        } else {
            c->view_positions[k] = vec3_add(sim->scene.origin, sim_position(sim, id, particle));
            c->view_velocities[k] = sim->started
                                        ? sim->state.v[sim->model.cloths[id].particle_of[particle]]
                                        : c->velocity;
        }
    }
    const tela_cloth_view ours = {.size = sizeof ours,
                                  .mesh = {.positions = (const double *)c->view_positions,
                                           .vertex_count = c->vertex_count,
                                           .triangles = c->mesh.face_vertices,
                                           .triangle_count = c->mesh.face_count,
                                           .uvs = c->mesh.uvs,
                                           .uv_count = c->mesh.uv_count,
                                           .uv_triangles = c->mesh.face_uvs},
                                  .velocities = (const double *)c->view_velocities};
    return sim_copy_sized(sim, view, &ours);
}

static void measure_strains(const tela_sim *sim, float *strain)
{
    const model *m = &sim->model;
    for (uint32_t e = 0; e < m->edges.edge_count; e++) {
        const uint32_t *ends = m->edges.edges[e].ends;
        const double length = vec3_distance(sim->state.x[ends[0]], sim->state.x[ends[1]]);
        const float size =
            (float)fabs(length / vec3_distance(m->rest[ends[0]], m->rest[ends[1]]) - 1);
        for (int k = 0; k < 2; k++) {
            strain[ends[k]] = fmaxf(strain[ends[k]], size);
        }
    }
}

static void flag_pins(const tela_sim *sim, uint8_t *flags)
{
    for (size_t index = 0; index < sim->scene.pins.count; index++) {
        const pin *p = &sim->scene.pins.items[index];
        for (uint32_t k = 0; pin_holds(p, sim->stats.time) && k < p->count; k++) {
            flags[sim->model.cloths[p->cloth].particle_of[p->particles[k]]] |= TELA_PINNED;
        }
    }
}

tela_status tela_inspect_cloth(tela_sim *sim, tela_id id, float *strain, uint8_t *flags)
{
    REQUIRE_STARTED(sim);
    REQUIRE_ID(sim, cloths, id);
    pool scratch = {0};
    float *particle_strain = POOL_NEW(&scratch, float, sim->model.particle_count);
    uint8_t *particle_flags = POOL_NEW(&scratch, uint8_t, sim->model.particle_count);
    if (scratch.failed) {
        pool_free(&scratch);
        return sim_out_of_memory(sim);
    }
    measure_strains(sim, particle_strain);
    flag_pins(sim, particle_flags);
    contact_flag(&sim->contact, &sim->model, particle_flags);

    const cloth *c = &sim->scene.cloths.items[id];
    for (uint32_t k = 0; k < c->vertex_count; k++) {
        const uint32_t particle = c->mesh.vertex_particle[k];
        const bool used = particle != NO_PARTICLE;
        const uint32_t i = used ? sim->model.cloths[id].particle_of[particle] : 0;
        if (strain) {
            strain[k] = used ? particle_strain[i] : 0;
        }
        if (flags) {
            flags[k] = used ? particle_flags[i] : 0;
        }
    }
    pool_free(&scratch);
    return TELA_OK;
}

tela_status tela_get_stats(tela_sim *sim, tela_frame_stats *stats)
{
    REQUIRE_STARTED(sim);
    return sim_copy_sized(sim, stats, &sim->stats);
}

tela_status tela_get_run_info(tela_sim *sim, tela_run_info *info)
{
    REQUIRE_STARTED(sim);
    return sim_copy_sized(sim, info, &sim->run);
}

tela_status tela_capture_system(tela_sim *sim)
{
    REQUIRE_STARTED(sim);
    sim->captured.wanted = true;
    return TELA_OK;
}

bool sim_capture(tela_sim *sim)
{
    captured_system *c = &sim->captured;
    const uint32_t count = sim->model.particle_count;
    c->wanted = false;
    if (!system_matrix_entries(&sim->system, count, &c->matrix) ||
        !system_filter_entries(&sim->system, count, &c->filter) || !LIST_RESIZE(&c->rhs, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        c->rhs.items[i] = row_get(sim->system.rhs, i);
    }
    return true;
}

tela_status tela_read_system(tela_sim *sim, tela_system_view *view)
{
    const captured_system *c = &sim->captured;
    REQUIRE(sim, c->rhs.count > 0,
            "no system was captured; call tela_capture_system, then advance");
    const tela_system_view ours = {.size = sizeof ours,
                                   .rows = 3 * (uint32_t)c->rhs.count,
                                   .matrix = (const tela_entry *)c->matrix.items,
                                   .matrix_entries = c->matrix.count,
                                   .filter = (const tela_entry *)c->filter.items,
                                   .filter_entries = c->filter.count,
                                   .rhs = (const double *)c->rhs.items};
    return sim_copy_sized(sim, view, &ours);
}
