// Contact's force law. At a distance d within the gap, with r = sqrt(gap / d) - 1,
//
//   f = m (a1 r + a2 r^2)
//
// where m is a particle's mass, so that f stands for a pressure on any mesh. Like fabric, it is
// soft under a layer's own weight and then hardens. Its energy rises as -log d when the gap closes.
#pragma once

#include "sim/math/vec3.h"

#define BARRIER_LINEAR 800      // a1, m/s^2
#define BARRIER_QUADRATIC 3.2e5 // a2, m/s^2

typedef struct barrier_law {
    double mass; // kg
    double gap;  // m
} barrier_law;

// A point of the law.
typedef struct barrier_tangent {
    double force;     // N
    double distance;  // m
    double stiffness; // N/m
} barrier_tangent;

INLINE double barrier_force_at_root(barrier_law b, double r)
{
    return b.mass * r * (BARRIER_LINEAR + BARRIER_QUADRATIC * r);
}

// Infinite at no distance.
INLINE double barrier_force(barrier_law b, double distance)
{
    return barrier_force_at_root(b, distance > 0 ? max_d(sqrt(b.gap / distance) - 1, 0) : INFINITY);
}

INLINE barrier_tangent barrier_at_force(barrier_law b, double force)
{
    const double slope = // of f / m in r
        sqrt(BARRIER_LINEAR * BARRIER_LINEAR + 4 * BARRIER_QUADRATIC / b.mass * force);
    const double root = 1 + (slope - BARRIER_LINEAR) * (0.5 / BARRIER_QUADRATIC);
    return (barrier_tangent){force, b.gap / (root * root),
                             b.mass / (2 * b.gap) * slope * (root * root * root)};
}
