// A pin, as it was described.
#ifndef SIM_SCENE_PIN_H
#define SIM_SCENE_PIN_H

#include "sim/motion.h"

typedef struct pin {
    uint32_t cloth;
    uint32_t count;
    uint32_t *particles; // of the cloth's own mesh
    vec3 *anchors;       // where they are held, before the motion
    motion motion;
    double release;   // s; infinite for never
    double stiffness; // N/m, or 0 for exact
} pin;

#endif
