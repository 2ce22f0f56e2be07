// The air in sealed cloths, by Boyle's law: (atmosphere + p) V = amount.
//
// With g = dV/dx the force is p g, and its stiffness (atmosphere + p) / V g g' couples every
// particle of the cloth to every other. That term of the matrix is eliminated by its Schur
// complement. Before each solve of A dv = b, one of A y = h g gives the cloth's response to a
// pascal, so that the volume at the step's end is
//
//   V + y' b + (h g - A y)' z + h g' y dp
//
// where z is the prescribed change. Newton's method then gives the dp that meets the law, and the
// solve itself has b + h g dp. Cloths in one island take turns at the response, and are solved for
// together.
//
// Each opening is capped by a fan of triangles from its centre, whose load its rim bears. So the
// air pushes no piece along.
//
// A torn cloth has no inside to measure. Its air takes up the volume that it had, and all that the
// faces sweep from then on, so it does no more work than the law allows. Meanwhile it escapes.
#pragma once

#include "sim/forces/forces.h"
#include "sim/model/trial.h"

#ifndef ON_DEVICE
#include "solver/mpcg.h"
#endif

typedef struct gas_piece {
    double load;     // Pa on it, in the coming pass
    double pressure; // Pa, which the forces have put on its faces but not on its caps
    uint32_t apex;   // the particle from which its volume is measured
    bool is_sealed, is_torn;
} gas_piece;

// m^3, of a segment.
typedef struct gas_sums {
    double volume;   // or if it is torn, what it sweeps in the step
    double swelling; // h g' y
    double drift;    // y' b + (h g - A y)' z
} gas_sums;

INLINE gas_sums gas_sums_add(gas_sums a, gas_sums b)
{
    return (gas_sums){a.volume + b.volume, a.swelling + b.swelling, a.drift + b.drift};
}

typedef GLOBAL struct gas_work {
    GLOBAL const struct trial *trial;
    GLOBAL struct forces *forces;
    GLOBAL gas_piece *pieces;
    GLOBAL gas_sums *sums;                  // (segments)
    GLOBAL vec3 *gradients, *cap_gradients; // (particles) the second is a part of the first
    GLOBAL vec3 *rhs, *prescribed;          // (particles) the system's own, with that on the caps
    GLOBAL particle_pair *rim_edges;        // as their faces have them, by opening
    GLOBAL uint32_t *first_rim_edge;        // (openings + 1)
    uint32_t opening_count;

    uint32_t count;                 // of sealed cloths; with none, all the arrays are NULL
    GLOBAL struct gas_body *bodies; // (count) on the host
    pool memory;
} gas_work;

// False if there is no memory.
bool gas_build(gas_work *g, const trial *t, forces *f);
void gas_mirror(gas_work *g, mirror *m);

// Whether the lead-in is over and the amounts have yet to be taken. That needs the trial at a
// standstill.
bool gas_needs_sealing(const gas_work *g);
void gas_seal(gas_work *g);

// Before a step's first evaluation: gives the forces the pressures that change, keyed ones too.
void gas_begin_step(gas_work *g);

// Between assembly and the solve: corrects the pressures, and the right-hand side with them.
#ifndef ON_DEVICE
mpcg_result gas_solve(gas_work *g, mpcg_options options);
#endif

void gas_accept(gas_work *g);

PASS(measure_caps);     // by CHUNK openings
PASS(measure_gas);      // by segment
PASS(sum_gas_response); // likewise
PASS(load_gas);         // h g load, in place of the system's right-hand side
PASS(add_gas_load);     // and on top of it
