// From the settings to the workers, and from the workers back to what the caller is told.
#include "sim/api/sim.h"

#include "accel/host/processors.h"
#include "sim/step/tolerances.h"
#include "solver/automatic.h"

#include <stdlib.h>

_Static_assert((int)TELA_BACKEND_SPE - TELA_BACKEND_OPENMP == BACKEND_SPE &&
                   (int)TELA_DEVICE_MODEL == DEVICE_MODEL,
               "the public enumerations follow those of accel/");

extern const pass_program step_passes; // from the build

static backend_id backend_of(tela_backend named)
{
    return (backend_id)(named - TELA_BACKEND_OPENMP);
}

static uint64_t count_particles(const scene *s)
{
    uint64_t count = 0;
    for (size_t k = 0; k < s->cloths.count; k++)
        count += s->cloths.items[k].mesh.particle_count;
    return count;
}

static bool needs_doubles(const scene *s)
{
    bool needs = s->settings.precision == TELA_DOUBLE;
    for (const cloth *c = s->cloths.items; c < s->cloths.items + s->cloths.count; c++) {
        const double finest = min_d(c->tree.node_count, max_d(c->budget, c->mesh.particle_count));
        needs |=
            cloth_stiffness(c, longest_step(&s->settings), finest) > max_single_stiffness(finest);
    }
    return needs;
}

static tela_status configure(tela_sim *sim, worker_config *config)
{
    const tela_settings *settings = &sim->scene.settings;
    *config =
        (worker_config){.devices = settings->devices,
                        .turn = settings->device_turn,
                        .units = settings->threads,
                        .simd = settings->simd == TELA_SIMD_AUTO
                                    ? simd_best()
                                    : (simd_level)(settings->simd - TELA_SIMD_PORTABLE),
                        .is_double = needs_doubles(&sim->scene),
                        .cache_folder = settings->cache_folder,
                        .passes = settings->offload == TELA_OFFLOAD_STEP ? &step_passes : NULL};
    if (config->simd > simd_best()) {
        return sim_fail(sim, TELA_DEVICE_FAILED, "this processor has no %s; its widest is %s",
                        simd_name(config->simd), simd_name(simd_best()));
    }
    config->threads =
        team_create(settings->threads > 0 ? settings->threads : default_thread_count());
    return config->threads ? TELA_OK : sim_out_of_memory(sim);
}

static tela_status open_system(tela_sim *sim, worker_config *config)
{
    const tela_backend named = sim->scene.settings.backend;
    config->backend = named == TELA_BACKEND_AUTO ? BACKEND_OPENMP : backend_of(named);
    if (named == TELA_BACKEND_AUTO
            ? system_open_automatic(&sim->world.system, config, count_particles(&sim->scene),
                                    &sim->notice)
            : system_open(&sim->world.system, config))
        return TELA_OK;
    if (!sim->world.system.unusable.text[0])
        return sim_out_of_memory(sim);
    if (config->is_double && sim->scene.settings.precision != TELA_DOUBLE) {
        config->is_double = false; // the device may have none, and floats are only slower to solve
        return open_system(sim, config);
    }
    return sim_fail(sim, TELA_DEVICE_FAILED, "the %s back end is unusable: %s",
                    backend_name(config->backend), sim->world.system.unusable.text);
}

static void describe_run(tela_sim *sim, const worker_config *config)
{
    const master *workers = sim->world.system.workers;
    const device_list *devices = master_devices(workers);
    for (uint32_t k = 0; k < devices->count; k++)
        sim->device_names[k] = devices->count > 1 ? devices->items[k].name : master_device(workers);
    sim->run = (tela_run_info){
        .size = sizeof sim->run,
        .backend = (tela_backend)(TELA_BACKEND_OPENMP + config->backend),
        .device = master_device(workers),
        .threads = master_units(workers) > 0 ? master_units(workers) : team_size(config->threads),
        .preconditioner = uses_jacobi(&sim->scene.settings) ? TELA_PRECONDITIONER_JACOBI
                                                            : TELA_PRECONDITIONER_MULTILEVEL,
        .tolerance = solve_tolerance(&sim->scene.settings),
        .precision = config->is_double ? TELA_DOUBLE : TELA_SINGLE,
        .whole_step = master_mirror(workers) != NULL,
        .device_count = devices->count,
        .device_names = sim->device_names,
        .notice = sim->notice.text[0] ? sim->notice.text : NULL};
}

tela_status sim_open_workers(tela_sim *sim)
{
    worker_config *config = &sim->world.config;
    const double began = clock_ms();
    TRY(configure(sim, config));
    TRY(open_system(sim, config));
    sim->world.waits_for_phases = getenv("TELA_WAIT_FOR_PHASES") != NULL;
    describe_run(sim, config);
    sim->run.setup_ms = clock_ms() - began;
    return TELA_OK;
}

tela_status tela_get_traffic(tela_sim *sim, tela_traffic *traffic)
{
    REQUIRE_STARTED(sim);
    const worker_traffic t = master_traffic(sim->world.system.workers);
    return sim_copy_sized(
        sim, traffic,
        &(tela_traffic){sizeof *traffic, t.bytes, t.commands, t.overlapped, t.launches, t.waits});
}

tela_status tela_find_devices(tela_sim *sim, tela_backend named, uint32_t *count)
{
    REQUIRE(sim, named >= TELA_BACKEND_OPENMP && named <= TELA_BACKEND_SPE && count,
            "tela_find_devices takes a named back end and a place for the count");
    error_text why = {0};
    const bool any = backend_list(backend_of(named), &sim->found, &why);
    *count = sim->found.count;
    return any ? TELA_OK : sim_fail(sim, TELA_DEVICE_FAILED, "%s", why.text);
}

tela_status tela_get_device(tela_sim *sim, uint32_t index, tela_device_info *info)
{
    REQUIRE(sim, index < sim->found.count, "there is no number %u among the devices found", index);
    const device_info *d = &sim->found.items[index];
    const tela_device_info described = {.size = sizeof described,
                                        .name = d->name,
                                        .kind = (tela_device_kind)d->kind,
                                        .memory = d->memory,
                                        .has_double = d->has_double,
                                        .unusable = d->unusable.text[0] ? d->unusable.text : NULL};
    return sim_copy_sized(sim, info, &described);
}

double tela_cpu_quota(void)
{
    return cpu_quota("");
}

void tela_unbind_thread(void)
{
    unbind_thread();
}
