// Pins that follow a collider: each vertex keeps its place in a frame that is fitted to the
// surface.
#pragma once

#include "sim/model/placing.h"

// Binds the pins that are due, attached or not, where the cloth is at the start of a frame.
void attachments_bind(const trial *t);

// Where a bound pin holds its vertex k, in the collider's own frame.
vec3 attachment_anchor(const pin *p, const deformation *c, uint32_t k, double progress);
