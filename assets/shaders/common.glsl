// Comes before every other shader.

#ifdef VERTEX
#define VARYING out

// The corners of the unit square, for a strip of four vertices drawn with no buffer.
vec2 square_corner()
{
    return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}

// Stretches that square over all that is drawn to, and returns the corner.
vec2 cover_target()
{
    gl_Position = vec4(2.0 * square_corner() - 1.0, 0.0, 1.0);
    return square_corner();
}
#else
#define VARYING in
out vec4 fragment;
#endif

uniform mat4 to_world;
uniform mat4 to_clip;
uniform vec3 eye;

// See render/lighting.h.
uniform sampler2DShadow key_map;
uniform sampler2DArrayShadow sky_maps;
uniform mat4 to_key;
uniform mat4 to_sky[20];
uniform vec3 sky_directions[20];
uniform int sky_count;
uniform float key_texel; // metres
uniform float sky_texel;

vec3 linear(vec3 srgb)
{
    return pow(srgb, vec3(2.2));
}

// Point i of `count` spread evenly over the unit disc, on a golden-angle spiral.
vec2 disc_point(int i, int count)
{
    float angle = 2.39996 * float(i);
    return sqrt(float(i) / float(count)) * vec2(cos(angle), sin(angle));
}

// Slides a point towards the eye, which changes what hides it but not where it is seen.
vec4 clip_in_front(vec3 p, float fraction)
{
    return to_clip * vec4(mix(p, eye, fraction), 1.0);
}

// How much of the sky in front of a surface is open. `wrap` lets directions behind it count too.
// Each direction is looked up at `scatter` from p, turned a little further about n each time.
float sky_openness(vec3 p, vec3 n, float wrap, vec3 scatter)
{
    // Starting open keeps the answer smooth where few directions are in front.
    float total = 0.2;
    float open = total;
    for (int i = 0; i < sky_count; i++) {
        vec3 at = (to_sky[i] * vec4(p + scatter, 1.0)).xyz;
        float weight = max(dot(n, sky_directions[i]) + wrap, 0.0);
        open += weight * texture(sky_maps, vec4(at.xy, float(i), min(at.z, 1.0)));
        total += weight;
        scatter = 0.54 * scatter + 0.84 * cross(n, scatter);
    }
    return open / total;
}
