// Back ends and devices, from the command line. ctest provides two PoCL devices and the CUDA test
// driver; see tests/accel/devices.cmake.
#include "tests/cli/program.h"

#include <stdio.h>
#include <string.h>

#define SHEET "tela run hang -q --frames 2 --set 'cloths.0.grid.particles=[24,24]' "
#define SUITE "\"$TELA_FOLDER/tests/test_solver_backends\" "
#define FAULTY "LD_PRELOAD=\"$TELA_FOLDER/tests/libopencl_faults.so\" "
#define NO_DOUBLE FAULTY "TELA_TEST_OPENCL_NO_DOUBLE=1 "
#define NO_DRIVERS "mkdir -p none && OCL_ICD_VENDORS=none TELA_TEST_CUDA_DEVICES=0 "

static void need_pocl(void)
{
    need("two PoCL devices", "test \"$(tela devices | grep -c pthread)\" = 2");
}

static void need_test_driver(void)
{
    need("the CUDA test driver", "tela devices | grep 'test driver 1'");
}

TEST(devices_lists_every_back_end_with_its_reasons)
{
    const char *text = expect(0, NO_DRIVERS "tela devices").out;
    assert_contains(text, "openmp\n  0  CPU (");
    assert_contains(text, "opencl\n  unusable: ");
    assert_contains(text, "cuda\n  unusable: ");
    const char *json = expect(0, NO_DRIVERS "tela devices --json").out;
    assert_contains(json, "{\"name\": \"openmp\", \"unusable\": null, \"devices\": [\n");
    assert_contains(json, "{\"name\": \"opencl\", \"unusable\": \"no");
}

TEST(a_named_back_end_never_falls_back)
{
    assert_contains(expect(1, NO_DRIVERS SHEET "--backend opencl -o out").err,
                    "the opencl back end is unusable: ");
    assert_contains(expect(1, NO_DRIVERS SHEET "--backend cuda -o out").err,
                    "the cuda back end is unusable: ");
    assert_contains(expect(1, SHEET "--backend openmp --devices 1 -o out").err, "no device 1");
    assert_false(exists("out"));
}

TEST(bad_lists_of_devices_are_refused)
{
    assert_contains(expect(2, SHEET "--devices 0 -o out").err, "name the back end");
    assert_contains(expect(2, SHEET "--backend openmp --devices 0,0 -o out").err, "twice");
    assert_contains(expect(2, SHEET "--backend openmp --devices 0, -o out").err, "such as 0,1");
    assert_contains(expect(2, SHEET "--backend openmp --devices 32 -o out").err, "such as 0,1");
}

TEST(a_small_scene_loads_no_driver)
{
    const char *loaded = expect(0, "LD_DEBUG=files " SHEET "-o out").err;
    assert_contains(loaded, "libc.so");
    assert_null(strstr(loaded, "libcuda"));
    assert_null(strstr(loaded, "libpocl"));
}

TEST(a_large_scene_stays_on_the_threads_without_a_gpu)
{
    skip_if_quick();
    need_pocl();
    const char *loaded = expect(0, "LD_DEBUG=files tela run hang -q --frames 0 --format none "
                                   "--set 'cloths.0.grid.particles=[256,256]' -o out")
                             .err;
    assert_contains(loaded, "libpocl");
    assert_contains(load_text("out/run.json"), "\"backend\": \"openmp\"");
}

// ---- OpenCL ------------------------------------------------------------------------------------

TEST(opencl_keeps_its_program_and_survives_a_damaged_one)
{
    skip_if_quick();
    need_pocl();
#define CACHED "XDG_CACHE_HOME=$PWD/cache " SHEET "--backend opencl --offload solve "
    expect(0, CACHED "-o first && ls -i cache/tela >before && test -s before");
    expect(0, CACHED "--devices 0,1 -o second && ls -i cache/tela | cmp - before");
    expect(0, "cmp first/frame_00002.obj second/frame_00002.obj");
    assert_contains(load_text("second/run.json"), "\", \"pthread");
    assert_contains(load_text("second/run.json"), "\"setup_s\": ");

    expect(0, "truncate -s 1000 cache/tela/* && " CACHED "-o third");
    expect(0, "cmp first/frame_00002.obj third/frame_00002.obj");
    expect(0, "test \"$(cat cache/tela/* | wc -c)\" -gt 1000");
}

TEST(opencl_runs_on_a_device_without_doubles_in_groups_of_eight)
{
    skip_if_quick();
    need_pocl();
    const char *log = expect(0, NO_DOUBLE "POCL_MAX_WORK_GROUP_SIZE=8 " SUITE "'opencl-*'").out;
    assert_contains(log, "OK ] opencl-several-single/repeats_give_the_same_bytes");
    assert_contains(log, "SKIPPED ] opencl-one-double/kernels_agree");
    const char *message =
        expect(1, NO_DOUBLE SHEET "--backend opencl --precision double -o out").err;
    assert_contains(message, "pthread");
    assert_contains(message, "has no double precision");
    expect(0, NO_DOUBLE SHEET "--backend opencl --set 'cloths.0.material={stretch: 1e7}' -o stiff");
    assert_contains(load_text("stiff/run.json"), "\"precision\": \"single\"");
    assert_contains(load_text("stiff/run.json"), "\"evaluation\": \"host\"");
}

