// Threads that stiffen, the strain limit, and hysteresis, in whole simulations.
#include "tests/support/measures.h"

// At a height y above the hem, e + e^2 / e0 = rho g y / k.
TEST(a_hanging_strip_stretches_by_the_law_of_its_threads)
{
    tela_fabric fabric = preset_fabric("cotton");
    fabric.material.stretch[0] = 100;
    fabric.material.damping = 0.05;
    fabric.stiffening[0] = 0.005;
    tela_settings settings = weightless();
    settings.gravity[0] = 4 * GRAVITY;
    stage s = stage_open(settings);
    add_pin(&s,
            pin_at_x(&s, add_fabric(&s, grid_mesh(1, 0.2, 41, 3), &fabric, xyz(0, 0, 0)), -0.5));
    advance(&s, 3 * FPS);
    const double top = 4 * 0.15 * settings.gravity[0] / (100 * 0.005);
    const double expected = 0.005 / 2 * ((pow(1 + top, 1.5) - 1) / (1.5 * top) - 1);
    assert_relative(displacement(&s, 0, 2 * 41 - 1).x, expected, 0.002);
    stage_close(&s);
}

// Of a square of 1 m that swings from two corners in a vacuum. Its energy may not rise.
static double peak_strain_in_swing(tela_fabric fabric, uint32_t side, double weights, int frames)
{
    tela_settings settings = in_vacuum();
    settings.self_contact = false;
    settings.gravity[1] *= weights;
    stage s = stage_open(settings);
    add_fabric(&s, grid_mesh(1, 1, side, side), &fabric, xyz(0, 0, 0));
    for (int k = -1; k <= 1; k += 2)
        add_pin(&s, pin_box(&s, 0, xyz(0.5 * k, 0, -0.5), xyz(0.5 * k, 0, -0.5)));
    double peak = 0;
    for (int frame = 0; frame < frames; frame++) {
        advance(&s, 1);
        peak = max_d(peak, frame_stats(&s).peak_strain);
        assert_below(total_energy(&s), 0.01 * s.cloths[0].mass * weights * GRAVITY / 2);
        assert_int_equal(frame_stats(&s).steps_not_converged, 0);
    }
    stage_close(&s);
    return peak;
}

TEST(swinging_cotton_stretches_by_under_5_percent)
{
    assert_below(peak_strain_in_swing(preset_fabric("cotton"), 20, 1, FPS), 0.05);
    skip_if_quick();
    assert_below(peak_strain_in_swing(preset_fabric("cotton"), 45, 1, 2 * FPS), 0.05);
    assert_below(peak_strain_in_swing(preset_fabric("cotton"), 128, 1, 22), 0.05);
}

TEST(a_strain_limit_holds_under_four_times_the_weight)
{
    tela_fabric jersey = preset_fabric("jersey"), cotton = preset_fabric("cotton");
    jersey.strain_limit = 0.1;
    assert_near(peak_strain_in_swing(jersey, 16, 4, 15), 0.1075, 0.0175);
    skip_if_quick();
    cotton.strain_limit = 0.02;
    assert_below(peak_strain_in_swing(cotton, 45, 4, FPS), 0.025);
    cotton.stiffening[0] = cotton.stiffening[1] = 0;
    assert_below(peak_strain_in_swing(cotton, 32, 4, FPS), 0.025);
}

// A band that is shrunk starts far beyond the limit.
TEST(a_shrunk_band_gathers_cloth_that_has_a_strain_limit)
{
    skip_if_quick();
    tela_fabric cotton = preset_fabric("cotton");
    cotton.strain_limit = 0.02;
    stage s = stage_open(weightless());
    add_fabric(&s, grid_mesh(1, 1, 17, 17), &cotton, xyz(0, 0, 0));
    uint32_t band[2 * 16];
    for (uint32_t k = 0; k < COUNT_OF(band); k++)
        band[k] = 8 * COUNT_OF(band) + k;
    tela_region_def region = tela_default_region_def();
    region.triangles = band;
    region.triangle_count = COUNT_OF(band);
    region.fabric = &cotton;
    region.shrink = 0.3;
    assert_ok(s.sim, tela_add_region(s.sim, &region));
    advance(&s, 3);
    assert_below(frame_stats(&s).peak_strain, 0.025);
    assert_relative(vec3_distance(position(&s, 0, 8 * 17 + 8), position(&s, 0, 8 * 17 + 9)),
                    0.7 / 16, 0.03);
    stage_close(&s);
}

