// What `tela run` writes, and what it leaves when it fails.
#include "app/formats/obj_read.h"
#include "tests/cli/program.h"

#include <string.h>

#define CHECKPOINTS "checkpoint.bin\ncheckpoint_older.bin\n"
#define SMALL_HANG "tela run hang --set cloths.0.grid.particles=6 "

static vec3 vertex_in(const char *path, size_t index, size_t expected_count)
{
    const char *text = load_text(path);
    obj_file obj;
    problem p;
    assert_true(obj_parse(&obj, path, text, strlen(text), &p));
    assert_int_equal(obj.positions.count, 3 * expected_count);
    const double *x = obj.positions.items + 3 * index;
    vec3 position = xyz(x[0], x[1], x[2]);
    obj_free(&obj);
    return position;
}

TEST(a_run_writes_frames_statistics_and_a_record)
{
    outcome o = expect(0, SMALL_HANG "--frames 2 --threads 1 --precision double -o 'a b/c'");
    assert_contains(o.out, "frame 1 of 2, ");
    assert_contains(o.out, "the frames are in a b/c\n");
    assert_null(strchr(o.out, '\r'));
    assert_string_equal(o.err, "");
    assert_string_equal(expect(0, "ls 'a b/c'").out, CHECKPOINTS
                        "frame_00000.obj\nframe_00001.obj\nframe_00002.obj\nrun.json\nstats.csv\n");
    assert_contains(load_text("a b/c/frame_00000.obj"), "o sheet\nv -0.5 1.5 -0.5\n");
    assert_contains(load_text("a b/c/frame_00002.obj"), "\nf 1/1 8/8 2/2\n");

    const char *stats = load_text("a b/c/stats.csv");
    assert_contains(stats, "frame,time,particles,triangles,steps,cg_iterations,contacts,crossings,"
                           "evaluate_ms,solve_ms,contact_ms,dlod_ms,output_ms,rejected_steps,"
                           "newton_iterations,kinetic_j,potential_j,elastic_j,peak_strain,open_"
                           "stitches,forced_crossings\n"
                           "1,0.0333333333,36,50,");
    assert_contains(stats, "\n2,0.0666666667,36,50,");

    const char *record = load_text("a b/c/run.json");
    assert_contains(record, "\"backend\": \"openmp\",\n  \"devices\": [\"CPU");
    assert_contains(record, "\"threads\": 1,\n  \"precision\": \"double\",");
    assert_contains(record, "\"frames\": 2,");
    assert_contains(record, "\"solves_not_converged\": 0,");
    assert_contains(record, "\"error\": null,\n  \"setup_s\": ");
}

TEST(frame_n_is_the_state_at_n_over_fps)
{
    save_text("s.yaml", "time: {fps: 10, frames: 3}\ngravity: [0, 0, 0]\nair: {density: 0}\n"
                        "output: {scale: 100}\n"
                        "cloths: [{grid: {size: 1, particles: 2}, velocity: [0, 2, 0]}]\n");
    expect(0, "tela run s.yaml -o out");
    assert_vec3_near(vertex_in("out/frame_00003.obj", 3, 4), xyz(50, 60, 50), 1e-3);
}

TEST(frame_0_comes_after_the_lead_in)
{
    save_text("s.yaml", "time: {fps: 10, frames: 1, settle: 0.3}\ncolliders: [{plane: {}}]\n"
                        "cloths: [{grid: {size: 1, particles: 2}, translate: [0, 0.02, 0]}]\n");
    assert_contains(expect(0, "tela run s.yaml -o out").out, "lead-in frame 3 of 3, ");
    assert_between(vertex_in("out/frame_00000.obj", 0, 4).y, 0, 0.002);
    assert_string_equal(expect(0, "cut -d, -f1,2 out/stats.csv").out, "frame,time\n1,0.1\n");
}

TEST(a_seam_that_stays_open_gets_a_warning)
{
    save_text("s.yaml",
              "time: {fps: 10, frames: 0}\n"
              "cloths: [{grid: {size: 0.2, particles: 5}, rotate: [90, 0, 0], seams: [[0, 4]],\n"
              "          pins: [{vertices: [0, 4]}]}]\n");
    assert_contains(expect(0, "tela run s.yaml -o out").err,
                    "s.yaml: warning: 1 stitch is still open at frame 0");
}

