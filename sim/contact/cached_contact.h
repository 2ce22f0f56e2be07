// What is kept of a penalty, under a name that does not depend on how its pair was found.
#pragma once

#include "sim/contact/penalty.h"

// Marks a point of a pair as a collider's vertex, and not a particle.
#define COLLIDER_POINT 0x80000000U

// A penalty, known by its pair's points.
typedef struct cached_contact {
    uint32_t collider;
    uint32_t kind;
    uint32_t points[4];
    double normal_force;
    vec3 friction_force;
} cached_contact;

INLINE cached_contact cached_contact_of(const penalty *s)
{
    cached_contact kept = {s->on.collider, s->kind, {0}, s->normal_force, s->friction_force};
    for (int k = 0, on_collider = 0; k < 4; k++) {
        kept.points[k] = s->term.particles[k] != NO_PARTICLE
                             ? s->term.particles[k]
                             : s->on.vertices[on_collider++] | COLLIDER_POINT;
    }
    return kept;
}

INLINE void put_in_order(uint32_t *a, uint32_t *b)
{
    const uint32_t least = *a < *b ? *a : *b;
    *b = *a < *b ? *b : *a;
    *a = least;
}

// Gives a pair one name, however its points came. Returns -1 if its sides changed places, or
// else 1.
INLINE double cached_contact_normalise(cached_contact *s)
{
    uint32_t *p = s->points;
    put_in_order(&p[2], &p[3]);
    if (s->kind == VERTEX_FACE) {
        put_in_order(&p[1], &p[2]);
        put_in_order(&p[2], &p[3]);
        return 1;
    }
    put_in_order(&p[0], &p[1]);
    if (p[0] <= p[2])
        return 1;
    const uint32_t second = p[1];
    put_in_order(&p[0], &p[2]);
    p[1] = p[3];
    p[3] = second;
    return -1;
}

// Only the name.
INLINE cached_contact cached_contact_for(const swept_pair *pair)
{
    cached_contact name = {.collider = pair->collider, .kind = pair->kind};
    for (int k = 0; k < 4; k++) {
        name.points[k] = pair->particles[k] != NO_PARTICLE ? pair->particles[k]
                                                           : pair->vertices[k] | COLLIDER_POINT;
    }
    return name;
}

// `sign` is what normalising the pair's name returned.
INLINE warm_start warm_start_of(cached_contact kept, double sign)
{
    return (warm_start){0, kept.normal_force, vec3_scale(sign, kept.friction_force), 0};
}
