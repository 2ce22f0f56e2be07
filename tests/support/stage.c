#include "tests/support/stage.h"

#include "accel/host/simd.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 }; // ctest's SKIP_RETURN_CODE

static tela_simd chosen_simd = TELA_SIMD_AUTO;

// Before main, so that a program that is skipped starts none of its cases.
__attribute__((constructor)) static void choose_simd(void)
{
    static const char *const names[SIMD_LEVELS] = {"portable", "avx2", "avx512"};
    const char *name = getenv("TELA_TEST_SIMD");
    if (!name)
        return;
    simd_level level = SIMD_PORTABLE;
    while (level < SIMD_LEVELS && strcmp(name, names[level]) != 0)
        level++;
    if (level == SIMD_LEVELS) {
        print_error("TELA_TEST_SIMD is '%s', which is not a level of --simd\n", name);
        exit(EXIT_FAILURE);
    }
    if (level >= simd_best()) {
        print_message("skipped: the widest level here is %s, which runs without TELA_TEST_SIMD\n",
                      names[simd_best()]);
        exit(EXIT_SKIPPED);
    }
    chosen_simd = (tela_simd)(TELA_SIMD_PORTABLE + level);
}

__attribute__((constructor)) static void choose_cases(void)
{
    cmocka_set_test_filter(getenv("TELA_TEST_CASES"));
}

bool on_device(void)
{
    return getenv("TELA_TEST_BACKEND") != NULL;
}

void check_ok(const tela_sim *sim, tela_status status, const char *text, const char *file, int line)
{
    if (status != TELA_OK) {
        print_error("%s gave status %d: %s\n", text, (int)status, tela_message(sim));
        _fail(file, line);
    }
}

tela_settings in_air(void)
{
    return tela_default_settings();
}

tela_settings in_vacuum(void)
{
    tela_settings settings = in_air();
    settings.air_density = 0;
    return settings;
}

tela_settings weightless(void)
{
    tela_settings settings = in_vacuum();
    settings.gravity[1] = 0;
    return settings;
}

stage stage_open(tela_settings settings)
{
    stage s = {.sim = tela_create()};
    assert_non_null(s.sim);
    if (settings.simd == TELA_SIMD_AUTO)
        settings.simd = chosen_simd;
    const char *backend = getenv("TELA_TEST_BACKEND");
    if (backend && settings.backend == TELA_BACKEND_AUTO) {
        assert_true(strcmp(backend, "cuda") == 0 || strcmp(backend, "opencl") == 0);
        settings.backend = backend[0] == 'c' ? TELA_BACKEND_CUDA : TELA_BACKEND_OPENCL;
    }
    assert_ok(s.sim, tela_configure(s.sim, &settings));
    return s;
}

void stage_close(stage *s)
{
    tela_destroy(s->sim);
    pool_free(&s->memory);
}

// Without its UVs.
static tela_mesh keep_mesh(stage *s, tela_mesh mesh)
{
    const tela_mesh copy = {
        .positions = pool_copy(&s->memory, mesh.positions, mesh.vertex_count, sizeof(vec3)),
        .vertex_count = mesh.vertex_count,
        .triangles =
            pool_copy(&s->memory, mesh.triangles, mesh.triangle_count, 3 * sizeof(uint32_t)),
        .triangle_count = mesh.triangle_count};
    assert_false(s->memory.failed);
    return copy;
}

tela_cloth_def cotton_at(vec3 place)
{
    tela_cloth_def def = tela_default_cloth_def();
    vec3_store(def.placement.translate, place);
    return def;
}

static staged_cloth weigh_cloth(stage *s, tela_mesh placed, double density)
{
    staged_cloth cloth = {.rest = keep_mesh(s, placed),
                          .masses = POOL_NEW(&s->memory, double, placed.vertex_count)};
    assert_non_null(cloth.masses);
    for (uint32_t corner = 0; corner < 3 * placed.triangle_count; corner++) {
        const double share = density * vec3_length(mesh_face_area(&placed, corner / 3)) / 3;
        cloth.masses[placed.triangles[corner]] += share;
        cloth.mass += share;
    }
    return cloth;
}

tela_id add_cloth(stage *s, test_mesh mesh, tela_cloth_def def)
{
    assert_true(s->cloth_count < MAX_CLOTHS);
    def.mesh = mesh_view(&mesh);
    tela_id id;
    assert_ok(s->sim, tela_add_cloth(s->sim, &def, &id));
    assert_int_equal(id, s->cloth_count);
    mesh_free(&mesh);

    tela_cloth_view view = TELA_SIZED(view);
    assert_ok(s->sim, tela_read_cloth(s->sim, id, &view));
    s->cloths[s->cloth_count++] = weigh_cloth(s, view.mesh, def.material.density);
    return id;
}

tela_id add_fabric(stage *s, test_mesh mesh, const tela_fabric *fabric, vec3 place)
{
    tela_cloth_def def = cotton_at(place);
    def.material = fabric->material;
    def.fabric = fabric;
    return add_cloth(s, mesh, def);
}

tela_fabric preset_fabric(const char *name)
{
    tela_fabric fabric = TELA_SIZED(fabric);
    assert_true(tela_fabric_preset(name, &fabric));
    return fabric;
}

tela_pin_def pin_box(stage *s, tela_id cloth, vec3 low, vec3 high)
{
    const double rounding = 1e-9;
    const tela_mesh *rest = &s->cloths[cloth].rest;
    uint32_t *vertices = POOL_NEW(&s->memory, uint32_t, rest->vertex_count);
    assert_non_null(vertices);
    tela_pin_def def = tela_default_pin_def();
    def.cloth = cloth;
    def.vertices = vertices;
    for (uint32_t v = 0; v < rest->vertex_count; v++) {
        const vec3 p = mesh_vertex(rest, v);
        if (vec3_distance(p, vec3_max(low, vec3_min(p, high))) < rounding)
            vertices[def.vertex_count++] = v;
    }
    assert_int_not_equal(def.vertex_count, 0);
    return def;
}

