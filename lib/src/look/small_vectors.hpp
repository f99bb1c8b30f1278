// The little vector arithmetic that building a plant takes. The core doesn't depend on glm.
#pragma once

#include <cmath>
#include <numbers>

namespace sward::detail {

struct Float2 {
    float x = 0;
    float y = 0;

    friend Float2 operator+(Float2 a, Float2 b) { return {a.x + b.x, a.y + b.y}; }
    friend Float2 operator*(Float2 a, float by) { return {a.x * by, a.y * by}; }
};

struct Float3 {
    float x = 0;
    float y = 0;
    float z = 0;

    friend Float3 operator+(Float3 a, Float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Float3 operator-(Float3 a, Float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Float3 operator*(Float3 a, float by) { return {a.x * by, a.y * by, a.z * by}; }
};

inline float distance(Float2 a, Float2 b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }
inline float length(Float3 a) { return std::sqrt(a.x * a.x + a.y * a.y + a.z * a.z); }
inline Float3 cross(Float3 a, Float3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
T blend(T from, T to, float t) {
    return from * (1 - t) + to * t;
}

inline float radians(float degrees) { return degrees * (std::numbers::pi_v<float> / 180); }

}  // namespace sward::detail
