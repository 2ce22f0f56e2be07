// The whole step on one device: what crosses the bus, and the same bytes however it is run. ctest
// provides the CUDA test driver; see tests/accel/devices.cmake.
#include "tests/app/loading.h"

#include <stdlib.h>
#include <string.h>

#define ON_CUDA "solver.backend=cuda"

static void need_test_driver(const char *threads)
{
    if (!getenv("TELA_TEST_CUDA_DEVICES"))
        skip();
    setenv("TELA_TEST_CUDA_THREADS", threads, true);
}

static void advance_to(const scene_desc *s, tela_sim *sim, uint32_t frame)
{
    for (tela_frame_stats stats = advance_scene(s, sim); stats.frame < frame;)
        stats = advance_scene(s, sim);
}

static tela_checkpoint save(tela_sim *sim)
{
    tela_checkpoint saved = TELA_SIZED(saved);
    assert_int_equal(tela_save(sim, &saved), TELA_OK);
    return saved;
}

static tela_sim *resume(const scene_desc *s, tela_checkpoint saved)
{
    tela_sim *sim = start(s);
    assert_int_equal(tela_restore(sim, saved.bytes, saved.byte_count), TELA_OK);
    return sim;
}

// ---- Traffic -----------------------------------------------------------------------------------

typedef struct usage {
    double bytes;    // a particle and step
    double waits;    // a step
    double launches; // a frame
} usage;

static tela_traffic traffic_of(tela_sim *sim)
{
    tela_traffic traffic = TELA_SIZED(traffic);
    assert_int_equal(tela_get_traffic(sim, &traffic), TELA_OK);
    return traffic;
}

// A deforming collider's own frames do not count.
static usage measure(const scene_desc *s, tela_sim *sim, tela_traffic before, uint32_t frames)
{
    double steps = 0, particles = 0, excused = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        const tela_frame_stats stats = advance_scene(s, sim);
        assert_int_equal(stats.crossings, 0);
        steps += stats.steps;
        particles = stats.particles;
        for (size_t k = 0; k < s->collider_count; k++)
            excused +=
                s->colliders[k].cache.path ? 12.0 * s->colliders[k].def.mesh.vertex_count : 0;
    }
    const tela_traffic after = traffic_of(sim);
    const usage u = {((double)(after.bytes - before.bytes) - excused) / steps / particles,
                     (double)(after.host_waits - before.host_waits) / steps,
                     (double)(after.launches - before.launches) / frames};
    print_message("%.1f bytes, %.1f waits, %.0f launches\n", u.bytes, u.waits, u.launches);
    return u;
}

TEST(a_drape_takes_few_bytes_waits_and_launches)
{
    skip_if_quick();
    need_test_driver("1");
    scene_desc s = load_file("sphere", (const char *[]){ON_CUDA, NULL});
    tela_sim *sim = start(&s);
    const usage u = measure(&s, sim, (tela_traffic){0}, s.frames);
    assert_between(u.bytes, 6, 20);
    assert_between(u.waits, 2, 15);
    assert_between(u.launches, 100, 2000);
    tela_destroy(sim);
    scene_free(&s);
}

// The test driver is slow, so the CPU takes a longer scene up to its busiest frames.
static double bytes_from(const char *name, uint32_t first, uint32_t frames)
{
    scene_desc cpu = load_file(name, NULL), s = load_file(name, (const char *[]){ON_CUDA, NULL});
    tela_sim *lead = start(&cpu);
    advance_to(&cpu, lead, first);
    tela_sim *sim = resume(&s, save(lead));
    const double bytes = measure(&s, sim, traffic_of(sim), frames).bytes;
    tela_destroy(sim);
    tela_destroy(lead);
    scene_free(&s);
    scene_free(&cpu);
    return bytes;
}

TEST(layers_that_land_take_few_bytes)
{
    skip_if_quick();
    need_test_driver("1");
    assert_between(bytes_from("layers", 1, 12), 2, 20);
}

TEST(a_walk_takes_few_bytes)
{
    skip_if_quick();
    need_test_driver("1");
    assert_between(bytes_from("walk", 6, 12), 2, 20);
}

