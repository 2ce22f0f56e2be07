// Patterns, regions, pressure and the lead-in.
#include "tests/support/judge.h"

// Along the first row and column of a grid of 7 by 7, however it has turned.
static vec3 size_of(stage *s)
{
    return xyz(vec3_distance(position(s, 0, 0), position(s, 0, 6)), 0,
               vec3_distance(position(s, 0, 0), position(s, 0, 42)));
}

// Of the faces of a cloth whose corners were all placed below some X.
static void add_region_below(stage *s, double x, tela_material material, double shrink)
{
    const tela_mesh *mesh = &s->cloths[0].rest;
    uint32_t *faces = POOL_NEW(&s->memory, uint32_t, mesh->triangle_count);
    assert_non_null(faces);
    tela_region_def def = {
        .size = sizeof def, .triangles = faces, .material = material, .shrink = shrink};
    for (uint32_t f = 0; f < mesh->triangle_count; f++)
        if (mesh_corner(mesh, f, 0).x < x && mesh_corner(mesh, f, 1).x < x &&
            mesh_corner(mesh, f, 2).x < x)
            faces[def.triangle_count++] = f;
    assert_ok(s->sim, tela_add_region(s->sim, &def));
}

static double mass_of(stage *s)
{
    tela_cloth_info info = TELA_SIZED(info);
    assert_ok(s->sim, tela_get_cloth_info(s->sim, 0, &info));
    return info.mass;
}

// p R (1 - nu) / (2 k), with nu = 0, so the shear modulus is k / 2.
TEST(a_sphere_under_pressure_grows_as_it_should)
{
    stage s = stage_open(weightless());
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.material.shear = 500;
    def.pressure = 10;
    add_cloth(&s, sphere_mesh(0.5, 24, 48), def);
    advance(&s, 20);
    double growth = 0;
    const staged_cloth *c = &s.cloths[0];
    for (uint32_t v = 0; v < c->rest.vertex_count; v++)
        growth += c->masses[v] / c->mass * (vec3_length(position(&s, 0, v)) - 0.5);
    print_message("it grew by %.4f mm\n", 1e3 * growth);
    assert_relative(growth, 1.25e-3, 0.003);
    assert_vec3_near(centre_of_mass(&s, 0), xyz(0, 0, 0), 1e-6);
    stage_close(&s);
}

// The mesh is a square of 1 m^2; its UVs are 6 by 4, and mirrored if `sign` is negative.
static stage distorted_sheet(double sign, double pattern_scale)
{
    stage s = stage_open(weightless());
    test_mesh mesh = grid_mesh(1, 1, 7, 7);
    for (size_t v = 0; v < mesh.positions.count; v++) {
        mesh.uvs.items[2 * v] *= 6 * sign;
        mesh.uvs.items[2 * v + 1] *= 4;
    }
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.rest = TELA_REST_PATTERN;
    def.pattern_scale = pattern_scale;
    add_cloth(&s, mesh, def);
    advance(&s, 2 * FPS);
    return s;
}

TEST(cloth_takes_the_shape_of_its_pattern_at_the_area_of_its_mesh)
{
    for (int sign = -1; sign < 2; sign += 2) {
        stage s = distorted_sheet(sign, 0);
        assert_vec3_near(size_of(&s), xyz(sqrt(1.5), 0, 1 / sqrt(1.5)), 2e-3);
        assert_relative(mass_of(&s), 0.15, 1e-12);
        stage_close(&s);
    }
}

TEST(the_scale_of_a_pattern_is_in_metres_a_unit)
{
    stage s = distorted_sheet(1, 0.2);
    assert_vec3_near(size_of(&s), xyz(1.2, 0, 0.8), 2e-3);
    assert_relative(mass_of(&s), 0.15 * 1.2 * 0.8, 1e-12);
    stage_close(&s);
}

