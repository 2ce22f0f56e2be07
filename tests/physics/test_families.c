// Seeded families of scenes at the default settings. TELA_TEST_SEEDS=200 runs that many of each,
// in place of the few that CI has time for.
#include "tests/support/measures.h"
#include "tests/support/random.h"

#include <stdlib.h>

static uint32_t seed_count(uint32_t usual)
{
    const char *asked = getenv("TELA_TEST_SEEDS");
    return asked ? (uint32_t)strtoul(asked, NULL, 10) : usual;
}

// ---- Drops -------------------------------------------------------------------------------------

// Odd seeds are ribbons.
static stage open_drop(uint64_t seed)
{
    rng r = {seed};
    tela_cloth_def def = tela_default_cloth_def();
    tela_material *m = &def.material;
    m->density = rng_log_between(&r, 0.05, 0.5);
    m->stretch[0] = m->stretch[1] = rng_log_between(&r, 300, 1e6);
    m->shear = m->stretch[0] * rng_log_between(&r, 0.02, 0.4);
    m->bend[0] = m->bend[1] = rng_log_between(&r, 2e-6, 1e-3);
    m->thickness = rng_log_between(&r, 1e-4, 2e-3);
    const double length = rng_log_between(&r, 0.15, 0.6);
    const uint32_t along = (uint32_t)rng_log_between(&r, 6, 33);
    const uint32_t across =
        seed % 2 ? 2 + rng_below(&r, 2) : (uint32_t)(along * rng_between(&r, 0.6, 1));
    const double width = length * (across - 1) / (along - 1) * rng_between(&r, 0.7, 1.3);
    vec3_store(def.placement.rotate, rng_vec3(&r, 90));
    def.placement.translate[1] = hypot(length, width) / 2 + rng_between(&r, 0.05, 0.4);
    stage s = stage_open(in_air());
    add_collider(&s, ground());
    add_cloth(&s, grid_mesh(length, width, along, across), def);
    return s;
}

// The energy must never rise by 2% of the first above its least so far. Rest is half a second
// under 1 mm/s.
static bool drop_is_right(uint64_t seed)
{
    enum { LONGEST = 20 * FPS };
    stage s = open_drop(seed);
    advance(&s, 0);
    const double first = total_energy(&s);
    double least = first, rise = 0;
    uint32_t frame = 0, still = 0, not_converged = 0;
    for (; frame < LONGEST && still < FPS / 2; frame++) {
        advance(&s, 1);
        rise = fmax(rise, (total_energy(&s) - least) / first);
        least = fmin(least, total_energy(&s));
        still = top_speed(&s) < 1e-3 ? still + 1 : 0;
        not_converged += frame_stats(&s).steps_not_converged + frame_stats(&s).solves_not_converged;
    }
    const bool right = rise < 0.02 && still == FPS / 2 && not_converged == 0;
    if (!right) {
        print_message(
            "seed %u: rose %.1f%%, %.2g m/s at %.1f s, %u steps or solves not converged\n",
            (uint32_t)seed, 100 * rise, top_speed(&s), (double)frame / FPS, not_converged);
    }
    stage_close(&s);
    return right;
}

TEST(dropped_cloth_gains_no_energy_and_comes_to_rest)
{
    skip_if_quick();
    uint32_t wrong = 0;
    for (uint32_t seed = 1; seed <= seed_count(12); seed++)
        wrong += !drop_is_right(seed);
    assert_true(drop_is_right(182) && drop_is_right(266)); // each ends with a soft flap in the air
    assert_int_equal(wrong, 0);
}

// ---- First swings ------------------------------------------------------------------------------

enum { BY_AN_EDGE, BY_TWO_CORNERS, CLAMPED_DISC, OVER_A_BALL, OVER_A_RAIL, SWING_KINDS };

// The cloth starts flat.
static void set_up_swing(stage *s, uint64_t seed)
{
    static const char *const presets[] = {"silk", "cotton", "wool", "denim", "leather"};
    rng r = {seed};
    tela_cloth_def def = tela_default_cloth_def();
    assert_true(tela_preset(presets[rng_below(&r, COUNT_OF(presets))], &def.material));
    const double size = rng_log_between(&r, 0.3, 2), half = size / 2;
    const uint32_t side = 2 * (6 + rng_below(&r, 10)) + 1, kind = (uint32_t)(seed % SWING_KINDS);
    if (kind == CLAMPED_DISC) {
        add_clamped_disc(s, 0.55 * half, half, side / 3, def);
        return;
    }
    add_cloth(s, grid_mesh(size, size, side, side), def);
    const double radius = 0.2 * size, below = -radius - def.material.thickness;
    if (kind == BY_AN_EDGE) {
        add_pin(s, pin_at_x(s, 0, -half));
    } else if (kind == BY_TWO_CORNERS) {
        add_pin(s, pin_box(s, 0, xyz(-half, 0, -half), xyz(-half, 0, -half)));
        add_pin(s, pin_box(s, 0, xyz(-half, 0, half), xyz(-half, 0, half)));
    } else if (kind == OVER_A_BALL) {
        add_collider(s, sphere_at(xyz(0, below, 0), radius));
    } else {
        add_collider(s, capsule_between(xyz(0, below, -size), xyz(0, below, size), radius));
    }
}

// When the centre of mass has made 95% of its first fall. The time of its lowest point would not
// do: on a rail it ends on a plateau, where a ripple of 0.2 mm moves that time by a third.
static double first_swing(uint64_t seed, tela_settings settings)
{
    enum { LONGEST = 3 * FPS };
    settings.self_contact = false;
    stage s = stage_open(settings);
    set_up_swing(&s, seed);
    advance(&s, 0);
    const double start = centre_of_mass(&s, 0).y;
    double fall[LONGEST + 1] = {0};
    uint32_t last = 0;
    do {
        advance(&s, 1);
        fall[++last] = start - centre_of_mass(&s, 0).y;
    } while (last < LONGEST && fall[last] > fall[last - 1]);
    assert_below(fall[last], fall[last - 1]);
    stage_close(&s);
    const double mark = 0.95 * fall[last - 1];
    uint32_t k = 1;
    while (fall[k] < mark)
        k++;
    return (k - (fall[k] - mark) / (fall[k] - fall[k - 1])) / FPS;
}

TEST(the_first_swing_takes_as_long_as_in_a_converged_run)
{
    skip_if_quick();
    tela_settings fine = in_vacuum();
    fine.backend = TELA_BACKEND_OPENMP;
    fine.substeps = 24;
    fine.precision = TELA_DOUBLE;
    fine.tolerance = 0.003;
    const uint32_t count = seed_count(2 * SWING_KINDS);
    double mean = 0, worst = 0;
    for (uint32_t seed = 1; seed <= count; seed++) {
        const double error = fabs(first_swing(seed, in_vacuum()) / first_swing(seed, fine) - 1);
        if (error > 0.05)
            print_message("seed %u: off by %.0f%%\n", seed, 100 * error);
        mean += error / count;
        worst = fmax(worst, error);
    }
    print_message("off by %.1f%% in the mean, and %.1f%% at worst\n", 100 * mean, 100 * worst);
    assert_below(mean, 0.15);
    assert_below(worst, 0.25);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dropped_cloth_gains_no_energy_and_comes_to_rest),
        cmocka_unit_test(the_first_swing_takes_as_long_as_in_a_converged_run),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
