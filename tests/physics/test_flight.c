// Cloth that touches nothing: gravity, air, and what must be conserved.
#include "tests/support/measures.h"

// The drop is g t^2 / 2. Implicit Euler adds g t h / 2, which is 0.83% with steps of 1/120 s.
TEST(free_fall_is_the_same_at_any_damping)
{
    const double dampings[] = {0, tela_default_cloth_def().material.damping, 0.02, 1};
    for (uint32_t i = 0; i < COUNT_OF(dampings); i++) {
        stage s = stage_open(in_vacuum());
        tela_cloth_def def = cotton_at(xyz(0, 0, 0));
        def.placement.rotate[2] = 40;
        def.material.damping = dampings[i];
        const tela_id sheet = add_cloth(&s, grid_mesh(1, 1, 8, 8), def);
        advance(&s, FPS);
        assert_vec3_near(centre_of_mass(&s, sheet), xyz(0, -GRAVITY / 2, 0), 0.01 * GRAVITY / 2);
        assert_below(edge_strain(&s).max, 1e-3);
        stage_close(&s);
    }
}

// What is left comes from the solves of the first two steps, which have no acceleration to go by.
TEST(a_wavy_sheet_keeps_its_shape_in_free_fall)
{
    const uint32_t sides[] = {2, 3, 6, 20};
    for (uint32_t i = 0; i < COUNT_OF(sides); i++) {
        stage s = stage_open(in_vacuum());
        test_mesh mesh = grid_mesh(0.2, 0.2, sides[i], sides[i]);
        vec3 given[20 * 20];
        for (uint32_t k = 0; k < sides[i] * sides[i]; k++) {
            vec3 *x = &mesh.positions.items[k];
            x->y = 0.02 * sin(20 * x->x + 2) * cos(15 * x->z + 1.5);
            given[k] = *x;
        }
        add_cloth(&s, mesh, cotton_at(xyz(0, 0, 0)));
        advance(&s, FPS);
        for (uint32_t k = 0; k < sides[i] * sides[i]; k++)
            assert_vec3_near(position(&s, 0, k), vec3_add(given[k], xyz(0, -GRAVITY / 2, 0)),
                             0.015);
        stage_close(&s);
    }
}

// V = sqrt(2 rho g / (rho_air Cd))
static const double TERMINAL_SPEED = 1.430;

static stage level_sheet_in_air(double updraught)
{
    tela_settings settings = in_air();
    settings.air_drag = 1.2;
    settings.wind[1] = updraught;
    stage s = stage_open(settings);
    add_cloth(&s, grid_mesh(1, 1, 8, 8), cotton_at(xyz(0, 0, 0)));
    return s;
}

TEST(a_level_sheet_reaches_terminal_velocity)
{
    stage s = level_sheet_in_air(0);
    advance(&s, FPS);
    assert_relative(-mean_velocity(&s, 0).y, TERMINAL_SPEED, 5e-4);
    stage_close(&s);
}

TEST(an_updraught_at_terminal_velocity_holds_a_sheet_up)
{
    stage s = level_sheet_in_air(TERMINAL_SPEED);
    advance(&s, FPS);
    assert_near(mean_velocity(&s, 0).y, 0, 5e-4 * TERMINAL_SPEED);
    stage_close(&s);
}

TEST(a_flicked_sheet_keeps_its_momentum)
{
    static const tela_key flick[] = {{.time = 0}, {.time = 0.2, .translate = {-0.2, 0.2, 0}}};
    stage s = stage_open(weightless());
    const tela_id sheet = add_cloth(&s, grid_mesh(0.5, 0.5, 12, 12), cotton_at(xyz(0, 0, 0)));
    tela_pin_def edge = pin_at_x(&s, sheet, -0.25);
    edge.animation = KEYS(flick);
    edge.release = 0.15;
    add_pin(&s, edge);
    advance(&s, 6);
    const vec3 before = mean_velocity(&s, sheet);
    assert_above(vec3_length(before), 1);
    advance(&s, FPS);
    assert_vec3_near(mean_velocity(&s, sheet), before, 1e-5 * vec3_length(before));
    stage_close(&s);
}

