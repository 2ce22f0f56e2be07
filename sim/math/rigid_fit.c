#include "sim/math/rigid_fit.h"

enum { SQUARINGS = 30 };

vec3 centroid_of(const vec3 *points, uint32_t count)
{
    vec3 centre = {0, 0, 0};
    for (uint32_t k = 0; k < count; k++)
        centre = vec3_mad(centre, 1.0 / count, points[k]);
    return centre;
}

// Shifted to be positive, and squared until it projects on to the eigenvectors of its greatest
// value.
static void project_on_greatest(double n[4][4])
{
    double norm = DBL_MIN;
    for (int k = 0; k < 16; k++)
        norm += fabs(n[k / 4][k % 4]);
    for (int k = 0; k < 16; k++)
        n[k / 4][k % 4] = n[k / 4][k % 4] / norm + (k % 5 == 0);
    for (int round = 0; round < SQUARINGS; round++) {
        double square[4][4] = {{0}};
        for (int k = 0; k < 64; k++)
            square[k / 16][k / 4 % 4] += n[k / 16][k % 4] * n[k % 4][k / 4 % 4];
        const double trace = square[0][0] + square[1][1] + square[2][2] + square[3][3];
        for (int k = 0; k < 16; k++)
            n[k / 4][k % 4] = square[k / 4][k % 4] / trace;
    }
}

static mat3 rotation_of(const double q[4])
{
    const double scale = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    const vec3 axis = {q[1], q[2], q[3]};
    mat3 r = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int k = 0; k < 3; k++) {
        const vec3 turn = vec3_cross(axis, r.row[k]);
        r.row[k] = vec3_mad(r.row[k], scale, vec3_mad(vec3_cross(axis, turn), -q[0], turn));
    }
    return r;
}

// The rotation's quaternion is the greatest eigenvector of a matrix of the points' covariances.
pose rigid_fit(const vec3 *from, const vec3 *to, uint32_t count)
{
    const vec3 start = centroid_of(from, count), end = centroid_of(to, count);
    vec3 x = {0, 0, 0}, y = x, z = x;
    for (uint32_t k = 0; k < count; k++) {
        const vec3 a = vec3_sub(from[k], start), b = vec3_sub(to[k], end);
        x = vec3_mad(x, a.x, b);
        y = vec3_mad(y, a.y, b);
        z = vec3_mad(z, a.z, b);
    }
    double n[4][4] = {{x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
                      {y.z - z.y, x.x - y.y - z.z, x.y + y.x, z.x + x.z},
                      {z.x - x.z, x.y + y.x, y.y - x.x - z.z, y.z + z.y},
                      {x.y - y.x, z.x + x.z, y.z + z.y, z.z - x.x - y.y}};
    project_on_greatest(n);
    int column = 0;
    for (int k = 1; k < 4 && n[0][0] < 1e-3; k++)
        column = n[k][k] > n[column][column] ? k : column;
    const mat3 rotation = rotation_of(n[column]);
    return (pose){rotation, vec3_sub(end, mat3_apply(rotation, start))};
}
