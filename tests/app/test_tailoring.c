// Seams between chains, pleats, rolled sleeves, creases and tacks.
#include "app/scene/fitting.h"
#include "tests/app/loading.h"
#include "tests/app/quads.h"
#include "tests/support/crossings.h"

#define WEIGHTLESS "gravity=[0, 0, 0]"

typedef struct sewn {
    scene_desc scene;
    tela_sim *sim;
    tela_frame_stats stats;
    tela_mesh mesh; // of the first cloth
} sewn;

// `keys` are those of a cloth that is made of m.obj.
static sewn sew(phrase keys, const char *const *assignments)
{
    sewn s = {.scene = load(say("time: {fps: 12, settle: 1}\nsolver: {backend: openmp}\n"
                                "cloths: [{name: c, mesh: m.obj, %s}]\n",
                                keys.text)
                                .text,
                            assignments)};
    s.sim = start(&s.scene);
    s.stats = finish_lead_in(&s.scene, s.sim);
    s.mesh = cloth_now(s.sim, 0);
    assert_int_equal(s.stats.crossings + count_crossings(&s.mesh, &s.mesh), 0);
    return s;
}

static void discard(sewn *s)
{
    tela_destroy(s->sim);
    scene_free(&s->scene);
}

static vec3 at(const sewn *s, size_t vertex)
{
    return vec3_load(s->mesh.positions + 3 * vertex);
}

static double row_length(const sewn *s, const quads *q, uint32_t row)
{
    double sum = 0;
    for (uint32_t k = 1; k < q->columns; k++)
        sum += vec3_distance(at(s, vertex_at(q, k - 1, row)), at(s, vertex_at(q, k, row)));
    return sum;
}

// Of the welded mesh, as it lies. An edge there is in one face if no other runs the opposite way.
static double border_length(const sewn *s)
{
    tela_cloth_view view = TELA_SIZED(view);
    assert_int_equal(tela_read_welded_cloth(s->sim, 0, false, &view), TELA_OK);
    const uint32_t *f = view.mesh.triangles;
    const size_t corners = (size_t)3 * view.mesh.triangle_count;
    double sum = 0;
    for (size_t k = 0; k < corners; k++) {
        const size_t a = f[k], b = f[k % 3 == 2 ? k - 2 : k + 1];
        bool is_border = true;
        for (size_t j = 0; j < corners; j++)
            is_border &= f[j] != b || f[j % 3 == 2 ? j - 2 : j + 1] != a;
        sum += is_border * vec3_distance(vec3_load(view.mesh.positions + 3 * a),
                                         vec3_load(view.mesh.positions + 3 * b));
    }
    return sum;
}

static phrase warnings(const sewn *s)
{
    finding_list list;
    problem p;
    phrase all = {""};
    assert_true(scene_fitting(&list, &s->scene, s->sim, &p));
    for (size_t k = 0; k < list.count; k++)
        all = say("%s%s\n", all.text, list.items[k].text);
    free(list.items);
    return all;
}

// ---- Chains ------------------------------------------------------------------------------------

// A band that is 0.3 m long, and a skirt under it.
static phrase band_and_skirt(quads q[2], uint32_t band, double width, uint32_t skirt)
{
    q[0] = (quads){"band", xyz(-0.15, 0.05, 0), 0.3, 0.06, band, .rows = 3};
    q[1] = (quads){"skirt", xyz(-width / 2, -0.15, 0.01), width, 0.15, skirt, .rows = 7};
    save_quads("m.obj", q, 2);
    return say("a: [%s], b: [%s]", row_of(&q[0], 0).text, row_of(&q[1], 6).text);
}

TEST(sides_of_any_counts_are_joined_all_along_without_strain)
{
    const uint32_t counts[][2] = {{11, 10}, {4, 23}, {17, 7}, {2, 9}};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        quads q[2];
        const phrase seam = band_and_skirt(q, counts[k][0], 0.3, counts[k][1]);
        q[1].is_reversed = k % 2;
        save_quads("m.obj", q, 2);
        sewn s = sew(say("rest: %s, detail: {levels: %d}, seams: [{%s}]",
                         k < 2 ? "shape" : "pattern", k == 2, seam.text),
                     (const char *[]){WEIGHTLESS, NULL});
        assert_relative(border_length(&s), 2 * (0.3 + 0.21), 0.002);
        assert_relative(row_length(&s, &q[0], 0), 0.3, 0.002);
        assert_below(s.stats.peak_strain, 0.002);
        assert_string_equal(warnings(&s).text, "");
        discard(&s);
    }
}

