// Colliders that cloth cannot keep clear of: they are reported, stay calm, and recover.
#include "tests/support/judge.h"

static const double CALM = 0.4; // m/s; twice the speed at which overlaps are pushed out

static void advance_calmly(stage *s, uint32_t frames, double speed_limit)
{
    for (uint32_t frame = 0; frame < frames; frame++) {
        advance(s, 1);
        assert_below(top_speed(s), speed_limit);
    }
}

// Returns the most crossings of any frame.
static uint32_t advance_pinched(stage *s, uint32_t frames, double speed_limit)
{
    uint32_t most = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        advance_calmly(s, 1, speed_limit);
        const tela_frame_stats stats = frame_stats(s);
        assert_int_equal(stats.forced_crossings, stats.crossings);
        assert_int_equal(stats.passed_through, 0);
        most = stats.crossings > most ? stats.crossings : most;
    }
    return most;
}

// The ball's top is at the origin, 5 mm above the sheet.
static void assert_overlap_is_pushed_out(stage *s, tela_collider_def ball)
{
    add_collider(s, ball);
    const tela_id sheet = add_cloth(s, grid_mesh(0.3, 0.3, 13, 13), cotton_at(xyz(0, -0.005, 0)));
    advance(s, 0);
    assert_int_not_equal(frame_stats(s).crossings, 0);
    advance_calmly(s, FPS / 2, CALM);
    advance_clear(s, 5);
    assert_above(position(s, sheet, 13 * 13 / 2).y, 0);
}

TEST(a_shallow_overlap_with_a_sphere_is_pushed_out)
{
    stage s = stage_open(weightless());
    assert_overlap_is_pushed_out(&s, sphere_at(xyz(0, -0.25, 0), 0.25));
    stage_close(&s);
}

TEST(a_shallow_overlap_with_a_closed_mesh_is_pushed_out)
{
    stage s = stage_open(weightless());
    assert_overlap_is_pushed_out(&s, mesh_at(&s, sphere_mesh(0.25, 16, 32), xyz(0, -0.25, 0)));
    stage_close(&s);
}

// The band has to stretch to get over the ball's equator.
TEST(a_tight_band_is_pushed_out_of_a_mesh)
{
    enum { AROUND = 25, ACROSS = 7 };
    test_mesh band = grid_mesh(1, 0.18, AROUND, ACROSS);
    for (size_t v = 0; v < band.positions.count; v++) {
        const vec3 p = band.positions.items[v];
        band.positions.items[v] = xyz(0.148 * cos(2 * PI * p.x), p.z, 0.148 * sin(2 * PI * p.x));
    }
    stage s = stage_open(weightless());
    add_collider(&s, mesh_at(&s, sphere_mesh(0.15, 16, 32), xyz(0, 0, 0)));
    add_cloth(&s, band, cotton_at(xyz(0, 0, 0)));
    advance(&s, 0);
    assert_int_not_equal(frame_stats(&s).crossings, 0);
    advance_calmly(&s, FPS, CALM);
    advance_clear(&s, 2);
    stage_close(&s);
}

// A ball, 3 cm above the ground, sinks 1 cm into it at 0.1 m/s and returns.
static const tela_key press[] = {{.time = 0},
                                 {.time = 0.4, .translate = {0, -0.04, 0}},
                                 {.time = 0.6, .translate = {0, -0.04, 0}},
                                 {.time = 1}};

static void assert_pinch_recovers(stage *s, tela_collider_def ball)
{
    ball.animation = KEYS(press);
    add_collider(s, ball);
    add_collider(s, ground());
    const tela_id sheet = add_cloth(s, grid_mesh(0.4, 0.4, 13, 13), cotton_at(xyz(0, 0.001, 0)));
    assert_int_not_equal(advance_pinched(s, FPS + 10, CALM), 0);
    advance_clear(s, 5);
    assert_below(cloth_bounds(s, sheet).high.y, 0.002);
    assert_below(edge_strain(s).mean, 8e-4);
}

TEST(cloth_pinched_under_a_sphere_recovers)
{
    stage s = stage_open(in_air());
    assert_pinch_recovers(&s, sphere_at(xyz(0, 0.18, 0), 0.15));
    stage_close(&s);
}

TEST(cloth_pinched_under_a_mesh_recovers)
{
    skip_if_quick();
    stage s = stage_open(in_air());
    assert_pinch_recovers(&s, mesh_at(&s, sphere_mesh(0.15, 12, 24), xyz(0, 0.18, 0)));
    stage_close(&s);
}

