#include "tests/support/measures.h"

static const double EXACT = 1e-6; // m

// The pinned edge runs along Z at x = -0.25.
enum { SHEET = 0, SIDE = 5, NEAR_CORNER = 0, FAR_CORNER = SIDE * (SIDE - 1), HEM = SIDE - 1 };

static stage small_sheet(void)
{
    stage s = stage_open(in_vacuum());
    add_cloth(&s, grid_mesh(0.5, 0.5, SIDE, SIDE), cotton_at(xyz(0, 0, 0)));
    return s;
}

static stage held_by_the_edge(tela_animation animation)
{
    stage s = small_sheet();
    tela_pin_def edge = pin_at_x(&s, SHEET, -0.25);
    edge.animation = animation;
    add_pin(&s, edge);
    return s;
}

TEST(pins_hold_while_the_rest_falls)
{
    stage s = held_by_the_edge((tela_animation){0});
    advance(&s, 9);
    assert_vec3_near(displacement(&s, SHEET, NEAR_CORNER), xyz(0, 0, 0), EXACT);
    assert_below(position(&s, SHEET, HEM).y, -0.3);
    uint8_t flags[SIDE * SIDE];
    assert_ok(s.sim, tela_inspect_cloth(s.sim, SHEET, NULL, flags));
    for (uint32_t v = 0; v < SIDE * SIDE; v++) {
        assert_int_equal(flags[v] & TELA_PINNED, v % SIDE == 0 ? TELA_PINNED : 0);
    }
    stage_close(&s);
}

TEST(keys_are_interpolated_and_hold_at_both_ends)
{
    static const tela_key keys[] = {{.time = 0.2}, {.time = 0.6, .translate = {0.2, 0.4, 0}}};
    stage s = held_by_the_edge(KEYS(keys));
    advance(&s, 6);
    assert_vec3_near(displacement(&s, SHEET, NEAR_CORNER), xyz(0, 0, 0), EXACT);
    advance(&s, 3);
    assert_vec3_near(displacement(&s, SHEET, NEAR_CORNER), xyz(0.05, 0.1, 0), EXACT);
    advance(&s, 15);
    assert_vec3_near(displacement(&s, SHEET, NEAR_CORNER), xyz(0.2, 0.4, 0), EXACT);
    stage_close(&s);
}

TEST(a_key_of_720_degrees_turns_twice_about_the_middle)
{
    static const tela_key keys[] = {{.time = 0}, {.time = 4, .rotate = {0, 720, 0}}};
    stage s = held_by_the_edge(KEYS(keys));
    for (int quarter = 1; quarter <= 8; quarter++) {
        advance(&s, FPS / 2);
        const vec3 arm = {0.25 * sin(quarter * PI / 2), 0, 0.25 * cos(quarter * PI / 2)};
        assert_vec3_near(position(&s, SHEET, FAR_CORNER), vec3_add(xyz(-0.25, 0, 0), arm), EXACT);
    }
    stage_close(&s);
}

TEST(rotation_is_about_the_pivot_if_there_is_one)
{
    static const tela_key keys[] = {{.time = 0}, {.time = 0.5, .rotate = {0, 0, 90}}};
    tela_animation swing = KEYS(keys);
    swing.has_pivot = true;
    swing.pivot[0] = -0.5;
    stage s = held_by_the_edge(swing);
    advance(&s, FPS / 2);
    assert_vec3_near(position(&s, SHEET, FAR_CORNER), xyz(-0.5, 0.25, 0.25), EXACT);
    stage_close(&s);
}

TEST(a_pin_lets_go_at_its_time)
{
    stage s = small_sheet();
    tela_pin_def all = pin_all(&s, SHEET);
    all.release = 0.5;
    add_pin(&s, all);
    advance(&s, FPS / 2 - 1);
    assert_vec3_near(centre_of_mass(&s, SHEET), xyz(0, 0, 0), EXACT);
    advance(&s, FPS + 1);
    assert_relative(mean_velocity(&s, SHEET).y, -GRAVITY, 0.04);
    stage_close(&s);
}

