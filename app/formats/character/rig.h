// An animated character, as glTF and FBX have one: a tree of nodes with keys, morph targets, and
// linear blend skinning.
//
//   x = sum of weight * world(joint's node) * bind(joint) * (position + sum of share * offset)
#pragma once

#include "app/base/arena.h"

// Row by row; the last column is the translation.
typedef struct affine {
    double m[3][4];
} affine;

#define AFFINE_IDENTITY ((affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

typedef struct rig_key {
    double time;     // s
    double value[4]; // a number, a vector, or a quaternion w, x, y, z
} rig_key;

// In order of time.
typedef struct rig_curve {
    rig_key *keys;
    uint32_t count;
} rig_curve;

// A node's descendants follow it directly.
typedef struct rig_node {
    const char *name;
    uint32_t parent; // the first has none
    uint32_t end;    // of its descendants
    affine rest;
    bool is_keyed; // then these take the place of `rest`
    rig_curve translation, rotation, scale;
} rig_node;

typedef struct rig_joint {
    uint32_t node;
    affine bind;
} rig_joint;

typedef struct rig_influence {
    uint32_t joint;
    double weight;
} rig_influence;

typedef struct rig_offset {
    uint32_t target;
    double by[3];
} rig_offset;

typedef struct rig_vertex {
    double position[3];
    rig_influence *influences; // their weights sum to 1
    rig_offset *offsets;
    uint32_t influence_count, offset_count;
} rig_vertex;

typedef struct rig {
    rig_node *nodes;
    rig_joint *joints;
    rig_curve *targets; // the share of each
    rig_vertex *vertices;
    uint32_t node_count, joint_count, target_count, vertex_count;
    double first_time, last_time; // s, of its keys
    bool has_lost_curves;         // its file joins some by steps or splines, and it by lines
} rig;

// Fills `positions` (vertex_count x 3), and `is_mirrored` (joint_count) unless that is NULL. False
// if there is no memory.
bool rig_pose(const rig *r, double time, double *positions, bool *is_mirrored);
