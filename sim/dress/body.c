// Cells beside a triangle get its nearest point, and sweeps hand those points on. The sign is the
// majority of three winding numbers, one along each axis, so a mesh may have holes. Where parts
// overlap, the surfaces that are buried do not count.
#include "sim/dress/body.h"

#include "sim/collision/distance.h"

#include <stdlib.h>
#include <string.h>

enum { CELLS_ACROSS = 170, PADDING = 4 };

#define FAR_AWAY 1e9F

typedef struct builder {
    body *b;
    float (*nearest)[3]; // in cells
    int8_t *crossings;   // along one axis
    uint8_t *votes[2];   // how many axes find a cell within one part, and within two
    bool by_parity;      // for a mesh whose faces may look either way
} builder;

static aabb bounds_of(const collider_geometry *o)
{
    const collider_shape *s = o->shape;
    const uint32_t count = s->kind == TELA_MESH ? s->vertex_count : s->kind == TELA_CAPSULE ? 2 : 1;
    const vec3 radius = {s->radius, s->radius, s->radius};
    aabb box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t k = 0; k < count; k++) {
        const vec3 p =
            pose_apply(&o->from, s->kind == TELA_MESH ? o->mesh.vertices[k] : s->ends[k]);
        box = aabb_union(box, (aabb){vec3_sub(p, radius), vec3_add(p, radius)});
    }
    return box;
}

static void lay_grid(body *b, const collider_geometry *colliders, uint32_t count, double most_cells)
{
    aabb box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t k = 0; k < count; k++)
        if (is_part_of_body(&colliders[k]))
            box = aabb_union(box, bounds_of(&colliders[k]));
    const vec3 extent = vec3_sub(box.high, box.low);
    b->size = max_d(max_d(extent.x, extent.y), max_d(extent.z, TOUCHING));
    b->cell = max_d(b->size / CELLS_ACROSS, cbrt(extent.x * extent.y * extent.z / most_cells));
    // The odd part keeps the rays off the edges of a regular mesh.
    b->origin =
        vec3_mad(box.low, -b->cell, (vec3){PADDING + 0.137, PADDING + 0.291, PADDING + 0.203});
    for (int axis = 0; axis < 3; axis++)
        b->counts[axis] = (int32_t)(vec3_axis(extent, axis) / b->cell) + 2 * PADDING + 2;
}

// ---- Meshes ------------------------------------------------------------------------------------

typedef struct grid_triangle {
    vec3 corners[3]; // in cells
    int32_t low[3], high[3];
} grid_triangle;

static grid_triangle triangle_of(const body *b, const collider_geometry *o, size_t face)
{
    const vec3 last = {b->counts[0] - 1.5, b->counts[1] - 1.5, b->counts[2] - 1.5};
    grid_triangle t;
    for (size_t k = 0; k < 3; k++) {
        const vec3 p = pose_apply(&o->from, o->mesh.vertices[o->shape->triangles[3 * face + k]]);
        const vec3 at = vec3_scale(1 / b->cell, vec3_sub(p, b->origin));
        t.corners[k] = vec3_min(vec3_max(at, (vec3){0.5, 0.5, 0.5}), last);
    }
    const vec3 low = vec3_min(vec3_min(t.corners[0], t.corners[1]), t.corners[2]);
    const vec3 high = vec3_max(vec3_max(t.corners[0], t.corners[1]), t.corners[2]);
    for (int axis = 0; axis < 3; axis++) {
        t.low[axis] = (int32_t)vec3_axis(low, axis);
        t.high[axis] = (int32_t)vec3_axis(high, axis) + 1;
    }
    return t;
}

// `distances` holds squares, in cells, until the end.
static void offer(const builder *w, int32_t index, const int32_t at[3], const float point[3])
{
    const float x = (float)at[0] - point[0], y = (float)at[1] - point[1],
                z = (float)at[2] - point[2];
    if (x * x + y * y + z * z < w->b->distances[index]) {
        w->b->distances[index] = x * x + y * y + z * z;
        memcpy(w->nearest[index], point, sizeof *w->nearest);
    }
}

static bool is_buried(const builder *w, vec3 p)
{
    bool all_inside = true, any_twice = false;
    for (int k = 0; k < 8; k++) {
        const int32_t index =
            body_index(w->b, (int32_t)p.x + k % 2, (int32_t)p.y + k / 2 % 2, (int32_t)p.z + k / 4);
        all_inside &= w->votes[0][index] >= 2;
        any_twice |= w->votes[1][index] >= 2;
    }
    return all_inside && any_twice;
}

