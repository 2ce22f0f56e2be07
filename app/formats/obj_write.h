// Writes a sequence of Wavefront OBJ files that hold the same objects as they move.
#pragma once

#include "app/base/async_writer.h"
#include "app/formats/polygons.h"

// A zeroed writer is ready.
typedef struct obj_writer {
    byte_array text;                       // of the file being put together
    ARRAY(struct obj_topology) topologies; // of each object, from the last file
    size_t objects, vertices, uvs;         // so far in this file
    async_writer output;                   // of the last file
} obj_writer;

// Whether some readers would misread this character of a name. It is then written as _.
bool obj_is_misread(const char *name, const char *c);

// Adds an object to the next file, with each point p at matrix * (p, 1). The matrix is 3 x 4, row
// by row. The name must be one line.
bool obj_writer_add(obj_writer *w, const char *name, const polygon_mesh *mesh,
                    const double matrix[12], problem *p);

// Joins each vertex of the object just added that is in no face to another by an `l` line. Blender
// would drop it, and a cache would no longer fit.
bool obj_writer_tie_loose(obj_writer *w, const polygon_mesh *mesh, problem *p);

// Starts to write the objects added since the last call. If that fails, the next call says so.
bool obj_writer_save(obj_writer *w, const char *folder, const char *name, problem *p);

// Waits for the last file.
bool obj_writer_close(obj_writer *w, problem *p);
