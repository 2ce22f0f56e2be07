// The public functions that describe a scene: they check what they are given, and copy it.
#include "sim/sim.h"

#include <string.h>

enum { MOST_THREADS = 1024 };

// Far beyond any scene, and small enough that squares and sums stay finite as floats.
#define LARGEST_NUMBER 1e15

static bool usable(const double *numbers, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (!(fabs(numbers[k]) <= LARGEST_NUMBER)) {
            return false;
        }
    }
    return true;
}

static bool at_least_zero(double number)
{
    return number >= 0 && usable(&number, 1);
}

static bool positive(double number)
{
    return number > 0 && usable(&number, 1);
}

#define REQUIRE_VECTOR(sim, vector, name)                                                          \
    REQUIRE(sim, usable(vector, 3), name " must be three finite numbers")
#define REQUIRE_POSITIVE(sim, number, name)                                                        \
    REQUIRE(sim, positive(number), name " must be above 0, not %g", number)
#define REQUIRE_NOT_NEGATIVE(sim, number, name)                                                    \
    REQUIRE(sim, at_least_zero(number), name " must be 0 or more, not %g", number)

tela_status tela_configure(tela_sim *sim, const tela_settings *settings)
{
    REQUIRE_NOT_STARTED(sim);
    tela_settings s = tela_default_settings();
    TRY(sim_copy_sized(sim, &s, settings));
    REQUIRE_POSITIVE(sim, s.fps, "fps");
    REQUIRE_VECTOR(sim, s.gravity, "gravity");
    REQUIRE_VECTOR(sim, s.wind, "the wind");
    REQUIRE_NOT_NEGATIVE(sim, s.air_density, "the air's density");
    REQUIRE_NOT_NEGATIVE(sim, s.air_drag, "the air's drag");
    REQUIRE_NOT_NEGATIVE(sim, s.gusts, "gusts");
    REQUIRE(sim, s.tolerance >= 0 && s.tolerance < 1,
            "the tolerance must be from 0 to below 1, not %g", s.tolerance);
    REQUIRE(sim, s.threads <= MOST_THREADS, "the limit is %d threads, not %u", MOST_THREADS,
            s.threads);
    REQUIRE(sim,
            s.backend <= TELA_BACKEND_SPE && s.precision <= TELA_DOUBLE &&
                s.preconditioner <= TELA_PRECONDITIONER_MULTILEVEL && s.warm_start <= TELA_OFF &&
                s.simd <= TELA_SIMD_AVX512,
            "a setting is not one of its enum's values");
    REQUIRE(sim, !s.devices || s.backend != TELA_BACKEND_AUTO,
            "devices are numbered within a back end, so name the back end too");
    if (s.cache_folder) {
        s.cache_folder =
            pool_copy(&sim->scene.memory, s.cache_folder, strlen(s.cache_folder) + 1, 1);
        if (!s.cache_folder) {
            return sim_out_of_memory(sim);
        }
    }
    sim->scene.settings = s;
    return TELA_OK;
}

tela_status tela_set_wind(tela_sim *sim, const double wind[3])
{
    REQUIRE_VECTOR(sim, wind, "the wind");
    vec3_store(sim->scene.settings.wind, vec3_load(wind));
    return TELA_OK;
}

// ---- What cloths, pins and colliders share -----------------------------------------------------

static tela_status check_placement(tela_sim *sim, const tela_placement *p)
{
    REQUIRE_POSITIVE(sim, p->scale, "the scale");
    REQUIRE_VECTOR(sim, p->rotate, "the rotation");
    REQUIRE_VECTOR(sim, p->translate, "the translation");
    return TELA_OK;
}

static tela_status check_mesh(tela_sim *sim, const tela_mesh *m)
{
    REQUIRE(sim, m->positions && m->triangles && m->triangle_count > 0, "the mesh has no faces");
    REQUIRE(sim, m->triangle_count <= UINT32_MAX / 8, "the mesh has too many faces");
    REQUIRE(sim, usable(m->positions, (size_t)3 * m->vertex_count), "a vertex is not finite");
    for (size_t k = 0; k < (size_t)3 * m->triangle_count; k++) {
        REQUIRE(sim, m->triangles[k] < m->vertex_count, "triangle %zu uses vertex %u of only %u",
                k / 3, m->triangles[k], m->vertex_count);
    }
    return TELA_OK;
}

