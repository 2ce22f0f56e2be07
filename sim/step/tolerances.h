// The limits that a step is held to. Those on sums apply to each piece of cloth by itself.
#pragma once

#include "sim/tela.h"

#include <math.h>

#define SHORTEST_STEP 2e-6 // s
// Below this, contact must do what it can without asking for a shorter step.
#define SHORTEST_CONTACT_STEP (1.0 / 1500)

// A piece may turn by this much in a step, in radians, unless that takes steps under a tenth of the
// longest.
#define MAX_TURN 0.15

// A step may add this much strain to one face, and to the root mean square of all.
#define MAX_STRAIN 0.2
#define MEAN_STRAIN 0.01
// A step with this many times that strain is not worth another solve, unless its threads have yet
// to stiffen.
#define REJECT_STRAIN_RATIO 3
#define REJECT_STIFFENING_RATIO 9

// The power that a step's errors may put in: REST_POWER, plus GAIN_RATE times the kinetic energy,
// up to MAX_POWER. A share of the stored energy comes on top, as its sum is only so exact.
#define REST_POWER 0.1 // W/kg
#define GAIN_RATE 1    // 1/s
#define MAX_POWER 2    // W/kg
#define ENERGY_ROUNDING 1e-3
// Shorter steps may put in as much as this one, s, since an impact's error hardly falls with them.
#define SHORTEST_POWER_TIME 1e-4

// The power that they may take out without another solve: LOST_POWER, plus LOSS_RATE times the
// kinetic energy.
#define LOST_POWER 0.2 // W/kg
#define LOSS_RATE 2    // 1/s

// The tolerance is relative to the last step's acceleration, but as if that were no less and no
// more than this, m/s^2. Cloth at rest then costs little, and a violent moment excuses no large
// error.
#define MIN_ACCELERATION 0.005
#define MAX_ACCELERATION 30
#define FIRST_ACCELERATION 5

// A piece that touches something and has less acceleration than this is settling, m/s^2. It has no
// swing to keep true, so this is the least for any piece that touches.
#define SETTLING_ACCELERATION 0.05
// And a solve's error may put in only this power, W/kg.
#define SETTLING_POWER 1e-7

// Contact forces are no more exact than this many times the tolerance, so nor need the solves be of
// a piece that touches something and is not settling.
#define CONTACT_ALLOWANCE 2

// What a solve leaves out is missing from the loads. To measure those takes this share of the
// tolerance.
#define LOAD_STRICTNESS 0.1

// On a fine mesh most of a solve's error is ripple that averages out, and on a coarse one it is the
// motion itself. So past this many particles a piece's tolerance grows as their fourth root.
#define SMALL_PIECE 256
#define MAX_ALLOWANCE 4

// A solve's error in the stress stays in the matrix as tension, which resists turning. It may add
// this many times the tolerance to a piece's moment of inertia.
#define FALSE_INERTIA 0.5

// Contact forces may be wrong by this much, in m/s^2, without another solve; and by no more than
// this rate, 1/s, times a piece's speed, or their chatter would keep it from rest.
#define CONTACT_ACCELERATION 1
#define CONTACT_RATE 10

// A piece with less kinetic energy than this is coming to rest, J/kg. To set its particles down
// may then add only this share of that energy in a second.
#define STILL_ENERGY 1e-3
#define STILL_GAIN_RATE 0.3

// A scene is at rest while no particle is faster than this, m/s. A piece that touches nothing may
// have a small swing to keep true.
#define REST_SPEED 2e-3
#define FREE_REST_SPEED 1e-4
#define LONGEST_REST_STEP (1.0 / 24)

// Past this ratio of stiffness to inertia in the matrix, floats lose the masses in rounding.
#define MAX_SINGLE_STIFFNESS 2e6

// A piece's own mass must show too. The errors add up as the root of its particles, and the masses
// as their number, so a small one that moves needs doubles sooner.
static inline double max_single_stiffness(double particles)
{
    return MAX_SINGLE_STIFFNESS * sqrt(fmin(particles / 1e6, 1));
}

enum { MAX_SOLVES = 3, MAX_STIFFENING_SOLVES = 8, MAX_ITERATIONS = 5000 };

static inline bool uses_jacobi(const tela_settings *settings)
{
    return settings->preconditioner == TELA_PRECONDITIONER_JACOBI;
}

static inline double solve_tolerance(const tela_settings *settings)
{
    return settings->tolerance > 0 ? settings->tolerance : 0.05;
}
