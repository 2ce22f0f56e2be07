// The one suite: every kernel and whole solves, on every back end, against the scalar reference.
//
//   test_solver_backends [PATTERN]    only the cases that match, such as 'cuda-*'
#include "accel/master/choice.h"
#include "solver/self_test.h"
#include "tests/solver/reference.h"
#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>

// One particle; part of a vector; just over a chunk; and two segments and levels with a ragged end.
static const uint32_t awkward_sizes[] = {1, 21, CHUNK + 3, 5 * CHUNK + 77};

typedef struct target {
    worker_config config;
    linear_system system;
    error_text unusable;
} target;

static double rounding(const linear_system *s)
{
    return s->is_double ? 1e-11 : 1e-4;
}

static void open_system(linear_system *s, const worker_config *config)
{
    if (!system_open(s, config))
        fail_msg("%s", s->unusable.text);
}

static linear_system *system_of(void **state)
{
    target *t = *state;
    if (t->unusable.text[0]) {
        print_message("skipped: %s\n", t->unusable.text);
        skip();
    }
    open_system(&t->system, &t->config);
    return &t->system;
}

static int close_target(void **state)
{
    system_close(&((target *)*state)->system);
    return 0;
}

static problem contact_problem(uint32_t count)
{
    problem p = problem_make(count, count);
    problem_set_contacts(&p, count / 8, 1);
    return p;
}

// ---- Comparing ---------------------------------------------------------------------------------

static void assert_no_failure(const char *failure)
{
    if (failure)
        fail_msg("%s", failure);
}

static vec3 vector_at(reals a, size_t first, size_t stride)
{
    return (vec3){real_get(a, first), real_get(a, first + stride), real_get(a, first + 2 * stride)};
}

// The root mean square error, over that of the expected vectors or 1.
static double error_of(linear_system *s, buffer_id id, const vec3 *expected, uint32_t count)
{
    const bool is_sliced = id != BUFFER_DIRECTION;
    const size_t bytes = (size_t)s->rows * (is_sliced ? 3 : 4) * real_size(s->is_double);
    const reals a = {master_size(s->workers, id, bytes), s->is_double};
    master_fetch(s->workers, id);
    assert_no_failure(master_wait(s->workers));
    double sum = 0, size = 0;
    for (size_t i = 0; i < s->rows; i++) {
        const vec3 v = is_sliced ? vector_at(a, sliced(i, 3), SLICE) : vector_at(a, 4 * i, 1);
        const vec3 error = i < count ? vec3_sub(v, expected[i]) : v;
        sum += vec3_dot(error, error);
        size += i < count ? vec3_dot(expected[i], expected[i]) : 0;
    }
    return sqrt(sum / fmax(size, count));
}

static void compare_state(linear_system *s, const reference *ref, kernel_id after)
{
    const struct {
        buffer_id id;
        const vec3 *expected;
    } vectors[] = {{BUFFER_SOLUTION, ref->x},
                   {BUFFER_RESIDUAL, ref->r},
                   {BUFFER_DIRECTION, ref->p},
                   {BUFFER_WORK, ref->work}};
    master_fetch(s->workers, BUFFER_SEGMENT_SCALARS);
    for (uint32_t k = 0; k < COUNT_OF(vectors); k++) {
        const double error = error_of(s, vectors[k].id, vectors[k].expected, ref->problem->count);
        if (!(error < rounding(s))) {
            fail_msg("%u particles, kernel %d: buffer %d is off by %g", ref->problem->count, after,
                     vectors[k].id, error);
        }
    }
    assert_near(real_get(s->segment_scalars, SEGMENT_DELTA), ref->delta,
                rounding(s) * (1 + ref->delta));
    assert_int_equal(island_scalar(s, 0, SEGMENT_ITERATIONS), ref->iterations);
}

// ---- Kernels -----------------------------------------------------------------------------------

