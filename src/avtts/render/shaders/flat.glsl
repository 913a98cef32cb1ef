
// Unlit polygons of one color, for the inside view.

#ifdef VERTEX

uniform mat4 projection;
layout(location = 0) in vec3 a_position;

void main() {
    gl_Position = projection * vec4(a_position, 1.0);
}

#else

uniform vec4 color;
out vec4 frag_color;

void main() {
    frag_color = color;
}

#endif
