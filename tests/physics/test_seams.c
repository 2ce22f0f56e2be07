// Sewing, and seams once they are shut.
#include "tests/support/judge.h"
#include "tests/support/panels.h"

static double widest_stitch(stage *s, const panels *p)
{
    double widest = 0;
    for (size_t k = 0; k < p->seam_count; k++) {
        widest = max_d(widest, vec3_distance(position(s, 0, p->seams[2 * k]),
                                             position(s, 0, p->seams[2 * k + 1])));
    }
    return widest;
}

// Takes the whole lead-in, and returns the top speed in it.
static double sew_up(stage *s)
{
    double top = 0;
    for (advance(s, 0); frame_stats(s).lead_in > 0;) {
        advance_clear(s, 1);
        top = max_d(top, top_speed(s));
    }
    return top;
}

// Two panels, 0.8 m apart, for a tube round a bar along Z.
static stage sleeve(panels *p, double width, uint32_t side, uint32_t levels, bool on_mesh)
{
    stage s = stage_open(in_air());
    *p = two_panels(width, 0.2, side, xyz(0, 0.4, 0));
    sew_columns(p, 0, 0);
    sew_columns(p, side - 1, side - 1);
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.detail_levels = levels;
    def.detail_budget = 600;
    add_panels(&s, p, def);
    tela_collider_def bar = capsule_between(xyz(0, 0, -1), xyz(0, 0, 1), 0.1);
    if (on_mesh) {
        bar = mesh_at(&s, cylinder_mesh(0.1, 2, 24), xyz(0, 0, 0));
        bar.placement.rotate[0] = 90;
    }
    add_collider(&s, bar);
    return s;
}

TEST(panels_are_drawn_gently_shut_round_a_body_and_stay_on_it)
{
    for (uint32_t k = 0; k < 2; k++) {
        panels p;
        stage s = sleeve(&p, 0.36, 11, k, k);
        advance(&s, 0);
        assert_int_equal(frame_stats(&s).open_stitches, 22);
        assert_below(sew_up(&s), 1.2);
        assert_true(widest_stitch(&s, &p) == 0);
        assert_int_equal(frame_stats(&s).open_stitches, 0);
        advance_clear(&s, 15);
        assert_near(cloth_bounds(&s, 0).high.y, 0.101, 0.002);
        stage_close(&s);
    }
}

// They stand upright, 2 m apart, and are sewn along their top edges like a tunic's shoulders.
TEST(panels_from_far_apart_arrive_flat_and_with_their_seam_where_it_was)
{
    stage s = stage_open(in_air());
    panels p = two_panels(0.6, 0.4, 9, xyz(0, 1, 0));
    sew_columns(&p, 8, 8);
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.placement.rotate[2] = 90;
    add_panels(&s, &p, def);
    sew_up(&s);
    assert_true(widest_stitch(&s, &p) == 0);
    assert_vec3_near(position(&s, 0, 4 * 9 + 8), xyz(0, 0.3, 0), 0.001);
    assert_vec3_near(position(&s, 0, 4 * 9), xyz(0, -0.3, 0), 0.01);
    stage_close(&s);
}

// With fewer particles the edges cut deep into the gap round the bar, and the frame in which the
// last stitch is joined is a matter of chance.
TEST(a_sleeve_that_must_stretch_by_a_tenth_still_shuts)
{
    for (int on_mesh = 0; on_mesh < 2; on_mesh++) {
        panels p;
        stage s = sleeve(&p, 0.29, 15, 0, on_mesh);
        assert_below(sew_up(&s), 2);
        assert_true(widest_stitch(&s, &p) == 0);
        stage_close(&s);
    }
}

TEST(a_sleeve_that_is_far_too_small_stays_open_and_calm)
{
    panels p;
    stage s = sleeve(&p, 0.12, 11, 1, false);
    assert_below(sew_up(&s), 1.5);
    advance_clear(&s, 10);
    assert_above(frame_stats(&s).open_stitches, 10);
    stage_close(&s);
}

