// A cloth, as it was described: its rest shape, fabrics and stitches.
#pragma once

#include "sim/mesh/bisection.h"
#include "sim/mesh/joints.h"
#include "sim/scene/motion.h"
#include "sim/scene/track.h"

// A particle that a chain has added on an edge; see chains.h.
typedef struct added_particle {
    uint32_t ends[2], vertices[2]; // as particles, and in the input
    double along;                  // from the first, as a share
} added_particle;

// What a face is made of.
typedef struct cloth_region {
    tela_fabric fabric;
    double shrink;
    track shrink_keys;
    double shrink_share; // from the cloth's maps
} cloth_region;

// Of its rest lengths.
static inline double region_scale(const cloth_region *r, double time)
{
    return 1 - r->shrink_share * track_number(&r->shrink_keys, time, r->shrink);
}

typedef struct cloth {
    clean_mesh mesh; // scaled, but still in its own frame
    double scale;
    pose placed;
    vec3 velocity;
    double pressure;
    track pressure_keys;
    bool is_sealed;
    tela_cloth_info info;

    bool flat_at_rest;
    double pattern_scale;       // m for a unit of UV, if it is
    LIST(cloth_region) regions; // the whole cloth, then those that were added
    bool is_mapped;             // and then one for each face
    bool has_shrink_keys;
    uint32_t *face_region; // (faces)

    uint32_t *sewn_vertices; // (sewn_count x 2) as given, and those of chains
    uint32_t sewn_count;
    added_particle *added; // the last of the mesh's
    uint32_t added_count;
    stitch *stitches; // those of them that are kept
    uint32_t stitch_count;
    uint32_t *joint;   // (given particles) see plan_joints
    vec3 *panel_shift; // (given particles) see panel_motion.h; NULL without stitches
    vec3 *slides;      // (given particles) see chains.h; or NULL
    sym2 *gathers;     // (faces) see gathers.h; or NULL
    float *creases;    // (faces x 3) see folds.h; or NULL

    uint32_t layer;
    vec3 *start;         // (given particles) in its own frame; NULL for those of its mesh
    bool is_given_start; // by the caller, and not by dress/dress.h

    bisection tree;  // of the mesh with every joint shut
    uint32_t budget; // of particles

    uint32_t vertex_count, triangle_count; // of the input, and the vertices of chains
    vec3 *vertex_start;                    // (vertex_count) where they were placed
} cloth;

// These take a cloth with its mesh to one that a model can be built from, with all its faces of one
// material. Its seams are described in between. The second is false if there is no memory.
void cloth_set_rest(cloth *c, const tela_cloth_def *def);
bool cloth_prepare(cloth *c, const tela_cloth_def *def, const tela_fabric *fabric, pool *memory);
void cloth_free(cloth *c);

// Before any shrinking. It is worked out each time, since the model keeps the result.
face_chart cloth_chart(const cloth *c, uint32_t face);

// From the side's start to its end: in the UVs, if those are its rest shape.
vec3 cloth_side(const cloth *c, uint32_t side);

// The rest shape of a face, or of a part of it, from that: after its region's shrinking at some
// time, and a share of its gathering.
face_chart cloth_shrunk(const cloth *c, uint32_t face, face_chart part, double time,
                        double gathered);

// And from that, its rest shape when it has grown by some share from how it was wrapped.
face_chart cloth_ungrown(const cloth *c, uint32_t face, face_chart part, double grown);

// Works out the area and the mass in `info`.
void cloth_weigh(cloth *c);

// h (h + damping) k / m: the ratio of stiffness to inertia in the matrix, for a mean particle of
// its stiffest fabric.
double cloth_stiffness(const cloth *c, double h, double particles);

// Sets the stitches' gaps to those at the start.
void cloth_measure_gaps(cloth *c);

// Whether it has seams to shut or folds to press.
bool cloth_needs_sewing(const cloth *c);

static inline vec3 *cloth_start(const cloth *c)
{
    return c->start ? c->start : c->mesh.positions;
}

// m between its given particles, on average.
static inline double cloth_spacing(const cloth *c)
{
    return sqrt(c->info.area / c->info.particles);
}

static inline bool cloth_has_detail(const cloth *c)
{
    return c->tree.places > 1;
}

static inline const cloth_region *region_of(const cloth *c, uint32_t face)
{
    return &c->regions.items[c->face_region[face]];
}
