// What cloth remembers: friction between the threads, in shear and in bending; and plastic bending.
//
// With eta half the fabric's hysteresis, the elastic law keeps 1 - eta of its stress. Beside it is
// a spring of 4 eta times the stiffness, whose anchor slides so as to stay within a quarter of the
// greatest strain so far. So a first loading follows the elastic law, a cycle from rest to any
// strain and back loses 2 eta of its work, and cloth that is let go keeps eta / (1 - eta) of its
// strain. Anchors move between steps, and only so as to lessen the energy.
//
// Plastic bending moves with them. It is perfectly plastic: a face's rest curvature follows its
// shape operator S by radial return, so that |S - rest| stays within the yield curvature. The norm
// is Frobenius's, which for a fold in any direction is its curvature.
#pragma once

#include "sim/forces/forces.h"
#include "sim/model/state_data.h"

#define FRICTION_SPRING 4

// The share of the elastic law that is kept, and the spring beside it over the stiffness.
INLINE double elastic_share(GLOBAL const tela_fabric *fabric)
{
    return 1 - fabric->hysteresis / 2;
}

INLINE double friction_share(GLOBAL const tela_fabric *fabric)
{
    return FRICTION_SPRING * fabric->hysteresis / 2;
}

// Gives the forces the state's anchors. False if there is no memory.
bool hysteresis_attach(forces *f, const state *s);

// Works out what follows from them, wherever the passes run.
void hysteresis_start(forces *f);

// After forces_find_moments at the state's positions, with the velocities zero. Moves the anchors.
void hysteresis_slide(forces *f);
