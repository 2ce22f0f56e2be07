// The values of a USD file's attributes. USD's text lists each attribute through all of time, and
// a run makes all of them a frame at a time. So they are kept in a binary file in the order that
// they come, and sorted when the text is written.
#pragma once

#include "app/base/bytes.h"
#include "app/formats/polygons.h"

// In place of a frame, for a value that never changes.
#define USD_ALWAYS UINT32_MAX

// Each of these adds attributes to prim number `prim`. The matrix is 3 x 4, row by row.
void usd_pack_points(packer *out, uint32_t prim, uint32_t frame, const polygon_mesh *mesh,
                     double scale);
void usd_pack_velocities(packer *out, uint32_t prim, uint32_t frame, const double *velocities,
                         uint32_t count, double scale);
void usd_pack_topology(packer *out, uint32_t prim, uint32_t frame, const polygon_mesh *mesh);
void usd_pack_transform(packer *out, uint32_t prim, uint32_t frame, const double matrix[12]);

// A file of what was packed. A zeroed one is closed.
typedef struct usd_samples {
    FILE *stream;
    ARRAY(struct usd_sample) index; // by prim, attribute and frame
    size_t next;
    uint32_t last_frame;
    byte_array values; // of one sample
} usd_samples;

// These two return 0 or an errno value.
int usd_samples_open(usd_samples *s, const char *path);

// Prints all of a prim's attributes. Take the prims in order.
int usd_samples_print(usd_samples *s, uint32_t prim, FILE *out);

void usd_samples_close(usd_samples *s);

// That of the lines inside a prim.
#define USD_INDENT "            "
