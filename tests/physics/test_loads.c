// Poses that the caller sets, and the loads that the cloth puts on pins and colliders.
#include "tests/support/judge.h"

static stage measured(tela_settings settings)
{
    settings.measure_loads = true;
    return stage_open(settings);
}

typedef tela_status load_reader(tela_sim *sim, tela_id id, tela_load *load);

static tela_load load_on(stage *s, load_reader *read, tela_id id)
{
    tela_load load = TELA_SIZED(load);
    assert_ok(s->sim, read(s->sim, id, &load));
    return load;
}

// At rest it bears the weight, which acts at the centre of mass.
static void assert_bears_weight(stage *s, tela_load load, vec3 pivot)
{
    const vec3 weight = xyz(0, -GRAVITY * s->cloths[0].mass, 0);
    const vec3 moment = vec3_cross(vec3_sub(centre_of_mass(s, 0), pivot), weight);
    assert_vec3_near(vec3_load(load.force), weight, 0.01 * vec3_length(weight));
    assert_vec3_near(vec3_load(load.torque), moment, 0.002 * vec3_length(weight));
}

TEST(a_sphere_bears_the_weight_of_the_cloth_on_it)
{
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        stage s = measured(in_air());
        const vec3 centre = xyz(3, 1, 0);
        tela_collider_def ball =
            is_mesh ? mesh_at(&s, sphere_mesh(0.3, 12, 24), centre) : sphere_at(centre, 0.3);
        ball.friction = 1;
        add_collider(&s, ball);
        add_cloth(&s, grid_mesh(0.25, 0.25, 9, 9), cotton_at(xyz(3.04, 1.305, 0)));
        advance(&s, 2 * FPS);
        assert_bears_weight(&s, load_on(&s, tela_read_collider_load, 0), centre);
        stage_close(&s);
    }
}

TEST(a_pin_bears_it_whether_it_is_exact_or_a_spring_and_with_detail)
{
    for (int kind = 0; kind < 3; kind++) {
        stage s = measured(in_air());
        tela_cloth_def def = cotton_at(xyz(0, 0, 0));
        def.placement.rotate[2] = -90;
        def.detail_levels = kind == 2 ? 2 : 0;
        add_cloth(&s, grid_mesh(0.3, 0.2, 7, 5), def);
        tela_pin_def pin = pin_box(&s, 0, xyz(-1, 0.149, -1), xyz(1, 1, 1));
        pin.stiffness = kind == 1 ? 50 : 0;
        pin.animation = (tela_animation){.has_pivot = true, .pivot = {0.2, 0.1, -0.3}};
        add_pin(&s, pin);
        advance(&s, FPS);
        assert_bears_weight(&s, load_on(&s, tela_read_pin_load, 0), xyz(0.2, 0.1, -0.3));
        stage_close(&s);
    }
}

TEST(a_slope_feels_coulombs_friction_from_cloth_that_slides)
{
    tela_settings settings = in_vacuum();
    settings.gravity[0] = 6;
    stage s = measured(settings);
    add_collider(&s, ground());
    add_cloth(&s, grid_mesh(0.5, 0.5, 6, 6), cotton_at(xyz(0, 0.001, 0)));
    advance(&s, 10);
    const double pressed = GRAVITY * s.cloths[0].mass;
    assert_vec3_near(vec3_load(load_on(&s, tela_read_collider_load, 0).force),
                     xyz(ground().friction * pressed, -pressed, 0), 0.01 * pressed);
    stage_close(&s);
}

// In an impact the integrator's limiter differs from particle to particle, and so the cloth loses
// less momentum than the forces on it would take. The sheet falls at twelve angles.
TEST(the_impulse_on_a_collider_is_the_momentum_that_the_cloth_loses)
{
    double mean_error = 0;
    for (int k = 0; k < 24; k++) {
        stage s = measured(weightless());
        add_collider(&s, k >= 12 ? mesh_at(&s, cube_mesh(1), xyz(0, -0.5, 0)) : ground());
        tela_cloth_def def = cotton_at(xyz(0, 0.2, 0));
        def.placement.rotate[0] = 4 * (k % 12);
        def.velocity[1] = -2;
        add_cloth(&s, grid_mesh(0.4, 0.4, 9, 9), def);
        advance(&s, 0);
        vec3 sum = momentum(&s, 0);
        for (int frame = 0; frame < 12; frame++) {
            advance(&s, 1);
            sum =
                vec3_mad(sum, -1.0 / FPS, vec3_load(load_on(&s, tela_read_collider_load, 0).force));
        }
        mean_error += vec3_distance(sum, momentum(&s, 0)) / (2 * s.cloths[0].mass) / 24;
        stage_close(&s);
    }
    assert_below(mean_error, 0.11);
}

