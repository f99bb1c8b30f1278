// A strip of SPHERE_SIDES quads for each instance, which is a ring of latitude.

layout(location = 0) uniform mat4 to_clip;
layout(location = 1) uniform vec4 sphere;  // Centre and radius.

out vec3 position;
out vec3 outward;

void main() {
    float around = radians(360.0) * float((gl_VertexID / 2) % SPHERE_SIDES) / float(SPHERE_SIDES);
    float down = radians(360.0) * float(gl_InstanceID + gl_VertexID % 2) / float(SPHERE_SIDES);
    outward = vec3(sin(around) * sin(down), cos(down), cos(around) * sin(down));
    position = sphere.xyz + outward * sphere.w;
    gl_Position = to_clip * vec4(position, 1.0);
}
