// Sewing patterns: their reading, and their meshing.
#include "app/formats/pattern/curve.h"
#include "tests/app/loading.h"

#include <stdio.h>
#include <string.h>

// In the texts here an apostrophe stands for a double quote.
static void save_pattern(const char *panels, const char *stitches, const char *properties)
{
    static char text[1 << 14];
    snprintf(text, sizeof text,
             "{'pattern': {'panels': {%s}, 'stitches': [%s]}, 'properties': {%s}}", panels,
             stitches, properties);
    for (char *c = text; (c = strchr(c, '\''));)
        *c = '"';
    save_text("p.json", text);
}

#define SCENE(keys) "cloths: [{pattern: p.json, " keys "}]"
#define EDGE(a, b, rest) "{'endpoints': [" #a ", " #b "]" rest "}"
#define CURVED(type, params) ", 'curvature': {'type': '" type "', 'params': " params "}"
#define SQUARE "'vertices': [[0, 0], [30, 0], [30, 30], [0, 30]]"
#define FOUR_EDGES(first)                                                                          \
    "'edges': [" EDGE(0, 1, first) "," EDGE(1, 2, "") "," EDGE(2, 3, "") "," EDGE(3, 0, "") "]"
#define PANEL(name, first, rest) "'" name "': {" SQUARE "," FOUR_EDGES(first) rest "}"
#define SIDE(panel, edge) "{'panel': '" panel "', 'edge': " #edge "}"
#define STITCH(a, i, b, j, rest) "[" SIDE(a, i) "," SIDE(b, j) rest "]"

static point2 flat_vertex(const tela_mesh *m, size_t v)
{
    return m->uvs[2 * v] + I * m->uvs[2 * v + 1];
}

typedef struct survey {
    double area; // m^2, negative if the faces run clockwise
    double least_angle, mean_edge, longest_edge;
} survey;

static survey survey_of(const tela_mesh *m)
{
    survey s = {.least_angle = 180};
    for (size_t k = 0; k < (size_t)3 * m->triangle_count; k++) {
        const uint32_t *corners = m->uv_triangles + k - k % 3;
        const point2 a = flat_vertex(m, corners[(k + 1) % 3]) - flat_vertex(m, corners[k % 3]);
        const point2 b = flat_vertex(m, corners[(k + 2) % 3]) - flat_vertex(m, corners[k % 3]);
        const double area = cimag(conj(a) * b) / 6;
        assert_true(area * s.area >= 0 && area != 0);
        s.area += area;
        s.least_angle = fmin(s.least_angle, fabs(carg(b / a)) * 180 / M_PI);
        s.mean_edge += cabs(a) / (3.0 * m->triangle_count);
        s.longest_edge = fmax(s.longest_edge, cabs(a));
    }
    return s;
}

static survey survey_panel(const char *panel, const char *properties, const char *assignment)
{
    save_pattern(panel, "", properties);
    scene_desc s = load(SCENE("edge: 0.01"), (const char *[]){assignment, NULL});
    const survey result = survey_of(&s.cloths[0].def.mesh);
    scene_free(&s);
    return result;
}

// ---- Shapes ------------------------------------------------------------------------------------

