// Turbulence, as a sum of Fourier modes without divergence (Kraichnan 1970) that drifts with the
// wind (Taylor's frozen field).
#pragma once

#include "sim/math/vec3.h"

enum { EDDY_MODES = 12 };

// The air moves at  amplitude sin(wave . x + phase).
typedef struct eddy_mode {
    vec3 wave, amplitude; // 1/m and m/s, at right angles
    double phase;
} eddy_mode;

typedef struct eddy_field {
    eddy_mode modes[EDDY_MODES];
} eddy_field;

// With this root mean square speed, wavelengths from `size` to four times that, and moved by
// `drift`.
eddy_field eddies_make(double speed, double size, vec3 drift);

INLINE vec3 eddies_at(GLOBAL const eddy_field *field, vec3 x)
{
    vec3 sum = {0, 0, 0};
    for (int k = 0; k < EDDY_MODES; k++) {
        const eddy_mode m = field->modes[k];
        sum = vec3_mad(sum, sin(vec3_dot(m.wave, x) + m.phase), m.amplitude);
    }
    return sum;
}