static void draw_triangle(const builder *w, const grid_triangle *t)
{
    int32_t at[3];
    for (at[2] = t->low[2]; at[2] <= t->high[2]; at[2]++) {
        for (at[1] = t->low[1]; at[1] <= t->high[1]; at[1]++) {
            for (at[0] = t->low[0]; at[0] <= t->high[0]; at[0]++) {
                const vec3 x[4] = {
                    {at[0], at[1], at[2]}, t->corners[0], t->corners[1], t->corners[2]};
                const closest c = closest_points(VERTEX_FACE, x);
                const vec3 p = vec3_mad(x[0], -c.distance, c.normal);
                const int32_t index = body_index(w->b, at[0], at[1], at[2]);
                if (c.distance * c.distance < w->b->distances[index] && !is_buried(w, p))
                    offer(w, index, at, (float[]){(float)p.x, (float)p.y, (float)p.z});
            }
        }
    }
}

// Notes, in the first cell beyond it, which way the triangle faces on each ray that it meets.
static void cross_rays(const builder *w, const grid_triangle *t, int axis, double winding)
{
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    int32_t at[3];
    for (at[v] = t->low[v] + 1; at[v] < t->high[v]; at[v]++) {
        for (at[u] = t->low[u] + 1; at[u] < t->high[u]; at[u]++) {
            double weights[3], sum = 0, depth = 0;
            for (int k = 0; k < 3; k++) {
                const vec3 p = t->corners[(k + 1) % 3], q = t->corners[(k + 2) % 3];
                weights[k] = (vec3_axis(p, u) - at[u]) * (vec3_axis(q, v) - at[v]) -
                             (vec3_axis(p, v) - at[v]) * (vec3_axis(q, u) - at[u]);
                sum += weights[k];
                depth += weights[k] * vec3_axis(t->corners[k], axis);
            }
            if (weights[0] * sum > 0 && weights[1] * sum > 0 && weights[2] * sum > 0) {
                at[axis] = (int32_t)(depth / sum) + 1;
                int8_t *count = &w->crossings[body_index(w->b, at[0], at[1], at[2])];
                *count = (int8_t)(*count + (winding * sum > 0 ? -1 : 1));
            }
        }
    }
}

static int32_t stride_of(const body *b, int axis)
{
    return body_index(b, axis == 0, axis == 1, axis == 2);
}

static void wind_along(const builder *w, const collider_geometry *colliders, uint32_t count,
                       int axis)
{
    const size_t cells = body_cell_count(w->b), stride = (size_t)stride_of(w->b, axis);
    const size_t block = stride * (size_t)w->b->counts[axis];
    memset(w->crossings, 0, cells);
    for (const collider_geometry *o = colliders; o < colliders + count; o++) {
        for (size_t face = 0; o->shape->kind == TELA_MESH && face < o->shape->triangle_count;
             face++) {
            const grid_triangle t = triangle_of(w->b, o, face);
            cross_rays(w, &t, axis, o->winding);
        }
    }
    for (size_t first = 0; first < cells; first += block) {
        for (size_t k = first + stride; k < first + block; k++) {
            const int sum = w->crossings[k] + w->crossings[k - stride];
            w->crossings[k] = (int8_t)(w->by_parity ? sum & 1 : sum);
            for (int parts = 0; parts < 2; parts++)
                if (abs(w->crossings[k]) > parts)
                    w->votes[parts][k]++;
        }
    }
}

// From the three neighbours that come earlier, in one of the two directions.
static void sweep(const builder *w, int32_t step)
{
    const body *b = w->b;
    const int32_t strides[3] = {step, step * stride_of(b, 1), step * stride_of(b, 2)};
    int32_t at[3], first[3], end[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = step > 0 ? 1 : b->counts[axis] - 2;
        end[axis] = step > 0 ? b->counts[axis] : -1;
    }
    for (at[2] = first[2]; at[2] != end[2]; at[2] += step) {
        for (at[1] = first[1]; at[1] != end[1]; at[1] += step) {
            for (at[0] = first[0]; at[0] != end[0]; at[0] += step) {
                const int32_t index = body_index(b, at[0], at[1], at[2]);
                for (int axis = 0; axis < 3; axis++)
                    if (b->distances[index - strides[axis]] < FAR_AWAY)
                        offer(w, index, at, w->nearest[index - strides[axis]]);
            }
        }
    }
}

