// While they are sewn, the pieces of a cloth are carried towards each other.
//
// Drawn by their stitches alone they would belly out behind their edges, and a shoulder seam would
// arrive at the armpit. So each piece is given the shift that best closes its seams, and the cloth
// is damped towards the speed of that. The stitches have only the rest to do.
#ifndef SIM_DRIFT_H
#define SIM_DRIFT_H

#include "sim/trial.h"

// Sets the cloth's `drift`, if it has stitches. A pinned piece stays. False if there is no memory.
bool drift_plan(scene *s, uint32_t cloth_index);

// After a step, given how much of the shift is done in a second at its start and at its end.
void drift_apply(const trial *t, double rate_before, double rate_after, vec3 *v);

#endif
