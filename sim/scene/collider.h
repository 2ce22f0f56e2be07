// A collider, as it was described.
#pragma once

#include "sim/collision/collider_geometry.h"
#include "sim/scene/motion.h"
#include "sim/scene/track.h"

typedef struct collider {
    collider_shape shape;
    double scale;
    vec3 center; // of its own frame, in the scaled frame of its definition
    pose placed;
    motion motion;
    double friction;
    track friction_keys;
    const uint32_t *triangles; // of its definition, with those that are ignored
    uint32_t triangle_count;
} collider;
