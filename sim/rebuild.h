// Makes all that depends on the cloths' topology: the model, the state's arrays, the system, the
// forces and contact.
#ifndef SIM_REBUILD_H
#define SIM_REBUILD_H

#include "sim/sim.h"

// What one topology hands on to the next. Its particles may be numbered in any way.
typedef struct heritage {
    uint32_t count;
    uint32_t **particle_of; // (cloths) by node, as in cloth_range
    vec3 *x, *v, *acceleration;
    uint8_t *calm;
    contact_memory contact;
} heritage;

// The simulation as it stands, mostly by its own arrays. False if there is no memory. Either way,
// the springs are the caller's to free.
bool heritage_of(const tela_sim *sim, pool *memory, heritage *h);

// Builds for the topology that the cloths now have. `h` is NULL at the start.
tela_status sim_build(tela_sim *sim, heritage *h);

// After a cloth's topology has changed.
tela_status sim_rebuild(tela_sim *sim);

#endif
