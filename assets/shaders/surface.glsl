// Cloth and solids. One of SOLID, FABRIC, TEXTURE, STRAIN and CONTACTS chooses the paint.

VARYING vec3 position;
VARYING vec3 normal;
VARYING vec3 paint; // linear; for TEXTURE, the place in the print; for CONTACTS, the touch

#ifdef VERTEX
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in float vertex_strain;
layout(location = 4) in vec2 vertex_touch;

uniform vec3 color;
uniform float least_strain;
uniform vec3 strain_colors[4];

vec3 vertex_paint()
{
#if defined(TEXTURE)
    return vec3(vertex_uv.x, 1.0 - vertex_uv.y, 0.0); // an image's rows run down, and v up
#elif defined(STRAIN)
    float decades = min(log(max(vertex_strain / least_strain, 1.0)) / log(10.0), 2.999);
    int stop = int(decades);
    return linear(mix(strain_colors[stop], strain_colors[stop + 1], fract(decades)));
#elif defined(CONTACTS)
    return vec3(vertex_touch, 0.0);
#else
    return linear(color);
#endif
}

void main()
{
    position = (to_world * vec4(vertex_position, 1.0)).xyz;
    normal = mat3(to_world) * vertex_normal;
    paint = vertex_paint();
#ifdef SOLID
    // A solid bulges a little between the particles that rest on it, and must not show through.
    gl_Position = clip_in_front(position, -5e-4);
#else
    gl_Position = to_clip * vec4(position, 1.0);
#endif
}
#else
uniform sampler2D print;
uniform vec3 touch_colors[2];
uniform vec3 up;
uniform vec3 light;

const vec3 key_color = vec3(1.30, 1.18, 1.02);
const vec3 sky_color = vec3(0.30, 0.34, 0.42);
const vec3 floor_color = vec3(0.13, 0.125, 0.13);
const vec3 fill_color = vec3(0.17, 0.17, 0.18);

vec3 albedo()
{
#ifdef TEXTURE
    vec3 dye = texture(print, paint.xy).rgb;
#elif defined(CONTACTS)
    // Colours meet at an edge, since a blend across a coarse face would be none of the legend's.
    vec2 touch = smoothstep(0.4, 0.6, paint.xy);
    vec3 dye = linear(mix(mix(vec3(0.8), touch_colors[0], touch.x), touch_colors[1], touch.y));
#else
    vec3 dye = paint;
#endif
#if defined(FABRIC) || defined(TEXTURE)
    // The wrong side of a fabric takes up less of the dye.
    return gl_FrontFacing ? dye : mix(dye, vec3(0.74, 0.72, 0.70), 0.66);
#else
    return dye;
#endif
}

// `n` is the normal on the side that faces the light.
float key_openness(vec3 n)
{
    const float spread = SHADOW_TAPS > 4 ? 5.0 : SHADOW_TAPS > 1 ? 1.5 : 0.0; // texels

    // Taps lie in the surface's tangent plane, a little above it, so it never shadows itself.
    vec3 at = (to_key * vec4(position + (1.5 + 0.3 * spread) * key_texel * n, 1.0)).xyz;
    vec3 tangent = normalize(cross(n, light + vec3(1e-4)));
    vec3 u = mat3(to_key) * (spread * key_texel * tangent);
    vec3 v = mat3(to_key) * (spread * key_texel * cross(n, tangent));
    float open = 0.0;
    for (int i = 0; i < SHADOW_TAPS; i++) {
        vec2 offset = disc_point(i, SHADOW_TAPS);
        vec3 tap = at + offset.x * u + offset.y * v;
        open += texture(key_map, vec3(tap.xy, min(tap.z, 1.0)));
    }
    return open / float(SHADOW_TAPS);
}

// On a smooth solid the edge of each direction's shadow would show as a band. Scattering the
// lookups differently at each pixel (Jimenez's interleaved gradient noise) melts them together.
vec3 sky_scatter(vec3 n)
{
#if defined(SOLID) && SHADOW_TAPS > 4
    float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    return sky_texel * 7.0 * (2.0 * noise - 1.0) * normalize(cross(n, light + vec3(1e-4)));
#else
    return vec3(0.0);
#endif
}

// Rolls highlights off gently, and encodes for the screen.
vec3 shown(vec3 radiance)
{
    return pow(radiance * inversesqrt(1.0 + 0.45 * radiance * radiance), vec3(1.0 / 2.2));
}

void main()
{
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    vec3 v = normalize(eye - position);
    float facing = abs(dot(n, v));
    float incidence = dot(n, light);
    float highlight = max(dot(n, normalize(light + v)), 0.0);
    float height = dot(n, up);

    // What faces the floor sees little sky, so its openness says little.
    float open = sky_openness(position + 1.5 * sky_texel * n, n, 0.0, sky_scatter(n));
    open = mix(0.55, open, smoothstep(-0.6, 0.2, height));
    vec3 ambient = mix(floor_color, sky_color, 0.5 + 0.5 * height) * (0.2 + 0.8 * open) +
                   fill_color * facing * facing * (0.4 + 0.6 * open);
    vec3 key = key_color * key_openness(incidence < 0.0 ? -n : n);
    vec3 direct = key * max(incidence, 0.0);
    vec3 dye = albedo();

#ifdef SOLID
    vec3 radiance = dye * (ambient + direct) + 0.12 * direct * pow(highlight, 40.0);
#elif defined(STRAIN) || defined(CONTACTS)
    // Only enough light and shade to show the form, so that colours still match the legend.
    vec3 radiance = dye * (0.35 + 0.5 * (ambient + direct));
#else
    // Fibres that stand out of the weave catch the light at a glancing view, and keep a trace of
    // the dye. Light that passes through the cloth is dyed twice.
    vec3 fibre = mix(sqrt(dye), vec3(1.0), 0.12);
    float glancing = (1.0 - facing) * (1.0 - facing) * (1.0 - facing);
    vec3 sheen = fibre * (0.6 * glancing * (ambient + 0.5 * direct) +
                          0.17 * direct * pow(highlight, 12.0));
    vec3 through = 0.3 * dye * sqrt(dye) * key * max(-incidence, 0.0);
    vec3 radiance = dye * (ambient + direct) * 0.9 + sheen + through;
#endif
    fragment = vec4(shown(radiance), 1.0);
}
#endif
