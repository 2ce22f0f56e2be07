// Sealed cloth: Boyle's law, with the atmosphere outside.
#include "tests/support/judge.h"

#define ATMOSPHERE 101325

static double volume_of(stage *s, tela_id cloth)
{
    const tela_mesh mesh = read_cloth(s, cloth).mesh;
    double volume = 0;
    for (uint32_t face = 0; face < mesh.triangle_count; face++)
        volume += vec3_dot(mesh_face_area(&mesh, face), mesh_corner(&mesh, face, 0)) / 3;
    return volume;
}

static tela_cloth_def sealed_at(vec3 place, double pressure)
{
    tela_cloth_def def = cotton_at(place);
    def.pressure = pressure;
    def.sealed = true;
    return def;
}

// The skin holds back under a hundredth of the pressure, so the rest goes into volume.
TEST(a_soft_ball_swells_as_the_gas_law_has_it)
{
    static const double pressures[] = {2000, 10000};
    for (size_t k = 0; k < 2 * COUNT_OF(pressures); k++) {
        stage s = stage_open(weightless());
        test_mesh mesh = sphere_mesh(0.3, 8, 12);
        const double facing = k % 2 ? -1 : 1;
        for (size_t n = 0; n < mesh.positions.count; n++)
            mesh.positions.items[n].x *= facing;
        tela_cloth_def def = sealed_at(xyz(1, 2, 3), facing * pressures[k / 2]);
        def.material.stretch[0] = def.material.stretch[1] = def.material.shear = 20;
        add_cloth(&s, mesh, def);
        const double first = volume_of(&s, 0);
        advance(&s, 10);
        assert_relative(volume_of(&s, 0) / first - 1, pressures[k / 2] / ATMOSPHERE, 0.01);
        stage_close(&s);
    }
}

// A pinned box whose lid is pushed in is a piston.
TEST(a_piston_feels_the_pressure_that_its_stroke_makes)
{
    static const tela_key push[] = {{.time = 0}, {.time = 0.2, .translate = {0, -0.04, 0}}};
    tela_settings settings = weightless();
    settings.measure_loads = true;
    stage s = stage_open(settings);
    tela_cloth_def def = sealed_at(xyz(0, 0, 0), 500);
    def.material.stretch[0] = def.material.stretch[1] = def.material.shear = 1;
    add_cloth(&s, cube_mesh(0.2), def);
    add_pin(&s, pin_all(&s, 0));
    tela_pin_def lid = pin_box(&s, 0, xyz(-1, 0, -1), xyz(1, 1, 1));
    lid.animation = KEYS(push);
    add_pin(&s, lid);
    advance(&s, 10);
    tela_load load = TELA_SIZED(load);
    assert_ok(s.sim, tela_read_pin_load(s.sim, 1, &load));
    assert_relative(load.force[1] / 0.04, (ATMOSPHERE + 500) / 0.8 - ATMOSPHERE, 1e-3);
    stage_close(&s);
}

static tela_id add_cushion(stage *s, double height, uint32_t levels)
{
    test_mesh mesh = sphere_mesh(0.25, 10, 16);
    for (size_t n = 0; n < mesh.positions.count; n++)
        mesh.positions.items[n].y *= 0.5;
    tela_cloth_def def = sealed_at(xyz(0, height, 0), 30);
    def.detail_levels = levels;
    return add_cloth(s, mesh, def);
}

// The two of a stack are in one island, and push on each other's air.
TEST(cushions_keep_their_volume_under_a_ball)
{
    skip_if_quick();
    static const tela_key press[] = {{.time = 0}, {.time = 0.5, .translate = {0, -0.13, 0}}};
    for (uint32_t kind = 0; kind < 3; kind++) {
        const uint32_t count = kind == 2 ? 2 : 1;
        stage s = stage_open(in_air());
        add_collider(&s, ground());
        tela_collider_def ball = sphere_at(xyz(0, 0.26 * count + 0.15, 0), 0.15);
        ball.animation = KEYS(press);
        add_collider(&s, ball);
        for (uint32_t k = 0; k < count; k++)
            add_cushion(&s, 0.127 + 0.255 * k, kind == 1);
        const double first = volume_of(&s, 0);
        for (int frame = 0; frame < 20; frame++) {
            advance_clear(&s, 1);
            for (tela_id k = 0; k < count; k++)
                assert_relative(volume_of(&s, k), first, 0.01);
            assert_int_equal(frame_stats(&s).steps_not_converged, 0);
        }
        assert_below(frame_stats(&s).steps, 8);
        stage_close(&s);
    }
}

TEST(an_opening_is_capped_and_gives_no_thrust)
{
    stage s = stage_open(weightless());
    tela_cloth_def def = sealed_at(xyz(0, 0, 0), 2000);
    def.material.stretch[0] = def.material.stretch[1] = def.material.shear = 20;
    add_cloth(&s, bowl_mesh(0.3, 4, 12), def);
    advance(&s, 10);
    assert_above(edge_strain(&s).stretch, 0.002);
    assert_vec3_near(mean_velocity(&s, 0), xyz(0, 0, 0), 1e-4);
    stage_close(&s);
}

TEST(it_is_sealed_once_it_has_settled_and_stays_so_through_a_restore)
{
    tela_settings settings = weightless();
    settings.settle = 0.5;
    stage both[2] = {stage_open(settings), stage_open(settings)};
    add_cushion(&both[0], 0, 0);
    add_cushion(&both[1], 0, 0);
    const double given = volume_of(&both[0], 0);
    advance(&both[0], FPS / 2);
    const double filled = volume_of(&both[0], 0);
    assert_above(filled, 1.03 * given);
    advance(&both[0], 3);
    copy_state(&both[0], &both[1]);
    for (int k = 0; k < 2; k++)
        advance(&both[k], 3);
    assert_relative(volume_of(&both[0], 0), filled, 1e-3);
    assert_same_bytes(&both[0], &both[1]);
    stage_close(&both[0]);
    stage_close(&both[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_soft_ball_swells_as_the_gas_law_has_it),
        cmocka_unit_test(a_piston_feels_the_pressure_that_its_stroke_makes),
        cmocka_unit_test(cushions_keep_their_volume_under_a_ball),
        cmocka_unit_test(an_opening_is_capped_and_gives_no_thrust),
        cmocka_unit_test(it_is_sealed_once_it_has_settled_and_stays_so_through_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
