// What passes need to know of cloth that is crossed. untangle.h works it out, on the host.
#pragma once

#include "sim/contact/penalty.h"

// See pulls.h.
typedef struct pull {
    contact_point pair;
    double share; // of a whole pull's stiffness
} pull;

typedef GLOBAL struct tangle {
    GLOBAL const struct trial *trial;
    double age;    // s for which there have been any crossings
    uint64_t with; // the marks of all that any edge or face is tangled with

    // These are by particle. They hold while `is_marked`, and are NULL until they are first needed.
    bool is_marked;
    GLOBAL uint64_t *marks;  // of what it is tangled with
    GLOBAL uint64_t *forced; // of the colliders that have penetrated it for lack of room
    GLOBAL uint64_t *yields; // of those that it lets in, as it would be torn otherwise
    GLOBAL uint32_t
        *labels[2];       // the same for those in one tangle of cloth: of two pieces, and of one
    GLOBAL vec3 *way_out; // of such a tangle, or zero if it has none

    GLOBAL double (*yield_stress)[2]; // (fabrics) N/m along each thread
    GLOBAL uint32_t *strained;        // a bit for each face that has more

    GLOBAL const pull *pulls;
    GLOBAL penalty *penalties; // one for each; that of a pull which does not act has no particles
    uint32_t pull_count;
} tangle;

INLINE GLOBAL uint32_t *tangle_labels(const tangle *g, const swept_pair *c)
{
    GLOBAL const uint32_t *pieces = g->trial->model->particle_piece;
    return g->labels[pieces[c->particles[0]] == pieces[c->particles[3]]];
}

// The sum of a closed collider's normals at its points of a pair, at the start of the step.
PORTABLE vec3 outwards_at(const collider_geometry *o, const swept_pair *c);

// `normal` is the narrow phase's.
PORTABLE bool tangle_skips_pair(const tangle *g, const swept_pair *c, vec3 normal);

// Whether its collider has penetrated any of its particles for lack of room.
PORTABLE bool tangle_is_forced(const tangle *g, const contact_point *c);

PASS(find_strained_faces); // by words of `strained`
PASS(make_pull_penalties);
