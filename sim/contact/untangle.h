// Untangling, after global intersection analysis (Baraff, Witkin and Kass 2003): for cloth that has
// crossed something already, at a bad start or in a pinch.
//
// Contact would hold a crossing in place as firmly as it keeps others from forming. So it skips the
// pairs around one, and the cloth on its wrong side is drawn gently back.
#pragma once

#include "sim/contact/pulls.h"
#include "sim/forces/dynamic_blocks.h"

typedef struct untangler {
    crossing_list crossings;
    penetration_list penetrations;
    penetration_list passed; // right through, in the last step
    uint64_t passing;        // the marks of the analytic colliders that are going right through
    tangle known;
    crossed_cloth cloth; // its fans are the owner's to build, by the time that anything has crossed
    parts parts;
    LIST(uint32_t) unsent; // particles whose marks a mirror may have wrongly
    pool memory;           // of their arrays

    pull_list pulls; // the way out: of colliders, and then of cloth
    size_t collider_pulls;
    penalty_list penalties; // of those
    mirror_copy mirrored_pulls;
    MIRROR_LIST(penalty) mirrored_penalties;
} untangler;

void untangle_free(untangler *g);

// Before the crossings are found anew.
void untangle_forget(untangler *g);

// Once they have been.
static inline bool untangle_has_work(const untangler *g)
{
    return g->crossings.count + g->penetrations.count > 0;
}

// These are false if there is no memory. The second takes the new crossings. The third is for the
// start of a step, when its pins are known. The last adds the penalties that draw the cloth back,
// for the trial as it stands.
bool untangle_mirror(untangler *g, mirror *m);
bool untangle_review(untangler *g);
bool untangle_predict(untangler *g);
bool untangle_add_terms(untangler *g, dynamic_blocks *blocks);
