// A pool of light on a ruled floor, fading into the backdrop. It covers most of the picture, so it
// is kept cheap: one lookup, and colours mixed as they are shown.

VARYING vec2 from_center; // 1 where the ground has faded out
VARYING vec2 cell;
VARYING vec2 baked_uv;

#ifdef VERTEX
uniform vec3 center;
uniform vec3 anchor; // the lines stay with this point, wherever the pool of light goes
uniform vec3 u_axis;
uniform vec3 v_axis;
uniform float reach;
uniform float spacing;
uniform mat4 to_baked;

void main()
{
    from_center = 2.0 * square_corner() - 1.0;
    vec3 p = center + reach * (from_center.x * u_axis + from_center.y * v_axis);
    cell = vec2(dot(p - anchor, u_axis), dot(p - anchor, v_axis)) / spacing;
    baked_uv = (to_baked * vec4(p, 1.0)).xy;
    gl_Position = clip_in_front(p, -1e-4); // cloth that lies on it always wins
}
#else
uniform sampler2D baked;
uniform vec3 backdrop;

void main()
{
    vec2 light = texture(baked, baked_uv).rg;
    vec3 radiance = light.r * vec3(0.122, 0.124, 0.130) +
                    (0.1 + 0.9 * light.g * light.g) * vec3(0.088, 0.097, 0.116);

    vec2 pixel = fwidth(cell);
    vec2 resolved = max(1.0 - 6.0 * pixel, 0.0);
    vec2 on_line = resolved * max(1.0 - abs(fract(cell + 0.5) - 0.5) / pixel, 0.0);
    vec3 shown = sqrt(radiance) * (1.0 + 0.09 * max(on_line.x, on_line.y));

    float pool = max(1.0 - dot(from_center, from_center), 0.0);
    pool *= pool;
    fragment = vec4(mix(backdrop, shown, pool * pool), 1.0);
}
#endif
