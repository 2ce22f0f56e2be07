// Other programs read what tela writes, and tela reads what they and its earlier versions wrote.
#include "app/base/file.h"
#include "app/formats/pc2.h"
#include "tests/cli/program.h"
#include "tests/support/measures.h"

#include <stdlib.h>

// As a module, and as a program too where one is installed: only Blender 3 exports PC2 files.
static void run_in_blender(const char *script)
{
    skip_if_quick();
    need("bpy", "test -x \"$BPY/bin/python\"");
    setenv("SCRIPT", script, 1);
    expect(0, "\"$BPY/bin/python\" \"$EXCHANGE/$SCRIPT\" >&2");
    expect(0, "command -v blender || exit 0; mkdir program && cd program && "
              "blender --background --factory-startup --threads 1 --python-exit-code 1 "
              "--python \"$EXCHANGE/$SCRIPT\" >&2");
}

TEST(blender_reads_our_files_and_its_own_cache_drives_a_collider)
{
    run_in_blender("in_blender.py");
}

TEST(characters_move_as_blender_plays_them)
{
#ifndef TELA_ASSIMP_LIBRARY
    skip();
#endif
    run_in_blender("characters.py");
}

TEST(usd_core_gives_the_same_points)
{
    need("usd-core", "\"$VENV/bin/python\" -c 'import pxr'");
    expect(0, "\"$VENV/bin/python\" -B \"$EXCHANGE/in_usd.py\"");
}

// The arm carries the cuff, which has come to rest on it, 1 cm along Z in each frame.
// Beyond that its loose tuck may settle, by this many metres.
static void assert_resumes(const char *version, double settling)
{
    setenv("VERSION", version, 1);
    const outcome o =
        expect(0, "cp -r \"$EXCHANGE/stored/$VERSION\" out && "
                  "tela run \"$EXCHANGE/stored/cuff.yaml\" -o out --format pc2,usd --resume");
    assert_contains(o.out, "Resuming after frame 2\n");
    assert_contains(load_text("out/scene.usda"), "endTimeCode = 3\n");
    assert_string_equal(expect(0, "cut -d, -f1 out/stats.csv").out, "frame\n1\n2\n3\n");

    pc2_reader cache;
    problem p;
    vec3 before[17 * 5], after[COUNT_OF(before)];
    assert_true(pc2_reader_open(&cache, "out/cuff.pc2", "", &p));
    assert_int_equal(cache.header.vertex_count, COUNT_OF(before));
    assert_true(pc2_read_sample(&cache, 2, (double *)before, &p));
    assert_true(pc2_read_sample(&cache, 3, (double *)after, &p));
    pc2_reader_close(&cache);
    double squares = 0;
    for (size_t i = 0; i < COUNT_OF(before); i++) {
        const vec3 carried = xyz(before[i].x, before[i].y, before[i].z + 0.01);
        assert_vec3_near(after[i], carried, settling);
        squares += pow(vec3_distance(after[i], carried), 2);
    }
    assert_below(sqrt(squares / (17 * 5)), settling / 4);
}

// Version 1 bent too stiffly across its cells' diagonals.
TEST(a_run_that_version_1_stored_is_resumed)
{
    assert_resumes("1", 0.008);
}

TEST(a_run_that_version_2_stored_is_resumed)
{
    assert_resumes("2", 0.001);
}

enum { SHEET = 6 * 6, STORED_FRAMES = 12 };

// The greatest second difference of position about a frame, in m/s^2.
static double top_acceleration(const char *path, uint32_t frame)
{
    pc2_reader cache;
    problem p;
    vec3 x[3][SHEET];
    assert_true(pc2_reader_open(&cache, path, "", &p));
    for (uint32_t k = 0; k < 3; k++)
        assert_true(pc2_read_sample(&cache, frame + k - 1, (double *)x[k], &p));
    pc2_reader_close(&cache);
    double top = 0;
    for (size_t i = 0; i < SHEET; i++)
        top = fmax(top, 30 * 30 * vec3_length(vec3_mad(vec3_add(x[0][i], x[2][i]), -2, x[1][i])));
    return top;
}

// Version 1 has neither the stress nor the last step's length, nor the later columns of stats.csv.
TEST(a_run_of_backward_euler_goes_on_without_a_jolt)
{
    expect(0, "cp -r \"$EXCHANGE/stored/swing\" out && "
              "tela run \"$EXCHANGE/stored/swing.yaml\" -o out --format pc2 --resume");
    const double before = top_acceleration("out/swing.pc2", STORED_FRAMES - 1);
    assert_relative(top_acceleration("out/swing.pc2", STORED_FRAMES), before, 0.2);
    for (uint32_t frame = STORED_FRAMES; frame < STORED_FRAMES + 3; frame++)
        assert_below(top_acceleration("out/taut.pc2", frame), 0.2);
    assert_string_equal(expect(0, "awk -F, '{print NF}' out/stats.csv | uniq").out, "21\n");
    assert_string_equal(expect(0, "cut -d, -f15 out/stats.csv | sed -n '1p;13,14p'").out,
                        "newton_iterations\n\n4\n");
}

#define SWING "tela run \"$EXCHANGE/stored/swing.yaml\" --format pc2 "

