// A bad argument or a call out of order is refused with a reason, and changes nothing.
#include "tests/support/measures.h"

#define assert_refused(sim, call)                                                                  \
    do {                                                                                           \
        assert_int_equal(call, TELA_INVALID);                                                      \
        assert_string_not_equal(tela_message(sim), "");                                            \
    } while (0)

// Spoils one field of `def`, a copy of `good`, and expects `call` to refuse it.
#define assert_refused_with(field, value, call)                                                    \
    do {                                                                                           \
        def = good;                                                                                \
        def.field = value;                                                                         \
        assert_refused(s.sim, call);                                                               \
    } while (0)

static stage one_sheet(void)
{
    stage s = stage_open(in_vacuum());
    add_cloth(&s, grid_mesh(1, 1, 3, 3), cotton_at(xyz(0, 0, 0)));
    return s;
}

static void close_unchanged(stage *s)
{
    stage fresh = one_sheet();
    advance(s, 2);
    advance(&fresh, 2);
    assert_int_equal(frame_stats(s).particles, 9);
    assert_same_bytes(s, &fresh);
    stage_close(s);
    stage_close(&fresh);
}

TEST(bad_settings_are_refused)
{
    stage s = one_sheet();
    const tela_settings good = in_air();
    tela_settings def;
    assert_refused_with(size, 0, tela_configure(s.sim, &def));
    assert_refused_with(fps, 0, tela_configure(s.sim, &def));
    assert_refused_with(fps, NAN, tela_configure(s.sim, &def));
    assert_refused_with(gravity[1], INFINITY, tela_configure(s.sim, &def));
    assert_refused_with(air_density, -1, tela_configure(s.sim, &def));
    assert_refused_with(wind[2], NAN, tela_configure(s.sim, &def));
    assert_refused_with(tolerance, -0.1, tela_configure(s.sim, &def));
    assert_refused_with(precision, (tela_precision)99, tela_configure(s.sim, &def));
    close_unchanged(&s);
}

