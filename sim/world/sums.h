// What a step sums over each piece of cloth, and what follows from that. Passes sum each segment
// slice by slice, so the sums depend neither on the threads nor on what else is in the scene.
#pragma once

#include "sim/forces/forces.h"
#include "sim/model/trial.h"

// See step/momentum.h. x is from the island's first particle.
typedef struct momentum_sums {
    vec3 impulse, torque; // sums of d and of x x d, where d is what a particle lacks
    sym3 blocks;          // of the mass blocks
    double weight;        // of w, a bound on each of those
    vec3 first;           // of w x
    sym3 second;          // of w x x'
    double mass;
    vec3 momentum, change, sweep; // of m u, m (u - v) and m u x (u - v)
} momentum_sums;

typedef struct motion_sums {
    double acceleration, roughness; // of m a0^2, and likewise
    double kinetic;                 // J
    vec3 linear_momentum, force;    // of m v and m a0
    bool touches, is_pinned;
} motion_sums;

INLINE motion_sums add_motion_sums(motion_sums a, motion_sums b)
{
    return (motion_sums){
        a.acceleration + b.acceleration, a.roughness + b.roughness,
        a.kinetic + b.kinetic,           vec3_add(a.linear_momentum, b.linear_momentum),
        vec3_add(a.force, b.force),      a.touches || b.touches,
        a.is_pinned || b.is_pinned};
}

typedef struct energy_sums {
    double kinetic, potential; // J
} energy_sums;

// The strongest outside_hold.
typedef struct hold_pair {
    uint8_t now, last;
} hold_pair;

typedef struct island_motion {
    hold_pair hold;
    vec3 shift, spin; // the momentum correction, about `origin`
    vec3 origin;
    vec3 free_acceleration; // of its centre of mass, by gravity and air
} island_motion;

// How a piece takes the step; see step/integrator.h.
typedef struct piece_plan {
    double theta, extra; // the second is (1 + theta) / interval - 1 / h
    double braking;      // the share of its motion about `velocity` that the guess takes away
    double ahead;        // s of its acceleration that the guess adds
    vec3 velocity, fall; // the second is added to the guess
    bool settles, has_weight;
} piece_plan;

typedef struct piece_sums {
    double acceleration, roughness;   // m/s^2, in the root mean square
    double kinetic;                   // J/kg
    vec3 velocity, mean_acceleration; // of its centre of mass
    bool touches;                     // anything, in the last step
    bool is_pinned;                   // somewhere
    bool is_held;        // by a contact, a pin of any kind, or a thread to another piece
    bool settles;        // see SETTLING_ACCELERATION
    double stored, lost; // J in the faces after the last Newton iteration, and that it took out
} piece_sums;

// About its centre of mass, in the root mean square.
INLINE double inner_speed(const piece_sums *p)
{
    return sqrt(max_d(2 * p->kinetic - vec3_dot(p->velocity, p->velocity), 0));
}

INLINE double inner_acceleration(const piece_sums *p)
{
    const vec3 mean = p->mean_acceleration;
    return sqrt(max_d(p->acceleration * p->acceleration - vec3_dot(mean, mean), 0));
}

// It is the context of the step's own passes.
typedef GLOBAL struct step_sums {
    GLOBAL const struct trial *trial;
    GLOBAL const struct forces *forces;

    // By segment:
    GLOBAL motion_sums *motions;
    GLOBAL energy_sums *energies;
    GLOBAL momentum_sums *momenta;
    GLOBAL hold_pair *segment_holds;
    GLOBAL double *error_work; // J, see integrator_error_work
    GLOBAL double *speeds;     // m^2/s^2: the greatest square among these velocities
    GLOBAL const vec3 *measured_velocities;

    GLOBAL uint32_t *overloads; // (chunks of faces) 1 if any has a tension that tears
    GLOBAL island_motion *islands;
    GLOBAL piece_plan *plans;
    GLOBAL float (
        *velocities)[3]; // (particles) state_velocity, as a device sends it for each frame

    // By piece, and only on the host:
    GLOBAL piece_sums *pieces;
    GLOBAL membrane_sums *reviewed, *measured;
    pool memory;
} step_sums;

// False if there is no memory.
bool sums_build(step_sums *s, const trial *t, const forces *f);
bool sums_mirror(step_sums *s, mirror *m);