// Every kernel, each followed by one that shows what it left.
static const kernel_id script[] = {KERNEL_BEGIN,     KERNEL_FACTOR,
                                   KERNEL_PRODUCT,   KERNEL_UPDATE_XR,
                                   KERNEL_SUM,       KERNEL_START,
                                   KERNEL_UPDATE_P,  KERNEL_PRODUCT,
                                   KERNEL_SUM,       KERNEL_ALPHA,
                                   KERNEL_UPDATE_XR, KERNEL_SUM,
                                   KERNEL_BETA,      KERNEL_UPDATE_P,
                                   KERNEL_PRODUCT,   KERNEL_SUM,
                                   KERNEL_ALPHA,     KERNEL_UPDATE_XR_RESTRICT,
                                   KERNEL_DOT,       KERNEL_SUM,
                                   KERNEL_BETA,      KERNEL_PROLONG_UPDATE_P,
                                   KERNEL_AXPY};

// As the host's part of the preconditioner would, it takes the coarse vector and gives it back.
static void check_coarse(linear_system *s, const reference *ref)
{
    master_fetch(s->workers, BUFFER_COARSE);
    assert_no_failure(master_wait(s->workers));
    for (size_t slice = 0; slice * SLICE < ref->problem->count; slice++) {
        double sum = 0;
        for (size_t i = slice * SLICE; i < (slice + 1) * SLICE && i < ref->problem->count; i++)
            sum += vec3_dot(ref->r[i], ref->work[i]);
        const size_t at = slice * COARSE_FIELDS;
        assert_near(real_get(s->coarse, at + COARSE_SUM), sum, 10 * rounding(s) * (1 + sum));
        for (size_t k = 0; k < 2; k++) {
            const vec3 expected = ref->coarse[2 * slice + k];
            assert_vec3_near(vector_at(s->coarse, at + k * COARSE_ANGULAR, 1), expected,
                             100 * rounding(s) * (1 + vec3_length(expected)));
        }
    }
    master_send(s->workers, BUFFER_COARSE);
}

static void check_kernels(linear_system *s, uint32_t count)
{
    problem p = contact_problem(count);
    reference ref = reference_make(&p);
    problem_load(&p, s);
    assert_true(mpcg_begin(s, &(mpcg_options){.precond = PRECOND_JACOBI})); // sends the rest
    master_send(s->workers, BUFFER_ARM);
    reference_run(&ref, KERNEL_BEGIN);
    reference_run(&ref, KERNEL_UPDATE_XR);
    reference_run(&ref, KERNEL_START);
    for (uint32_t k = 0; k < COUNT_OF(script); k++) {
        master_launch(s->workers, (kernel_list){&script[k], 1}, s->chunks);
        reference_run(&ref, script[k]);
        compare_state(s, &ref, script[k]);
        if (script[k] == KERNEL_UPDATE_XR_RESTRICT)
            check_coarse(s, &ref);
    }
    reference_free(&ref);
    problem_free(&p);
}

static void kernels_agree(void **state)
{
    linear_system *s = system_of(state);
    for (uint32_t k = 1; k < COUNT_OF(awkward_sizes); k++) // one particle is solved at once
        check_kernels(s, awkward_sizes[k]);
}

// The sums then take many segments.
static void kernels_agree_on_hundreds_of_chunks(void **state)
{
    skip_if_quick();
    check_kernels(system_of(state), 261 * CHUNK - 9);
}

TEST(the_script_has_every_kernel)
{
    uint32_t seen = 0;
    for (uint32_t k = 0; k < COUNT_OF(script); k++)
        seen |= 1u << script[k];
    assert_int_equal(seen, (1u << KERNEL_COUNT) - 1);
}

// ---- Solves ------------------------------------------------------------------------------------

static mpcg_options options_of(precond_id id)
{
    return (mpcg_options){
        .tolerance = 1e-3, .max_iterations = 200, .has_prescribed = true, .precond = id};
}

