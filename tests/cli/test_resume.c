// Checkpoints: however a run is cut short, --resume ends with the bytes of an unbroken one.
#include "app/run/checkpoint.h"
#include "tests/cli/program.h"
#include "tests/support/random.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

// It settles, drapes over a ball that moves, folds on itself and gains detail.
#define SCENE                                                                                      \
    "time: {frames: 12, settle: 0.1}\noutput: {colliders: true, lead_in: true}\n"                  \
    "cloths:\n- {name: sheet, grid: {size: 0.4, particles: 6}, translate: [0, 0.09, 0],\n"         \
    "   detail: {levels: 1}}\n"                                                                    \
    "colliders:\n- sphere: {radius: 0.05}\n"                                                       \
    "  keys: [{time: 0}, {time: 1, translate: [0.2, 0, 0]}]\n- mesh: floor.obj\n"
#define FLOOR "v -1 -0.06 -1\nv -1 -0.06 1\nv 1 -0.06 1\nv 1 -0.06 -1\nf 1 2 3 4\n"
#define RUN "tela run s.yaml --threads 1 --format obj,ply,pc2,usd "
#define OFTEN "--checkpoint-every 0 "

static void save_scene(void)
{
    save_text("s.yaml", SCENE);
    save_text("floor.obj", FLOOR);
}

static void run_unbroken(void)
{
    save_scene();
    expect(0, RUN "-o whole");
}

// Sends the signal once `file` is there and the shell has counted to `delay`, unless the run ends.
static outcome signal_run(int signal, const char *file, uint32_t delay)
{
    char command[512];
    snprintf(command, sizeof command,
             RUN OFTEN "-o out --resume & "
                       "until test -e out/%s || ! kill -0 $!; do sleep 0.001; done; "
                       "k=0; while test $k -lt %u; do k=$((k + 1)); done; kill -%d $!; wait $!",
             file, delay, signal);
    return shell(command);
}

// Whatever has its name must be as in the unbroken run, or else a whole start of it.
static void assert_files_are_whole(void)
{
    expect(0,
           "cd out && for f in *.obj *.ply; do test ! -e $f || cmp $f ../whole/$f || exit; done");
    expect(0, "test ! -e out/stats.csv || awk -F, 'NF != 21 {exit 1}' out/stats.csv");
    expect(0, "test ! -e out/sheet.pc2 || cmp out/sheet.pc2 whole/sheet.pc2");
    expect(0, "test ! -e out/scene.usda || cmp out/scene.usda whole/scene.usda");
}

TEST(runs_that_are_killed_at_random_end_with_the_same_bytes)
{
    run_unbroken();
    expect(0, "awk -F, 'NR > 1 && $3 > 36 && $7 > 0 {seen = 1} END {exit !seen}' whole/stats.csv");

    static const char *const moments[] = {".tela",           "stats.csv",       "frame_00000.obj",
                                          "frame_00003.ply", "frame_00006.obj", "frame_00009.obj",
                                          "frame_00012.obj"};
    rng random = {8};
    uint32_t kills = 0;
    for (int round = 0; round < (getenv("TELA_TEST_QUICK") ? 1 : 3); round++) {
        for (size_t i = 0; i < COUNT_OF(moments); i++) {
            const outcome o = signal_run(SIGKILL, moments[i], rng_below(&random, 3000));
            assert_true(o.status == 0 || o.status == 128 + SIGKILL);
            assert_null(strstr(o.err, "passing over"));
            kills += o.status != 0;
            assert_files_are_whole();
        }
        expect(0, RUN "-o out --resume");
        assert_same_results("whole", "out");
        expect(0, "rm -r out");
    }
    assert_above(kills, 1);
}

TEST(ctrl_c_finishes_the_files_and_no_other_run_gets_in_meanwhile)
{
    save_scene();
    const outcome o = expect(128 + SIGINT, RUN
                             "-o out --frames 1000000 & "
                             "until test -e out/frame_00001.obj; do sleep 0.001; done; "
                             "kill -STOP $!; " RUN "-o out --overwrite; " RUN "-o out --resume; "
                             "kill -INT $!; kill -CONT $!; wait $!");
    assert_contains(o.err, "another folder\nout: another run is writing to this folder");
    assert_contains(o.err, "out: stopped after frame ");
    assert_true(exists("out/sheet.pc2") && exists("out/scene.usda") && exists("out/run.json"));

    const outcome rest = expect(0, "n=$(($(wc -l <out/stats.csv) + 1)); " RUN
                                   "-o out --frames $n --resume && " RUN "-q -o whole --frames $n");
    assert_contains(rest.out, "Resuming after frame ");
    assert_same_results("whole", "out");
}

TEST(a_hang_up_or_a_closed_pipe_finishes_the_files_too)
{
    save_scene();
    expect(128 + SIGHUP, "env --default-signal=HUP " RUN "-o hung --frames 1000000 & "
                         "until test -e hung/frame_00001.obj; do sleep 0.001; done; "
                         "kill -HUP $!; wait $!");
    assert_true(exists("hung/sheet.pc2") && exists("hung/scene.usda"));

    expect(0, "(until test -e closed; do sleep 0.001; done; env --default-signal=PIPE " RUN
              "-o piped) | (exec <&-; touch closed)");
    assert_contains(load_text("piped/run.json"), "piped: stopped before frame 0");
}

