// The OBJ reader, on files as exporters save them.
#include "app/formats/obj_read.h"
#include "app/formats/obj_write.h"
#include "tests/app/sandbox.h"

#include <string.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static obj_file parse_bytes(const char *text, size_t size)
{
    obj_file obj;
    problem p;
    if (!obj_parse(&obj, "m.obj", text, size, &p))
        fail_msg("%s", p.text);
    return obj;
}

// These take literals, which may hold NULs.
#define parse(text) parse_bytes(text, sizeof(text) - 1)
#define assert_is_the_square(text) check_is_the_square(parse(text))
#define assert_bytes_refused(text, message) assert_refused(text, sizeof(text) - 1, message)

static void check_is_the_square(obj_file obj)
{
    const double positions[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    assert_int_equal(obj.positions.count, 12);
    assert_memory_equal(obj.positions.items, positions, sizeof positions);
    assert_int_equal(obj.triangle_count, 2);
    assert_memory_equal(obj.triangles, triangles, sizeof triangles);
    obj_free(&obj);
}

static void assert_refused(const char *text, size_t size, const char *message)
{
    obj_file obj;
    problem p;
    assert_false(obj_parse(&obj, "m.obj", text, size ? size : strlen(text), &p));
    assert_int_equal(p.kind, PROBLEM_BAD_INPUT);
    assert_contains(p.text, message);
}

TEST(every_way_of_saving_gives_the_same_mesh)
{
    assert_is_the_square(CORNERS "f 1 2 3 4");
    assert_is_the_square("\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nf 1 2 3 4\r\n");
    assert_is_the_square("v 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1 0\rf 1 2 3 4\r");
    assert_is_the_square(
        "\tv\t0\t0\t0 \nv  +1. 0 0 1\nv 1e0 .1E1 0 .5 .5 .5\nv 0 1 0\nf 1 2 3 4 #");
    assert_is_the_square("v 0 0 0\nv 1 0 0\n\xef\xbb\xbfv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    assert_is_the_square("V 0 0 0\nv 1 0 0\nV 1 1 0\nV 0 1 0\nVN 0 0 1\nF 1 2 3 4\n");
    assert_is_the_square(CORNERS "f -4 -3 -2 -1\n");
    assert_is_the_square(CORNERS "f 1 2\\\r\n3 \\ \n 4\n");
    assert_is_the_square(CORNERS "vn 0 0 1\nf 1//1 2//1 3//1 4//1\n");
    assert_is_the_square("f 1 2 3 4\n" CORNERS);
    assert_is_the_square("# C:\\meshes\\\nmtllib absent.mtl\n" CORNERS
                         "usemtl\ns off\nf 1 2 3 4\n");
}

TEST(uvs_keep_their_own_indices)
{
    obj_file obj = parse(CORNERS "vt 0.5 0.25\nvt 0.75\nvt 1 1 0\nf 1/3 2/1/7 3/-2\nf 1 3 4\n");
    const double uvs[] = {0.5, 0.25, 0.75, 0, 1, 1};
    const uint32_t indices[] = {2, 0, 1, TELA_NO_UV, TELA_NO_UV, TELA_NO_UV};
    assert_memory_equal(obj.uvs.items, uvs, sizeof uvs);
    assert_memory_equal(obj.uv_triangles, indices, sizeof indices);
    obj_free(&obj);
}

TEST(names_cover_their_faces)
{
    obj_file obj = parse(CORNERS "o my shirt\ng front hem\nf 1 2 3 4\ng back\nl 1 2\nf 1 2 3\n");
    const obj_span expected[] = {{"my shirt", 0, 3, 'o'},
                                 {"front", 0, 2, 0},
                                 {"hem", 0, 2, 0},
                                 {"front hem", 0, 2, 'g'},
                                 {"back", 2, 3, 'g'}};
    assert_int_equal(obj.spans.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_string_equal(obj.spans.items[i].name, expected[i].name);
        assert_int_equal(obj.spans.items[i].keyword, expected[i].keyword);
        assert_int_equal(obj.spans.items[i].first_triangle, expected[i].first_triangle);
        assert_int_equal(obj.spans.items[i].end_triangle, expected[i].end_triangle);
    }
    obj_free(&obj);
}

TEST(faults_are_named_with_their_line)
{
    assert_refused("v 0 0 0\nv 0,5 1,5 0\n", 0, "m.obj:2: '0,5' has a decimal comma");
    assert_refused("\xff\xfev\0 \0", 6, "m.obj:1: the file is UTF-16");
    assert_refused("v 0 nan 0\n", 0, "m.obj:1: 'nan' is not a finite number");
    assert_refused("v 0 0 1.#INF\n", 0, "m.obj:1: '1.#INF' is not a finite number");
    assert_refused("v 0 \\\n0\n", 0, "m.obj:2: a vertex has 2 of its 3 coordinates");
    assert_refused("v,0,0,0\n", 0, "m.obj:1: cannot read 'v,0,0,0'");
    assert_refused("\xc2\xa0v 0 0 0\n", 0, "separate words with plain spaces");
    assert_refused(CORNERS "f 1 2 3\nl 1 5\n", 0, "m.obj:6: this line uses vertex 5");
    assert_refused(CORNERS, 0, "m.obj:1: the file has no faces");
    assert_refused(CORNERS "f 1 2\n", 0, "m.obj:5: a face has 2 of at least 3 corners");
    assert_refused(CORNERS "f 0 1 2\n", 0, "m.obj:5: there is no vertex 0");
    assert_refused(CORNERS "f -5 1 2\n", 0, "m.obj:5: there is no vertex -5");
    assert_refused(CORNERS "f 1 2 3.5\n", 0, "m.obj:5: '3.5' is not a corner");
    assert_refused(CORNERS "f 1 2 4294967297\n", 0, "m.obj:5: this line uses vertex 4294967297");
    assert_refused(CORNERS "f 1/1 2/1 3/1\n", 0, "texture coordinate 1, but the file has 0");
}

static const double positions[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
static const double identity[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

TEST(indices_run_through_the_objects_of_a_file)
{
    const double uvs[] = {0, 0.5, 1, 0.25}, moved[] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, -0.5};
    const uint32_t triangles[] = {0, 1, 2, 2, 1, 0}, uv_triangles[] = {1, 0, 1, 0, TELA_NO_UV, 0};
    const tela_mesh mesh = {positions, 3, triangles, 2, uvs, 2, uv_triangles};
    const polygon_mesh polygons = polygons_of(&mesh);
    obj_writer w = {0};
    problem p;
    assert_true(obj_writer_add(&w, "a", &polygons, identity, &p));
    assert_true(obj_writer_add(&w, "caf\xc3\xa9 b", &polygons, moved, &p));
    assert_true(obj_writer_save(&w, ".", "out.obj", &p));
    assert_true(obj_writer_close(&w, &p));
    assert_string_equal(load_text("out.obj"),
                        "o a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0.5\nvt 1 0.25\n"
                        "f 1/2 2/1 3/2\nf 3 2 1\n"
                        "o caf\xc3\xa9 b\nv 0 0 -0.5\nv 2 0 -0.5\nv 2 2 -0.5\nvt 0 0.5\nvt 1 0.25\n"
                        "f 4/4 5/3 6/4\nf 6 5 4\n");
    assert_false(exists("out.obj" PARTIAL_SUFFIX));
}

TEST(faces_follow_a_change_of_topology)
{
    uint32_t triangles[] = {0, 1, 2};
    const tela_mesh mesh = {positions, 4, triangles, .triangle_count = 1};
    const polygon_mesh polygons = polygons_of(&mesh);
    const char *names[] = {"0.obj", "1.obj", "2.obj"};
    const char *expected[] = {"\nf 1 2 3\n", "\nf 1 2 3\n", "\nf 1 2 4\n"};
    obj_writer w = {0};
    problem p;
    for (uint32_t frame = 0; frame < 3; frame++) {
        triangles[2] = 2 + frame / 2;
        assert_true(obj_writer_add(&w, "a", &polygons, identity, &p));
        assert_true(obj_writer_save(&w, ".", names[frame], &p));
    }
    assert_true(obj_writer_close(&w, &p));
    for (uint32_t frame = 0; frame < 3; frame++)
        assert_string_equal(strstr(load_text(names[frame]), "\nf"), expected[frame]);
}

TEST(padding_after_the_text_is_not_part_of_it)
{
    assert_is_the_square(CORNERS "f 1 2 3 4\n\0");
    assert_is_the_square(CORNERS "f 1 2 3 4\0");
    assert_is_the_square(CORNERS "f 1 2 3 4\n\0\r\n");
    assert_is_the_square(CORNERS "f 1 2 3 4\r\n\0\0\0\0\0\0\0");
    assert_is_the_square(CORNERS "f 1 2 3 4\x1a");
    assert_is_the_square(CORNERS "f 1 2 3 4\x1a\x1a\0\0");
    assert_is_the_square("v 0 0 0\nv 1 0 0\n\x1av 1 1 0\nv 0 1 0\nf 1 2 3 4\n\x1a");
}

TEST(zeros_in_place_of_text_are_refused)
{
    assert_bytes_refused(CORNERS "f 1 2 3\0\0\0", "m.obj:5: the text stops here and zeros follow");
    assert_bytes_refused("\0\0\0", "m.obj:1: the text stops here");
    assert_bytes_refused(CORNERS "f 1 2 3\n\0\0f 1 3 4\n\0", "m.obj:6: a NUL byte within the text");

    // A crash cuts at the end of a block, where a line may happen to end too.
    static char blocks[2 * 4096 + 1] = CORNERS "f 1 2 3\n";
    memset(blocks + strlen(blocks), '\n', 4096 - strlen(blocks));
    assert_refused(blocks, sizeof blocks - 1, "the text stops here");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_mesh),
        cmocka_unit_test(uvs_keep_their_own_indices),
        cmocka_unit_test(names_cover_their_faces),
        cmocka_unit_test(faults_are_named_with_their_line),
        SANDBOXED(indices_run_through_the_objects_of_a_file),
        SANDBOXED(faces_follow_a_change_of_topology),
        cmocka_unit_test(padding_after_the_text_is_not_part_of_it),
        cmocka_unit_test(zeros_in_place_of_text_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
