// The Evaluation phase: the cloth's own forces and their derivatives, straight into the system.
//
// Given a guess v at the step's velocities and the positions x that it leads to, it writes
//
//   A = M - h D - h^2 K        b += h f(x, v)
//
// with K = df/dx and D = df/dv. That is Baraff and Witkin's system with f + h K v replaced by the
// force that it estimates.
//
// The guess moves in straight lines, and so stretches whatever turns. K's geometric stiffness would
// take that for tension, which acts as inertia and pumps energy. So it is given the stress that the
// last linear solve reached instead: s + (ds/dw) dw.
#pragma once

#include "accel/offload/mirror.h"
#include "sim/forces/eddies.h"
#include "sim/math/aabb.h"
#include "sim/math/fixed_sum.h"
#include "sim/model/model_data.h"
#include "solver/system.h"

// Padded, so that one load brings it.
typedef struct __attribute__((aligned(32))) point {
    vec3 position;
} point;

// The elements are kept in sliced records, as rows are (accel/layout.h), and name particles by
// their rows. A hinge has its edge's number, and a border's has one wing and no angle. After those
// come the extra hinges of edges with three faces or more.
enum { HINGE_PARTICLES = 4 }; // the ends of the edge, then the two wings

enum hinge_field {
    HINGE_REST_COS,
    HINGE_REST_SIN,
    HINGE_DAMPING,
    HINGE_MIN_AREA,   // the doubled area of a wing that counts as collapsed, squared
    HINGE_INERTIA,    // against turning, that its bound may add
    HINGE_BOUND,      // on its stiffness, as if it were alone
    HINGE_COMPLIANCE, // of its edge's own angle, in a sweep
    HINGE_FIELDS
};

// A face has a turn and a moment at each side, in the sense of that side's hinge; see bending.c.
// Its bending stiffness is the symmetric block between them, and then its shares of the hinges'
// angles. It names the moments across its sides.
enum { SIDES = 3, STIFFNESS_SHARE = SYMMETRIC_FIELDS, STIFFNESS_FIELDS = STIFFNESS_SHARE + SIDES };

// The quads of a fabric.
enum fabric_quad {
    FABRIC_WARP, // a thread_law
    FABRIC_WEFT,
    FABRIC_SHEAR,    // a shear_law, the damping, and the cloth's pressure
    FABRIC_SLACK,    // the buckling areas, 1 / the allowed strain residual, and 1 / the yield
                     // curvature
    FABRIC_FRICTION, // the bending stiffnesses, and the two shares of hysteresis.h
    FABRIC_QUADS
};

enum face_index {
    FACE_PARTICLE,
    FACE_HINGE = FACE_PARTICLE + 3,
    FACE_FABRIC = FACE_HINGE + 3, // its first quad
    FACE_INDICES
};

enum face_field {
    FACE_DU,               // 2: of corners 1 and 2
    FACE_DV = FACE_DU + 2, // 2
    FACE_AREA = FACE_DV + 2,
    FACE_FINENESS,   // see membrane_fineness
    FACE_HINGE_SIGN, // 3: 1 if the hinge's normal is this face's, -1 if reversed, 0 for no hinge
    FACE_FIELDS = FACE_HINGE_SIGN + 3
};

// What a face works out for the rows of its corners, in quads.
enum face_result {
    RESULT_WARP,   // w_u, and the weight of its outer product
    RESULT_WEFT,   // w_v, likewise
    RESULT_STRESS, // uu, vv and uv, and the weight of the shear's outer product
    RESULT_QUADS
};

// A particle's slots in the edge part go round it in order. Each has the face that lies between its
// neighbour and the next slot's, if there is one; the last slot's next is the first.
enum fan_index { FAN_RESULT, FAN_FORCE, FAN_INDICES };

enum fan_field {
    FAN_DU, // the chart's gradient for this slot's neighbour
    FAN_DV,
    FAN_NEXT_DU, // and for the next slot's
    FAN_NEXT_DV,
    FAN_BEND, // what bending adds to this slot's block, before bend_scale
    FAN_FIELDS
};

typedef GLOBAL struct elements {
    uint32_t count;
    GLOBAL uint32_t *indices;
    reals fields;
} elements;

typedef struct force_conditions {
    double h;     // s
    vec3 wind;    // m/s
    double drag;  // kg/m^3: the air's density times the drag coefficient
    double lift;  // kg/m^3: that density times the slope of the normal force's coefficient
    bool is_sewn; // so the pressure is on, and bending may yield
    bool has_eddies;
} force_conditions;