static tela_status check_animation(tela_sim *sim, const tela_animation *a)
{
    REQUIRE(sim, a->keys || a->key_count == 0, "the keys are missing");
    REQUIRE_VECTOR(sim, a->pivot, "the pivot");
    for (uint32_t k = 0; k < a->key_count; k++) {
        const tela_key *key = &a->keys[k];
        REQUIRE(sim, usable(&key->time, 1) && usable(key->translate, 3) && usable(key->rotate, 3),
                "key %u is not finite", k);
        REQUIRE(sim, k == 0 || key->time > key[-1].time,
                "key %u must come later than the one before", k);
    }
    return TELA_OK;
}

// To a quarter of a nanometre, which drops the rounding that a distant place brings with it.
static vec3 offset_between(vec3 from, vec3 to)
{
    const vec3 d = vec3_scale(0x1p32, vec3_sub(to, from));
    return vec3_scale(0x1p-32, (vec3){round(d.x), round(d.y), round(d.z)});
}

// The pose of a frame that is centred on a point of the placed thing.
static pose place(scene *s, const tela_placement *placement, vec3 center)
{
    pose p = pose_of_placement(placement);
    const vec3 world = pose_apply(&p, center);
    if (s->cloths.count + s->colliders.count == 0) {
        s->origin = world;
    }
    p.translation = offset_between(s->origin, world);
    return p;
}

// `points` are those of what moves, before `placed`.
static motion copy_animation(scene *s, const tela_animation *a, const vec3 *points, uint32_t count,
                             const pose *placed)
{
    vec3 low = {INFINITY, INFINITY, INFINITY};
    vec3 high = vec3_scale(-1, low);
    for (uint32_t k = 0; k < count; k++) {
        const vec3 p = placed ? pose_apply(placed, points[k]) : points[k];
        low = vec3_min(low, p);
        high = vec3_max(high, p);
    }
    return (motion){.keys = pool_copy(&s->memory, a->keys, a->key_count, sizeof *a->keys),
                    .key_count = a->key_count,
                    .pivot = a->has_pivot ? offset_between(s->origin, vec3_load(a->pivot))
                                          : vec3_lerp(low, high, 0.5)};
}

static tela_status added(tela_sim *sim, bool pushed, size_t count, tela_id *id)
{
    if (!pushed) {
        return sim_out_of_memory(sim);
    }
    if (id) {
        *id = (tela_id)count - 1;
    }
    return TELA_OK;
}

// ---- Cloths ------------------------------------------------------------------------------------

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
    cloth c = {.placed = place(s, &d.placement, (vec3){0, 0, 0}),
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
    return added(sim, pushed, s->cloths.count, id);
}

// ---- Pins --------------------------------------------------------------------------------------

static tela_status check_pin(tela_sim *sim, const tela_pin_def *def)
{
    REQUIRE_ID(sim, cloths, def->cloth);
    const uint32_t limit = sim->scene.cloths.items[def->cloth].vertex_count;
    REQUIRE(sim, def->vertices && def->vertex_count > 0, "the pin has no vertices");
    for (uint32_t k = 0; k < def->vertex_count; k++) {
        REQUIRE(sim, def->vertices[k] < limit, "the pin has vertex %u of only %u", def->vertices[k],
                limit);
    }
    REQUIRE(sim, !isnan(def->release), "the time of release is not a number");
    REQUIRE_NOT_NEGATIVE(sim, def->stiffness, "a pin's stiffness");
    return check_animation(sim, &def->animation);
}

