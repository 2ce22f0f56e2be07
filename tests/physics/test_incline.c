// Coulomb friction on a slope: a patch sticks while tan(angle) <= mu, here up to 26.57 degrees.
#include "tests/support/measures.h"

static const double FRICTION = 0.5;

static vec3 downhill(double degrees)
{
    return xyz(-cos(radians(degrees)), -sin(radians(degrees)), 0);
}

static stage patch_on_slope(double degrees, double speed_downhill)
{
    const vec3 normal = {-sin(radians(degrees)), cos(radians(degrees)), 0};
    stage s = stage_open(in_vacuum());
    tela_collider_def slope = ground();
    vec3_store(slope.normal, normal);
    slope.friction = FRICTION;
    add_collider(&s, slope);

    tela_cloth_def def = tela_default_cloth_def();
    def.placement.rotate[2] = degrees;
    vec3_store(def.placement.translate, vec3_scale(def.material.thickness / 2, normal));
    vec3_store(def.velocity, vec3_scale(speed_downhill, downhill(degrees)));
    add_cloth(&s, grid_mesh(0.2, 0.2, 6, 6), def);
    return s;
}

static double acceleration(double degrees)
{
    return GRAVITY * (sin(radians(degrees)) - FRICTION * cos(radians(degrees)));
}

TEST(below_the_threshold_a_patch_does_not_creep)
{
    const double angles[] = {10, 25};
    for (uint32_t i = 0; i < COUNT_OF(angles); i++) {
        stage s = patch_on_slope(angles[i], 0);
        const vec3 start = centre_of_mass(&s, 0);
        advance(&s, 10 * FPS);
        assert_vec3_near(centre_of_mass(&s, 0), start, 1e-6);
        stage_close(&s);
    }
}

TEST(above_the_threshold_a_patch_accelerates)
{
    const double angles[] = {30, 45};
    for (uint32_t i = 0; i < COUNT_OF(angles); i++) {
        const double expected = acceleration(angles[i]);
        stage s = patch_on_slope(angles[i], 0);
        advance(&s, FPS);
        assert_vec3_near(mean_velocity(&s, 0), vec3_scale(expected, downhill(angles[i])),
                         0.001 * expected);
        stage_close(&s);
    }
}

// It stops after v^2 / (2 a).
TEST(a_sliding_patch_comes_to_a_stop)
{
    const double degrees = 15, speed = 2;
    stage s = patch_on_slope(degrees, speed);
    advance(&s, FPS + 5);
    assert_relative(vec3_dot(centre_of_mass(&s, 0), downhill(degrees)),
                    speed * speed / (-2 * acceleration(degrees)), 0.015);
    assert_below(top_speed(&s), 1e-6);
    stage_close(&s);
}

// The ground tilts at 5 degrees a second, about an axis that is under the patch or to either side.
TEST(a_patch_slips_as_its_slope_passes_the_threshold)
{
    for (int side = -1; side <= 1; side++) {
        const tela_key keys[] = {{0}, {10, .rotate = {0, 0, 50}}};
        stage s = stage_open(in_vacuum());
        tela_collider_def slope = ground();
        slope.friction = FRICTION;
        slope.animation = KEYS(keys);
        add_collider(&s, slope);
        add_cloth(&s, grid_mesh(0.3, 0.3, 6, 6), cotton_at(xyz(0.5 * side, 0.0013, 0)));
        double degrees = 0;
        for (double slip = 0; slip < 0.005 && degrees < 45;) {
            advance(&s, 1);
            degrees = 5 * frame_stats(&s).time;
            slip = vec3_dot(centre_of_mass(&s, 0), downhill(degrees)) + 0.5 * side;
        }
        assert_between(degrees, 28, 30.5); // by Coulomb's law, 5 mm take it to 28.2
        stage_close(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(below_the_threshold_a_patch_does_not_creep),
        cmocka_unit_test(above_the_threshold_a_patch_accelerates),
        cmocka_unit_test(a_sliding_patch_comes_to_a_stop),
        cmocka_unit_test(a_patch_slips_as_its_slope_passes_the_threshold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
