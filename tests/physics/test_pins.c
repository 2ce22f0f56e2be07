// Pins: exact, keyed, released, attached and as springs.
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
    assert_below(position(&s, SHEET, HEM).y, -0.4);
    uint8_t flags[SIDE * SIDE];
    assert_ok(s.sim, tela_inspect_cloth(s.sim, SHEET, NULL, flags));
    for (uint32_t v = 0; v < SIDE * SIDE; v++)
        assert_int_equal(flags[v] & TELA_PINNED, v % SIDE == 0 ? TELA_PINNED : 0);
    bool chosen[SIDE * SIDE];
    tela_id owner = TELA_NO_ID;
    assert_ok(s.sim, tela_inspect_pin(s.sim, 0, &owner, chosen));
    assert_int_equal(owner, SHEET);
    for (uint32_t v = 0; v < SIDE * SIDE; v++)
        assert_int_equal(chosen[v], v % SIDE == 0);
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
    assert_relative(mean_velocity(&s, SHEET).y, -GRAVITY, 1e-5);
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
    assert_relative(mean_velocity(&s, SHEET).y, -GRAVITY, 1e-5);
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
    for (uint32_t v = 0; v < SIDE * SIDE; v++)
        force -= springs.stiffness * displacement(&s, SHEET, v).y;
    assert_relative(force, s.cloths[SHEET].mass * GRAVITY, 1e-5);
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
    assert_below(edge_strain(&s).mean, 0.002);
    stage_close(&s);
}

// ---- Attached pins -----------------------------------------------------------------------------

static tela_pin_def attached_to(stage *s, tela_id collider)
{
    tela_pin_def def = pin_all(s, SHEET);
    def.attached = true;
    def.collider = collider;
    return def;
}

// A quarter turn about Z in half a second.
static vec3 turn(vec3 p, double time)
{
    const double angle = PI * min_d(time, 0.5);
    return xyz(p.x * cos(angle) - p.y * sin(angle), p.x * sin(angle) + p.y * cos(angle), p.z);
}

static void assert_sheet_turns(stage *s, tela_id collider)
{
    add_pin(s, attached_to(s, collider));
    advance(s, FPS / 2);
    for (uint32_t v = 0; v < SIDE * SIDE; v++) {
        assert_vec3_near(position(s, SHEET, v), turn(mesh_vertex(&s->cloths[SHEET].rest, v), 0.5),
                         EXACT);
    }
    stage_close(s);
}

TEST(an_attached_pin_turns_with_keys_on_any_shape)
{
    static const tela_key keys[] = {{.time = 0}, {.time = 0.5, .rotate = {0, 0, 90}}};
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        stage s = small_sheet();
        const vec3 centre = {0, -0.3, 0};
        tela_collider_def ball =
            is_mesh ? mesh_at(&s, sphere_mesh(0.2, 8, 12), centre) : sphere_at(centre, 0.2);
        ball.animation = KEYS(keys);
        ball.animation.has_pivot = true;
        assert_sheet_turns(&s, add_collider(&s, ball));
    }
}

static tela_id add_floor(stage *s, uint32_t nu, uint32_t nv, deformer *how)
{
    test_mesh floor = grid_mesh(1, 1, nu, nv);
    for (size_t v = 0; v < floor.positions.count; v++)
        floor.positions.items[v].y = -0.05;
    const tela_id id = add_collider(s, mesh_at(s, floor, xyz(0, 0, 0)));
    s->deformations[id] = how;
    return id;
}

TEST(an_attached_pin_keeps_its_offset_from_a_surface_that_turns)
{
    stage s = small_sheet();
    assert_sheet_turns(&s, add_floor(&s, 23, 18, turn));
}

static vec3 widen(vec3 p, double time)
{
    return xyz(p.x * (1 + 0.1 * time * p.z), p.y, p.z);
}

TEST(each_vertex_follows_the_point_nearest_to_it)
{
    stage s = small_sheet();
    add_pin(&s, attached_to(&s, add_floor(&s, 41, 41, widen)));
    advance(&s, FPS / 2);
    for (uint32_t v = 0; v < SIDE * SIDE; v++) {
        assert_vec3_near(position(&s, SHEET, v), widen(mesh_vertex(&s.cloths[SHEET].rest, v), 0.5),
                         EXACT);
    }
    stage_close(&s);
}

// The sliver under the sheet's middle is 0.1 mm wide, and one side of it rises by as much.
static vec3 twitch(vec3 p, double time)
{
    return xyz(p.x, p.y + (p.x > 0 && time > 0 ? 1e-4 : 0), p.z);
}

TEST(a_sliver_does_not_swing_the_pin)
{
    stage s = small_sheet();
    test_mesh floor = grid_mesh(3, 0.3, 4, 4);
    for (size_t v = 0; v < floor.positions.count; v++)
        floor.positions.items[v].x *= v % 4 == 1 || v % 4 == 2 ? 1e-4 : 0.1;
    const tela_id id = add_collider(&s, mesh_at(&s, floor, xyz(0, -0.05, 0)));
    s.deformations[id] = twitch;
    add_pin(&s, attached_to(&s, id));
    advance(&s, 1);
    assert_vec3_near(displacement(&s, SHEET, SIDE * SIDE / 2), xyz(0, 0, 0), 1e-4);
    stage_close(&s);
}

