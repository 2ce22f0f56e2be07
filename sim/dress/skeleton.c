// TEASAR (Sato and others, 2000): the farthest cell that is not yet covered is joined to the tree
// by the path that stays deepest, and that path then covers what is near it.
#include "sim/dress/skeleton.h"

#include "sim/math/heap.h"

// A path covers so many times its depth, and so much of the body's size more. A limb is longer than
// that cover by the last.
#define COVERED_DEPTHS 1.5
#define COVERED_SIZE 0.03
#define SHORTEST_LIMB 0.05

// Of its size: a body with a greater radius is a ball or a block, and slow to trace.
#define STOUTEST 0.25

// A path ends once it is this share of a node's radius from its centre.
#define JOINING_DEPTH 0.5

enum { SMOOTHING_ROUNDS = 20 };

typedef struct tracer {
    const body *b;
    int32_t root;
    float *reach, *cost; // (cells) from the root, within the body: 0 if it was not reached
    int32_t *parent;     // (cells) on the cheapest path
    LIST(int32_t) uncovered, path;
} tracer;

static double depth_at(const tracer *t, int32_t cell)
{
    return -t->b->distances[cell];
}

// Dijkstra's algorithm. With parents, a step costs its length over the square of its depth.
static bool spread(const tracer *t, float *costs, int32_t *parents)
{
    heap open = {0};
    bool ok = heap_push(&open, (heap_item){costs[t->root] = FLT_MIN, (uint32_t)t->root});
    while (ok && open.count > 0) {
        const heap_item from = heap_pop(&open);
        for (int k = 0; k < 27 && from.cost == costs[from.place]; k++) {
            const int32_t x = k % 3 - 1, y = k / 3 % 3 - 1, z = k / 9 - 1;
            const int32_t to = (int32_t)from.place + body_index(t->b, x, y, z);
            if (to < 0 || (size_t)to >= body_cell_count(t->b) || depth_at(t, to) <= 0)
                continue;
            const double shallowness = parents ? t->b->cell / depth_at(t, to) : 1;
            const float cost =
                from.cost + (float)(sqrt(x * x + y * y + z * z) * shallowness * shallowness);
            if (costs[to] == 0 || cost < costs[to]) {
                ok &= heap_push(&open, (heap_item){costs[to] = cost, (uint32_t)to});
                if (parents)
                    parents[to] = (int32_t)from.place;
            }
        }
    }
    LIST_FREE(&open);
    return ok;
}

static double cover_at(const tracer *t, int32_t cell)
{
    return COVERED_DEPTHS * depth_at(t, cell) + COVERED_SIZE * t->b->size;
}

static void cover_path(tracer *t)
{
    for (size_t n = 0; n < t->path.count; n += 2) {
        const vec3 centre = body_point(t->b, t->path.items[n]);
        const double radius = cover_at(t, t->path.items[n]);
        size_t kept = 0;
        for (size_t k = 0; k < t->uncovered.count; k++)
            if (vec3_distance(body_point(t->b, t->uncovered.items[k]), centre) > radius)
                t->uncovered.items[kept++] = t->uncovered.items[k];
        t->uncovered.count = kept;
    }
}

static bool add_node(skeleton *s, tracer *t, int32_t cell, uint32_t parent)
{
    return LIST_PUSH(
        &s->nodes, ((skeleton_node){body_point(t->b, cell), depth_at(t, cell), .parent = parent}));
}

// The nearest node that a cell lies well inside of, from 1; or 0.
static uint32_t node_holding(const skeleton *s, vec3 p)
{
    uint32_t found = 0;
    double least = JOINING_DEPTH;
    for (uint32_t k = 0; k < s->nodes.count; k++) {
        const double share = vec3_distance(p, s->nodes.items[k].at) / s->nodes.items[k].radius;
        found = share < least ? k + 1 : found;
        least = min_d(least, share);
    }
    return found;
}

