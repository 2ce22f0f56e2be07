#include "sim/forces/eddies.h"

#define GOLDEN_ANGLE 2.399963229728653

// The waves point to a Fibonacci lattice on a hemisphere, in an order unlike that of their lengths.
// By Kolmogorov's law, modes that are evenly spaced in log k have speeds that go as k^(-1/3).
eddy_field eddies_make(double speed, double size, vec3 drift)
{
    eddy_field field;
    double squares = 0;
    for (int k = 0; k < EDDY_MODES; k++) {
        const double z = (5 * k % EDDY_MODES + 0.5) / EDDY_MODES, turn = GOLDEN_ANGLE * k;
        const vec3 along = {sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z};
        const vec3 first = vec3_tangent(along), second = vec3_cross(along, first);
        const double length = pow(4, k / (EDDY_MODES - 1.0)), twist = turn * k;
        eddy_mode *m = &field.modes[k];
        m->wave = vec3_scale(2 * PI / (size * length), along);
        m->amplitude =
            vec3_scale(cbrt(length), vec3_mad(vec3_scale(cos(twist), first), sin(twist), second));
        m->phase = 3 * twist - vec3_dot(m->wave, drift);
        squares += vec3_dot(m->amplitude, m->amplitude) / 2;
    }
    for (eddy_mode *m = field.modes; m < field.modes + EDDY_MODES; m++)
        m->amplitude = vec3_scale(speed / sqrt(squares), m->amplitude);
    return field;
}