TEST(a_failing_opencl_device_ends_the_run)
{
    skip_if_quick();
    need_pocl();
    assert_contains(expect(1, FAULTY "TELA_TEST_OPENCL_FAIL_AFTER=100 " SHEET
                                     "--backend opencl --devices 0,1 -o out")
                        .err,
                    "the device failed while starting a kernel (OpenCL error -5)");
    assert_true(exists("out/frame_00000.obj"));
    assert_contains(
        expect(1, FAULTY "TELA_TEST_OPENCL_MEMORY=10000 " SHEET "--backend opencl -o small").err,
        "the device is out of memory");
}

// Oclgrind exits with 0 whatever it finds.
TEST(opencl_kernels_have_no_races)
{
    skip_if_quick();
    need_pocl();
    need("oclgrind", "command -v oclgrind");
    const char *const cases[] = {"kernels_agree", "touching_pieces_are_solved_together"};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char command[256];
        snprintf(command, sizeof command,
                 "oclgrind --data-races --uniform-writes --check-api --log races " SUITE
                 "opencl-one-single/%s",
                 cases[k]);
        assert_contains(expect(0, command).out, "OK ] opencl-one-single/");
        assert_string_equal(load_text("races"), "");
    }
}

// ---- CUDA --------------------------------------------------------------------------------------

TEST(the_test_driver_is_not_called_a_gpu)
{
    need_test_driver();
    assert_contains(expect(0, "tela devices --json").out,
                    "\"test driver 0 (not a GPU)\", \"kind\": \"software model\"");
}

TEST(cuda_kernels_agree_with_a_thread_for_each_row)
{
    need_test_driver();
    assert_contains(expect(0, "TELA_TEST_CUDA_THREADS=256 " SUITE "'cuda-*/kernels_agree'").out,
                    "OK ] cuda-several-double/kernels_agree");
}

TEST(the_number_of_cuda_devices_changes_no_byte_of_a_solve)
{
    need_test_driver();
    expect(0, SHEET "--backend cuda --devices 0 --offload solve -o one && " SHEET
                    "--backend cuda --devices 0,2 -o two");
    expect(0, "cmp one/frame_00002.obj two/frame_00002.obj");
    assert_contains(load_text("two/run.json"),
                    "[\"test driver 0 (not a GPU)\", \"test driver 2 (not a GPU)\"]");
}

TEST(waiting_for_each_phase_changes_no_byte)
{
    need_test_driver();
#define DRAPE "tela run sphere -q --set cloths.0.grid.particles=10 --frames 12 --backend cuda "
    expect(0, DRAPE "-o queued && TELA_WAIT_FOR_PHASES=1 " DRAPE "-o waited");
    expect(0, "cmp queued/frame_00012.obj waited/frame_00012.obj");
    expect(0, "test $(grep host_waits waited/run.json | tr -dc 0-9) -gt "
              "$(grep host_waits queued/run.json | tr -dc 0-9)");
}

static void check_phases(const char *command, const char *solve, const char *the_rest)
{
    char phases[128];
    snprintf(phases, sizeof phases,
             "{\"evaluation\": \"%s\", \"solve\": \"%s\", \"contact\": \"%s\", \"dlod\": \"host\"}",
             the_rest, solve, the_rest);
    expect(0, command);
    assert_contains(load_text("out/run.json"), phases);
}

TEST(a_run_says_where_each_phase_ran)
{
    need_test_driver();
#define PLACED SHEET "--frames 0 --overwrite -o out --backend "
    check_phases(PLACED "openmp", "host", "host");
    check_phases(PLACED "spe", "device", "host");
    check_phases(PLACED "cuda --devices 0,1", "device", "host");
    check_phases(PLACED "cuda --offload solve", "device", "host");
    check_phases(PLACED "cuda", "device", "device");
    assert_contains(expect(0, SHEET "--backend cuda --offload solve --resume -o out").err,
                    "the frames to come may differ");
    assert_contains(expect(2, PLACED "cuda --offload slove").err, "did you mean 'solve'?");
}

TEST(ranks_on_one_machine_take_a_device_each)
{
    need_test_driver();
    need_mpi();
    expect(0, MPIRUN "tela sweep hang --set cloths.0.grid.particles=8 --frames 1 --backend cuda "
                     "--vary air.drag=1,2,3,4,5,6 -o out");
    expect(0, "test $(grep -h '\"devices' out/*/run.json | sort -u | wc -l) -gt 1");
    expect(0, SHEET "--backend cuda --devices 0,2 --local-rank 3 -o fourth");
    assert_contains(load_text("fourth/run.json"), "[\"test driver 2 (not a GPU)\"]");
}

