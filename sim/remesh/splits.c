#include "sim/remesh/splits.h"

#include "sim/remesh/seam_weld.h"

#include <stdlib.h>

// A size ratio says little of what a much finer mesh would do, so it is met by no more than two
// levels at once, and under a budget by one.
enum { MAX_SPLITS = 4, BUDGETED_SPLITS = 2 };

typedef struct request {
    float size_ratio;
    face_origin face;
} request;

typedef struct splitter {
    const cloth *c;
    topology *t;
    const bool *open; // (given particles) at a seam that is not shut yet
    node_map frozen;  // the midpoints of faces with a torn corner
    index_list waiting;
    bool failed;
} splitter;

// The tree is that of the sewn cloth, so it does not describe the edges at an open seam.
static bool is_allowed(const splitter *s, uint32_t node)
{
    const node_pair ends = bisection_ends(&s->c->tree, node);
    const uint32_t given = s->c->tree.given_count;
    return s->t->count < s->c->budget && !node_map_get(&s->frozen, node) &&
           !(ends.a < given && s->open[ends.a]) && !(ends.b < given && s->open[ends.b]);
}

// Adds what the node needs first, so the mesh is whole wherever this has to give up.
static bool add_node(splitter *s, uint32_t node)
{
    topology *t = s->t;
    s->waiting.count = 0;
    while (!s->failed && !node_map_get(&t->midpoints, node)) {
        const uint32_t missing = bisection_missing_need(&s->c->tree, &t->midpoints, node);
        if (missing != NO_NODE) {
            s->failed = !LIST_PUSH(&s->waiting, node);
            node = missing;
        } else if (is_allowed(s, node)) {
            s->failed = !topology_set(t, node, true);
            node = s->waiting.count > 0 ? s->waiting.items[--s->waiting.count] : node;
        } else {
            return false;
        }
    }
    return !s->failed;
}

// Faces are split by whole levels. On a grid, those half way between have no side along the weft or
// none along the warp, and lock.
static void split(splitter *s, face_origin face, float size_ratio, int splits_left)
{
    const uint32_t node = bisection_midpoint(&s->c->tree, face);
    if (size_ratio > 1 && splits_left > 0 && node != NO_NODE && add_node(s, node)) {
        for (uint32_t half = 0; half < 2; half++) {
            split(s, (face_origin){face.face, 2 * face.place + half},
                  is_half_level(face) ? size_ratio / 2 : size_ratio, splits_left - 1);
        }
    }
}

static int by_urgency(const void *left, const void *right)
{
    const request *a = left, *b = right;
    if (a->size_ratio != b->size_ratio)
        return a->size_ratio < b->size_ratio ? 1 : -1;
    if (a->face.face != b->face.face)
        return a->face.face < b->face.face ? -1 : 1;
    return (a->face.place > b->face.place) - (a->face.place < b->face.place);
}

bool refine_cloth(topology *t, const model *m, const cloth_range *range, const float *size_ratio)
{
    const cloth *c = range->cloth;
    pool scratch = {0};
    splitter s = {.c = c, .t = t, .open = seams_find_open(c, t, &scratch)};
    request *requests = POOL_NEW(&scratch, request, range->face_count);
    size_t count = 0;
    s.failed = scratch.failed;
    for (uint32_t k = 0, face = range->first_face; !s.failed && k < range->face_count; k++, face++)
        if (size_ratio[face] > 1 && m->origins[face].place < c->tree.places)
            requests[count++] = (request){size_ratio[face], m->origins[face]};
    for (uint32_t k = 0, face = range->first_face; count > 0 && k < range->face_count; k++, face++)
        if (face_is_torn(m, face) && m->origins[face].place < c->tree.places)
            s.failed |=
                !node_map_set(&s.frozen, bisection_midpoint(&c->tree, m->origins[face]), true);
    const bool has_budget = c->budget < c->tree.node_count;
    if (has_budget && count > 0)
        qsort(requests, count, sizeof *requests, by_urgency);
    for (size_t k = 0; k < count; k++) {
        split(&s, requests[k].face, requests[k].size_ratio,
              (has_budget ? BUDGETED_SPLITS : MAX_SPLITS) - is_half_level(requests[k].face));
    }
    LIST_FREE(&s.waiting);
    node_map_free(&s.frozen);
    pool_free(&scratch);
    return !s.failed;
}