tela_status tela_add_pin(tela_sim *sim, const tela_pin_def *def, tela_id *id)
{
    tela_pin_def d = tela_default_pin_def();
    TRY(sim_copy_sized(sim, &d, def));
    TRY(check_pin(sim, &d));

    scene *s = &sim->scene;
    pin p = {.cloth = d.cloth,
             .particles = POOL_NEW(&s->memory, uint32_t, d.vertex_count),
             .anchors = POOL_NEW(&s->memory, vec3, d.vertex_count),
             .release = d.release < 0 ? INFINITY : d.release,
             .stiffness = d.stiffness};
    const clean_mesh *mesh = &s->cloths.items[d.cloth].mesh;
    pool scratch = {0};
    bool *taken = POOL_NEW(&scratch, bool, mesh->particle_count);
    for (uint32_t k = 0; taken && !s->memory.failed && k < d.vertex_count; k++) {
        const uint32_t particle = mesh->vertex_particle[d.vertices[k]];
        if (particle != NO_PARTICLE && !taken[particle]) {
            taken[particle] = true;
            p.particles[p.count] = particle;
            p.anchors[p.count++] = sim_position(sim, d.cloth, particle);
        }
    }
    p.motion = copy_animation(s, &d.animation, p.anchors, p.count, NULL);
    const bool pushed = !scratch.failed && !s->memory.failed && LIST_PUSH(&s->pins, p);
    pool_free(&scratch);
    return added(sim, pushed, s->pins.count, id);
}

tela_status tela_release_pin(tela_sim *sim, tela_id id)
{
    REQUIRE_ID(sim, pins, id);
    sim->scene.pins.items[id].release = 0;
    return TELA_OK;
}

tela_status tela_move_pin(tela_sim *sim, tela_id id, const double offset[3])
{
    REQUIRE_ID(sim, pins, id);
    REQUIRE_VECTOR(sim, offset, "the offset");
    sim->scene.pins.items[id].motion.offset[1] = vec3_load(offset);
    return TELA_OK;
}

// ---- Colliders ---------------------------------------------------------------------------------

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
        for (int k = 0; k < 3; k++) {
            REQUIRE_POSITIVE(sim, def->sides[k], "each side of a box");
        }
        return TELA_OK;
    case TELA_MESH:
        return check_mesh(sim, &def->mesh);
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
        c->vertex_count = def->shape == TELA_SPHERE ? 1 : 2;
        c->radius = c->scale * def->radius;
        break;
    case TELA_PLANE:
        c->vertex_count = 1;
        break;
    case TELA_BOX:
        for (int k = 0; k < 8; k++) {
            corners[k] = (vec3){k & 1 ? half.x : -half.x, k & 2 ? half.y : -half.y,
                                k & 4 ? half.z : -half.z};
        }
        c->vertex_count = 8;
        c->triangle_count = 12;
        break;
    case TELA_MESH:
        c->vertex_count = def->mesh.vertex_count;
        c->triangle_count = def->mesh.triangle_count;
        triangles = def->mesh.triangles;
        break;
    }
    c->triangles = pool_copy(&s->memory, triangles, c->triangle_count, 3 * sizeof *triangles);
    c->vertices = POOL_NEW(&s->memory, vec3, c->vertex_count);
    for (size_t k = 0; c->vertices && k < c->vertex_count; k++) {
        c->vertices[k] = def->shape == TELA_MESH
                             ? vec3_scale(c->scale, vec3_load(def->mesh.positions + 3 * k))
                             : corners[k];
    }
    c->ends[0] = corners[0];
    c->ends[1] = def->shape == TELA_PLANE ? vec3_unit(vec3_load(def->normal))
                                          : corners[def->shape == TELA_BOX ? 7 : 1];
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
    collider c = {.shape = d.shape,
                  .scale = d.placement.scale,
                  .center = center,
                  .placed = place(s, &d.placement, center),
                  .friction = d.friction,
                  .offset = d.offset};
    copy_shape(s, &c, &d);
    if (!s->memory.failed) {
        c.motion = copy_animation(s, &d.animation, c.vertices, c.vertex_count, &c.placed);
    }
    const bool pushed = !s->memory.failed && LIST_PUSH(&s->colliders, c);
    return added(sim, pushed, s->colliders.count, id);
}

tela_status tela_move_collider(tela_sim *sim, tela_id id, const double offset[3])
{
    REQUIRE_ID(sim, colliders, id);
    REQUIRE_VECTOR(sim, offset, "the offset");
    sim->scene.colliders.items[id].motion.offset[1] = vec3_load(offset);
    return TELA_OK;
}