static void add_meshes(const builder *w, const collider_geometry *colliders, uint32_t count)
{
    body *b = w->b;
    for (size_t k = 0; k < body_cell_count(b); k++)
        b->distances[k] = FAR_AWAY;
    for (int axis = 0; axis < 3; axis++)
        wind_along(w, colliders, count, axis);
    for (const collider_geometry *o = colliders; o < colliders + count; o++) {
        for (size_t face = 0; o->shape->kind == TELA_MESH && face < o->shape->triangle_count;
             face++) {
            const grid_triangle t = triangle_of(b, o, face);
            draw_triangle(w, &t);
        }
    }
    for (int round = 0; round < 4; round++)
        sweep(w, round % 2 ? -1 : 1);
    for (size_t k = 0; k < body_cell_count(b); k++)
        b->distances[k] =
            (float)(w->votes[0][k] >= 2 ? -b->cell : b->cell) * sqrtf(b->distances[k]);
}

// ---- The whole ---------------------------------------------------------------------------------

static void add_analytic(body *b, const collider_geometry *o)
{
    for (int32_t k = 0; k < (int32_t)body_cell_count(b); k++) {
        const double distance =
            sdf_sample_at(o->shape, pose_undo(&o->from, body_point(b, k))).distance;
        b->distances[k] = (float)min_d(b->distances[k], distance);
    }
}

static bool fill_grid(body *b, const collider_geometry *colliders, uint32_t count, bool by_parity,
                      pool *memory)
{
    const size_t cells = body_cell_count(b);
    pool scratch = {0};
    b->distances = POOL_NEW(memory, float, cells);
    const builder w = {b,
                       pool_alloc(&scratch, cells, sizeof *w.nearest),
                       POOL_NEW(&scratch, int8_t, cells),
                       {POOL_NEW(&scratch, uint8_t, cells), POOL_NEW(&scratch, uint8_t, cells)},
                       by_parity};
    const bool ok = b->distances && !scratch.failed;
    if (ok)
        add_meshes(&w, colliders, count);
    for (const collider_geometry *o = colliders; ok && o < colliders + count; o++)
        if (is_part_of_body(o) && o->shape->kind != TELA_MESH)
            add_analytic(b, o);
    pool_free(&scratch);
    return ok;
}

bool body_build(body *b, const collider_geometry *colliders, uint32_t count, double most_cells,
                pool *memory)
{
    lay_grid(b, colliders, count, most_cells);
    return fill_grid(b, colliders, count, false, memory);
}

bool body_add(body *b, const collider_shape *closed)
{
    const collider_geometry solid = {.shape = closed,
                                     .winding = 1,
                                     .mesh.vertices = closed->vertices,
                                     .from.rotation = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
    pool scratch = {0};
    body added = *b;
    const bool ok = fill_grid(&added, &solid, 1, true, &scratch);
    for (size_t k = 0; ok && k < body_cell_count(b); k++)
        b->distances[k] = fminf(b->distances[k], added.distances[k]);
    pool_free(&scratch);
    return ok;
}

sdf_sample body_sample(const body *b, vec3 p)
{
    const vec3 at = vec3_scale(1 / b->cell, vec3_sub(p, b->origin));
    if (!(min_d(at.x, min_d(at.y, at.z)) >= 0 && at.x < b->counts[0] - 1 &&
          at.y < b->counts[1] - 1 && at.z < b->counts[2] - 1))
        return (sdf_sample){INFINITY, {0, 0, 0}};
    const int32_t x = (int32_t)at.x, y = (int32_t)at.y, z = (int32_t)at.z;
    const vec3 t = {at.x - x, at.y - y, at.z - z};
    double value = 0;
    vec3 slope = {0, 0, 0};
    for (int k = 0; k < 4; k++) {
        const float *d = b->distances + body_index(b, x, y + k % 2, z + k / 2);
        const double along_y = k % 2 ? t.y : 1 - t.y, along_z = k / 2 ? t.z : 1 - t.z;
        const double rise = (double)d[1] - d[0], between = d[0] + t.x * rise;
        value += along_y * along_z * between;
        slope.x += along_y * along_z * rise;
        slope.y += (k % 2 ? along_z : -along_z) * between;
        slope.z += (k / 2 ? along_y : -along_y) * between;
    }
    return (sdf_sample){value, vec3_unit(slope)};
}
