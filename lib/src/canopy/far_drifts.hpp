// The drifts of colour that the renderer gives plants, at one texel of a far map.
#pragma once

#include <optional>
#include <utility>

#include "canopy/stands.hpp"

namespace sward::detail {

class FarDrifts {
public:
    /// Without drifts: all is as a whole field is on average.
    FarDrifts() = default;
    /// `spacing` is the metres between texels.
    FarDrifts(Vec2d centre, double spacing) : centre_(centre), spacing_(spacing) {}

    Rgb colour_of(const VarietyModel& model) {
        if (spacing_ == 0 || (model.is_mesh && model.look.clump_height == 0)) return model.colour;
        const float dryness = model.look.dryness;
        move_to(model.look);
        const float drier = glsl::sward_dryness(dryness, dryness_, 0, 0) - dryness;
        const auto channel = [&](float Rgb::* of) { return model.colour.*of + model.drying.*of * drier; };
        return shaded({channel(&Rgb::r), channel(&Rgb::g), channel(&Rgb::b)}, model.look);
    }

    Bloom bloom_of(const VarietyModel& model) {
        if (spacing_ == 0 || model.bloom.area == 0 || model.look.clump_height == 0) return model.bloom;
        move_to(model.look);
        return {shaded(model.bloom.colour, model.look), model.bloom.area};
    }

    float ash() {
        constexpr double texel = 1.0 / condition_texels_per_metre;
        constexpr float all_of_a_field = 1e6F;
        if (!ash_) {
            ash_ = glsl::sward_ash_drift(lattice_point(centre_, texel),
                                         spacing_ == 0 ? all_of_a_field : static_cast<float>(spacing_ / texel));
        }
        return *ash_;
    }

private:
    void move_to(const Look& look) {
        // Most varieties of a place share a size of clump.
        if (std::exchange(clump_size_, look.clump_size) == look.clump_size) return;
        const glsl::SwardClumpPoint point = lattice_point(centre_, clump_size_);
        const auto spacing = static_cast<float>(spacing_ / clump_size_);
        const glsl::SwardDrift drift = glsl::sward_drift_at(point, spacing);
        height_ = drift.height;
        dryness_ = glsl::sward_dry_drift(point, spacing, drift);
    }

    Rgb shaded(const Rgb& colour, const Look& look) const {
        const float shade = glsl::sward_relative_shade(glsl::sward_clump_factor(look.clump_height, 0.5F, height_));
        const auto channel = [&](float Rgb::* of) { return glsl::clamp(colour.*of * shade, 0, 1); };
        return {channel(&Rgb::r), channel(&Rgb::g), channel(&Rgb::b)};
    }

    Vec2d centre_;
    double spacing_ = 0;
    float clump_size_ = 0;  // that the next two are for
    float height_ = 0;
    float dryness_ = 0;
    std::optional<float> ash_;
};

}  // namespace sward::detail