TEST(a_fold_opens_in_a_pattern_and_stays_in_a_shape)
{
    for (tela_rest rest = TELA_REST_SHAPE; rest <= TELA_REST_PATTERN; rest++) {
        stage s = stage_open(weightless());
        test_mesh mesh = grid_mesh(0.1, 0.1, 7, 7);
        for (size_t v = 0; v < mesh.positions.count; v++) {
            vec3 *p = &mesh.positions.items[v];
            *p = xyz(0.8 * p->x, 0.6 * fabs(p->x), p->z);
        }
        tela_cloth_def def = cotton_at(xyz(0, 0, 0));
        def.rest = rest;
        def.detail_levels = 1;
        tela_preset("leather", &def.material);
        add_cloth(&s, mesh, def);
        advance(&s, 60);
        assert_near(size_of(&s).x, rest == TELA_REST_SHAPE ? 0.08 : 0.1, 2e-6);
        stage_close(&s);
    }
}

TEST(a_region_shrinks_and_keeps_its_mass)
{
    stage s = stage_open(weightless());
    const tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    add_cloth(&s, grid_mesh(1, 1, 7, 7), def);
    add_region_below(&s, INFINITY, def.material, 0.1);
    advance(&s, 20);
    assert_vec3_near(size_of(&s), xyz(0.9, 0, 0.9), 3e-4);
    assert_relative(mass_of(&s), 0.15, 1e-12);
    stage_close(&s);
}

// A strip hangs from x = 0.5. Its lower half has twice the density and half the stiffness.
TEST(a_region_has_its_own_weight_and_stiffness)
{
    tela_settings settings = in_vacuum();
    vec3_store(settings.gravity, xyz(-GRAVITY, 0, 0));
    stage s = stage_open(settings);
    const tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    add_cloth(&s, grid_mesh(1, 0.2, 21, 5), def);
    add_pin(&s, pin_at_x(&s, 0, 0.5));
    tela_material lower = def.material;
    lower.density = 0.3;
    lower.stretch[0] = 500;
    add_region_below(&s, 0.01, lower, 0);
    advance(&s, 45);
    const double extension = GRAVITY * (0.3 / 8 / 500 + (0.3 / 4 + 0.15 / 8) / 1000);
    assert_relative(-displacement(&s, 0, 2 * 21).x, extension, 2e-4);
    assert_relative(mass_of(&s), 0.1 * (0.15 + 0.3), 1e-12);
    stage_close(&s);
}

TEST(a_region_has_its_own_thickness)
{
    for (int on_mesh = 0; on_mesh < 2; on_mesh++) {
        stage s = stage_open(in_air());
        const tela_cloth_def def = cotton_at(xyz(0, 0.01, 0));
        add_cloth(&s, grid_mesh(1, 0.2, 11, 3), def);
        tela_material thick = def.material;
        thick.thickness = 0.01;
        add_region_below(&s, 0.01, thick, 0);
        add_collider(&s, on_mesh ? mesh_at(&s, grid_mesh(3, 3, 2, 2), xyz(0, 0, 0)) : ground());
        advance(&s, 30);
        assert_relative(position(&s, 0, 11 + 1).y, 0.005, 0.15);
        assert_relative(position(&s, 0, 11 + 9).y, 0.001, 0.15);
        stage_close(&s);
    }
}

TEST(cloth_settles_before_time_0_while_keys_and_its_velocity_wait)
{
    const tela_key keys[] = {{.time = 0}, {.time = 1, .translate = {0, 3, 0}}};
    tela_settings settings = in_vacuum();
    settings.settle = 0.5;
    stage s = stage_open(settings);
    tela_cloth_def thrown = cotton_at(xyz(0, 0, 0));
    thrown.velocity[0] = 3;
    add_cloth(&s, grid_mesh(1, 1, 3, 3), thrown);
    add_cloth(&s, grid_mesh(1, 1, 3, 3), cotton_at(xyz(0, 1, 0)));
    tela_pin_def held = pin_all(&s, 1);
    held.animation = KEYS(keys);
    add_pin(&s, held);

    advance(&s, 0);
    assert_int_equal(frame_stats(&s).lead_in, 15); // there are no seams to sew
    advance(&s, 15);
    assert_int_equal(frame_stats(&s).lead_in + frame_stats(&s).frame, 0);
    assert_vec3_near(displacement(&s, 0, 4), xyz(0, -GRAVITY * 0.5 * 0.5 / 2, 0), 5e-6);
    assert_vec3_near(displacement(&s, 1, 4), xyz(0, 0, 0), 1e-12);
    advance(&s, 1);
    assert_int_equal(frame_stats(&s).frame, 1);
    assert_near(displacement(&s, 0, 4).x, 0.1, 1e-6);
    assert_near(displacement(&s, 1, 4).y, 0.1, 1e-9);
    stage_close(&s);
}

