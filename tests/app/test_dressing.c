// Garments that are put on a figure, from the bundled patterns.
#include "tests/app/loading.h"
#include "tests/app/quads.h"
#include "tests/support/crossings.h"

enum { BLOUSE, SLACKS };

#define COARSE "cloths.0.edge=0.035", "cloths.1.edge=0.04", "time.sew=0.5", "time.settle=0.25"

static bool is_wrapped(tela_sim *sim, tela_id cloth)
{
    tela_cloth_info info = TELA_SIZED(info);
    assert_int_equal(tela_get_cloth_info(sim, cloth, &info), TELA_OK);
    return info.is_wrapped;
}

// Whether a segment goes through the mesh.
static bool pierces(const tela_mesh *mesh, vec3 from, vec3 to)
{
    const vec3 ends[] = {from, to, to};
    const tela_mesh needle = {&ends[0].x, 3, (const uint32_t[]){0, 1, 2}, .triangle_count = 1};
    return count_crossings(&needle, mesh) > 0;
}

// Where the walker's own points are in a scene.
typedef vec3 placer(vec3 p);

// Rays from a point inside meet the cloth on every side.
static void assert_round(const tela_mesh *cloth, placer *place, vec3 centre, vec3 axis,
                         double radius)
{
    const vec3 u = vec3_unit(vec3_cross(axis, xyz(0, 0, 1))), v = {0, 0, 1};
    for (int k = 0; k < 8; k++) {
        const vec3 ray =
            vec3_mad(vec3_scale(cos(0.1 + k * M_PI / 4), u), sin(0.1 + k * M_PI / 4), v);
        assert_true(pierces(cloth, place(centre), place(vec3_mad(centre, radius, ray))));
    }
}

static void check_outfit(const char *const *assignments, placer *place)
{
    scene_desc s = load_file("outfit", assignments);
    tela_sim *sim = start(&s);
    const tela_frame_stats stats = finish_lead_in(&s, sim);
    assert_int_equal(stats.open_stitches + stats.crossings, 0);
    assert_below(stats.peak_strain, 0.15);
    tela_collider_view figure = TELA_SIZED(figure);
    assert_int_equal(tela_read_collider(sim, 0, &figure), TELA_OK);
    const tela_mesh blouse = cloth_now(sim, BLOUSE), slacks = cloth_now(sim, SLACKS);
    assert_int_equal(count_crossings(&blouse, &figure.mesh) +
                         count_crossings(&slacks, &figure.mesh) + count_crossings(&blouse, &slacks),
                     0);
    const vec3 up = {0, 1, 0};
    assert_round(&blouse, place, xyz(0, 1.15, 0), up, 0.25);
    assert_round(&slacks, place, xyz(0, 0.98, 0), up, 0.2);
    assert_false(pierces(&blouse, place(xyz(0.001, 0.9, 0.002)), place(xyz(0, 1.7, 0.01))));
    for (int side = -1; side <= 1; side += 2) {
        assert_round(&blouse, place, xyz(side * 0.42, 1.13, 0), xyz(side, -1, 0), 0.15);
        assert_round(&slacks, place, xyz(side * 0.145, 0.3, 0), up, 0.12);
        assert_true(
            pierces(&blouse, place(xyz(side * 0.14, 1.38, 0)), place(xyz(side * 0.14, 1.5, 0))));
    }
    tela_destroy(sim);
    scene_free(&s);
}

static vec3 as_given(vec3 p)
{
    return p;
}

TEST(each_opening_goes_round_its_own_limb)
{
    check_outfit((const char *[]){COARSE, NULL}, as_given);
}

static vec3 doll_with_z_up(vec3 p)
{
    return xyz(3 + p.x / 2, -p.z / 2, p.y / 2);
}

#define DOLL(item) item ".scale=0.5", item ".rotate=[90, 0, 0]", item ".translate=[3, 0, 0]"

TEST(and_so_on_a_doll_in_other_axes)
{
    skip_if_quick();
    check_outfit((const char *[]){DOLL("cloths.0"), DOLL("cloths.1"), DOLL("colliders.0"),
                                  "gravity=[0, 0, -9.81]", "colliders.1.plane.normal=[0, 0, 1]",
                                  "cloths.0.edge=0.015", "cloths.1.edge=0.02", NULL},
                 doll_with_z_up);
}

TEST(panels_may_start_through_the_body)
{
    skip_if_quick();
    check_outfit((const char *[]){COARSE, "cloths.0.translate=[0.03, 0, -0.13]",
                                  "cloths.1.translate=[-0.03, 0, 0.13]", NULL},
                 as_given);
}

