// Penalty contact with Coulomb friction, for one close pair, inside the implicit solve:
//
//   f_n = barrier(d) + damping        f_t = anchor - k slip,  |f_t| <= mu f_n
//
// k is the barrier's tangent. The anchor is the last step's friction, and slips only past Coulomb's
// limit, so cloth at rest does not creep.
#pragma once

#include "sim/contact/common.h"
#include "sim/forces/block_term.h"

typedef struct penalty {
    block_term term;
    vec3 normal;
    double normal_force; // N along the normal, by the last solve
    vec3 anchor;         // N of friction at the start of the step
    vec3 friction_force; // N of friction at next_x
    surface_point on;    // the collider, if there is one
    float friction;
    float gap_kept; // the share of its gap that it has in this step
    float closing;  // m by which the guess brings its pair together in the step
    uint8_t kind;
    bool slides;
} penalty;

typedef LIST(penalty) penalty_list;

// What a pair's next penalty takes over from its last.
typedef struct warm_start {
    uint64_t key;
    double normal_force;
    vec3 anchor;
    float gap_kept; // 0 if that was in the last step
} warm_start;

typedef struct penalty_history {
    const warm_start *previous; // or NULL
    double nearby_force;        // N, the most that its particles bore in the last step
    bool takes_over;            // its vertex bore a load on some other face
    double least_stiffness;     // N/m, for a pair that overlaps
} penalty_history;

// False if the pair needs no penalty, or nothing in it can move. `share` scales its repulsion.
PORTABLE bool penalty_make(const trial *t, const contact_point *c, double friction, double share,
                           penalty_history history, penalty *s);

// N that the solve has given it.
PORTABLE vec3 penalty_applied(const trial *t, const penalty *s);

typedef struct penalty_error {
    double impulse; // N s that it should not have applied
    // J that it has done on its pair, if that closes: negative, unless it has pulled. On stiff
    // cloth, neighbours can push and pull against each other with far more than the load.
    double closing_work;
} penalty_error;

// Notes the normal force that the solve gave it.
PORTABLE penalty_error penalty_review(const trial *t, penalty *s);
