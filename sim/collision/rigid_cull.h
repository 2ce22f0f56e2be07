// Culls the pairs within a mesh that is finer than it is thick.
//
// Parts of one cloth keep half of their distance r in the rest shape. If two patches have moved as
// one rigid body but for differences of at most e, then r <= d + e for a pair at a distance d. So
// only a pair with d < e can be within that gap, however thick the cloth is.
#pragma once

#include "sim/collision/features.h"
#include "sim/math/pose.h"

// How one patch has turned from its rest shape, and what that leaves of its points at each end of
// the step.
typedef struct rigid_fit {
    mat3 rotation;
    bool is_rotation; // false if the face that it goes by has collapsed
    aabb remainders[2];
} rigid_fit;

PORTABLE rigid_fit rigid_fit_patch(const placed_patch *p, GLOBAL const vec3 *rest);

// The widest that a gap can be between that patch and another: e, or the least that any pair keeps.
PORTABLE double rigid_reach(const rigid_fit *fit, const placed_patch *other,
                            GLOBAL const vec3 *rest, double gap);
