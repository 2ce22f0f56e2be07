// Culls the pairs of two patches with a discrete oriented polytope (k-DOP, k = 8; Klosowski et al.
// 1998) around each primitive, by table look-up for all primitives at once.
#pragma once

#include "sim/collision/features.h"

// A set of one patch's features: faces and then edges in the first word, vertices in the second.
typedef uint64_t feature_set __attribute__((vector_size(16)));

enum { AXES = 4, BINS = 32 };

// A cloth's patch, made ready for others to be compared with it.
//
// Its axes are its own normal and the normals of one face's sides. They travel with it, and so
// bound cloth far more tightly than the world's axes do. Along each, a table says which features
// reach below or above each bin, so that eight look-ups test a point against all of them at once.
typedef struct patch_kdop {
    placed_patch patch;
    vec3 origin[2]; // at the start and the end
    float4 axes[3];
    float4 low, high, bins_per_metre;
    feature_set reach_down_to[AXES][BINS + 2], reach_up_to[AXES][BINS + 2];
    feature_set at_vertex[PATCH_CORNERS];
    uint64_t vertex_bits; // a Bloom filter: bit k if it has a vertex numbered k modulo 64
    float size;           // m: the sum of how far it reaches from the origin along each axis

    // From the origin: its own points, and from PATCH_CORNERS on those of the other patch.
    float4 from[2 * PATCH_CORNERS], to[2 * PATCH_CORNERS];
} patch_kdop;

// After its `patch` has been filled in. `incidence` is that patch's part of the BVH's.
void kdop_build(patch_kdop *p, const uint64_t *incidence);

enum { MAX_FEATURE_PAIRS = PATCH_CORNERS * PATCH_CORNERS };

// The other patch, along the k-DOP's axes.
typedef struct kdop_overlap {
    const patch *shape;
    feature_set reaching; // its features that come within reach of the k-DOP as a whole
    float rounding;       // m by which a distance in floats may be wrong
    struct vertex_overlap {
        feature_set sides[2 * AXES]; // the features that it is not wholly beyond, on each side
        feature_set joined;          // those that have it as a vertex
    } vertices[PATCH_CORNERS];
} kdop_overlap;

// False if nothing of `other` comes within `reach`. Features of the same mesh that share a vertex
// are never paired.
bool kdop_test(patch_kdop *p, const placed_patch *other, const uint64_t *incidence, bool same_mesh,
               double reach, kdop_overlap *s);

// Lists the pairs that may come within reach, by `other` and then by `own`. Where the other patch
// is the k-DOP's own, each pair comes once.
uint32_t kdop_list_pairs(const patch_kdop *p, const kdop_overlap *s, pairing kinds,
                         feature_pair *pairs);
