// `tela dress`, and the meshes that `output.mesh` chooses.
#include "app/formats/obj_read.h"
#include "tests/app/quads.h"
#include "tests/cli/program.h"

static obj_file read_mesh(const char *path)
{
    obj_file obj;
    problem p;
    if (!obj_read(&obj, path, "test", &p))
        fail_msg("%s", p.text);
    return obj;
}

// Of any vertex, between two files with the same ones.
static double greatest_move(const char *from, const char *to)
{
    obj_file a = read_mesh(from), b = read_mesh(to);
    assert_int_equal(a.positions.count, b.positions.count);
    double most = 0;
    for (size_t k = 0; k < a.positions.count; k += 3)
        most = max_d(most, vec3_distance(vec3_load(a.positions.items + k),
                                         vec3_load(b.positions.items + k)));
    obj_free(&a);
    obj_free(&b);
    return most;
}

// A gathered curtain in centimetres, that hangs on springs over a bar.
static void save_curtain(void)
{
    quads q[] = {{"head band", xyz(-15, 5, 0), 30, 6, 6, .rows = 3},
                 {"drop#1", xyz(-20, -15, 1), 40, 15, 9, .rows = 5, .is_reversed = true}};
    expect(0, "mkdir in");
    save_quads("in/m.obj", q, 2);
    save_text("in/c.obj", "v -1 -0.3 -1\nv 1 -0.3 -1\nv 0 -0.3 1\nf 1 3 2\n");
    save_text("in/s.yaml",
              say("time: {fps: 12, frames: 3}\nsolver: {backend: openmp}\n"
                  "cloths:\n"
                  "  - <<: {name: c, material: {preset: denim, damping: 0.1}, scale: 9}\n"
                  "    mesh: m.obj\n    scale: 0.01\n    rotate: [0, 30, 0]\n"
                  "    seams: [{a: [%s], b: [%s]}]\n"
                  "    pins: [{box: {min: [-1, 0.1, -1], max: [1, 1, 1]}, stiffness: 20,\n"
                  "            keys: [{time: 0, translate: [0, 0.02, 0]}]}]\n"
                  "    regions: [{box: {min: [-1, -1, -1], max: [1, -0.07, 1]}, shrink: 0.05},\n"
                  "              {group: 'drop#1', shrink: 0.02}]\n"
                  "colliders: [{name: 'null', mesh: c.obj}]\n",
                  row_of(&q[0], 0).text, row_of(&q[1], 4).text)
                  .text);
}

TEST(a_dressed_scene_starts_at_rest_anywhere_and_keeps_its_groups)
{
    save_curtain();
    assert_string_equal(expect(0, "tela dress in/s.yaml -o made").err, "");
    expect(0, "rm -r in && mkdir far && mv made far/away");
    const outcome run =
        expect(0, "cd far && tela run away/scene.yaml -o ../out --frames 12 --set "
                  "output.mesh=input --set 'cloths.c.regions.2={group: head band}'");
    assert_string_equal(run.err, "");
    assert_null(strstr(run.out, "lead-in"));
    assert_below(greatest_move("far/away/c.obj", "out/frame_00012.obj"), 0.002);
    assert_string_equal(expect(0, "ls far/away").out, "2_c.obj\nc.obj\nc.rest.obj\nscene.yaml\n");
    assert_string_equal(expect(0, "tail -n 1 out/stats.csv | cut -d, -f3").out, "60\n");

    expect(0,
           "tela dress far/away/scene.yaml -o again && cmp again/c.rest.obj far/away/c.rest.obj");
    assert_below(greatest_move("far/away/c.obj", "again/c.obj"), 0.002);
}

TEST(dressing_replaces_only_its_own_files_and_only_when_asked)
{
    save_curtain();
    assert_contains(expect(2, "tela dress in/s.yaml -o in").err, "tela did not write this file");
    expect(0, "tela dress in/s.yaml -o made && echo mine >made/notes");
    assert_contains(expect(2, "tela dress in/s.yaml -o made").err, "add --overwrite");
    assert_contains(expect(2, "tela dress made/scene.yaml -o made --overwrite").err,
                    "the scene reads this file");
    expect(2, "tela dress in/s.yaml -o made --overwrite --set cloths.0.folds=1");
    expect(0, "tela check made/scene.yaml");
    expect(0, "tela dress in/s.yaml -o made --overwrite --set cloths.0.name=d");
    assert_string_equal(expect(0, "ls made").out, "c.obj\nd.obj\nd.rest.obj\nnotes\nscene.yaml\n");
}

