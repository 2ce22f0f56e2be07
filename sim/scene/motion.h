// Placement, and keyed rigid motion: translations and Euler angles, interpolated between keys.
#pragma once

#include "sim/math/pose.h"
#include "sim/tela.h"

// The rotation and translation of a placement, without its scale.
pose pose_of_placement(const tela_placement *placement);

// A time, which is negative in the lead-in, and how far through its frame it is, from 0 to 1.
typedef struct instant {
    double time;
    double progress;
    double ahead; // s by which keys are read later than that, in the frame of a cut
} instant;

typedef struct motion {
    GLOBAL const tela_key *keys;
    GLOBAL const bool *eased; // (key_count)
    uint32_t key_count;
    vec3 pivot;
} motion;

// `offset` is the caller's own translation, at the start of the frame and at its end.
pose motion_pose(const motion *m, const vec3 offset[2], instant when);
