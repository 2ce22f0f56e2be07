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

// The caller's own motion, on top of the keys: at the start of the frame and at its end.
typedef struct steering {
    vec3 offset[2]; // m
    vec3 turn[2];   // about the pivot
} steering;

static inline void steering_end_frame(steering *s)
{
    s->offset[0] = s->offset[1];
    s->turn[0] = s->turn[1];
}

// A turn is the axis, times the angle in radians. The quaternion is w, x, y, z, of any length but
// 0; the rotation is of under half a turn.
vec3 turn_of_quaternion(const double q[4]);
vec3 turn_of_rotation(mat3 r);
mat3 rotation_of_turn(vec3 turn);
vec3 turn_then(vec3 first, vec3 second);

// A frame's rigid motion: that of its centre, and a turn about that.
typedef struct rigid_move {
    vec3 shift, turn;
} rigid_move;

pose motion_pose(const motion *m, const steering *own, instant when);