// The strip is 1 m long in all, and hangs along -X.
static stage sewn_strip(panels *p, tela_settings settings, double gap)
{
    stage s = stage_open(settings);
    *p = two_panels(0.5, 0.2, 9, xyz(0.25 + gap / 2, 0, 0));
    sew_columns(p, 0, 8);
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.weld = false;
    add_panels(&s, p, def);
    add_pin(&s, pin_at_x(&s, 0, 0.5 + gap / 2));
    return s;
}

TEST(a_seam_holds_like_cloth_whether_it_is_sewn_before_time_0_or_after_or_starts_shut)
{
    for (int k = 0; k < 3; k++) {
        tela_settings settings = in_vacuum();
        vec3_store(settings.gravity, xyz(-GRAVITY, 0, 0));
        settings.sew = k == 1 ? 0 : 1;
        panels p;
        stage s = sewn_strip(&p, settings, k == 2 ? 0 : 0.2);
        sew_up(&s);
        advance_clear(&s, 60);
        const double length = position(&s, 0, 4 * 9 + 8).x - position(&s, 0, p.count + 4 * 9).x;
        assert_relative(length - 1, 0.15 * GRAVITY / 2000, 2e-4);
        assert_int_equal(frame_stats(&s).particles, 2 * 81 - 9);
        stage_close(&s);
    }
}

TEST(shutting_a_seam_keeps_the_momentum)
{
    tela_settings settings = weightless();
    settings.sew = 0;
    stage s = stage_open(settings);
    panels p = two_panels(0.3, 0.3, 4, xyz(0.4, 0, 0));
    sew_columns(&p, 0, 3);
    add_panels(&s, &p, cotton_at(xyz(0, 0, 0)));
    advance(&s, 30);
    assert_int_equal(frame_stats(&s).particles, 28);
    assert_vec3_near(mean_velocity(&s, 0), xyz(0, 0, 0), 1e-5);
    stage_close(&s);
}

TEST(a_seam_bends_like_cloth)
{
    double drops[2];
    for (int sewn = 0; sewn < 2; sewn++) {
        stage s = stage_open(in_air());
        panels p = two_panels(0.05, 0.05, 9, xyz(0.025 + 0.01 * sewn, 0, 0));
        if (sewn)
            sew_columns(&p, 0, 8);
        tela_cloth_def def = cotton_at(xyz(-0.01 * sewn, 0, 0));
        tela_preset("leather", &def.material);
        add_panels(&s, &p, def);
        add_pin(&s, pin_box(&s, 0, xyz(0.043, -1, -1), xyz(1, 1, 1)));
        sew_up(&s);
        advance(&s, 120);
        drops[sewn] = position(&s, 0, p.count + 4 * 9).y;
        stage_close(&s);
    }
    assert_below(drops[0], -0.03);
    assert_relative(drops[1], drops[0], 3e-4);
}

// Two neighbours that are sewn to one vertex cannot both be joined with it.
TEST(a_long_side_is_gathered_into_a_short_one_by_its_nearest_pairs)
{
    stage s = stage_open(in_air());
    panels p = two_panels(0.3, 0.3, 9, xyz(0.2, 0, 0));
    for (uint32_t v = p.count; v < 2 * p.count; v++)
        p.mesh.positions.items[v].z /= 2;
    for (uint32_t row = 0; row < 18; row += 2) // the even rows, and then the odd ones
        sew(&p, row % 9 * 9, (row % 9 / 2 * 2) * 9 + 8);
    add_panels(&s, &p, cotton_at(xyz(0, 0, 0)));
    add_pin(&s, pin_at_x(&s, 0, -0.35));
    sew_up(&s);
    advance_clear(&s, 30);
    assert_int_equal(frame_stats(&s).open_stitches, 0);
    assert_int_equal(frame_stats(&s).particles, 2 * 81 - 5);
    assert_below(widest_stitch(&s, &p), 1.01 * 0.3 / 8);
    stage_close(&s);
}

