// What the caller has described: settings, cloths, pins and colliders, checked and copied.
#ifndef SIM_SCENE_SCENE_H
#define SIM_SCENE_SCENE_H

#include "sim/scene/cloth.h"
#include "sim/scene/collider.h"
#include "sim/scene/pin.h"

// Everything is kept relative to `origin`, the place of the first thing added. Moving a whole scene
// then changes no bit of its motion, which would otherwise part ways at the first wrinkle.
typedef struct scene {
    tela_settings settings;
    vec3 origin;
    LIST(cloth) cloths;
    LIST(pin) pins;
    LIST(collider) colliders;
    pool memory;
} scene;

#endif