// The wide one swallows the sheet whole, and so crosses none of its edges.
TEST(a_closed_mesh_leaves_the_cloth_that_it_has_pressed_on_the_floor)
{
    static const tela_key down_and_up[] = {{.time = 0},
                                           {.time = 0.3, .translate = {0, -0.0499, 0}},
                                           {.time = 0.6, .translate = {0, -0.0499, 0}},
                                           {.time = 0.9}};
    for (int wide = 0; wide < 2; wide++) {
        stage s = stage_open(in_air());
        add_collider(&s, ground());
        const double side = wide ? 0.5 : 0.08;
        tela_collider_def block = mesh_at(&s, cube_mesh(side), xyz(0, 0.05 + side / 2, 0));
        block.animation = KEYS(down_and_up);
        add_collider(&s, block);
        add_cloth(&s, grid_mesh(0.2, 0.2, 7, 7), cotton_at(xyz(0, 0.001, 0)));
        assert_int_not_equal(advance_pinched(&s, FPS, CALM), 0);
        advance_clear(&s, FPS / 2);
        assert_below(cloth_bounds(&s, 0).high.y, 0.002);
        stage_close(&s);
    }
}

TEST(a_press_on_layers_forces_crossings_and_they_recover)
{
    skip_if_quick();
    stage s = stage_open(in_air());
    tela_collider_def ball = sphere_at(xyz(0, 0.18, 0), 0.15);
    ball.animation = KEYS(press);
    add_collider(&s, ball);
    add_collider(&s, ground());
    for (uint32_t k = 0; k < 3; k++)
        add_cloth(&s, grid_mesh(0.25, 0.25, 11 - k, 11 - k),
                  cotton_at(xyz(0, 0.001 + 0.002 * k, 0)));
    assert_int_not_equal(advance_pinched(&s, FPS + 10, 5 * CALM), 0);
    advance_clear(&s, 5);
    for (tela_id k = 0; k < 3; k++)
        assert_near(centre_of_mass(&s, k).y, 0.001 + 0.002 * k, 3e-4);
    stage_close(&s);
}

// The slowest takes many frames, and the fastest one step.
TEST(a_plate_that_passes_through_is_reported_at_any_speed)
{
    for (int k = 0; k < 9; k++) {
        const double seconds = 1.3 / pow(6, k % 3);
        const tela_key sink[] = {{.time = 0}, {.time = seconds, .translate = {0, -0.1, 0}}};
        stage s = stage_open(in_air());
        const vec3 start = xyz(0, 0.05, 0);
        tela_collider_def plate = k < 3   ? box_at(start, xyz(0.5, 0.01, 0.5))
                                  : k < 6 ? mesh_at(&s, grid_mesh(0.5, 0.5, 2, 2), start)
                                          : mesh_at(&s, cube_mesh(0.06), start);
        plate.animation = KEYS(sink);
        add_collider(&s, ground());
        const tela_id id = add_collider(&s, plate);
        add_cloth(&s, grid_mesh(0.2, 0.2, 8, 8), cotton_at(xyz(0, 0.001, 0)));
        for (advance(&s, 0); !frame_stats(&s).passed_through; advance(&s, 1))
            assert_below(frame_stats(&s).time, seconds);
        assert_int_equal(frame_stats(&s).crossing_collider, id);
        stage_close(&s);
    }
}

// A ball, a rod or a box, 3 cm thick, that stands 1 cm over a sheet with cells of 3.75 cm.
static stage small_press(int kind, const tela_key *keys, uint32_t key_count, bool pinned)
{
    stage s = stage_open(in_air());
    const vec3 place = xyz(0.007, 0.025, 0.0185), half = xyz(0.1, 0, 0);
    tela_collider_def def =
        kind == 0   ? sphere_at(place, 0.015)
        : kind == 1 ? capsule_between(vec3_sub(place, half), vec3_add(place, half), 0.015)
                    : box_at(place, xyz(0.03, 0.03, 0.03));
    def.animation.keys = keys;
    def.animation.key_count = key_count;
    add_collider(&s, def);
    add_cloth(&s, grid_mesh(0.3, 0.3, 9, 9), cotton_at(xyz(0, 0.001, 0)));
    if (pinned)
        add_pin(&s, pin_all(&s, 0));
    else
        add_collider(&s, ground());
    return s;
}

TEST(a_ball_or_rod_that_passes_between_particles_is_reported)
{
    for (int k = 0; k < 8; k++) {
        const double seconds = k % 2 ? 0.02 : 0.3;
        const tela_key sink[] = {{.time = 0}, {.time = seconds, .translate = {0, -0.1, 0}}};
        stage s = small_press(k / 2 % 2, sink, COUNT_OF(sink), k / 4);
        for (advance(&s, 0); !frame_stats(&s).passed_through; advance(&s, 1))
            assert_below(frame_stats(&s).time, seconds);
        stage_close(&s);
    }
}

TEST(a_press_that_is_smaller_than_a_cell_forces_crossings_and_takes_no_cloth_along)
{
    static const tela_key keys[] = {{.time = 0},
                                    {.time = 0.3, .translate = {0, -0.013, 0}},
                                    {.time = 0.5, .translate = {0, -0.013, 0}},
                                    {.time = 1, .translate = {0, 0.03, 0}}};
    for (int kind = 0; kind < 3; kind++) {
        stage s = small_press(kind, keys, COUNT_OF(keys), false);
        assert_int_not_equal(advance_pinched(&s, FPS, 5 * CALM), 0);
        advance_clear(&s, FPS / 2);
        assert_below(cloth_bounds(&s, 0).high.y, 0.004);
        stage_close(&s);
    }
}

