// The public functions for colliders.
#include "sim/api/validate.h"

#include <string.h>

static tela_status check_ignored(tela_sim *sim, const tela_collider_def *def)
{
    REQUIRE(sim, def->ignored || def->ignored_count == 0, "the ignored triangles are missing");
    for (uint32_t k = 0; k < def->ignored_count; k++) {
        REQUIRE(sim,
                def->ignored[k] < def->mesh.triangle_count &&
                    (k == 0 || def->ignored[k] > def->ignored[k - 1]),
                "the ignored triangles must be the mesh's, in increasing order");
    }
    REQUIRE(sim, def->ignored_count < def->mesh.triangle_count, "all of the mesh is ignored");
    return TELA_OK;
}

static tela_status check_shape(tela_sim *sim, const tela_collider_def *def)
{
    REQUIRE_VECTOR(sim, def->center, "the collider's position");
    switch (def->shape) {
    case TELA_SPHERE:
    case TELA_CAPSULE:
        REQUIRE_VECTOR(sim, def->end, "the capsule's end");
        REQUIRE_POSITIVE(sim, def->radius, "the radius");
        return TELA_OK;
    case TELA_PLANE:
        REQUIRE_VECTOR(sim, def->normal, "the plane's normal");
        REQUIRE(sim, vec3_length(vec3_load(def->normal)) > 0,
                "the plane's normal must not be zero");
        return TELA_OK;
    case TELA_BOX:
        for (int k = 0; k < 3; k++)
            REQUIRE_POSITIVE(sim, def->sides[k], "each side of a box");
        return TELA_OK;
    case TELA_MESH:
        TRY(check_mesh(sim, &def->mesh));
        return check_ignored(sim, def);
    }
    return sim_fail(sim, TELA_INVALID, "there is no shape number %d", (int)def->shape);
}

