// Pins that follow a collider: each vertex keeps its place in a frame that is fitted to the
// surface.
#pragma once

#include "sim/model/placing.h"

// Binds the attached pins that are still unbound, where the cloth is at the start of the step.
void attachments_bind(const trial *t);

// Where a bound pin holds its vertex k, in the collider's own frame.
vec3 attachment_anchor(const pin *p, const deformation *c, uint32_t k, double progress);