// Detail adds particles inside the box, and it leaves the rail while cloth still hangs in it.
TEST(a_box_that_goes_through_a_rail_leaves_the_cloth_on_it_unstretched)
{
    skip_if_quick();
    static const tela_key sink[] = {{.time = 0}, {.time = 0.6, .translate = {0, -0.65, 0}}};
    for (uint32_t levels = 0; levels <= 2; levels += 2) {
        stage s = stage_open(in_air());
        add_collider(&s, capsule_between(xyz(-0.25, 0, 0), xyz(0.25, 0, 0), 0.09));
        tela_collider_def box = box_at(xyz(0, 0.39, 0), xyz(0.8, 0.2, 0.8));
        box.animation = KEYS(sink);
        add_collider(&s, box);
        tela_cloth_def def = cotton_at(xyz(0.01, 0.18, 0.13));
        def.detail_levels = levels;
        add_cloth(&s, grid_mesh(0.69, 0.69, levels ? 14 : 27, levels ? 14 : 27), def);
        uint32_t steps = 0, most_forced = 0;
        for (int frame = 0; frame < 18; frame++) {
            advance(&s, 1);
            const tela_frame_stats stats = frame_stats(&s);
            steps += stats.steps + stats.rejected_steps;
            most_forced = stats.crossings > most_forced ? stats.crossings : most_forced;
            assert_int_equal(stats.forced_crossings, stats.crossings);
            assert_below(stats.peak_strain, 0.06);
        }
        assert_above(most_forced, 100);
        assert_below(steps, 2 * 4 * 18);
        stage_close(&s);
    }
}

// Past its widest, it would push the cloth round the pinch outwards.
TEST(a_ball_that_goes_through_a_table_leaves_the_cloth_on_it_still)
{
    static const tela_key sink[] = {{.time = 0}, {.time = 0.3, .translate = {0, -0.4, 0}}};
    stage s = stage_open(in_air());
    add_collider(&s, mesh_at(&s, cube_mesh(0.8), xyz(0, -0.4, 0)));
    tela_collider_def ball = sphere_at(xyz(0.01, 0.15, 0.02), 0.08);
    ball.animation = KEYS(sink);
    add_collider(&s, ball);
    const tela_fabric cotton = preset_fabric("cotton");
    add_fabric(&s, grid_mesh(0.5, 0.5, 15, 15), &cotton, xyz(0, 0.001, 0));
    advance_calmly(&s, 12, 0.05);
    assert_clear(&s);
    stage_close(&s);
}

TEST(a_thin_rod_through_a_face_is_reported)
{
    stage s = stage_open(weightless());
    add_collider(&s, capsule_between(xyz(0.03, -1, -0.03), xyz(0.03, 1, -0.03), 0.005));
    add_cloth(&s, grid_mesh(1, 1, 8, 8), cotton_at(xyz(0, 0, 0)));
    advance(&s, 0);
    assert_int_equal(frame_stats(&s).crossings, 1);
    advance_calmly(&s, 5, 1e-6);
    stage_close(&s);
}

TEST(jaws_that_move_together_do_not_pinch)
{
    static const tela_key lift[] = {
        {.time = 0.2}, {.time = 0.4, .translate = {0, 0.2, 0}}, {.time = 0.6}};
    stage s = stage_open(in_air());
    for (int side = -1; side <= 1; side += 2) {
        tela_collider_def jaw = mesh_at(&s, cube_mesh(0.1), xyz(0, side * 0.0508, 0));
        jaw.animation = KEYS(lift);
        add_collider(&s, jaw);
    }
    add_cloth(&s, grid_mesh(0.2, 0.2, 12, 12), cotton_at(xyz(0, 0, 0)));
    advance_clear(&s, FPS - 5);
    stage_close(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tight_band_is_pushed_out_of_a_mesh),
        cmocka_unit_test(a_ball_that_goes_through_a_table_leaves_the_cloth_on_it_still),
        cmocka_unit_test(a_thin_rod_through_a_face_is_reported),
        cmocka_unit_test(jaws_that_move_together_do_not_pinch),
        cmocka_unit_test(a_press_on_layers_forces_crossings_and_they_recover),
        cmocka_unit_test(a_plate_that_passes_through_is_reported_at_any_speed),
        cmocka_unit_test(a_ball_or_rod_that_passes_between_particles_is_reported),
        cmocka_unit_test(
            a_press_that_is_smaller_than_a_cell_forces_crossings_and_takes_no_cloth_along),
        cmocka_unit_test(a_box_that_goes_through_a_rail_leaves_the_cloth_on_it_unstretched),
        cmocka_unit_test(a_shallow_overlap_with_a_sphere_is_pushed_out),
        cmocka_unit_test(a_shallow_overlap_with_a_closed_mesh_is_pushed_out),
        cmocka_unit_test(cloth_pinched_under_a_sphere_recovers),
        cmocka_unit_test(cloth_pinched_under_a_mesh_recovers),
        cmocka_unit_test(a_closed_mesh_leaves_the_cloth_that_it_has_pressed_on_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