TEST(the_higher_layer_is_worn_outside)
{
    skip_if_quick();
    for (int tucked = 0; tucked < 2; tucked++) {
        scene_desc s =
            load_file("outfit", (const char *[]){COARSE, tucked ? "cloths.1.layer=2" : NULL, NULL});
        tela_sim *sim = start(&s);
        assert_int_equal(finish_lead_in(&s, sim).crossings, 0);
        const tela_mesh inner = cloth_now(sim, tucked ? BLOUSE : SLACKS);
        const tela_mesh outer = cloth_now(sim, tucked ? SLACKS : BLOUSE);
        const vec3 spine = {0.011, 1.02, 0}, ahead = {0.011, 1.02, 0.4};
        vec3 at = spine;
        for (int k = 0; k < 800 && !pierces(&inner, spine, at); k++) {
            assert_false(pierces(&outer, spine, at));
            at.z += 0.0005;
        }
        assert_true(pierces(&outer, at, ahead));
        tela_destroy(sim);
        scene_free(&s);
    }
}

TEST(a_garment_that_is_restored_as_it_grows_gives_the_same_bytes)
{
    skip_if_quick();
    scene_desc s = load_file("outfit", (const char *[]){COARSE, NULL});
    tela_sim *sims[2] = {start(&s), start(&s)};
    tela_checkpoint saved[2] = {TELA_SIZED(saved[0]), TELA_SIZED(saved[1])};
    for (int frame = 0; frame < 5; frame++)
        advance_scene(&s, sims[0]);
    assert_int_equal(tela_save(sims[0], &saved[0]), TELA_OK);
    assert_int_equal(tela_restore(sims[1], saved[0].bytes, saved[0].byte_count), TELA_OK);
    for (int k = 0; k < 2; k++) {
        finish_lead_in(&s, sims[k]);
        assert_int_equal(tela_save(sims[k], &saved[k]), TELA_OK);
    }
    assert_int_equal(saved[0].byte_count, saved[1].byte_count);
    assert_memory_equal(saved[0].bytes, saved[1].bytes, saved[0].byte_count);
    tela_destroy(sims[0]);
    tela_destroy(sims[1]);
    scene_free(&s);
}

// The thighs part slowly from the crotch, which leaves no room for the clearance that cloth keeps
// from each.
TEST(trouser_legs_start_uncrossed_between_thighs_that_nearly_touch)
{
    skip_if_quick();
    const char *const figure =
        "colliders=["
        "{capsule: {from: [0, 0.99, 0], to: [0, 1.35, 0], radius: 0.125}}, "
        "{capsule: {from: [0, 1.35, 0], to: [0, 1.65, 0], radius: 0.06}}, "
        "{capsule: {from: [0.073, 0.92, 0], to: [0.081, 0.6, 0], radius: 0.075}}, "
        "{capsule: {from: [-0.073, 0.92, 0], to: [-0.081, 0.6, 0], radius: 0.075}}, "
        "{capsule: {from: [0.085, 0.6, 0], to: [0.16, 0.05, 0], radius: 0.045}}, "
        "{capsule: {from: [-0.085, 0.6, 0], to: [-0.16, 0.05, 0], radius: 0.045}}]";
    const char *const cloths[] = {"cloths=[{pattern: slacks, edge: 0.025}]",
                                  "cloths=[{pattern: slacks, edge: 0.03}]"};
    for (size_t k = 0; k < COUNT_OF(cloths); k++) {
        scene_desc s = load_file("outfit", (const char *[]){figure, cloths[k], NULL});
        tela_sim *sim = start(&s);
        assert_true(is_wrapped(sim, 0));
        tela_mesh legs = cloth_now(sim, 0);
        LIST(uint32_t) low = {0}; // from under the crotch's seam, which may start ruffled
        for (size_t n = 0; n < (size_t)3 * legs.triangle_count; n++)
            if (legs.positions[(size_t)3 * legs.triangles[n - n % 3] + 1] < 0.73)
                assert_true(LIST_PUSH(&low, legs.triangles[n]));
        legs.triangles = low.items;
        legs.triangle_count = (uint32_t)low.count / 3;
        assert_int_equal(count_crossings(&legs, &legs), 0);
        assert_int_equal(finish_lead_in(&s, sim).crossings, 0);
        LIST_FREE(&low);
        tela_destroy(sim);
        scene_free(&s);
    }
}

