// The Evaluation phase alone, on a mesh that is taken as it is: nothing is repaired or refused.
// Particles are numbered as in the rig's model.
#pragma once

#include "sim/forces/dynamic_blocks.h"
#include "sim/model/model.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/shapes.h"

typedef struct rig {
    tela_material material;
    uint32_t count;              // of particles
    vec3 *x, *v;                 // at first, at rest
    force_conditions conditions; // at first, a step of 1 s in a vacuum
    team *threads;
    cloth cloth;
    model model;
    linear_system system;
    forces forces;
    dynamic_blocks blocks;
    float4 *stress;
    pool memory; // owns the rig, and every array that the functions below return
} rig;

// Frees the mesh. The warp runs in a different direction on each face.
rig *rig_open(test_mesh mesh, tela_fabric fabric, simd_level simd, bool is_double);
void rig_close(rig *r);

vec3 *rig_vectors(rig *r);
vec3 *rig_random_vectors(rig *r, rng *random, double reach);

// Scales the rest shape, bends it, turns it, and moves each particle by up to `noise`.
void rig_deform(rig *r, double scale, double noise);

// Assembles the system at x and v, with the elastic stress at x as the carried one, and returns the
// forces.
vec3 *rig_evaluate(rig *r);

// A p, from the entries of the matrix as it was last assembled.
vec3 *rig_multiply(rig *r, const vec3 *p);

// The length of the longest vector, and of the longest difference. NaN if any is.
double rig_largest(const rig *r, const vec3 *a);
double rig_distance(const rig *r, const vec3 *a, const vec3 *b);

// Within a fraction of the longest expected vector, which must not be zero.
#define assert_vectors_agree(r, value, expected, fraction)                                         \
    assert_below(rig_distance(r, value, expected) / rig_largest(r, expected), fraction)

// Points about 0.1 m apart, off their grid, in cells cut either way, and raised by up to `relief`.
test_mesh irregular_sheet(uint32_t nu, uint32_t nv, double relief);
