// What pressed on each particle in the last step, and which collider it leans on.
#pragma once

#include "sim/contact/penalty.h"

typedef struct last_load {
    double normal_force; // N, the most of any penalty
    surface_point on;    // the collider that it leans on; a still one, if there is a choice
    uint32_t layers;     // of cloth that lie between them
    vec3 normal;         // of that collider, or zero
    float velocity[3];   // m/s, of its surface there
} last_load;

INLINE bool last_load_leans(GLOBAL const last_load *b)
{
    return vec3_dot(b->normal, b->normal) > 0;
}

INLINE bool last_load_is_any(GLOBAL const last_load *b)
{
    return b->normal_force > 0 || last_load_leans(b);
}

// Whether its collider stands in the way of a push.
INLINE bool last_load_blocks(GLOBAL const last_load *b, vec3 push)
{
    return vec3_dot(b->normal, push) < OPPOSED_COSINE;
}

// In the step, for a point that is stuck to the surface.
INLINE vec3 surface_velocity(const trial *t, surface_point on, vec3 p)
{
    return vec3_scale(1 / t->h, vec3_sub(surface_point_carry(t->colliders, on, p), p));
}

// After a step, these go in order: the first pass, each point of each penalty, and the second pass.
PASS(note_filter_loads);
PORTABLE void last_load_add(const trial *t, GLOBAL const penalty *s, int k);
PASS(note_surface_velocities);

// Cloth that presses on cloth leans on what that does. This gives `b`, which stands for point j,
// the support of the penalty's other side. Returns whether that was news.
PORTABLE bool last_load_take_support(const trial *t, GLOBAL const penalty *s, int j,
                                     GLOBAL last_load *b);