TEST(only_a_free_garment_near_a_figure_is_wrapped)
{
    skip_if_quick();
    const char *const others[] = {"cloths.0.pins=[{vertices: [0]}]", "cloths.0.translate=[2, 0, 0]",
                                  "cloths.0.group=left_front_bodice", "time.sew=0",
                                  "colliders=[{sphere: {center: [0, 1.2, 0], radius: 0.1}}]"};
    for (size_t k = 0; k <= COUNT_OF(others); k++) {
        scene_desc s =
            load_file("outfit", (const char *[]){COARSE, k ? others[k - 1] : NULL, NULL});
        tela_sim *sim = start(&s);
        assert_int_equal(is_wrapped(sim, BLOUSE), k == 0);
        tela_destroy(sim);
        scene_free(&s);
    }
}

// Its trunk and legs are meshes that overlap.
TEST(a_figure_of_several_parts_is_one_body)
{
    scene_desc s = load_file("skirt", NULL);
    tela_sim *sim = start(&s);
    tela_frame_stats stats = TELA_SIZED(stats);
    assert_int_equal(tela_get_stats(sim, &stats), TELA_OK);
    assert_true(is_wrapped(sim, 0));
    assert_int_equal(stats.crossings, 0);
    tela_destroy(sim);
    scene_free(&s);
}

TEST(props_and_other_people_are_no_part_of_the_figure)
{
    skip_if_quick();
    check_outfit((const char *[]){COARSE,
                                  "colliders.2={sphere: {center: [1, 0.4, 1], radius: 0.4}}",
                                  "colliders.3={mesh: walker, translate: [6, 0, 0]}", NULL},
                 as_given);
}

// A waistcoat of quads, with seams between chains: its neck, fronts and hem are one opening.
TEST(an_open_front_hangs_to_the_middle_on_both_sides)
{
    skip_if_quick();
    quads q[] = {{"back", xyz(-0.24, 0.95, -0.2), 0.48, 0.52, 17, 14, .is_reversed = true},
                 {"right", xyz(-0.24, 0.95, 0.2), 0.23, 0.52, 9, .rows = 14},
                 {"left", xyz(0.01, 0.95, 0.2), 0.23, 0.52, 9, .rows = 14}};
    save_quads("m.obj", q, 3);
    phrase seams = {""};
    for (uint32_t k = 0; k < 2; k++) {
        const quads *front = &q[1 + k];
        seams = say("%s{a: [%s], b: [%s]}, {a: [%s], b: [%s]}, ", seams.text,
                    numbers(vertex_at(q, 16 * k, 0), 17, 8).text,
                    numbers(vertex_at(front, 8 * k, 0), 9, 8).text,
                    numbers(vertex_at(q, 11 * k, 13), 1, 6).text,
                    numbers(vertex_at(front, 3 * k, 13), 1, 6).text);
    }
    const char *const gravities[] = {NULL, "gravity=[0, 0, 0]"};
    for (size_t n = 0; n < COUNT_OF(gravities); n++) {
        scene_desc s = load(say("time: {fps: 12, settle: 1}\ncolliders: [{mesh: walker}]\n"
                                "cloths: [{mesh: m.obj, seams: [%s]}]\n",
                                seams.text)
                                .text,
                            (const char *[]){gravities[n], NULL});
        tela_sim *sim = start(&s);
        assert_true(is_wrapped(sim, 0));
        assert_int_equal(finish_lead_in(&s, sim).crossings, 0);
        const double *x = cloth_now(sim, 0).positions;
        for (uint32_t k = 0; k < 2; k++) {
            const vec3 corner = vec3_load(x + (size_t)3 * vertex_at(&q[1 + k], 8 * (1 - k), 0));
            assert_vec3_near(corner, xyz(0, 0.97, 0.14), 0.1);
        }
        tela_destroy(sim);
        scene_free(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_opening_goes_round_its_own_limb),
        cmocka_unit_test(and_so_on_a_doll_in_other_axes),
        cmocka_unit_test(panels_may_start_through_the_body),
        cmocka_unit_test(the_higher_layer_is_worn_outside),
        cmocka_unit_test(a_garment_that_is_restored_as_it_grows_gives_the_same_bytes),
        cmocka_unit_test(trouser_legs_start_uncrossed_between_thighs_that_nearly_touch),
        cmocka_unit_test(only_a_free_garment_near_a_figure_is_wrapped),
        cmocka_unit_test(a_figure_of_several_parts_is_one_body),
        cmocka_unit_test(props_and_other_people_are_no_part_of_the_figure),
        SANDBOXED(an_open_front_hangs_to_the_middle_on_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
