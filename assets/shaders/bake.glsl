// The light on a square of the ground: red from the key light, green from the sky.

VARYING vec2 uv;

#ifdef VERTEX
void main()
{
    uv = cover_target();
}
#else
uniform sampler2D key_depths;

const float light_size = 0.09; // the tangent of the key light's angular radius

// Percentage-closer soft shadows: the further off the things in the way, the wider the penumbra.
float key_light(vec3 p)
{
    vec3 at = (to_key * vec4(p, 1.0)).xyz;
    float depth = min(at.z, 1.0);
    float gaps = 0.0;
    float blockers = 1e-3;
    for (int i = 0; i < 8; i++) {
        float found = texture(key_depths, at.xy + 0.5 * light_size * disc_point(i, 8)).r;
        float blocks = float(found < depth);
        gaps += blocks * (at.z - found);
        blockers += blocks;
    }
    float penumbra = light_size * gaps / blockers;
    float lit = 0.0;
    for (int i = 0; i < 16; i++) {
        lit += float(texture(key_depths, at.xy + penumbra * disc_point(i, 16)).r >= depth);
    }
    return lit / 16.0;
}

void main()
{
    vec3 p = (to_world * vec4(uv, 0.0, 1.0)).xyz;
    vec2 light = vec2(key_light(p), sky_openness(p, to_world[2].xyz, 1.0, vec3(0.0)));

    // Beyond the square the ground is fully lit, and no edge must show.
    float edge = smoothstep(0.36, 0.48, length(uv - 0.5));
    fragment = vec4(mix(light, vec2(1.0), edge), 0.0, 1.0);
}
#endif
