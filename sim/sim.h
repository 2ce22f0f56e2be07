// A simulation, from the inside.
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include "sim/contact/contact.h"
#include "sim/correction.h"
#include "sim/forces/forces.h"
#include "solver/entries.h"

// With the contacts of the last step, all that the next step depends on.
typedef struct state {
    uint32_t frame;
    vec3 *x;            // m (particles)
    vec3 *v;            // m/s
    vec3 *acceleration; // m/s^2 over the last step, for the warm start
    spin owed;
    double step_size; // s to try next
    pool memory;
} state;

typedef struct captured_system {
    bool wanted;
    entry_list matrix, filter;
    LIST(vec3) rhs;
} captured_system;

struct tela_sim {
    scene scene;
    bool started;
    tela_status failure; // of a frame, which then stays unfinished

    team *threads;
    simd_level simd;
    model model;
    state state;
    linear_system system;
    forces forces;
    contact contact;
    trial trial;
    spin trial_owes;

    tela_frame_stats stats;
    tela_run_info run;
    const char *device_names[MOST_DEVICES]; // of `run`
    device_list found;                      // by the last tela_find_devices
    captured_system captured;
    char message[256];
};

// Sets the message and returns `status`.
tela_status sim_fail(tela_sim *sim, tela_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline tela_status sim_out_of_memory(tela_sim *sim)
{
    return sim_fail(sim, TELA_NO_MEMORY, "out of memory");
}

// Copies between a caller's struct and ours, where the caller's may be of an earlier version. Both
// start with their size, and the target's is kept.
tela_status sim_copy_sized(tela_sim *sim, void *target, const void *source);

// Where a particle of a cloth's own mesh is now, before or after the start.
vec3 sim_position(const tela_sim *sim, uint32_t cloth_index, uint32_t particle);

// Makes the team, chooses the back end and opens the system on it. Fills in their part of `run`.
tela_status sim_open_workers(tela_sim *sim, worker_config *config);

// Turns what master_wait returned into a status.
tela_status sim_check_workers(tela_sim *sim, const char *failure);

double sim_longest_step(const tela_settings *settings);

// Takes the steps of one frame. To be called inside team_run.
tela_status sim_simulate_frame(tela_sim *sim);

// Keeps the system as it stands. False if there is no memory.
bool sim_capture(tela_sim *sim);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const tela_status tried = (call);                                                          \
        if (tried != TELA_OK) {                                                                    \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

// For the arguments of public functions.
#define REQUIRE(sim, condition, ...)                                                               \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return sim_fail(sim, TELA_INVALID, __VA_ARGS__);                                       \
        }                                                                                          \
    } while (0)

#define REQUIRE_STARTED(sim) REQUIRE(sim, (sim)->started, "%s comes after tela_start", __func__)
#define REQUIRE_NOT_STARTED(sim)                                                                   \
    REQUIRE(sim, !(sim)->started, "%s comes before tela_start", __func__)
#define REQUIRE_ID(sim, list, id)                                                                  \
    REQUIRE(sim, (id) < (sim)->scene.list.count, "there is no number %u among the " #list, id)

#endif
