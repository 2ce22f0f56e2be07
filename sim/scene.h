// What the caller has described: settings, cloths, pins and colliders, checked and copied.
#ifndef SIM_SCENE_H
#define SIM_SCENE_H

#include "sim/mesh/repair.h"
#include "sim/motion.h"

typedef struct cloth {
    clean_mesh mesh; // scaled, but still in its own frame
    pose placed;
    vec3 velocity;
    tela_material material;
    tela_cloth_info info;

    uint32_t vertex_count;
    vec3 *vertex_start;                     // (vertex_count) where the input's vertices were placed
    vec3 *view_positions, *view_velocities; // (vertex_count) what tela_read_cloth hands out
} cloth;

typedef struct pin {
    uint32_t cloth;
    uint32_t count;
    uint32_t *particles; // of the cloth's own mesh
    vec3 *anchors;       // where they are held, before the motion
    motion motion;
    double release;   // s; infinite for never
    double stiffness; // N/m, or 0 for exact
} pin;

// In its own frame a sphere or capsule is what lies within `radius` of the segment
// between `ends`; a box lies between its `ends`; a plane goes through ends[0] with normal ends[1].
typedef struct collider {
    tela_shape shape;
    vec3 ends[2];
    double radius;
    vec3 *vertices; // a mesh's
    uint32_t *triangles;
    uint32_t vertex_count, triangle_count;

    double scale;
    vec3 center; // of its own frame, in the scaled frame of its definition
    pose placed;
    motion motion;
    double friction;
    double offset;
} collider;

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

static inline pose collider_pose(const collider *c, instant when)
{
    const pose moved = motion_pose(&c->motion, when);
    return pose_then(&c->placed, &moved);
}

#endif