static void assert_refused(stage *s, tela_status status, const char *message)
{
    assert_int_equal(status, TELA_INVALID);
    assert_string_equal(tela_message(s->sim), message);
}

TEST(what_cannot_be_a_garment_is_refused)
{
    stage s = stage_open(in_air());
    test_mesh mesh = cube_mesh(1);
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.mesh = mesh_view(&mesh);
    def.rest = TELA_REST_PATTERN;
    assert_refused(&s, tela_add_cloth(s.sim, &def, NULL),
                   "a pattern is taken from the UVs, and the mesh has none");
    def.rest = TELA_REST_SHAPE;
    def.seams = (const uint32_t[]){0, 1, 2, 8};
    def.seam_count = 2;
    assert_refused(&s, tela_add_cloth(s.sim, &def, NULL), "seam 1 has vertex 8 of only 8");
    add_cloth(&s, mesh, cotton_at(xyz(0, 0, 0)));

    tela_region_def region = tela_default_region_def();
    region.triangles = (const uint32_t[]){11, 12};
    region.triangle_count = 2;
    assert_refused(&s, tela_add_region(s.sim, &region), "the region has triangle 12 of only 12");
    region.triangle_count = 1;
    region.shrink = 1;
    assert_refused(&s, tela_add_region(s.sim, &region), "shrink must be below 1, not 1");
    stage_close(&s);
}

// It sags as a cantilever of the soft part's length does, by density g L^4 / (8 B).
TEST(a_strip_with_a_far_stiffer_root_bends_from_there_and_rests)
{
    const double length = 0.05;
    stage s = stage_open(in_air());
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.material = (tela_material){.density = 0.7,
                                   .stretch = {1e5, 1e5},
                                   .shear = 5e4,
                                   .bend = {0.02, 0.02},
                                   .damping = 0.1,
                                   .thickness = 0.001};
    def.fabric = NULL;
    const tela_id strip = add_cloth(&s, grid_mesh(2 * length, 0.02, 21, 11), def);
    def.material.bend[0] = def.material.bend[1] = 200;
    add_region_below(&s, 1e-6, def.material, 0);
    add_pin(&s, pin_at_x(&s, strip, -length));
    add_pin(&s, pin_at_x(&s, strip, -0.9 * length));
    advance(&s, FPS);
    for (int half = 0; half < 4; half++) {
        advance(&s, FPS / 2);
        assert_relative(-position(&s, 0, 5 * 21 + 20).y,
                        0.7 * GRAVITY * pow(length, 4) / (8 * 0.02), 0.03);
    }
    stage_close(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_under_pressure_grows_as_it_should),
        cmocka_unit_test(cloth_takes_the_shape_of_its_pattern_at_the_area_of_its_mesh),
        cmocka_unit_test(the_scale_of_a_pattern_is_in_metres_a_unit),
        cmocka_unit_test(a_fold_opens_in_a_pattern_and_stays_in_a_shape),
        cmocka_unit_test(a_region_shrinks_and_keeps_its_mass),
        cmocka_unit_test(a_region_has_its_own_weight_and_stiffness),
        cmocka_unit_test(a_strip_with_a_far_stiffer_root_bends_from_there_and_rests),
        cmocka_unit_test(a_region_has_its_own_thickness),
        cmocka_unit_test(cloth_settles_before_time_0_while_keys_and_its_velocity_wait),
        cmocka_unit_test(what_cannot_be_a_garment_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
