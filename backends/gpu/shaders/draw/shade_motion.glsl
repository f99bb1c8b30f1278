layout(location = 0) out vec4 motion;

void sward_shade(SwardFragment fragment) { motion = vec4(fragment.motion, 0.0, fragment.alpha); }