TEST(a_pin_can_catch_a_falling_sheet_and_drop_it_again)
{
    stage s = small_sheet();
    advance(&s, 5);
    const vec3 caught = centre_of_mass(&s, SHEET);
    assert_below(caught.y, -0.1);
    const tela_id pin = add_pin(&s, pin_all(&s, SHEET));
    advance(&s, 5);
    assert_vec3_near(centre_of_mass(&s, SHEET), caught, EXACT);
    assert_ok(s.sim, tela_release_pin(s.sim, pin));
    advance(&s, FPS);
    assert_relative(mean_velocity(&s, SHEET).y, -GRAVITY, 0.04);
    stage_close(&s);
}

// Whatever the cloth does between them, the springs together carry its weight.
TEST(springs_sag_by_the_weight_over_their_stiffness)
{
    stage s = small_sheet();
    tela_pin_def springs = pin_all(&s, SHEET);
    springs.stiffness = 5;
    add_pin(&s, springs);
    advance(&s, 3 * FPS);
    double force = 0;
    for (uint32_t v = 0; v < SIDE * SIDE; v++) {
        force -= springs.stiffness * displacement(&s, SHEET, v).y;
    }
    assert_relative(force, s.cloths[SHEET].mass * GRAVITY, 0.03);
    stage_close(&s);
}

TEST(a_moved_pin_arrives_within_the_frame_and_stays)
{
    stage s = held_by_the_edge((tela_animation){0});
    advance(&s, 0);
    const double offset[3] = {-0.02, 0.03, 0.01};
    assert_ok(s.sim, tela_move_pin(s.sim, 0, offset));
    for (int frame = 0; frame < 3; frame++) {
        advance(&s, 1);
        assert_vec3_near(displacement(&s, SHEET, NEAR_CORNER), vec3_load(offset), EXACT);
    }
    stage_close(&s);
}

TEST(the_later_of_two_pins_has_the_vertex)
{
    static const tela_key keys[] = {{.time = 0}, {.time = 0.2, .translate = {0, 0.01, 0}}};
    stage s = held_by_the_edge((tela_animation){0});
    tela_pin_def corner = pin_box(&s, SHEET, xyz(-0.25, 0, 0.25), xyz(-0.25, 0, 0.25));
    corner.animation = KEYS(keys);
    add_pin(&s, corner);
    advance(&s, 6);
    assert_vec3_near(displacement(&s, SHEET, FAR_CORNER), xyz(0, 0.01, 0), EXACT);
    assert_vec3_near(displacement(&s, SHEET, NEAR_CORNER), xyz(0, 0, 0), EXACT);
    stage_close(&s);
}

TEST(a_first_key_away_from_zero_is_reached_within_a_frame)
{
    static const tela_key lifted[] = {{.time = 0, .translate = {0, 0.3, 0}}};
    stage s = stage_open(in_air());
    const tela_id sheet = add_cloth(&s, grid_mesh(0.4, 0.4, 12, 12), cotton_at(xyz(0, 0, 0)));
    tela_pin_def edge = pin_at_x(&s, sheet, -0.2);
    edge.animation = KEYS(lifted);
    add_pin(&s, edge);
    advance(&s, 1);
    assert_vec3_near(displacement(&s, sheet, 0), xyz(0, 0.3, 0), 1e-12);
    advance(&s, FPS);
    assert_below(edge_strain(&s).mean, 0.01);
    stage_close(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_key_away_from_zero_is_reached_within_a_frame),
        cmocka_unit_test(pins_hold_while_the_rest_falls),
        cmocka_unit_test(keys_are_interpolated_and_hold_at_both_ends),
        cmocka_unit_test(a_key_of_720_degrees_turns_twice_about_the_middle),
        cmocka_unit_test(rotation_is_about_the_pivot_if_there_is_one),
        cmocka_unit_test(a_pin_lets_go_at_its_time),
        cmocka_unit_test(a_pin_can_catch_a_falling_sheet_and_drop_it_again),
        cmocka_unit_test(springs_sag_by_the_weight_over_their_stiffness),
        cmocka_unit_test(a_moved_pin_arrives_within_the_frame_and_stays),
        cmocka_unit_test(the_later_of_two_pins_has_the_vertex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
