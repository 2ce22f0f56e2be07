// A simulation's life: create, start, advance, destroy.
#include "sim/sim.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *tela_version(void)
{
    return TELA_VERSION;
}

tela_sim *tela_create(void)
{
    tela_sim *sim = calloc(1, sizeof *sim);
    if (sim) {
        sim->scene.settings = tela_default_settings();
    }
    return sim;
}

void tela_destroy(tela_sim *sim)
{
    if (!sim) {
        return;
    }
    LIST_FREE(&sim->captured.matrix);
    LIST_FREE(&sim->captured.filter);
    LIST_FREE(&sim->captured.rhs);
    contact_free(&sim->contact);
    forces_free(&sim->forces);
    system_close(&sim->system);
    pool_free(&sim->state.memory);
    model_free(&sim->model);
    team_destroy(sim->threads);
    LIST_FREE(&sim->scene.cloths);
    LIST_FREE(&sim->scene.pins);
    LIST_FREE(&sim->scene.colliders);
    pool_free(&sim->scene.memory);
    free(sim);
}

const char *tela_message(const tela_sim *sim)
{
    return sim->message;
}

tela_status sim_fail(tela_sim *sim, tela_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sim->message, sizeof sim->message, format, arguments);
    va_end(arguments);
    return status;
}

tela_status sim_copy_sized(tela_sim *sim, void *target, const void *source)
{
    REQUIRE(sim, target && source, "a struct was expected, not NULL");
    const size_t size =
        *(size_t *)target < *(const size_t *)source ? *(size_t *)target : *(const size_t *)source;
    REQUIRE(sim, size > sizeof size, "a struct's size is not set; use tela_default_ or TELA_SIZED");
    memcpy((size_t *)target + 1, (const size_t *)source + 1, size - sizeof size);
    return TELA_OK;
}

// ---- Starting ----------------------------------------------------------------------------------

// Below this ratio of stiffness to inertia in the matrix, block Jacobi converges in so few
// iterations that the levels cost more than they save.
#define LEAST_FOR_MULTILEVEL 10

static double stiffness_over_inertia(const scene *s)
{
    const double h = sim_longest_step(&s->settings);
    double most = 0;
    for (size_t k = 0; k < s->cloths.count; k++) {
        const cloth *c = &s->cloths.items[k];
        const double stiffness = greater(c->material.stretch[0], c->material.stretch[1]);
        most = greater(most, h * (h + c->material.damping) * stiffness * c->info.particles /
                                 c->info.mass);
    }
    return most;
}

static void choose_solver(tela_sim *sim)
{
    const tela_settings *settings = &sim->scene.settings;
    const bool jacobi = settings->preconditioner == TELA_PRECONDITIONER_AUTO
                            ? stiffness_over_inertia(&sim->scene) < LEAST_FOR_MULTILEVEL
                            : settings->preconditioner == TELA_PRECONDITIONER_JACOBI;
    sim->run.preconditioner = jacobi ? TELA_PRECONDITIONER_JACOBI : TELA_PRECONDITIONER_MULTILEVEL;
    // Block Jacobi's residual understates smooth errors, so it must go further.
    sim->run.tolerance = settings->tolerance > 0 ? settings->tolerance : jacobi ? 0.01 : 0.03;
}

static bool build_state(tela_sim *sim)
{
    state *s = &sim->state;
    const uint32_t count = sim->model.particle_count;
    s->x = POOL_NEW(&s->memory, vec3, count);
    s->v = POOL_NEW(&s->memory, vec3, count);
    s->acceleration = POOL_NEW(&s->memory, vec3, count);
    s->step_size = 1 / sim->scene.settings.fps;
    sim->trial = (trial){.scene = &sim->scene,
                         .model = &sim->model,
                         .system = &sim->system,
                         .threads = sim->threads,
                         .x = s->x,
                         .v = s->v,
                         .next_x = POOL_NEW(&s->memory, vec3, count),
                         .next_v = POOL_NEW(&s->memory, vec3, count),
                         .holder = POOL_NEW(&s->memory, uint32_t, count),
                         .pinned = POOL_NEW(&s->memory, bool, count)};
    for (uint32_t i = 0; !s->memory.failed && i < count; i++) {
        const cloth *c = &sim->scene.cloths.items[sim->model.particle_cloth[i]];
        s->x[i] = pose_apply(&c->placed, sim->model.rest[i]);
        s->v[i] = c->velocity;
    }
    return !s->memory.failed;
}

static void finish_stats(tela_sim *sim)
{
    sim->stats.size = sizeof sim->stats;
    sim->stats.frame = sim->state.frame;
    sim->stats.time = sim->state.frame / sim->scene.settings.fps;
    sim->stats.particles = sim->model.particle_count;
    sim->stats.triangles = sim->model.face_count;
    sim->stats.contacts = contact_count(&sim->contact, &sim->model);
    sim->stats.crossings = sim->contact.tangles.count;
    vec3_store(sim->stats.crossing_place, vec3_add(sim->scene.origin, sim->contact.tangles.place));
}

tela_status tela_start(tela_sim *sim)
{
    REQUIRE(sim, !sim->threads, "tela_start is called once");
    REQUIRE(sim, sim->scene.cloths.count > 0, "there is no cloth to simulate");
    worker_config config;
    TRY(sim_open_workers(sim, &config));
    if (!model_build(&sim->model, &sim->scene) ||
        !system_resize(&sim->system, sim->model.particle_count) ||
        !forces_build(&sim->forces, &sim->model, &sim->system, &config) || !build_state(sim)) {
        return sim_out_of_memory(sim);
    }
    contact_build(&sim->contact, &sim->trial);
    if (sim->contact.out_of_memory) {
        return sim_out_of_memory(sim);
    }
    TRY(sim_check_workers(sim, master_wait(sim->system.workers)));
    choose_solver(sim);
    finish_stats(sim);
    sim->simd = config.simd;
    sim->started = true;
    return TELA_OK;
}

// ---- Advancing ---------------------------------------------------------------------------------

typedef struct frame_job {
    tela_sim *sim;
    tela_status status;
} frame_job;

static void lead_frame(void *context)
{
    frame_job *job = context;
    job->status = sim_simulate_frame(job->sim);
}

tela_status tela_advance(tela_sim *sim)
{
    REQUIRE_STARTED(sim);
    REQUIRE(sim, sim->failure == TELA_OK, "the simulation has failed, and can only be read");
    frame_job job = {sim, TELA_OK};
    sim->stats = (tela_frame_stats){0};
    team_run(sim->threads, lead_frame, &job);
    if (job.status == TELA_OK) {
        sim->state.frame++;
        for (size_t k = 0; k < sim->scene.pins.count; k++) {
            motion_end_frame(&sim->scene.pins.items[k].motion);
        }
        for (size_t k = 0; k < sim->scene.colliders.count; k++) {
            collider_end_frame(&sim->scene.colliders.items[k]);
        }
    }
    finish_stats(sim);
    sim->failure = job.status;
    return job.status;
}