tela_pin_def pin_all(stage *s, tela_id cloth)
{
    const bounds box = bounds_of(&s->cloths[cloth].rest);
    return pin_box(s, cloth, box.low, box.high);
}

tela_pin_def pin_at_x(stage *s, tela_id cloth, double x)
{
    return pin_box(s, cloth, xyz(x, -INFINITY, -INFINITY), xyz(x, INFINITY, INFINITY));
}

tela_id add_pin(stage *s, tela_pin_def def)
{
    tela_id id;
    assert_ok(s->sim, tela_add_pin(s->sim, &def, &id));
    return id;
}

tela_id add_clamped_disc(stage *s, double inner, double outer, uint32_t free_rings,
                         tela_cloth_def def)
{
    const double cell = (outer - inner) / (free_rings + 0.5);
    const uint32_t segments = (uint32_t)(PI * (inner + outer) / cell / 1.1);
    test_mesh mesh = {0};
    for (uint32_t ring = 0; ring < free_rings + 2; ring++) {
        const double radius = inner + (ring - 0.5) * cell;
        for (uint32_t k = 0; k < segments; k++) {
            const double angle = 2 * PI * (k + ring / 2.0) / segments;
            const double dent = 1e-3 * cell * (ring > 1) * sin(k * k); // lets it buckle
            const uint32_t own =
                mesh_add_vertex(&mesh, xyz(radius * cos(angle), dent, radius * sin(angle)));
            const uint32_t next = ring * segments + (k + 1) % segments;
            if (ring > 0) {
                mesh_add_face(&mesh, own - segments, next - segments, own);
                mesh_add_face(&mesh, next - segments, next, own);
            }
        }
    }
    const tela_id disc = add_cloth(s, mesh, def);
    tela_pin_def clamp = pin_all(s, disc);
    clamp.vertex_count = 2 * segments;
    add_pin(s, clamp);
    return disc;
}

tela_collider_def ground(void)
{
    return tela_default_collider_def(TELA_PLANE);
}

tela_collider_def sphere_at(vec3 centre, double radius)
{
    tela_collider_def def = tela_default_collider_def(TELA_SPHERE);
    vec3_store(def.center, centre);
    def.radius = radius;
    return def;
}

tela_collider_def box_at(vec3 centre, vec3 sides)
{
    tela_collider_def def = tela_default_collider_def(TELA_BOX);
    vec3_store(def.center, centre);
    vec3_store(def.sides, sides);
    return def;
}

tela_collider_def capsule_between(vec3 from, vec3 to, double radius)
{
    tela_collider_def def = tela_default_collider_def(TELA_CAPSULE);
    vec3_store(def.center, from);
    vec3_store(def.end, to);
    def.radius = radius;
    return def;
}

tela_collider_def mesh_at(stage *s, test_mesh mesh, vec3 place)
{
    tela_collider_def def = tela_default_collider_def(TELA_MESH);
    def.mesh = keep_mesh(s, mesh_view(&mesh));
    vec3_store(def.placement.translate, place);
    mesh_free(&mesh);
    return def;
}

tela_id add_collider(stage *s, tela_collider_def def)
{
    assert_true(s->collider_count < MAX_COLLIDERS);
    tela_id id;
    assert_ok(s->sim, tela_add_collider(s->sim, &def, &id));
    assert_int_equal(id, s->collider_count);
    def.animation = (tela_animation){0}; // the keys are the caller's, and may not last
    s->colliders[s->collider_count++] = def;
    return id;
}

tela_mesh deformed_mesh(const stage *s, tela_id collider, uint32_t frame, pool *memory)
{
    tela_mesh mesh = s->colliders[collider].mesh;
    if (s->deformations[collider]) {
        double *positions = POOL_NEW(memory, double, 3 * (size_t)mesh.vertex_count);
        assert_non_null(positions);
        for (uint32_t v = 0; v < mesh.vertex_count; v++) {
            vec3_store(&positions[3 * (size_t)v],
                       s->deformations[collider](mesh_vertex(&mesh, v), (double)frame / FPS));
        }
        mesh.positions = positions;
    }
    return mesh;
}

static void deform_colliders(stage *s)
{
    tela_frame_stats now = TELA_SIZED(now);
    assert_ok(s->sim, tela_get_stats(s->sim, &now));
    pool scratch = {0};
    for (tela_id id = 0; now.lead_in == 0 && id < s->collider_count; id++) {
        if (s->deformations[id]) {
            const tela_mesh next = deformed_mesh(s, id, now.frame + 1, &scratch);
            assert_ok(s->sim, tela_deform_collider(s->sim, id, next.positions));
        }
    }
    pool_free(&scratch);
}

void advance(stage *s, uint32_t frames)
{
    if (!s->started) {
        assert_ok(s->sim, tela_start(s->sim));
        s->started = true;
    }
    for (uint32_t frame = 0; frame < frames; frame++) {
        deform_colliders(s);
        assert_ok(s->sim, tela_advance(s->sim));
    }
}

void copy_state(const stage *from, stage *to)
{
    tela_checkpoint saved = TELA_SIZED(saved);
    assert_ok(from->sim, tela_save(from->sim, &saved));
    advance(to, 0);
    assert_ok(to->sim, tela_restore(to->sim, saved.bytes, saved.byte_count));
}
