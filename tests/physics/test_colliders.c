// A small patch on top of each analytic shape.
#include "tests/support/measures.h"

enum { PATCH = 0, SIDE = 9, MIDDLE = SIDE * SIDE / 2 };

static const tela_shape SHAPES[] = {TELA_SPHERE, TELA_PLANE, TELA_BOX, TELA_CAPSULE};

static const double THICKNESS = 0.004;

// Each is highest at the origin, and curved gently enough for a patch to lie on.
static tela_collider_def pedestal(tela_shape shape)
{
    switch (shape) {
    case TELA_SPHERE:
        return sphere_at(xyz(0, -1, 0), 1);
    case TELA_BOX:
        return box_at(xyz(0, -0.25, 0), xyz(1, 0.5, 2));
    case TELA_CAPSULE:
        return capsule_between(xyz(0, -0.5, -1), xyz(0, -0.5, 1), 0.5);
    default:
        return ground();
    }
}

// Half a second after it was dropped from a centimetre.
static stage patch_resting_on(tela_collider_def collider)
{
    stage s = stage_open(in_vacuum());
    add_collider(&s, collider);
    tela_cloth_def def = cotton_at(xyz(0, 0.01 + collider.offset, 0));
    def.material.thickness = THICKNESS;
    add_cloth(&s, grid_mesh(0.1, 0.1, SIDE, SIDE), def);
    advance(&s, FPS / 2);
    return s;
}

TEST(each_shape_holds_cloth_at_half_its_thickness_plus_the_offset)
{
    for (uint32_t i = 0; i < 2 * COUNT_OF(SHAPES); i++) {
        tela_collider_def collider = pedestal(SHAPES[i / 2]);
        collider.offset = i % 2 * 0.005;
        stage s = patch_resting_on(collider);
        assert_near(position(&s, PATCH, MIDDLE).y, THICKNESS / 2 + collider.offset, 1e-6);
        assert_below(top_speed(&s), 2e-4);
        uint8_t flags[SIDE * SIDE];
        assert_ok(s.sim, tela_inspect_cloth(s.sim, PATCH, NULL, flags));
        assert_int_equal(flags[MIDDLE], TELA_TOUCHES_COLLIDER);
        assert_int_not_equal(frame_stats(&s).contacts, 0);
        stage_close(&s);
    }
}

TEST(each_shape_lets_go_when_it_drops_away)
{
    static const tela_key drop[] = {{.time = 0.5}, {.time = 1, .translate = {0, -5, 0}}};
    for (uint32_t i = 0; i < COUNT_OF(SHAPES); i++) {
        tela_collider_def collider = pedestal(SHAPES[i]);
        collider.animation = KEYS(drop);
        stage s = patch_resting_on(collider);
        advance(&s, FPS / 2);
        assert_relative(mean_velocity(&s, PATCH).y, -GRAVITY / 2, 1e-5);
        assert_int_equal(frame_stats(&s).contacts, 0);
        stage_close(&s);
    }
}

// The ground sinks at 0.2 m/s, so the patch falls freely for 41 ms.
TEST(ground_that_sinks_aslant_neither_pulls_nor_drags)
{
    static const tela_key sink[] = {{.time = 0.5}, {.time = 1.5, .translate = {1, -0.2, 0}}};
    tela_collider_def collider = ground();
    collider.animation = KEYS(sink);
    collider.friction = 1;
    stage s = patch_resting_on(collider);
    advance(&s, 1);
    assert_near(mean_velocity(&s, PATCH).x, 0, 1e-3);
    assert_int_equal(frame_stats(&s).contacts, 0);
    stage_close(&s);
}

// The patch slips v^2 / (2 mu g) = 1.3 mm as the shape sets off, and as much back as it stops. It
// rises too slowly to be thrown off then.
TEST(each_shape_carries_cloth_by_friction)
{
    skip_if_quick();
    static const tela_key shift[] = {{.time = 0.5}, {.time = 1.5, .translate = {0.1, 0.01, 0}}};
    for (uint32_t i = 0; i < COUNT_OF(SHAPES); i++) {
        tela_collider_def collider = pedestal(SHAPES[i]);
        collider.animation = KEYS(shift);
        stage s = patch_resting_on(collider);
        const vec3 start = centre_of_mass(&s, PATCH);
        advance(&s, FPS / 2);
        assert_vec3_near(mean_velocity(&s, PATCH), xyz(0.1, 0.01, 0), 1e-5);
        advance(&s, FPS);
        assert_vec3_near(centre_of_mass(&s, PATCH), vec3_add(start, xyz(0.1, 0.01, 0)), 2e-5);
        stage_close(&s);
    }
}

TEST(without_friction_the_ground_slides_from_under_cloth)
{
    static const tela_key shift[] = {{.time = 0.5}, {.time = 1, .translate = {0.2, 0, 0}}};
    tela_collider_def collider = ground();
    collider.animation = KEYS(shift);
    collider.friction = 0;
    stage s = patch_resting_on(collider);
    advance(&s, FPS / 2);
    assert_vec3_near(centre_of_mass(&s, PATCH), xyz(0, THICKNESS / 2, 0), 5e-6);
    stage_close(&s);
}