// Each limit on the size of a file, in blocks of 512 bytes, is met by another of them.
TEST(a_run_that_is_short_of_disk_goes_on_when_there_is_more)
{
    skip_if_quick();
    run_unbroken();
    expect(0, "for blocks in 1 8 40 $(($(wc -c <whole/scene.usda) / 512 - 1)); do "
              "(ulimit -f $blocks; " RUN OFTEN "-q -o out --resume 2>error); "
              "test $? = 1 && grep 'cannot write: File too large' error || exit; done");
    assert_false(exists("out/scene.usda"));
    expect(0, RUN "-o out --resume");
    assert_same_results("whole", "out");
}

TEST(a_finished_run_is_extended_and_damage_sends_it_back_a_checkpoint)
{
    run_unbroken();
    expect(0, RUN "-o out --frames 4");
    assert_contains(expect(0, RUN OFTEN "-o out --resume --frames 7").out, "after frame 4\n");

    expect(0, "printf damage | dd of=out/checkpoint.bin bs=1 seek=900 conv=notrunc");
    outcome o = expect(0, RUN OFTEN "-o out --resume --frames 9");
    assert_contains(o.err, "out/checkpoint.bin: warning: the file is damaged");
    assert_contains(o.out, "after frame 6\n");

    o = expect(0, "truncate -s -1 out/sheet.pc2 && " RUN "-o out --resume");
    assert_contains(o.err, "sheet.pc2 has since been damaged or removed");
    assert_contains(o.out, "after frame 8\n");
    assert_same_results("whole", "out");

    o = expect(0, "echo edited >out/stats.csv && " RUN "-o out --resume");
    assert_contains(o.out, "after frame 12\n");
    assert_same_results("whole", "out");
}

TEST(a_run_that_cannot_be_resumed_is_left_as_it_is)
{
    static const char *const cases[][2] = {
        {RUN "-o out --resume --set air.drag=2", "air.drag was 1 and is now 2"},
        {RUN "-o out --resume --precision double", "precision was single and is now double"},
        {RUN "-o out --resume --format obj", "--format was obj,ply,pc2,usd and is now obj"},
        {RUN "-o out --resume --frames 1", "the run has reached frame 2"},
        {"echo 'f 1 2 4' >>floor.obj && " RUN "-o out --resume", "colliders.1.mesh was "},
    };
    save_scene();
    expect(0, RUN "-o out --frames 2 && cp -r out before");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(expect(2, cases[i][0]).err, cases[i][1]);
    expect(0, "diff -r before out");

    expect(0, "truncate -s 20 out/checkpoint.bin out/checkpoint_older.bin");
    assert_contains(expect(2, RUN "-o out --resume").err, "no checkpoint there can be used");
    expect(0, "diff -r -x 'checkpoint*' before out");
}

static checkpoint_status status_of(const char *bytes, size_t size)
{
    checkpoint c;
    const checkpoint_status status = checkpoint_unpack(&c, bytes, size);
    checkpoint_free(&c);
    return status;
}

TEST(any_damage_is_noticed_and_a_later_version_is_not_taken_for_it)
{
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    assert_true(checkpoint_write(
        out, &(checkpoint){"maker", .output.stats = "", .state = "state", .state_size = 5}));
    fclose(out);
    assert_memory_equal(bytes, "tela checkpoint\0\2\0\0\0maker", 26);
    assert_int_equal(status_of(bytes, size), CHECKPOINT_OK);
    for (size_t i = 0; i < size; i++) {
        assert_int_equal(status_of(bytes, i), CHECKPOINT_DAMAGED);
        bytes[i] ^= 4;
        assert_int_equal(status_of(bytes, size), CHECKPOINT_DAMAGED);
        bytes[i] ^= 4;
    }

    bytes[16] = 3;
    const uint64_t sum = checksum_add(CHECKSUM_START, bytes, size - 8);
    for (size_t k = 0; k < 8; k++)
        bytes[size - 8 + k] = (char)(sum >> 8 * k);
    assert_int_equal(status_of(bytes, size), CHECKPOINT_TOO_NEW);
    free(bytes);
}

// The ball and the pin stand still until frame 12, and the wind until frame 15.
#define DIRECTED                                                                                   \
    "time: {frames: 20}\nair: {wind: {keys: [{time: 0.5, value: [0, 0, 0]}]}}\n"                   \
    "cloths: [{grid: {size: 0.4, particles: 6}, translate: [0, 0.09, 0],\n"                        \
    "          pins: [{vertices: [0], keys: [{time: 0}, {time: 0.4}]}]}]\n"                        \
    "colliders: [{sphere: {radius: 0.08}, keys: [{time: 0}]}]\n"
