// What moves between host and devices, counted on the CUDA test driver.
#include "solver/mpcg.h"
#include "tests/solver/problem.h"
#include "tests/support/check.h"

#include <stdlib.h>

enum { PARTICLES = 16 * CHUNK };

typedef struct rig {
    team *threads;
    problem problem;
    linear_system system;
} rig;

static void rig_open_with(rig *r, uint32_t devices, uint32_t particles)
{
    device_list found;
    error_text why = {0};
    if (!backend_list(BACKEND_CUDA, &found, &why) || found.count < 2 ||
        found.items[0].kind != DEVICE_MODEL) {
        print_message("skipped: this needs the CUDA test driver, as ctest provides it\n");
        skip();
    }
    r->threads = team_create(1);
    r->problem = problem_make(particles, 1);
    assert_true(
        system_open(&r->system, &(worker_config){BACKEND_CUDA, devices, .threads = r->threads}));
    problem_load(&r->problem, &r->system);
}

static void rig_open(rig *r, uint32_t devices)
{
    rig_open_with(r, devices, PARTICLES);
}

static void rig_close(rig *r)
{
    system_close(&r->system);
    problem_free(&r->problem);
    team_destroy(r->threads);
}

static worker_traffic traffic_with(rig *r, uint32_t iterations, precond_id id)
{
    const worker_traffic before = master_traffic(r->system.workers);
    const mpcg_result result =
        mpcg_solve(&r->system, &(mpcg_options){.max_iterations = iterations, .precond = id});
    assert_null(result.failure);
    assert_int_equal(result.iterations, iterations);
    const worker_traffic after = master_traffic(r->system.workers);
    return (worker_traffic){after.bytes - before.bytes, after.commands - before.commands,
                            after.overlapped - before.overlapped, after.launches - before.launches,
                            after.waits - before.waits};
}

static worker_traffic traffic_of_solve(rig *r, uint32_t iterations)
{
    return traffic_with(r, iterations, PRECOND_JACOBI);
}

static size_t entries_of(const linear_system *s, part_id id)
{
    return (size_t)s->parts[id].start[s->slices] * SLICE;
}

TEST(the_pattern_is_sent_only_when_it_changes)
{
    rig r;
    rig_open(&r, 1);
    const linear_system *s = &r.system;
    const size_t words =
        2 * (s->slices + 1) + entries_of(s, PART_EDGE) + 2 * entries_of(s, PART_BEND);
    const uint64_t first = traffic_of_solve(&r, 1).bytes;
    assert_int_equal(traffic_of_solve(&r, 1).bytes, first - 4 * words);
    problem_load(&r.problem, &r.system);
    assert_int_equal(traffic_of_solve(&r, 1).bytes, first);
    rig_close(&r);
}

TEST(one_device_returns_only_its_scalars_and_not_every_iteration)
{
    rig r;
    rig_open(&r, 1);
    const uint32_t ahead = master_run_ahead(r.system.workers);
    assert_true(ahead > 1);
    traffic_of_solve(&r, 1);
    const uint64_t fewer = traffic_of_solve(&r, ahead).bytes;
    assert_int_equal(traffic_of_solve(&r, 2 * ahead).bytes - fewer,
                     r.system.segment_count * SEGMENT_FIELDS * sizeof(float));
    rig_close(&r);
}

TEST(the_multilevel_preconditioner_adds_one_launch_and_no_wait)
{
    rig r;
    rig_open(&r, 1);
    const uint32_t ahead = master_run_ahead(r.system.workers);
    traffic_with(&r, 1, PRECOND_MULTILEVEL);
    const worker_traffic fewer = traffic_with(&r, 1, PRECOND_MULTILEVEL);
    const worker_traffic more = traffic_with(&r, ahead, PRECOND_MULTILEVEL);
    assert_int_equal(more.bytes, fewer.bytes);
    assert_int_equal(more.waits, 2);
    assert_int_equal(more.launches - fewer.launches, (7 + 1) * (ahead - 1));
    rig_close(&r);
}