// A cycle stands between the exact coarse solve and none, and must find the same answer.
static mpcg_result check_solve(linear_system *s, const problem *p, mpcg_options options)
{
    reference ref = reference_make(p);
    ref.uses_tree = master_has_trees(s->workers);
    const bool cycles =
        options.precond == PRECOND_MULTILEVEL && !ref.uses_tree && p->count > MAX_TOP_NODES * SLICE;
    const mpcg_result expected = reference_solve(&ref, &options, s->pieces[0].goal);
    const mpcg_result result = mpcg_solve(s, &options);
    assert_no_failure(result.failure);
    assert_near(result.iterations, expected.iterations, cycles ? 2 : 0);
    assert_int_equal(result.converged, expected.converged);
    const double allowed = cycles ? 3 * options.tolerance : rounding(s);
    assert_below(error_of(s, BUFFER_SOLUTION, ref.x, p->count), allowed);
    assert_below(error_of(s, BUFFER_RESIDUAL, ref.r, p->count), 30 * allowed);
    reference_free(&ref);
    return result;
}

// One system grows and then shrinks, so that buffers are both moved and used again.
static void solves_agree_as_the_topology_changes(void **state)
{
    linear_system *s = system_of(state);
    for (uint32_t k = 0; k <= COUNT_OF(awkward_sizes); k++) {
        problem p = contact_problem(k < COUNT_OF(awkward_sizes) ? awkward_sizes[k] : 2 * CHUNK);
        problem_load(&p, s);
        assert_true(check_solve(s, &p, options_of(PRECOND_JACOBI)).converged);
        assert_true(check_solve(s, &p, options_of(PRECOND_MULTILEVEL)).converged);
        problem_free(&p);
    }
}

static void solves_agree_as_contacts_change(void **state)
{
    linear_system *s = system_of(state);
    problem p = problem_make(2 * CHUNK + 99, 3);
    problem_load(&p, s);
    const uint32_t contacts[] = {0, 5, 300, 20, 0};
    for (uint32_t k = 0; k < COUNT_OF(contacts); k++) {
        problem_set_contacts(&p, contacts[k], k);
        problem_load_contacts(&p, s);
        assert_true(check_solve(s, &p, options_of(k % PRECOND_COUNT)).converged);
    }
    problem_free(&p);
}

static void solves_stop_where_they_are_told(void **state)
{
    linear_system *s = system_of(state);
    problem p = contact_problem(CHUNK + 40);
    problem_load(&p, s);
    mpcg_options options = options_of(PRECOND_MULTILEVEL);
    options.max_iterations = 3;
    assert_false(check_solve(s, &p, options).converged);
    options.max_iterations = 200;
    s->pieces[0].goal = 100;
    assert_between(check_solve(s, &p, options).iterations, 1, 10);
    s->pieces[0].goal = 1e9;
    assert_int_equal(check_solve(s, &p, options).iterations, 0);
    problem_free(&p);
}

// A worker may run ahead of the host.
static void iterations_past_the_end_change_nothing(void **state)
{
    linear_system *s = system_of(state);
    problem p = contact_problem(5 * CHUNK + 77);
    problem_load(&p, s);
    const size_t bytes = (size_t)s->rows * VECTOR_FIELDS * real_size(s->is_double);
    for (precond_id id = 0; id < PRECOND_COUNT; id++) {
        const mpcg_options options = options_of(id);
        const uint32_t iterations = mpcg_solve(s, &options).iterations;
        const void *x = pool_copy(&p.memory, s->solution.data, bytes, 1);
        const void *r = pool_copy(&p.memory, s->residual.data, bytes, 1);
        assert_false(p.memory.failed);
        mpcg_iterate(s, id);
        mpcg_iterate(s, id);
        master_fetch(s->workers, BUFFER_SEGMENT_SCALARS);
        master_fetch(s->workers, BUFFER_SOLUTION);
        master_fetch(s->workers, BUFFER_RESIDUAL);
        assert_no_failure(master_wait(s->workers));
        assert_int_equal(island_scalar(s, 0, SEGMENT_ITERATIONS), iterations);
        assert_memory_equal(s->solution.data, x, bytes);
        assert_memory_equal(s->residual.data, r, bytes);
    }
    problem_free(&p);
}