// So slowly that it counts as settling, and its solves are at their loosest.
TEST(without_friction_cloth_glides_on_at_its_own_speed)
{
    skip_if_quick();
    stage s = stage_open(in_vacuum());
    tela_collider_def ice = ground();
    ice.friction = 0;
    add_collider(&s, ice);
    tela_cloth_def def = cotton_at(xyz(0, 0.01, 0));
    def.velocity[0] = 0.01;
    add_cloth(&s, grid_mesh(0.44, 0.44, 40, 40), def);
    advance(&s, 3 * FPS);
    assert_relative(mean_velocity(&s, PATCH).x, 0.01, 0.01);
    stage_close(&s);
}

TEST(a_turntable_turns_cloth_with_it)
{
    static const tela_key turn[] = {{.time = 0.5}, {.time = 1.5, .rotate = {0, 90, 0}}};
    tela_collider_def table = pedestal(TELA_BOX);
    table.animation = KEYS(turn);
    stage s = patch_resting_on(table);
    advance(&s, FPS + 5);
    assert_vec3_near(position(&s, PATCH, 0), xyz(-0.05, THICKNESS / 2, 0.05), 2e-5);
    stage_close(&s);
}

TEST(a_moved_collider_lifts_cloth)
{
    stage s = patch_resting_on(pedestal(TELA_BOX));
    assert_ok(s.sim, tela_move_collider(s.sim, 0, (const double[]){0, 0.01, 0}));
    advance(&s, FPS / 2);
    assert_near(position(&s, PATCH, MIDDLE).y, 0.01 + THICKNESS / 2, 1e-6);
    stage_close(&s);
}

// Scaled by 2, turned so that X goes to Y and Y to Z and Z to X, and moved.
TEST(placement_scales_then_rotates_then_translates)
{
    tela_collider_def collider = box_at(xyz(0, 0, 0), xyz(1, 1, 1));
    collider.placement = (tela_placement){2, {90, 0, 90}, {1, -3, 5}};
    stage s = patch_resting_on(collider);
    const double expected[12] = {0, 0, 2, 1, 2, 0, 0, -3, 0, 2, 0, 5};
    double matrix[12];
    assert_ok(s.sim, tela_get_collider_transform(s.sim, 0, matrix));
    for (int i = 0; i < 12; i++)
        assert_near(matrix[i], expected[i], 1e-12);
    stage_close(&s);
}

static vec3 first_vertex_of(stage *s, tela_id collider)
{
    tela_collider_view view = TELA_SIZED(view);
    assert_ok(s->sim, tela_read_collider(s->sim, collider, &view));
    assert_int_equal(view.mesh.triangle_count, 2);
    return mesh_vertex(&view.mesh, 0);
}

TEST(a_deformation_is_placed_and_keyed_and_then_stays)
{
    static const tela_key keys[] = {{.time = 0}, {.time = 1.0 / FPS, .translate = {0, 0, 1}}};
    stage s = stage_open(weightless());
    add_cloth(&s, grid_mesh(0.1, 0.1, 2, 2), cotton_at(xyz(0, 9, 0)));
    tela_collider_def def = mesh_at(&s, grid_mesh(1, 1, 2, 2), xyz(5, 0, 0));
    def.placement.scale = 2;
    def.animation = KEYS(keys);
    const tela_id mesh = add_collider(&s, def);
    const tela_id plane = add_collider(&s, ground());
    double positions[4][3] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}};
    assert_int_equal(tela_deform_collider(s.sim, plane, *positions), TELA_INVALID);
    assert_ok(s.sim, tela_deform_collider(s.sim, mesh, *positions));
    assert_vec3_near(first_vertex_of(&s, mesh), xyz(5, 2, 0), 1e-9);

    advance(&s, 0);
    positions[0][1] = 2;
    assert_ok(s.sim, tela_deform_collider(s.sim, mesh, *positions));
    assert_vec3_near(first_vertex_of(&s, mesh), xyz(5, 2, 0), 1e-9);
    positions[0][1] = NAN;
    assert_int_equal(tela_deform_collider(s.sim, mesh, *positions), TELA_INVALID);
    for (int frame = 0; frame < 2; frame++) {
        advance(&s, 1);
        assert_vec3_near(first_vertex_of(&s, mesh), xyz(5, 4, 1), 1e-9);
    }
    stage_close(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_holds_cloth_at_half_its_thickness_plus_the_offset),
        cmocka_unit_test(each_shape_lets_go_when_it_drops_away),
        cmocka_unit_test(ground_that_sinks_aslant_neither_pulls_nor_drags),
        cmocka_unit_test(each_shape_carries_cloth_by_friction),
        cmocka_unit_test(without_friction_the_ground_slides_from_under_cloth),
        cmocka_unit_test(without_friction_cloth_glides_on_at_its_own_speed),
        cmocka_unit_test(a_turntable_turns_cloth_with_it),
        cmocka_unit_test(a_moved_collider_lifts_cloth),
        cmocka_unit_test(placement_scales_then_rotates_then_translates),
        cmocka_unit_test(a_deformation_is_placed_and_keyed_and_then_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
