// A running simulation: the scene, its state, and all that is built from those for one topology.
#pragma once

#include "sim/constraints/loads.h"
#include "sim/constraints/pins.h"
#include "sim/constraints/stitches.h"
#include "sim/contact/contact.h"
#include "sim/forces/gas.h"
#include "sim/world/sums.h"
#include "solver/entries.h"

typedef struct captured_system {
    bool wanted;
    entry_list matrix, filter;
    LIST(vec3) rhs;
} captured_system;

typedef struct world {
    const scene *scene;
    state state;
    collider_geometry *colliders;
    pool memory; // of those

    worker_config config; // with the threads
    linear_system system;
    bool is_fetched; // the host has all of the state that is on it
    bool waits_for_phases;

    // Built anew for each topology:
    model model;
    forces forces;
    dynamic_blocks blocks;
    contact contact;
    trial trial;
    step_sums sums;
    stitch_work stitches;
    gas_work gas;

    pin_work pins;
    load_work loads;
    uint32_t last_iterations[2]; // of a step's first solve, and of a later one
    captured_system captured;
    tela_frame_stats stats;
    char message[256];
} world;

// In this order, once the system is open, and the state has its clock, topologies, colliders and
// pins.
tela_status world_build_colliders(world *w);
tela_status world_start(world *w);
void world_free(world *w);

// After a topology has changed.
tela_status world_rebuild(world *w);

// Likewise, once each cloth has been moved rigidly by its jump.
tela_status world_rebuild_after(world *w, const pose *jumps);

// Builds the rest for a model, whose attributes the state has. It takes over the model and the
// cache.
tela_status world_install(world *w, model *m, contact_cache *cache);

// Sets each face's stress to that of its strain, where no solve has given it one.
void world_start_stress(world *w);

// At the start of the coming frame.
static inline double world_time(const world *w)
{
    return state_instant(&w->state, w->scene, 0).time;
}

// Sets the message and returns `status`.
tela_status world_fail(world *w, tela_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline tela_status world_out_of_memory(world *w)
{
    return world_fail(w, TELA_NO_MEMORY, "out of memory");
}

// Turns what master_wait returned into a status.
tela_status world_check_workers(world *w, const char *failure);

// In ms. A device's work is otherwise charged to whichever phase next waits for it.
static inline double phase_clock(const world *w)
{
    if (w->waits_for_phases)
        mirror_wait(w->system.mirror);
    return clock_ms();
}

// What no other phase takes of a frame is the evaluation's.
#define TIMED(w, phase, statement)                                                                 \
    do {                                                                                           \
        const double began = phase_clock(w);                                                       \
        statement;                                                                                 \
        (w)->stats.phase##_ms += phase_clock(w) - began;                                           \
    } while (0)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const tela_status tried = (call);                                                          \
        if (tried != TELA_OK)                                                                      \
            return tried;                                                                          \
    } while (0)
