// The changing shape of a collider: a PC2 file or numbered OBJ files, which stay on the disk; or a
// character's animation. Nothing here changes once it is open.
#pragma once

#include "app/formats/sequence.h"
#include "assets/embedded.h"

typedef struct scene_cache {
    const char *source;
    const char *owner;            // "collider" or "cloth"
    const char *path;             // NULL if the collider has no cache
    const embedded_file *bundled; // in place of a file, or NULL
    const struct rig *rig;        // likewise; its frames count from its first key
    double rig_fps;               // at which they are numbered
    double fps;
    double start; // the frame that plays at time 0

    // The collider, which may be a group of its OBJ file:
    uint32_t vertex_count, file_vertex_count;
    const uint32_t *file_vertices; // (vertex_count) their numbers in the file

    // What cache_open finds. Sample k is of frame first_frame + k * step.
    file_sequence sequence; // without a pattern for PC2
    uint32_t sample_count;
    double first_frame, step;

    // What the scene's loader finds:
    uint64_t checksum;     // of the collider's shapes and their spacing
    double min[3], max[3]; // the box that holds all of those shapes
    const char *warning;   // follows "the cache of NAME", or is NULL
} scene_cache;

bool cache_open(scene_cache *c, problem *p);

double cache_last_frame(const scene_cache *c);

// Which sample plays at `time`: a fraction between two, and held before the first and after the
// last.
double cache_sample_at(const scene_cache *c, double time);

// Fills `positions` (vertex_count x 3), in a straight line between the samples on either side.
bool cache_read(const scene_cache *c, double sample, double *positions, problem *p);