// Of the faces of one piece.
typedef struct membrane_sums {
    double energy;      // J of stretch and shear
    double peak_strain; // along warp or weft

    // Only from a review:
    double peak_growth, growth_squares; // of the tensile strain that the step adds
    double peak_residual; // of the strain that no tension accounts for, over what is allowed
    double excess; // J that the step stores, beyond the work of the forces that the solve applied

    double bound_work; // J; see false_inertia.h
} membrane_sums;

// One of the Jacobi sweeps of bending.c.
typedef GLOBAL struct bending_sweep {
    GLOBAL const struct forces *forces;
    double relaxation;
    reals moments, next_moments;
} bending_sweep;

enum { SWEEPS_A_ROUND = 2 };

typedef GLOBAL struct forces {
    GLOBAL const struct model *model;
    GLOBAL struct linear_system *system;
    GLOBAL const struct force_kernels *kernels;

    // The caller fills these, and the system's right-hand side, before forces_evaluate.
    GLOBAL point *points; // (rows)
    reals velocities;     // (rows x 4) the last is 1 where the particle is pinned, and else 0
    reals eddies;         // (rows x 4) m/s on top of the wind; only if the scene has turbulence
    reals mass;           // (rows) as the integrator has it; at first the model's
    force_conditions conditions;
    GLOBAL eddy_field *turbulence; // from which the eddies are sampled
    GLOBAL const float4 *stress;   // (faces) for the geometric stiffness; and the slack
    GLOBAL float4 *next_stress;    // from forces_review; it may be the same array
    GLOBAL const float *bend;      // (hinges) each angle is taken within half a turn of this
    GLOBAL float *next_bend;
    GLOBAL bool *damped; // (pieces) by bending's bound; see false_inertia.h

    // These are NULL without hysteresis.
    GLOBAL float4 *shear_friction, *bend_friction, *plastic_curvature; // (faces) as in the state
    reals rest_turns;                                                  // as the turns

    struct elements hinges;
    struct elements faces, stiffness, fans; // the faces end with a blank one, for gaps and borders
    reals fabrics;                          // (regions of all cloths x FABRIC_QUADS x 4)
    reals slopes;                           // (hinges x 4) see bending.c
    reals hinge_turns;                      // (hinges) with the damping
    reals hinge_compliance;                 // (hinges) 0 where both ends are pinned
    reals turns, compliance;                // (faces x SIDES) sliced
    reals moments; // likewise; of all these, the faces' pass spares only this
    struct bending_sweep sweeps[SWEEPS_A_ROUND];
    reals creases;                  // (hinges) negative where it needs true blocks
    reals results;                  // (faces x RESULT_QUADS x 4)
    reals corner_forces;            // (faces x 3 x 4) and the air's drag
    reals guess_stress;             // (faces) sliced, times the area
    GLOBAL double *bound_work;      // (chunks + pieces) by the sum of those two numbers
    GLOBAL membrane_sums *partials; // (chunks of faces + pieces) likewise
    GLOBAL uint32_t *creased;       // (chunks of hinges) 1 if any needs true blocks
    bool has_creases;
    GLOBAL struct crease_list *crease_lists; // (chunks of hinges) on the host
    GLOBAL fixed_sum *crease_work;           // (pieces) J/kg, on a device
    pool memory;
} forces;

// Sizes the system and sets its pattern as well. False if there is no memory.
bool forces_build(forces *f, const model *m, linear_system *system,
                  const struct worker_config *config);
void forces_free(forces *f);
void forces_mirror(const forces *f, mirror *m);

// Of a cloth, from the next evaluation on.
void forces_set_pressure(forces *f, const struct cloth_range *range, double pressure);

// All but the true blocks of creases, which creases.h adds.
void forces_evaluate(forces *f);

// These take the points as they are now, and fill a sum for each piece. A point that is not finite
// gives sums that are not.
void forces_measure(forces *f, membrane_sums *sums);

// A review comes after a solve, and sets next_stress. Its sums come after mirror_wait.
void forces_review(forces *f);
void forces_sum_review(const forces *f, membrane_sums *sums);

// The first passes of forces_evaluate alone.
void forces_find_moments(forces *f);

// J, with the velocities zero.
double forces_bending_energy(forces *f);
