// The rules that choose devices and share the work among them, on devices that are made up.
#include "accel/choice.h"
#include "accel/offload/crew.h"
#include "tests/support/check.h"

enum { MILLION = 1000000 };

static device_info device_of(device_kind kind, uint64_t weight)
{
    return (device_info){.kind = kind, .has_double = true, .memory = 8ULL << 30, .weight = weight};
}

TEST(a_large_problem_takes_the_fastest_gpu)
{
    const device_list found = {
        3, {device_of(DEVICE_CPU, 900), device_of(DEVICE_GPU, 1), device_of(DEVICE_GPU, 2)}};
    assert_int_equal(worthwhile_device(&found, MILLION, false), 1 << 2);
    assert_int_equal(worthwhile_device(&found, LEAST_GPU_PARTICLES - 1, false), 0);
}

TEST(nothing_but_a_gpu_with_its_own_memory_is_preferred_to_threads)
{
    const device_list found = {4,
                               {device_of(DEVICE_CPU, 1), device_of(DEVICE_MODEL, 1),
                                device_of(DEVICE_INTEGRATED_GPU, 1),
                                device_of(DEVICE_ACCELERATOR, 1)}};
    assert_int_equal(worthwhile_device(&found, MILLION, false), 0);
}

TEST(a_gpu_that_cannot_do_the_job_is_passed_over)
{
    device_list found = {2, {device_of(DEVICE_GPU, 2), device_of(DEVICE_GPU, 1)}};
    found.items[0].has_double = false;
    assert_int_equal(worthwhile_device(&found, MILLION, false), 1 << 0);
    assert_int_equal(worthwhile_device(&found, MILLION, true), 1 << 1);
    assert_int_equal(worthwhile_device(&found, 20 * MILLION, false), 0);
    refuse(&found.items[1].unusable, "too old");
    assert_int_equal(worthwhile_device(&found, MILLION, true), 0);
}

static void check_deal(uint64_t first_weight, uint64_t other_weight, uint32_t chunks,
                       const uint32_t expected[3])
{
    const device_list devices = {3,
                                 {device_of(DEVICE_GPU, first_weight),
                                  device_of(DEVICE_GPU, other_weight),
                                  device_of(DEVICE_GPU, other_weight)}};
    uint32_t ends[3];
    deal_chunks(&devices, chunks, ends);
    assert_memory_equal(ends, expected, sizeof ends);
}

TEST(chunks_are_dealt_by_weight)
{
    check_deal(3, 1, 100, (uint32_t[]){60, 80, 100});
    check_deal(1, 1, 1, (uint32_t[]){0, 1, 1});
    check_deal(0, 0, 9, (uint32_t[]){3, 6, 9});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_problem_takes_the_fastest_gpu),
        cmocka_unit_test(nothing_but_a_gpu_with_its_own_memory_is_preferred_to_threads),
        cmocka_unit_test(a_gpu_that_cannot_do_the_job_is_passed_over),
        cmocka_unit_test(chunks_are_dealt_by_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