TEST(a_pin_that_accelerates_cloth_feels_its_inertia)
{
    stage s = measured(weightless());
    add_cloth(&s, grid_mesh(0.2, 0.2, 3, 3), cotton_at(xyz(0, 0, 0)));
    add_pin(&s, pin_all(&s, 0));
    advance(&s, 0);
    for (int frame = 1; frame <= 4; frame++) {
        const double time = (double)frame / FPS;
        assert_ok(s.sim, tela_move_pin(s.sim, 0, (double[]){5 * time * time, 0, 0}));
        advance(&s, 1);
    }
    assert_relative(load_on(&s, tela_read_pin_load, 0).force[0], -10 * s.cloths[0].mass, 1e-3);
    stage_close(&s);
}

TEST(loads_must_be_asked_for)
{
    stage s = stage_open(in_air());
    add_collider(&s, ground());
    add_cloth(&s, grid_mesh(0.2, 0.2, 3, 3), cotton_at(xyz(0, 1, 0)));
    advance(&s, 1);
    tela_load load = TELA_SIZED(load);
    assert_int_equal(tela_read_collider_load(s.sim, 0, &load), TELA_INVALID);
    stage_close(&s);
}

// ---- Poses -------------------------------------------------------------------------------------

// A third of a turn about (1, 1, 1), which takes X to Y, Y to Z and Z to X. Both signs say so.
static const double third_turn[2][4] = {{0.5, 0.5, 0.5, 0.5}, {-0.5, -0.5, -0.5, -0.5}};

TEST(a_pin_takes_the_pose_that_it_is_given_and_keeps_it_through_a_restore)
{
    for (int sign = 0; sign < 2; sign++) {
        stage s = stage_open(weightless());
        add_cloth(&s, grid_mesh(0.2, 0.4, 2, 2), cotton_at(xyz(1, 0, 0)));
        add_pin(&s, pin_all(&s, 0));
        advance(&s, 0);
        assert_int_equal(tela_pose_pin(s.sim, 0, (double[]){0, 0, 0}, (double[]){0, 0, 0, 90}),
                         TELA_INVALID);
        assert_ok(s.sim, tela_pose_pin(s.sim, 0, (double[]){0, 0.1, 0}, third_turn[sign]));
        advance(&s, 1);
        tela_checkpoint saved = TELA_SIZED(saved);
        assert_ok(s.sim, tela_save(s.sim, &saved));
        assert_ok(s.sim, tela_restore(s.sim, saved.bytes, saved.byte_count));
        advance(&s, 1);
        assert_vec3_near(position(&s, 0, 3), xyz(1 + 0.2, 0.1 + 0.1, 0), 1e-12);
        stage_close(&s);
    }
}

// It passes through half a turn, where a quaternion changes its sign.
TEST(a_table_that_is_posed_turns_as_one_with_keys_and_carries_its_cloth)
{
    static const tela_key keys[] = {{.time = 0}, {.time = 3, .rotate = {0, 270, 0}}};
    stage both[2];
    for (int keyed = 0; keyed < 2; keyed++) {
        stage *s = &both[keyed];
        *s = stage_open(in_vacuum());
        tela_collider_def table = box_at(xyz(0, -0.1, 0), xyz(1, 0.2, 1));
        table.friction = 1;
        table.animation = keyed ? KEYS(keys) : table.animation;
        add_collider(s, table);
        add_cloth(s, grid_mesh(0.2, 0.2, 4, 4), cotton_at(xyz(0.2, 0.001, 0)));
        advance(s, 0);
        for (int frame = 1; frame <= 3 * FPS; frame++) {
            const double half = radians(remainder(3.0 * frame, 360)) / 2;
            if (!keyed)
                assert_ok(s->sim, tela_pose_collider(s->sim, 0, (double[]){0, 0, 0},
                                                     (double[]){cos(half), 0, sin(half), 0}));
            advance(s, 1);
        }
    }
    assert_below(largest_difference(&both[0], &both[1], xyz(0, 0, 0)), 1e-5);
    assert_vec3_near(centre_of_mass(&both[0], 0), xyz(0, 0.001, 0.2), 0.01);
    stage_close(&both[0]);
    stage_close(&both[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_bears_the_weight_of_the_cloth_on_it),
        cmocka_unit_test(a_pin_bears_it_whether_it_is_exact_or_a_spring_and_with_detail),
        cmocka_unit_test(a_slope_feels_coulombs_friction_from_cloth_that_slides),
        cmocka_unit_test(the_impulse_on_a_collider_is_the_momentum_that_the_cloth_loses),
        cmocka_unit_test(a_pin_that_accelerates_cloth_feels_its_inertia),
        cmocka_unit_test(loads_must_be_asked_for),
        cmocka_unit_test(a_pin_takes_the_pose_that_it_is_given_and_keeps_it_through_a_restore),
        cmocka_unit_test(a_table_that_is_posed_turns_as_one_with_keys_and_carries_its_cloth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
