#include "sim/mesh/subdivision.h"

typedef struct subdivider {
    subdivision *s;
    node_map latest; // each node's last copy, counted from 1
    bool failed;
} subdivider;

static uint32_t copy_between(void *context, uint32_t node, uint32_t a, uint32_t b)
{
    subdivider *m = context;
    subdivision *s = m->s;
    const made_vertex wanted = {
        node, {a < b ? a : b, a < b ? b : a}, node_map_get(&m->latest, node) - 1};
    if (wanted.ends[1] == NO_VERTEX)
        return NO_VERTEX;
    for (uint32_t k = wanted.other; k != NO_VERTEX; k = s->made.items[k].other) {
        const uint32_t *ends = s->made.items[k].ends;
        if (ends[0] == wanted.ends[0] && ends[1] == wanted.ends[1])
            return s->given_count + k;
    }
    if (!LIST_PUSH(&s->made, wanted) || !node_map_set(&m->latest, node, (uint32_t)s->made.count)) {
        m->failed = true;
        return NO_VERTEX;
    }
    return s->given_count + (uint32_t)s->made.count - 1;
}

// A vertex stays with the node that is its own if any of its corners does, and else goes with the
// first copy that it meets. Its other corners get new vertices.
static bool tear_vertices(subdivider *m, bisector *w, const tears *torn)
{
    subdivision *s = m->s;
    pool scratch = {0};
    bool *is_used = POOL_NEW(&scratch, bool, s->given_count + s->made.count);
    for (int pass = 0; is_used && pass < 2; pass++) {
        for (size_t k = 0; k < w->corners.count; k++) {
            uint32_t *vertex = &w->corners.items[k];
            const uint32_t copy =
                tears_copy_at(torn, w->tree, w->origins.items[k / 3], (uint32_t)(k % 3));
            if (copy == NO_NODE) {
                is_used[*vertex] = true;
            } else if (pass == 1 && !is_used[*vertex]) {
                is_used[*vertex] = true;
                m->failed |= !node_map_set(&s->moved, *vertex, copy);
            } else if (pass == 1 && node_map_get(&s->moved, *vertex) != copy) {
                *vertex = copy_between(m, copy, *vertex, *vertex);
            }
        }
    }
    pool_free(&scratch);
    return is_used && !m->failed;
}

bool subdivision_make(subdivision *s, const bisection *tree, const node_map *present,
                      const tears *torn, const uint32_t *corners, uint32_t given_count)
{
    const bool is_torn = torn && torn->sources.count > 0;
    s->given_count = given_count;
    s->made.count = s->corners.count = 0;
    s->faces = corners;
    s->face_count = tree->face_count;
    node_map_free(&s->moved);
    s->moved = (node_map){0};
    if (tree->places <= 1 && !is_torn)
        return true;
    subdivider m = {.s = s};
    bisector w = {tree, present, copy_between, &m, .corners = s->corners};
    const bool ok =
        bisector_run(&w, corners) && !m.failed && (!is_torn || tear_vertices(&m, &w, torn));
    s->corners = w.corners;
    s->faces = w.corners.items;
    s->face_count = (uint32_t)(w.corners.count / 3);
    LIST_FREE(&w.origins);
    node_map_free(&m.latest);
    return ok;
}

void subdivision_free(subdivision *s)
{
    LIST_FREE(&s->made);
    LIST_FREE(&s->corners);
    node_map_free(&s->moved);
}