// The path's last cell stands for the node that it joins.
static bool add_limb(skeleton *s, tracer *t, uint32_t joined, pool *memory)
{
    for (size_t n = t->path.count - 1; n-- > 0; joined = (uint32_t)s->nodes.count - 1)
        if (!add_node(s, t, t->path.items[n], joined))
            return false;
    limb *l = &s->limbs[s->limb_count];
    const uint32_t tip = (uint32_t)s->nodes.count - 1;
    l->count = 1;
    for (uint32_t n = tip; n > 0; n = s->nodes.items[n].parent)
        l->count++;
    l->nodes = POOL_NEW(memory, uint32_t, l->count);
    for (uint32_t k = l->count, n = tip; l->nodes && k-- > 0; n = s->nodes.items[n].parent)
        s->nodes.items[l->nodes[k] = n].limbs |= 1U << s->limb_count;
    s->limb_count++;
    return l->nodes != NULL;
}

static bool trace_limbs(skeleton *s, tracer *t, pool *memory)
{
    bool ok = add_node(s, t, t->root, 0);
    for (int32_t cell = 0; ok && cell < (int32_t)body_cell_count(t->b); cell++)
        ok = t->reach[cell] == 0 || LIST_PUSH(&t->uncovered, cell);
    while (ok && t->uncovered.count > 0 && s->limb_count < MAX_LIMBS) {
        int32_t cell = t->uncovered.items[0];
        for (size_t k = 0; k < t->uncovered.count; k++)
            if (t->reach[t->uncovered.items[k]] > t->reach[cell])
                cell = t->uncovered.items[k];
        const vec3 tip = body_point(t->b, cell);
        t->path.count = 0;
        uint32_t joined = 0;
        while ((ok = LIST_PUSH(&t->path, cell)) &&
               !(joined = node_holding(s, body_point(t->b, cell))))
            cell = t->parent[cell];
        double clear = INFINITY;
        for (const skeleton_node *n = s->nodes.items; n < s->nodes.items + s->nodes.count; n++)
            clear = min_d(clear, vec3_distance(tip, n->at) - COVERED_DEPTHS * n->radius);
        if (ok && clear > SHORTEST_LIMB * t->b->size)
            ok = add_limb(s, t, joined - 1, memory);
        cover_path(t);
    }
    return ok;
}

// Paths through cells zigzag.
static void smooth_limbs(skeleton *s)
{
    skeleton_node *nodes = s->nodes.items;
    for (int round = 0; round < SMOOTHING_ROUNDS; round++) {
        for (const limb *l = s->limbs; l < s->limbs + s->limb_count; l++) {
            for (const uint32_t *n = l->nodes + 1; n + 1 < l->nodes + l->count; n++)
                if (nodes[n[0]].limbs == nodes[n[1]].limbs)
                    nodes[*n].at = vec3_lerp(nodes[*n].at,
                                             vec3_lerp(nodes[n[-1]].at, nodes[n[1]].at, 0.5), 0.5);
        }
    }
    for (skeleton_node *n = nodes + 1; n < nodes + s->nodes.count; n++)
        n->along = nodes[n->parent].along + vec3_distance(n->at, nodes[n->parent].at);
}

bool skeleton_find(skeleton *s, const body *b, pool *memory)
{
    *s = (skeleton){0};
    const size_t cells = body_cell_count(b);
    pool scratch = {0};
    tracer t = {b, .reach = POOL_NEW(&scratch, float, cells),
                .cost = POOL_NEW(&scratch, float, cells),
                .parent = POOL_NEW(&scratch, int32_t, cells)};
    for (int32_t cell = 0; cell < (int32_t)cells; cell++)
        t.root = depth_at(&t, cell) > depth_at(&t, t.root) ? cell : t.root;
    const bool ok =
        !scratch.failed &&
        (depth_at(&t, t.root) <= 0 || depth_at(&t, t.root) > STOUTEST * b->size ||
         (spread(&t, t.reach, NULL) && spread(&t, t.cost, t.parent) && trace_limbs(s, &t, memory)));
    if (ok && s->limb_count > 0)
        smooth_limbs(s);
    LIST_FREE(&t.uncovered);
    LIST_FREE(&t.path);
    pool_free(&scratch);
    return ok;
}