static test_mesh flat_sheet(void)
{
    return grid_mesh(0.3, 0.3, 9, 9);
}

// A third of a cylinder.
static test_mesh curved_sheet(void)
{
    const double radius = 0.15;
    test_mesh mesh = flat_sheet();
    for (size_t v = 0; v < mesh.positions.count; v++) {
        const vec3 p = mesh.positions.items[v];
        mesh.positions.items[v] = xyz(radius * sin(p.x / radius), radius * cos(p.x / radius), p.z);
    }
    return mesh;
}

// Spins a stiff sheet up by its pins, and lets go. Returns the part of its
// angular momentum that is left a second later.
static double spin_kept(test_mesh mesh, int axis, double damping, double turns_a_second)
{
    tela_key turn[] = {{.time = 0}, {.time = 1}};
    turn[1].rotate[axis] = 360 * turns_a_second;
    stage s = stage_open(weightless());
    tela_cloth_def def = cotton_at(xyz(0, 0, 0));
    def.material.bend[0] = def.material.bend[1] = 1e-3;
    def.material.damping = damping;
    const tela_id sheet = add_cloth(&s, mesh, def);
    tela_pin_def grip = pin_all(&s, sheet);
    grip.animation = KEYS(turn);
    grip.release = 0.25;
    add_pin(&s, grip);
    advance(&s, 7);
    const double before = vec3_axis(angular_momentum(&s, sheet), axis);
    assert_above(before, 1e-4);
    advance(&s, FPS);
    const double after = vec3_axis(angular_momentum(&s, sheet), axis);
    stage_close(&s);
    return after / before;
}

// Backward Euler would lose about w^2 h of the spin a second: 8%, with steps of 1/120 s.
static void assert_damping_spares_spin(test_mesh (*make)(void))
{
    for (int axis = 0; axis < 3; axis++) {
        const double undamped = spin_kept(make(), axis, 0, 0.5);
        assert_near(undamped, 1, 0.002);
        assert_near(spin_kept(make(), axis, 0.02, 0.5), 1, 0.005);
    }
}

TEST(a_fast_spin_gets_the_shorter_steps_that_it_needs)
{
    skip_if_quick();
    assert_near(spin_kept(flat_sheet(), 1, 0.01, 8), 1, 0.02);
}

TEST(damping_spares_a_spinning_flat_sheet)
{
    skip_if_quick();
    assert_damping_spares_spin(flat_sheet);
}

TEST(damping_spares_a_spinning_curved_sheet)
{
    skip_if_quick();
    assert_damping_spares_spin(curved_sheet);
}

TEST(curved_rest_shapes_stay_at_rest)
{
    const test_mesh shapes[] = {curved_sheet(), bowl_mesh(0.2, 5, 12), cube_mesh(0.2)};
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        stage s = stage_open(weightless());
        tela_cloth_def def = cotton_at(xyz(0, 0, 0));
        def.material.bend[0] = def.material.bend[1] = 1e-3;
        const tela_id shell = add_cloth(&s, shapes[i], def);
        advance(&s, FPS);
        for (uint32_t v = 0; v < s.cloths[shell].rest.vertex_count; v++)
            assert_below(vec3_length(displacement(&s, shell, v)), 1e-6);
        stage_close(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_fall_is_the_same_at_any_damping),
        cmocka_unit_test(a_wavy_sheet_keeps_its_shape_in_free_fall),
        cmocka_unit_test(a_level_sheet_reaches_terminal_velocity),
        cmocka_unit_test(an_updraught_at_terminal_velocity_holds_a_sheet_up),
        cmocka_unit_test(a_flicked_sheet_keeps_its_momentum),
        cmocka_unit_test(a_fast_spin_gets_the_shorter_steps_that_it_needs),
        cmocka_unit_test(damping_spares_a_spinning_flat_sheet),
        cmocka_unit_test(damping_spares_a_spinning_curved_sheet),
        cmocka_unit_test(curved_rest_shapes_stay_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
