// An edge of a panel, in the complex plane: a line, a cubic Bezier curve or an arc of a circle.
#pragma once

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

typedef double complex point2;

typedef struct curve {
    point2 from, to;
    point2 bulges[2]; // the control points, less those of the line: at a third and two thirds of it
    double turn;      // of an arc, in radians anticlockwise; it then has no bulges
} curve;

curve curve_cubic(point2 from, point2 first, point2 second, point2 to);
curve curve_quadratic(point2 from, point2 control, point2 to);
curve curve_reversed(curve c);

static inline bool curve_is_straight(const curve *c)
{
    return c->turn == 0 && c->bulges[0] == 0 && c->bulges[1] == 0;
}

double curve_length(const curve *c);

// The angle that its tangent turns through, either way.
double curve_turning(const curve *c);

// The starts of `count` parts of equal length.
void curve_divide(const curve *c, uint32_t count, point2 *starts);
