// Cloth that starts through other cloth, or exactly on it.
#include "tests/support/judge.h"

static const double UNTANGLING = 2; // m/s; a little over the speed at which cloth is drawn back

enum { LEVEL, UPRIGHT };

// They cross along the Z axis.
static stage crossed_sheets(tela_settings settings)
{
    stage s = stage_open(settings);
    add_cloth(&s, grid_mesh(0.4, 0.4, 10, 10), cotton_at(xyz(0, 0, 0)));
    tela_cloth_def upright = cotton_at(xyz(0, 0.005, 0.007));
    upright.placement.rotate[2] = 90;
    add_cloth(&s, grid_mesh(0.3, 0.3, 8, 8), upright);
    return s;
}

static void assert_grows_no_worse(stage *s, uint32_t frames)
{
    advance(s, 0);
    const uint32_t start = frame_stats(s).crossings;
    assert_int_not_equal(start, 0);
    for (uint32_t frame = 0; frame < frames; frame++) {
        advance(s, 1);
        assert_below(frame_stats(s).crossings, 3 * start);
        assert_int_equal(frame_stats(s).forced_crossings, 0);
    }
}

static void assert_comes_apart(stage *s, uint32_t frames)
{
    assert_grows_no_worse(s, frames);
    advance_clear(s, 2);
    stage_close(s);
}

static bool triangle_is_near(stage *s, tela_id cloth, uint32_t triangle, vec3 place)
{
    const uint32_t corner = read_cloth(s, cloth).mesh.triangles[(size_t)3 * triangle];
    return vec3_distance(position(s, cloth, corner), place) < 0.13; // two diagonals
}

TEST(crossed_sheets_are_counted_and_named)
{
    stage s = crossed_sheets(weightless());
    advance(&s, 0);
    const tela_frame_stats start = frame_stats(&s);
    assert_int_equal(start.crossings, judge(&s).cloth_crossings);
    assert_near(hypot(start.crossing_place[0], start.crossing_place[1]), 0, 0.05);
    assert_int_equal(start.crossing_collider, TELA_NO_ID);
    assert_int_equal(start.crossing_cloths[0] + start.crossing_cloths[1], LEVEL + UPRIGHT);
    for (int side = 0; side < 2; side++)
        assert_true(triangle_is_near(&s, start.crossing_cloths[side],
                                     start.crossing_triangles[side],
                                     vec3_load(start.crossing_place)));
    stage_close(&s);
}

TEST(crossed_sheets_come_apart_and_keep_their_momentum)
{
    stage s = crossed_sheets(weightless());
    for (int frame = 0; frame < FPS; frame++) {
        advance(&s, 1);
        assert_below(top_speed(&s), UNTANGLING);
    }
    assert_clear(&s);
    assert_vec3_near(vec3_add(momentum(&s, LEVEL), momentum(&s, UPRIGHT)), xyz(0, 0, 0), 1e-5);
    assert_below(edge_strain(&s).mean, 0.005);
    stage_close(&s);
}

// The second stands with a row of its vertices exactly on the first: its middle one, or its last.
TEST(sheets_that_meet_at_their_vertices_are_crossed_only_if_one_goes_on_through)
{
    for (int through = 0; through < 2; through++) {
        stage s = stage_open(weightless());
        add_cloth(&s, grid_mesh(0.5, 0.5, 9, 9), cotton_at(xyz(0, 0, 0)));
        tela_cloth_def upright = cotton_at(xyz(0, through ? 0 : -0.125, 0));
        upright.placement.rotate[0] = 90;
        add_cloth(&s, grid_mesh(0.25, 0.25, 5, 5), upright);
        if (through) {
            assert_comes_apart(&s, FPS);
        } else {
            advance_clear(&s, FPS / 2);
            stage_close(&s);
        }
    }
}

