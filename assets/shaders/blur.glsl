// One axis of a blur of the baked light. The sky has few directions, each with an edge to hide, so
// its channel is blurred further.

VARYING vec2 uv;

#ifdef VERTEX
void main()
{
    uv = cover_target();
}
#else
uniform sampler2D source;
uniform vec2 texel;

void main()
{
    const vec2 widths = vec2(1.6, 5.0); // standard deviations, in texels
    vec2 sum = vec2(0.0);
    vec2 total = vec2(0.0);
    for (int i = -5; i <= 5; i++) {
        float offset = 1.5 * float(i);
        vec2 weight = exp(-0.5 * offset * offset / (widths * widths));
        sum += weight * texture(source, uv + offset * texel).rg;
        total += weight;
    }
    fragment = vec4(sum / total, 0.0, 1.0);
}
#endif
