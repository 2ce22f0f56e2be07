// A face at rest, in coordinates u along the warp and v along the weft.
#pragma once

#include <math.h>
#include <stdint.h>

// The gradient of each corner's linear shape function.
typedef struct face_chart {
    double du[3], dv[3]; // 1/m
    double area;         // m^2
} face_chart;

// Of a face whose corner 0 is at the origin. A mirrored one is turned over about the warp.
static inline face_chart chart_of(double u1, double v1, double u2, double v2)
{
    const double doubled = u1 * v2 - u2 * v1;
    const double size = fabs(doubled);
    return (face_chart){.du = {(v1 - v2) / doubled, v2 / doubled, -v1 / doubled},
                        .dv = {(u2 - u1) / size, -u2 / size, u1 / size},
                        .area = size / 2};
}

static inline face_chart chart_scaled(face_chart c, double scale)
{
    for (int k = 0; k < 3; k++) {
        c.du[k] /= scale;
        c.dv[k] /= scale;
    }
    c.area *= scale * scale;
    return c;
}

// A symmetric map of (u, v).
typedef struct sym2 {
    double uu, uv, vv;
} sym2;

// U^power, where U^2 is the metric. It squeezes no direction to under a fiftieth.
static inline sym2 stretch_of_metric(sym2 metric, double power)
{
    const double mean = (metric.uu + metric.vv) / 2, apart = metric.uu - mean;
    const double deviation = sqrt(apart * apart + metric.uv * metric.uv);
    const double large = pow(fmax(mean + deviation, 0.0004), power / 2);
    const double small = pow(fmax(mean - deviation, 0.0004), power / 2);
    const double middle = (large + small) / 2,
                 slope = deviation > 0 ? (large - middle) / deviation : 0;
    return (sym2){middle + slope * apart, slope * metric.uv, middle - slope * apart};
}

// Of the face that the map makes of it.
static inline face_chart chart_stretched(face_chart c, sym2 s)
{
    const double determinant = s.uu * s.vv - s.uv * s.uv;
    for (int k = 0; k < 3; k++) {
        const double du = c.du[k], dv = c.dv[k];
        c.du[k] = (s.vv * du - s.uv * dv) / determinant;
        c.dv[k] = (s.uu * dv - s.uv * du) / determinant;
    }
    c.area *= determinant;
    return c;
}

// One over the height of corner k above its side.
static inline double chart_slope(const face_chart *c, uint32_t k)
{
    return sqrt(c->du[k] * c->du[k] + c->dv[k] * c->dv[k]);
}

// The length of the side opposite corner k.
static inline double chart_side(const face_chart *c, uint32_t k)
{
    return 2 * c->area * chart_slope(c, k);
}