// Neither cuts the other in two.
TEST(sheets_that_fall_crossed_come_apart)
{
    skip_if_quick();
    for (int degrees = 5; degrees < 60; degrees += 25) {
        stage s = stage_open(in_air());
        add_collider(&s, ground());
        for (int k = 0; k < 2; k++) {
            tela_cloth_def def = cotton_at(xyz(0.013 * k, 0.5, 0.017 * k));
            def.placement.rotate[2] = k ? -degrees : degrees;
            add_cloth(&s, grid_mesh(1, 1, 16, 16), def);
        }
        assert_comes_apart(&s, FPS);
    }
}

// The pinned one must come out at its longer end.
TEST(a_ribbon_comes_out_of_a_sheet)
{
    for (int pinned = 0; pinned < 2; pinned++) {
        stage s = stage_open(in_air());
        const tela_id sheet = add_cloth(&s, grid_mesh(0.6, 0.6, 13, 13), cotton_at(xyz(0, 0, 0)));
        add_pin(&s, pin_at_x(&s, sheet, -0.3));
        add_pin(&s, pin_at_x(&s, sheet, 0.3));
        tela_cloth_def def = cotton_at(xyz(0.02, -0.11, 0.01));
        def.placement.rotate[0] = 90;
        const tela_id ribbon = add_cloth(&s, grid_mesh(0.06, 0.5, 4, 21), def);
        if (pinned)
            add_pin(&s, pin_box(&s, ribbon, xyz(-1, 0.13, -1), xyz(1, 1, 1)));
        assert_comes_apart(&s, FPS);
    }
}

// A strip makes a loop, which may narrow to nothing towards its edges.
static stage looped_strip(double narrowing)
{
    test_mesh strip = grid_mesh(2.6, 0.6, 32, 16);
    for (vec3 *p = strip.positions.items; p < strip.positions.items + 32L * 16; p++) {
        const double t = p->x, loop = 1 - narrowing * pow(p->z / 0.3, 2);
        *p = xyz(0.2 * t * (t * t - loop), 0.5 - 0.2 * t * t, p->z + 0.003 * t);
    }
    stage s = stage_open(in_air());
    add_collider(&s, ground());
    add_cloth(&s, strip, cotton_at(xyz(0, 0, 0)));
    return s;
}

TEST(cloth_through_itself_comes_apart)
{
    skip_if_quick();
    stage s = looped_strip(0);
    assert_comes_apart(&s, 3 * FPS / 2);
}

// No edge of it can be drawn through, so only its crumpling can undo it.
TEST(a_shell_that_is_shaped_through_itself_grows_no_worse)
{
    skip_if_quick();
    stage s = looped_strip(1.5);
    assert_grows_no_worse(&s, FPS);
    stage_close(&s);
}

TEST(a_bad_start_excuses_nothing_else)
{
    skip_if_quick();
    stage s = crossed_sheets(in_air());
    const tela_id net = add_cloth(&s, grid_mesh(1.2, 1.2, 12, 12), cotton_at(xyz(0, -0.25, 0)));
    add_pin(&s, pin_all(&s, net));
    for (int frame = 0; frame < FPS; frame++) {
        advance(&s, 1);
        assert_above(cloth_bounds(&s, LEVEL).low.y, -0.25);
        assert_above(cloth_bounds(&s, UPRIGHT).low.y, -0.25);
    }
    assert_below(cloth_bounds(&s, LEVEL).low.y, -0.24);
    stage_close(&s);
}

// ---- Coplanar starts ---------------------------------------------------------------------------

TEST(a_pinned_patch_on_a_sheet_never_crosses)
{
    stage s = stage_open(in_air());
    add_pin(&s, pin_at_x(&s, add_cloth(&s, grid_mesh(0.4, 0.4, 11, 11), cotton_at(xyz(0, 0, 0))),
                         -0.2));
    const tela_id patch =
        add_cloth(&s, grid_mesh(0.15, 0.15, 5, 5), cotton_at(xyz(-0.1, 0, 0.007)));
    add_pin(&s, pin_at_x(&s, patch, -0.175));
    advance_clear(&s, FPS);
    assert_near(cloth_bounds(&s, patch).high.y, 0, 0.003);
    stage_close(&s);
}