// Its first sheet has the default material, which has since come to stiffen.
TEST(a_released_run_keeps_its_linear_presets)
{
    expect(0, "cp -r \"$EXCHANGE/stored/swing\" twice && cp -r twice linear");
    expect(0, SWING "-o twice --resume --frames 14 && " SWING "-o twice --resume");
    expect(0, SWING "-o linear --resume --set cloths.0.material.stretch=1000");
    expect(0, "cmp twice/swing.pc2 linear/swing.pc2");
    assert_contains(expect(2, SWING "-o twice --resume --set air.drag=2").err,
                    "as air.drag was 1 and is now 2; undo");

    expect(0, SWING "-o twice --overwrite --frames 2");
    assert_contains(expect(2, SWING "-o twice --resume --set cloths.0.material.stretch=1000").err,
                    "cloths.0.material.stiffening was [");
}

#define SWEEP "tela sweep \"$EXCHANGE/stored/sweep.yaml\" --vary cloths.0.material=silk,wool,denim "
#define COPY_SWEEP "rm -rf out && cp -r \"$EXCHANGE/stored/sweep\" out && "

// Whether the case is the same as a run of its preset, made linear.
static bool is_linear(const char *folder, const char *preset)
{
    setenv("CASE", folder, 1);
    setenv("PRESET", preset, 1);
    expect(0, "tela run \"$EXCHANGE/stored/sweep.yaml\" -o one --overwrite --released-presets "
              "--set cloths.0.material=$PRESET && test -f out/$CASE/frame_00004.obj");
    return shell("cmp one/frame_00004.obj out/$CASE/frame_00004.obj").status == 0;
}

TEST(so_does_a_released_sweep_in_cases_that_had_not_begun)
{
    expect(0, COPY_SWEEP SWEEP "-o out --resume --frames 3 && " SWEEP "-o out --resume");
    assert_true(is_linear("0001", "wool"));
    expect(0, COPY_SWEEP SWEEP "-o out --task 1 && " SWEEP "-o out --task 2 --overwrite");
    assert_true(is_linear("0001", "wool") && is_linear("0002", "denim"));
    expect(0, SWEEP "-o out --overwrite && " SWEEP "-o out --resume");
    assert_false(is_linear("0001", "wool"));

    skip_if_quick();
    need_mpi();
    expect(0, COPY_SWEEP MPIRUN SWEEP "-o out --resume");
    assert_true(is_linear("0001", "wool") && is_linear("0002", "denim"));
}

static stage square_on_a_ball(void)
{
    stage s = stage_open(in_air());
    tela_cloth_def def = tela_default_cloth_def();
    def.mesh =
        (tela_mesh){.positions = (const double[]){0, 0, 0, 0.2, 0, 0, 0, 0, 0.2, 0.2, 0, 0.2},
                    .vertex_count = 4,
                    .triangles = (const uint32_t[]){0, 2, 1, 1, 2, 3},
                    .triangle_count = 2};
    def.detail_levels = 3;
    def.detail_budget = 50;
    assert_ok(s.sim, tela_add_cloth(s.sim, &def, NULL));
    add_collider(&s, sphere_at(xyz(0.08, -0.06, 0.11), 0.05));
    advance(&s, 0);
    return s;
}

// Version 1 ran 8 frames, pinned every sixth vertex from number 5 on, and called tela_save. The sum
// is what it gave for its own finest mesh.
TEST(midpoints_and_their_pins_that_version_1_saved_are_restored)
{
    stage s = square_on_a_ball();
    byte_array saved = {0};
    assert_int_equal(read_file(EXCHANGE_FOLDER "/stored/pinned_midpoints.bin", 1 << 16, &saved), 0);
    assert_ok(s.sim, tela_restore(s.sim, saved.items, saved.count));
    free(saved.items);
    uint8_t flags[50];
    assert_int_equal(read_cloth(&s, 0).mesh.vertex_count, COUNT_OF(flags));
    assert_ok(s.sim, tela_inspect_cloth(s.sim, 0, NULL, flags));
    for (size_t k = 0; k < COUNT_OF(flags); k++)
        assert_int_equal((flags[k] & TELA_PINNED) != 0, k % 6 == 5);
    tela_cloth_view finest = TELA_SIZED(finest);
    assert_ok(s.sim, tela_read_finest_cloth(s.sim, 0, &finest));
    double sum = 0;
    for (uint32_t k = 0; k < 3 * finest.mesh.vertex_count; k++)
        sum += k * finest.mesh.positions[k];
    assert_relative(sum, 1595.88117775116, 1e-13);
    stage_close(&s);
}

int main(void)
{
    setenv("EXCHANGE", EXCHANGE_FOLDER, 1);
    setenv("VENV", PYTHONS_FOLDER "/venv", 1);
    setenv("BPY", PYTHONS_FOLDER "/bpy", 1);
    const struct CMUnitTest tests[] = {
        SANDBOXED(blender_reads_our_files_and_its_own_cache_drives_a_collider),
        SANDBOXED(characters_move_as_blender_plays_them),
        SANDBOXED(usd_core_gives_the_same_points),
        SANDBOXED(a_run_that_version_1_stored_is_resumed),
        SANDBOXED(a_run_that_version_2_stored_is_resumed),
        SANDBOXED(a_run_of_backward_euler_goes_on_without_a_jolt),
        SANDBOXED(a_released_run_keeps_its_linear_presets),
        SANDBOXED(so_does_a_released_sweep_in_cases_that_had_not_begun),
        cmocka_unit_test(midpoints_and_their_pins_that_version_1_saved_are_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
