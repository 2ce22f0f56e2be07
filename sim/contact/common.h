// What the parts of contact response share.
#pragma once

#include "sim/collision/narrow_phase.h"
#include "sim/model/trial.h"

// Two colliders press cloth between them if their normals have a cosine under this.
#define OPPOSED_COSINE (-0.7)

// How far the last solve is from obeying the contacts of one piece.
typedef struct contact_residual {
    double impulse;      // N s applied that should not have been, or the reverse
    double false_work;   // J done by a collider that pulls, or by friction that turns a slide back
    double closing_work; // J, see penalty_error
    uint32_t held;       // particles that the filter has
    bool deep;           // some pair is deep within its gap
    bool moved;          // the review has set particles down on a collider
    bool chatters;       // some of its particles have just landed, or had their slides turned back
    bool sticks;         // friction holds some penalty
} contact_residual;

INLINE contact_residual residual_sum(contact_residual a, contact_residual b)
{
    return (contact_residual){a.impulse + b.impulse,
                              a.false_work + b.false_work,
                              a.closing_work + b.closing_work,
                              a.held + b.held,
                              a.deep || b.deep,
                              a.moved || b.moved,
                              a.chatters || b.chatters,
                              a.sticks || b.sticks};
}

// m/s, the fastest that contact brings cloth back to its gap.
#define RECOVERY_SPEED 0.2

// The distance to aim for in a step that starts at `distance`. Cloth that is too close regains its
// gap gradually, since it would leap if it did so at once.
INLINE double recovered_gap(double distance, double gap, double h)
{
    const double time_constant = 0.05; // s
    return min_d(gap, distance + h * min_d((gap - distance) / (time_constant + h), RECOVERY_SPEED));
}

INLINE uint32_t cloth_particle(const contact_point *c)
{
    return c->particles[c->particles[0] == NO_PARTICLE ? 3 : 0];
}

INLINE GLOBAL const tela_material *contact_material(const trial *t, const contact_point *c)
{
    return particle_material(t->model, cloth_particle(c));
}

// 1 / m = sum of w_i^2 / m_i over the free particles; 0 if nothing can yield.
INLINE double inverse_mass(const trial *t, const contact_point *c)
{
    double mobility = 0;
    for (int k = 0; k < 4; k++)
        if (c->particles[k] != NO_PARTICLE && !t->pinned[c->particles[k]])
            mobility += c->weight[k] * c->weight[k] / t->model->mass[c->particles[k]];
    return mobility;
}

// A bit that stands for a collider, or for cloth.
INLINE uint64_t mark_for(uint32_t index)
{
    return index == NO_COLLIDER ? 1 : (uint64_t)2 << index % 63;
}

// See penetrations.h.
typedef struct penetration {
    uint32_t particle, collider;
    vec3 push; // the collider's normal where it entered, or zero if that is not known
    bool forced;
} penetration;

// Of a pair's point k. With `along` 0, the push is left unknown.
INLINE penetration penetration_at(const contact_point *c, int k, double along, bool forced)
{
    return (penetration){c->particles[k], c->on.collider,
                         vec3_scale(k < (int)c->kind ? along : -along, c->normal), forced};
}

INLINE bool is_penetrated(const contact_point *c, int k)
{
    return c->ccd != CCD_MISS && c->on.collider != NO_COLLIDER && c->particles[k] != NO_PARTICLE;
}
