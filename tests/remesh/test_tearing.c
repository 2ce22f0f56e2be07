// Tearing: the load, the direction, what is kept, and what the caller is given.
#include "sim/math/union_find.h"
#include "tests/support/judge.h"
#include "tests/support/random.h"

#define LENGTH 0.3
#define WIDTH 0.2
#define STRENGTH 100 // N/m

typedef struct strip {
    uint32_t columns, rows, levels;
    double jitter; // of a cell
    double speed;  // m/s
    bool along_weft;
    uint32_t notch; // cells that are cut from one side, in the middle
} strip;

static test_mesh strip_mesh(strip t)
{
    test_mesh mesh = grid_mesh(LENGTH, WIDTH, t.columns, t.rows);
    rng r = {7};
    for (uint32_t k = 0; k < t.columns * t.rows; k++) {
        vec3 *p = &mesh.positions.items[k];
        if (fabs(p->x) < 0.499 * LENGTH && fabs(p->z) < 0.499 * WIDTH)
            *p = vec3_add(*p, vec3_reject(rng_vec3(&r, t.jitter * WIDTH / t.rows), xyz(0, 1, 0)));
        mesh.uvs.items[2 * k + t.along_weft] = p->x;
        mesh.uvs.items[2 * k + !t.along_weft] = p->z;
    }
    for (uint32_t j = 0; j < t.notch; j++) {
        const uint32_t old = j * t.columns + t.columns / 2;
        const uint32_t twin =
            mesh_add_vertex(&mesh, vec3_add(mesh.positions.items[old], xyz(1e-4, 0, 0)));
        for (uint32_t k = 0; k < mesh.triangles.count; k++) {
            const uint32_t *face = mesh.triangles.items + k - k % 3;
            const vec3 *x = mesh.positions.items;
            if (face[k % 3] == old && x[face[0]].x + x[face[1]].x + x[face[2]].x > 1e-3)
                mesh.triangles.items[k] = twin;
        }
    }
    return mesh;
}

// The other thread is four times as strong.
static stage clamped(strip t)
{
    tela_settings settings = weightless();
    settings.measure_loads = true;
    stage s = stage_open(settings);
    tela_fabric fabric = {.size = sizeof fabric, .material = cotton_at(xyz(0, 0, 0)).material};
    fabric.tear[t.along_weft] = STRENGTH;
    fabric.tear[!t.along_weft] = 4 * STRENGTH;
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.fabric = &fabric;
    def.detail_levels = t.levels;
    add_cloth(&s, strip_mesh(t), def);
    add_pin(&s, pin_at_x(&s, 0, -LENGTH / 2));
    const tela_key keys[] = {{.time = 0}, {.time = 0.06 / t.speed, .translate = {0.06, 0, 0}}};
    tela_pin_def pin = pin_at_x(&s, 0, LENGTH / 2);
    pin.animation = KEYS(keys);
    add_pin(&s, pin);
    return s;
}

static double tension_of(stage *s)
{
    tela_load load = TELA_SIZED(load);
    assert_ok(s->sim, tela_read_pin_load(s->sim, 0, &load));
    return load.force[0] / WIDTH;
}

// Returns the greatest tension.
static double pull_apart(stage *s, strip t)
{
    double most = 0;
    for (int frame = 0; frame < 0.06 / t.speed * FPS + 3; frame++) {
        advance_clear(s, 1);
        most = fmax(most, tension_of(s));
    }
    assert_below(tension_of(s), 0.01 * STRENGTH);
    return most;
}

static uint32_t count_pieces(const tela_mesh *mesh, pool *memory)
{
    uint32_t *sets = POOL_NEW(memory, uint32_t, mesh->vertex_count), count = 0;
    sets_start(sets, mesh->vertex_count);
    for (uint32_t k = 0; k < 3 * mesh->triangle_count; k++)
        set_union(sets, mesh->triangles[k - k % 3], mesh->triangles[k]);
    for (uint32_t k = 0; k < mesh->vertex_count; k++)
        count += sets[k] == k;
    return count;
}

