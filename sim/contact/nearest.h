// The point of a mesh collider that is nearest to another, at the start of the step.
#ifndef SIM_CONTACT_NEAREST_H
#define SIM_CONTACT_NEAREST_H

#include "sim/contact/obstacle.h"

typedef struct foot {
    double distance;
    vec3 normal; // towards the other point, or zero
    uint32_t vertices[3];
    double weight[3];
    uint32_t patch;
} foot;

// In the collider's own frame. `found` is zeroed or holds the last answer, whose patch is tried
// first and so rules out most of the tree. False if nothing is within reach.
bool nearest_find(const obstacle *o, vec3 point, double reach, foot *found);

#endif
