#include "sim/mesh/parts.h"

#include "sim/math/union_find.h"

#define NO_PLACE UINT32_MAX

// Its queue has the vertices whose neighbours it has yet to visit, as a linked list of places.
typedef struct search {
    uint32_t next; // in whichever queue this vertex is in
    // Of a root:
    uint32_t head, tail;
    uint32_t size;
    uint64_t marks;
} search;

bool parts_build(parts *p, const edge_table *edges, const vertex_faces *fans, uint32_t vertex_count,
                 pool *memory)
{
    *p = (parts){.edges = edges, .fans = fans};
    p->cut = sparse_set_make(memory, edges->edge_count);
    p->reached = sparse_set_make(memory, vertex_count);
    p->sets = POOL_NEW(memory, uint32_t, vertex_count);
    p->states = POOL_NEW(memory, search, vertex_count);
    return !memory->failed;
}

void parts_reset(parts *p)
{
    p->cut.count = p->reached.count = 0;
}

void parts_toggle(parts *p, uint32_t a, uint32_t b)
{
    const uint32_t edge = edge_table_find(p->edges, a, b);
    if (sparse_set_has(&p->cut, edge))
        sparse_set_remove(&p->cut, edge);
    else
        sparse_set_add(&p->cut, edge);
}

// The root of the search that has reached a vertex. If none has, one starts there.
static uint32_t search_of(parts *p, uint32_t vertex)
{
    const uint32_t known = p->reached.count, place = sparse_set_add(&p->reached, vertex);
    if (place == known) {
        p->sets[place] = place;
        p->states[place] = (search){NO_PLACE, place, place, 1, 0};
    }
    return set_find(p->sets, place);
}

// The second is not whole, or nothing would lead to it.
static void join(parts *p, uint32_t root, uint32_t other)
{
    search *own = &p->states[root];
    const search *met = &p->states[other];
    p->sets[other] = root;
    p->states[own->tail].next = met->head;
    own->tail = met->tail;
    own->size += met->size;
}

// Visits the neighbours of the first vertex in a search's queue.
static void advance(parts *p, uint32_t root)
{
    search *own = &p->states[root];
    const uint32_t vertex = p->reached.members[own->head];
    for (uint32_t n = 3 * p->fans->first[vertex]; n < 3 * p->fans->first[vertex + 1]; n++) {
        const uint32_t edge = p->edges->side_edge[3 * p->fans->faces[n / 3] + n % 3];
        const uint32_t *ends = p->edges->edges[edge].ends;
        if ((ends[0] != vertex && ends[1] != vertex) || sparse_set_has(&p->cut, edge))
            continue;
        const uint32_t other = search_of(p, ends[ends[0] == vertex]);
        if (other != root)
            join(p, root, other);
    }
    own->head = p->states[own->head].next;
}

static bool is_whole(const search *s)
{
    return s->head == NO_PLACE;
}

part_order parts_compare(parts *p, uint32_t a, uint32_t b)
{
    for (;;) {
        const uint32_t first = search_of(p, a), second = search_of(p, b);
        const search *s = &p->states[first], *t = &p->states[second];
        if (first == second)
            return SAME_PART;
        if (s->size <= t->size && !is_whole(s))
            advance(p, first);
        else if (t->size <= s->size && !is_whole(t))
            advance(p, second);
        else
            return s->size == t->size  ? EQUAL_PARTS
                   : s->size < t->size ? FIRST_SMALLER
                                       : SECOND_SMALLER;
    }
}

void parts_mark(parts *p, uint32_t vertex, uint64_t bits)
{
    const uint32_t root = search_of(p, vertex);
    while (!is_whole(&p->states[root]))
        advance(p, root);
    p->states[root].marks |= bits;
}

uint64_t parts_marks(parts *p, uint32_t vertex)
{
    return p->states[search_of(p, vertex)].marks;
}
