// The public functions that read a cloth, in the caller's own order of vertices.
#include "sim/api/sim.h"

_Static_assert(sizeof(vec3) == 3 * sizeof(double), "arrays of vec3 are handed out as doubles");
_Static_assert(NO_VERTEX == TELA_NO_UV, "what lies beside a missing UV has none");

vec3 sim_position(const tela_sim *sim, uint32_t cloth_index, uint32_t node)
{
    const cloth *c = &sim->scene.cloths.items[cloth_index];
    return sim->started
               ? sim->world.state.x[range_particle(&sim->world.model.cloths[cloth_index], node)]
               : pose_apply(&c->placed, cloth_start(c)[node]);
}

tela_status tela_get_cloth_info(tela_sim *sim, tela_id id, tela_cloth_info *info)
{
    REQUIRE_ID(sim, cloths, id);
    return sim_copy_sized(sim, info, &sim->scene.cloths.items[id].info);
}

// ---- The mesh ----------------------------------------------------------------------------------

static bool subdivide_uvs(const cloth *c, const node_map *present, cloth_view *v)
{
    const size_t given = c->mesh.uv_count;
    if (!subdivision_make(&v->uvs, &c->tree, present, NULL, c->mesh.face_uvs, c->mesh.uv_count) ||
        !LIST_RESIZE(&v->uv_points, 2 * (given + v->uvs.made.count)))
        return false;
    double *uv = v->uv_points.items;
    for (size_t k = 0; k < v->uv_points.count; k++) {
        if (k / 2 < given) {
            uv[k] = c->mesh.uvs[k];
        } else {
            const uint32_t *ends = v->uvs.made.items[k / 2 - given].ends;
            uv[k] = (uv[(size_t)2 * ends[0] + k % 2] + uv[(size_t)2 * ends[1] + k % 2]) / 2;
        }
    }
    return true;
}

// NULL if there is no memory.
static cloth_view *update_faces(tela_sim *sim, tela_id id, bool finest)
{
    const cloth *c = &sim->scene.cloths.items[id];
    const topology *t = &sim->world.state.topologies.items[id];
    cloth_views *views = &sim->cloth_views.items[id];
    cloth_view *v = finest ? &views->finest : &views->current;
    const node_map *present = finest ? NULL : &t->midpoints;
    const uint32_t version = 1 + (finest ? 0 : t->version + views->rewound);
    if (v->version == version)
        return v;
    if (!subdivision_make(&v->vertices, &c->tree, present, finest ? NULL : &t->tears,
                          c->mesh.face_vertices, c->vertex_count) ||
        (c->mesh.uvs && !subdivide_uvs(c, present, v)) ||
        !LIST_RESIZE(&v->positions, c->vertex_count + v->vertices.made.count) ||
        !LIST_RESIZE(&v->velocities, v->positions.count))
        return NULL;
    v->version = version;
    return v;
}

void cloth_views_free(cloth_views *views)
{
    for (int k = 0; k < 2; k++) {
        cloth_view *v = k ? &views->finest : &views->current;
        subdivision_free(&v->vertices);
        subdivision_free(&v->uvs);
        LIST_FREE(&v->uv_points);
        LIST_FREE(&v->positions);
        LIST_FREE(&v->velocities);
        pool_free(&v->welded.memory);
    }
}

tela_status sim_count_vertices(tela_sim *sim, uint32_t cloth_index, uint32_t *count)
{
    REQUIRE_INTACT(sim);
    const cloth_view *v = update_faces(sim, cloth_index, false);
    if (!v)
        return sim_out_of_memory(sim);
    *count = (uint32_t)v->positions.count;
    return TELA_OK;
}

uint32_t sim_vertex_node(const tela_sim *sim, uint32_t cloth_index, uint32_t vertex)
{
    return view_node(&sim->scene.cloths.items[cloth_index],
                     &sim->cloth_views.items[cloth_index].current, vertex);
}

static vec3 velocity_of(const world *w, tela_id id, uint32_t node)
{
    const uint32_t i = range_particle(&w->model.cloths[id], node);
    if (!w->sums.velocities)
        return state_velocity(&w->state, i);
    return (vec3){w->sums.velocities[i][0], w->sums.velocities[i][1], w->sums.velocities[i][2]};
}

