// Mesh colliders that deform.
#include "sim/api/sim.h"
#include "tests/support/crossings.h"
#include "tests/support/judge.h"

#include <string.h>

static tela_id add_body(stage *s, test_mesh mesh, deformer *how, double friction)
{
    tela_collider_def def = mesh_at(s, mesh, xyz(0, 0, 0));
    def.friction = friction;
    const tela_id id = add_collider(s, def);
    s->deformations[id] = how;
    return id;
}

// From 0 to 1 between two times.
static double ramp(double time, double start, double end)
{
    return clamp((time - start) / (end - start), 0, 1);
}

static double smooth_ramp(double time, double start, double end)
{
    return (1 - cos(PI * ramp(time, start, end))) / 2;
}

// An open tube along Y, whose seam is welded.
static test_mesh tube_mesh(double radius, double length, uint32_t around, uint32_t along)
{
    test_mesh tube = grid_mesh(1, length, around + 1, along);
    for (size_t v = 0; v < tube.positions.count; v++) {
        const vec3 p = tube.positions.items[v];
        tube.positions.items[v] = xyz(radius * cos(2 * PI * p.x), p.z, radius * sin(2 * PI * p.x));
    }
    return tube;
}

// A closed tube along Y, with round ends.
static test_mesh limb_mesh(double radius, double length, uint32_t rings, uint32_t segments)
{
    test_mesh limb = sphere_mesh(1, rings, segments);
    for (size_t v = 0; v < limb.positions.count; v++) {
        const vec3 p = limb.positions.items[v];
        const double y = length / PI * asin(clamp(p.y, -1, 1));
        const double cap = max_d(fabs(y) - (length / 2 - radius), 0) / radius;
        const vec3 out = vec3_unit(xyz(p.x, 0, p.z));
        limb.positions.items[v] =
            vec3_mad(xyz(0, y, 0), radius * sqrt(max_d(1 - cap * cap, 0)), out);
    }
    return limb;
}

// ---- One surface -------------------------------------------------------------------------------

static vec3 rise(vec3 rest, double time)
{
    return vec3_mad(rest, ramp(time, 0, 0.5), xyz(0.05, 0.25, 0));
}

// The square is too stiff to wrinkle. Wrinkles would make the two runs part ways.
TEST(a_translation_acts_as_keys_do)
{
    static const tela_key keys[] = {{.time = 0}, {.time = 0.5, .translate = {0.05, 0.25, 0}}};
    stage keyed = stage_open(in_air());
    tela_collider_def ball = mesh_at(&keyed, sphere_mesh(0.3, 12, 24), xyz(0, 0, 0));
    ball.animation = KEYS(keys);
    add_collider(&keyed, ball);
    stage deformed = stage_open(in_air());
    add_body(&deformed, sphere_mesh(0.3, 12, 24), rise, ball.friction);
    tela_cloth_def square = cotton_at(xyz(0.003, 0.31, 0.007));
    square.material.bend[0] = square.material.bend[1] = 6e-4;
    for (int k = 0; k < 2; k++) {
        stage *s = k ? &keyed : &deformed;
        add_cloth(s, grid_mesh(0.2, 0.2, 9, 9), square);
        advance_clear(s, 20);
        assert_above(cloth_bounds(s, 0).high.y, 0.55 - 0.005);
    }
    assert_below(largest_difference(&keyed, &deformed, xyz(0, 0, 0)), 3e-5);
    stage_close(&keyed);
    stage_close(&deformed);
}

// The far edge stays put, so that no rigid motion is like it.
static vec3 spread(vec3 rest, double time)
{
    return xyz(rest.x + (rest.x + 0.5) * 0.4 * smooth_ramp(time, 0.1, 0.9), rest.y, rest.z);
}

static double travel_on_a_spreading_platform(double friction)
{
    stage s = stage_open(in_vacuum());
    add_body(&s, grid_mesh(1, 1, 4, 4), spread, friction);
    const tela_id square = add_cloth(&s, grid_mesh(0.04, 0.04, 4, 4), cotton_at(xyz(0, 0.001, 0)));
    advance_clear(&s, FPS);
    const double travel = centre_of_mass(&s, square).x;
    stage_close(&s);
    return travel;
}

TEST(friction_carries_cloth_along_with_the_surface)
{
    assert_near(travel_on_a_spreading_platform(0.8), 0.2, 0.001);
    assert_near(travel_on_a_spreading_platform(0), 0, 0.002);
}

