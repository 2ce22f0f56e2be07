#include "sim/collision/normal_cone.h"

// Every normal is to be within 70 degrees of the patch's axis.
#define MIN_COSINE 0.34

// A moving face's normal is a quadratic in time, and lies in the hull of its three Bezier points.
typedef struct moving_face {
    vec3 normals[3];
    double longest; // m^2 that a side gets
} moving_face;

INLINE moving_face face_of_patch(GLOBAL const patch *p, GLOBAL const uint32_t *vertices, size_t f,
                                 GLOBAL const vec3 *from, GLOBAL const vec3 *to)
{
    const uint32_t i = vertices[p->faces[f][0]];
    const uint32_t j = vertices[p->faces[f][1]];
    const uint32_t k = vertices[p->faces[f][2]];
    const vec3 a[2] = {vec3_sub(from[j], from[i]), vec3_sub(to[j], to[i])};
    const vec3 b[2] = {vec3_sub(from[k], from[i]), vec3_sub(to[k], to[i])};
    double longest = 0;
    for (int end = 0; end < 2; end++) {
        const vec3 c = vec3_sub(a[end], b[end]);
        longest = max_d(max_d(longest, vec3_dot(c, c)),
                        max_d(vec3_dot(a[end], a[end]), vec3_dot(b[end], b[end])));
    }
    return (moving_face){{vec3_cross(a[0], b[0]),
                          vec3_add(vec3_cross(a[0], b[1]), vec3_cross(a[1], b[0])),
                          vec3_cross(a[1], b[1])},
                         longest};
}

PORTABLE normal_cone normal_cone_fit(GLOBAL const patch *p, GLOBAL const uint32_t *vertices,
                                     GLOBAL const vec3 *from, GLOBAL const vec3 *to)
{
    vec3 normals[3 * PATCH_FACES];
    vec3 sum = {0, 0, 0};
    for (size_t f = 0; f < p->face_count; f++) {
        const moving_face face = face_of_patch(p, vertices, f, from, to);
        for (size_t k = 0; k < 3; k++)
            normals[3 * f + k] = face.normals[k];
        sum = vec3_add(sum, face.normals[1]);
    }
    const vec3 axis = vec3_unit(sum);
    double least = 1; // cosine, times its own size
    for (size_t k = 0; k < (size_t)3 * p->face_count; k++) {
        const double along = vec3_dot(normals[k], axis);
        least = min_d(least, along * fabs(along) / (vec3_dot(normals[k], normals[k]) + 1e-300));
    }
    return (normal_cone){axis, sqrt(max_d(least, 0)), sqrt(1 - max_d(least, 0))};
}

// The middle normal is twice its Bezier point.
PORTABLE double patch_least_altitude(GLOBAL const patch *p, GLOBAL const uint32_t *vertices,
                                     GLOBAL const vec3 *from, GLOBAL const vec3 *to)
{
    double least = INFINITY;
    for (size_t f = 0; f < p->face_count; f++) {
        const moving_face face = face_of_patch(p, vertices, f, from, to);
        const vec3 *n = face.normals;
        const double square =
            min_d(min_d(vec3_dot(n[0], n[0]), vec3_dot(n[2], n[2])), vec3_dot(n[1], n[1]) / 4);
        least = min_d(least, square / (face.longest + 1e-300));
    }
    return sqrt(least);
}

PORTABLE bool normal_cone_is_flat(const patch_bvh *s, GLOBAL const normal_cone *cones,
                                  GLOBAL const double *altitudes, double gap, uint32_t index)
{
    GLOBAL const patch *p = &s->patches[index];
    bool flat = true;
    for (uint32_t k = 0; flat && k < p->neighbour_count; k++) {
        const uint32_t n = s->neighbours[p->first_neighbour + k];
        const double cosine = vec3_dot(cones[index].axis, cones[n].axis);
        const double sine = sqrt(max_d(1 - cosine * cosine, 0));
        const double least = cosine * cones[n].cosine - sine * cones[n].sine;
        flat = least > MIN_COSINE && (!altitudes || least * altitudes[n] > gap);
    }
    return flat;
}

PORTABLE bool normal_cone_culls(const patch_bvh *s, uint32_t flat, uint32_t other)
{
    GLOBAL const patch *p = &s->patches[flat];
    if (p->on_border && s->patches[other].on_border)
        return false;
    for (uint32_t n = 0; n < p->neighbour_count; n++)
        if (s->neighbours[p->first_neighbour + n] == other)
            return true;
    return false;
}
