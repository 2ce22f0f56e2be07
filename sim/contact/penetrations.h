// Particles that a collider has been let through, from when it enters until they are clear of it.
//
// Where it entered for lack of room, in a pinch or in a body's overlap, the crossings that follow
// are forced. They stay so as they slide over the cloth, and while they are being undone.
#pragma once

#include "sim/contact/crossings.h"
#include "sim/math/sparse_set.h"

typedef LIST(penetration) penetration_list;

// Work on crossings goes through these particles alone, which are few in a large cloth.
typedef struct crossed_cloth {
    sparse_set particles;     // all that have marks, crossings or penetrations, and maybe more
    const uint64_t *marks;    // (particles) as in tangle.h; they hold while there are crossings
    const vertex_faces *fans; // of all the cloth
} crossed_cloth;

// For each particle of a pair with a collider that CCD has not proved clear. False if there is no
// memory.
bool penetrations_add(penetration_list *all, const contact_point *c, bool knows_push, bool forced);

// Whether the particle is now on the far side of its collider.
bool penetration_has_passed(const trial *t, const penetration *p);

// Cloth that a closed mesh has swallowed whole crosses none of its faces, so the particles that a
// pinch has let in count for as long as they are inside. False if there is no memory.
bool penetrations_find_inside(const penetration_list *all, crossing_list *crossings,
                              const crossed_cloth *tangled, const trial *t);

// Brings the list up to date with the crossings and their marks. It says which crossings are
// forced, and leaves one entry for each particle and collider. Those that have come out on the
// collider's far side go to `passed`. False if there is no memory.
bool penetrations_review(penetration_list *all, crossing_list *crossings,
                         const crossed_cloth *tangled, const trial *t, penetration_list *passed);

// Renames the particles, and drops those that are gone.
void penetrations_renumber(penetration_list *all, const uint32_t *numbers);