// Every shape but the plane gets a mesh too: a sphere is one vertex with a radius, a capsule two.
static void copy_shape(scene *s, collider *c, const tela_collider_def *def)
{
    static const uint32_t box_triangles[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
                                               0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                                               0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    const vec3 half = vec3_scale(c->scale / 2, vec3_load(def->sides));
    vec3 corners[8] = {{0, 0, 0},
                       offset_between(c->center, vec3_scale(c->scale, vec3_load(def->end)))};
    const uint32_t *triangles = box_triangles;
    switch (def->shape) {
    case TELA_SPHERE:
    case TELA_CAPSULE:
        c->shape.vertex_count = def->shape == TELA_SPHERE ? 1 : 2;
        c->shape.radius = c->scale * def->radius;
        break;
    case TELA_PLANE:
        c->shape.vertex_count = 1;
        break;
    case TELA_BOX:
        for (int k = 0; k < 8; k++) {
            corners[k] = (vec3){k & 1 ? half.x : -half.x, k & 2 ? half.y : -half.y,
                                k & 4 ? half.z : -half.z};
        }
        c->shape.vertex_count = 8;
        c->shape.triangle_count = 12;
        break;
    case TELA_MESH:
        c->shape.vertex_count = def->mesh.vertex_count;
        c->shape.triangle_count = def->mesh.triangle_count;
        triangles = def->mesh.triangles;
        break;
    }
    c->shape.triangles =
        pool_copy(&s->memory, triangles, c->shape.triangle_count, 3 * sizeof *triangles);
    c->shape.vertices = POOL_NEW(&s->memory, vec3, c->shape.vertex_count);
    for (size_t k = 0; c->shape.vertices && k < c->shape.vertex_count; k++) {
        c->shape.vertices[k] = def->shape == TELA_MESH
                                   ? vec3_scale(c->scale, vec3_load(def->mesh.positions + 3 * k))
                                   : corners[k];
    }
    c->shape.ends[0] = corners[0];
    c->shape.ends[1] = def->shape == TELA_PLANE ? vec3_unit(vec3_load(def->normal))
                                                : corners[def->shape == TELA_BOX ? 7 : 1];
}

static void drop_ignored(scene *s, collider *c, const tela_collider_def *def)
{
    c->triangles = c->shape.triangles;
    c->triangle_count = c->shape.triangle_count;
    if (def->shape != TELA_MESH || def->ignored_count == 0 || !c->triangles)
        return;
    c->shape.triangles = POOL_NEW(&s->memory, uint32_t, (size_t)3 * c->triangle_count);
    c->shape.triangle_count = 0;
    for (size_t face = 0, next = 0; c->shape.triangles && face < c->triangle_count; face++) {
        if (next < def->ignored_count && def->ignored[next] == face)
            next++;
        else
            memcpy(c->shape.triangles + (size_t)3 * c->shape.triangle_count++,
                   c->triangles + 3 * face, 3 * sizeof(uint32_t));
    }
}

tela_status tela_add_collider(tela_sim *sim, const tela_collider_def *def, tela_id *id)
{
    REQUIRE_NOT_STARTED(sim);
    tela_collider_def d = tela_default_collider_def(TELA_SPHERE);
    TRY(sim_copy_sized(sim, &d, def));
    TRY(check_shape(sim, &d));
    TRY(check_placement(sim, &d.placement));
    TRY(check_animation(sim, &d.animation));
    REQUIRE_NOT_NEGATIVE(sim, d.friction, "friction");
    REQUIRE_NOT_NEGATIVE(sim, d.offset, "the offset");

    scene *s = &sim->scene;
    const vec3 center =
        vec3_scale(d.shape == TELA_MESH ? 0 : d.placement.scale, vec3_load(d.center));
    collider c = {.shape = {.kind = d.shape, .offset = d.offset},
                  .scale = d.placement.scale,
                  .center = center,
                  .placed = place_in_scene(s, &d.placement, center),
                  .friction = d.friction};
    copy_shape(s, &c, &d);
    drop_ignored(s, &c, &d);
    if (!s->memory.failed) {
        c.motion = copy_animation(s, &s->memory, &d.animation, d.eased, c.shape.vertices,
                                  c.shape.vertex_count, &c.placed);
    }
    const collider_state start = {.mesh.vertices = c.shape.vertices};
    const bool pushed = !s->memory.failed && LIST_PUSH(&sim->world.state.colliders, start) &&
                        LIST_PUSH(&sim->collider_views, (collider_view){0}) &&
                        LIST_PUSH(&s->colliders, c);
    return report_added(sim, pushed, s->colliders.count, id);
}

tela_status tela_move_collider(tela_sim *sim, tela_id id, const double offset[3])
{
    REQUIRE_ID(sim, colliders, id);
    REQUIRE_VECTOR(sim, offset, "the offset");
    sim->world.state.colliders.items[id].steering.offset[1] = vec3_load(offset);
    return TELA_OK;
}

tela_status tela_pose_collider(tela_sim *sim, tela_id id, const double offset[3],
                               const double rotation[4])
{
    REQUIRE_ID(sim, colliders, id);
    return read_pose(sim, offset, rotation, &sim->world.state.colliders.items[id].steering);
}

#define REQUIRE_MESH(sim, id)                                                                      \
    REQUIRE(sim, (sim)->scene.colliders.items[id].shape.kind == TELA_MESH,                         \
            "%s is for meshes, and collider %u is not one", __func__, id)

// For the arrays that most colliders never need.
static vec3 *make_room(pool *memory, const collider *c, vec3 **points)
{
    return *points = *points ? *points : POOL_NEW(memory, vec3, c->shape.vertex_count);
}

tela_status tela_deform_collider(tela_sim *sim, tela_id id, const double *positions)
{
    REQUIRE_ID(sim, colliders, id);
    REQUIRE_MESH(sim, id);
    collider *c = &sim->scene.colliders.items[id];
    REQUIRE(sim, positions, "the collider's positions are missing");
    REQUIRE(sim, usable(positions, (size_t)3 * c->shape.vertex_count), "a vertex is not finite");
    collider_state *own = &sim->world.state.colliders.items[id];
    deformation *mesh = &own->mesh;
    vec3 *target = sim->started ? make_room(&sim->world.state.memory, c,
                                            &own->buffers[mesh->vertices == own->buffers[0]])
                                : c->shape.vertices;
    if (!target)
        return sim_out_of_memory(sim);
    mesh->next_vertices = target;
    mesh->deforms = false;
    for (size_t k = 0; k < c->shape.vertex_count; k++) {
        target[k] = vec3_scale(c->scale, vec3_load(positions + 3 * k));
        mesh->deforms |= !vec3_equal(target[k], mesh->vertices[k]);
    }
    mesh->has_deformed |= mesh->deforms;
    mesh->revisions[AT_END] += mesh->has_deformed;
    return TELA_OK;
}

static pose present_pose(const tela_sim *sim, tela_id id)
{
    return collider_pose(&sim->world.state, &sim->scene, id,
                         (instant){sim->world.stats.time, 0, 0});
}

tela_status tela_read_collider(tela_sim *sim, tela_id id, tela_collider_view *view)
{
    REQUIRE_ID(sim, colliders, id);
    REQUIRE_MESH(sim, id);
    const collider *c = &sim->scene.colliders.items[id];
    const vec3 *vertices = sim->world.state.colliders.items[id].mesh.vertices;
    vec3 *positions = make_room(&sim->view_memory, c, &sim->collider_views.items[id].positions);
    if (!positions)
        return sim_out_of_memory(sim);
    const pose now = present_pose(sim, id);
    for (uint32_t k = 0; k < c->shape.vertex_count; k++)
        positions[k] = vec3_add(sim->scene.origin, pose_apply(&now, vertices[k]));
    const tela_collider_view ours = {.size = sizeof ours,
                                     .mesh = {.positions = (const double *)positions,
                                              .vertex_count = c->shape.vertex_count,
                                              .triangles = c->triangles,
                                              .triangle_count = c->triangle_count}};
    return sim_copy_sized(sim, view, &ours);
}

tela_status tela_get_collider_transform(tela_sim *sim, tela_id id, double matrix[12])
{
    REQUIRE_ID(sim, colliders, id);
    const collider *c = &sim->scene.colliders.items[id];
    const pose now = present_pose(sim, id);
    const vec3 translation =
        vec3_add(sim->scene.origin, pose_apply(&now, vec3_scale(-1, c->center)));
    for (size_t row = 0; row < 3; row++) {
        vec3_store(matrix + 4 * row, vec3_scale(c->scale, now.rotation.row[row]));
        matrix[4 * row + 3] = vec3_axis(translation, (int)row);
    }
    return TELA_OK;
}
