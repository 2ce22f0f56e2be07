// A collider, as it was described.
#ifndef SIM_SCENE_COLLIDER_H
#define SIM_SCENE_COLLIDER_H

#include "sim/motion.h"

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

static inline pose collider_pose(const collider *c, instant when)
{
    const pose moved = motion_pose(&c->motion, when);
    return pose_then(&c->placed, &moved);
}

#endif
