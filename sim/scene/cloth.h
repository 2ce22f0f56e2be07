// A cloth, as it was described: its rest shape, fabrics and stitches.
#pragma once

#include "sim/mesh/bisection.h"
#include "sim/mesh/joints.h"
#include "sim/scene/motion.h"

// What a face is made of.
typedef struct cloth_region {
    tela_fabric fabric;
    double scale; // of its rest lengths
} cloth_region;

typedef struct cloth {
    clean_mesh mesh; // scaled, but still in its own frame
    pose placed;
    vec3 velocity;
    double pressure;
    tela_cloth_info info;

    bool flat_at_rest;
    double pattern_scale;       // m for a unit of UV, if it is
    LIST(cloth_region) regions; // the whole cloth, then those that were added
    uint32_t *face_region;      // (faces)

    stitch *stitches;
    uint32_t stitch_count;
    uint32_t *joint;   // (given particles) see plan_joints
    vec3 *panel_shift; // (given particles) see panel_motion.h; NULL without stitches
    sym2 *gathers;     // (faces) see gathers.h; or NULL

    uint32_t layer;
    vec3 *wrapped; // (given particles) see dress/dress.h; or NULL

    bisection tree;  // of the mesh with every joint shut
    uint32_t budget; // of particles

    uint32_t vertex_count, triangle_count; // of the input
    vec3 *vertex_start;                    // (vertex_count) where they were placed
} cloth;

// Takes a cloth with its mesh and stitches to one that a model can be built from, with all its
// faces of one material. False if there is no memory.
bool cloth_prepare(cloth *c, const tela_cloth_def *def, const tela_fabric *fabric, pool *memory);
void cloth_free(cloth *c);

// Before any shrinking. It is worked out each time, since the model keeps the result.
face_chart cloth_chart(const cloth *c, uint32_t face);

// The rest shape of a face, or of a part of it, from that: after its region's shrinking, and
// a share of its gathering.
face_chart cloth_shrunk(const cloth *c, uint32_t face, face_chart part, double gathered);

// And from that, its rest shape when it has grown by some share from how it was wrapped.
face_chart cloth_ungrown(const cloth *c, uint32_t face, face_chart part, double grown);

// Works out the area and the mass in `info`.
void cloth_weigh(cloth *c);

// h (h + damping) k / m: the ratio of stiffness to inertia in the matrix, for a mean particle of
// its stiffest fabric.
double cloth_stiffness(const cloth *c, double h, double particles);

static inline bool cloth_has_detail(const cloth *c)
{
    return c->tree.places > 1;
}

static inline const cloth_region *region_of(const cloth *c, uint32_t face)
{
    return &c->regions.items[c->face_region[face]];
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
