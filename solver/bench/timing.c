#include "solver/bench/timing.h"

#include "solver/bench/baselines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A sample repeats its operation for about this long, which hides the clock and the final wait.
#define SAMPLE_MS 2

// A sample of iterations stops short of convergence, after which the kernels do nothing.
enum { MAX_REPEATS = 1 << 16, MAX_ITERATIONS_A_SAMPLE = 16 };

// ---- Sampling ----------------------------------------------------------------------------------

typedef struct job job;

struct job {
    const bench *bench;
    void (*prepare)(job *j); // before each sample, off the clock; may be NULL
    void (*run)(job *j);     // queues the operation once
    uint32_t max_repeats;

    mpcg_options options;
    kernel_list kernels; // for run_kernels
    team_task *task;     // for run_on_host, with its context and number of items
    void *context;
    uint32_t items;

    timing result;
};

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

spread spread_of(double *values, uint32_t count)
{
    qsort(values, count, sizeof *values, ascending);
    double mean = 0;
    double squares = 0;
    for (uint32_t k = 0; k < count; k++)
        mean += values[k] / count;
    for (uint32_t k = 0; k < count; k++)
        squares += (values[k] - mean) * (values[k] - mean);
    return (spread){.median = (values[(count - 1) / 2] + values[count / 2]) / 2,
                    .min = values[0],
                    .max = values[count - 1],
                    .deviation = count > 1 ? sqrt(squares / (count - 1)) : 0};
}

static void note_failure(job *j, const char *failure)
{
    if (failure && j->result.status != TIMING_WORKER_FAILED) {
        j->result.status = TIMING_WORKER_FAILED;
        j->result.failure = failure;
    }
}

// Fails the job if the solve has ended, since a kernel that does nothing is very fast.
static void require_unsolved(job *j)
{
    linear_system *s = j->bench->system;
    master_fetch(s->workers, BUFFER_SEGMENT_SCALARS);
    note_failure(j, master_wait(s->workers));
    if (j->result.status == TIMING_OK && system_is_solved(s))
        j->result.status = TIMING_AT_REST;
}

static double sample_ms(job *j, uint32_t repeats)
{
    master *workers = j->bench->system->workers;
    if (j->prepare) {
        j->prepare(j);
        note_failure(j, master_wait(workers));
    }
    const worker_traffic before = master_traffic(workers);
    const double began = clock_ms();
    for (uint32_t k = 0; k < repeats; k++)
        j->run(j);
    note_failure(j, master_wait(workers));
    const double elapsed = clock_ms() - began;
    j->result.transfer_bytes = (master_traffic(workers).bytes - before.bytes) / repeats;
    j->result.dma_commands = (master_traffic(workers).commands - before.commands) / repeats;
    if (j->prepare)
        require_unsolved(j);
    return elapsed;
}

// Finding the number of repeats also warms the caches.
static timing measure(job *j)
{
    const uint32_t count = j->bench->samples;
    double *seconds = calloc(count, sizeof *seconds);
    if (!seconds)
        return (timing){.status = TIMING_NO_MEMORY};
    uint32_t repeats = 1;
    while (sample_ms(j, repeats) < SAMPLE_MS && repeats < j->max_repeats)
        repeats *= 2;
    for (uint32_t k = 0; k < count && j->result.status == TIMING_OK; k++)
        seconds[k] = 1e-3 * sample_ms(j, repeats) / repeats;
    j->result.seconds = spread_of(seconds, count);
    free(seconds);
    return j->result;
}

// ---- On the workers ----------------------------------------------------------------------------

static size_t rows_bytes(const linear_system *s, size_t fields)
{
    return s->rows * fields * real_size(s->is_double);
}

// The matrix, p and A p.
static size_t product_bytes(const linear_system *s)
{
    size_t bytes = rows_bytes(s, SYMMETRIC_FIELDS + 4 + VECTOR_FIELDS);
    for (part_id id = 0; id < PART_COUNT; id++) {
        const size_t entries = (size_t)s->parts[id].start[s->slices] * SLICE;
        bytes += entries * (sizeof(uint32_t) + part_fields(id) * real_size(s->is_double));
    }
    return bytes;
}

static void count_iteration_bytes(const linear_system *s, precond_id id, timing *t)
{
    enum {
        XR_ONLY = 2 * VECTOR_FIELDS + FILTER_FIELDS, // x, r and S
        UPDATE_XR = XR_ONLY + 4 + 4 * VECTOR_FIELDS, // reads p and A p too, and writes x, r and z
        UPDATE_P = VECTOR_FIELDS + 2 * 4
    };
    const precond_size m = precond_of(s, id)->size(s);
    t->working_set = product_bytes(s) + rows_bytes(s, XR_ONLY) + m.working_set;
    t->traffic = product_bytes(s) + rows_bytes(s, UPDATE_XR + UPDATE_P) + m.traffic;
}

// Leaves real vectors on the workers, in a solve that has no goal to reach.
static void begin_endless_solve(job *j)
{
    linear_system *s = j->bench->system;
    mpcg_options endless = j->options;
    endless.tolerance = 0;
    endless.ignores_goals = true;
    if (mpcg_begin(s, &endless))
        mpcg_iterate(s, endless.precond);
    else
        j->result.status = TIMING_NO_MEMORY;
}

