// Plastic bending: what is bent past the yield curvature springs back by just that much.
#include "tests/support/judge.h"

#define LENGTH 0.1

enum { COLUMNS = 21, ROWS = 4 };

// On a circle, whose chords keep their lengths.
static void bend_to(const stage *s, double curvature, double *positions)
{
    const double half = curvature * LENGTH / (COLUMNS - 1) / 2,
                 radius = half / sin(half) / curvature;
    for (uint32_t k = 0; k < COLUMNS * ROWS; k++) {
        const vec3 p = mesh_vertex(&s->cloths[0].rest, k);
        vec3_store(positions + (size_t)3 * k,
                   xyz(radius * sin(curvature * p.x), radius * (1 - cos(curvature * p.x)), p.z));
    }
}

// Over the middle three fifths of its second row.
static double curvature_of(stage *s)
{
    double turn = 0;
    for (uint32_t k = 4; k <= COLUMNS - 5; k++) {
        const vec3 a = vec3_sub(position(s, 0, COLUMNS + k), position(s, 0, COLUMNS + k - 1));
        const vec3 b = vec3_sub(position(s, 0, COLUMNS + k + 1), position(s, 0, COLUMNS + k));
        turn += atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
    }
    return turn / (COLUMNS - 8) / (LENGTH / (COLUMNS - 1));
}

static stage bent_and_let_go(tela_fabric fabric, double curvature)
{
    tela_settings settings = weightless();
    settings.air_density = 1.2;
    stage s = stage_open(settings);
    add_fabric(&s, grid_mesh(LENGTH, 0.015, COLUMNS, ROWS), &fabric, xyz(0, 0, 0));
    add_pin(&s, pin_all(&s, 0));
    advance(&s, 0);
    for (int frame = 1; frame <= 12; frame++) {
        double positions[3 * COLUMNS * ROWS];
        bend_to(&s, curvature * fmin(frame / 10.0, 1), positions);
        assert_ok(s.sim, tela_deform_pin(s.sim, 0, positions));
        advance(&s, 1);
    }
    assert_ok(s.sim, tela_release_pin(s.sim, 0));
    advance(&s, FPS);
    return s;
}

static tela_fabric paper(double yield_curvature)
{
    tela_fabric fabric = preset_fabric("leather");
    fabric.material.density = 0.08;
    fabric.material.damping = 0.03;
    fabric.yield_curvature = yield_curvature;
    return fabric;
}

TEST(a_strip_springs_back_by_its_yield_curvature)
{
    static const double cases[][2] = {
        {10, 40}, {25, 50}, {5, 12}}; // the yield, and how far it is bent
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        stage s = bent_and_let_go(paper(cases[k][0]), cases[k][1]);
        assert_near(curvature_of(&s), cases[k][1] - cases[k][0], 0.03 * cases[k][0]);
        stage_close(&s);
    }
}

TEST(below_that_nothing_stays)
{
    stage s = bent_and_let_go(paper(40), 38);
    assert_below(curvature_of(&s), 0.05);
    stage_close(&s);
}

// Friction keeps eta / (1 - eta) of the strain besides, with eta half the hysteresis.
TEST(friction_between_the_threads_keeps_its_share_of_the_rest)
{
    tela_fabric fabric = paper(20);
    fabric.hysteresis = 0.2;
    stage s = bent_and_let_go(fabric, 50);
    assert_near(curvature_of(&s), 30 + 20 * 0.1 / 0.9, 0.8);
    stage_close(&s);
}

TEST(a_crease_is_saved)
{
    stage s = bent_and_let_go(paper(10), 40), other = bent_and_let_go(paper(10), 5);
    copy_state(&s, &other);
    advance(&s, 5);
    advance(&other, 5);
    assert_same_bytes(&s, &other);
    stage_close(&s);
    stage_close(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strip_springs_back_by_its_yield_curvature),
        cmocka_unit_test(below_that_nothing_stays),
        cmocka_unit_test(friction_between_the_threads_keeps_its_share_of_the_rest),
        cmocka_unit_test(a_crease_is_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
