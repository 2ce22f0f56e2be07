// The public functions that describe a cloth and its regions.
#include "sim/api/seams.h"
#include "sim/api/validate.h"
#include "sim/scene/chains.h"

// A mesh within the limit has under three faces for each particle that check_size counts.
_Static_assert(3 * TELA_MAX_PARTICLES < 1 << LEVEL_SHIFT, "every node has a name");

// The count at the finest level is exact for a closed mesh, and a little low for an open one.
static tela_status check_size(tela_sim *sim, const tela_cloth_def *def)
{
    REQUIRE(sim, def->detail_levels <= TELA_MAX_DETAIL_LEVELS, "the limit is %d levels of detail",
            TELA_MAX_DETAIL_LEVELS);
    const uint64_t places = (uint64_t)1 << 2 * def->detail_levels;
    uint64_t particles = def->mesh.vertex_count + def->mesh.triangle_count * (places - 1) / 2;
    for (size_t k = 0; k < sim->scene.cloths.count; k++)
        particles += sim->scene.cloths.items[k].tree.node_count;
    REQUIRE(sim, particles <= TELA_MAX_PARTICLES, "the limit is %d particles%s", TELA_MAX_PARTICLES,
            places > 1 ? ", counted at the finest level of detail" : "");
    return TELA_OK;
}

static tela_status check_shrink(tela_sim *sim, double shrink)
{
    REQUIRE(sim, shrink < 1 && usable(&shrink, 1), "shrink must be below 1, not %g", shrink);
    return TELA_OK;
}

static tela_status check_garment(tela_sim *sim, const tela_cloth_def *def)
{
    TRY(check_shrink(sim, def->shrink));
    REQUIRE(sim, def->rest <= TELA_REST_PATTERN, "there is no rest number %d", (int)def->rest);
    REQUIRE(sim, def->rest == TELA_REST_SHAPE || def->mesh.uvs,
            "a pattern is taken from the UVs, and the mesh has none");
    REQUIRE_NOT_NEGATIVE(sim, def->pattern_scale, "the pattern's scale");
    REQUIRE(sim, usable(&def->pressure, 1), "the pressure must be finite");
    REQUIRE(sim, !def->start || usable(def->start, (size_t)3 * def->mesh.vertex_count),
            "a position of the start is not finite");
    return check_seams(sim, def);
}

static tela_status check_cloth(tela_sim *sim, const tela_cloth_def *def)
{
    const tela_mesh *m = &def->mesh;
    TRY(check_size(sim, def));
    TRY(check_mesh(sim, m));
    REQUIRE(sim, !m->uvs == !m->uv_triangles, "UVs and their triangles come together");
    REQUIRE(sim, !m->uvs || usable(m->uvs, (size_t)2 * m->uv_count), "a UV is not finite");
    for (size_t k = 0; m->uvs && k < (size_t)3 * m->triangle_count; k++) {
        REQUIRE(sim, m->uv_triangles[k] < m->uv_count || m->uv_triangles[k] == TELA_NO_UV,
                "triangle %zu uses UV %u of only %u", k / 3, m->uv_triangles[k], m->uv_count);
    }
    REQUIRE_VECTOR(sim, def->velocity, "the velocity");
    TRY(check_placement(sim, &def->placement));
    return check_garment(sim, def);
}

static void place_cloth(cloth *c, const tela_cloth_def *def)
{
    const double scale = def->placement.scale;
    const double *start = def->start ? def->start : def->mesh.positions;
    for (size_t k = c->vertex_count; k-- > 0;) {
        const vec3 p = vec3_scale(scale, vec3_load(start + 3 * k));
        c->vertex_start[k] = pose_apply(&c->placed, p);
        if (c->start && c->mesh.vertex_particle[k] != NO_PARTICLE)
            c->start[c->mesh.vertex_particle[k]] = p;
    }
    vec3 *p = c->mesh.positions;
    for (uint32_t k = 0; k < c->mesh.particle_count; k++)
        p[k] = vec3_scale(scale, p[k]);
}

