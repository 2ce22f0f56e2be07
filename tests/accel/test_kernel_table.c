// The kernel table's reads and writes are exactly those of the CPU's kernels. Each kernel runs on
// the buffers of a solve under way, and again with some of their bytes poisoned.
#include "accel/worker/kernel_table.h"
#include "solver/mpcg.h"
#include "tests/solver/problem.h"
#include "tests/support/check.h"

#include <string.h>

enum { CHUNKS = 6 }; // two segments

typedef struct buffer {
    size_t bytes;
    unsigned char *live;
    unsigned char *before, *expected;
    uint32_t operands; // the set that it belongs to
} buffer;

typedef struct rig {
    linear_system system;
    buffer buffers[FIRST_TREE_BUFFER];
    pool memory;
} rig;

#define FOR_BYTES(b, k, r)                                                                         \
    for (buffer * (b) = (r)->buffers; (b) < (r)->buffers + FIRST_TREE_BUFFER; (b)++)               \
        for (size_t(k) = 0; (k) < (b)->bytes; (k)++)

// ---- Where each operand is ---------------------------------------------------------------------

static void track(rig *r, buffer_id id, size_t bytes, uint32_t operands)
{
    buffer *b = &r->buffers[id];
    *b = (buffer){bytes, master_size(r->system.workers, id, bytes),
                  pool_alloc(&r->memory, bytes, 1), pool_alloc(&r->memory, bytes, 1), operands};
    assert_false(r->memory.failed);
}

static void track_part(rig *r, part_id id, buffer_id start, uint32_t start_operand)
{
    const linear_system *s = &r->system;
    const size_t entries = (size_t)s->parts[id].start[s->slices] * SLICE;
    track(r, start, (s->slices + 1) * sizeof(uint32_t), start_operand);
    track(r, start + ELL_COLUMN, entries * sizeof(uint32_t), OF(GATHERED));
    track(r, start + ELL_VALUE, entries * part_fields(id) * real_size(s->is_double), OF(VALUES));
}

static void track_all(rig *r)
{
    const size_t real = real_size(r->system.is_double), field = real * r->system.rows;
    track_part(r, PART_EDGE, BUFFER_EDGE_START, OF(EDGE_START));
    track_part(r, PART_BEND, BUFFER_BEND_START, OF(BEND_START));
    track_part(r, PART_DYNAMIC, BUFFER_DYNAMIC_START, OF(DYNAMIC_START));
    track(r, BUFFER_MASS, SYMMETRIC_FIELDS * field, OF(MASS));
    track(r, BUFFER_FILTER, FILTER_FIELDS * field, OF(FILTER));
    track(r, BUFFER_PRESCRIBED, VECTOR_FIELDS * field, OF(PRESCRIBED));
    track(r, BUFFER_ARM, VECTOR_FIELDS * field, OF(ARM));
    track(r, BUFFER_RHS, VECTOR_FIELDS * field, OF(RHS));
    track(r, BUFFER_SOLUTION, VECTOR_FIELDS * field, OF(SOLUTION));
    track(r, BUFFER_RESIDUAL, VECTOR_FIELDS * field, OF(RESIDUAL));
    track(r, BUFFER_INVERSE, SYMMETRIC_FIELDS * field, OF(INVERSE));
    track(r, BUFFER_DIRECTION, 4 * field, OF(DIRECTION) | OF(GATHERED));
    track(r, BUFFER_WORK, VECTOR_FIELDS * field, OF(WORK));
    const size_t slices = r->system.slices, segments = r->system.segment_count;
    track(r, BUFFER_SLICE_SCALARS, slices * SLICE_FIELDS * real, OF(SLICE_SCALARS));
    track(r, BUFFER_SUMS, slices * real, OF(SUMS));
    track(r, BUFFER_COARSE, slices * COARSE_FIELDS * real, OF(COARSE));
    track(r, BUFFER_SEGMENTS, segments * sizeof(segment), OF(SEGMENTS));
    track(r, BUFFER_SEGMENT_SCALARS, segments * SEGMENT_FIELDS * real, OF(SEGMENT_SCALARS));
    track(r, BUFFER_SLOTS, SLOT_COUNT * sizeof(double), OF(SLOTS));
    for (buffer_id id = 0; id < FIRST_TREE_BUFFER; id++)
        assert_above((double)r->buffers[id].bytes, 1);
}

// ---- Running -----------------------------------------------------------------------------------

