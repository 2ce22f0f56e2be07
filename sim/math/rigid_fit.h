// The rigid motion that best takes some points to others, by least squares (Horn 1987).
#pragma once

#include "sim/math/pose.h"

// Where the points leave a choice, as on a line, it turns the least.
pose rigid_fit(const vec3 *from, const vec3 *to, uint32_t count);

vec3 centroid_of(const vec3 *points, uint32_t count);
