// What is under the pointer.
#ifndef APP_VIEWER_PICK_H
#define APP_VIEWER_PICK_H

#include "app/viewer/snapshot.h"

typedef enum pick_kind { PICK_NOTHING, PICK_CLOTH, PICK_COLLIDER } pick_kind;

typedef struct pick {
    pick_kind kind;
    tela_id id;           // of the cloth or collider
    uint32_t vertices[3]; // of the cloth, the nearest first
    uint32_t vertex_count;
    vec3s point;
} pick;

// A pin within `tolerance` radians of the ray wins over the cloth behind it, and a vertex that near
// counts where the ray misses everything: corners and hems are what people reach for.
pick pick_along(const snapshot *shot, ray r, float tolerance);

#endif
