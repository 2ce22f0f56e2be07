// One patch of cloth walks the trees of the cloths and the colliders.
#ifndef SIM_CONTACT_SEEKER_H
#define SIM_CONTACT_SEEKER_H

#include "sim/contact/search.h"

// After all patches have been bounded. It changes only this patch's leeways.
void seeker_run(const search *s, const trial *t, const query *q, uint32_t index);

#endif
