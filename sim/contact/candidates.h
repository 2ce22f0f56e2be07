// Which vertices, edges and faces of two patches may come close during a step.
#ifndef SIM_CONTACT_CANDIDATES_H
#define SIM_CONTACT_CANDIDATES_H

#include "sim/contact/patchwork.h"
#include "sim/contact/proximity.h"

// A patch with its points' paths, in whatever frame the comparison is made.
typedef struct placed_patch {
    const patch *shape;
    const uint32_t *vertices;
    vec3 from[PATCH_CORNERS], to[PATCH_CORNERS];
} placed_patch;

typedef enum feature { VERTEX, EDGE, FACE, FEATURE_KINDS } feature;

typedef float axes_vector __attribute__((vector_size(16)));

// The range that a feature sweeps along four axes.
typedef struct extent {
    axes_vector low, high;
} extent;

// The features of one patch, and for each a bit for every vertex that it has of the first patch.
typedef struct feature_set {
    uint32_t count;
    uint8_t index[PATCH_CORNERS];
    uint64_t vertices[PATCH_CORNERS];
    extent extents[PATCH_CORNERS];
} feature_set;

// A cloth's patch made ready for others to be compared with it. The axes are its own normal and the
// normals of one face's sides, and they travel with it, which bounds cloth far more tightly than
// the world's axes do.
typedef struct probe {
    placed_patch patch;
    vec3 origin[2]; // at the start and the end
    axes_vector axes[3];
    extent whole;
    feature_set features[FEATURE_KINDS];
} probe;

// After its `patch` has been filled in.
void probe_prepare(probe *p);

// Which kinds of feature to pair: the probe's, then the other patch's.
typedef struct pairing {
    feature own, other;
} pairing;

typedef struct feature_pair {
    uint8_t pairing, own, other;
} feature_pair;

enum { MOST_PAIRINGS = 3, MOST_FEATURE_PAIRS = MOST_PAIRINGS * PATCH_CORNERS * PATCH_CORNERS };

// Lists, in order, the pairs that may come within `reach`. If the two are of one mesh, pairs that
// share a vertex are left out; if they are one patch, each pair is given once.
uint32_t probe_compare(const probe *p, const placed_patch *other, bool same_mesh, double reach,
                       const pairing *pairings, uint32_t pairing_count, feature_pair *pairs);

// A feature's vertices, as places in its patch; there are kind + 1 of them.
static inline void feature_corners(const patch *p, feature kind, uint8_t index, uint8_t *corners)
{
    for (int k = 0; k <= (int)kind; k++) {
        corners[k] = kind == VERTEX ? index
                     : kind == EDGE ? p->edges[index][k]
                                    : p->faces[index][k];
    }
}

#endif
