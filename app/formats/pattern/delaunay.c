#include "app/formats/pattern/delaunay.h"

#define NO_SIDE UINT32_MAX

__extension__ typedef __int128 int128;

// ---- Predicates --------------------------------------------------------------------------------

// Twice the area: positive if they run anticlockwise.
static int64_t orient(grid_point a, grid_point b, grid_point c)
{
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

static int64_t dot_from(grid_point origin, grid_point a, grid_point b)
{
    return (int64_t)(a.x - origin.x) * (b.x - origin.x) +
           (int64_t)(a.y - origin.y) * (b.y - origin.y);
}

static bool is_in_circle(grid_point a, grid_point b, grid_point c, grid_point p)
{
    return (int128)dot_from(p, a, a) * orient(p, b, c) +
               (int128)dot_from(p, b, b) * orient(p, c, a) +
               (int128)dot_from(p, c, c) * orient(p, a, b) >
           0;
}

static bool are_either_side(grid_point a, grid_point b, grid_point p, grid_point q)
{
    const int64_t first = orient(a, b, p), second = orient(a, b, q);
    return (first < 0 && second > 0) || (first > 0 && second < 0);
}

// ---- Sides -------------------------------------------------------------------------------------

static uint32_t last_side(uint32_t side)
{
    return next_side(next_side(side));
}

static uint32_t start_of(const delaunay *d, uint32_t side)
{
    return d->sides.items[side].from;
}

static uint32_t end_of(const delaunay *d, uint32_t side)
{
    return start_of(d, next_side(side));
}

static uint32_t apex_of(const delaunay *d, uint32_t side)
{
    return start_of(d, last_side(side));
}

static uint32_t twin_of(const delaunay *d, uint32_t side)
{
    return d->sides.items[side].twin;
}

static grid_point point_of(const delaunay *d, uint32_t vertex)
{
    return d->vertices.items[vertex].at;
}

// The next side from the same vertex, anticlockwise. Not for an enclosing vertex.
static uint32_t turn(const delaunay *d, uint32_t side)
{
    return twin_of(d, last_side(side));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first is a name
#define FOR_SIDES_FROM(side, d, vertex)                                                            \
    for (uint32_t side##_first = (d)->vertices.items[vertex].side, side = side##_first;            \
         side != NO_SIDE; side = turn(d, side) == side##_first ? NO_SIDE : turn(d, side))
// NOLINTEND(bugprone-macro-parentheses)

static bool is_enclosing(const delaunay *d, uint32_t vertex)
{
    return vertex - d->corner_count < ENCLOSING_VERTICES;
}

// In either direction.
static uint32_t find_side(const delaunay *d, uint32_t a, uint32_t b)
{
    const uint32_t from = is_enclosing(d, a) ? b : a;
    FOR_SIDES_FROM (side, d, from)
        if (end_of(d, side) == a + b - from)
            return side;
    return NO_SIDE;
}

static void set_side(delaunay *d, uint32_t side, triangle_side value)
{
    d->sides.items[side] = value;
    d->vertices.items[value.from].side = side;
    if (value.twin != NO_SIDE)
        d->sides.items[value.twin].twin = side;
}

// The side and its twin become the other diagonal of their two triangles.
static void flip(delaunay *d, uint32_t side)
{
    const triangle_side *s = d->sides.items;
    const uint32_t twin = twin_of(d, side);
    const triangle_side ring[4] = {s[last_side(side)], s[next_side(twin)], s[last_side(twin)],
                                   s[next_side(side)]};
    set_side(d, side, (triangle_side){ring[2].from, twin, ring[0].is_inside});
    set_side(d, twin, (triangle_side){ring[0].from, side, ring[0].is_inside});
    set_side(d, next_side(side), ring[0]);
    set_side(d, last_side(side), ring[1]);
    set_side(d, next_side(twin), ring[2]);
    set_side(d, last_side(twin), ring[3]);
}

static bool suspect(delaunay *d, uint32_t number)
{
    d->out_of_memory |= !ARRAY_PUSH(&d->suspects, number);
    return !d->out_of_memory;
}

// Lawson's algorithm, from the suspect sides. It keeps those of the polygon that there are.
static bool flip_suspects(delaunay *d)
{
    while (d->suspects.count > 0 && !d->out_of_memory) {
        const uint32_t side = d->suspects.items[--d->suspects.count], twin = twin_of(d, side);
        const uint32_t a = start_of(d, side), b = end_of(d, side);
        if (twin == NO_SIDE || (d->sides.items[side].is_inside != d->sides.items[twin].is_inside) ||
            !is_in_circle(point_of(d, a), point_of(d, b), point_of(d, apex_of(d, side)),
                          point_of(d, apex_of(d, twin))))
            continue;
        flip(d, side);
        const uint32_t ring[] = {next_side(side), last_side(side), next_side(twin),
                                 last_side(twin)};
        for (int k = 0; k < 4; k++)
            suspect(d, ring[k]);
    }
    return !d->out_of_memory;
}

// ---- Inserting ---------------------------------------------------------------------------------

// Into three. One has no area if the vertex is on a side, and is then the first to be flipped away.
static bool split_triangle(delaunay *d, uint32_t side, uint32_t vertex)
{
    const uint32_t made = (uint32_t)d->sides.count;
    d->out_of_memory |= !ARRAY_RESERVE(&d->sides, (size_t)made + 6);
    if (d->out_of_memory)
        return false;
    d->sides.count += 6;
    const triangle_side *s = d->sides.items;
    const triangle_side old[3] = {s[side], s[next_side(side)], s[last_side(side)]};
    const uint32_t outer[3] = {side, made, made + 3};
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3, last = (k + 2) % 3;
        set_side(d, outer[k], old[k]);
        set_side(d, next_side(outer[k]),
                 (triangle_side){old[next].from, last_side(outer[next]), old[k].is_inside});
        set_side(d, last_side(outer[k]),
                 (triangle_side){vertex, next_side(outer[last]), old[k].is_inside});
    }
    for (int flat = 0; flat < 2; flat++)
        for (int k = 0; k < 3; k++)
            if (flat == (orient(point_of(d, old[k].from), point_of(d, old[(k + 1) % 3].from),
                                point_of(d, vertex)) == 0))
                suspect(d, outer[k]);
    return flip_suspects(d);
}

// Walks from a side to the triangle that holds the point. That ends, as all are Delaunay.
static uint32_t locate(const delaunay *d, uint32_t side, grid_point p)
{
    for (int passed = 0; passed < 3; side = next_side(side), passed++) {
        if (orient(point_of(d, start_of(d, side)), point_of(d, end_of(d, side)), p) < 0) {
            side = twin_of(d, side);
            passed = 0;
        }
    }
    return side;
}

static bool fail_at(delaunay *d, uint32_t a, uint32_t b)
{
    d->faults[0] = a;
    d->faults[1] = b;
    return false;
}

static bool insert(delaunay *d, uint32_t vertex, uint32_t near)
{
    const grid_point p = point_of(d, vertex);
    const uint32_t side = locate(d, d->vertices.items[near].side, p);
    for (uint32_t k = side - side % 3; k < side - side % 3 + 3; k++)
        if (dot_from(p, point_of(d, start_of(d, k)), point_of(d, start_of(d, k))) == 0)
            return fail_at(d, start_of(d, k), vertex);
    return split_triangle(d, side, vertex);
}

static bool push_vertex(delaunay *d, grid_point p)
{
    d->out_of_memory |= !ARRAY_PUSH(&d->vertices, ((delaunay_vertex){p, NO_SIDE}));
    return !d->out_of_memory;
}

// From coarse to fine, so that each corner causes few flips.
bool delaunay_start(delaunay *d, const grid_point *corners, uint32_t count)
{
    static const grid_point enclosing[] = {{-2 * GRID_SIZE, -2 * GRID_SIZE},
                                           {6 * GRID_SIZE, -2 * GRID_SIZE},
                                           {-2 * GRID_SIZE, 6 * GRID_SIZE}};
    *d = (delaunay){.corner_count = count};
    for (uint32_t k = 0; k < count + ENCLOSING_VERTICES; k++)
        push_vertex(d, k < count ? corners[k] : enclosing[k - count]);
    d->out_of_memory |= !ARRAY_RESERVE(&d->sides, 3);
    if (d->out_of_memory)
        return false;
    for (uint32_t k = 0; k < ENCLOSING_VERTICES; k++)
        set_side(d, (uint32_t)d->sides.count++, (triangle_side){count + k, NO_SIDE, false});
    bool ok = insert(d, 0, count);
    for (uint32_t stride = 1U << 30; stride > 0; stride /= 2)
        for (uint32_t k = stride; ok && k < count; k += 2 * stride)
            ok = insert(d, k, k - stride);
    return ok;
}

bool delaunay_add(delaunay *d, grid_point inner)
{
    const uint32_t vertex = (uint32_t)d->vertices.count;
    return push_vertex(d, inner) && insert(d, vertex, vertex - 1);
}

// ---- The polygon's sides -----------------------------------------------------------------------

// Leaves the ends of each edge that crosses a to b among the suspects.
static bool list_crossings(delaunay *d, uint32_t a, uint32_t b)
{
    const grid_point from = point_of(d, a), to = point_of(d, b);
    uint32_t crossed = NO_SIDE;
    FOR_SIDES_FROM (side, d, a) {
        const grid_point right = point_of(d, end_of(d, side)), left = point_of(d, apex_of(d, side));
        if (orient(from, to, right) == 0 && dot_from(from, to, right) > 0)
            return fail_at(d, a, end_of(d, side));
        if (orient(from, to, right) < 0 && orient(from, to, left) > 0)
            crossed = next_side(side);
    }
    for (uint32_t beyond = a; beyond != b;) {
        const uint32_t right = start_of(d, crossed), left = end_of(d, crossed);
        if (is_polygon_side(d, right, left))
            return fail_at(d, a, (right + 1) % d->corner_count == left ? right : left);
        if (!suspect(d, right) || !suspect(d, left))
            return false;
        const uint32_t twin = twin_of(d, crossed);
        beyond = apex_of(d, twin);
        const int64_t height = orient(from, to, point_of(d, beyond));
        if (height == 0 && beyond != b)
            return fail_at(d, a, beyond);
        crossed = height > 0 ? next_side(twin) : last_side(twin);
    }
    return true;
}

// The suspects are a queue here. An edge goes to its back until it can be flipped clear.
static bool recover_side(delaunay *d, uint32_t a, uint32_t b)
{
    if (find_side(d, a, b) != NO_SIDE)
        return true;
    if (!list_crossings(d, a, b))
        return false;
    for (size_t k = 0; k < d->suspects.count && !d->out_of_memory; k += 2) {
        const uint32_t side = find_side(d, d->suspects.items[k], d->suspects.items[k + 1]);
        if (are_either_side(point_of(d, apex_of(d, side)),
                            point_of(d, apex_of(d, twin_of(d, side))),
                            point_of(d, start_of(d, side)), point_of(d, end_of(d, side))))
            flip(d, side);
        if (are_either_side(point_of(d, a), point_of(d, b), point_of(d, start_of(d, side)),
                            point_of(d, end_of(d, side)))) {
            suspect(d, start_of(d, side));
            suspect(d, end_of(d, side));
        }
    }
    d->suspects.count = 0;
    return !d->out_of_memory;
}

static bool mark_inside(delaunay *d)
{
    suspect(d, find_side(d, 0, 1));
    while (d->suspects.count > 0 && !d->out_of_memory) {
        const uint32_t side = d->suspects.items[--d->suspects.count];
        if (side == NO_SIDE || d->sides.items[side].is_inside)
            continue;
        for (uint32_t k = side - side % 3; k < side - side % 3 + 3; k++) {
            d->sides.items[k].is_inside = true;
            if (!is_polygon_side(d, start_of(d, k), end_of(d, k)))
                suspect(d, twin_of(d, k));
        }
    }
    return !d->out_of_memory;
}

static bool flip_inside(delaunay *d)
{
    for (uint32_t side = 0; side < d->sides.count; side++)
        if (d->sides.items[side].is_inside && !(suspect(d, side) && flip_suspects(d)))
            return false;
    return true;
}

bool delaunay_constrain(delaunay *d)
{
    for (uint32_t k = 0; k < d->corner_count; k++)
        if (!recover_side(d, k, (k + 1) % d->corner_count))
            return false;
    return mark_inside(d) && flip_inside(d);
}

// ---- Improving ---------------------------------------------------------------------------------

bool delaunay_smooth(delaunay *d)
{
    for (uint32_t v = d->corner_count + ENCLOSING_VERTICES; v < d->vertices.count; v++) {
        int64_t x = point_of(d, v).x, y = point_of(d, v).y, count = 1;
        FOR_SIDES_FROM (side, d, v) {
            x += point_of(d, end_of(d, side)).x;
            y += point_of(d, end_of(d, side)).y;
            count++;
        }
        const grid_point mean = {(int32_t)(x / count), (int32_t)(y / count)};
        bool inverts = false;
        FOR_SIDES_FROM (side, d, v)
            inverts |=
                orient(mean, point_of(d, end_of(d, side)), point_of(d, apex_of(d, side))) <= 0;
        if (!inverts)
            d->vertices.items[v].at = mean;
    }
    return flip_inside(d);
}

bool delaunay_split(delaunay *d, uint32_t side)
{
    const grid_point a = point_of(d, start_of(d, side)), b = point_of(d, end_of(d, side));
    const grid_point middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    side = orient(a, b, middle) < 0 ? twin_of(d, side) : side;
    const grid_point apex = point_of(d, apex_of(d, side));
    if (orient(point_of(d, end_of(d, side)), apex, middle) <= 0 ||
        orient(apex, point_of(d, start_of(d, side)), middle) <= 0)
        return true; // the triangle is thinner than the grid
    return push_vertex(d, middle) && split_triangle(d, side, (uint32_t)d->vertices.count - 1);
}

void delaunay_free(delaunay *d)
{
    free(d->vertices.items);
    free(d->sides.items);
    free(d->suspects.items);
}
