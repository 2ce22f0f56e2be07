// A simulation's life: create, start, advance, destroy.
#include "sim/api/sim.h"

#include "sim/constraints/panel_motion.h"
#include "sim/dress/dress.h"
#include "sim/step/frame.h"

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
        sim->world.scene = &sim->scene;
    }
    return sim;
}

void tela_destroy(tela_sim *sim)
{
    if (!sim)
        return;
    world_free(&sim->world);
    for (size_t k = 0; k < sim->scene.cloths.count; k++) {
        cloth_free(&sim->scene.cloths.items[k]);
        cloth_views_free(&sim->cloth_views.items[k]);
    }
    LIST_FREE(&sim->cloth_views);
    LIST_FREE(&sim->collider_views);
    pool_free(&sim->view_memory);
    LIST_FREE(&sim->saved);
    LIST_FREE(&sim->scene.cloths);
    LIST_FREE(&sim->scene.colliders);
    LIST_FREE(&sim->scene.tacks);
    pool_free(&sim->scene.memory);
    free(sim);
}

const char *tela_message(const tela_sim *sim)
{
    return sim->world.message;
}

bool copy_sized(void *target, const void *source)
{
    if (!target || !source)
        return false;
    const size_t size =
        *(size_t *)target < *(const size_t *)source ? *(size_t *)target : *(const size_t *)source;
    if (size > sizeof size)
        memcpy((size_t *)target + 1, (const size_t *)source + 1, size - sizeof size);
    return size > sizeof size;
}

tela_status sim_copy_sized(tela_sim *sim, void *target, const void *source)
{
    REQUIRE(sim, target && source, "a struct was expected, not NULL");
    REQUIRE(sim, copy_sized(target, source),
            "a struct's size is not set; use tela_default_ or TELA_SIZED");
    return TELA_OK;
}

// ---- Starting ----------------------------------------------------------------------------------

static uint32_t frames_for(const scene *s, double seconds)
{
    return (uint32_t)ceil(seconds * s->settings.fps - 1e-6);
}

// Returns whether any is to be drawn in.
static bool measure_tacks(tela_sim *sim)
{
    bool any = false;
    for (size_t k = 0; k < sim->scene.tacks.count; k++) {
        tack *t = &sim->scene.tacks.items[k];
        const cloth *c = &sim->scene.cloths.items[t->cloths[0]];
        t->gap = vec3_sub(sim_position(sim, t->cloths[0], t->nodes[0]),
                          sim_position(sim, t->cloths[1], t->nodes[1]));
        any |= vec3_length(t->gap) > t->length + 2 * c->regions.items[0].fabric.material.thickness;
    }
    return any;
}

static void plan_lead_in(tela_sim *sim)
{
    scene *s = &sim->scene;
    bool sews = measure_tacks(sim);
    for (uint32_t k = 0; k < s->cloths.count; k++)
        sews |= cloth_needs_sewing(&s->cloths.items[k]);
    s->sew_frames = sews ? frames_for(s, s->settings.sew) : 0;
    s->settle_frames = frames_for(s, s->settings.settle);
    sim->world.state.lead_in = s->sew_frames + s->settle_frames;
}

// False if there is no memory.
static bool place_cloths(tela_sim *sim)
{
    scene *s = &sim->scene;
    state *start = &sim->world.state;
    bool ok = dress_cloths(s, start, sim->world.colliders);
    for (uint32_t k = 0; ok && k < s->cloths.count; k++) {
        const cloth *c = &s->cloths.items[k];
        ok = (!c->start || topology_take_start(&start->topologies.items[k], c)) &&
             panel_motion_plan(s, start, k);
    }
    measure_tacks(sim);
    return ok;
}

tela_status tela_start(tela_sim *sim)
{
    REQUIRE(sim, !sim->world.config.threads, "tela_start is called once");
    REQUIRE(sim, sim->scene.cloths.count > 0, "there is no cloth to simulate");
    TRY(sim_open_workers(sim));
    plan_lead_in(sim);
    TRY(world_build_colliders(&sim->world));
    if (!place_cloths(sim))
        return sim_out_of_memory(sim);
    TRY(frame_start(&sim->world));
    TRY(frame_describe(&sim->world));
    sim->started = true;
    return TELA_OK;
}

// ---- Advancing ---------------------------------------------------------------------------------

static void lead_frame(void *context)
{
    tela_sim *sim = context;
    sim->failure = frame_advance(&sim->world);
    if (sim->failure == TELA_NO_MEMORY)
        return;
    const tela_status described = frame_describe(&sim->world);
    sim->failure = described == TELA_OK ? sim->failure : described;
}

tela_status tela_advance(tela_sim *sim)
{
    REQUIRE_STARTED(sim);
    REQUIRE_RUNNING(sim);
    const double began = clock_ms();
    team_run(sim->world.config.threads, lead_frame, sim);
    tela_frame_stats *s = &sim->world.stats;
    s->evaluate_ms = clock_ms() - began - s->solve_ms - s->contact_ms - s->dlod_ms;
    return sim->failure;
}

tela_status tela_halt(tela_sim *sim)
{
    REQUIRE_STARTED(sim);
    REQUIRE_RUNNING(sim);
    return frame_halt(&sim->world);
}