TEST(the_lead_in_is_written_from_its_start_and_is_the_runs_own)
{
#define SETTLES "tela run hang -q --set cloths.0.grid.particles=4 --format obj,ply "
#define WITH_LEAD SETTLES "--set time.settle=0.1 --set output.lead_in=true -o out "
    expect(0, SETTLES "--frames 3 -o plain && " WITH_LEAD "--frames 0 && " WITH_LEAD
                      "--frames 1 --resume");
    expect(0, "cmp out/lead_00000.obj plain/frame_00000.obj && cmp out/lead_00002.ply "
              "plain/frame_00002.ply && "
              "cmp out/frame_00000.obj plain/frame_00003.obj");
    assert_false(exists("out/lead_00003.obj"));
    expect(0, SETTLES "--frames 0 -o out --overwrite");
    assert_false(exists("out/lead_00002.obj"));
}

TEST(a_box_pins_by_position_after_the_transform)
{
    save_text("s.yaml", "time: {frames: 6}\ncloths:\n- grid: {size: 1, particles: 4}\n"
                        "  rotate: [0, 90, 0]\n  translate: [0, 2, 0]\n"
                        "  pins: [{box: {min: [-0.5, 2, 0.5], max: [-0.5, 2, 0.5]}}]\n");
    expect(0, "tela run s.yaml -o out");
    assert_vec3_near(vertex_in("out/frame_00006.obj", 0, 16), xyz(-0.5, 2, 0.5), 1e-6);
    assert_below(vertex_in("out/frame_00006.obj", 15, 16).y, 1.95);
}

