// The choice of step, what happens when no step will do, and the work that a step takes.
#include "tests/support/measures.h"

static uint32_t most_steps_a_frame(stage *s, uint32_t frames)
{
    uint32_t most = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        advance(s, 1);
        const uint32_t steps = frame_stats(s).steps;
        most = steps > most ? steps : most;
    }
    return most;
}

// The sheet reaches the sphere in its tenth frame, at 8 m/s.
TEST(steps_shorten_on_impact_and_grow_again)
{
    skip_if_quick();
    stage s = stage_open(in_vacuum());
    add_collider(&s, sphere_at(xyz(0, 0, 0), 0.2));
    add_collider(&s, ground());
    tela_cloth_def def = cotton_at(xyz(0.01, 2.3, 0.02));
    def.velocity[1] = -5;
    add_cloth(&s, grid_mesh(0.8, 0.8, 20, 20), def);
    advance(&s, 4);
    const uint32_t in_flight = most_steps_a_frame(&s, 3);
    const uint32_t on_impact = most_steps_a_frame(&s, 8);
    advance(&s, 3 * FPS);
    const uint32_t at_rest = most_steps_a_frame(&s, 3);
    assert_above(on_impact, in_flight + 1);
    assert_below(at_rest, in_flight);
    stage_close(&s);
}

TEST(frames_keep_time_and_take_at_least_the_steps_asked_for)
{
    tela_settings settings = in_air();
    settings.fps = 24;
    settings.substeps = 13;
    stage s = stage_open(settings);
    add_cloth(&s, grid_mesh(1, 1, 4, 4), cotton_at(xyz(0, 0, 0)));
    for (uint32_t frame = 1; frame <= 6; frame++) {
        advance(&s, 1);
        const tela_frame_stats stats = frame_stats(&s);
        assert_int_equal(stats.frame, frame);
        assert_near(stats.time, frame / 24.0, 1e-12);
        assert_above(stats.steps, 13);
        assert_int_equal(stats.particles, 16);
        assert_int_equal(stats.triangles, 18);
    }
    stage_close(&s);
}

TEST(a_hopeless_scene_diverges_and_keeps_its_last_good_step)
{
    tela_settings settings = in_air();
    settings.gravity[1] = -1e14;
    stage s = stage_open(settings);
    const tela_id sheet = add_cloth(&s, grid_mesh(1, 1, 4, 4), cotton_at(xyz(0, 0, 0)));
    add_pin(&s, pin_at_x(&s, sheet, -0.5));
    advance(&s, 0);
    assert_int_equal(tela_advance(s.sim), TELA_DIVERGED);
    assert_string_not_equal(tela_message(s.sim), "");
    const bounds kept = cloth_bounds(&s, sheet);
    assert_vec3_near(kept.low, xyz(-0.5, 0, -0.5), 0);
    assert_vec3_near(kept.high, xyz(0.5, 0, 0.5), 0);
    stage_close(&s);
}

static stage open_hang(tela_settings settings, uint32_t side)
{
    settings.self_contact = false;
    stage s = stage_open(settings);
    const tela_id sheet = add_cloth(&s, grid_mesh(1, 1, side, side), cotton_at(xyz(0, 1.5, 0)));
    add_pin(&s, pin_box(&s, sheet, xyz(-1, 1, -1), xyz(-0.499, 2, -0.499)));
    add_pin(&s, pin_box(&s, sheet, xyz(0.499, 1, -1), xyz(1, 2, -0.499)));
    return s;
}

static stage hang_at_frame_12(tela_settings settings)
{
    stage s = open_hang(settings, 64);
    advance(&s, 12);
    return s;
}

