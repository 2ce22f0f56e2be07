#include "sim/collision/distance.h"

// Where along `edge` the point at `offset` from its start is nearest.
HELPER double along_edge(vec3 offset, vec3 edge)
{
    const double along = vec3_dot(offset, edge);
    const double whole = vec3_dot(edge, edge);
    return along <= 0 ? 0 : along >= whole ? 1 : along / whole;
}

// These two return the common normal if the nearest points are inside both sides, and else zero.

HELPER vec3 vertex_face_weights(const vec3 x[4], double weight[4])
{
    const vec3 a = vec3_sub(x[2], x[1]);
    const vec3 b = vec3_sub(x[3], x[1]);
    const vec3 p = vec3_sub(x[0], x[1]);
    const vec3 normal = vec3_cross(a, b);
    const double whole = vec3_dot(normal, normal);
    double share[3] = {0, vec3_dot(vec3_cross(p, b), normal), vec3_dot(vec3_cross(a, p), normal)};
    share[0] = whole - share[1] - share[2];
    weight[0] = 1;
    if (share[0] > 0 && share[1] > 0 && share[2] > 0) {
        weight[2] = -share[1] / whole;
        weight[3] = -share[2] / whole;
        weight[1] = -1 - weight[2] - weight[3];
        return normal;
    }
    // Otherwise it is on one of the sides that the vertex lies beyond.
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        if (share[k] > 0)
            continue;
        const int start = 1 + (k + 1) % 3;
        const int end = 1 + (k + 2) % 3;
        const vec3 side = vec3_sub(x[end], x[start]);
        const vec3 offset = vec3_sub(x[0], x[start]);
        const double t = along_edge(offset, side);
        const vec3 apart = vec3_mad(offset, -t, side);
        if (!(vec3_dot(apart, apart) >= least)) {
            least = vec3_dot(apart, apart);
            weight[1 + k] = 0;
            weight[start] = t - 1;
            weight[end] = -t;
        }
    }
    return (vec3){0, 0, 0};
}

// The lines' nearest point on the first edge, then each edge's nearest to the other's in turn.
HELPER vec3 edge_edge_weights(const vec3 x[4], double weight[4])
{
    const vec3 a = vec3_sub(x[1], x[0]);
    const vec3 b = vec3_sub(x[3], x[2]);
    const vec3 p = vec3_sub(x[2], x[0]);
    const vec3 normal = vec3_cross(a, b);
    const double whole = vec3_dot(normal, normal);
    double s = whole > 0 ? clamp(vec3_dot(vec3_cross(p, b), normal) / whole, 0, 1) : 0.5;
    const double t = along_edge(vec3_sub(vec3_scale(s, a), p), b);
    if (t == 0 || t == 1)
        s = along_edge(vec3_mad(p, t, b), a);
    weight[0] = 1 - s;
    weight[1] = s;
    weight[2] = t - 1;
    weight[3] = -t;
    const bool not_parallel = whole > 1e-8 * vec3_dot(a, a) * vec3_dot(b, b);
    return not_parallel && s * (1 - s) * t * (1 - t) > 0 ? normal : (vec3){0, 0, 0};
}

// The line between two near points of large faces is mostly rounding, and their normal is not.
PORTABLE closest closest_points(pair_kind kind, const vec3 x[4])
{
    closest c = {0};
    const vec3 common =
        kind == VERTEX_FACE ? vertex_face_weights(x, c.weight) : edge_edge_weights(x, c.weight);
    const vec3 apart = weighted_sum(c.weight, x);
    c.normal = vec3_unit(vec3_dot(common, common) > 0 ? common : apart);
    const double along = vec3_dot(c.normal, apart);
    c.normal = along < 0 ? vec3_scale(-1, c.normal) : c.normal;
    c.distance = fabs(along);
    return c;
}

PORTABLE double separation_along(pair_kind kind, const vec3 x[4], vec3 direction)
{
    double h[4];
    heights_along(x, direction, h);
    return kind == VERTEX_FACE ? -max_d(h[1], max_d(h[2], h[3]))
                               : min_d(h[0], h[1]) - max_d(h[2], h[3]);
}

PORTABLE bool edge_intersects_face(const vec3 x[5], double weight[3])
{
    const vec3 normal = vec3_cross(vec3_sub(x[3], x[2]), vec3_sub(x[4], x[2]));
    const double slack = TOUCHING * vec3_length(normal);
    const double start = vec3_dot(normal, vec3_sub(x[0], x[2]));
    const double end = vec3_dot(normal, vec3_sub(x[1], x[2]));
    if (!(min_d(start, end) < -slack && max_d(start, end) > slack))
        return false;
    const vec3 edge = vec3_sub(x[1], x[0]);
    for (int k = 0; k < 3; k++) {
        const vec3 a = vec3_sub(x[2 + (k + 1) % 3], x[0]);
        const vec3 b = vec3_sub(x[2 + (k + 2) % 3], x[0]);
        weight[k] = vec3_dot(vec3_cross(a, b), edge) / (end - start);
    }
    return weight[0] >= 0 && weight[1] >= 0 && weight[2] >= 0;
}
