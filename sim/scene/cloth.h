// A cloth, as it was described.
#ifndef SIM_SCENE_CLOTH_H
#define SIM_SCENE_CLOTH_H

#include "sim/mesh/joints.h"
#include "sim/mesh/subdivision.h"
#include "sim/motion.h"

// What a face is made of.
typedef struct fabric {
    tela_material material;
    double scale; // of its rest lengths
} fabric;

// Which of its possible meshes a cloth has now. The model is a function of this.
typedef struct topology {
    bool *present;      // (nodes) the particles are these
    uint32_t count;     // of them
    uint32_t *stand_in; // (given particles) itself, or once it has been sewn shut, its joint
    vec3 *layout;       // (given particles) where they lie beside each other: as given, or as sewn
    uint32_t version;   // goes up with each split and merge
} topology;

// What was last handed out of a cloth.
typedef struct cloth_view {
    subdivision vertices, uvs;
    LIST(double) uv_points;
    LIST(vec3) positions, velocities;
    uint32_t version; // of the topology, counted from 1
} cloth_view;

typedef struct cloth {
    clean_mesh mesh; // scaled, but still in its own frame
    pose placed;
    vec3 velocity;
    double pressure;
    tela_cloth_info info;

    bool flat_at_rest;
    double pattern_scale;  // m for a unit of UV, if it is
    LIST(fabric) fabrics;  // the cloth's own, then its regions'
    uint32_t *face_fabric; // (faces)

    stitch *stitches;
    uint32_t stitch_count;
    uint32_t *joint; // (given particles) see plan_joints
    vec3 *drift;     // (given particles) see drift.h; NULL without stitches

    bisection tree;  // of the mesh with every joint shut
    uint32_t budget; // of particles
    topology topology;

    uint32_t vertex_count, triangle_count; // of the input
    vec3 *vertex_start;                    // (vertex_count) where they were placed
    cloth_view view, finest_view;
    uint32_t
        rewound; // what restoring has taken off the version, so that callers never see one twice
} cloth;

// Takes a cloth with its mesh and stitches to one that a model can be built from, with all its
// faces of one material. False if there is no memory.
bool cloth_prepare(cloth *c, const tela_cloth_def *def, pool *memory);
void cloth_free(cloth *c);

// Before any shrinking. It is worked out each time, since the model keeps the result.
face_chart cloth_chart(const cloth *c, uint32_t face);

// Works out the area and the mass in `info`.
void cloth_weigh(cloth *c);

static inline bool cloth_has_detail(const cloth *c)
{
    return c->tree.places > 1;
}

static inline const fabric *cloth_fabric(const cloth *c, uint32_t face)
{
    return &c->fabrics.items[c->face_fabric[face]];
}

typedef struct fold {
    double cosine, sine;
} fold;

// Of an edge and its two wings, each from the edge's first end. The angle grows as the second wing
// rises along the normal of the first.
static inline fold fold_of(vec3 edge, vec3 first, vec3 second)
{
    const vec3 across = vec3_cross(second, edge);
    const double sine = vec3_length(edge) * vec3_dot(across, first);
    const double cosine = vec3_dot(across, vec3_cross(edge, first));
    const double size = sqrt(sine * sine + cosine * cosine);
    return size > 0 ? (fold){cosine / size, sine / size} : (fold){1, 0};
}

// Between two faces that share an edge. A seam lies flat.
fold cloth_rest_fold(const cloth *c, uint32_t first, uint32_t second);

#endif