TEST(the_inputs_vertex_order_survives_repair)
{
    save_text("m.obj", "v 1 0 1\nv 5 5 5\nv 0 0 0\nv 1 0 0\nv 0 0 1\nv 1 0 1\nf 3 4 1\nf 3 6 5\n");
    save_text("s.yaml", "time: {fps: 10, frames: 1}\ngravity: [0, 0, 0]\nair: {density: 0}\n"
                        "cloths: [{mesh: m.obj, velocity: [0, 10, 0]}]\n");
    assert_contains(expect(0, "tela run s.yaml -o out").err, "1 duplicate vertex welded");
    const vec3 expected[] = {{1, 1, 1}, {5, 5, 5}, {0, 1, 0}, {1, 1, 0}, {0, 1, 1}, {1, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_vec3_near(vertex_in("out/frame_00001.obj", i, 6), expected[i], 1e-5);
}

TEST(frames_are_the_same_bytes_at_any_thread_count)
{
    expect(0, "for n in 1 3; do tela run sphere --set cloths.0.grid.particles=24 --frames 6 "
              "--set cloths.0.translate.1=0.67 --threads $n -o $n || exit; done");
    assert_string_not_equal(load_text("1/frame_00006.obj"), load_text("1/frame_00000.obj"));
    assert_string_equal(load_text("1/frame_00006.obj"), load_text("3/frame_00006.obj"));
}

TEST(mesh_colliders_are_written_where_they_stand)
{
    save_text("m.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    save_text("s.yaml", "time: {fps: 10, frames: 1}\noutput: {colliders: true, scale: 10}\n"
                        "cloths: [{grid: {size: 1, particles: 2}, translate: [0, 5, 0]}]\n"
                        "colliders:\n- plane: {point: [0, -9, 0]}\n"
                        "- {name: table, mesh: m.obj, scale: 2,\n"
                        "   keys: [{time: 0}, {time: 0.2, translate: [0, 0, 1]}]}\n");
    expect(0, "tela run s.yaml -o out");
    assert_string_equal(load_text("out/collider_00000.obj"),
                        "o table\nv 0 0 0\nv 20 0 0\nv 0 0 20\nf 1 2 3\n");
    assert_vec3_near(vertex_in("out/collider_00001.obj", 1, 3), xyz(20, 0, 5), 1e-5);
}

TEST(a_quiet_run_without_formats_leaves_only_statistics)
{
    outcome o = expect(0, SMALL_HANG "--frames 1 --format none --quiet -o out && ls out");
    assert_string_equal(o.out, CHECKPOINTS "run.json\nstats.csv\n");
    assert_string_equal(o.err, "");
}

TEST(the_linear_system_is_dumped_as_matrix_market)
{
    expect(0, SMALL_HANG "--frames 2 --dump-system 2 -o out");
    assert_contains(load_text("out/A.mtx"),
                    "%%MatrixMarket matrix coordinate real general\n108 108 ");
    assert_contains(load_text("out/S.mtx"),
                    "%%MatrixMarket matrix coordinate real general\n108 108 ");
    assert_contains(load_text("out/b.mtx"), "%%MatrixMarket matrix array real general\n108 1\n");
    // The filter's trace counts the free directions: three for each particle but the two pinned.
    assert_string_equal(expect(0, "awk 'NR > 2 && $1 == $2 {t += $3} END {print t}' out/S.mtx").out,
                        "102\n");
}

TEST(an_earlier_run_is_refused_and_overwrite_removes_only_its_files)
{
    expect(0, "mkdir out && cd out && touch notes.txt frame_1.obj frame_00001.obj.bak");
    expect(0, SMALL_HANG "--frames 2 --dump-system 1 -o out");
    assert_contains(expect(2, SMALL_HANG "--frames 1 -o out").err, "add --overwrite");
    expect(2, SMALL_HANG "--overwrite --set cloths.0.scale=0 -o out");
    assert_true(exists("out/frame_00002.obj"));

    expect(0, SMALL_HANG "--frames 0 --overwrite -o out");
    assert_string_equal(expect(0, "LC_ALL=C ls out").out, CHECKPOINTS
                        "frame_00000.obj\nframe_00001.obj.bak\nframe_1.obj\nnotes.txt\nrun.json\n"
                        "stats.csv\n");
}

TEST(nothing_is_written_when_a_pin_selects_nothing)
{
    assert_contains(expect(2, SMALL_HANG "--set cloths.0.translate.1=5 -o out").err,
                    "hang:10: the pin's box selects no vertex");
    assert_false(exists("out"));
}

TEST(an_unusable_back_end_is_an_error_and_no_fallback)
{
    expect(0, "mkdir no_drivers");
    assert_contains(
        expect(1, "OCL_ICD_VENDORS=no_drivers " SMALL_HANG "--backend opencl -o out").err,
        "hang: ");
    assert_false(exists("out"));
}

TEST(a_write_error_exits_1_and_leaves_no_broken_frame)
{
    assert_contains(
        expect(1, "ulimit -f 4; tela run hang --set cloths.0.grid.particles=12 -o out").err,
        "out/frame_00000.obj: cannot write");
    assert_string_equal(expect(0, "ls out").out, "checkpoint.bin\nrun.json\nstats.csv\n");
    assert_contains(load_text("out/run.json"), "\"error\": \"out/frame_00000.obj: cannot write");
}

TEST(divergence_exits_1_and_keeps_what_there_is)
{
    assert_contains(expect(1, SMALL_HANG "--set 'cloths.0.velocity=[1e12,0,0]' -o out").err,
                    "hang: frame 1: ");
    assert_string_equal(expect(0, "ls out").out,
                        "checkpoint.bin\nframe_00000.obj\nrun.json\nstats.csv\n");
    assert_contains(load_text("out/run.json"), "\"frames\": 0,");
    assert_contains(load_text("out/run.json"), "\"error\": \"hang: frame 1: ");
}

TEST(running_out_of_memory_is_a_message)
{
    skip_if_quick(); // ASan cannot start within the limit
    outcome o =
        expect(1, "ulimit -v 500000; tela run hang --set cloths.0.grid.particles=4400 -o out");
    assert_contains(o.err, "out of memory");
    assert_false(exists("out"));
}

TEST(a_terminal_gets_a_progress_bar)
{
    outcome o = expect(0, "script -qec '" SMALL_HANG "--frames 3 -o out' /dev/null </dev/null");
    assert_contains(o.out, "\r\033[K[##########                    ] frame 1 of 3, ");
}

TEST(the_record_escapes_what_the_user_typed)
{
    expect(0, SMALL_HANG "--frames 0 --set 'cloths.0.name=\"caf\xc3\xa9\\x41\"\t' -o out");
    assert_contains(load_text("out/run.json"),
                    "\"cloths.0.name=\\\"caf\xc3\xa9\\\\x41\\\"\\u0009\"");
    assert_contains(load_text("out/frame_00000.obj"), "o caf\xc3\xa9\x41\n");

    // In Latin-1, cut short, and half of a surrogate pair.
    expect(0,
           "tela scenes hang >\xe9-\xe2\x82-\xed\xa0\x80 && tela run \xe9-* --frames 0 -o latin");
    assert_contains(load_text("latin/run.json"),
                    "\"\\ufffd-\\ufffd\\ufffd-\\ufffd\\ufffd\\ufffd\"");
}

// Pins hold exactly, so these drag their vertices through the floor.
#define DRAGGED_UNDER                                                                              \
    "time: {fps: 10, frames: 3}\ncolliders: [{plane: {}}]\ncloths:\n"                              \
    "- grid: {size: 1, particles: 2}\n  translate: [0, 0.15, 0]\n"                                 \
    "  pins: [{vertices: [0, 1, 2, 3], keys: [{time: 0}, {time: 1, translate: [0, -1, 0]}]}]\n"

TEST(a_new_crossing_is_reported_and_the_run_goes_on)
{
    save_text("s.yaml", DRAGGED_UNDER);
    assert_contains(expect(0, "tela run s.yaml -o out").err,
                    "s.yaml: warning: frame 2 has 4 crossings, one at [");
    assert_contains(load_text("out/run.json"), "\"frames_with_crossings\": 2,");
}

// A box sinks through a sheet on the floor, by the height given.
#define PRESSED_BY(height)                                                                         \
    "time: {fps: 10, frames: 6}\ncontact: {strict: true}\n"                                        \
    "cloths: [{name: rug, grid: {size: 0.2, particles: 4}, translate: [0, 0.001, 0]}]\n"           \
    "colliders:\n- plane: {}\n- {name: press, box: {size: [1, 0.3, 1]}, translate: [0, 0.2, 0], "  \
    "keys: [\n"                                                                                    \
    "  {time: 0}, {time: 0.1, translate: [0, -" height ", 0]}, {time: 0.2},\n"                     \
    "  {time: 0.3, translate: [0, -" height ", 0]}, {time: 0.4}]}\n"

TEST(forced_crossings_are_counted_and_warned_of_once_even_if_strict)
{
    save_text("s.yaml", PRESSED_BY("0.06"));
    const char *err = expect(0, "tela run s.yaml -o out").err;
    assert_contains(err, "warning: frame 1 has 16 crossings, one at [");
    assert_contains(err, "of 'rug' and 'press', where the colliders leave no room");
    assert_null(strstr(strstr(err, "warning") + 1, "warning"));
    assert_contains(load_text("out/stats.csv"), ",16\n2,");
    assert_contains(load_text("out/run.json"), "\"frames_with_crossings\": 2,");
}

TEST(a_collider_that_passes_right_through_stops_a_strict_run)
{
    save_text("s.yaml", PRESSED_BY("0.4"));
    const char *text = "in frame 1, 'press' passes right through triangle ";
    assert_contains(expect(1, "tela run s.yaml -o out").err, text);
    assert_contains(expect(0, "tela run s.yaml -o lax --set contact.strict=false").err, text);
}

TEST(a_strict_run_stops_at_a_new_crossing_and_keeps_its_frames)
{
    save_text("s.yaml", DRAGGED_UNDER "contact: {strict: true}\n");
    assert_contains(expect(1, "tela run s.yaml -o out").err, "s.yaml: frame 2 has 4 crossings");
    assert_true(exists("out/frame_00002.obj") && !exists("out/frame_00003.obj"));
    assert_contains(load_text("out/run.json"), "\"frames\": 2,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_run_writes_frames_statistics_and_a_record),
        SANDBOXED(frame_n_is_the_state_at_n_over_fps),
        SANDBOXED(frame_0_comes_after_the_lead_in),
        SANDBOXED(a_seam_that_stays_open_gets_a_warning),
        SANDBOXED(the_lead_in_is_written_from_its_start_and_is_the_runs_own),
        SANDBOXED(a_box_pins_by_position_after_the_transform),
        SANDBOXED(the_inputs_vertex_order_survives_repair),
        SANDBOXED(frames_are_the_same_bytes_at_any_thread_count),
        SANDBOXED(mesh_colliders_are_written_where_they_stand),
        SANDBOXED(a_quiet_run_without_formats_leaves_only_statistics),
        SANDBOXED(the_linear_system_is_dumped_as_matrix_market),
        SANDBOXED(an_earlier_run_is_refused_and_overwrite_removes_only_its_files),
        SANDBOXED(nothing_is_written_when_a_pin_selects_nothing),
        SANDBOXED(an_unusable_back_end_is_an_error_and_no_fallback),
        SANDBOXED(a_write_error_exits_1_and_leaves_no_broken_frame),
        SANDBOXED(divergence_exits_1_and_keeps_what_there_is),
        SANDBOXED(running_out_of_memory_is_a_message),
        SANDBOXED(a_terminal_gets_a_progress_bar),
        SANDBOXED(the_record_escapes_what_the_user_typed),
        SANDBOXED(a_new_crossing_is_reported_and_the_run_goes_on),
        SANDBOXED(forced_crossings_are_counted_and_warned_of_once_even_if_strict),
        SANDBOXED(a_collider_that_passes_right_through_stops_a_strict_run),
        SANDBOXED(a_strict_run_stops_at_a_new_crossing_and_keeps_its_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
