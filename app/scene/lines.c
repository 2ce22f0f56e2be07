// A stitch is a line between two vertices of the cloth's faces. It may pass through loose vertices,
// which are in no face of the file, as subdividing a garment splits each sewing edge at its middle.
//
// A line belongs to a cloth by its ends, and not by the group under which it is written: exporters
// put an object's lines after the last of its groups, or in a group of their own.
#include "app/scene/lines.h"

#include <stdlib.h>

typedef enum whereabouts { LOOSE, ON_OTHER_FACES, ON_CLOTH } whereabouts;

// One of the file's vertices.
typedef struct knot {
    whereabouts where;
    uint32_t lines;      // how many pieces meet here
    uint32_t neighbours; // the exclusive or of their far ends: of two, either gives the other
    bool in_stitch;      // loose, and a stitch passes through it
} knot;

typedef struct network {
    knot *knots;
    ARRAY(uint64_t) edges; // sorted keys of the edges of faces that have lines at both ends
} network;

static uint64_t edge_key(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static bool build_network(network *n, const scene_mesh *m)
{
    const obj_file *file = &m->file;
    for (size_t end = 0; end < file->segments.count; end++) {
        uint32_t near = file->segments.items[end], far = file->segments.items[end ^ 1];
        if (near != far) {
            n->knots[near].lines++;
            n->knots[near].neighbours ^= far;
        }
    }
    for (size_t t = 0; t < file->triangle_count; t++)
        for (size_t k = 0; k < 3; k++) {
            uint32_t a = file->triangles[3 * t + k], b = file->triangles[3 * t + (k + 1) % 3];
            n->knots[a].where = m->vertex_numbers[a] == LEFT_OUT ? ON_OTHER_FACES : ON_CLOTH;
            if (n->knots[a].lines && n->knots[b].lines && !ARRAY_PUSH(&n->edges, edge_key(a, b)))
                return false;
        }
    if (n->edges.count)
        qsort(n->edges.items, n->edges.count, sizeof *n->edges.items, compare_keys);
    return true;
}

static bool share_an_edge(const network *n, uint32_t a, uint32_t b)
{
    uint64_t key = edge_key(a, b);
    return n->edges.count &&
           bsearch(&key, n->edges.items, n->edges.count, sizeof key, compare_keys);
}

// Goes from a face's vertex by way of `next`, to where the line meets a face, forks or stops.
static uint32_t follow(knot *knots, uint32_t from, uint32_t next, bool is_stitch)
{
    while (knots[next].where == LOOSE && knots[next].lines == 2) {
        uint32_t after = knots[next].neighbours ^ from;
        knots[next].in_stitch |= is_stitch;
        from = next;
        next = after;
    }
    return next;
}

// Each line is met from both its ends, and sewn at the first.
static void add_stitches(network *n, const scene_mesh *m, uint32_t *seams, scene_cloth *cloth)
{
    const uint32_t *ends = m->file.segments.items;
    for (size_t i = 0; i < m->file.segments.count; i++) {
        uint32_t start = ends[i], next = ends[i ^ 1];
        if (start == next || n->knots[start].where != ON_CLOTH || n->knots[next].in_stitch)
            continue;
        uint32_t end = follow(n->knots, start, next, false);
        const knot *last = &n->knots[end];
        if (last->where != ON_CLOTH) {
            cloth->lost_stitches += last->where == ON_OTHER_FACES || last->lines > 2;
            continue;
        }
        bool is_direct = end == next;
        if (is_direct && i % 2 == 1)
            continue;
        if (!is_direct && (end == start || share_an_edge(n, start, end)))
            continue; // a loop that hangs from one edge
        follow(n->knots, start, next, true);
        seams[2 * (size_t)cloth->def.seam_count] = m->vertex_numbers[start];
        seams[2 * (size_t)cloth->def.seam_count++ + 1] = m->vertex_numbers[end];
    }
}

static uint32_t count_ignored(const knot *knots, const scene_mesh *m)
{
    const uint32_t *ends = m->file.segments.items;
    uint32_t count = 0;
    for (size_t i = 0; i < m->file.segments.count; i += 2) {
        if (m->vertex_numbers[ends[i]] == m->vertex_numbers[ends[i + 1]])
            continue; // of another group, or without length
        const knot *a = &knots[ends[i]], *b = &knots[ends[i + 1]];
        bool sewn = a->in_stitch || b->in_stitch || (a->where == ON_CLOTH && b->where == ON_CLOTH);
        count += !sewn;
    }
    return count;
}

bool sew_lines(const scene_mesh *m, uint32_t *seams, scene_cloth *cloth, loader *l)
{
    network n = {.knots = ARENA_NEW(l->scratch, knot, m->file.positions.count / 3)};
    bool built = n.knots && build_network(&n, m);
    if (built) {
        add_stitches(&n, m, seams, cloth);
        cloth->ignored_lines = count_ignored(n.knots, m);
    }
    free(n.edges.items);
    return built || OUT_OF_MEMORY(l->problem);
}