TEST(bad_cloths_are_refused)
{
    static const double corners[] = {0, 0, 0, 1, 0, 0, 0, 0, 1};
    static const double not_finite[] = {0, 0, 0, 1, NAN, 0, 0, 0, 1};
    static const double in_line[] = {0, 0, 0, 1, 0, 0, 2, 0, 0};
    static const double uvs[] = {0, 0, 1, 0, 0, 1};
    static const uint32_t face[] = {0, 1, 2}, out_of_range[] = {0, 1, 3};
    stage s = one_sheet();
    tela_cloth_def def, good = cotton_at(xyz(0, 1, 0));
    good.mesh = (tela_mesh){corners, 3, face, 1, uvs, 3, face};
    assert_refused_with(size, 0, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(mesh.positions, NULL, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(mesh.positions, not_finite, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(mesh.positions, in_line, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(mesh.triangles, out_of_range, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(mesh.uv_triangles, out_of_range, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(mesh.triangle_count, 0, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(placement.scale, 0, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(velocity[0], NAN, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(material.density, 0, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(material.stretch[1], -1, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(material.bend[0], -1, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(material.damping, -1, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(material.thickness, NAN, tela_add_cloth(s.sim, &def, NULL));
    close_unchanged(&s);

    s = one_sheet();
    assert_ok(s.sim, tela_add_cloth(s.sim, &good, NULL));
    stage_close(&s);
}

TEST(bad_pins_are_refused)
{
    static const uint32_t out_of_range[] = {0, 3, 9};
    static const tela_key backwards[] = {{.time = 1}, {.time = 0}};
    static const tela_key not_finite[] = {{.time = 0, .rotate = {NAN}}};
    stage s = one_sheet();
    const tela_pin_def good = pin_at_x(&s, 0, -0.5);
    tela_pin_def def;
    assert_refused_with(cloth, 1, tela_add_pin(s.sim, &def, NULL));
    assert_refused_with(vertices, out_of_range, tela_add_pin(s.sim, &def, NULL));
    assert_refused_with(stiffness, -1, tela_add_pin(s.sim, &def, NULL));
    assert_refused_with(animation, KEYS(backwards), tela_add_pin(s.sim, &def, NULL));
    assert_refused_with(animation, KEYS(not_finite), tela_add_pin(s.sim, &def, NULL));
    close_unchanged(&s);
}

TEST(bad_colliders_are_refused)
{
    stage s = one_sheet();
    tela_collider_def def, good = sphere_at(xyz(0, -0.5, 0), 0.49);
    assert_refused_with(shape, (tela_shape)99, tela_add_collider(s.sim, &def, NULL));
    assert_refused_with(shape, TELA_MESH, tela_add_collider(s.sim, &def, NULL));
    assert_refused_with(radius, -1, tela_add_collider(s.sim, &def, NULL));
    assert_refused_with(center[0], NAN, tela_add_collider(s.sim, &def, NULL));
    assert_refused_with(friction, -0.1, tela_add_collider(s.sim, &def, NULL));
    good = ground();
    assert_refused_with(normal[1], 0, tela_add_collider(s.sim, &def, NULL));
    good = box_at(xyz(0, -0.51, 0), xyz(1, 1, 1));
    assert_refused_with(sides[2], -1, tela_add_collider(s.sim, &def, NULL));
    close_unchanged(&s);
}

TEST(unknown_ids_are_refused)
{
    const double offset[3] = {0, 1, 0};
    double matrix[12];
    tela_cloth_view view = TELA_SIZED(view);
    tela_cloth_info info = TELA_SIZED(info);
    stage s = one_sheet();
    advance(&s, 0);
    assert_refused(s.sim, tela_read_cloth(s.sim, 1, &view));
    assert_refused(s.sim, tela_get_cloth_info(s.sim, 1, &info));
    assert_refused(s.sim, tela_inspect_cloth(s.sim, 1, NULL, NULL));
    assert_refused(s.sim, tela_release_pin(s.sim, 0));
    assert_refused(s.sim, tela_move_pin(s.sim, 0, offset));
    assert_refused(s.sim, tela_move_collider(s.sim, 0, offset));
    assert_refused(s.sim, tela_get_collider_transform(s.sim, 0, matrix));
    close_unchanged(&s);
}

TEST(calls_out_of_order_are_refused)
{
    stage empty = stage_open(in_air());
    assert_refused(empty.sim, tela_start(empty.sim));
    stage_close(&empty);

    const tela_settings settings = in_air();
    const tela_collider_def collider = ground();
    tela_system_view system = TELA_SIZED(system);
    stage s = one_sheet();
    tela_cloth_def cloth = cotton_at(xyz(0, 1, 0));
    cloth.mesh = s.cloths[0].rest;
    assert_refused(s.sim, tela_advance(s.sim));
    advance(&s, 0);
    assert_refused(s.sim, tela_start(s.sim));
    assert_refused(s.sim, tela_configure(s.sim, &settings));
    assert_refused(s.sim, tela_add_cloth(s.sim, &cloth, NULL));
    assert_refused(s.sim, tela_add_collider(s.sim, &collider, NULL));
    assert_refused(s.sim, tela_read_system(s.sim, &system));
    close_unchanged(&s);
}

TEST(bad_chains_starts_and_tacks_are_refused)
{
    stage s = one_sheet();
    const uint32_t row[] = {0, 1, 2}, beyond[] = {8, 9}, apart[] = {6, 8};
    const tela_chain line = {row, 3};
    const tela_seam seams[] = {
        {line, {NULL, 2}, 0}, {line, {beyond, 2}, 0}, {line, {apart, 2}, 0}, {line, line, NAN}};
    const double nowhere[27] = {NAN};
    tela_cloth_def good = cotton_at(xyz(0, 0, 0)), def;
    good.mesh = s.cloths[0].rest;
    assert_refused_with(start, nowhere, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(fold_count, 1, tela_add_cloth(s.sim, &def, NULL));
    assert_refused_with(chain_seam_count, 1, tela_add_cloth(s.sim, &def, NULL));
    good.chain_seam_count = 1;
    for (size_t k = 0; k < COUNT_OF(seams); k++)
        assert_refused_with(chain_seams, &seams[k], tela_add_cloth(s.sim, &def, NULL));

    const tela_tack_def tacks[] = {{sizeof *tacks, {0, 1}, {0, 1}, 0},
                                   {sizeof *tacks, {0, 0}, {0, 9}, 0},
                                   {sizeof *tacks, {0, 0}, {0, 1}, -1}};
    for (size_t k = 0; k < COUNT_OF(tacks); k++)
        assert_refused(s.sim, tela_add_tack(s.sim, &tacks[k]));
    assert_refused(s.sim, tela_halt(s.sim));
    close_unchanged(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(bad_cloths_are_refused),
        cmocka_unit_test(bad_pins_are_refused),
        cmocka_unit_test(bad_colliders_are_refused),
        cmocka_unit_test(unknown_ids_are_refused),
        cmocka_unit_test(calls_out_of_order_are_refused),
        cmocka_unit_test(bad_chains_starts_and_tacks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
