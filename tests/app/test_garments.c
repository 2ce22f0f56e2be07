// Garments as a modeller exports them: which lines are sewn, and what gets a warning.
#include "app/cli/report.h"
#include "tests/app/loading.h"

#include <unistd.h>

// Two squares, whose sides 2-3 and 5-8 face each other, and the loose vertices 9 to 12.
#define PANELS                                                                                     \
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 3 0 0\nv 3 1 0\nv 2 1 0\n"                     \
    "v 1.2 0 0\nv 1.5 0 0\nv 1.8 0 0\nv 1.5 1 0\n"                                                 \
    "o tunic\ng front\nf 1 2 3 4\ng back\nf 5 6 7 8\n"

static scene_desc load_garment(const char *mesh, const char *assignment)
{
    save_text("m.obj", mesh);
    return load("solver: {backend: openmp}\ncloths: [{mesh: m.obj}]\n",
                (const char *[]){assignment, NULL});
}

// What --quiet still prints. It frees the scene.
static const char *warnings(scene_desc s)
{
    tela_sim *sim = start(&s);
    problem p;
    FILE *log = fopen("log", "w");
    assert_non_null(log);
    int saved = dup(STDERR_FILENO);
    bool reported =
        saved >= 0 && dup2(fileno(log), STDERR_FILENO) >= 0 && report_findings(NULL, &s, sim, &p);
    if (saved >= 0) {
        dup2(saved, STDERR_FILENO);
        close(saved);
    }
    fclose(log);
    tela_destroy(sim);
    scene_free(&s);
    assert_true(reported);
    return load_text("log");
}

TEST(a_subdivided_sewing_edge_is_one_stitch)
{
    const char *assignments[] = {NULL, "cloths.0.group=tunic"};
    for (size_t i = 0; i < COUNT_OF(assignments); i++) {
        scene_desc s =
            load_garment(PANELS "l 11 10\nl 9 2\nl 3 12 12 8\nl 5 11\nl 9 10\n", assignments[i]);
        assert_int_equal(s.cloths[0].def.seam_count, 2);
        assert_values(s.cloths[0].def.seams, uint32_t, 1, 4, 2, 7);
        assert_int_equal(s.cloths[0].ignored_lines, 0);
        assert_string_equal(warnings(s), "");
    }
}

TEST(stray_lines_sew_nothing_and_get_no_warning)
{
    const struct {
        const char *mesh;
        uint32_t ignored;
    } strays[] = {
        {PANELS "l 9 10 11 9 12\n", 4}, // apart from the cloth
        {PANELS "l 2 9 10\n", 2},       // a thread
        {PANELS "l 2 9 10 2\n", 3},     // a loop from a vertex
        {PANELS "l 2 9 3\n", 2},        // and from an edge
    };
    for (size_t i = 0; i < COUNT_OF(strays); i++) {
        scene_desc s = load_garment(strays[i].mesh, NULL);
        assert_int_equal(s.cloths[0].def.seam_count, 0);
        assert_int_equal(s.cloths[0].ignored_lines, strays[i].ignored);
        assert_string_equal(warnings(s), "");
    }
}

TEST(lines_that_only_look_like_stitches_get_a_warning)
{
    assert_contains(warnings(load_garment(PANELS "l 2 9 5\nl 9 8\n", NULL)),
                    "s.yaml:2: warning: 'cloth0' is not sewn by 3 'l' lines");
    assert_contains(warnings(load_garment(PANELS "l 2 9 5\nl 8 3\n", "cloths.0.group=front")),
                    "not sewn by 2 'l' lines");
}

TEST(uneven_sides_get_a_warning)
{
    const char *text = warnings(load_garment(PANELS "l 2 5\nl 2 8\n", NULL));
    assert_contains(text, "s.yaml:2: warning: 'cloth0' has 1 stitch left out");
    assert_contains(text, "give its two sides as chains");
}

// A grid's UVs are a unit square, whatever its size.
static const char *pattern_warnings(const char *first, const char *second)
{
    return warnings(
        load("solver: {backend: openmp}\n"
             "cloths: [{grid: {size: 1, particles: 5}, translate: [5, 0, 0], rest: pattern}]\n",
             (const char *[]){first, second, NULL}));
}

#define OBLONG "cloths.0.grid.size=[2, 1]"
#define SHRINK(from, share)                                                                        \
    "cloths.0.regions=[{box: {min: [" from ", 0, -1], max: [9, 0, 1]}, shrink: " share "}]"

TEST(a_pattern_that_does_not_fit_gets_a_warning)
{
    assert_contains(pattern_warnings(OBLONG, NULL),
                    "s.yaml:2: warning: 100% of 'cloth0' starts strained by more than 10%");
    assert_contains(pattern_warnings("cloths.0.pattern_scale=0.88", NULL), "check 'pattern_scale'");
    assert_string_equal(pattern_warnings("cloths.0.pattern_scale=0.92", NULL), "");
    assert_string_equal(pattern_warnings(OBLONG, "cloths.0.rest=shape"), "");
}

TEST(shrink_neither_causes_that_warning_nor_hides_it)
{
    assert_string_equal(pattern_warnings(SHRINK("0", "0.3"), NULL), "");
    assert_string_equal(pattern_warnings(SHRINK("5", "0.6"), NULL), "");
    assert_string_equal(pattern_warnings(SHRINK("5", "-0.5"), NULL), "");
    assert_contains(pattern_warnings(SHRINK("0", "0.3"), OBLONG), "100% of 'cloth0'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_subdivided_sewing_edge_is_one_stitch),
        SANDBOXED(stray_lines_sew_nothing_and_get_no_warning),
        SANDBOXED(lines_that_only_look_like_stitches_get_a_warning),
        SANDBOXED(uneven_sides_get_a_warning),
        SANDBOXED(a_pattern_that_does_not_fit_gets_a_warning),
        SANDBOXED(shrink_neither_causes_that_warning_nor_hides_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