// The forearm, above y = 0, turns through a right angle and back, with its tip at up to 3 m/s.
static vec3 bend_elbow(vec3 rest, double time)
{
    const double bend = smooth_ramp(time, 0, 0.25) - smooth_ramp(time, 0.35, 0.6);
    const double angle = PI / 2 * bend * smooth_ramp(rest.y, -0.12, 0.12);
    return xyz(rest.x * cos(angle) + rest.y * sin(angle), rest.y * cos(angle) - rest.x * sin(angle),
               rest.z);
}

static stage sleeved_arm(uint32_t threads)
{
    tela_settings settings = weightless();
    settings.threads = threads;
    stage s = stage_open(settings);
    add_body(&s, limb_mesh(0.035, 0.6, 30, 12), bend_elbow, 0.4);
    add_cloth(&s, tube_mesh(0.05, 0.36, 14, 17), cotton_at(xyz(0, 0, 0)));
    return s;
}

TEST(a_sleeve_bends_with_the_arm_inside_it)
{
    skip_if_quick();
    stage s = sleeved_arm(1);
    advance_clear(&s, 10);
    assert_above(cloth_bounds(&s, 0).high.x, 0.15);
    advance_clear(&s, 12);
    assert_below(edge_strain(&s).mean, 0.003);
    stage_close(&s);
}

TEST(threads_change_no_byte)
{
    stage one = sleeved_arm(1);
    stage three = sleeved_arm(3);
    advance(&one, 4);
    advance(&three, 4);
    assert_int_not_equal(frame_stats(&one).contacts, 0);
    assert_same_bytes(&one, &three);
    stage_close(&one);
    stage_close(&three);
}

static vec3 strike(vec3 rest, double time)
{
    return xyz(rest.x, rest.y + time * (10 + 4 * rest.x), rest.z);
}

// The paddle has no thickness, and goes a third of a metre in a frame.
TEST(a_paddle_at_10_metres_a_second_does_not_tunnel)
{
    stage s = stage_open(weightless());
    add_body(&s, grid_mesh(0.6, 0.6, 5, 5), strike, 0.4);
    const tela_id sheet = add_cloth(&s, grid_mesh(0.2, 0.2, 8, 8), cotton_at(xyz(0.01, 0.2, 0)));
    for (int frame = 1; frame <= 4; frame++) {
        advance_clear(&s, 1);
        for (uint32_t v = 0; v < 8 * 8; v++) {
            const vec3 p = position(&s, sheet, v);
            assert_above(p.y, strike(xyz(p.x, 0, p.z), (double)frame / FPS).y);
        }
    }
    stage_close(&s);
}

// A band of faces shrinks to lines, and those in its middle to points, for a few frames.
static vec3 collapse(vec3 rest, double time)
{
    const double shrink = 1 - ramp(time, 0.1, 0.2) + ramp(time, 0.3, 0.4);
    return xyz(fabs(rest.x) < 0.06 ? shrink * rest.x : rest.x, 0.1 * time,
               fabs(rest.z) < 0.06 ? shrink * rest.z : rest.z);
}

TEST(faces_may_collapse_under_the_cloth)
{
    stage s = stage_open(in_air());
    add_body(&s, grid_mesh(0.5, 0.5, 11, 11), collapse, 0.4);
    const tela_id sheet = add_cloth(&s, grid_mesh(0.2, 0.2, 9, 9), cotton_at(xyz(0, 0.001, 0)));
    advance_clear(&s, FPS / 2);
    assert_near(cloth_bounds(&s, sheet).low.y, 0.051, 6e-5);
    stage_close(&s);
}

// ---- A body that cuts through itself -----------------------------------------------------------

#define ARM_X 0.22

// The arm, 5 cm from the torso, sinks 3 cm into it, stays there and returns.
static vec3 press_arm(vec3 rest, double time, double seconds)
{
    const double depth =
        smooth_ramp(time, 0, seconds) - smooth_ramp(time, seconds + 0.2, 2 * seconds + 0.2);
    return xyz(rest.x - (rest.x > 0.15 ? 0.08 * depth : 0), rest.y, rest.z);
}

static vec3 press_arm_slowly(vec3 rest, double time)
{
    return press_arm(rest, time, 0.4);
}

static vec3 press_arm_quickly(vec3 rest, double time)
{
    return press_arm(rest, time, 2.0 / FPS);
}

// The arm is open at the top, as few real bodies are watertight.
static test_mesh torso_and_arm(void)
{
    test_mesh body = limb_mesh(0.12, 0.7, 14, 20);
    test_mesh arm = sphere_mesh(0.05, 10, 14);
    arm.triangles.count -= (size_t)3 * 14;
    const uint32_t first = (uint32_t)body.positions.count;
    for (size_t v = 0; v < arm.positions.count; v++) {
        const vec3 p = arm.positions.items[v];
        mesh_add_vertex(&body, xyz(ARM_X + p.x, 2 * p.y, p.z));
    }
    for (const uint32_t *f = arm.triangles.items; f < arm.triangles.items + arm.triangles.count;
         f += 3)
        mesh_add_face(&body, first + f[0], first + f[1], first + f[2]);
    mesh_free(&arm);
    return body;
}