TEST(a_large_pin_that_moves_takes_few_bytes)
{
    need_test_driver("1");
    scene_desc s = load_file(
        "hang", (const char *[]){ON_CUDA, "cloths.0.grid.particles=40",
                                 "cloths.0.pins=[{box: {min: [-9, -9, -9], max: [9, 9, 0]}, keys: "
                                 "[{time: 0}, {time: 1, rotate: [0, 40, 0]}]}]",
                                 NULL});
    tela_sim *sim = start(&s);
    advance_scene(&s, sim);
    assert_between(measure(&s, sim, traffic_of(sim), 2).bytes, 2, 20);
    tela_destroy(sim);
    scene_free(&s);
}

// ---- Repeating ---------------------------------------------------------------------------------

static void assert_same_state(tela_sim *sim, tela_sim *other)
{
    const tela_checkpoint a = save(sim), b = save(other);
    assert_int_equal(a.byte_count, b.byte_count);
    assert_memory_equal(a.bytes, b.bytes, a.byte_count);
}

// A device's lists start empty, so one that resumes at every frame has each of them overflow.
static void check_repeats(const char *name, const char *const *assignments, uint32_t frames)
{
    need_test_driver("1");
    scene_desc s = load_file(name, assignments);
    tela_sim *whole = start(&s), *broken = start(&s);
    for (uint32_t frame = 0; frame < frames; frame++)
        advance_scene(&s, whole);
    for (uint32_t frame = 0; frame < frames; frame++) {
        const tela_checkpoint saved = save(broken);
        need_test_driver((const char *[]){"3", "32", "7", "256"}[frame % 4]);
        tela_sim *next = resume(&s, saved);
        tela_destroy(broken);
        advance_scene(&s, broken = next);
    }
    assert_same_state(whole, broken);
    tela_destroy(whole);
    tela_destroy(broken);
    scene_free(&s);
}

TEST(neither_resuming_nor_the_size_of_a_group_changes_a_byte_of_any_pass)
{
    check_repeats(EVERY_PASS "/troubled.yaml", (const char *[]){ON_CUDA, NULL}, 4);
    check_repeats(EVERY_PASS "/resting.yaml", (const char *[]){ON_CUDA, NULL}, 4);
}

TEST(nor_of_a_drape_of_several_chunks)
{
    skip_if_quick();
    check_repeats("sphere", (const char *[]){ON_CUDA, "cloths.0.grid.particles=20", NULL}, 11);
}

// PoCL names its devices for their drivers. Others fuse operations, and so round differently.
static void need_only_pocl(void)
{
    tela_sim *sim = tela_create();
    tela_device_info info = TELA_SIZED(info);
    uint32_t count = 0;
    const bool found = tela_find_devices(sim, TELA_BACKEND_OPENCL, &count) == TELA_OK &&
                       count == 1 && tela_get_device(sim, 0, &info) == TELA_OK &&
                       (!strncmp(info.name, "pthread-", 8) || !strncmp(info.name, "cpu-", 4));
    tela_destroy(sim);
    if (!found)
        skip();
}

// Their compilers share nothing, so this finds what either has made wrongly of a kernel.
TEST(pocl_and_the_test_driver_agree_to_the_byte)
{
    skip_if_quick();
    need_test_driver("1");
    need_only_pocl();
    const char *const grid = "cloths.0.grid.particles=36";
    scene_desc s = load_file("sphere", (const char *[]){ON_CUDA, grid, NULL});
    scene_desc other = load_file("sphere", (const char *[]){"solver.backend=opencl", grid, NULL});
    tela_sim *sim = start(&s), *pocl = start(&other);
    advance_to(&s, sim, 14);
    advance_to(&other, pocl, 14);
    assert_same_state(sim, pocl);
    tela_destroy(sim);
    tela_destroy(pocl);
    scene_free(&s);
    scene_free(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drape_takes_few_bytes_waits_and_launches),
        cmocka_unit_test(layers_that_land_take_few_bytes),
        cmocka_unit_test(a_walk_takes_few_bytes),
        cmocka_unit_test(a_large_pin_that_moves_takes_few_bytes),
        cmocka_unit_test(neither_resuming_nor_the_size_of_a_group_changes_a_byte_of_any_pass),
        cmocka_unit_test(nor_of_a_drape_of_several_chunks),
        cmocka_unit_test(pocl_and_the_test_driver_agree_to_the_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