// Some face down, and the last two are the same.
TEST(sheets_on_one_tilted_plane_are_stacked_in_their_order)
{
    stage s = stage_open(in_air());
    tela_collider_def floor = ground();
    floor.friction = 1;
    add_collider(&s, floor);
    for (uint32_t k = 0; k < 4; k++) {
        tela_cloth_def def = cotton_at(xyz(0, 0.03, 0));
        def.placement.rotate[0] = k < 2 ? 187 : 7;
        const uint32_t side = k < 2 ? 9 - k : 6;
        add_cloth(&s, grid_mesh(0.03 * side, 0.03 * side, side, side), def);
    }
    advance_clear(&s, FPS);
    for (tela_id k = 0; k < 4; k++)
        assert_near(centre_of_mass(&s, k).y, 0.001 + 0.002 * k, 5e-4);
    stage_close(&s);
}

TEST(a_sheet_that_is_folded_flat_is_parted)
{
    test_mesh sheet = grid_mesh(0.4, 0.2, 17, 7);
    for (vec3 *p = sheet.positions.items; p < sheet.positions.items + 17L * 7; p++)
        p->x = fabs(p->x);
    stage s = stage_open(in_air());
    add_collider(&s, sphere_at(xyz(0.1, -0.06, 0), 0.05));
    add_cloth(&s, sheet, cotton_at(xyz(0, 0, 0)));
    advance_clear(&s, FPS);
    stage_close(&s);
}

static test_mesh accordion(uint32_t layers)
{
    test_mesh sheet = grid_mesh(0.1 * layers, 0.1, 4 * layers + 1, 5);
    for (size_t k = 0; k < sheet.positions.count; k++)
        sheet.positions.items[k].x = 0.025 * fabs((double)(k % (4 * layers + 1) % 8) - 4);
    return sheet;
}

// It hangs, or drops on the ground from 1, 2 or 4 mm.
TEST(so_is_an_accordion_of_any_number_of_layers)
{
    skip_if_quick();
    for (uint32_t layers = 3; layers <= 7; layers++) {
        for (uint32_t drop = 0; drop <= 3; drop++) {
            stage s = stage_open(in_air());
            tela_cloth_def def = cotton_at(xyz(0, 0.0005 * (1 << drop), 0));
            def.weld = false; // or the layers' borders would be joined
            const uint32_t sheet = add_cloth(&s, accordion(layers), def);
            if (drop == 0)
                add_pin(&s, pin_at_x(&s, sheet, 0));
            else
                add_collider(&s, ground());
            advance_clear(&s, FPS / 2);
            stage_close(&s);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossed_sheets_are_counted_and_named),
        cmocka_unit_test(crossed_sheets_come_apart_and_keep_their_momentum),
        cmocka_unit_test(sheets_that_fall_crossed_come_apart),
        cmocka_unit_test(
            sheets_that_meet_at_their_vertices_are_crossed_only_if_one_goes_on_through),
        cmocka_unit_test(a_ribbon_comes_out_of_a_sheet),
        cmocka_unit_test(cloth_through_itself_comes_apart),
        cmocka_unit_test(a_shell_that_is_shaped_through_itself_grows_no_worse),
        cmocka_unit_test(a_bad_start_excuses_nothing_else),
        cmocka_unit_test(a_pinned_patch_on_a_sheet_never_crosses),
        cmocka_unit_test(sheets_on_one_tilted_plane_are_stacked_in_their_order),
        cmocka_unit_test(a_sheet_that_is_folded_flat_is_parted),
        cmocka_unit_test(so_is_an_accordion_of_any_number_of_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