TEST(a_gather_leaves_its_band_its_length)
{
    for (uint32_t ratio = 2; ratio <= 3; ratio++) {
        quads q[2];
        const phrase seam = band_and_skirt(q, 12, 0.3 * ratio, 11 * ratio + 3);
        sewn s = sew(
            say("seams: [{%s}], pins: [{vertices: [%s]}]", seam.text, row_of(&q[0], 2).text), NULL);
        assert_relative(row_length(&s, &q[0], 0), 0.3, 0.02);
        assert_relative(row_length(&s, &q[1], 0), 0.3 * ratio, 0.02);
        assert_int_equal(s.stats.open_stitches, 0);
        discard(&s);
    }
}

TEST(a_seam_to_a_pinned_edge_leaves_it_in_place)
{
    quads q[2];
    const phrase seam = band_and_skirt(q, 6, 0.45, 17);
    sewn s = sew(say("seams: [{%s}], pins: [{vertices: [%s]}]", seam.text, row_of(&q[0], 0).text),
                 (const char *[]){"cloths.0.material=denim", NULL});
    for (uint32_t k = 0; k < 6; k++)
        assert_vec3_near(at(&s, k), xyz(-0.15 + 0.06 * k, 0.05, 0), 1e-8);
    for (uint32_t k = 0; k < 17; k++) {
        const vec3 x = at(&s, vertex_at(&q[1], k, 6));
        assert_vec3_near(x, xyz(x.x, 0.05, 0), 1e-8);
        assert_near(x.x, -0.15 + 0.3 * k / 16, 0.3 / 16 / 4);
    }
    assert_int_equal(s.stats.open_stitches, 0);
    discard(&s);
}

TEST(a_chain_goes_on_from_one_panel_to_the_next)
{
    quads q[] = {{"band", xyz(0, 0.15, 0), 0.3, 0.05, 8, .rows = 3},
                 {"left", xyz(-0.02, 0, 0), 0.1, 0.1, 5, .rows = 4},
                 {"right", xyz(0.12, 0, 0), 0.2, 0.1, 6, .rows = 6}};
    save_quads("m.obj", q, 3);
    sewn s = sew(say("seams: [{a: [%s], b: [%s, %s]}, {a: [%s], b: [%s]}]", row_of(&q[0], 0).text,
                     row_of(&q[1], 3).text, row_of(&q[2], 5).text, column_of(&q[1], 4).text,
                     column_of(&q[2], 0).text),
                 (const char *[]){WEIGHTLESS, NULL});
    assert_relative(border_length(&s), 2 * (0.3 + 0.15), 0.002);
    assert_below(s.stats.peak_strain, 0.002);
    discard(&s);
}

// The skirt has 0.1 m more than the band for each of two pleats.
TEST(what_a_chain_skips_is_a_pleat)
{
    quads q[2];
    band_and_skirt(q, 11, 0.5, 26);
    const uint32_t top = vertex_at(&q[1], 0, 6);
    sewn s = sew(say("seams: [{a: [%s], b: [%s, %s, %s]}], pins: [{vertices: [%s]}]",
                     row_of(&q[0], 0).text, numbers(top, 1, 6).text, numbers(top + 10, 1, 6).text,
                     numbers(top + 20, 1, 6).text, row_of(&q[0], 2).text),
                 NULL);
    assert_vec3_near(at(&s, top + 5), at(&s, top + 10), 0.001);
    assert_relative(row_length(&s, &q[0], 0), 0.3, 0.01);
    assert_relative(row_length(&s, &q[1], 6), 0.5, 0.01);
    assert_int_equal(s.stats.open_stitches, 0);
    discard(&s);
}

