#include "sim/scene/describe.h"

static tela_status check_material(tela_sim *sim, const tela_material *m)
{
    REQUIRE_POSITIVE(sim, m->density, "the density");
    for (int k = 0; k < 2; k++) {
        REQUIRE_POSITIVE(sim, m->stretch[k], "stretch");
        REQUIRE_NOT_NEGATIVE(sim, m->bend[k], "bend");
    }
    REQUIRE_NOT_NEGATIVE(sim, m->shear, "shear");
    REQUIRE_NOT_NEGATIVE(sim, m->damping, "damping");
    REQUIRE_POSITIVE(sim, m->thickness, "the thickness");
    REQUIRE_NOT_NEGATIVE(sim, m->friction, "friction");
    return TELA_OK;
}

static tela_status check_cloth(tela_sim *sim, const tela_cloth_def *def)
{
    const tela_mesh *m = &def->mesh;
    size_t particles = m->vertex_count;
    for (size_t k = 0; k < sim->scene.cloths.count; k++) {
        particles += sim->scene.cloths.items[k].mesh.particle_count;
    }
    REQUIRE(sim, particles <= TELA_MAX_PARTICLES, "the limit is %d particles", TELA_MAX_PARTICLES);
    TRY(check_mesh(sim, m));
    REQUIRE(sim, !m->uvs == !m->uv_triangles, "UVs and their triangles come together");
    REQUIRE(sim, !m->uvs || usable(m->uvs, (size_t)2 * m->uv_count), "a UV is not finite");
    for (size_t k = 0; m->uvs && k < (size_t)3 * m->triangle_count; k++) {
        REQUIRE(sim, m->uv_triangles[k] < m->uv_count || m->uv_triangles[k] == TELA_NO_UV,
                "triangle %zu uses UV %u of only %u", k / 3, m->uv_triangles[k], m->uv_count);
    }
    REQUIRE_VECTOR(sim, def->velocity, "the velocity");
    TRY(check_placement(sim, &def->placement));
    return check_material(sim, &def->material);
}

static void place_cloth(cloth *c, const tela_cloth_def *def)
{
    const double scale = def->placement.scale;
    for (size_t k = 0; k < c->vertex_count; k++) {
        const vec3 p = vec3_scale(scale, vec3_load(def->mesh.positions + 3 * k));
        c->vertex_start[k] = pose_apply(&c->placed, p);
    }
    vec3 *p = c->mesh.positions;
    for (uint32_t k = 0; k < c->mesh.particle_count; k++) {
        p[k] = vec3_scale(scale, p[k]);
    }
    for (size_t face = 0; face < c->mesh.face_count; face++) {
        const uint32_t *f = c->mesh.face_particles + 3 * face;
        c->info.area +=
            vec3_length(vec3_cross(vec3_sub(p[f[1]], p[f[0]]), vec3_sub(p[f[2]], p[f[0]]))) / 2;
    }
    c->info.particles = c->mesh.particle_count;
    c->info.mass = c->info.area * c->material.density;
}

tela_status tela_add_cloth(tela_sim *sim, const tela_cloth_def *def, tela_id *id)
{
    REQUIRE_NOT_STARTED(sim);
    tela_cloth_def d = tela_default_cloth_def();
    TRY(sim_copy_sized(sim, &d, def));
    TRY(check_cloth(sim, &d));

    scene *s = &sim->scene;
    cloth c = {.placed = place_in_scene(s, &d.placement, (vec3){0, 0, 0}),
               .velocity = vec3_load(d.velocity),
               .material = d.material,
               .info.size = sizeof c.info,
               .vertex_count = d.mesh.vertex_count,
               .vertex_start = POOL_NEW(&s->memory, vec3, d.mesh.vertex_count),
               .view_positions = POOL_NEW(&s->memory, vec3, d.mesh.vertex_count),
               .view_velocities = POOL_NEW(&s->memory, vec3, d.mesh.vertex_count)};
    if (s->memory.failed || !mesh_repair(&d.mesh, d.weld, &s->memory, &c.mesh, &c.info)) {
        return sim_out_of_memory(sim);
    }
    REQUIRE(sim, c.mesh.face_count > 0, "none of the mesh's faces has any area");
    place_cloth(&c, &d);
    const bool pushed = LIST_PUSH(&s->cloths, c);
    return report_added(sim, pushed, s->cloths.count, id);
}