// The box's corners then bear far more than the threads' first stiffness could press on them.
TEST(taut_cotton_bears_a_box_that_rises_under_it_in_whole_steps)
{
    skip_if_quick();
    const tela_key rise[] = {{.time = 0}, {.time = 1, .translate = {0, 0.2, 0}}};
    const tela_fabric cotton = preset_fabric("cotton");
    stage s = stage_open(in_air());
    add_fabric(&s, grid_mesh(1, 1, 33, 33), &cotton, xyz(0, 0.27, 0));
    add_pin(&s, pin_at_x(&s, 0, -0.5));
    add_pin(&s, pin_at_x(&s, 0, 0.5));
    tela_collider_def box = box_at(xyz(0, 0, 0), xyz(0.4, 0.4, 0.4));
    box.animation = KEYS(rise);
    add_collider(&s, box);
    uint32_t steps = 0;
    for (int frame = 0; frame < 40; frame++) {
        advance(&s, 1);
        steps += frame_stats(&s).steps;
        assert_int_equal(frame_stats(&s).steps_not_converged, 0);
    }
    assert_above(frame_stats(&s).peak_strain, 0.04);
    assert_below(steps, 6 * 40);
    stage_close(&s);
}

// A weightless strip of 5 cm, clamped at one end. The other is lifted by 1 cm, lowered and let go.
static stage lifted_strip(double hysteresis, uint32_t levels)
{
    static const tela_key lift[] = {{.time = 0},
                                    {.time = 1, .translate = {-0.0012, 0.01, 0}},
                                    {.time = 2.2, .translate = {0, 0.003, 0}}};
    tela_fabric fabric = preset_fabric("denim");
    fabric.hysteresis = hysteresis;
    fabric.material.damping = 0.05;
    stage s = stage_open(weightless());
    tela_cloth_def def = cotton_at(xyz(0.025, 0, 0));
    def.fabric = &fabric;
    def.detail_levels = levels;
    add_cloth(&s, grid_mesh(0.055, 0.02, 12, 5), def);
    add_pin(&s, pin_box(&s, 0, xyz(-1, 0, -1), xyz(0.003, 0, 1)));
    tela_pin_def tip = pin_at_x(&s, 0, 0.0525);
    tip.animation = KEYS(lift);
    tip.stiffness = 1;
    tip.release = 2.2;
    add_pin(&s, tip);
    return s;
}

TEST(a_bent_strip_keeps_a_share_of_its_bend)
{
    for (int tenths = 0; tenths <= 4; tenths += 2) {
        stage s = lifted_strip(tenths / 10.0, 0);
        advance(&s, FPS);
        const double lifted = position(&s, 0, 35).y, eta = tenths / 20.0;
        advance(&s, 3 * FPS);
        assert_below(top_speed(&s), 1e-4);
        assert_near(position(&s, 0, 35).y / lifted, eta / (1 - eta), 0.02);
        stage_close(&s);
    }
}

TEST(what_friction_holds_is_saved_and_outlasts_new_detail)
{
    stage s = lifted_strip(0.4, 6), restored = lifted_strip(0.4, 6);
    advance(&s, FPS + 5);
    assert_true(frame_stats(&s).particles > 60);
    tela_checkpoint saved = TELA_SIZED(saved);
    assert_ok(s.sim, tela_save(s.sim, &saved));
    advance(&restored, 0);
    assert_ok(restored.sim, tela_restore(restored.sim, saved.bytes, saved.byte_count));
    advance(&s, 2 * FPS);
    advance(&restored, 2 * FPS);
    assert_same_bytes(&s, &restored);
    assert_near(position(&s, 0, 35).y, 0.0025, 0.0007);
    stage_close(&s);
    stage_close(&restored);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hanging_strip_stretches_by_the_law_of_its_threads),
        cmocka_unit_test(swinging_cotton_stretches_by_under_5_percent),
        cmocka_unit_test(a_strain_limit_holds_under_four_times_the_weight),
        cmocka_unit_test(a_shrunk_band_gathers_cloth_that_has_a_strain_limit),
        cmocka_unit_test(taut_cotton_bears_a_box_that_rises_under_it_in_whole_steps),
        cmocka_unit_test(a_bent_strip_keeps_a_share_of_its_bend),
        cmocka_unit_test(what_friction_holds_is_saved_and_outlasts_new_detail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
