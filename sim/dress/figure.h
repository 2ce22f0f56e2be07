// All that a garment is fitted to.
#pragma once

#include "sim/dress/skeleton.h"

typedef struct figure {
    body body;
    skeleton skeleton;
    const collider_geometry *colliders; // those of the body, and the rest
    uint32_t collider_count;
    vec3 up;          // against gravity, or zero
    double clearance; // m from the body to the garment
} figure;

// The radius of its thickest place.
static inline double trunk_radius(const figure *f)
{
    return f->skeleton.nodes.items[0].radius;
}