TEST(each_kind_of_curve_gives_its_area)
{
    // A parabola takes a third of its control point's box, and a cubic with level controls a half
    // at a third and two thirds. An arc of a sixth of a turn has the square's side for its radius.
    const double cap = 0.09 * (M_PI / 6 - sqrt(3) / 4);
    const struct {
        const char *panel, *properties;
        double area;
    } cases[] = {
        {PANEL("a", "", ""), "", 0.09},
        {PANEL("a", "", ""), "'units_in_meter': 50", 0.36},
        {PANEL("a", CURVED("quadratic", "[[0.5, 0.3]]"), ""), "", 0.09 * 0.9},
        {PANEL("a", ", 'curvature': [0.5, -0.3]", ""), "", 0.09 * 1.1},
        {PANEL("a", ", 'curvature': [15, -9]", ""), "'curvature_coords': 'absolute'", 0.09 * 1.1},
        {PANEL("a", CURVED("cubic", "[[0.33333, 0.2], [0.66667, 0.2]]"), ""), "", 0.09 * 0.9},
        {PANEL("a", CURVED("circle", "[30, 0, 1]"), ""), "", 0.09 + cap},
        {PANEL("a", CURVED("circle", "[30, false, false]"), ""), "", 0.09 - cap},
        {PANEL("a", CURVED("circle", "[30, 1, 1]"), ""), "", 0.09 + 0.09 * M_PI - cap},
        {PANEL("a", CURVED("circle", "[14.999, 0, 1]"), ""), "", 0.09 + 0.09 * M_PI / 8},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_near(survey_panel(cases[k].panel, cases[k].properties, NULL).area, cases[k].area,
                    1e-3 * cases[k].area);
}

TEST(edges_may_come_in_any_order_and_the_first_gives_the_right_side)
{
    const char *shuffled = "'a': {" SQUARE ", 'edges': [" EDGE(2, 1, "") "," EDGE(
        3, 0, "") "," EDGE(0, 1, CURVED("quadratic", "[[0.5, 0.3]]")) "," EDGE(3, 2, "") "]}";
    assert_near(survey_panel(shuffled, "", NULL).area, -0.09 * 0.9, 1e-4);
}

TEST(triangles_are_well_shaped_and_of_the_size_asked_for)
{
    const char *const edges[] = {"cloths.0.edge=0.003", "cloths.0.edge=0.01", "cloths.0.edge=0.04"};
    for (size_t k = 0; k < COUNT_OF(edges); k++) {
        const double edge = strtod(strchr(edges[k], '=') + 1, NULL);
        const survey s = survey_panel(PANEL("a", CURVED("cubic", "[[0.2, 0.3], [0.8, -0.4]]"), ""),
                                      "", edges[k]);
        assert_between(s.mean_edge / edge, 0.9, 1.1);
        assert_below(s.longest_edge, 1.8 * edge);
        assert_between(s.least_angle, 22, 60);
    }
    assert_near(survey_panel(PANEL("a", "", ""), "", "cloths.0.scale=2").mean_edge, 0.005, 3e-4);
}

TEST(any_star_is_covered_exactly)
{
    uint32_t seed = 1;
    for (int round = 0; round < 60; round++) {
        char vertices[2048] = "", edges[2048] = "", panel[4200];
        const int count = 3 + round % 30;
        point2 corners[33];
        for (int k = 0; k < count; k++) {
            seed = seed * 1664525 + 1013904223;
            const point2 exact = (8 + (seed >> 16) % 25) * cexp(2 * M_PI * I * k / count);
            corners[k] = rint(4 * creal(exact)) / 4 + I * rint(4 * cimag(exact)) / 4;
            sprintf(strchr(vertices, 0), "%s[%g, %g]", k ? "," : "", creal(corners[k]),
                    cimag(corners[k]));
            sprintf(strchr(edges, 0), "%s{'endpoints': [%d, %d]}", k ? "," : "", k,
                    (k + 1) % count);
        }
        double area = 0;
        for (int k = 0; k < count; k++)
            area += 1e-4 * cimag(conj(corners[k]) * corners[(k + 1) % count]) / 2;
        sprintf(panel, "'a': {'vertices': [%s], 'edges': [%s]}", vertices, edges);
        assert_near(survey_panel(panel, "", round % 2 ? "cloths.0.edge=0.05" : NULL).area, area,
                    1e-12);
    }
}

TEST(a_crescent_thinner_than_its_chords_sag_is_cut_finer)
{
    const char *crescent = "'a': {'vertices': [[0, 0], [20, 0]], 'edges': [" EDGE(
        0, 1, CURVED("circle", "[10, 0, 1]")) "," EDGE(1, 0,
                                                       CURVED("circle", "[10.05, 0, 0]")) "]}";
    assert_between(survey_panel(crescent, "", "cloths.0.edge=0.05").area, 0.0015, 0.0023);
}

TEST(a_panel_is_turned_about_each_axis_and_then_moved)
{
    save_pattern(PANEL("a", "", ", 'rotation': [90, 90, 180], 'translation': [1, 2, 3]"), "", "");
    scene_desc s = load(SCENE("edge: 0.1"), NULL);
    const tela_mesh *m = &s.cloths[0].def.mesh;
    for (size_t v = 0; v < m->vertex_count; v++) {
        const point2 p = flat_vertex(m, v);
        assert_vec3_near(vec3_load(m->positions + 3 * v),
                         xyz(0.01 - cimag(p), 0.02, 0.03 - creal(p)), 1e-12);
    }
    scene_free(&s);
}

// ---- Seams -------------------------------------------------------------------------------------

#define WIDE "'wide': {'vertices': [[0, 0], [120, 0], [120, 9], [0, 9]]," FOUR_EDGES("") "}"

TEST(a_gather_is_sewn_evenly_in_either_direction)
{
    for (int same_way = 0; same_way < 2; same_way++) {
        save_pattern(PANEL("band", "", "") "," WIDE,
                     same_way ? STITCH("band", 0, "wide", 0, ", 'right_wrong'")
                              : STITCH("band", 0, "wide", 0, ""),
                     "");
        scene_desc s = load(SCENE("edge: 0.02"), NULL);
        const tela_cloth_def *def = &s.cloths[0].def;
        assert_int_equal(def->seam_count, 31);
        for (size_t k = 0; k < def->seam_count; k++) {
            const double band = creal(flat_vertex(&def->mesh, def->seams[2 * k])) / 0.3;
            const double wide = creal(flat_vertex(&def->mesh, def->seams[2 * k + 1])) / 1.2;
            assert_near(band, (double)k / 30, 1e-9);
            assert_near(wide, same_way ? band : 1 - band, 1e-9);
        }
        scene_free(&s);
    }
}

// The band is pinned by one end, so only its own stiffness keeps its length.
TEST(a_gather_leaves_its_band_the_length_that_it_was_cut)
{
    for (int ratio = 2; ratio <= 3; ratio++) {
        char panels[1024];
        snprintf(panels, sizeof panels,
                 "'band': {'vertices': [[0, 0], [30, 0], [30, 3], [0, 3]]," FOUR_EDGES(
                     "") "},"
                         "'frill': {'vertices': [[0, 0], [%d, 0], [%d, 15], [0, 15]], "
                         "'translation': [%d, -16, 0]," FOUR_EDGES("") "}",
                 30 * ratio, 30 * ratio, 15 - 15 * ratio);
        save_pattern(panels, STITCH("band", 0, "frill", 2, ""), "");
        scene_desc s = load("time: {sew: 0.5, settle: 0.3}\ngravity: [0, 0, -1]\n" SCENE(
                                "edge: 0.025, pins: [{vertices: [0]}]"),
                            NULL);
        tela_sim *sim = start(&s);
        assert_int_equal(finish_lead_in(&s, sim).open_stitches, 0);
        const tela_cloth_def *def = &s.cloths[0].def;
        const double *x = cloth_now(sim, 0).positions;
        double length = 0;
        for (size_t k = 1; k < def->seam_count; k++)
            length += vec3_distance(vec3_load(x + (size_t)3 * def->seams[2 * k]),
                                    vec3_load(x + (size_t)3 * def->seams[2 * k - 2]));
        assert_near(length, 0.3, 0.003);
        tela_destroy(sim);
        scene_free(&s);
    }
}

// The faces at a corner would otherwise have the same three vertices in both panels.
TEST(a_pocket_is_joined_at_its_corners_too)
{
    save_pattern(
        PANEL("a", "", "") "," PANEL("b", "", ", 'translation': [0, 0, 0.3]"),
        STITCH("a", 0, "b", 0, ", 'right_wrong'") "," STITCH(
            "a", 1, "b", 1, ", 'right_wrong'") "," STITCH("a", 3, "b", 3, ", 'right_wrong'"),
        "");
    scene_desc s = load("time: {sew: 0.2}\n" SCENE("edge: 0.06"), NULL);
    tela_sim *sim = start(&s);
    assert_int_equal(finish_lead_in(&s, sim).particles, s.cloths[0].def.mesh.vertex_count - 16);
    tela_destroy(sim);
    scene_free(&s);
}

TEST(each_panel_is_a_group)
{
    save_pattern(PANEL("band", "", "") "," WIDE, "", "");
    scene_desc whole = load(SCENE("regions: [{group: wide, shrink: 0.1}]"), NULL);
    scene_desc part = load(SCENE("group: wide"), NULL);
    assert_near(survey_of(&part.cloths[0].def.mesh).area, 0.108, 1e-12);
    assert_int_equal(whole.cloths[0].regions[0].def.triangle_count,
                     part.cloths[0].def.mesh.triangle_count);
    assert_refused(SCENE("group: wode"), "has no panel 'wode'; did you mean 'wide'?");
    scene_free(&whole);
    scene_free(&part);
}

// ---- Faults ------------------------------------------------------------------------------------

TEST(a_bad_pattern_is_refused_by_panel_and_edge)
{
    const char *const cases[][3] = {
        {"", "", "there are no panels"},
        {PANEL("a", "", "") "," PANEL("a", "", ""), "", "two panels are named 'a'"},
        {"'a': {'vertices': [[0, 0], [1]]}", "", "panel 'a': vertex 1 must be two numbers"},
        {PANEL("a", "", ", 'rotation': [1, 2]"), "", "panel 'a': 'rotation' must be three"},
        {"'a': {" SQUARE ", 'edges': [" EDGE(0, 1, "") "," EDGE(1, 4, "") "]}", "",
         "panel 'a', edge 1: 'endpoints' must be two different ones of the panel's 4"},
        {"'a': {" SQUARE ", 'edges': [" EDGE(0, 1, "") "," EDGE(1, 2, "") "]}", "",
         "panel 'a', edge 1: no other edge ends at its vertex 2"},
        {"'a': {" SQUARE ", 'edges': [" EDGE(0, 1, "") "," EDGE(1, 2, "") "," EDGE(1, 3, "") "]}",
         "", "panel 'a', edge 2: edges 0 and 1 end at vertex 1 too"},
        {"'a': {" SQUARE ", 'edges': [" EDGE(0, 1, "") "," EDGE(1, 0, "") "," EDGE(2, 3, "") "]}",
         "", "panel 'a', edge 2: it is not in the loop"},
        {"'a': {'vertices': [[0, 0], [30, 0], [0, 31], [40, 37]]," FOUR_EDGES("") "}", "",
         "panel 'a': edges 1 and 3 cross or touch"},
        {PANEL("a", CURVED("quadratic", "[[0.5, 3]]"), ""), "", "edges 0 and 2 cross or touch"},
        {PANEL("a", CURVED("cubic", "[[2, -1], [-1, -1]]"), ""), "", "edge 0 crosses itself"},
        {PANEL("a", CURVED("circle", "[14, 0, 1]"), ""), "", "edge 0: no arc of radius 14 joins"},
        {PANEL("a", CURVED("cubic", "[[0.5, 3]]"), ""), "", "must be two control points"},
        {PANEL("a", CURVED("spline", "[]"), ""), "", "quadratic, cubic or circle"},
        {PANEL("front", "", ""), STITCH("front", 0, "frnt", 1, ""),
         "stitch 0: there is no panel 'frnt'; did you mean 'front'?"},
        {PANEL("a", "", ""), STITCH("a", 0, "a", 4, ""), "panel 'a' has no edge 4"},
        {PANEL("a", "", ""), STITCH("a", 2, "a", 2, ""), "edge 2 of panel 'a' is sewn to itself"},
        {PANEL("a", "", ""), STITCH("a", 0, "a", 2, "") "," STITCH("a", 1, "a", 2, ""),
         "stitch 1: edge 2 of panel 'a' is sewn already, to edge 0"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        save_pattern(cases[k][0], cases[k][1], "");
        assert_refused(SCENE(""), cases[k][2]);
    }
}

TEST(sizes_are_checked_before_anything_is_meshed)
{
    save_pattern(PANEL("a", "", ""), "", "");
    assert_refused(SCENE("edge: 1e-9"), "past the limit of 20,000,000 particles");
    assert_refused(SCENE("edge: 4e-5"), "past the limit of 20,000,000 particles");
    assert_refused(SCENE("edge: 15"), "panel 'a': it is too small for edges of 15 m");
    assert_refused("cloths: [{mesh: skirt, edge: 0.01}]", "only a 'pattern' is meshed");
    assert_refused("cloths: [{pattern: absent.json}]", "absent.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(each_kind_of_curve_gives_its_area),
        SANDBOXED(edges_may_come_in_any_order_and_the_first_gives_the_right_side),
        SANDBOXED(triangles_are_well_shaped_and_of_the_size_asked_for),
        SANDBOXED(any_star_is_covered_exactly),
        SANDBOXED(a_crescent_thinner_than_its_chords_sag_is_cut_finer),
        SANDBOXED(a_panel_is_turned_about_each_axis_and_then_moved),
        SANDBOXED(a_gather_is_sewn_evenly_in_either_direction),
        SANDBOXED(a_gather_leaves_its_band_the_length_that_it_was_cut),
        SANDBOXED(a_pocket_is_joined_at_its_corners_too),
        SANDBOXED(each_panel_is_a_group),
        SANDBOXED(a_bad_pattern_is_refused_by_panel_and_edge),
        SANDBOXED(sizes_are_checked_before_anything_is_meshed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