// Reals become NaNs. Indices and scalars become zeros, which are wrong and safe to follow; but an
// island must end after it starts.
static unsigned char poison(const rig *r, const buffer *b, size_t byte)
{
    const ptrdiff_t id = b - r->buffers;
    if (id == BUFFER_SEGMENTS)
        return byte % sizeof(segment) == offsetof(segment, island_end) ? 2 : 0;
    const bool is_index = id <= BUFFER_DYNAMIC_VALUE && id % ELL_BUFFERS != ELL_VALUE;
    return is_index || (id >= BUFFER_SLICE_SCALARS && id <= BUFFER_SLOTS) ? 0 : 0xff;
}

// Runs the kernel with only the operands `kept` intact. Returns those of which it changed a byte.
static uint32_t run(rig *r, kernel_id id, uint32_t kept)
{
    const uint32_t writes = kernel_table[id].writes;
    FOR_BYTES (b, k, r)
        b->live[k] = b->operands & kept ? b->before[k] : poison(r, b, k);
    master_launch(r->system.workers, (kernel_list){&id, 1}, CHUNKS);
    assert_null(master_wait(r->system.workers));

    uint32_t changed = 0;
    FOR_BYTES (b, k, r) {
        if (b->live[k] == (b->operands & kept ? b->before[k] : poison(r, b, k)))
            continue;
        if (!(b->operands & writes))
            fail_msg("kernel %d writes byte %zu of buffer %td", id, k, b - r->buffers);
        changed |= b->operands & writes;
    }
    return changed;
}

static bool gave_expected(rig *r, kernel_id id)
{
    FOR_BYTES (b, k, r)
        if (b->operands & kernel_table[id].writes && b->live[k] != b->expected[k])
            return false;
    return true;
}

static void check_kernel(rig *r, kernel_id id)
{
    const kernel_info *kernel = &kernel_table[id];
    run(r, id, UINT32_MAX);
    FOR_BYTES (b, k, r)
        b->expected[k] = b->live[k];

    const uint32_t counted = id == KERNEL_ALPHA ? OF(SEGMENT_SCALARS) : 0; // if it breaks down
    if ((run(r, id, kernel->reads) | counted) != kernel->writes)
        fail_msg("kernel %d does not write all that it declares", id);
    if (!gave_expected(r, id))
        fail_msg("kernel %d reads more than it declares", id);
    for (operand_id operand = 0; operand < OPERAND_COUNT; operand++) {
        if (kernel->reads >> operand & 1) {
            run(r, id, kernel->reads & ~(1U << operand));
            if (gave_expected(r, id))
                fail_msg("kernel %d does not read operand %d", id, operand);
        }
    }
}

static void check_kernels(bool is_double)
{
    rig r = {0};
    team *threads = team_create(1);
    problem p = problem_make(CHUNKS * CHUNK - 9, 1);
    problem_set_contacts(&p, 200, 1);
    const worker_config config = {.threads = threads, .simd = simd_best(), .is_double = is_double};
    assert_true(system_open(&r.system, &config));
    problem_load(&p, &r.system);
    const mpcg_options options = {.max_iterations = 2, .precond = PRECOND_MULTILEVEL};
    assert_int_equal(mpcg_solve(&r.system, &options).iterations, 2);
    track_all(&r);

    // So that the segments' sums, and the slices' alpha and beta, are stale.
    real_set(r.system.segment_scalars, SEGMENT_SUM,
             3 * real_get(r.system.segment_scalars, SEGMENT_SUM));
    real_set(r.system.sums, 0, 2 * real_get(r.system.sums, 0));
    FOR_BYTES (b, k, &r)
        b->before[k] = b->live[k];
    for (kernel_id id = 0; id < KERNEL_COUNT; id++)
        check_kernel(&r, id);

    system_close(&r.system);
    pool_free(&r.memory);
    problem_free(&p);
    team_destroy(threads);
}

TEST(each_kernel_reads_and_writes_what_it_declares)
{
    check_kernels(false);
    check_kernels(true);
}

// Every device gathers p from any row, and runs the scalar kernels and the trees' on the results of
// all chunks. Only the trees' first needs the matrix, and so is shared out.
TEST(devices_exchange_exactly_what_is_read_beyond_its_chunk)
{
    uint32_t global = OF(DIRECTION);
    for (kernel_id id = FIRST_SCALAR_KERNEL; id < KERNEL_PACK_HALO; id++) {
        global |= kernel_table[id].reads;
        assert_int_equal(kernel_table[id].exchanged,
                         id == KERNEL_PROJECT ? kernel_table[id].writes : 0);
    }
    for (kernel_id id = 0; id < FIRST_SCALAR_KERNEL; id++) {
        assert_int_equal(kernel_table[id].exchanged, kernel_table[id].writes & global);
        assert_int_equal(kernel_table[id].writes >> CHUNK_OPERANDS, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_reads_and_writes_what_it_declares),
        cmocka_unit_test(devices_exchange_exactly_what_is_read_beyond_its_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
