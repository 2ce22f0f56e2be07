// All that a garment is fitted to.
#pragma once

#include "sim/dress/skeleton.h"
#include "sim/scene/cloth.h"

typedef struct figure {
    body body;
    skeleton skeleton;
    const collider_geometry *colliders; // those of the body, and the rest
    uint32_t collider_count;
    vec3 up;          // against gravity, or +Y without any
    double clearance; // m from the body to the garment
    bool is_traced;
} figure;

// A scene's figures, each traced when it is first asked for.
typedef struct figure_set {
    const collider_geometry *colliders;
    uint32_t collider_count;
    vec3 gravity;
    figure *items; // (collider_count + 1) of each collider alone, and then of all together
    pool memory;
} figure_set;

// The mesh that is nearest to the cloth, if that is a whole body; or else the union of the
// colliders, which may have no body. NULL if there is no memory.
figure *figure_near(figure_set *set, const cloth *c);
void figure_set_free(figure_set *set);

// The radius of its thickest place.
static inline double trunk_radius(const figure *f)
{
    return f->skeleton.nodes.items[0].radius;
}
