// All that can change after the start, and its format.
//
// Particles are stored in the order of their nodes, and springs by their points, so the format
// depends on the numbering of sim/mesh/ but not on how the model or the search is laid out. To
// change either, raise the version and go on reading the earlier ones.
#ifndef SIM_CHECKPOINT_SNAPSHOT_H
#define SIM_CHECKPOINT_SNAPSHOT_H

#include "sim/checkpoint/codec.h"
#include "sim/rebuild.h"

enum { SNAPSHOT_VERSION = 1 };

typedef struct snapshot {
    state state; // but for its arrays, which are in `particles`
    vec3 wind;
    topology *topologies; // (cloths)
    heritage particles;
    uint32_t pin_count;
    pin *pins;
    collider *colliders; // their offsets and deformation
} snapshot;

// The sizes of the scene. False if those that are read are others.
bool code_sizes(codec *c, const scene *s);

// Whatever is read without fault is safe to simulate. For writing, the springs must be numbered by
// snapshot_ranks.
void code_snapshot(codec *c, const tela_sim *sim, snapshot *s);

// (particles) each one's place in the format. NULL if there is no memory.
uint32_t *snapshot_ranks(const model *m, pool *memory);

#endif
