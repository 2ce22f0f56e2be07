// Cloth that has crossed something already: at a bad start, or in a pinch.
//
// Contact would hold a crossing in place as firmly as it keeps others from forming. So the pairs
// around a crossing are excused from it, and the smaller piece of cloth that the crossing cuts off
// is drawn gently back to the side where the rest is.
#ifndef SIM_CONTACT_TANGLES_H
#define SIM_CONTACT_TANGLES_H

#include "sim/contact/spring.h"

typedef struct tangles {
    uint32_t count; // edges through faces, and particles or faces inside analytic colliders
    double age;     // s for which there have been any
    uint64_t with;  // a bit for all that anything is tangled with
    vec3 place;     // of one of them

    uint64_t *marks;             // (particles) a bit for what each is tangled with
    uint64_t *strays;            // (particles) likewise, by piece
    touch_list pulls;            // the way out
    struct piercing_list *found; // (patches)
    uint32_t patch_count;
    uint32_t *knot; // (particles) the same for those in one tangle of cloth with cloth
    uint32_t *piece, *piece_size; // (particles)
    bool *cut;                    // (edges)
    pool memory;
} tangles;

// These are false if there is no memory.
bool tangles_build(tangles *g, const trial *t, const search *s);
void tangles_free(tangles *g);

// Looks at the positions t->x, with the colliders placed there at both ends of the step.
bool tangles_find(tangles *g, search *s, const trial *t, const obstacle *obstacles);

// The springs that draw the strays back, for the trial as it stands.
bool tangles_pull(const tangles *g, const trial *t, const obstacle *obstacles,
                  spring_list *springs);

bool tangles_excuse(const tangles *g, const obstacle *obstacles, const candidate *c);

#endif