// The second piece is solved in other numbers of iterations, and in the second round in none.
static void islands_are_solved_as_if_alone(void **state)
{
    linear_system *s = system_of(state);
    problem first = contact_problem(CHUNK + 40), second = contact_problem(5 * CHUNK + 77);
    problem both = problem_join(&first, &second);
    double *alone = POOL_NEW(&both.memory, double, (size_t)VECTOR_FIELDS *both.second_piece);
    assert_non_null(alone);
    const size_t bytes = (size_t)both.second_piece * VECTOR_FIELDS * real_size(s->is_double);
    for (precond_id id = 0; id < PRECOND_COUNT; id++) {
        const mpcg_options options = options_of(id);
        problem_load(&first, s);
        assert_true(mpcg_solve(s, &options).converged);
        memcpy(alone, s->solution.data, bytes);
        problem_load(&both, s);
        for (int round = 0; round < 2; round++) {
            s->pieces[1].goal = round * 1e9;
            assert_true(mpcg_solve(s, &options).converged);
            assert_int_equal(s->island_count, 2);
            assert_memory_equal(s->solution.data, alone, bytes);
        }
    }
    problem_free(&first);
    problem_free(&second);
    problem_free(&both);
}

// Contacts make one island of the two, which goes on until the stricter goal is met.
static void touching_pieces_are_solved_together(void **state)
{
    linear_system *s = system_of(state);
    problem first = problem_make(CHUNK + 40, 1), second = problem_make(5 * CHUNK + 77, 2);
    problem both = problem_join(&first, &second);
    problem_set_contacts(&both, 60, 1);
    reference ref = reference_make(&both);
    mpcg_options options = options_of(PRECOND_JACOBI);
    options.tolerance = 1e-6;
    assert_true(reference_solve(&ref, &options, 0).converged);
    problem_load(&both, s);
    s->pieces[0].goal = 1e9;
    options = options_of(PRECOND_MULTILEVEL);
    assert_true(mpcg_solve(s, &options).converged);
    assert_int_equal(s->island_count, 1);
    assert_below(error_of(s, BUFFER_SOLUTION, ref.x, both.count), 3 * options.tolerance);
    reference_free(&ref);
    problem_free(&first);
    problem_free(&second);
    problem_free(&both);
}

typedef struct solve_job {
    linear_system *system;
    mpcg_result result;
} solve_job;

static void solve_in_team(void *context)
{
    solve_job *job = context;
    const mpcg_options options = options_of(PRECOND_MULTILEVEL);
    job->result = mpcg_solve(job->system, &options);
}

static size_t vector_bytes(const linear_system *s)
{
    return (size_t)s->rows * VECTOR_FIELDS * real_size(s->is_double);
}

// The other system has one device and one thread, whatever the target has.
static void repeats_give_the_same_bytes(void **state)
{
    linear_system *s = system_of(state);
    const worker_config *config = &((target *)*state)->config;
    worker_config lone = *config;
    lone.devices &= -lone.devices;
    lone.units = 1;
    linear_system other;
    open_system(&other, &lone);
    problem p = contact_problem(5 * CHUNK + 77);
    problem_load(&p, &other);
    problem_load(&p, s);
    solve_in_team(&(solve_job){.system = &other});

    for (int repeat = 0; repeat < 2; repeat++) {
        solve_job job = {.system = s};
        team_run(config->threads, solve_in_team, &job);
        assert_true(job.result.converged);
        assert_memory_equal(s->solution.data, other.solution.data, vector_bytes(s));
        assert_memory_equal(s->residual.data, other.residual.data, vector_bytes(s));
    }
    system_close(&other);
    problem_free(&p);
}