static vec3 lift(vec3 p, double time)
{
    return xyz(p.x, p.y + min_d(time, 0.2), p.z);
}

TEST(attached_springs_follow_with_their_sag)
{
    stage s = small_sheet();
    tela_pin_def springs = attached_to(&s, add_floor(&s, 3, 3, lift));
    springs.stiffness = 5;
    add_pin(&s, springs);
    advance(&s, 3 * FPS);
    double force = 0;
    for (uint32_t v = 0; v < SIDE * SIDE; v++)
        force += springs.stiffness * (0.2 - displacement(&s, SHEET, v).y);
    assert_relative(force, s.cloths[SHEET].mass * GRAVITY, 1e-5);
    stage_close(&s);
}

TEST(an_attached_pin_can_be_moved_and_released)
{
    stage s = small_sheet();
    const tela_id pin = add_pin(&s, attached_to(&s, add_floor(&s, 3, 3, lift)));
    advance(&s, 8);
    assert_ok(s.sim, tela_move_pin(s.sim, pin, (double[]){0.01, 0.1, 0}));
    advance(&s, 2);
    assert_vec3_near(centre_of_mass(&s, SHEET), xyz(0.01, 0.3, 0), EXACT);
    assert_ok(s.sim, tela_release_pin(s.sim, pin));
    advance(&s, FPS / 2);
    assert_near(centre_of_mass(&s, SHEET).y, 0.151, 1e-4);
    stage_close(&s);
}

TEST(an_attached_pin_needs_a_collider_and_takes_no_keys)
{
    static const tela_key keys[] = {{.time = 0}};
    stage s = small_sheet();
    tela_pin_def def = attached_to(&s, 0);
    assert_int_equal(tela_add_pin(s.sim, &def, NULL), TELA_INVALID);
    add_collider(&s, ground());
    add_pin(&s, def);
    def.animation = KEYS(keys);
    assert_int_equal(tela_add_pin(s.sim, &def, NULL), TELA_INVALID);
    stage_close(&s);
}

// ---- The lead-in -------------------------------------------------------------------------------

TEST(keys_and_releases_wait_for_the_lead_in)
{
    static const tela_key keys[] = {{.time = -1, .translate = {0, 1, 0}}, {.time = 0}};
    for (int by_hand = 0; by_hand < 2; by_hand++) {
        tela_settings settings = in_vacuum();
        settings.settle = 0.2;
        stage s = stage_open(settings);
        add_cloth(&s, grid_mesh(0.5, 0.5, SIDE, SIDE), cotton_at(xyz(0, 0, 0)));
        tela_pin_def all = pin_all(&s, SHEET);
        all.animation = KEYS(keys);
        all.release = 0;
        const tela_id pin = add_pin(&s, all);
        advance(&s, by_hand ? 2 : 6);
        assert_vec3_near(centre_of_mass(&s, SHEET), xyz(0, 0, 0), EXACT);
        if (by_hand)
            assert_ok(s.sim, tela_release_pin(s.sim, pin));
        advance(&s, 1);
        assert_relative(mean_velocity(&s, SHEET).y, -GRAVITY / FPS, 1e-5);
        stage_close(&s);
    }
}

TEST(an_attached_pin_holds_nothing_until_the_sewing_is_over)
{
    static const uint32_t seam[] = {NEAR_CORNER, HEM};
    tela_settings settings = weightless();
    settings.sew = 0.2;
    stage s = stage_open(settings);
    add_cloth(&s, grid_mesh(0.5, 0.5, SIDE, SIDE), cotton_at(xyz(0, 0, 0)));
    tela_cloth_def sewn = cotton_at(xyz(0, 2, 0));
    sewn.seams = seam;
    sewn.seam_count = 1;
    add_cloth(&s, grid_mesh(0.1, 0.1, SIDE, SIDE), sewn);
    const tela_id floor = add_floor(&s, 3, 3, lift);
    add_pin(&s, attached_to(&s, floor));
    advance(&s, 0);
    assert_ok(s.sim, tela_move_collider(s.sim, floor, (double[]){0.1, -0.1, 0}));
    advance(&s, 6);
    assert_vec3_near(centre_of_mass(&s, SHEET), xyz(0, 0, 0), 5e-4);
    const vec3 left_at = centre_of_mass(&s, SHEET);
    advance(&s, 3);
    assert_vec3_near(centre_of_mass(&s, SHEET), lift(left_at, 0.1), EXACT);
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
        cmocka_unit_test(an_attached_pin_turns_with_keys_on_any_shape),
        cmocka_unit_test(an_attached_pin_keeps_its_offset_from_a_surface_that_turns),
        cmocka_unit_test(each_vertex_follows_the_point_nearest_to_it),
        cmocka_unit_test(a_sliver_does_not_swing_the_pin),
        cmocka_unit_test(attached_springs_follow_with_their_sag),
        cmocka_unit_test(an_attached_pin_can_be_moved_and_released),
        cmocka_unit_test(an_attached_pin_needs_a_collider_and_takes_no_keys),
        cmocka_unit_test(keys_and_releases_wait_for_the_lead_in),
        cmocka_unit_test(an_attached_pin_holds_nothing_until_the_sewing_is_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
