// How a pin's vertices follow a collider.
#ifndef SIM_ATTACHMENT_H
#define SIM_ATTACHMENT_H

#include "sim/contact/obstacle.h"
#include "sim/trial.h"

// Binds the attached pins that are still loose, where the cloth is at the start of the step.
void attachments_bind(const trial *t, scenery *colliders);

// Where a bound pin holds its vertex k, in the collider's own frame.
vec3 attachment_anchor(const pin *p, const collider *c, uint32_t k, double progress);

#endif
