// A mesh's velocity jumps at its keys, and at each frame if it deforms. Newton's first guess knows
// nothing of that, and would have a limb run through its sleeve on one side and leave it on the
// other. So cloth that the jump pushes squarely gets that jump in its guess, and so does the cloth
// that it draws along, ring by ring. Cloth that is merely rubbed or left behind keeps its guess.
#pragma once

#include "sim/model/trial.h"

typedef struct carried {
    vec3 jump;
    uint32_t ring; // in which it was reached, from 1; or 0
} carried;

typedef GLOBAL struct carry_work {
    GLOBAL const struct trial *trial;
    GLOBAL carried *all; // (rows) or NULL, if no collider is a mesh
    GLOBAL uint32_t *any_pushed;
    uint32_t ring; // that is being reached
} carry_work;

// False if there is no memory.
bool carry_build(carry_work *c, const trial *t, pool *memory);
void carry_mirror(const carry_work *c, mirror *m);

// After the colliders have been placed for the step.
void carry_guess(carry_work *c);
PASS(find_pushed);
PASS(reach_next_ring);
PASS(add_jumps);
