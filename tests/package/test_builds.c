// Builds with tools that are too old, and the bundle for a GPU host.
#include "tests/cli/program.h"

#include <stdlib.h>

#define CONFIGURE "cmake -S \"$TELA_SOURCE\" -B b -DTELA_TESTS=OFF "

TEST(an_old_sdl_leaves_the_viewer_out)
{
    save_text("sdl2.pc", "Name: sdl2\nDescription: old\nVersion: 2.0.20\n");
    assert_contains(expect(0, "PKG_CONFIG_PATH=$PWD " CONFIGURE "-DTELA_CUDA=OFF").out,
                    "leaving out the viewer and PNG frames, which need pkg-config, SDL 2.0.22");
    expect(1, "grep render/ b/compile_commands.json");
}

TEST(an_old_nvcc_leaves_cuda_out)
{
    need("nvcc", "command -v nvcc");
    save_text("nvcc", "#!/bin/sh\ncase $* in *sm_90*) echo \"nvcc fatal   : Unsupported gpu "
                      "architecture 'sm_90'\" >&2; exit 1;; esac\nexec nvcc \"$@\"\n");
    const char *said =
        expect(0, "chmod +x nvcc && " CONFIGURE "-DCUDAToolkit_NVCC_EXECUTABLE=$PWD/nvcc "
                  "-DCUDAToolkit_BIN_DIR=$(dirname $(realpath $(command -v nvcc)))")
            .out;
    assert_contains(said, "cannot compile for sm_90 (nvcc fatal   : Unsupported gpu architecture");
    expect(1, "grep accel/cuda/ b/compile_commands.json");
}

TEST(the_bundle_needs_only_glibc)
{
    expect(0, "cp -r \"$TELA_FOLDER/bundle\" moved");
    assert_string_equal(expect(0, "env -i ldd moved/tela moved/test_solver_backends | "
                                  "awk '/=>/ && $3 !~ /moved.lib/ { print $1 }' | sort -u")
                            .out,
                        "libc.so.6\nlibm.so.6\n");
    expect(0, "env -i moved/tela run skirt --frames 0 --set time.sew=0 --set time.settle=0 -o out");
}

// The scenes are made tiny, the checks do nothing, and each time limit is noted.
TEST(measure_times_first_and_gives_every_step_a_limit)
{
    need("CUDA in the build", "test -e \"$TELA_FOLDER/tests/test_driver\"");
    expect(0, "mkdir bin && cp \"$TELA_FOLDER/bundle/measure\" bin");
    save_text("bin/tela", "#!/bin/sh\ncase $1 in\n"
                          "bench) set -- \"$@\" --particles 64 --samples 1 --threads 1;;\n"
                          "run) set -- run hang --set cloths.0.grid.particles=4 --frames 2 "
                          "$(echo \"$@\" | grep -oE -e '(--backend|-o) [^ ]*');;\n"
                          "esac\nexec \"$BUNDLE/tela\" \"$@\"\n");
    save_text("bin/test_solver_backends", "#!/bin/sh\n");
    expect(0, "cp bin/test_solver_backends bin/test_physics_a && "
              "cp bin/test_solver_backends bin/test_contact_b");
    save_text("bin/compute-sanitizer", "#!/bin/sh\ntest $2 != synccheck\n");
    save_text("bin/timeout", "#!/bin/sh\necho $3 >>limits; shift 3; exec \"$@\"\n");
    const char *summary =
        expect(1, "chmod +x bin/* && env -i PATH=$PWD/bin:/usr/bin:/bin "
                  "OCL_ICD_VENDORS=$PWD/bin BUNDLE=\"$TELA_FOLDER/bundle\" "
                  "LD_LIBRARY_PATH=\"$TELA_FOLDER/tests/test_driver\" bin/measure out")
            .out;
    assert_contains(summary, "opencl: FAILED, as it has no device");
    assert_contains(summary, "ms a frame of sphere at 283 (aim <= 33): not judged");
    assert_contains(summary, "contact_b-cuda: done");
    assert_contains(summary, "synccheck: FAILED");
    assert_contains(summary, "racecheck: done");
    expect(0, "test $(wc -l <limits) -ge $(ls out/logs | wc -l) && "
              "test $(sort -n limits | tail -n 1) -lt 540");
    assert_string_equal(expect(0, "grep == out/summary.txt").out,
                        "== Devices\n== Kernels\n== Scenes\n== Checks\n== Sanitizers\n");
    assert_contains(load_text("out/kernels.csv"), "\nhybrid_product,64,single,cuda,");
    assert_contains(load_text("out/scenes.csv"), "\nlayers,cuda,16,2,");
    assert_contains(load_text("out/scenes.csv"), "\nsphere-512-by-phase,cuda,16,2,");
}

TEST(a_subdivided_mesh_keeps_its_groups_and_its_edges_joined)
{
    save_text("coarse.obj", "v 0 0 0\nv 2 0 0\nv 0 0 2\nv 2 0 2\nvt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\n"
                            "g a\nf 1/1 3/3 2/2\ng b\nf 2/2 3/3 4/4\n");
    const char *fine = expect(0, "\"$TELA_FOLDER/bundle/subdivide\" coarse.obj | tee fine.obj").out;
    assert_contains(fine, "g a\nv 0 0 1\nvt 0 0.5\nv 1 0 1\nvt 0.5 0.5\n");
    assert_contains(fine, "f 2/2 6/6 9/9\n");
    assert_string_equal(expect(0, "grep -c '^v ' fine.obj; grep -c ^f fine.obj").out, "9\n8\n");
}

int main(void)
{
    setenv("TELA_SOURCE", TELA_SOURCE, 1);
    const struct CMUnitTest tests[] = {
        SANDBOXED(an_old_sdl_leaves_the_viewer_out),
        SANDBOXED(an_old_nvcc_leaves_cuda_out),
        SANDBOXED(the_bundle_needs_only_glibc),
        SANDBOXED(measure_times_first_and_gives_every_step_a_limit),
        SANDBOXED(a_subdivided_mesh_keeps_its_groups_and_its_edges_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