// How far the vertices that the tear has made lie apart along the pull, at rest.
static double tear_spread(stage *s, strip t)
{
    const tela_mesh mesh = read_cloth(s, 0).mesh;
    double low = INFINITY, high = -INFINITY;
    for (uint32_t k = 0; k < 3 * mesh.triangle_count; k++) {
        if (mesh.triangles[k] >= t.columns * t.rows) {
            low = fmin(low, mesh.uvs[2 * mesh.uv_triangles[k] + t.along_weft]);
            high = fmax(high, mesh.uvs[2 * mesh.uv_triangles[k] + t.along_weft]);
        }
    }
    return high - low;
}

TEST(a_strip_tears_in_two_at_its_strength_and_along_the_other_thread)
{
    static const strip strips[] = {{13, 9, .speed = 0.03},
                                   {7, 11, .speed = 0.03, .along_weft = true},
                                   {19, 13, .jitter = 0.25, .speed = 0.03}};
    for (const strip *t = strips; t < strips + COUNT_OF(strips); t++) {
        stage s = clamped(*t);
        assert_relative(pull_apart(&s, *t), STRENGTH, 0.04);
        const tela_mesh mesh = read_cloth(&s, 0).mesh;
        assert_int_equal(count_pieces(&mesh, &s.memory), 2);
        assert_int_equal(mesh.vertex_count, (t->columns + 1) * t->rows);
        assert_below(tear_spread(&s, *t), 2 * t->jitter * LENGTH / t->columns + 1e-9);
        stage_close(&s);
    }
}

TEST(a_jerk_leaves_no_shreds)
{
    const strip t = {19, 13, .speed = 1};
    stage s = clamped(t);
    pull_apart(&s, t);
    const tela_mesh mesh = read_cloth(&s, 0).mesh;
    assert_in_range(count_pieces(&mesh, &s.memory), 2, 3);
    stage_close(&s);
}

TEST(a_notch_weakens_it_alike_on_any_mesh)
{
    skip_if_quick();
    double loads[3];
    for (uint32_t k = 0; k < 3; k++) {
        const strip t = {(12U << k) + 1, (8U << k) + 1, .speed = 0.05, .notch = 2U << k};
        stage s = clamped(t);
        loads[k] = pull_apart(&s, t);
        stage_close(&s);
    }
    assert_below(loads[0], 0.4 * STRENGTH);
    assert_relative(loads[2], loads[0], 0.2);
}