// The first piece has none before it, nor has the one after the wait for the scalars.
TEST(each_piece_is_prepared_while_the_last_is_under_way)
{
    rig r;
    rig_open(&r, 1);
    const worker_traffic t = traffic_of_solve(&r, 1);
    assert_true(t.commands > BUFFER_COUNT); // so some buffers went in several pieces
    assert_int_equal(t.overlapped, t.commands - 2);
    rig_close(&r);
}

TEST(two_devices_share_the_rows_and_exchange_only_the_halo)
{
    rig one;
    rig two;
    rig_open(&one, 1);
    rig_open(&two, 3);
    const double alone = (double)traffic_of_solve(&one, 1).bytes;
    assert_relative((double)traffic_of_solve(&two, 1).bytes, alone, 0.05);

    // Two lines of the sheet on each side of the cut, each of which goes up and then down.
    const double boundary = 2 * 2 * (sqrt(PARTICLES) + 2) * 4 * sizeof(float) * 2;
    // Twice, each slice's sum goes up from one device and down to the other.
    const uint64_t sums = (uint64_t)2 * 2 * two.system.slices * sizeof(float);
    const uint64_t fewer = traffic_of_solve(&two, 1).bytes + sums;
    assert_between((double)(traffic_of_solve(&two, 2).bytes - fewer), boundary, 1.2 * boundary);
    rig_close(&one);
    rig_close(&two);
}

// The reference is dense, and so too slow for a tree of three tiers. But r' P^-1 r is summed on the
// way up, and must be what the motions that come down give.
TEST(the_tiers_of_a_tall_tree_agree_with_their_sum)
{
    skip_if_quick();
    rig r;
    setenv("TELA_TEST_CUDA_THREADS", "1", true);
    setenv("TELA_TEST_CUDA_MEMORY", "2000000000", true);
    rig_open_with(&r, 1, (1U << 2 * tier_floor(2)) * SLICE + 5000);
    linear_system *s = &r.system;
    assert_above(s->tree_height, tier_floor(2));
    // With little mass, the highest levels correct the most.
    for (size_t k = 0; k < (size_t)s->rows * SYMMETRIC_FIELDS; k++)
        real_set(s->mass, k, 1e-4 * real_get(s->mass, k));
    assert_true(mpcg_begin(s, &(mpcg_options){.precond = PRECOND_MULTILEVEL}));
    master_launch(s->workers, (kernel_list)KERNELS(KERNEL_PROLONG_UPDATE_P), s->chunks);
    const float *p = master_size(s->workers, BUFFER_DIRECTION, sizeof(float) * 4 * s->rows);
    master_fetch(s->workers, BUFFER_DIRECTION);
    master_fetch(s->workers, BUFFER_SEGMENT_SCALARS);
    assert_null(master_wait(s->workers));
    double sum = 0;
    for (size_t row = 0; row < s->rows; row++)
        for (size_t axis = 0; axis < 3; axis++)
            sum += real_get(s->rhs, sliced(row, VECTOR_FIELDS) + axis * SLICE) * p[4 * row + axis];
    assert_above(sum, 0);
    assert_relative(island_scalar(s, 0, SEGMENT_DELTA), sum, 1e-6);
    rig_close(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pattern_is_sent_only_when_it_changes),
        cmocka_unit_test(one_device_returns_only_its_scalars_and_not_every_iteration),
        cmocka_unit_test(the_multilevel_preconditioner_adds_one_launch_and_no_wait),
        cmocka_unit_test(each_piece_is_prepared_while_the_last_is_under_way),
        cmocka_unit_test(two_devices_share_the_rows_and_exchange_only_the_halo),
        cmocka_unit_test(the_tiers_of_a_tall_tree_agree_with_their_sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
