// Reads Wavefront OBJ, keeping the order of vertices and the separate indices of UVs.
#pragma once

#include "app/base/arena.h"
#include "app/base/problem.h"
#include "sim/tela.h"

#define OBJ_MAX_CORNERS 10000 // of one polygon; clipping ears takes quadratic time

// A stretch of the file under one `o` or `g` name. A name may have many, and they may overlap.
typedef struct obj_span {
    const char *name;
    size_t first_triangle, end_triangle;
    char keyword; // 'o' or 'g'; 0 for one word of a longer `g` line
} obj_span;

typedef struct obj_corner {
    uint32_t vertex, uv;
} obj_corner;

typedef struct obj_file {
    ARRAY(double) positions;
    ARRAY(double) uvs;
    uint32_t *triangles;
    uint32_t *uv_triangles; // TELA_NO_UV where a corner has none
    size_t triangle_count;
    // The faces that those were cut from, in order. Both are empty if all are triangles.
    ARRAY(uint32_t) polygon_sizes;
    ARRAY(obj_corner) corners;
    ARRAY(uint32_t) segments; // the two ends of each piece of the `l` lines
    ARRAY(uint32_t) lapels;   // of a pattern: the count of each one's seam, and then its vertices
    ARRAY(obj_span) spans;
    bool has_groups; // whether any `g` line has a name
    arena memory;
} obj_file;

// The text is followed by a NUL; `path` is for messages. On failure there is nothing to free.
bool obj_parse(obj_file *obj, const char *path, const char *text, size_t size, problem *p);

// Likewise, from the file. `source` is the FILE:LINE that named it, for when it cannot be read.
bool obj_read(obj_file *obj, const char *path, const char *source, problem *p);

void obj_free(obj_file *obj);
