// What must not change a drape: threads, place and precision.
#include "tests/support/measures.h"

// A third of a second into a drape over a sphere. It lands off centre, so that the scene and not
// rounding chooses where it folds.
static stage drape(tela_settings settings, uint32_t side, vec3 origin)
{
    stage s = stage_open(settings);
    add_collider(&s, sphere_at(origin, 0.25));
    const tela_id sheet = add_cloth(&s, grid_mesh(0.6, 0.6, side, side),
                                    cotton_at(vec3_add(origin, xyz(0.03, 0.27, 0.05))));
    advance(&s, 10);
    assert_int_not_equal(frame_stats(&s).contacts, 0);
    assert_below(cloth_bounds(&s, sheet).low.y - origin.y, 0.2);
    return s;
}

static void assert_threads_change_nothing(tela_settings settings, uint32_t side)
{
    const uint32_t counts[] = {2, 3, 7};
    settings.threads = 1;
    stage alone = drape(settings, side, xyz(0, 0, 0));
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        settings.threads = counts[i];
        stage shared = drape(settings, side, xyz(0, 0, 0));
        assert_same_bytes(&alone, &shared);
        assert_int_equal(frame_stats(&alone).cg_iterations, frame_stats(&shared).cg_iterations);
        stage_close(&shared);
    }
    stage_close(&alone);
}

TEST(threads_change_no_byte_of_a_small_drape)
{
    tela_settings settings = in_air();
    settings.precision = TELA_DOUBLE;
    assert_threads_change_nothing(settings, 10);
}

TEST(threads_change_no_byte_of_a_drape_in_gusts)
{
    skip_if_quick();
    tela_settings settings = in_air();
    settings.wind[0] = 1;
    settings.gusts = 0.5;
    assert_threads_change_nothing(settings, 48);
}

TEST(a_drape_a_kilometre_away_matches_one_at_the_origin)
{
    const vec3 away = {1000, 1000, -1000};
    stage here = drape(in_air(), 16, xyz(0, 0, 0)), there = drape(in_air(), 16, away);
    assert_below(largest_difference(&here, &there, away), 1e-9);
    stage_close(&here);
    stage_close(&there);
}

// A sheet that swings, since wrinkles would make any two runs part ways.
static stage swing(tela_precision precision)
{
    tela_settings settings = in_air();
    settings.precision = precision;
    // A device's longer solves amplify rounding within their tolerance, which would hide the rest.
    settings.tolerance = on_device() ? 1e-3 : 0;
    stage s = stage_open(settings);
    const tela_id sheet = add_cloth(&s, grid_mesh(0.6, 0.6, 24, 24), cotton_at(xyz(0, 0, 0)));
    add_pin(&s, pin_at_x(&s, sheet, -0.3));
    advance(&s, 10);
    assert_below(cloth_bounds(&s, sheet).low.y, -0.2);
    return s;
}

TEST(single_and_double_precision_agree)
{
    stage single = swing(TELA_SINGLE), twice = swing(TELA_DOUBLE);
    assert_below(largest_difference(&single, &twice, xyz(0, 0, 0)), 1e-5);
    stage_close(&single);
    stage_close(&twice);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_no_byte_of_a_small_drape),
        cmocka_unit_test(threads_change_no_byte_of_a_drape_in_gusts),
        cmocka_unit_test(a_drape_a_kilometre_away_matches_one_at_the_origin),
        cmocka_unit_test(single_and_double_precision_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