// The arm is behind the panel, then in front and off its middle, and then missing.
TEST(a_flat_sleeve_is_rolled_round_its_arm)
{
    const vec3 arms[] = {{0.16, 0, -0.08}, {0.22, 0, 0.2}, {9, 0, 0}};
    const double windings[] = {1, -1, 0};
    for (size_t k = 0; k < COUNT_OF(arms); k++) {
        quads q = {"sleeve", xyz(0, 0, 0), 0.32, 0.3, 17, 13, .taper = 0.3 * (double)(k % 2)};
        save_quads("m.obj", &q, 1);
        const vec3 arm = arms[k];
        const phrase collider =
            say("colliders=[{capsule: {from: [%g, -0.2, %g], to: [%g, 0.5, %g], "
                "radius: 0.03}}]",
                arm.x, arm.z, arm.x, arm.z);
        sewn s =
            sew(say("seams: [{a: [%s], b: [%s]}]", column_of(&q, 0).text, column_of(&q, 16).text),
                (const char *[]){WEIGHTLESS, collider.text, NULL});
        assert_relative(border_length(&s), 0.32 * (2 - q.taper), 0.005);
        for (uint32_t row = 0; row < 13; row++) {
            vec3 centre = {0, 0, 0};
            double turns = 0;
            for (uint32_t i = 0; i < 16; i++) {
                const vec3 a = vec3_sub(at(&s, vertex_at(&q, i, row)), arm);
                const vec3 b = vec3_sub(at(&s, vertex_at(&q, i + 1, row)), arm);
                turns += atan2(a.z * b.x - a.x * b.z, a.x * b.x + a.z * b.z) / (2 * M_PI);
                centre = vec3_mad(centre, 1.0 / 16, vec3_add(a, arm));
            }
            assert_near(turns, windings[k], 1e-6);
            assert_above(vec3_distance(centre, at(&s, vertex_at(&q, 8, row))), 0.025);
        }
        discard(&s);
    }
}

// ---- Creases -----------------------------------------------------------------------------------

// At the edge from `a` to `a + 1`, between the rows below and above it. In degrees.
static double angle_at(const sewn *s, uint32_t below, uint32_t a, uint32_t above)
{
    const vec3 edge = vec3_unit(vec3_sub(at(s, a + 1), at(s, a)));
    const vec3 in = vec3_reject(vec3_sub(at(s, a), at(s, below)), edge);
    const vec3 out = vec3_reject(vec3_sub(at(s, above), at(s, a)), edge);
    return atan2(vec3_dot(vec3_cross(in, out), edge), vec3_dot(in, out)) * 180 / M_PI;
}

TEST(a_fold_and_a_seam_rest_at_their_angle)
{
    const double angles[] = {160, -90};
    for (size_t k = 0; k < COUNT_OF(angles); k++) {
        quads q[2];
        const phrase seam = band_and_skirt(q, 9, 0.3, 12);
        sewn s = sew(say("material: leather, rest: %s, seams: [{%s, angle: %g}], "
                         "folds: [{vertices: [%s], angle: %g}]",
                         k ? "shape" : "pattern", seam.text, -angles[k] / 2, row_of(&q[1], 2).text,
                         angles[k]),
                     (const char *[]){WEIGHTLESS, "time.settle=3", NULL});
        const uint32_t fold = vertex_at(&q[1], 5, 2), top = vertex_at(&q[1], 5, 6);
        assert_near(angle_at(&s, fold - 12, fold, fold + 12), angles[k], 2);
        assert_near(angle_at(&s, fold, fold + 12, fold + 24), 0, 2);
        assert_near(angle_at(&s, top - 12, top, vertex_at(&q[0], 4, 1)), -angles[k] / 2, 2);
        discard(&s);
    }
}

// It hangs from under its fold, and so would stand or flop either way without one.
TEST(a_collar_turns_down_on_the_side_that_is_asked)
{
    for (int side = -1; side <= 1; side += 2) {
        quads q = {"collar", xyz(0, 0, 0), 0.2, 0.09, 11, .rows = 7};
        save_quads("m.obj", &q, 1);
        sewn s = sew(say("folds: [{vertices: [%s], angle: %d}], pins: [{vertices: [%s]}]",
                         row_of(&q, 3).text, 160 * side, numbers(0, 1, 44).text),
                     NULL);
        const vec3 tip = at(&s, vertex_at(&q, 5, 6));
        assert_below(tip.y, 0.005);
        assert_between(side * tip.z, 0, 0.02);
        discard(&s);
    }
}

// ---- Tacks -------------------------------------------------------------------------------------