// Long steps and a loose tolerance both look like slow motion.
TEST(the_default_steps_and_tolerance_follow_a_fine_run)
{
    skip_if_quick();
    tela_settings settings = in_vacuum();
    settings.substeps = 32;
    settings.precision = TELA_DOUBLE;
    settings.tolerance = 0.001;
    stage fine = hang_at_frame_12(settings);
    for (int variant = 0; variant < 3; variant++) {
        settings = in_vacuum();
        settings.preconditioner =
            variant == 1 ? TELA_PRECONDITIONER_JACOBI : TELA_PRECONDITIONER_AUTO;
        settings.warm_start = variant == 2 ? TELA_ON : TELA_AUTO;
        stage quick = hang_at_frame_12(settings);
        const tela_mesh a = read_cloth(&fine, 0).mesh, b = read_cloth(&quick, 0).mesh;
        double squares = 0;
        for (uint32_t v = 0; v < a.vertex_count; v++)
            squares += pow(vec3_distance(mesh_vertex(&a, v), mesh_vertex(&b, v)), 2);
        assert_below(sqrt(squares / a.vertex_count), 0.012);
        stage_close(&quick);
    }
    stage_close(&fine);
}

// ---- Iterations --------------------------------------------------------------------------------

static double iterations_a_step(stage *s, uint32_t frames)
{
    double iterations = 0, steps = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        advance(s, 1);
        iterations += frame_stats(s).cg_iterations;
        steps += frame_stats(s).steps;
    }
    return iterations / steps;
}

TEST(iterations_grow_by_under_half_from_ten_thousand_particles_to_ten_times_that)
{
    skip_if_quick();
    stage small = open_hang(in_air(), 100), large = open_hang(in_air(), 316);
    const double few = iterations_a_step(&small, 15), many = iterations_a_step(&large, 15);
    print_message("%.1f and %.1f iterations a step\n", few, many);
    assert_below(few, on_device() ? 12 : 9); // each for its own preconditioner
    assert_below(many, 1.5 * few);
    stage_close(&small);
    stage_close(&large);
}

TEST(a_drape_takes_few_iterations_and_almost_none_at_rest)
{
    skip_if_quick();
    stage s = stage_open(in_air());
    add_collider(&s, sphere_at(xyz(0, 0, 0), 0.25));
    add_collider(&s, ground());
    add_cloth(&s, grid_mesh(1, 1, 40, 40), cotton_at(xyz(0, 0.35, 0)));
    const double landing = iterations_a_step(&s, FPS);
    for (int second = 0; second < 20 && top_speed(&s) > 2e-4; second++)
        advance(&s, FPS);
    print_message("at rest after %.0f s\n", frame_stats(&s).time);
    const double resting = iterations_a_step(&s, FPS);
    print_message("%.1f and %.1f iterations a step\n", landing, resting);
    assert_below(landing, 45);
    assert_below(resting, 3);
    stage_close(&s);
}

// A fold may still slip in any one second. A contact that comes and goes would spoil them all.
TEST(drapes_of_other_sizes_rest_in_one_iteration_a_step)
{
    skip_if_quick();
    for (uint32_t side = 36; side <= 45; side += 3) {
        stage s = stage_open(in_air());
        add_collider(&s, sphere_at(xyz(0, 0, 0), 0.25));
        add_collider(&s, ground());
        add_cloth(&s, grid_mesh(1, 1, side, side), cotton_at(xyz(0, 0.35, 0)));
        double least = INFINITY;
        for (int second = 0; second < 20 && least > 1; second++)
            least = fmin(least, iterations_a_step(&s, FPS));
        assert_below(least, 1.5);
        stage_close(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_steps_and_tolerance_follow_a_fine_run),
        cmocka_unit_test(steps_shorten_on_impact_and_grow_again),
        cmocka_unit_test(frames_keep_time_and_take_at_least_the_steps_asked_for),
        cmocka_unit_test(a_hopeless_scene_diverges_and_keeps_its_last_good_step),
        cmocka_unit_test(
            iterations_grow_by_under_half_from_ten_thousand_particles_to_ten_times_that),
        cmocka_unit_test(a_drape_takes_few_iterations_and_almost_none_at_rest),
        cmocka_unit_test(drapes_of_other_sizes_rest_in_one_iteration_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
