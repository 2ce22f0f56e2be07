// The public function that times the solver.
#include "sim/api/sim.h"

#include "solver/bench/timing.h"

_Static_assert((int)TELA_MULTILEVEL_SOLVE == (int)OPERATION_MULTILEVEL_SOLVE,
               "the two lists of operations are one");

enum { MAX_ITERATIONS = 100000 };

typedef struct timing_job {
    bench bench;
    operation op;
    bool on_host;
    timing timed, stream;
} timing_job;

static void lead_timing(void *context)
{
    timing_job *job = context;
    job->timed = time_operation(&job->bench, job->op);
    if (job->timed.status == TIMING_OK && job->on_host)
        job->stream = time_stream(&job->bench, job->timed.working_set);
}

static tela_status check_timing(tela_sim *sim, const timing *t)
{
    REQUIRE(sim, t->status != TIMING_AT_REST,
            "the last step left nothing to solve for; time a cloth that is moving");
    if (t->status == TIMING_WORKER_FAILED)
        return world_check_workers(&sim->world, t->failure);
    return t->status == TIMING_OK ? TELA_OK : sim_out_of_memory(sim);
}

tela_status tela_time_operation(tela_sim *sim, tela_operation op, uint32_t samples,
                                tela_timing *result)
{
    REQUIRE(sim, sim->started && sim->world.state.frame > 0, "%s comes after tela_advance",
            __func__);
    REQUIRE_INTACT(sim);
    REQUIRE(sim, (unsigned)op < OPERATION_COUNT, "there is no operation number %d", (int)op);
    REQUIRE(sim, samples > 0, "a timing needs at least one sample");
    world *w = &sim->world;
    const mpcg_options options = {.max_iterations = MAX_ITERATIONS,
                                  .has_prescribed = sim->scene.colliders.count > 0};
    timing_job job = {.bench = {&w->system, w->model.slice_count * SLICE, w->config.threads,
                                w->config.simd, options, samples},
                      .op = (operation)op,
                      .on_host = sim->run.backend == TELA_BACKEND_OPENMP ||
                                 op == TELA_SCALAR_PRODUCT || op == TELA_BLOCK_PRODUCT};
    // It times the solver as the host would feed it.
    mirror *resident = w->system.mirror;
    system_fetch(&w->system);
    w->system.mirror = NULL;
    team_run(w->config.threads, lead_timing, &job);
    w->system.mirror = resident;
    TRY(check_timing(sim, &job.timed));
    TRY(check_timing(sim, &job.stream));

    const tela_timing ours = {.size = sizeof ours,
                              .median = job.timed.seconds.median,
                              .min = job.timed.seconds.min,
                              .max = job.timed.seconds.max,
                              .deviation = job.timed.seconds.deviation,
                              .iterations = job.timed.iterations,
                              .working_set = job.timed.working_set,
                              .traffic = job.timed.traffic,
                              .transfer_bytes = job.timed.transfer_bytes,
                              .dma_commands = job.timed.dma_commands,
                              .stream_bandwidth = job.on_host ? (double)job.stream.traffic /
                                                                    job.stream.seconds.median
                                                              : 0};
    return sim_copy_sized(sim, result, &ours);
}
