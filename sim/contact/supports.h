// Particles that rest on analytic colliders, held there by the solver's filter.
//
// The filter prescribes the normal velocity of a sliding particle and the whole velocity of a stuck
// one. The solve's final residual is the impulse that this took, and Coulomb's law then says
// whether the particle sticks, slides or lets go.
#ifndef SIM_CONTACT_SUPPORTS_H
#define SIM_CONTACT_SUPPORTS_H

#include "sim/trial.h"

typedef enum support_mode { SUPPORT_NONE, SUPPORT_STICKS, SUPPORT_SLIDES } support_mode;

typedef struct support {
    support_mode mode;
    uint32_t collider;
    vec3 normal;
    vec3 velocity; // m/s that takes the particle to its gap, and along with the surface
    vec3 slip;     // the unit direction in which it slides
    double load;   // N along the normal
} support;

// A collider's poses at the start and the end of the step.
typedef struct sweep {
    pose from, to;
    bool still; // they are the same
} sweep;

// How far the solve that was just made is from obeying the contacts.
typedef struct misfit {
    double impulse; // N s applied that should not have been, or the reverse
    bool urgent;    // something has come much too close
} misfit;

// Where the collider takes a point that is fixed to it.
static inline vec3 sweep_carry(const sweep *s, vec3 p)
{
    return pose_apply(&s->to, pose_undo(&s->from, p));
}

// The distance to aim for in a step that starts at `distance`. Cloth that is too close regains its
// gap gradually, since it would leap if it did so at once.
static inline double recovered_gap(double distance, double gap, double h)
{
    const double time_constant = 0.05; // s
    const double top_speed = 0.3;      // m/s
    return lesser(gap, distance + h * lesser((gap - distance) / (time_constant + h), top_speed));
}

static inline double collider_gap(const collider *c, const tela_material *material)
{
    return material->thickness / 2 + c->offset;
}

// The colliders that any of a few particles may reach: bit k stands for those numbered k modulo 64.
uint64_t supports_within_reach(const trial *t, const sweep *sweeps, span rows);

// Carries a particle's support over from the last step, or finds one for where it is heading.
support support_predict(const trial *t, const sweep *sweeps, uint64_t near, uint32_t i,
                        const support *last);

void support_constrain(const trial *t, uint32_t i, const support *s);

// Brings the support up to date with the solve.
void support_review(const trial *t, const sweep *sweeps, uint64_t near, uint32_t i, support *s,
                    misfit *m);

#endif
