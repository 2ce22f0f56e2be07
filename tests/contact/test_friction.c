// Coulomb friction between cloths, and around a cylinder.
#include "tests/support/judge.h"

enum { BED, PATCH };

// The mean of the two frictions is 0.5, so the patch slides beyond 26.57 degrees. Gravity is what
// tilts, towards +X.
static stage patch_on_cloth(double degrees, double turn, uint32_t side)
{
    tela_settings settings = in_vacuum();
    vec3_store(settings.gravity,
               vec3_scale(GRAVITY, xyz(sin(radians(degrees)), -cos(radians(degrees)), 0)));
    stage s = stage_open(settings);
    tela_cloth_def bed = cotton_at(xyz(0.3, 0, 0));
    bed.material.friction = 0.3;
    bed.material.thickness = 0.001;
    add_cloth(&s, grid_mesh(1, 0.3, 21, 7), bed);
    add_pin(&s, pin_all(&s, BED));
    tela_cloth_def patch = cotton_at(xyz(0, 0.002, 0));
    patch.placement.rotate[1] = turn;
    patch.material.friction = 0.7;
    patch.material.thickness = 0.003;
    add_cloth(&s, grid_mesh(0.15, 0.15, side, side), patch);
    return s;
}

TEST(cloth_sticks_on_cloth_below_the_angle_of_friction)
{
    stage s = patch_on_cloth(24, 20, 6);
    advance_clear(&s, FPS / 2);
    const vec3 settled = centre_of_mass(&s, PATCH);
    assert_near(settled.x, 0, 4e-4);
    assert_relative(settled.y, 0.002, 0.03); // the mean of the thicknesses
    advance_clear(&s, 2 * FPS);
    assert_vec3_near(centre_of_mass(&s, PATCH), settled, 1e-6);
    stage_close(&s);
}

// The time is from rest, so a slide that is slow to start fails too.
TEST(cloth_slides_on_cloth_above_the_angle_of_friction)
{
    static const struct {
        double degrees, turn;
        uint32_t side;
    } cases[] = {{30, 20, 6}, {28.5, 0, 7}, {35, 33, 12}, {40, 45, 4}, {29, 30, 4}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const double angle = radians(cases[k].degrees);
        const double coulomb = GRAVITY * (sin(angle) - 0.5 * cos(angle));
        stage s = patch_on_cloth(cases[k].degrees, cases[k].turn, cases[k].side);
        advance_clear(&s, FPS / 10);
        const double early = mean_velocity(&s, PATCH).x;
        assert_above(early, 0.6 * 0.1 * coulomb);
        advance_clear(&s, FPS / 2);
        assert_relative((mean_velocity(&s, PATCH).x - early) / 0.5, coulomb, 0.03);
        stage_close(&s);
    }
}

static const double RADIUS = 0.05, SHORT_END = 0.2, FRICTION = 0.3;

// Hangs over a cylinder along Z, from the short end to the long.
static test_mesh wrapped_strip(double long_end)
{
    const double wrap = PI * RADIUS, length = SHORT_END + wrap + long_end;
    test_mesh strip = grid_mesh(length, 0.04, (uint32_t)(length / 0.01), 3);
    for (size_t v = 0; v < strip.positions.count; v++) {
        vec3 *p = &strip.positions.items[v];
        const double along = p->x + length / 2 - SHORT_END, wrapped = clamp(along, 0, wrap);
        p->x = -RADIUS * cos(wrapped / RADIUS);
        p->y = RADIUS * sin(wrapped / RADIUS) - fabs(along - wrapped);
    }
    return strip;
}

static stage strip_on_drum(tela_settings settings, tela_shape shape, double friction,
                           double long_end)
{
    stage s = stage_open(settings);
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.material.bend[0] = def.material.bend[1] = 1e-7; // the formula is for a limp strip
    add_cloth(&s, wrapped_strip(long_end), def);

    const double core = RADIUS - def.material.thickness / 2;
    tela_collider_def drum = capsule_between(xyz(0, 0, -0.2), xyz(0, 0, 0.2), core);
    if (shape == TELA_MESH) {
        drum = mesh_at(&s, cylinder_mesh(core, 0.4, 96), xyz(0, 0, 0));
        drum.placement.rotate[0] = 90;
    }
    drum.friction = friction;
    add_collider(&s, drum);
    return s;
}

// How far the short end rises in a second.
static double capstan_slip(tela_shape shape, double long_end)
{
    stage s = strip_on_drum(in_vacuum(), shape, FRICTION, long_end);
    advance_clear(&s, FPS);
    const double slip = vec3_length(displacement(&s, 0, 0));
    stage_close(&s);
    return slip;
}

// With the weight of the wrapped part, the strip slips when
//   long > short e^(mu pi) + 2 mu R (1 + e^(mu pi)) / (1 + mu^2),
// which is 0.611 m here.
static void assert_capstan(tela_shape shape)
{
    const double gain = exp(FRICTION * PI);
    const double critical =
        SHORT_END * gain + 2 * FRICTION * RADIUS * (1 + gain) / (1 + FRICTION * FRICTION);
    assert_below(capstan_slip(shape, 0.9 * critical), 0.0015);
    assert_above(capstan_slip(shape, 1.1 * critical), 0.05);
}

TEST(a_strip_over_a_capsule_obeys_the_capstan_equation)
{
    skip_if_quick();
    assert_capstan(TELA_CAPSULE);
}

TEST(a_strip_over_a_mesh_obeys_the_capstan_equation)
{
    skip_if_quick();
    assert_capstan(TELA_MESH);
}

// Without friction, a rope of length L that has slipped by x has
//   v^2 = 2 g x (long - short + x) / L.
static void assert_slides_like_a_rope(tela_shape shape, uint32_t substeps)
{
    const double long_end = 0.3, length = SHORT_END + PI * RADIUS + long_end;
    tela_settings settings = in_vacuum();
    settings.substeps = substeps;
    stage s = strip_on_drum(settings, shape, 0, long_end);
    double before = 0, slip = 0;
    for (uint32_t frame = 0; frame < FPS && slip < 0.1; frame++) {
        advance_clear(&s, 1);
        before = slip;
        slip = displacement(&s, 0, 0).y;
    }
    const double x = (before + slip) / 2;
    assert_relative((slip - before) * FPS,
                    sqrt(2 * GRAVITY * x * (long_end - SHORT_END + x) / length), 0.1);
    stage_close(&s);
}

// A mesh needs short steps for it; see docs/contact.md.
TEST(a_taut_strip_slides_over_a_drum_as_fast_as_a_rope)
{
    skip_if_quick();
    assert_slides_like_a_rope(TELA_CAPSULE, 0);
    assert_slides_like_a_rope(TELA_MESH, 64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_sticks_on_cloth_below_the_angle_of_friction),
        cmocka_unit_test(cloth_slides_on_cloth_above_the_angle_of_friction),
        cmocka_unit_test(a_strip_over_a_capsule_obeys_the_capstan_equation),
        cmocka_unit_test(a_strip_over_a_mesh_obeys_the_capstan_equation),
        cmocka_unit_test(a_taut_strip_slides_over_a_drum_as_fast_as_a_rope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
