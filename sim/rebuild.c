// Makes all that depends on the cloths' topology: the model, the state's arrays, the system, the
// forces and contact.
#include "sim/sim.h"

// Below this ratio of stiffness to inertia in the matrix, block Jacobi converges in so few
// iterations that the levels cost more than they save.
#define LEAST_FOR_MULTILEVEL 10

static double stiffness_over_inertia(const scene *s)
{
    const double h = sim_longest_step(&s->settings);
    double most = 0;
    for (const cloth *c = s->cloths.items; c < s->cloths.items + s->cloths.count; c++) {
        for (size_t k = 0; k < c->fabrics.count; k++) {
            const tela_material *m = &c->fabrics.items[k].material;
            most = greater(most, h * (h + m->damping) * greater(m->stretch[0], m->stretch[1]) *
                                     c->topology.count / (m->density * c->info.area));
        }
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

static bool allocate_state(tela_sim *sim)
{
    state *s = &sim->state;
    const uint32_t count = sim->model.particle_count;
    s->memory = (pool){0};
    s->x = POOL_NEW(&s->memory, vec3, count);
    s->v = POOL_NEW(&s->memory, vec3, count);
    s->acceleration = POOL_NEW(&s->memory, vec3, count);
    s->calm = POOL_NEW(&s->memory, uint8_t, count);
    sim->trial = (trial){.scene = &sim->scene,
                         .model = &sim->model,
                         .system = &sim->system,
                         .threads = sim->threads,
                         .from = {sim_time(sim, 0), 0},
                         .to = {sim_time(sim, 0), 0},
                         .x = s->x,
                         .v = s->v,
                         .next_x = POOL_NEW(&s->memory, vec3, count),
                         .next_v = POOL_NEW(&s->memory, vec3, count),
                         .holder = POOL_NEW(&s->memory, uint32_t, count),
                         .pinned = POOL_NEW(&s->memory, bool, count)};
    return !s->memory.failed;
}

static void place_particles(tela_sim *sim)
{
    const model *m = &sim->model;
    for (uint32_t i = 0; i < m->particle_count; i++) {
        const cloth *c = m->cloths[m->particle_cloth[i]].cloth;
        sim->state.x[i] = pose_apply(&c->placed, m->rest[i]);
    }
}

// A new particle starts half way between its ends. The surface and the velocity over it are then as
// they were, and so are the stretch energy and the momentum; the kinetic energy of lumped masses
// can only fall.
static void carry_particles(state *s, const cloth_range *range, const state *old,
                            const cloth_range *old_range)
{
    for (uint32_t node = 0; node < range->cloth->tree.node_count; node++) {
        const uint32_t i = range->particle_of[node];
        const uint32_t was = old_range->particle_of[node];
        if (i != NO_PARTICLE && was != NO_PARTICLE) {
            s->x[i] = old->x[was];
            s->v[i] = old->v[was];
            s->acceleration[i] = old->acceleration[was];
            s->calm[i] = old->calm[was];
        } else if (i != NO_PARTICLE) {
            const particle_pair ends = range_ends(range, node);
            s->x[i] = vec3_lerp(s->x[ends.a], s->x[ends.b], 0.5);
            s->v[i] = vec3_lerp(s->v[ends.a], s->v[ends.b], 0.5);
            s->acceleration[i] = vec3_lerp(s->acceleration[ends.a], s->acceleration[ends.b], 0.5);
        }
    }
}

static bool build_forces(tela_sim *sim)
{
    forces_free(&sim->forces);
    return system_resize(&sim->system, sim->model.particle_count) &&
           forces_build(&sim->forces, &sim->model, &sim->system, &sim->config);
}

tela_status sim_rebuild(tela_sim *sim)
{
    model old_model = sim->model;
    state old_state = sim->state;
    sim->state.memory = (pool){0};
    bool ok = model_build(&sim->model, &sim->scene) && allocate_state(sim);
    if (ok && old_model.cloth_count == 0) {
        place_particles(sim);
    }
    for (uint32_t k = 0; ok && k < old_model.cloth_count; k++) {
        carry_particles(&sim->state, &sim->model.cloths[k], &old_state, &old_model.cloths[k]);
    }
    ok = ok && build_forces(sim);
    if (ok) {
        contact_free(&sim->contact);
        contact_build(&sim->contact, &sim->trial);
    }
    pool_free(&old_state.memory);
    model_free(&old_model);
    if (!ok || sim->contact.out_of_memory) {
        return sim_out_of_memory(sim);
    }
    choose_solver(sim);
    return sim_check_workers(sim, master_wait(sim->system.workers));
}