TEST(quilting_is_held_within_the_thickness)
{
    stage s = stage_open(in_air());
    panels p = two_panels(0.3, 0.3, 9, xyz(0, 0.05, 0));
    sew_columns(&p, 4, 4);
    add_panels(&s, &p, cotton_at(xyz(0, 0, 0)));
    add_pin(&s, pin_box(&s, 0, xyz(0.15, 0, -1), xyz(1, 1, 1)));
    sew_up(&s);
    advance_clear(&s, 30);
    assert_below(widest_stitch(&s, &p), 0.002);
    assert_int_equal(frame_stats(&s).open_stitches, 0);
    stage_close(&s);
}

// At two corners, to join all would lay one face on another.
TEST(a_pillow_is_sewn_all_round_and_blown_up)
{
    stage s = stage_open(weightless());
    panels p = two_panels(0.4, 0.4, 9, xyz(0, 0.02, 0));
    for (size_t c = p.mesh.triangles.count / 2; c < p.mesh.triangles.count; c += 3) {
        uint32_t *corners = p.mesh.triangles.items + c, *uvs = p.mesh.uv_triangles.items + c;
        corners[0] = uvs[1]; // to face downwards
        corners[1] = uvs[0];
        uvs[0] = corners[0];
        uvs[1] = corners[1];
    }
    sew_columns(&p, 0, 0);
    sew_columns(&p, 8, 8);
    for (uint32_t k = 1; k < 8; k++) {
        sew(&p, k, k);
        sew(&p, 72 + k, 72 + k);
    }
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.pressure = 30;
    def.detail_levels = 1;
    add_panels(&s, &p, def);
    sew_up(&s);
    assert_below(cloth_bounds(&s, 0).high.y, 0.025);
    advance_clear(&s, 15);
    assert_int_equal(frame_stats(&s).open_stitches, 0);
    assert_between(vec3_distance(position(&s, 0, 40), position(&s, 0, 81 + 40)), 0.19, 0.22);
    stage_close(&s);
}

// It falls freely for 0.1 m, and is halted at the end of each frame until it hangs still.
TEST(a_slack_tack_pulls_only_once_it_is_taut)
{
    stage s = stage_open(in_vacuum());
    add_cloth(&s, grid_mesh(0.1, 0.1, 2, 2), cotton_at(xyz(0, 0, 0)));
    add_cloth(&s, grid_mesh(0.1, 0.1, 2, 2), cotton_at(xyz(0, -0.05, 0)));
    add_pin(&s, pin_all(&s, 0));
    for (uint32_t k = 0; k < 4; k++) {
        const tela_tack_def def = {sizeof def, {0, 1}, {k, k}, 0.15};
        assert_ok(s.sim, tela_add_tack(s.sim, &def));
    }
    advance(&s, 3);
    assert_relative(position(&s, 1, 0).y + 0.05, -GRAVITY * 0.1 * 0.1 / 2, 0.01);
    for (int frame = 0; frame < 30; frame++) {
        assert_ok(s.sim, tela_halt(s.sim));
        advance(&s, 1);
        assert_above(position(&s, 1, 0).y, -0.1505);
    }
    assert_near(position(&s, 1, 0).y, -0.15, 1e-4);
    stage_close(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(panels_are_drawn_gently_shut_round_a_body_and_stay_on_it),
        cmocka_unit_test(panels_from_far_apart_arrive_flat_and_with_their_seam_where_it_was),
        cmocka_unit_test(a_sleeve_that_must_stretch_by_a_tenth_still_shuts),
        cmocka_unit_test(a_sleeve_that_is_far_too_small_stays_open_and_calm),
        cmocka_unit_test(
            a_seam_holds_like_cloth_whether_it_is_sewn_before_time_0_or_after_or_starts_shut),
        cmocka_unit_test(shutting_a_seam_keeps_the_momentum),
        cmocka_unit_test(a_seam_bends_like_cloth),
        cmocka_unit_test(a_long_side_is_gathered_into_a_short_one_by_its_nearest_pairs),
        cmocka_unit_test(quilting_is_held_within_the_thickness),
        cmocka_unit_test(a_pillow_is_sewn_all_round_and_blown_up),
        cmocka_unit_test(a_slack_tack_pulls_only_once_it_is_taut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