// A tag starts 0.1 m under a pinned band, or on a slack thread 0.02 m under it.
TEST(a_tack_hangs_one_cloth_from_another_at_its_length)
{
    const double lengths[] = {0.003, 0.05}, gaps[] = {0.1, 0.02};
    for (size_t k = 0; k < COUNT_OF(lengths); k++) {
        quads q[] = {{"band", xyz(0, 0, 0), 0.1, 0.1, 5, .rows = 5},
                     {"tag", xyz(0, -0.1 - gaps[k], 0), 0.1, 0.1, 5, .rows = 5}};
        save_quads("m.obj", q, 2);
        const phrase tacks = say("tacks=[{a: [c, 0], b: [tag, 20], length: %g}, "
                                 "{a: [1, 24], b: [c, 4], length: %g}]",
                                 lengths[k], lengths[k]);
        sewn s = sew(say("group: band, pins: [{group: band}]"),
                     (const char *[]){"cloths.1={name: tag, mesh: m.obj, group: tag}", tacks.text,
                                      "time.settle=2", NULL});
        const vec3 corner = vec3_load(cloth_now(s.sim, 1).positions + (size_t)3 * 20);
        assert_vec3_near(corner, xyz(0, -lengths[k], 0), 2e-4);
        assert_below(s.stats.kinetic, 1e-8);
        assert_int_equal(s.stats.open_stitches + s.stats.steps_not_converged, 0);
        discard(&s);
    }
}

// ---- Messages ----------------------------------------------------------------------------------

TEST(an_open_seam_is_named_with_a_remedy_that_works)
{
    quads q[2];
    const phrase chains = band_and_skirt(q, 3, 0.3, 5);
    const char *const weightless[] = {WEIGHTLESS, NULL};
    sewn s = sew(say("seams: [[0, 39], [1, 40], [1, 41], [2, 42], [2, 43]]"), weightless);
    assert_contains(warnings(&s).text, "2 stitches are still open at frame 0 in the seam from "
                                       "'band' to 'skirt' of 'c', by up to ");
    assert_contains(warnings(&s).text, "give the two sides as chains");
    discard(&s);

    s = sew(say("seams: [{%s}], pins: [{group: band}, {group: skirt}]", chains.text), weightless);
    assert_contains(warnings(&s).text, "5 stitches are still open");
    assert_contains(warnings(&s).text, "51 mm between vertices 0 and 39 at [-0.15, 0.05, 0]; both "
                                       "sides are pinned");
    discard(&s);

    s = sew(say("seams: [{%s}], pins: [{group: band}]", chains.text), weightless);
    assert_string_equal(warnings(&s).text, "");
    discard(&s);
}

TEST(bad_seams_folds_and_tacks_are_refused)
{
    const char *const cases[][2] = {
        {"cloths.0.seams=[{a: [0, 1]}]", "'b'"},
        {"cloths.0.seams=[{a: [], b: [1]}]", "'a' is empty"},
        {"cloths.0.seams=[{a: [0, 1], b: [7, 9]}]", "the cloth has no vertex 9"},
        {"cloths.0.seams=[{a: [0, 1, 2], b: [6, 8]}]", "starts at vertex 6 follows no edge"},
        {"cloths.0.seams=[{a: [0, 1], b: [6, 7], angle: 200}]", "from -180 to 180"},
        {"cloths.0.folds=[{vertices: [3, 5], angle: 9}]",
         "fold that starts at vertex 3 follows no"},
        {"cloths.0.folds=[{vertices: [3, 4]}]", "'angle'"},
        {"cloths.0.rest_mesh=m.obj", "only a 'mesh' can have a 'rest_mesh'"},
        {"cloths.0.pins=[{vertices: [0, 1], at: [[0, 0, 0]]}]", "a point for each"},
        {"tacks=[{a: [shirt, 0], b: [shrit, 1]}]", "did you mean 'shirt'?"},
        {"tacks=[{a: [shirt, 0], b: [shirt, 9]}]", "the cloth has no vertex 9"},
        {"tacks=[{a: [shirt, 0], b: [shirt, 0]}]", "vertex 0 at both ends"},
        {"tacks=[{a: 0, b: 1}]", "write [shirt, 12]"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_contains(
            refusal("cloths: [{name: shirt, grid: {size: 1, particles: 3}}]\n", cases[k][0]),
            cases[k][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(sides_of_any_counts_are_joined_all_along_without_strain),
        SANDBOXED(a_gather_leaves_its_band_its_length),
        SANDBOXED(a_seam_to_a_pinned_edge_leaves_it_in_place),
        SANDBOXED(a_chain_goes_on_from_one_panel_to_the_next),
        SANDBOXED(what_a_chain_skips_is_a_pleat),
        SANDBOXED(a_flat_sleeve_is_rolled_round_its_arm),
        SANDBOXED(a_fold_and_a_seam_rest_at_their_angle),
        SANDBOXED(a_collar_turns_down_on_the_side_that_is_asked),
        SANDBOXED(a_tack_hangs_one_cloth_from_another_at_its_length),
        SANDBOXED(an_open_seam_is_named_with_a_remedy_that_works),
        SANDBOXED(bad_seams_folds_and_tacks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
