
// An unscaled texture that fills the viewport. ROUNDED masks it with a rounded rectangle.

#ifdef VERTEX

layout(location = 0) in vec2 a_position;

void main() {
    gl_Position = vec4(a_position, 0.0, 1.0);
}

#else

uniform sampler2D color_texture;
uniform vec4 source;  // x, y, width and height of the texture, in window coordinates
uniform vec4 mask;    // likewise, of the rounded rectangle
uniform float corner_radius;
uniform vec4 tint;
out vec4 frag_color;

void main() {
    frag_color = tint * texelFetch(color_texture, ivec2(gl_FragCoord.xy - source.xy), 0);
#ifdef ROUNDED
    vec2 half_size = 0.5 * mask.zw;
    vec2 corner = abs(gl_FragCoord.xy - mask.xy - half_size) - half_size + corner_radius;
    frag_color *= clamp(corner_radius + 0.5 - length(max(corner, 0.0)), 0.0, 1.0);
#endif
}

#endif
