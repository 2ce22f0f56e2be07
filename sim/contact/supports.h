// Particles that rest on analytic colliders, held there by the solver's filter.
//
// The filter prescribes the normal velocity of a sliding particle and the whole velocity of a stuck
// one. The solve's final residual is the impulse that this took, and Coulomb's law then says
// whether the particle sticks, slides or lets go.
#ifndef SIM_CONTACT_SUPPORTS_H
#define SIM_CONTACT_SUPPORTS_H

#include "sim/contact/common.h"

typedef enum support_mode { SUPPORT_NONE, SUPPORT_STICKS, SUPPORT_SLIDES } support_mode;

typedef struct support {
    support_mode mode;
    uint32_t collider;
    vec3 normal;
    vec3 velocity;  // m/s that takes the particle to its gap, and along with the surface
    vec3 slip;      // the unit direction in which it slides
    double load;    // N along the normal
    double caution; // 1 once a slide has turned back, and less as another goes on
} support;

typedef struct supports {
    support *tried, *accepted; // (particles) of the trial, and of the last step
    misfit *misfits;           // (chunks)
    pool memory;
} supports;

// False if there is no memory.
bool supports_build(supports *s, const trial *t);
void supports_free(supports *s);

// Carries each support over from the last step, or finds one for where the particle is heading.
void supports_predict(supports *s, const trial *t, const obstacle *obstacles);
void supports_constrain(supports *s, const trial *t);
// Brings them up to date with the solve.
misfit supports_review(supports *s, const trial *t, const obstacle *obstacles);
void supports_accept(supports *s);

#endif