static tela_status make_cloth(tela_sim *sim, cloth *c, const tela_cloth_def *def,
                              const tela_fabric *fabric)
{
    pool *memory = &sim->scene.memory;
    c->vertex_start = POOL_NEW(memory, vec3, c->vertex_count);
    c->start = def->start ? POOL_NEW(memory, vec3, c->vertex_count) : NULL;
    if (memory->failed || !mesh_repair(&def->mesh, def->weld, memory, &c->mesh, &c->info))
        return sim_out_of_memory(sim);
    REQUIRE(sim, c->mesh.face_count > 0, "none of the mesh's faces has any area");
    TRY(check_chains(sim, c, def));
    place_cloth(c, def);
    cloth_set_rest(c, def);
    return chains_apply(c, def, memory) && cloth_prepare(c, def, fabric, memory)
               ? TELA_OK
               : sim_out_of_memory(sim);
}

tela_status tela_add_cloth(tela_sim *sim, const tela_cloth_def *def, tela_id *id)
{
    REQUIRE_NOT_STARTED(sim);
    tela_cloth_def d = tela_default_cloth_def();
    TRY(sim_copy_sized(sim, &d, def));
    TRY(check_cloth(sim, &d));
    tela_fabric fabric;
    TRY(read_fabric(sim, d.fabric, &d.material, &fabric));

    scene *s = &sim->scene;
    cloth c = {.scale = d.placement.scale,
               .placed = place_in_scene(s, &d.placement, (vec3){0, 0, 0}),
               .velocity = vec3_load(d.velocity),
               .pressure = d.pressure,
               .is_sealed = d.sealed,
               .layer = d.layer,
               .is_given_start = d.start != NULL,
               .info.size = sizeof c.info,
               .vertex_count = d.mesh.vertex_count,
               .triangle_count = d.mesh.triangle_count};
    const tela_status made = make_cloth(sim, &c, &d, &fabric);
    if (made == TELA_INVALID)
        return made;
    state *start = &sim->world.state;
    topology t;
    const bool pushed = made == TELA_OK && topology_start(&t, &c, &start->memory) &&
                        LIST_PUSH(&start->topologies, t) &&
                        LIST_PUSH(&start->gases, (gas_state){0}) &&
                        LIST_PUSH(&sim->cloth_views, (cloth_views){0}) && LIST_PUSH(&s->cloths, c);
    if (!pushed)
        cloth_free(&c);
    return report_added(sim, pushed, s->cloths.count, id);
}

static tela_status check_region(tela_sim *sim, const tela_region_def *def)
{
    REQUIRE_ID(sim, cloths, def->cloth);
    const uint32_t limit = sim->scene.cloths.items[def->cloth].triangle_count;
    REQUIRE(sim, def->triangles && def->triangle_count > 0, "the region has no faces");
    for (uint32_t k = 0; k < def->triangle_count; k++) {
        REQUIRE(sim, def->triangles[k] < limit, "the region has triangle %u of only %u",
                def->triangles[k], limit);
    }
    REQUIRE(sim, !sim->scene.cloths.items[def->cloth].is_mapped,
            "a cloth's regions come before its maps");
    return check_shrink(sim, def->shrink);
}

tela_status tela_add_region(tela_sim *sim, const tela_region_def *def)
{
    REQUIRE_NOT_STARTED(sim);
    tela_region_def d = tela_default_region_def();
    TRY(sim_copy_sized(sim, &d, def));
    TRY(check_region(sim, &d));
    tela_fabric fabric;
    TRY(read_fabric(sim, d.fabric, &d.material, &fabric));

    cloth *c = &sim->scene.cloths.items[d.cloth];
    pool scratch = {0};
    bool *chosen = POOL_NEW(&scratch, bool, c->triangle_count);
    const bool ok =
        chosen && LIST_PUSH(&c->regions, ((cloth_region){fabric, d.shrink, .shrink_share = 1}));
    for (uint32_t k = 0; ok && k < d.triangle_count; k++)
        chosen[d.triangles[k]] = true;
    for (uint32_t face = 0; ok && face < c->mesh.face_count; face++)
        if (chosen[c->mesh.face_sources[face]])
            c->face_region[face] = (uint32_t)c->regions.count - 1;
    pool_free(&scratch);
    cloth_weigh(c);
    return ok ? TELA_OK : sim_out_of_memory(sim);
}