// Detail changes the topology in every frame, and a restored run has none of that history.
static void a_new_topology_reuses_the_buffers_and_nothing_in_them(void **state)
{
    linear_system *s = system_of(state);
    problem large = contact_problem(5 * CHUNK);
    problem_load(&large, s);
    solve_in_team(&(solve_job){.system = s});
    const linear_system before = *s;

    linear_system fresh;
    open_system(&fresh, &((target *)*state)->config);
    problem small = contact_problem(2 * CHUNK + 9);
    problem_load(&small, s);
    problem_load(&small, &fresh);
    assert_ptr_equal(s->solution.data, before.solution.data);
    assert_ptr_equal(s->parts[PART_EDGE].value.data, before.parts[PART_EDGE].value.data);
    solve_in_team(&(solve_job){.system = s});
    solve_in_team(&(solve_job){.system = &fresh});
    assert_memory_equal(s->solution.data, fresh.solution.data, vector_bytes(s));

    assert_true(system_resize(s, &(uint32_t){6 * CHUNK}, 1));
    const void *grown = s->solution.data;
    assert_true(system_resize(s, &(uint32_t){9 * CHUNK}, 1));
    assert_ptr_equal(s->solution.data, grown);
    system_close(&fresh);
    problem_free(&small);
    problem_free(&large);
}

static void the_self_test_passes(void **state)
{
    error_text why = {0};
    const bool passed = system_self_test(system_of(state), &why);
    assert_string_equal(why.text, "");
    assert_true(passed);
}

// ---- Targets -----------------------------------------------------------------------------------

static int run_target(const char *name, target t)
{
    struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_agree),
        cmocka_unit_test(kernels_agree_on_hundreds_of_chunks),
        cmocka_unit_test(solves_agree_as_the_topology_changes),
        cmocka_unit_test(solves_agree_as_contacts_change),
        cmocka_unit_test(solves_stop_where_they_are_told),
        cmocka_unit_test(iterations_past_the_end_change_nothing),
        cmocka_unit_test(islands_are_solved_as_if_alone),
        cmocka_unit_test(touching_pieces_are_solved_together),
        cmocka_unit_test(repeats_give_the_same_bytes),
        cmocka_unit_test(a_new_topology_reuses_the_buffers_and_nothing_in_them),
        cmocka_unit_test(the_self_test_passes),
    };
    char names[COUNT_OF(tests)][128];
    for (uint32_t k = 0; k < COUNT_OF(tests); k++) {
        snprintf(names[k], sizeof names[k], "%s-%s-%s/%s", backend_name(t.config.backend), name,
                 t.config.is_double ? "double" : "single", tests[k].name);
        tests[k].name = names[k];
        tests[k].initial_state = &t;
        tests[k].teardown_func = close_target;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}

static int run_simd_levels(target t)
{
    static const char *const names[SIMD_LEVELS] = {"portable", "avx2", "avx512"};
    int failed = 0;
    for (simd_level level = 0; level < SIMD_LEVELS && level <= simd_best(); level++) {
        t.config.simd = level;
        failed += run_target(names[level], t);
    }
    return failed;
}

// The best device alone, and then all that are of its kind and can do the precision.
static int run_devices(target t)
{
    device_list found;
    backend_list(t.config.backend, &found, &t.unusable);
    const uint32_t usable = usable_devices(&found, t.config.is_double);
    const uint32_t best = fastest_device(&found, usable);
    if (!best)
        set_error(&t.unusable, "no device can do this precision");
    int failed = run_target("one", t);
    for (uint32_t k = 0; best && k < found.count; k++) {
        const bool is_alike = found.items[k].kind == found.items[__builtin_ctz(best)].kind;
        t.config.devices |= usable & (uint32_t)is_alike << k;
    }
    if (t.config.devices & (t.config.devices - 1))
        failed += run_target("several", t);
    return failed;
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_script_has_every_kernel)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    team *threads = team_create(2);
    for (backend_id id = 0; threads && id < BACKEND_COUNT; id++) {
        for (int is_double = 0; is_double < 2; is_double++) {
            const target t = {
                .config = {id, .threads = threads, .simd = simd_best(), .is_double = is_double}};
            failed += id == BACKEND_OPENMP ? run_simd_levels(t) : run_devices(t);
        }
    }
    team_destroy(threads);
    return failed > 0 || !threads;
}