static void update_vertices(const tela_sim *sim, tela_id id, cloth_view *v)
{
    const cloth *c = &sim->scene.cloths.items[id];
    const node_map *present = &sim->world.state.topologies.items[id].midpoints;
    vec3 *x = v->positions.items;
    vec3 *velocity = v->velocities.items;
    for (size_t k = 0; k < v->positions.count; k++) {
        const uint32_t node = view_node(c, v, k);
        if (node == NO_PARTICLE) {
            x[k] = vec3_add(sim->scene.origin, c->vertex_start[k]);
            velocity[k] = (vec3){0, 0, 0};
        } else if (k < c->vertex_count || node_is_copy(node) || node_map_get(present, node)) {
            x[k] = vec3_add(sim->scene.origin, sim_position(sim, id, node));
            velocity[k] = sim->started ? velocity_of(&sim->world, id, node) : c->velocity;
        } else {
            const uint32_t *ends = v->vertices.made.items[k - c->vertex_count].ends;
            x[k] = vec3_lerp(x[ends[0]], x[ends[1]], 0.5);
            velocity[k] = vec3_lerp(velocity[ends[0]], velocity[ends[1]], 0.5);
        }
    }
}

static tela_status read_view(tela_sim *sim, tela_id id, bool finest, tela_cloth_view *view)
{
    REQUIRE_INTACT(sim);
    REQUIRE_ID(sim, cloths, id);
    cloth_view *v = update_faces(sim, id, finest);
    if (!v)
        return sim_out_of_memory(sim);
    update_vertices(sim, id, v);
    const tela_cloth_view ours = {
        .size = sizeof ours,
        .mesh = {.positions = (const double *)v->positions.items,
                 .vertex_count = (uint32_t)v->positions.count,
                 .triangles = v->vertices.faces,
                 .triangle_count = v->vertices.face_count,
                 .uvs = v->uv_points.items,
                 .uv_count = (uint32_t)(v->uv_points.count / 2),
                 .uv_triangles = v->uv_points.items ? v->uvs.faces : NULL},
        .velocities = (const double *)v->velocities.items,
        .topology = v->version - 1};
    return sim_copy_sized(sim, view, &ours);
}

tela_status tela_read_cloth(tela_sim *sim, tela_id id, tela_cloth_view *view)
{
    return read_view(sim, id, false, view);
}

tela_status tela_read_finest_cloth(tela_sim *sim, tela_id id, tela_cloth_view *view)
{
    return read_view(sim, id, true, view);
}

// ---- Strain and contact ------------------------------------------------------------------------

static void measure_strains(const tela_sim *sim, float *strain)
{
    const model *m = &sim->world.model;
    for (uint32_t face = 0; face < m->face_count; face++) {
        const face_chart chart = model_chart(m, face);
        for (uint32_t side = 3 * face; side < 3 * face + 3; side++) {
            const uint32_t a = m->faces[side_start(side)], b = m->faces[side_end(side)];
            const double length = vec3_distance(sim->world.state.x[a], sim->world.state.x[b]);
            const float size = (float)fabs(length / chart_side(&chart, side % 3) - 1);
            strain[a] = fmaxf(strain[a], size);
            strain[b] = fmaxf(strain[b], size);
        }
    }
}

static void flag_pins(const tela_sim *sim, uint8_t *flags)
{
    for (size_t index = 0; index < sim->world.state.pins.count; index++) {
        const pin *p = &sim->world.state.pins.items[index];
        // One that is unbound after the sewing takes hold in the very next step.
        const bool holds = p->unbound ? !state_is_sewing(&sim->world.state, &sim->scene) &&
                                            pin_is_due(p, world_time(&sim->world))
                                      : pin_holds(p, world_time(&sim->world));
        for (uint32_t k = 0; holds && k < p->count; k++)
            if (pin_weight(p, k) > 0)
                flags[pin_particle(&sim->world.model, p, k)] |= TELA_PINNED;
    }
}

tela_status tela_inspect_cloth(tela_sim *sim, tela_id id, float *strain, uint8_t *flags)
{
    REQUIRE_STARTED(sim);
    REQUIRE_ID(sim, cloths, id);
    uint32_t count = 0;
    TRY(sim_count_vertices(sim, id, &count));
    if (flags)
        TRY(residence_fetch(&sim->world));
    pool scratch = {0};
    float *particle_strain = POOL_NEW(&scratch, float, sim->world.model.particle_count);
    uint8_t *particle_flags = POOL_NEW(&scratch, uint8_t, sim->world.model.particle_count);
    if (scratch.failed) {
        pool_free(&scratch);
        return sim_out_of_memory(sim);
    }
    measure_strains(sim, particle_strain);
    flag_pins(sim, particle_flags);
    if (flags)
        contact_flag(&sim->world.contact, &sim->world.trial, particle_flags);

    for (uint32_t k = 0; k < count; k++) {
        const uint32_t node = sim_vertex_node(sim, id, k);
        const bool used = node != NO_PARTICLE;
        const uint32_t i = used ? range_particle(&sim->world.model.cloths[id], node) : 0;
        if (strain)
            strain[k] = used ? particle_strain[i] : 0;
        if (flags)
            flags[k] = used ? particle_flags[i] : 0;
    }
    pool_free(&scratch);
    return TELA_OK;
}