// Between the body and those faces of a cloth that lie beyond the arm's reach.
static uint32_t crossings_away_from_the_arm(stage *s, tela_id id)
{
    pool scratch = {0};
    tela_mesh far = read_cloth(s, id).mesh;
    uint32_t *triangles = POOL_NEW(&scratch, uint32_t, 3 * (size_t)far.triangle_count);
    assert_non_null(triangles);
    uint32_t count = 0;
    for (uint32_t face = 0; face < far.triangle_count; face++) {
        const vec3 p = mesh_corner(&far, face, 0);
        if (vec3_distance(xyz(p.x, p.y / 1.5, p.z), xyz(0.12, 0, 0)) > 0.1) {
            memcpy(&triangles[3 * (size_t)count++], &far.triangles[3 * (size_t)face],
                   3 * sizeof *triangles);
        }
    }
    far.triangles = triangles;
    far.triangle_count = count;
    const tela_mesh body = deformed_mesh(s, 0, frame_stats(s).frame, &scratch);
    const uint32_t crossings = count_crossings(&far, &body) + count_crossings(&body, &far);
    pool_free(&scratch);
    return crossings;
}

// Limp cloth would crumple in the armpit, and its greatest strain would be a matter of chance.
static tela_cloth_def leather_at(vec3 place)
{
    tela_cloth_def def = cotton_at(place);
    assert_true(tela_preset("leather", &def.material));
    return def;
}

// A shirt hangs round the torso. A sleeve, if there is one, hangs from the arm and goes with it.
static void assert_armpit_recovers(deformer *press, uint32_t frames, bool sleeve)
{
    stage s = stage_open(in_air());
    const tela_id body = add_body(&s, torso_and_arm(), press, 0.4);
    const tela_id shirt = add_cloth(&s, tube_mesh(0.128, 0.32, 32, 14), leather_at(xyz(0, 0, 0)));
    add_pin(&s, pin_box(&s, shirt, xyz(-1, 0.16, -1), xyz(1, 1, 1)));
    if (sleeve) {
        const tela_id id =
            add_cloth(&s, tube_mesh(0.056, 0.2, 16, 10), leather_at(xyz(ARM_X, 0, 0)));
        tela_pin_def outer_side = pin_box(&s, id, xyz(ARM_X + 0.03, 0, -1), xyz(1, 0.06, 1));
        outer_side.attached = true;
        outer_side.collider = body;
        add_pin(&s, outer_side);
    }
    uint32_t reported = 0;
    uint32_t steps = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        advance(&s, 1);
        const tela_frame_stats stats = frame_stats(&s);
        reported += stats.crossings;
        steps += stats.steps + stats.rejected_steps;
        const verdict v = judge(&s);
        assert_int_equal(stats.crossings > 0, v.collider_crossings + v.cloth_crossings > 0);
        assert_int_equal(crossings_away_from_the_arm(&s, shirt), 0);
        assert_below(s.sim->world.contact.tangles.cloth.particles.count, stats.particles / 2.0);
        assert_below(top_speed(&s), 3);
        assert_below(edge_strain(&s).max, 0.3);
    }
    assert_int_not_equal(reported, 0);
    assert_below(steps, 6 * frames); // a frame takes four at the least
    advance_clear(&s, 2);
    assert_below(edge_strain(&s).mean, 6e-4);
    stage_close(&s);
}

TEST(cloth_in_an_armpit_comes_free)
{
    assert_armpit_recovers(press_arm_quickly, 20, false);
}

TEST(two_layers_in_an_armpit_come_free)
{
    skip_if_quick();
    assert_armpit_recovers(press_arm_slowly, 40, true);
}

TEST(two_layers_in_an_armpit_that_snaps_shut_come_free)
{
    skip_if_quick();
    assert_armpit_recovers(press_arm_quickly, 20, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_translation_acts_as_keys_do),
        cmocka_unit_test(friction_carries_cloth_along_with_the_surface),
        cmocka_unit_test(a_sleeve_bends_with_the_arm_inside_it),
        cmocka_unit_test(threads_change_no_byte),
        cmocka_unit_test(a_paddle_at_10_metres_a_second_does_not_tunnel),
        cmocka_unit_test(faces_may_collapse_under_the_cloth),
        cmocka_unit_test(cloth_in_an_armpit_comes_free),
        cmocka_unit_test(two_layers_in_an_armpit_come_free),
        cmocka_unit_test(two_layers_in_an_armpit_that_snaps_shut_come_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