TEST(a_failing_device_ends_the_run_and_leaves_the_frames)
{
    need_test_driver();
#define LONG_RUN "tela run hang -q --set 'cloths.0.grid.particles=[8,8]' --backend cuda "
    const char *message =
        expect(1, "TELA_TEST_CUDA_FAIL_AFTER=5000 " LONG_RUN "--frames 9999 -o out").err;
    assert_contains(message, "(not a GPU): the device failed (CUDA_ERROR_LAUNCH_FAILED");
    assert_contains(message, "the frames before it are kept in out");
    assert_contains(load_text("out/run.json"), "CUDA_ERROR_LAUNCH_FAILED");
    assert_true(exists("out/frame_00001.obj"));
    expect(0, LONG_RUN "--frames $(($(ls out/*.obj | wc -l) - 1)) -o whole && "
                       "diff -x 'checkpoint*' -x run.json -x stats.csv out whole");
}

TEST(a_device_without_the_memory_says_so)
{
    need_test_driver();
    assert_contains(
        expect(1, "TELA_TEST_CUDA_MEMORY=100000 " SHEET "--backend cuda --devices 0,1 -o out").err,
        "the device is out of memory");
    assert_contains(expect(1, "TELA_TEST_CUDA_MEMORY=1000000 " SHEET "--backend cuda -o out").err,
                    "the device is out of memory");
    assert_false(exists("out"));
}

// ---- The automatic choice ----------------------------------------------------------------------

// Of the least size for a GPU, with one step of a few iterations.
#define LARGE                                                                                      \
    "TELA_TEST_CUDA_THREADS=1 TELA_TEST_CUDA_MEMORY=400000000 TELA_TEST_CUDA_AS_GPU=1 "            \
    "OCL_ICD_VENDORS=. tela run hang -q "                                                          \
    "--format ply --overwrite "                                                                    \
    "--set cloths.0.grid.particles=256 --set 'time={fps: 100000, frames: 0}' "

static void check_choice(const char *command, const char *device, const char *notice)
{
    const char *message = expect(0, command).err;
    assert_contains(load_text("out/run.json"), device);
    assert_contains(message, notice);
    assert_string_equal(*notice ? strchr(message, '\n') + 1 : message, "");
}

TEST(auto_takes_the_fastest_gpu_and_gives_its_bytes)
{
    skip_if_quick();
    need_test_driver();
    check_choice(LARGE "--frames 1 -o out", "test driver 2", "");
    expect(0, LARGE "--frames 1 --backend cuda -o named && cmp out/frame_00001.ply "
                    "named/frame_00001.ply");
}

TEST(auto_goes_on_whatever_is_wrong_with_the_gpu)
{
    skip_if_quick();
    need_test_driver();
    check_choice("TELA_TEST_CUDA_BUSY=4 " LARGE "-o out", "test driver 1",
                 "having passed over cuda: test driver 2 (not a GPU): the device failed "
                 "(CUDA_ERROR_DEVICE_UNAVAILABLE");
    check_choice("TELA_TEST_CUDA_BUSY=7 " LARGE "--frames 1 -o out", "openmp", "using CPU (");
    check_choice("TELA_TEST_CUDA_TAKEN=200000000 " LARGE "-o out", "openmp", "out of memory");
    check_choice("TELA_TEST_CUDA_FAIL_AFTER=3 " LARGE "-o out", "openmp", "LAUNCH_FAILED");
    check_choice("TELA_TEST_CUDA_WRONG=1 " LARGE "-o out", "openmp", "a wrong answer");
}

TEST(under_auto_a_rank_opens_only_its_own_gpu)
{
    skip_if_quick();
    need_test_driver();
    check_choice("TELA_TEST_CUDA_BUSY=6 " LARGE "--local-rank 3 -o out", "test driver 0", "");
    check_choice("TELA_TEST_CUDA_BUSY=2 " LARGE "--local-rank 1 -o out", "openmp", "UNAVAILABLE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(devices_lists_every_back_end_with_its_reasons),
        SANDBOXED(a_named_back_end_never_falls_back),
        SANDBOXED(bad_lists_of_devices_are_refused),
        SANDBOXED(a_small_scene_loads_no_driver),
        SANDBOXED(a_large_scene_stays_on_the_threads_without_a_gpu),
        SANDBOXED(opencl_keeps_its_program_and_survives_a_damaged_one),
        SANDBOXED(opencl_runs_on_a_device_without_doubles_in_groups_of_eight),
        SANDBOXED(a_failing_opencl_device_ends_the_run),
        SANDBOXED(opencl_kernels_have_no_races),
        SANDBOXED(the_test_driver_is_not_called_a_gpu),
        SANDBOXED(cuda_kernels_agree_with_a_thread_for_each_row),
        SANDBOXED(the_number_of_cuda_devices_changes_no_byte_of_a_solve),
        SANDBOXED(waiting_for_each_phase_changes_no_byte),
        SANDBOXED(a_run_says_where_each_phase_ran),
        SANDBOXED(ranks_on_one_machine_take_a_device_each),
        SANDBOXED(a_failing_device_ends_the_run_and_leaves_the_frames),
        SANDBOXED(a_device_without_the_memory_says_so),
        SANDBOXED(auto_takes_the_fastest_gpu_and_gives_its_bytes),
        SANDBOXED(auto_goes_on_whatever_is_wrong_with_the_gpu),
        SANDBOXED(under_auto_a_rank_opens_only_its_own_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