#define REDIRECTED                                                                                 \
    "--set 'colliders.0.keys=[{time: 0}, {time: 0.4}, {time: 1, translate: [0.2, 0, 0]}]' "        \
    "--set 'cloths.0.pins.0.keys.2={time: 1, translate: [0, 0.2, 0], ease: smooth}' "              \
    "--set 'air.wind.keys.1={time: 0.6, value: [3, 0, 0]}' --set cloths.0.pins.0.release=0.6 "

TEST(a_change_that_acts_only_after_the_checkpoint_is_accepted)
{
    save_text("s.yaml", DIRECTED);
    expect(0, RUN REDIRECTED "-o whole && " RUN "-o out --frames 12 && " RUN "-o late --frames 13");
    expect(0, RUN REDIRECTED "-o out --resume");
    assert_same_results("out", "whole");
    assert_contains(expect(2, RUN REDIRECTED "-o late --resume").err, "keys.2.time was not set");
    expect(2, RUN "-o late --resume --set colliders.0.keys=null");
    expect(0, "tela run s.yaml -o bare --frames 12 --set colliders.0.keys=null && "
              "tela run s.yaml -o bare --resume " REDIRECTED);
}

#define LATER_KEYS(first)                                                                          \
    "--set 'air.wind={keys: [{time: 0.2, value: [" first                                           \
    ", 0, 0]}, {time: 1, value: [5, 0, 0]}]}' "                                                    \
    "--set 'gravity={keys: [{time: 0.2, value: [0, -9.81, 0]}, {time: 1, value: [0, -20, 0]}]}' "

TEST(a_constant_may_become_keys_that_start_from_it)
{
    save_text("s.yaml",
              "time: {frames: 12}\nair: {wind: [1, 0, 0]}\n"
              "cloths: [{grid: {size: 0.4, particles: 4}, pins: [{vertices: [0, 3]}]}]\n");
    expect(0, RUN LATER_KEYS("1") "-o whole && " RUN "-o out --frames 5");
    assert_contains(expect(2, RUN LATER_KEYS("2") "-o out --resume").err, "air.wind");
    expect(0, RUN LATER_KEYS("1") "-o out --resume");
    assert_same_results("out", "whole");
}

TEST(a_cut_may_be_added_after_the_checkpoint)
{
    save_text("s.yaml",
              "time: {frames: 9}\ncloths: [{grid: {size: 0.4, particles: 5}, pins: [{\n"
              "  vertices: [0, 4], keys: [{time: 0}, {time: 0.2, translate: [0, 0, 0.1]},\n"
              "  {time: 0.2333, translate: [0, 0, 100]}]}]}]\n");
    expect(0, RUN "-o whole --set 'time.cuts=[0.23]' && " RUN "-o out --frames 6");
    assert_contains(expect(2, RUN "-o out --resume --set 'time.cuts=[0.21]'").err, "time.cuts.0");
    assert_contains(expect(1, RUN "-o out --resume").err, "add 0.233333333 to time.cuts");
    assert_contains(expect(0, RUN "-o out --resume --set 'time.cuts=[0.23]'").out, "after frame 6");
    assert_same_results("out", "whole");
}

TEST(a_run_goes_back_to_a_kept_checkpoint_or_to_its_start)
{
    save_text("s.yaml", DIRECTED);
    expect(0, RUN REDIRECTED "-o whole && " RUN OFTEN "-o often && " RUN "-o once");
    assert_string_equal(expect(0, "ls often/checkpoint_0* | wc -l").out, "8\n");
    expect(2, RUN REDIRECTED "-o often --resume --from 19");
    expect(2, RUN "-o once --resume --from 5 --set cloths.0.material=silk");
    assert_contains(expect(2, RUN "-o once --from 5").err, "add --resume");
    assert_contains(expect(0, RUN REDIRECTED "-o often --resume --from 12").out,
                    "Resuming after frame 1");
    assert_contains(expect(0, RUN REDIRECTED "-o once --resume --from 12").out,
                    "Resuming before frame 0");
    assert_same_results("often", "whole");
    assert_same_results("once", "whole");
    expect(0, RUN REDIRECTED "-o often --resume --from 4 --frames 6 && ! ls often/*_0001*");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(runs_that_are_killed_at_random_end_with_the_same_bytes),
        SANDBOXED(ctrl_c_finishes_the_files_and_no_other_run_gets_in_meanwhile),
        SANDBOXED(a_hang_up_or_a_closed_pipe_finishes_the_files_too),
        SANDBOXED(a_run_that_is_short_of_disk_goes_on_when_there_is_more),
        SANDBOXED(a_finished_run_is_extended_and_damage_sends_it_back_a_checkpoint),
        SANDBOXED(a_run_that_cannot_be_resumed_is_left_as_it_is),
        cmocka_unit_test(any_damage_is_noticed_and_a_later_version_is_not_taken_for_it),
        SANDBOXED(a_change_that_acts_only_after_the_checkpoint_is_accepted),
        SANDBOXED(a_constant_may_become_keys_that_start_from_it),
        SANDBOXED(a_cut_may_be_added_after_the_checkpoint),
        SANDBOXED(a_run_goes_back_to_a_kept_checkpoint_or_to_its_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
