#include "app/formats/obj_write.h"

#include "app/formats/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The `vt` and `f` lines of an object, and what they were made from. They are most of a file and
// seldom change, so they are formatted once.
typedef struct obj_topology {
    byte_array text;
    byte_array sizes, corners, uvs, uv_corners;
    size_t first_vertex, first_uv;
} obj_topology;

enum { LINE_ROOM = 8 * NUMBER_ROOM };

// Returns where to write the line's numbers, or NULL if there is no memory.
static inline char *begin_line(byte_array *text, const char *keyword)
{
    if (!ARRAY_RESERVE(text, text->count + LINE_ROOM))
        return NULL;
    return stpcpy(text->items + text->count, keyword);
}

static inline void end_line(byte_array *text, char *end)
{
    *end++ = '\n';
    text->count = (size_t)(end - text->items);
}

// To some readers a # begins a comment, and a space at either end is no part of the name.
bool obj_is_misread(const char *name, const char *c)
{
    return *c == '#' || (*c == ' ' && (c == name || !c[1])) || iscntrl((unsigned char)*c);
}

static bool append_name(byte_array *text, const char *name)
{
    bool appended = bytes_append(text, "o ", 2);
    for (const char *c = name; appended && *c; c++)
        appended = bytes_append(text, obj_is_misread(name, c) ? "_" : c, 1);
    return appended && bytes_append(text, "\n", 1);
}

static bool append_positions(byte_array *text, const polygon_mesh *mesh, const double matrix[12])
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const double *x = mesh->positions + 3 * i;
        char *out = begin_line(text, "v");
        if (!out)
            return false;
        for (const double *row = matrix; row < matrix + 12; row += 4) {
            *out++ = ' ';
            out =
                format_float(out, (float)(row[0] * x[0] + row[1] * x[1] + row[2] * x[2] + row[3]));
        }
        end_line(text, out);
    }
    return true;
}

static bool append_uvs(byte_array *text, const polygon_mesh *mesh)
{
    for (size_t i = 0; i < mesh->uv_count; i++) {
        char *out = begin_line(text, "vt");
        if (!out)
            return false;
        for (size_t k = 0; k < 2; k++) {
            *out++ = ' ';
            out = format_float(out, (float)mesh->uvs[2 * i + k]);
        }
        end_line(text, out);
    }
    return true;
}

static bool append_faces(obj_topology *topology, const polygon_mesh *mesh)
{
    byte_array *text = &topology->text;
    for (size_t face = 0, first = 0; face < mesh->face_count; first += polygon_size(mesh, face++)) {
        const size_t size = polygon_size(mesh, face);
        const uint32_t *uv = polygon_uvs(mesh, first, size);
        char *out =
            ARRAY_RESERVE(text, text->count + size * LINE_ROOM) ? begin_line(text, "f") : NULL;
        if (!out)
            return false;
        for (size_t k = 0; k < size; k++) {
            *out++ = ' ';
            out = format_integer(out, topology->first_vertex + mesh->corners[first + k]);
            if (uv) {
                *out++ = '/';
                out = format_integer(out, topology->first_uv + uv[k]);
            }
        }
        end_line(text, out);
    }
    return true;
}

// Brings a copy up to date, and notes if it was not.
static bool track(byte_array *copy, const void *bytes, size_t size, bool *changed)
{
    if (copy->count == size && (!size || memcmp(copy->items, bytes, size) == 0))
        return true;
    *changed = true;
    copy->count = 0;
    return bytes_append(copy, bytes, size);
}

static bool refresh_topology(obj_topology *t, const polygon_mesh *mesh, size_t first_vertex,
                             size_t first_uv)
{
    const size_t corners = sizeof(uint32_t) * mesh->corner_count;
    const size_t sizes = mesh->sizes ? sizeof(uint32_t) * mesh->face_count : 0;
    bool changed = t->first_vertex != first_vertex || t->first_uv != first_uv;
    if (!track(&t->sizes, mesh->sizes, sizes, &changed) ||
        !track(&t->corners, mesh->corners, corners, &changed) ||
        !track(&t->uvs, mesh->uvs, 2 * sizeof(double) * mesh->uv_count, &changed) ||
        !track(&t->uv_corners, mesh->uv_corners, mesh->uv_corners ? corners : 0, &changed))
        return false;
    if (!changed)
        return true;

    t->first_vertex = first_vertex;
    t->first_uv = first_uv;
    t->text.count = 0;
    return append_uvs(&t->text, mesh) && append_faces(t, mesh);
}

bool obj_writer_add(obj_writer *w, const char *name, const polygon_mesh *mesh,
                    const double matrix[12], problem *p)
{
    if (w->objects == w->topologies.count && !ARRAY_PUSH(&w->topologies, (obj_topology){0}))
        return OUT_OF_MEMORY(p);
    obj_topology *topology = &w->topologies.items[w->objects];

    // Indices count from 1 and run through the whole file.
    if (!refresh_topology(topology, mesh, w->vertices + 1, w->uvs + 1) ||
        !append_name(&w->text, name) || !append_positions(&w->text, mesh, matrix) ||
        !bytes_append(&w->text, topology->text.items, topology->text.count))
        return OUT_OF_MEMORY(p);

    w->objects++;
    w->vertices += mesh->vertex_count;
    w->uvs += mesh->uv_count;
    return true;
}

bool obj_writer_tie_loose(obj_writer *w, const polygon_mesh *mesh, problem *p)
{
    bool *in_face = calloc(mesh->vertex_count, sizeof *in_face);
    if (!in_face)
        return OUT_OF_MEMORY(p);
    for (size_t corner = 0; corner < mesh->corner_count; corner++)
        in_face[mesh->corners[corner]] = true;

    const size_t first = w->vertices - mesh->vertex_count + 1;
    bool tied = true;
    for (size_t i = 0; tied && i < mesh->vertex_count; i++) {
        char line[LINE_ROOM];
        if (in_face[i])
            continue;
        snprintf(line, sizeof line, "l %zu %zu\n", first + i,
                 first + (i ? i - 1 : mesh->vertex_count - 1));
        tied = bytes_append(&w->text, line, strlen(line));
    }
    free(in_face);
    return tied || OUT_OF_MEMORY(p);
}

bool obj_writer_save(obj_writer *w, const char *folder, const char *name, problem *p)
{
    w->objects = w->vertices = w->uvs = 0;
    return async_writer_start(&w->output, folder, name, &w->text, p);
}

bool obj_writer_close(obj_writer *w, problem *p)
{
    const bool written = async_writer_close(&w->output, p);
    for (size_t i = 0; i < w->topologies.count; i++) {
        free(w->topologies.items[i].text.items);
        free(w->topologies.items[i].sizes.items);
        free(w->topologies.items[i].corners.items);
        free(w->topologies.items[i].uvs.items);
        free(w->topologies.items[i].uv_corners.items);
    }
    free(w->topologies.items);
    free(w->text.items);
    *w = (obj_writer){0};
    return written;
}
