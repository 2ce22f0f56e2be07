// What is particular to the Cell worker. tests/solver/test_backends.c checks each of its kernels.
#define _GNU_SOURCE
#include "sim/mesh/order.h"
#include "tests/solver/reference.h"
#include "tests/support/check.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

static const mpcg_options options = {.tolerance = 1e-3,
                                     .max_iterations = 200,
                                     .has_prescribed = true,
                                     .precond = PRECOND_MULTILEVEL};

static const kernel_list product = {(const kernel_id[]){KERNEL_PRODUCT}, 1};

static linear_system load(const problem *p, uint32_t spes, bool is_double)
{
    linear_system s;
    assert_true(
        system_open(&s, &(worker_config){BACKEND_SPE, .units = spes, .is_double = is_double}));
    problem_load(p, &s);
    return s;
}

static problem contact_problem(uint32_t count)
{
    problem p = problem_make(count, 1);
    problem_set_contacts(&p, count / 8, 2);
    return p;
}

static size_t vector_bytes(const linear_system *s)
{
    return (size_t)s->rows * VECTOR_FIELDS * real_size(s->is_double);
}

// ---- Results -----------------------------------------------------------------------------------

// With one SPE the window goes round its ring, and with 16 there are more SPEs than chunks.
TEST(neither_the_number_of_spes_nor_the_gather_mode_changes_a_byte)
{
    static const struct {
        uint32_t spes;
        gather_mode mode;
    } others[] = {{3, GATHER_WHOLE}, {2, GATHER_ON_DEMAND}, {16, GATHER_WINDOW}};
    problem p = contact_problem(10 * CHUNK + 5);
    for (int is_double = 0; is_double < 2; is_double++) {
        linear_system first = load(&p, 1, is_double);
        assert_true(mpcg_solve(&first, &options).converged);
        for (uint32_t k = 0; k < COUNT_OF(others); k++) {
            linear_system s = load(&p, others[k].spes, is_double);
            assert_int_equal(master_units(s.workers), others[k].spes);
            master_set_gather(s.workers, others[k].mode);
            assert_true(mpcg_solve(&s, &options).converged);
            assert_memory_equal(s.solution.data, first.solution.data, vector_bytes(&s));
            system_close(&s);
        }
        system_close(&first);
    }
    problem_free(&p);
}

// This one slice's values are larger than the local store, in double precision.
TEST(a_row_may_have_any_number_of_contacts)
{
    enum { HUB = CHUNK + 20, SPOKES = 250 };
    problem p = problem_make(3 * CHUNK, 1);
    for (uint32_t k = 0; k < SPOKES; k++) {
        const block3 b = block_diagonal(-1 - k / 100.0);
        assert_true(LIST_PUSH(&p.couplings, ((coupling){PART_DYNAMIC, HUB, 3 * k + 1, b})));
        assert_true(LIST_PUSH(&p.couplings, ((coupling){PART_DYNAMIC, 3 * k + 1, HUB, b})));
    }
    reference ref = reference_make(&p);
    const uint32_t iterations = reference_solve(&ref, &options, 0).iterations;
    for (int is_double = 0; is_double < 2; is_double++) {
        linear_system s = load(&p, 2, is_double);
        assert_int_equal(mpcg_solve(&s, &options).iterations, iterations);
        for (size_t row = 0; row < p.count; row++) {
            assert_near(real_get(s.solution, sliced(row, VECTOR_FIELDS)), ref.x[row].x,
                        is_double ? 1e-11 : 1e-4);
        }
        system_close(&s);
    }
    reference_free(&ref);
    problem_free(&p);
}

static void *solve(void *system)
{
    return mpcg_solve(system, &options).converged ? system : NULL;
}

TEST(two_workers_run_side_by_side)
{
    problem p = contact_problem(3 * CHUNK);
    linear_system systems[] = {load(&p, 0, false), load(&p, 0, false)};
    assert_int_equal(master_units(systems[0].workers), 8);
    pthread_t thread;
    void *solved;
    assert_int_equal(pthread_create(&thread, NULL, solve, &systems[0]), 0);
    assert_non_null(solve(&systems[1]));
    pthread_join(thread, &solved);
    assert_non_null(solved);
    assert_memory_equal(systems[0].solution.data, systems[1].solution.data, vector_bytes(systems));
    system_close(&systems[0]);
    system_close(&systems[1]);
    problem_free(&p);
}

// ---- Addresses ---------------------------------------------------------------------------------

static void *buffer_of(const linear_system *s, buffer_id id)
{
    return master_size(s->workers, id, 0);
}

// A second worker on a solved system's buffers, except that p is moved to `direction`.
static worker *open_with_moved_vector(const linear_system *s, void *direction)
{
    worker *w =
        backend_open(&(worker_config){.backend = BACKEND_SPE}, &(device_list){0}, &(error_text){0});
    assert_non_null(w);
    for (buffer_id id = 0; id < FIRST_TREE_BUFFER; id++)
        w->attach(w, id, id == BUFFER_DIRECTION ? direction : buffer_of(s, id), 0);
    return w;
}