TEST(cloth_that_never_rests_gets_a_warning)
{
    save_text("s.yaml", "time: {fps: 2}\ncloths: [{grid: {size: 1, particles: 2}}]\n");
    assert_contains(expect(0, "tela dress s.yaml -o made").err, "the cloth still moves at ");
}

#define COARSE "--set cloths.0.edge=0.04 --set cloths.1.edge=0.05 --backend openmp"

// The second garment is dressed over one that is worn already.
TEST(an_outfit_is_saved_a_garment_at_a_time_and_walks_with_its_seams_shut)
{
    skip_if_quick();
    expect(0, "tela dress outfit -o slacks " COARSE " --set cloths.0=null");
    expect(0, "tela dress slacks/scene.yaml -o both --set time.settle=0.5 "
              "--set 'cloths.1={name: blouse, pattern: blouse, edge: 0.04, layer: 1}'");
    assert_string_equal(
        expect(0, "tela run both/scene.yaml -o out -q --frames 12 --set contact.strict=true").err,
        "");
    expect(0, "awk -F, 'NR == 1 { for (k = 1; k <= NF; k++) at[$k] = k; next } "
              "$at[\"open_stitches\"] || $at[\"peak_strain\"] > 0.2 { exit 1 }' out/stats.csv");
}

TEST(the_input_mesh_keeps_its_polygons_and_the_welded_one_has_no_seam)
{
    save_curtain();
#define RUN "tela run in/s.yaml -q --format obj,ply,pc2,usd --set cloths.0.detail.levels=1 "
    expect(0, RUN "-o input --set output.mesh=input && " RUN "-o welded --set output.mesh=welded");
    const char *faces = expect(0, "grep '^f' in/m.obj").out;
    assert_string_equal(expect(0, "grep '^f' input/frame_00003.obj").out, faces);
    assert_string_equal(expect(0, "grep '^f' input/c.obj").out, faces);
    assert_contains(load_text("input/frame_00003.ply"), "element vertex 63\n");
    assert_contains(load_text("input/frame_00003.ply"), "element face 42\n");
    assert_contains(load_text("input/scene.usda"), "int[] faceVertexCounts = [4,4,");
    assert_string_equal(expect(0, "wc -c <input/c.pc2").out, say("%d\n", 32 + 4 * 63 * 12).text);

    // A disc whose faces agree has V - E + F = 1, and uses no edge twice in one direction.
    const char *const files[] = {"welded/frame_00003.obj", "welded/c.obj"};
    for (size_t n = 0; n < COUNT_OF(files); n++) {
        obj_file obj = read_mesh(files[n]);
        const uint32_t *f = obj.triangles;
        size_t shared = 0;
        for (size_t k = 0; k < 3 * obj.triangle_count; k++) {
            for (size_t j = 0; j < k; j++) {
                const uint32_t a = f[k % 3 == 2 ? k - 2 : k + 1], b = f[j % 3 == 2 ? j - 2 : j + 1];
                assert_false(f[k] == f[j] && a == b);
                shared += f[k] == b && a == f[j];
            }
        }
        assert_int_equal(obj.positions.count / 3 + shared, 1 + 2 * obj.triangle_count);
        obj_free(&obj);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_dressed_scene_starts_at_rest_anywhere_and_keeps_its_groups),
        SANDBOXED(dressing_replaces_only_its_own_files_and_only_when_asked),
        SANDBOXED(cloth_that_never_rests_gets_a_warning),
        SANDBOXED(an_outfit_is_saved_a_garment_at_a_time_and_walks_with_its_seams_shut),
        SANDBOXED(the_input_mesh_keeps_its_polygons_and_the_welded_one_has_no_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