static double rest_area(const tela_mesh *mesh)
{
    double area = 0;
    for (const uint32_t *f = mesh->uv_triangles;
         f < mesh->uv_triangles + (size_t)3 * mesh->triangle_count; f += 3) {
        const double *a = mesh->uvs + (size_t)2 * f[0], *b = mesh->uvs + (size_t)2 * f[1],
                     *c = mesh->uvs + (size_t)2 * f[2];
        area += fabs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    return area;
}

TEST(detail_gathers_along_a_tear_and_the_given_vertices_stay_first)
{
    const strip t = {13, 9, .levels = 2, .speed = 0.06, .notch = 1};
    stage s = clamped(t);
    pull_apart(&s, t);
    advance(&s, FPS / 2);
    const tela_mesh mesh = read_cloth(&s, 0).mesh;
    assert_int_equal(count_pieces(&mesh, &s.memory), 2);
    assert_relative(rest_area(&mesh), LENGTH * WIDTH, 1e-9);
    assert_in_range(frame_stats(&s).particles, 13 * 9 + 2 * 3 * 7, 49 * 33 / 3);
    assert_vec3_near(displacement(&s, 0, 12), xyz(0.06, 0, 0), 1e-9);
    assert_below(frame_stats(&s).peak_strain, 0.01);
    stage_close(&s);
}

// It is torn by its own shrinking, with nothing to hold it.
TEST(mass_and_momentum_are_kept)
{
    stage s = stage_open(weightless());
    tela_fabric fabric = preset_fabric("cotton");
    fabric.tear[0] = fabric.tear[1] = 20;
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.fabric = &fabric;
    def.shrink = 0.04;
    def.velocity[1] = 2;
    add_cloth(&s, grid_mesh(LENGTH, WIDTH, 10, 7), def);
    advance(&s, FPS / 2);
    const tela_cloth_view view = read_cloth(&s, 0);
    assert_above(view.mesh.vertex_count, 70);
    vec3 sum = {0, 0, 0};
    for (uint32_t k = 0; k < 3 * view.mesh.triangle_count; k++)
        sum = vec3_mad(sum, 1.0 / (3 * view.mesh.triangle_count),
                       vec3_load(view.velocities + (size_t)3 * view.mesh.triangles[k]));
    assert_vec3_near(sum, xyz(0, 2, 0), 1e-3);
    assert_relative(frame_stats(&s).kinetic, s.cloths[0].mass * 2 * 2 / 2, 0.01);
    stage_close(&s);
}

static stage ball_and_sheet(void)
{
    static const tela_key push[] = {{.time = 0}, {.time = 0.4, .translate = {0, 0.25, 0}}};
    stage s = stage_open(in_air());
    tela_collider_def ball = sphere_at(xyz(0.01, -0.09, 0.02), 0.08);
    ball.animation = KEYS(push);
    add_collider(&s, ball);
    tela_fabric fabric = preset_fabric("cotton");
    fabric.tear[0] = fabric.tear[1] = STRENGTH;
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.fabric = &fabric;
    def.detail_levels = 1;
    add_cloth(&s, grid_mesh(0.4, 0.4, 9, 9), def);
    add_pin(&s, pin_at_x(&s, 0, -0.2));
    add_pin(&s, pin_at_x(&s, 0, 0.2));
    return s;
}

TEST(a_ball_goes_through_without_a_crossing_and_a_restore_goes_on_alike)
{
    stage s = ball_and_sheet(), other = ball_and_sheet();
    advance_clear(&s, 4);
    const tela_mesh mesh = read_cloth(&s, 0).mesh;
    assert_above(mesh.vertex_count, 81);
    copy_state(&s, &other);
    advance_clear(&s, 16);
    advance(&other, 16);
    assert_same_bytes(&s, &other);
    assert_below(cloth_bounds(&s, 0).high.y, 0.05);
    stage_close(&s);
    stage_close(&other);
}

// Air that swells at one temperature from A + p to the atmosphere's A has V ((A + p) ln(1 + p / A)
// - p) to give.
TEST(a_balloon_that_tears_gets_no_more_energy_than_its_air_had)
{
    const double atmosphere = 101325, radius = 0.2, volume = 4 * M_PI / 3 * pow(radius, 3);
    for (int doublings = 0; doublings < 3; doublings++) {
        const double pressure = 8000 << doublings;
        stage s = stage_open(weightless());
        tela_fabric fabric = preset_fabric("cotton");
        fabric.tear[0] = fabric.tear[1] = STRENGTH;
        tela_cloth_def def = cotton_at(xyz(0, 0, 0));
        def.fabric = &fabric;
        def.pressure = pressure;
        def.sealed = true;
        add_cloth(&s, sphere_mesh(radius, 8, 12), def);
        const double held =
            volume * ((atmosphere + pressure) * log1p(pressure / atmosphere) - pressure);
        for (int frame = 0; frame < 4; frame++) {
            advance(&s, 1);
            assert_below(frame_stats(&s).kinetic + frame_stats(&s).elastic, held);
        }
        assert_above(frame_stats(&s).particles, 7 * 12 + 2);
        assert_below(frame_stats(&s).elastic, 0.01 * held);
        stage_close(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strip_tears_in_two_at_its_strength_and_along_the_other_thread),
        cmocka_unit_test(a_jerk_leaves_no_shreds),
        cmocka_unit_test(a_notch_weakens_it_alike_on_any_mesh),
        cmocka_unit_test(detail_gathers_along_a_tear_and_the_given_vertices_stay_first),
        cmocka_unit_test(mass_and_momentum_are_kept),
        cmocka_unit_test(a_ball_goes_through_without_a_crossing_and_a_restore_goes_on_alike),
        cmocka_unit_test(a_balloon_that_tears_gets_no_more_energy_than_its_air_had),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