TEST(the_vector_may_lie_across_two_windows_of_4_gib)
{
    const size_t window = (size_t)1 << 32;
    const size_t half = (size_t)64 << 10;
    char *space = mmap(NULL, window + 2 * half, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(space != MAP_FAILED);
    char *border = space + half + -(uintptr_t)(space + half) % window;
    assert_int_equal(mprotect(border - half, 2 * half, PROT_READ | PROT_WRITE), 0);

    problem p = contact_problem(3 * CHUNK);
    linear_system s = load(&p, 0, false);
    assert_non_null(solve(&s));
    master_launch(s.workers, product, s.chunks);
    assert_null(master_wait(s.workers));
    memcpy(s.solution.data, buffer_of(&s, BUFFER_WORK), vector_bytes(&s));
    memset(buffer_of(&s, BUFFER_WORK), 0, vector_bytes(&s));

    const size_t bytes = (size_t)s.rows * 4 * sizeof(float);
    worker *w = open_with_moved_vector(
        &s, memcpy(border - bytes / 2, buffer_of(&s, BUFFER_DIRECTION), bytes));
    w->set_gather(w, GATHER_ON_DEMAND);
    w->launch(w, product, s.chunks);
    assert_null(w->wait(w));
    assert_memory_equal(buffer_of(&s, BUFFER_WORK), s.solution.data, vector_bytes(&s));
    w->close(w);
    system_close(&s);
    problem_free(&p);
    munmap(space, window + 2 * half);
}

TEST(a_broken_rule_becomes_the_workers_failure)
{
    problem p = contact_problem(3 * CHUNK);
    linear_system s = load(&p, 1, false);
    worker *w = open_with_moved_vector(&s, (char *)buffer_of(&s, BUFFER_DIRECTION) + 4);
    for (int launches = 0; launches < 2; launches++) {
        w->launch(w, product, s.chunks);
        assert_non_null(w->wait(w));
        assert_string_equal(w->wait(w), "SPE 0 stopped: a DMA of 4096 bytes is not aligned to 16");
    }
    w->close(w);
    system_close(&s);
    problem_free(&p);
}

// ---- Traffic -----------------------------------------------------------------------------------

// The sheet's pattern with its rows in the order that a simulation gives them.
static problem ordered_sheet(uint32_t count)
{
    problem p = problem_make(count, 1);
    const uint32_t width = (uint32_t)sqrt(count) + 2;
    vec3 *points = POOL_NEW(&p.memory, vec3, count);
    uint32_t *order = POOL_NEW(&p.memory, uint32_t, count);
    uint32_t *row_of = POOL_NEW(&p.memory, uint32_t, count);
    assert_false(p.memory.failed);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = xyz(i % width, floor((double)i / width), 0);
        order[i] = i;
    }
    assert_true(order_by_bisection(points, count, SLICE, order));
    for (uint32_t row = 0; row < count; row++)
        row_of[order[row]] = row;
    for (coupling *c = p.couplings.items; c < p.couplings.items + p.couplings.count; c++) {
        c->row = row_of[c->row];
        c->column = row_of[c->column];
    }
    return p;
}

typedef struct cost {
    double bytes, commands; // a row
    double overlapped;      // a fraction of the commands
} cost;

static cost cost_of(linear_system *s, kernel_list kernels)
{
    const worker_traffic before = master_traffic(s->workers);
    master_launch(s->workers, kernels, s->chunks);
    assert_null(master_wait(s->workers));
    const worker_traffic after = master_traffic(s->workers);
    const double commands = (double)(after.commands - before.commands);
    return (cost){(double)(after.bytes - before.bytes) / s->rows, commands / s->rows,
                  (double)(after.overlapped - before.overlapped) / commands};
}

typedef struct costs {
    cost by_default, whole, on_demand;
} costs;

static costs product_costs(uint32_t particles)
{
    problem p = ordered_sheet(particles);
    linear_system s = load(&p, 2, false);
    costs c = {.by_default = cost_of(&s, product)};
    master_set_gather(s.workers, GATHER_WHOLE);
    c.whole = cost_of(&s, product);
    master_set_gather(s.workers, GATHER_ON_DEMAND);
    c.on_demand = cost_of(&s, product);
    system_close(&s);
    problem_free(&p);
    return c;
}

// The whole vector fits the local store at the first size alone.
TEST(the_default_product_has_no_cliff_with_size)
{
    const costs small = product_costs(8 << 10);
    assert_below(small.whole.commands, small.by_default.commands);
    for (uint32_t particles = 16 << 10; particles <= 64 << 10; particles *= 4) {
        const costs large = product_costs(particles);
        assert_above(large.whole.commands, 20 * small.whole.commands);
        assert_below(large.by_default.bytes, 1.05 * small.by_default.bytes);
        assert_below(large.by_default.commands, 1.5 * small.by_default.commands);
        assert_below(large.by_default.bytes, 0.8 * large.on_demand.bytes);
        assert_below(large.by_default.commands, 0.1 * large.on_demand.commands);
    }
}

TEST(transfers_overlap_the_work)
{
    static const kernel_id kernels[] = {KERNEL_AXPY, KERNEL_DOT, KERNEL_PRODUCT, KERNEL_UPDATE_P};
    problem p = ordered_sheet(32 * CHUNK);
    linear_system s = load(&p, 1, false);
    for (uint32_t k = 0; k < COUNT_OF(kernels); k++)
        assert_above(cost_of(&s, (kernel_list){&kernels[k], 1}).overlapped, 0.8);
    system_close(&s);
    problem_free(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neither_the_number_of_spes_nor_the_gather_mode_changes_a_byte),
        cmocka_unit_test(a_row_may_have_any_number_of_contacts),
        cmocka_unit_test(two_workers_run_side_by_side),
        cmocka_unit_test(the_vector_may_lie_across_two_windows_of_4_gib),
        cmocka_unit_test(a_broken_rule_becomes_the_workers_failure),
        cmocka_unit_test(the_default_product_has_no_cliff_with_size),
        cmocka_unit_test(transfers_overlap_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
