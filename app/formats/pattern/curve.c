#include "app/formats/pattern/curve.h"

#include <math.h>

// A length is that of so many chords, which is short by 1e-4 for a whole circle.
enum { CHORDS = 128 };

curve curve_cubic(point2 from, point2 first, point2 second, point2 to)
{
    return (curve){from, to, {first - (2 * from + to) / 3, second - (from + 2 * to) / 3}, 0};
}

curve curve_quadratic(point2 from, point2 control, point2 to)
{
    return curve_cubic(from, (from + 2 * control) / 3, (to + 2 * control) / 3, to);
}

curve curve_reversed(curve c)
{
    return (curve){c.to, c.from, {c.bulges[1], c.bulges[0]}, -c.turn};
}

// An arc's chord to t is the whole one times sin(t a) / sin(a), turned by (t - 1) a, where a is
// half its turn.
static point2 curve_at(const curve *c, double t)
{
    const double half = c->turn / 2;
    const point2 along = half == 0 ? t : sin(t * half) / sin(half) * cexp(I * (t - 1) * half);
    return c->from + along * (c->to - c->from) +
           3 * t * (1 - t) * ((1 - t) * c->bulges[0] + t * c->bulges[1]);
}

static point2 chord(const curve *c, int k)
{
    return curve_at(c, (k + 1.0) / CHORDS) - curve_at(c, (double)k / CHORDS);
}

double curve_length(const curve *c)
{
    double length = 0;
    for (int k = 0; k < CHORDS; k++)
        length += cabs(chord(c, k));
    return length;
}

double curve_turning(const curve *c)
{
    double angle = 0;
    for (int k = 1; k < CHORDS && !curve_is_straight(c); k++)
        angle += fabs(carg(chord(c, k) * conj(chord(c, k - 1))));
    return angle;
}

void curve_divide(const curve *c, uint32_t count, point2 *starts)
{
    const double length = curve_length(c);
    double passed = 0;
    uint32_t n = 0;
    for (int k = 0; k < CHORDS; k++) {
        const double step = cabs(chord(c, k));
        for (; n < count && (n * length / count <= passed + step || k == CHORDS - 1); n++)
            starts[n] =
                curve_at(c, (k + (step > 0 ? (n * length / count - passed) / step : 0)) / CHORDS);
        passed += step;
    }
}