static void run_kernels(job *j)
{
    master_launch(j->bench->system->workers, j->kernels, j->bench->system->chunks);
}

static void run_iteration(job *j)
{
    mpcg_iterate(j->bench->system, j->options.precond);
}

static void run_solve(job *j)
{
    const mpcg_result result = mpcg_solve(j->bench->system, &j->options);
    j->result.iterations = result.iterations;
    if (result.out_of_memory)
        j->result.status = TIMING_NO_MEMORY;
    note_failure(j, result.failure);
}

static timing time_kernels(const bench *b, kernel_list kernels, size_t working_set, size_t traffic)
{
    job j = {b, begin_endless_solve, run_kernels, MAX_REPEATS, b->options, .kernels = kernels};
    j.result = (timing){.working_set = working_set, .traffic = traffic};
    return measure(&j);
}

static timing time_product(const bench *b, gather_mode mode)
{
    const size_t bytes = product_bytes(b->system);
    master_set_gather(b->system->workers, mode);
    const timing t = time_kernels(b, (kernel_list)KERNELS(KERNEL_PRODUCT), bytes, bytes);
    master_set_gather(b->system->workers, GATHER_WINDOW);
    return t;
}

static timing time_iteration(const bench *b, precond_id id)
{
    job j = {b, begin_endless_solve, run_iteration, MAX_ITERATIONS_A_SAMPLE, .options = b->options};
    j.options.precond = id;
    timing t = measure(&j);
    count_iteration_bytes(b->system, id, &t);
    return t;
}

static timing time_solve(const bench *b, precond_id id)
{
    job j = {b, NULL, run_solve, MAX_REPEATS, .options = b->options};
    j.options.precond = id;
    timing t = measure(&j);
    count_iteration_bytes(b->system, id, &t);
    t.traffic *= t.iterations;
    return t;
}

// ---- On the host -------------------------------------------------------------------------------

static void run_on_host(job *j)
{
    team_for(j->bench->threads, j->items, j->task, j->context);
}

static timing time_on_host(const bench *b, team_task *task, void *context, size_t bytes)
{
    job j = {b, NULL, run_on_host, MAX_REPEATS, .task = task, .context = context};
    j.items = b->system->chunks;
    j.result = (timing){.working_set = bytes, .traffic = bytes};
    return measure(&j);
}

static timing time_row_product(const bench *b, row_format format)
{
    const linear_system *s = b->system;
    timing t = {.status = TIMING_NO_MEMORY};
    row_matrix m;
    if (row_matrix_build(&m, format, s, b->particles)) {
        for (size_t i = 0; i < b->particles; i++) {
            for (size_t a = 0; a < 3; a++) {
                real_set(m.p, i * vector_stride(format) + a,
                         real_get(s->rhs, sliced(i, VECTOR_FIELDS) + a * SLICE));
            }
        }
        t = time_on_host(b, baselines[b->simd][s->is_double]->product[format], &m,
                         row_matrix_bytes(&m));
    }
    row_matrix_free(&m);
    return t;
}

// In as many pieces as the system has chunks, so that the threads share it as they share a kernel.
timing time_stream(const bench *b, size_t bytes)
{
    const uint32_t pieces = b->system->chunks;
    const size_t piece_bytes = (size_t)groups_of(STREAM_GRAIN, bytes / pieces) * STREAM_GRAIN;
    pool memory = {0};
    char *data = pool_alloc(&memory, pieces, piece_bytes);
    stream s = {data, piece_bytes, POOL_NEW(&memory, double, pieces)};
    timing t = {.status = TIMING_NO_MEMORY};
    if (!memory.failed) {
        memset(data, 0x3f, pieces * piece_bytes); // pages never written are all one page of zeros
        t = time_on_host(b, baselines[b->simd][b->system->is_double]->read, &s,
                         pieces * piece_bytes);
    }
    pool_free(&memory);
    return t;
}

timing time_operation(const bench *b, operation op)
{
    const size_t vector = rows_bytes(b->system, VECTOR_FIELDS);
    switch (op) {
    case OPERATION_AXPY:
        return time_kernels(b, (kernel_list)KERNELS(KERNEL_AXPY), 2 * vector, 3 * vector);
    case OPERATION_DOT: // KERNEL_START adds up the slices' sums
        return time_kernels(b, (kernel_list)KERNELS(KERNEL_DOT, KERNEL_START), 2 * vector,
                            2 * vector);
    case OPERATION_SCALAR_PRODUCT:
        return time_row_product(b, FORMAT_CSR);
    case OPERATION_BLOCK_PRODUCT:
        return time_row_product(b, FORMAT_BSR);
    case OPERATION_HYBRID_PRODUCT:
        return time_product(b, GATHER_WINDOW);
    case OPERATION_PREFETCHED_PRODUCT:
        return time_product(b, GATHER_WHOLE);
    case OPERATION_ON_DEMAND_PRODUCT:
        return time_product(b, GATHER_ON_DEMAND);
    case OPERATION_JACOBI_ITERATION:
        return time_iteration(b, PRECOND_JACOBI);
    case OPERATION_MULTILEVEL_ITERATION:
        return time_iteration(b, PRECOND_MULTILEVEL);
    case OPERATION_JACOBI_SOLVE:
        return time_solve(b, PRECOND_JACOBI);
    default:
        return time_solve(b, PRECOND_MULTILEVEL);
    }
}
